//! What a row of the [table of fields](super::field) can say.

use super::Field;
use crate::fault::{Fault, suggest};
use crate::limits::MAGNITUDE;
use crate::values::Scalar;

/// An optional field that is not set. Infinite hit points, lifetimes and top speeds need no special case.
pub const NONE: f64 = f64::INFINITY;

#[derive(Clone, Copy)]
pub struct FieldDef {
    pub name: &'static str,
    /// Where scripts find the field. `None` for one that only the engine sees.
    pub group: Option<Group>,
    pub holds: Holds,
    /// The value where no declaration gives one.
    pub default: f64,
    /// Whether `false` puts the default back.
    pub can_be_cleared: bool,
    pub effect: WriteEffect,
    pub hashing: Hashing,
    pub doc: &'static str,
}

/// What a field's double stands for.
#[derive(Clone, Copy)]
pub enum Holds {
    Number {
        least: f64,
        most: f64,
    },
    Flag,
    Color,
    /// An index into `names`, which are each a `what`.
    Choice {
        what: &'static str,
        names: &'static [&'static str],
    },
    /// An index into a list that the packs declare, and that a reload may therefore renumber.
    Name(NameList),
    Entity,
}

#[derive(Clone, Copy)]
pub enum NameList {
    Sprites,
    Poses,
    Selectors,
}

/// What else happens when a field is written. `World::write` and `Table::set` carry it out. Every fast path, and the
/// translator, goes by it too.
#[derive(Clone, Copy, PartialEq)]
pub enum WriteEffect {
    None,
    /// The entity has moved, which its sweep and the index must know.
    Position,
    /// `speed` and `direction` read otherwise.
    Velocity,
    /// The field is another view of `vx` and `vy`, which change with it.
    Polar,
    /// The sprite and the hitboxes change their size or shape.
    Scaling,
    /// What may be written depends on the sprite that is shown.
    Sprite,
    /// As for `Sprite`. Also, the animation starts again, and another sprite may be shown.
    Pose,
    /// The entity dies if the value is not above zero.
    Health,
}

/// How a field enters the hash of a world, which replays store.
#[derive(Clone, Copy, PartialEq)]
pub enum Hashing {
    /// Always, under the number that release e98b7b7 gave it.
    Released(u8),
    /// By its name, and only where it is not at its default. So adding the field changes no hash.
    WhenUsed,
    /// Only into the key of a search. Stored replays have hashes of worlds that use it, and that lack it.
    OnlyInSearch,
    /// It follows from other fields.
    Never,
}

pub(super) const fn number(name: &'static str) -> FieldDef {
    FieldDef {
        name,
        group: Some(Group::Entity),
        holds: Holds::Number { least: -MAGNITUDE, most: MAGNITUDE },
        default: 0.0,
        can_be_cleared: false,
        effect: WriteEffect::None,
        hashing: Hashing::WhenUsed,
        doc: "",
    }
}

pub(super) const fn flag(name: &'static str) -> FieldDef {
    FieldDef { holds: Holds::Flag, ..number(name) }
}

/// White unless given.
pub(super) const fn color(name: &'static str) -> FieldDef {
    FieldDef { holds: Holds::Color, default: u32::MAX as f64, ..number(name) }
}

pub(super) const fn choice(name: &'static str, what: &'static str, names: &'static [&'static str]) -> FieldDef {
    FieldDef { holds: Holds::Choice { what, names }, ..number(name) }
}

pub(super) const fn name(name: &'static str, list: NameList) -> FieldDef {
    FieldDef { holds: Holds::Name(list), ..number(name) }
}

/// A number that only the engine sees.
pub(super) const fn internal(name: &'static str) -> FieldDef {
    FieldDef { group: None, ..number(name) }
}

/// Another entity, or none, that only the engine sees.
pub(super) const fn link(name: &'static str) -> FieldDef {
    FieldDef { holds: Holds::Entity, default: NONE, ..internal(name) }
}

impl FieldDef {
    pub(super) const fn inside(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    pub(super) const fn default(self, default: f64) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn at_least(self, least: f64) -> Self {
        self.between(least, MAGNITUDE)
    }

    pub(super) const fn between(self, least: f64, most: f64) -> Self {
        Self { holds: Holds::Number { least, most }, ..self }
    }

    /// The field reads as nil until it is set, and nil or `false` clears it.
    pub(super) const fn optional(self) -> Self {
        Self { default: NONE, can_be_cleared: true, ..self }
    }

    /// `false` switches the field off.
    pub(super) const fn switchable(self) -> Self {
        Self { can_be_cleared: true, ..self }
    }

    pub(super) const fn on_write(self, effect: WriteEffect) -> Self {
        Self { effect, ..self }
    }

    pub(super) const fn released(self, number: u8) -> Self {
        Self { hashing: Hashing::Released(number), ..self }
    }

    pub(super) const fn hashed_only_in_search(self) -> Self {
        Self { hashing: Hashing::OnlyInSearch, ..self }
    }

    pub(super) const fn unhashed(self) -> Self {
        Self { hashing: Hashing::Never, ..self }
    }

    pub(super) const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }
}

/// A value that has passed its field's check.
#[derive(Clone, Copy, Debug)]
pub struct FieldValue {
    pub field: Field,
    pub stored: f64,
    /// Whether a script wrote it as an integer.
    pub is_integer: bool,
}

