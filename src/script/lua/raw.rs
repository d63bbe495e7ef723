//! Lua's values and the heads of its objects, as they lie in memory.

use crate::heap::Id;
use std::ffi::c_void;
use std::ptr::NonNull;

// Lua's tags, from lobject.h.
const NIL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 17;
const LIGHT_USERDATA: u8 = 2;
const INTEGER: u8 = 3;
const FLOAT: u8 = 19;
const LIGHT_FUNCTION: u8 = 22;
const IS_OBJECT: u8 = 64;

// The bits of `watch`, from lua/moonbox.h.
pub const TRACKED: u8 = 1;
pub const GUARDED: u8 = 2;
pub const CONSTANT: u8 = 8;

#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(u8)]
pub enum Kind {
    Text = 4,
    Table = 5,
    Function = 6,
    /// Only the buffers of Lua's own library are such.
    Userdata = 7,
    Thread = 8,
    Variable = 9,
    Code = 10,
    Native = 38,
}

#[repr(C)]
pub(super) struct Header {
    next: *mut c_void,
    tag: u8,
    marked: u8,
    watch: u8,
    id: u32,
    birth: u64,
}

/// An object or a string. It is good until Lua is next called, or for as long as it has an id.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Pointer(pub(super) NonNull<Header>);

// SAFETY, for every block below: the object is alive, and only this thread uses its state.
impl Pointer {
    #[inline]
    pub fn kind(self) -> Kind {
        match unsafe { (*self.0.as_ptr()).tag } {
            4 | 20 => Kind::Text,
            5 => Kind::Table,
            6 => Kind::Function,
            8 => Kind::Thread,
            9 => Kind::Variable,
            10 => Kind::Code,
            38 => Kind::Native,
            _ => Kind::Userdata,
        }
    }

    /// As [`Stack::address`](super::Stack::address).
    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr().addr()
    }

    pub fn id(self) -> Id {
        Id(unsafe { (*self.0.as_ptr()).id })
    }

    pub fn set_id(self, id: Id) {
        unsafe { (*self.0.as_ptr()).id = id.0 }
    }

    /// A string has 0 at first, and may keep any number here.
    pub fn birth(self) -> u64 {
        unsafe { (*self.0.as_ptr()).birth }
    }

    pub fn set_birth(self, birth: u64) {
        unsafe { (*self.0.as_ptr()).birth = birth }
    }

    pub(super) fn set_watch(self, bit: u8, is_set: bool) {
        let watch = unsafe { &mut (*self.0.as_ptr()).watch };
        *watch = if is_set { *watch | bit } else { *watch & !bit };
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Raw {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A light userdata.
    Handle(usize),
    /// A C function without upvalues.
    BuiltIn(usize),
    Object(Pointer),
}

#[derive(Clone, Copy)]
#[repr(C)]
union Payload {
    integer: i64,
    float: f64,
    address: usize,
    object: Pointer,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct TValue {
    payload: Payload,
    tag: u8,
}

impl TValue {
    pub const NIL: Self = Self { payload: Payload { integer: 0 }, tag: NIL };

    #[inline(always)]
    pub fn of(raw: Raw) -> Self {
        let (payload, tag) = match raw {
            Raw::Nil => return Self::NIL,
            Raw::Bool(flag) => (Payload { integer: 0 }, if flag { TRUE } else { FALSE }),
            Raw::Int(integer) => (Payload { integer }, INTEGER),
            Raw::Float(float) => (Payload { float }, FLOAT),
            Raw::Handle(address) => (Payload { address }, LIGHT_USERDATA),
            Raw::BuiltIn(address) => (Payload { address }, LIGHT_FUNCTION),
            // SAFETY: the object is alive.
            Raw::Object(object) => (Payload { object }, unsafe { (*object.0.as_ptr()).tag } | IS_OBJECT),
        };
        Self { payload, tag }
    }

    #[inline(always)]
    pub fn get(&self) -> Raw {
        // SAFETY: the tag says which part of the payload is in use.
        unsafe {
            match self.tag {
                FLOAT => Raw::Float(self.payload.float),
                INTEGER => Raw::Int(self.payload.integer),
                FALSE | TRUE => Raw::Bool(self.tag == TRUE),
                LIGHT_USERDATA => Raw::Handle(self.payload.address),
                LIGHT_FUNCTION => Raw::BuiltIn(self.payload.address),
                tag if tag & IS_OBJECT != 0 => Raw::Object(self.payload.object),
                _ => Raw::Nil,
            }
        }
    }

    /// Leaves the padding alone, of which Lua's stack makes use.
    #[inline(always)]
    pub fn set(&mut self, raw: Raw) {
        let Self { payload, tag } = Self::of(raw);
        self.payload = payload;
        self.tag = tag;
    }
}
