//! How entities are referred to, and what their `state` fields hold.

use crate::heap::{Heap, Id, Item};
use crate::limits;
use crate::values::{Data, Scalar};

/// An entity: its id, which is never reused, above the number of its type. Handles sort in spawn order, and then
/// come those of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub u64);

const KIND_BITS: u32 = 11;
/// A tile's id is this bit, then the number of its cell, then that of the tile. The handle still fits in a double.
const TILE_MARK: u64 = 1 << 41;
const TILE_BITS: u32 = 17;
const _: () = assert!(limits::MAP_TILES <= 1 << TILE_BITS && limits::MAP_CELLS as u64 <= TILE_MARK >> TILE_BITS);

impl Handle {
    pub const WORLD: Self = Self(0);
    /// The type of an entity whose type a reload took away.
    pub const GONE: usize = (1 << KIND_BITS) - 1;

    pub fn new(id: u64, kind: usize) -> Self {
        Self(id << KIND_BITS | kind as u64)
    }

    /// A tile is known by where it is and what it is, so it can be read after it has left its cell.
    #[inline]
    pub fn of_tile(cell: u32, tile: u32, kind: usize) -> Self {
        Self::new(TILE_MARK | u64::from(cell) << TILE_BITS | u64::from(tile), kind)
    }

    #[inline(always)]
    pub fn is_tile(self) -> bool {
        self.id() & TILE_MARK != 0
    }

    /// The numbers of the cell and of the tile, if this is a tile.
    #[inline]
    pub fn cell_and_tile(self) -> Option<(u32, u32)> {
        let numbers = self.id() & !TILE_MARK;
        self.is_tile().then_some(((numbers >> TILE_BITS) as u32, (numbers & ((1 << TILE_BITS) - 1)) as u32))
    }

    /// How far up in the handle the number lies that counts the spawns, or a map's cells.
    #[inline]
    pub fn counter_shift(self) -> u32 {
        if self.is_tile() { KIND_BITS + TILE_BITS } else { KIND_BITS }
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
    /// Anything else, such as a string or table. It lives in Lua under the field's [`Slot`].
    Boxed(Hint),
}

/// Lets translated callbacks know a boxed string without asking Lua. It is only a cache, so all hints count as equal.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    /// Who has given the string its number, or 0.
    pub numbering: u32,
    pub text: u32,
}

impl PartialEq for Hint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Value {
    pub const BOXED: Self = Self::Boxed(Hint { numbering: 0, text: 0 });

    #[inline]
    pub fn of_scalar(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Nil => Self::Nil,
            Scalar::Bool(value) => Self::Bool(value),
            Scalar::Int(value) => Self::Int(value),
            Scalar::Float(value) => Self::Float(value),
            _ => Self::BOXED,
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

    /// Where the `with` of `go` or `push` waits for the end of the tick. No state field has such a number.
    pub fn for_scene_argument(depth: usize) -> Self {
        const { assert!(limits::STATE_FIELDS + limits::PUSHED_SCENES < 1 << FIELD_BITS) };
        Self { owner: Handle::WORLD, field: limits::STATE_FIELDS + depth }
    }

    /// What it holds, if its value is boxed.
    pub fn item_in(self, heap: &Heap) -> Item {
        heap.root(Id::STATE).get(Item::Int(self.key()))
    }
}
