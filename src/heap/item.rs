//! One Lua value, and how objects are numbered.

/// An object or a string, by the part of the heap that it lies in and its place there. Places count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

const PLACE_BITS: u32 = 27;

// The parts of a heap.
/// What exists once the scripts have loaded. It has the same ids in every Lua state that loads them.
pub const LOADED: usize = 0;
pub const ROOTS: usize = 1;
/// The strings of play.
pub const TEXTS: usize = 2;
/// The objects of play. A search key goes through each of them, so that their ids do not matter.
pub const YOUNG: usize = 3;
/// Each holds one large structure, which a search key knows by a sum.
pub const SETTLED: std::ops::Range<usize> = 4..31;

impl Id {
    pub const NONE: Self = Self(0);
    /// The table of all that `state` fields hold in Lua, by slot.
    pub const STATE: Self = Self::new(ROOTS, 1);
    /// The table of the tasks' threads, by task.
    pub const THREADS: Self = Self::new(ROOTS, 2);
    /// Marks what is the engine's own, and never in a heap.
    pub const PRIVATE: Self = Self(u32::MAX);

    pub const fn new(part: usize, place: u32) -> Self {
        Self((part as u32) << PLACE_BITS | place)
    }

    pub fn part(self) -> usize {
        (self.0 >> PLACE_BITS) as usize
    }

    pub fn place(self) -> u32 {
        self.0 & ((1 << PLACE_BITS) - 1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Item {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// An entity, the world or the like. Only the world knows what its bits mean.
    Handle(u64),
    /// A function in C or Rust, by its address. No heap leaves the process.
    BuiltIn(usize),
    /// With the hash of its bytes, by which it is compared.
    Text(Id, u64),
    Object(Id),
}

impl PartialEq for Item {
    /// Whether no script could tell the two apart.
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl Item {
    pub fn text_hash(bytes: &[u8]) -> u64 {
        crate::digest::Digest::of(1, bytes)
    }

    /// The string with these bytes, for looking up a key.
    pub fn name(name: &str) -> Self {
        Self::Text(Id::NONE, Self::text_hash(name.as_bytes()))
    }

    /// Its type and its content.
    pub fn words(self) -> (u8, u64) {
        match self {
            Self::Nil => (0, 0),
            Self::Bool(flag) => (1, flag.into()),
            Self::Int(number) => (2, number as u64),
            Self::Float(number) => (3, number.to_bits()),
            Self::Handle(bits) => (4, bits),
            Self::BuiltIn(address) => (5, offset_in_program(address)),
            Self::Text(_, hash) => (6, hash),
            Self::Object(id) => (7, id.0.into()),
        }
    }

    pub fn object(self) -> Option<Id> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }

    /// Whether a sum cannot stand for it, since equal worlds may number it differently.
    pub(super) fn is_exit(self) -> bool {
        match self {
            Self::Handle(_) => true,
            Self::Object(id) => id.part() == YOUNG,
            _ => false,
        }
    }
}

/// Unlike the address of a function, this is the same in every run.
pub(super) fn offset_in_program(address: usize) -> u64 {
    static ANCHOR: u8 = 1;
    if address == 0 { 0 } else { address.wrapping_sub((&raw const ANCHOR).addr()) as u64 }
}