impl Field {
    pub const COUNT: usize = Self::ALL.len();

    #[inline(always)]
    pub fn def(self) -> &'static FieldDef {
        &Self::DEFINITIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.def().name
    }

    /// The value where no declaration gives one.
    #[inline(always)]
    pub fn default(self) -> f64 {
        self.def().default
    }

    /// The field's bit in an entity's mask of numbers that were last written as integers. The hash holds that mask,
    /// so it cannot grow: a later field has no bit, and reads as an integer whenever it is whole.
    #[inline(always)]
    pub fn integer_bit(self) -> u32 {
        const BITS: [u32; Field::COUNT] = {
            let mut bits = [0; Field::COUNT];
            let mut index = 0;
            while index < Field::COUNT {
                let definition = Field::DEFINITIONS[index];
                if let FieldDef { holds: Holds::Number { .. }, group: Some(_), .. } = definition
                    && let Hashing::Released(number) = definition.hashing
                {
                    bits[index] = 1 << number;
                }
                index += 1;
            }
            bits
        };
        BITS[self as usize]
    }

    #[inline(always)]
    pub fn effect(self) -> WriteEffect {
        self.def().effect
    }

    /// Whether what may be written to the field depends on the sprite that is shown.
    pub fn is_part_of_the_look(self) -> bool {
        matches!(self.effect(), WriteEffect::Sprite | WriteEffect::Pose)
    }

    /// Whether writing this field can change what another one reads as.
    pub fn affects(self, other: Self) -> bool {
        use WriteEffect::{Polar, Pose, Sprite, Velocity};
        matches!((self.effect(), other.effect()), (Velocity, Polar) | (Polar, Velocity) | (Pose, Sprite))
    }

    /// Whether the field reads as what is stored, takes any number within the limits, and needs only `Table::write`.
    #[inline(always)]
    pub fn is_plain_number(self) -> bool {
        const IS_PLAIN: [bool; Field::COUNT] = {
            let mut is_plain = [false; Field::COUNT];
            let mut index = 0;
            while index < Field::COUNT {
                let FieldDef { holds, effect, can_be_cleared, .. } = Field::DEFINITIONS[index];
                let takes_any =
                    matches!(holds, Holds::Number { least, most } if least == -MAGNITUDE && most == MAGNITUDE);
                let is_simple = matches!(effect, WriteEffect::None | WriteEffect::Position | WriteEffect::Velocity);
                is_plain[index] = takes_any && is_simple && !can_be_cleared;
                index += 1;
            }
            is_plain
        };
        IS_PLAIN[self as usize]
    }
}

/// A table of fields as scripts see it: `self`, `self.motion`, `self.motion.wave` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    Entity,
    Motion,
    Wave,
    Homing,
    Seek,
    Light,
}

/// What a name in a [`Group`] stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Field(Field),
    Group(Group),
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Field(field) => field.name(),
            Self::Group(group) => group.name(),
        }
    }
}

impl Group {
    pub const ALL: [Self; 6] = [Self::Entity, Self::Motion, Self::Wave, Self::Homing, Self::Seek, Self::Light];

    pub fn name(self) -> &'static str {
        match self {
            Self::Entity => "entity",
            Self::Motion => "motion",
            Self::Wave => "wave",
            Self::Homing => "homing",
            Self::Seek => "seek",
            Self::Light => "light",
        }
    }

    pub fn doc(self) -> &'static str {
        match self {
            Self::Entity => "",
            Self::Motion => "Acts before the position moves, and costs no Lua.",
            Self::Wave => "Sways across the direction of travel.",
            Self::Homing => "Turns toward the nearest of a layer or type.",
            Self::Seek => "Finds its way to the nearest of a layer or type.",
            Self::Light => "It shows where the scene has an `ambient`.",
        }
    }

    fn parent(self) -> Option<Self> {
        match self {
            Self::Entity => None,
            Self::Motion | Self::Light => Some(Self::Entity),
            Self::Wave | Self::Homing | Self::Seek => Some(Self::Motion),
        }
    }

    /// The field without which the group's others do nothing.
    pub(super) fn switch(self) -> Option<Field> {
        match self {
            Self::Entity | Self::Motion => None,
            Self::Wave => Some(Field::WaveAmplitude),
            Self::Homing => Some(Field::HomingLayer),
            Self::Seek => Some(Field::SeekTarget),
            Self::Light => Some(Field::LightRadius),
        }
    }

    pub fn fields(self) -> impl Iterator<Item = Field> {
        Field::ALL.iter().copied().filter(move |field| field.def().group == Some(self))
    }

    pub fn parts(self) -> impl Iterator<Item = Part> {
        let groups = Self::ALL.into_iter().filter(move |group| group.parent() == Some(self));
        self.fields().map(Part::Field).chain(groups.map(Part::Group))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.parts().map(Part::name)
    }

    pub fn part(self, name: &str) -> Option<Part> {
        self.parts().find(|part| part.name() == name)
    }

    /// The part that a script's key names.
    pub fn find(self, key: Scalar) -> Result<Part, Fault> {
        let name = key.text(self.name())?;
        self.part(name).ok_or_else(|| {
            let fault = Fault::new(format!("unknown field `{name}` of `{}`", self.name()));
            fault.about(name).with_help(suggest(name, self.names()))
        })
    }
}
