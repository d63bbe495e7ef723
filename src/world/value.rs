use crate::content::{self, Data};

/// An entity: its id, which is never reused, above the number of its type. Handles sort in spawn order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub u64);

const KIND_BITS: u32 = 11;

impl Handle {
    pub const WORLD: Self = Self(0);
    /// The type of an entity whose type a reload took away.
    pub const GONE: usize = (1 << KIND_BITS) - 1;

    pub fn new(id: u64, kind: usize) -> Self {
        Self(id << KIND_BITS | kind as u64)
    }

    pub fn id(self) -> u64 {
        self.0 >> KIND_BITS
    }

    pub fn kind(self) -> usize {
        self.0 as usize & Self::GONE
    }
}

/// What a state field holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Entity(Handle),
    /// A string or table. It lives in Lua under the field's [`Slot`], and a snapshot copies it out.
    Boxed,
}

impl Value {
    pub fn of_default(default: &Data) -> Self {
        match default.value {
            content::Value::Nil => Self::Nil,
            content::Value::Bool(value) => Self::Bool(value),
            content::Value::Int(value) => Self::Int(value),
            content::Value::Float(value) => Self::Float(value),
            _ => Self::Boxed,
        }
    }

    pub fn number(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
            _ => 0.0,
        }
    }
}

/// One state field of one entity, or of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub owner: Handle,
    pub field: usize,
}

impl Slot {
    pub fn key(self) -> i64 {
        (self.owner.0 << 10 | self.field as u64) as i64
    }
}
