//! Entity types.

use super::hitboxes::{PoseSets, PoseSprites, SetReader};
use super::names::{StateOf, read_state};
use super::phases::phase_names;
use super::problems::Fields;
use super::sprite::DEFAULT_POSE;
use super::{
    Edges, Field, Formation, Group, HitboxSet, Holds, Layout, NONE, Part, Patches, Remember, Role, Schema, Sprite,
    Timeline, Trail, trail,
};
use crate::collision::Vec2;
use crate::fault::{Fault, suggest};
use crate::values::{Callback, Checked, Data, Hooks, Place, Scalar};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Hook {
    Spawn,
    Tick,
    Hit,
    Death,
    Remove,
    Draw,
    Crush,
}

/// In the order of [`Hook`].
const HOOKS: [&str; 7] = ["on_spawn", "on_tick", "on_hit", "on_death", "on_remove", "on_draw", "on_crush"];
const ONLY_IN_DECLARATIONS: [&str; 11] =
    ["layer", "extends", "sprites", "skin", "hitboxes", "timeline", "spawn", "state", "accept", "trail", "remember"];

/// What `check` can report, and so what a declaration can accept.
#[rustfmt::skip]
pub(super) const FINDINGS: [&str; 9] = [
    "missed-hit", "phantom-hit", "clipped-hitbox", "no-hitbox", "never-spawns", "tight", "never-seen", "ambush",
    "harmless",
];

/// All that a type's declaration may hold.
pub fn field_names() -> Vec<&'static str> {
    Group::Entity.names().chain(HOOKS).chain(ONLY_IN_DECLARATIONS).collect()
}

/// A finding of `check` that the author means to have.
struct Accepted {
    code: &'static str,
    /// `None` for every pose.
    pose: Option<usize>,
}

/// What a type does and looks like. What its entities store is in its [`Layout`].
pub struct Kind {
    pub name: String,
    /// Counted among the layers.
    pub layer: Option<usize>,
    /// That of its layer.
    pub role: Role,
    pub place: Place,
    pub patches: Patches,
    pub sets: Vec<PoseSets>,
    pub sprites: PoseSprites,
    pub timeline: Option<Timeline>,
    pub formation: Option<Formation>,
    pub trail: Option<Trail>,
    pub remember: Option<Remember>,
    /// If it slides, bounces or pushes with only some of its shapes: their tag.
    pub solid_tag: Option<Arc<str>>,
    /// Whether the type has no entities, and stands for the tiles of its layer.
    pub is_tile: bool,
    /// Whether it slides or bounces against anything.
    pub responds: bool,
    hooks: [Hooks; 7],
    accepted: Vec<Accepted>,
    /// How far a hitbox can be from the position, when not mirrored.
    pub reach: f64,
}

impl Kind {
    pub fn hooks(&self, hook: Hook) -> &[Callback] {
        &self.hooks[hook as usize]
    }

    pub fn has_hook(&self, hook: Hook) -> bool {
        !self.hooks(hook).is_empty()
    }

    #[inline]
    pub fn sets_of(&self, pose: usize) -> &[HitboxSet] {
        let of = |pose| self.sets.iter().find(|sets| sets.pose == pose);
        of(pose).or_else(|| of(DEFAULT_POSE)).map_or(&[], |sets| &sets.frames)
    }

    #[inline]
    pub fn set(&self, pose: usize, frame: usize) -> Option<&HitboxSet> {
        let sets = self.sets_of(pose);
        sets.get(frame).or(sets.first()).filter(|set| !set.hitbox.is_empty())
    }

    pub fn all_sets(&self) -> impl Iterator<Item = &HitboxSet> {
        self.sets.iter().flat_map(|sets| &sets.frames)
    }

    /// Its trail, unless that is only a picture.
    #[inline]
    pub fn hitting_trail(&self) -> Option<Trail> {
        self.trail.filter(|trail| trail.hits)
    }

    pub fn differs_by_frame(&self) -> bool {
        self.sets.iter().any(|sets| sets.frames.len() > 1)
    }

    pub fn uses_pixels(&self) -> bool {
        self.all_sets().flat_map(|set| &set.shapes).any(|shape| shape.name == "pixels")
    }

