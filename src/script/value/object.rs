//! Entities, tiles, `world`, its camera and `draw` are light userdata: a number, with nothing allocated in Lua.

use crate::content::Group;
use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::world::Handle;

/// The low bits of the number say what it is. An entity's handle is above them.
pub(super) const TAG_BITS: u32 = 4;
const ENTITY: u64 = 1;
const WORLD: u64 = 2;
const DRAW: u64 = 3;
/// The tags of [`Group`]s are counted from here. That of the entity's own group is never used.
const GROUPS: u64 = 3;

/// A number that is no object, and that no script can get hold of.
pub const PROBE_MARK: u64 = (1 << TAG_BITS) - 1;
const CAMERA: u64 = PROBE_MARK - 1;
const _: () = assert!(GROUPS + Group::ALL.len() as u64 <= CAMERA);

#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    Entity(Handle),
    World,
    Draw,
    Camera,
    /// `self.motion`, or one of the tables inside it.
    Group(Handle, Group),
}

impl Object {
    #[inline(always)]
    pub fn bits(self) -> u64 {
        match self {
            Self::Entity(handle) => handle.0 << TAG_BITS | ENTITY,
            Self::World => WORLD,
            Self::Draw => DRAW,
            Self::Camera => CAMERA,
            Self::Group(handle, group) => handle.0 << TAG_BITS | (GROUPS + group as u64),
        }
    }

    /// The handle in an object's bits, which means nothing unless the object has one.
    #[inline(always)]
    pub fn handle_in(bits: u64) -> Handle {
        Handle(bits >> TAG_BITS)
    }

    #[inline]
    pub fn at(stack: Stack, index: Index) -> Option<Self> {
        Self::from_bits(stack.handle(index))
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        match bits & ((1 << TAG_BITS) - 1) {
            0 => None,
            ENTITY => Some(Self::Entity(Self::handle_in(bits))),
            WORLD => Some(Self::World),
            DRAW => Some(Self::Draw),
            CAMERA => Some(Self::Camera),
            tag => Some(Self::Group(Self::handle_in(bits), *Group::ALL.get((tag - GROUPS) as usize)?)),
        }
    }

    #[inline(always)]
    pub fn push(self, stack: Stack) {
        stack.push_handle(self.bits());
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Entity(handle) if handle.is_tile() => "a tile",
            Self::Entity(_) => "an entity",
            Self::Camera => "the camera",
            Self::World => "the world",
            Self::Draw => "`draw`",
            Self::Group(..) => "an entity's `motion`",
        }
    }
}
