//! The table of an entity's built-in fields. Declarations, scripts, JSON, the hash, reload and the editor's
//! definitions all go by it, so a new plain field is one more row.

use super::field_def::WriteEffect::{Health, Polar, Pose, Position, Scaling, Sprite, Velocity};
use super::field_def::{FieldDef, Group, NONE, NameList, choice, color, flag, internal, link, name, number};
use crate::limits;

const MOST_SCALE: f64 = 1024.0;
/// The values of [`Field::Blend`].
pub const BLENDS: [&str; 3] = ["normal", "add", "multiply"];

/// Makes the enum and the list of definitions from one list, so that they cannot differ.
macro_rules! fields {
    ($($(#[$attribute:meta])* $field:ident = $definition:expr;)*) => {
        /// Each is stored as one double.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Field {
            $($(#[$attribute])* $field,)*
        }

        impl Field {
            pub const ALL: &[Self] = &[$($(#[$attribute])* Self::$field,)*];
            pub(super) const DEFINITIONS: &[FieldDef] = &[$($(#[$attribute])* $definition,)*];
        }
    };
}

// Fields that are given together are written in this order, so one that depends on another comes after it.
// `released` is a field's number in the hash of release e98b7b7. A new field leaves it out.
fields! {
    // Every table has a column for each of the first six, in this order.
    X = number("x").on_write(Position).released(0);
    Y = number("y").on_write(Position).released(1);
    Vx = number("vx").on_write(Velocity).released(2);
    Vy = number("vy").on_write(Velocity).released(3);
    FromX = internal("from_x").unhashed().doc("Where the entity began the tick.");
    FromY = internal("from_y").unhashed();
    FromAngle = internal("from_angle").unhashed();

    Angle = number("angle").released(7).doc("Turns the sprite and the hitboxes.");
    FlipX = flag("flip_x").released(25).doc("Mirrors the sprite and the hitboxes.");
    FlipY = flag("flip_y").on_write(Scaling).doc("Turns the sprite and the hitboxes upside down.");
    Scale = number("scale").on_write(Scaling).between(0.0, MOST_SCALE).default(1.0)
        .doc("Of the sprite and the hitboxes, about the position.");
    ScaleX = number("scale_x").on_write(Scaling).between(-MOST_SCALE, MOST_SCALE).default(1.0)
        .doc("Multiplies `scale` across.");
    ScaleY = number("scale_y").on_write(Scaling).between(-MOST_SCALE, MOST_SCALE).default(1.0)
        .doc("Multiplies `scale` down.");
    Z = number("z").released(8).doc("Higher is in front.");
    Visible = flag("visible").default(1.0).released(26);
    Color = color("color").released(24).doc("Tints the sprite, or fills the shapes if there is none.");
    Parallax = number("parallax").default(1.0).doc("How much the camera moves its picture; 0 fixes it to the screen.");
    Alpha = number("alpha").default(1.0).released(9);
    Blend = choice("blend", "blend mode", &BLENDS).doc("\"add\" brightens what lies behind, and \"multiply\" darkens it.");
    FlashColor = internal("flash_color").unhashed();
    FlashUntil = internal("flash_until").unhashed().doc("The age up to which it is drawn in that one colour.");
    Hp = number("hp").on_write(Health).optional().released(10).doc("The entity dies when this is used up.");
    Damage = number("damage").optional().released(11).doc("Taken from the other's `hp` in a contact, which spends it.");
    Pierce = flag("pierce").released(27).doc("The entity is not spent, and hurts only when a contact begins.");
    Lifetime = number("lifetime").at_least(0.0).optional().released(12).doc("The age at which it is removed.");
    Edges = choice("edges", "edge rule", &Edges::NAMES).released(28).doc("What happens at the bounds of the world.");
    OneWay = flag("one_way").doc("What slides or bounces against it is stopped only from above.");
    Persistent = flag("persistent").doc("It stays when the scene changes.");
    Sprite = name("sprite", NameList::Sprites).on_write(Sprite).optional().released(29);
    Pose = name("pose", NameList::Poses).on_write(Pose).released(30).doc("Selects the hitbox set and the animation of that name.");
    PoseAge = internal("pose_age").released(31).doc("The entity's age when it took its pose.");

    // These two are stored as last written, which matters while the velocity is zero.
    Direction = number("direction").on_write(Polar).inside(Group::Motion).released(14);
    Speed = number("speed").on_write(Polar).inside(Group::Motion).released(13);
    Accel = number("accel").inside(Group::Motion).switchable().released(15).doc("Added to the speed on each tick.");
    MaxSpeed = number("max_speed").inside(Group::Motion).at_least(0.0).optional().released(16);
    Turn = number("turn").inside(Group::Motion).switchable().released(17).doc("Added to the direction on each tick.");
    Spin = number("spin").inside(Group::Motion).switchable().released(18).doc("Added to the angle on each tick.");
    Gravity = number("gravity").inside(Group::Motion).switchable().released(19).doc("Added to `vy` on each tick.");
    Drag = number("drag").inside(Group::Motion).between(0.0, 1.0).switchable()
        .doc("The share of speed lost on each tick.");
    MaxFall = number("max_fall").inside(Group::Motion).optional().doc("A limit on `vy`.");
    Face = flag("face").inside(Group::Motion).doc("`angle` follows the direction.");
    WaveAmplitude = number("amplitude").inside(Group::Wave).released(20);
    WavePeriod = number("period").inside(Group::Wave).at_least(1.0).default(60.0).released(21);
    HomingLayer = name("layer", NameList::Selectors).inside(Group::Homing).optional().released(23);
    HomingTurn = number("turn").inside(Group::Homing).at_least(0.0).default(2.0).released(22);

    SeekTarget = name("target", NameList::Selectors).inside(Group::Seek).optional().doc("A type or layer.");
    SeekAround = name("around", NameList::Selectors).inside(Group::Seek).optional().doc("\"solid\" unless given.");
    SeekRadius = number("radius").inside(Group::Seek).at_least(0.0).optional().doc("The room that it keeps, if not its body's.");

    LightRadius = number("radius").inside(Group::Light).between(0.0, limits::LIGHT_RADIUS).switchable();
    LightColor = color("color").inside(Group::Light).doc("Its alpha is how strong it is.");
    LightShadows = name("shadows", NameList::Selectors).inside(Group::Light).optional().doc("The type or layer that blocks it.");
    LightX = number("x").inside(Group::Light).doc("From the middle of the entity's picture.");
    LightY = number("y").inside(Group::Light);

    Parent = link("parent").released(32);
    ParentDx = internal("parent_dx").released(33);
    ParentDy = internal("parent_dy").released(34);
    ChainBelow = internal("chain_below").unhashed().doc("No chain of attachments below the entity is longer.");

    // The formation that the entity came in, and its offset in that.
    Formation = link("formation");
    FormationDx = internal("formation_dx");
    FormationDy = internal("formation_dy");

    // What a slider touches.
    StandingOn = link("standing_on");
    OnCeiling = internal("on_ceiling");
    OnWall = internal("on_wall").doc("-1 for a wall to its left, and 1 for one to its right.");
    Dropping = internal("dropping").doc("Set by `drop`, until the next move.");
    DropFloor = link("drop_floor").hashed_only_in_search().doc("The one-way floor that a drop is going through.");
    AnchorX = internal("anchor_x").default(NONE).hashed_only_in_search().doc("The core of the last shape that had room.");
    AnchorY = internal("anchor_y").hashed_only_in_search();
}

/// The values of [`Field::Edges`].
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    Remove,
    Wrap,
    Bounce,
    Clamp,
    None,
}

impl Edges {
    pub const NAMES: [&str; 5] = ["remove", "wrap", "bounce", "clamp", "none"];

    pub fn from_stored(value: f64) -> Self {
        [Self::Remove, Self::Wrap, Self::Bounce, Self::Clamp, Self::None][value as usize]
    }

    pub fn stored(self) -> f64 {
        f64::from(self as u8)
    }
}