    pub fn has_pose(&self, pose: usize, sprite: Option<&Sprite>) -> bool {
        pose == DEFAULT_POSE
            || self.sets.iter().any(|sets| sets.pose == pose)
            || self.sprites.by_pose.iter().any(|&(own, _)| own == pose)
            || sprite.is_some_and(|sprite| sprite.has_pose(pose))
    }

    /// The fault for a pose that this type does not have with this sprite.
    #[cold]
    pub(super) fn unknown_pose(&self, name: &str, sprite: Option<&Sprite>, schema: &Schema) -> Fault {
        let own = (0..schema.poses.len()).filter(|&pose| self.has_pose(pose, sprite));
        let fault = Fault::new(format!("unknown pose `{name}`: `{}` has no such hitbox set or animation", self.name));
        fault.about(name).with_help(suggest(name, own.map(|pose| &schema.poses[pose])))
    }

    pub fn accepts(&self, code: &str, pose: Option<usize>) -> bool {
        self.accepted.iter().any(|accepted| accepted.code == code && (accepted.pose.is_none() || accepted.pose == pose))
    }
}

/// What has been worked out for a type before the rest of it is read.
pub struct KindOutline<'a> {
    pub name: &'a str,
    pub layer: Option<usize>,
    pub role: Role,
    pub sprites: PoseSprites,
    pub is_formation: bool,
}

/// Reads all of a type but its timeline, members and spawn rule, which need every other type first.
pub fn read(outline: KindOutline, fields: &Fields, all_sprites: &[Sprite], schema: &mut Schema) -> (Kind, Layout) {
    let KindOutline { name, layer, role, sprites, is_formation } = outline;
    let mut reader = SetReader::new(&sprites, all_sprites, fields.problems);
    let sets = fields.get("hitboxes").map_or(Vec::new(), |data| reader.read(data, &mut schema.poses));
    let reach = sets.iter().flat_map(|sets| &sets.frames).map(|set| set.hitbox.reach()).fold(0.0, f64::max);
    let read_accepted = |data: &Data| data.items()?.iter().map(|item| read_accepted(item, schema)).collect();
    let kind = Kind {
        name: name.to_owned(),
        layer,
        role,
        place: fields.whole.place.clone(),
        patches: Patches::of(fields),
        sets,
        sprites,
        timeline: None,
        formation: is_formation.then(Formation::default),
        trail: fields.read("trail", |data| trail::read(data, fields.problems)),
        remember: fields.read("remember", Remember::read),
        solid_tag: None,
        is_tile: false,
        responds: false,
        hooks: HOOKS.map(|name| fields.hooks(name)),
        accepted: fields.read("accept", read_accepted).unwrap_or_default(),
        reach,
    };

    let mut layout = Layout { name: name.to_owned(), state: read_state(fields, StateOf::Type), ..Layout::default() };
    layout.trail_ticks = kind.trail.map_or(0, |trail| trail.ticks);
    layout.phase_names = fields.get("timeline").map(phase_names).unwrap_or_default();
    if role == Role::Player || is_formation {
        layout.set_default(Field::Edges, Edges::None.stored());
    }
    read_defaults(Group::Entity, fields, &mut layout, schema);
    let pose = read_first_pose(&kind, fields, all_sprites, schema);
    layout.set_default(Field::Pose, pose as f64);
    layout.set_default(Field::Sprite, kind.sprites.of(pose).map_or(NONE, |index| index as f64));
    (kind, layout)
}

fn read_first_pose(kind: &Kind, fields: &Fields, all_sprites: &[Sprite], schema: &Schema) -> usize {
    if let Some(first) = kind.sets.first()
        && fields.get("pose").is_none()
        && kind.sets_of(DEFAULT_POSE).is_empty()
    {
        let help = format!("add `pose = \"{}\"`, or a set named `default`", schema.poses[first.pose]);
        let fault = Fault::new(format!("`{}` has no hitbox set to start in", kind.name)).with_help(help);
        fields.problems.add(fields.get("hitboxes").unwrap_or(fields.whole).problem(fault));
    }
    let sprite = kind.sprites.usual.map(|sprite| &all_sprites[sprite]);
    let find = |value: Scalar, field: &str| {
        let name = value.text(field)?;
        let pose = schema.poses.iter().position(|known| known == name);
        pose.filter(|&pose| kind.has_pose(pose, sprite)).ok_or_else(|| kind.unknown_pose(name, sprite, schema))
    };
    fields.read("pose", |data| data.read(find)).unwrap_or(DEFAULT_POSE)
}

