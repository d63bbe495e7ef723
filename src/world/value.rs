//! How entities are referred to, and what their `state` fields hold.

use crate::content::{Data, Scalar};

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

    #[inline(always)]
    pub fn kind(self) -> usize {
        self.0 as usize & Self::GONE
    }
}

/// An entity with its row in its type's table. Rows keep their places until the end of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EntityRef {
    pub handle: Handle,
    pub row: usize,
}

impl EntityRef {
    #[inline(always)]
    pub fn kind(self) -> usize {
        self.handle.kind()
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
    #[inline]
    pub fn of_scalar(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Nil => Self::Nil,
            Scalar::Bool(value) => Self::Bool(value),
            Scalar::Int(value) => Self::Int(value),
            Scalar::Float(value) => Self::Float(value),
            _ => Self::Boxed,
        }
    }

    #[inline]
    pub fn of_data(data: &Data) -> Self {
        Self::of_scalar(data.scalar())
    }

    /// A size or other computed number: an integer when it is whole.
    #[inline]
    pub fn natural(number: f64) -> Self {
        if number as i64 as f64 == number { Self::Int(number as i64) } else { Self::Float(number) }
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

const FIELD_BITS: u32 = 10;
const _: () = assert!(crate::limits::STATE_FIELDS <= 1 << FIELD_BITS);

impl Slot {
    /// The slot as one number, under which Lua keeps its value.
    pub fn key(self) -> i64 {
        (self.owner.0 << FIELD_BITS | self.field as u64) as i64
    }

    pub fn from_key(key: i64) -> Self {
        Self { owner: Handle(key as u64 >> FIELD_BITS), field: key as usize & ((1 << FIELD_BITS) - 1) }
    }
}
