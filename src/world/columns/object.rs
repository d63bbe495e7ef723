//! Entities, tiles, tasks, `world`, its camera and `draw` are each one number to a script, with nothing allocated in Lua.

use super::value::Handle;
use crate::content::Group;

const ENTITY: u64 = 1;
const WORLD: u64 = 2;
const DRAW: u64 = 3;
/// The tags of [`Group`]s are counted from here. That of the entity's own group is never used.
const GROUPS: u64 = 3;
const TASK: u64 = (1 << Object::TAG_BITS) - 1;
const CAMERA: u64 = TASK - 1;
const _: () = assert!(GROUPS + Group::ALL.len() as u64 <= CAMERA);

#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    Entity(Handle),
    World,
    Draw,
    /// By its place among the scene's.
    Camera(usize),
    /// `self.motion`, or one of the tables inside it.
    Group(Handle, Group),
    Task(u64),
}

impl Object {
    /// The low bits of the number say what it is. An entity's handle is above them.
    pub const TAG_BITS: u32 = 4;

    /// An entity, or with [`Handle::WORLD`] the world.
    pub fn of_owner(owner: Handle) -> Self {
        if owner == Handle::WORLD { Self::World } else { Self::Entity(owner) }
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        match self {
            Self::Entity(handle) => handle.0 << Self::TAG_BITS | ENTITY,
            Self::World => WORLD,
            Self::Draw => DRAW,
            Self::Camera(index) => Handle::new(index as u64, 0).0 << Self::TAG_BITS | CAMERA,
            Self::Group(handle, group) => handle.0 << Self::TAG_BITS | (GROUPS + group as u64),
            Self::Task(id) => Handle::new(id, 0).0 << Self::TAG_BITS | TASK,
        }
    }

    /// The handle in an object's bits, which means nothing unless the object has one.
    #[inline(always)]
    pub fn handle_in(bits: u64) -> Handle {
        Handle(bits >> Self::TAG_BITS)
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        match bits & ((1 << Self::TAG_BITS) - 1) {
            0 => None,
            ENTITY => Some(Self::Entity(Self::handle_in(bits))),
            WORLD => Some(Self::World),
            DRAW => Some(Self::Draw),
            CAMERA => Some(Self::Camera(Self::handle_in(bits).id() as usize)),
            TASK => Some(Self::Task(Self::handle_in(bits).id())),
            tag => Some(Self::Group(Self::handle_in(bits), *Group::ALL.get((tag - GROUPS) as usize)?)),
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Entity(handle) if handle.is_tile() => "a tile",
            Self::Entity(_) => "an entity",
            Self::Camera(_) => "the camera",
            Self::World => "the world",
            Self::Draw => "`draw`",
            Self::Group(_, Group::Light) => "an entity's `light`",
            Self::Group(..) => "an entity's `motion`",
            Self::Task(_) => "a task",
        }
    }
}