/// Takes the built-in fields of a declaration, or of a table inside it, as the type's defaults.
fn read_defaults(group: Group, fields: &Fields, layout: &mut Layout, schema: &Schema) {
    for part in group.parts() {
        match part {
            // A declaration may write a whole sprite, and its pose depends on that.
            Part::Field(Field::Sprite | Field::Pose) => {}
            Part::Field(field) => read_default(field, fields, layout, schema),
            Part::Group(inner) => {
                let Some(data) = fields.get(inner.name()) else { continue };
                let names: Vec<&str> = inner.names().collect();
                read_defaults(inner, &fields.problems.fields(data, &names), layout, schema);
            }
        }
    }
    // Only a warning, since a script may switch the group on later.
    if let Some(switch) = group.switch()
        && fields.get(switch.name()).is_none()
    {
        let fault = Fault::new(format!("`{}` does nothing without `{}`", group.name(), switch.name()));
        fields.problems.add(fields.whole.problem(fault.warning()));
    }
    if group == Group::Motion {
        turn_polar_into_velocity(fields, layout);
    }
}

fn read_default(field: Field, fields: &Fields, layout: &mut Layout, schema: &Schema) {
    let given = match field.def().holds {
        Holds::Flag => fields.raw(field.name()),
        _ => fields.get(field.name()),
    };
    let Some(data) = given else { return };
    let Some(value) = fields.problems.ok(data.read(|value, _| field.check_from(&data.place, value, schema))) else {
        return;
    };
    layout.set_default(field, value.stored);
    if !value.is_integer {
        layout.integers &= !field.integer_bit();
    }
}

/// `speed` and `direction` win over `vx` and `vy`, which give whichever of the two is left out.
fn turn_polar_into_velocity(motion: &Fields, layout: &mut Layout) {
    let has_speed = motion.get("speed").is_some();
    let has_direction = motion.get("direction").is_some();
    if !has_speed && !has_direction {
        return;
    }
    let given = Vec2::new(layout.default_of(Field::Vx), layout.default_of(Field::Vy));
    if !has_speed {
        layout.set_default(Field::Speed, given.length());
    }
    if !has_direction {
        layout.set_default(Field::Direction, given.degrees());
    }
    let velocity = Vec2::from_degrees(layout.default_of(Field::Direction)) * layout.default_of(Field::Speed);
    // Adding zero turns a negative zero into a plain one.
    layout.set_default(Field::Vx, velocity.x + 0.0);
    layout.set_default(Field::Vy, velocity.y + 0.0);
}

/// `"missed-hit"`, or `"missed-hit:ducking"` for one pose.
fn read_accepted(data: &Data, schema: &Schema) -> Checked<Accepted> {
    data.read(|value, name| {
        let mut parts = value.text(name)?.splitn(2, ':').map(|part| Scalar::Text(part.trim()));
        let code = parts.next().unwrap_or(value);
        if matches!(code, Scalar::Text("idle")) {
            let help = "write check = { accept = { \"idle\" } } in the game".to_owned();
            return Err(Fault::new("`idle` is a finding about the game, so a type cannot accept it").with_help(help));
        }
        let code = FINDINGS[code.one_of("finding", &FINDINGS)?];
        let pose = parts.next().map(|pose| pose.one_of("pose", &schema.poses)).transpose()?;
        Ok(Accepted { code, pose })
    })
}

/// The type that stands for the tiles of a layer. `place` is where the first map is declared.
pub fn for_tiles(name: &str, layer: Option<usize>, role: Role, place: &Place) -> (Kind, Layout) {
    let kind = Kind {
        name: name.to_owned(),
        layer,
        role,
        place: place.clone(),
        patches: Patches::default(),
        sets: Vec::new(),
        sprites: PoseSprites::default(),
        timeline: None,
        formation: None,
        trail: None,
        remember: None,
        solid_tag: None,
        is_tile: true,
        responds: false,
        hooks: Default::default(),
        accepted: Vec::new(),
        reach: 0.0,
    };
    (kind, Layout { name: name.to_owned(), ..Layout::default() })
}
