//! Takes Lua's objects apart and puts them together, by way of the C files in lua/. No write here is noted as a change.
//!
//! Lua trusts what it is given: a function needs its code and as many variables as that captures, and a thread needs
//! calls that fit its stack. Whatever a heap holds was read from here, or checked in `heap/reload/`.

use super::raw::{CONSTANT, GUARDED, Kind, Pointer, Raw, TRACKED, TValue};
use super::{Embedder, Index, Stack};
use crate::heap::{Frame, Id, Thread};
use mlua::ffi::{self, lua_State};
use std::ffi::{c_int, c_uint, c_void};

type State = *mut lua_State;

unsafe extern "C-unwind" {
    fn moonbox_at(state: State, index: c_int) -> *const TValue;
    fn moonbox_push_copy_of(
        state: State,
        template: Pointer,
        earlier: Option<Pointer>,
        values: *const TValue,
        count: c_uint,
    );
    fn moonbox_pin(state: State, place: i64, value: &TValue);
    fn moonbox_registered(state: State, slot: i64) -> *const TValue;
    fn moonbox_new(state: State, kind: c_int, parts: c_int, address: usize) -> Pointer;
    fn moonbox_new_text(state: State, bytes: *const u8, length: usize) -> Pointer;
    fn moonbox_text(text: Pointer, length: &mut usize) -> *const u8;
    fn moonbox_native(native: Pointer) -> usize;
    fn moonbox_dump(state: State, code: Pointer, writer: ffi::lua_Writer, data: *mut c_void) -> c_int;
    fn moonbox_part(state: State, object: Pointer, index: c_int, part: &mut TValue) -> c_int;
    fn moonbox_set_part(state: State, object: Pointer, index: c_int, part: &TValue);

    fn moonbox_entry(table: Pointer, cursor: &mut c_uint, key: &mut TValue, value: &mut TValue) -> c_int;
    fn moonbox_get(table: Pointer, key: &TValue) -> *const TValue;
    fn moonbox_put(state: State, table: Pointer, key: &TValue, value: &TValue);
    fn moonbox_clear(state: State, table: Pointer, listed: c_uint, keyed: c_uint);
    fn moonbox_head(table: Pointer, length: &mut c_uint) -> Option<Pointer>;
    fn moonbox_set_head(state: State, table: Pointer, metatable: Option<Pointer>, length: c_uint);
    fn moonbox_set_credit(table: Pointer, writes: c_uint);
    fn moonbox_forget_order(table: Pointer);
    fn moonbox_is_fixed(table: Pointer, key: &TValue) -> c_int;
    fn moonbox_settled_length(table: Pointer) -> i64;

    fn moonbox_handler(thread: Pointer) -> c_int;
    fn moonbox_frame(thread: Pointer, cursor: &mut *mut c_void, frame: &mut Frame) -> c_int;
    fn moonbox_open_variable(thread: Pointer, cursor: &mut Option<Pointer>) -> c_int;
    fn moonbox_closing(thread: Pointer, above: c_int) -> c_int;
    fn moonbox_empty_thread(thread: Pointer);
    fn moonbox_fill_thread(
        thread: Pointer,
        status: c_int,
        handler: c_int,
        values: *const TValue,
        count: c_int,
        frames: *const Frame,
        frame_count: c_int,
    );
    fn moonbox_reopen(thread: Pointer, variable: Pointer, place: c_int);
    fn moonbox_mark_closing(thread: Pointer, place: c_int);
}

/// A table with no more entries than this is read whole after any change.
const FEW_ENTRIES: usize = 32;
/// So is a larger one, once it has had a write for each so many entries.
const ENTRIES_PER_WRITE: usize = 8;

/// Takes the next piece of a dump.
unsafe extern "C-unwind" fn append(_: State, piece: *const c_void, size: usize, all: *mut c_void) -> c_int {
    // SAFETY: Lua passes a piece of that size, and the pointer that `dump` gave it.
    unsafe { (*all.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(piece.cast(), size)) };
    0
}

// SAFETY, for every block below: the state is open, the objects are alive, and each has been checked to be of its kind.
// Allocation cannot fail while Rust is running, so nothing raises.
impl Pointer {
    #[inline]
    fn of_kind(self, kind: Kind) -> Self {
        assert_eq!(self.kind(), kind);
        self
    }

    #[inline]
    pub fn with_text<T>(self, read: impl FnOnce(&[u8]) -> T) -> T {
        let mut length = 0;
        let start = unsafe { moonbox_text(self.of_kind(Kind::Text), &mut length) };
        read(unsafe { std::slice::from_raw_parts(start, length) })
    }

    pub fn native_address(self) -> usize {
        unsafe { moonbox_native(self.of_kind(Kind::Native)) }
    }

    /// In no order.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Raw, Raw)> {
        let table = self.of_kind(Kind::Table);
        let mut cursor = 0;
        std::iter::from_fn(move || {
            let [mut key, mut value] = [TValue::NIL; 2];
            (unsafe { moonbox_entry(table, &mut cursor, &mut key, &mut value) } != 0).then(|| (key.get(), value.get()))
        })
    }

    #[inline]
    pub fn get(self, key: Raw) -> Raw {
        unsafe { (*moonbox_get(self.of_kind(Kind::Table), &TValue::of(key))).get() }
    }

    /// A table's metatable, and where `#` begins its search.
    pub fn head(self) -> (Raw, u32) {
        let mut length = 0;
        let metatable = unsafe { moonbox_head(self.of_kind(Kind::Table), &mut length) };
        (metatable.map_or(Raw::Nil, Raw::Object), length)
    }

    /// Has its next change noted. `entries` is how many a table has.
    pub fn track(self, entries: usize) {
        self.set_watch(TRACKED, true);
        if self.kind() == Kind::Table {
            let writes = if entries > FEW_ENTRIES { entries / ENTRIES_PER_WRITE } else { 0 };
            unsafe { moonbox_set_credit(self, writes as c_uint) }
        }
    }

    /// From now on a table is sorted by its path where it is a key. Every table that has it as one must forget its order.
    pub fn set_path(self, path: u64) {
        self.set_watch(CONSTANT, true);
        self.set_birth(path);
    }

    pub fn forget_order(self) {
        unsafe { moonbox_forget_order(self.of_kind(Kind::Table)) }
    }

    /// Refuses changes to the keys in the set at index 1 of a table's metatable, which must be locked.
    pub fn guard(self) {
        assert!(self.head().0 != Raw::Nil);
        self.set_watch(GUARDED, true);
    }

    /// Whether [`guard`](Self::guard) keeps a key from changing.
    pub fn is_fixed(self, key: Raw) -> bool {
        unsafe { moonbox_is_fixed(self.of_kind(Kind::Table), &TValue::of(key)) != 0 }
    }

    /// What `#` gives without a metamethod, unless asking would change what it gives later.
    pub fn settled_length(self) -> Option<i64> {
        Some(unsafe { moonbox_settled_length(self.of_kind(Kind::Table)) }).filter(|&length| length >= 0)
    }

    /// A thread without its stack and its captured locals, and beside it those locals with their places.
    pub fn calls(self) -> (Thread, Vec<(i32, Self)>) {
        let thread = self.of_kind(Kind::Thread);
        let mut read = Thread::default();
        let mut captured = Vec::new();
        unsafe {
            read.status = ffi::lua_status(thread.0.as_ptr().cast());
            read.handler = moonbox_handler(thread);
            let mut call = std::ptr::null_mut();
            let mut frame = Frame::default();
            while moonbox_frame(thread, &mut call, &mut frame) != 0 {
                read.frames.push(frame);
            }
            let mut variable = None;
            while let (place @ 1.., Some(variable)) = (moonbox_open_variable(thread, &mut variable), variable) {
                captured.push((place, variable));
            }
            while let place @ 1.. = moonbox_closing(thread, read.closing.last().copied().unwrap_or(0)) {
                read.closing.push(place);
            }
        }
        captured.reverse();
        read.closing.reverse();
        (read, captured)
    }

    /// The thread must not be running. Its captured locals keep their values.
    pub fn empty_thread(self) {
        unsafe { moonbox_empty_thread(self.of_kind(Kind::Thread)) }
    }

    /// Makes an empty thread into `thread`, with these for its items and its captured locals.
    pub fn fill_thread(self, thread: &Thread, stack: impl Iterator<Item = Raw>, captured: impl Iterator<Item = Self>) {
        let empty = self.of_kind(Kind::Thread);
        let values: Vec<TValue> = stack.map(TValue::of).collect();
        let Thread { status, handler, frames, .. } = thread;
        let [count, frame_count] = [values.len(), frames.len()].map(|count| count as c_int);
        unsafe {
            moonbox_fill_thread(empty, *status, *handler, values.as_ptr(), count, frames.as_ptr(), frame_count);
            for (&(place, _), variable) in thread.captured.iter().zip(captured) {
                moonbox_reopen(empty, variable.of_kind(Kind::Variable), place);
            }
            for &place in &thread.closing {
                moonbox_mark_closing(empty, place);
            }
        }
    }
}

impl<H: Embedder> Stack<'_, H> {
    #[inline(always)]
    pub fn raw(self, index: Index) -> Raw {
        unsafe { (*moonbox_at(self.state(), index)).get() }
    }

    /// Pushes a table like `template`, which has at least one key, and whose values are places among `values`.
    /// An `earlier` copy that nothing has kept is used again.
    #[inline(always)]
    pub fn push_copy_of<const N: usize>(self, template: Pointer, earlier: Option<Pointer>, values: &[Raw; N]) {
        let (template, earlier) = (template.of_kind(Kind::Table), earlier.map(|copy| copy.of_kind(Kind::Table)));
        let mut all = [TValue::NIL; N];
        for (slot, &value) in all.iter_mut().zip(values) {
            slot.set(value);
        }
        unsafe { moonbox_push_copy_of(self.state(), template, earlier, all.as_ptr(), N as c_uint) };
    }

    /// `None` for a plain value.
    #[inline]
    pub fn pointer(self, index: Index) -> Option<Pointer> {
        if let Raw::Object(object) = self.raw(index) { Some(object) } else { None }
    }

    #[inline]
    pub fn registered(self, slot: u32) -> Raw {
        unsafe { (*moonbox_registered(self.state(), slot.into())).get() }
    }

    pub fn main_thread(self) -> Pointer {
        let Raw::Object(thread) = self.registered(ffi::LUA_RIDX_MAINTHREAD as u32) else { unreachable!() };
        thread
    }

    fn pin(self, place: i64, value: Raw) {
        unsafe { moonbox_pin(self.state(), place, &TValue::of(value)) }
    }

    /// Keeps an object alive under an id. A string may have several ids, and then knows the first.
    pub fn bind(self, id: Id, object: Pointer) {
        self.pin(id.0.into(), Raw::Object(object));
        if object.id() == Id::NONE {
            object.set_id(id);
        }
    }

    pub fn bound(self, id: Id) -> Pointer {
        let pins = self.hooks().pins.get().expect("they are made with the state");
        let Raw::Object(object) = pins.get(Raw::Int(id.0.into())) else { panic!("nothing has the id {id:?}") };
        object
    }

    pub fn unbind(self, id: Id) -> Pointer {
        let object = self.bound(id);
        self.pin(id.0.into(), Raw::Nil);
        if object.id() == id {
            object.set_id(Id::NONE);
            object.set_watch(TRACKED, false);
        }
        object
    }

    pub fn has_changes(self) -> bool {
        !self.shared().changes.borrow().is_empty()
    }

    /// The tracked objects that have changed since the last call, each with a key or with `None` for all of it.
    pub fn take_changes(self) -> Vec<(Id, Option<Raw>)> {
        let changes = self.shared().changes.take();
        for (place, _) in (1..).zip(&changes).filter(|(_, (_, key))| matches!(key, Some(Raw::Object(_)))) {
            self.pin(-place, Raw::Nil);
        }
        changes
    }

    /// What is made from now on has a later birth than this.
    pub fn skip_births_to(self, birth: u64) {
        self.hooks().births.update(|births| births.max(birth));
    }

    /// A table, variable, function, native or thread, with room for so many [parts](Self::parts).
    pub fn new_object(self, kind: Kind, parts: usize, native_address: usize) -> Pointer {
        if kind != Kind::Thread {
            return unsafe { moonbox_new(self.state(), kind as c_int, parts as c_int, native_address) };
        }
        let thread = self.pointer(self.push_thread()).expect("a thread is an object");
        self.pop(1);
        thread
    }

    pub fn new_text(self, bytes: &[u8]) -> Pointer {
        unsafe { moonbox_new_text(self.state(), bytes.as_ptr(), bytes.len()) }
    }

    /// A variable has its value, a native its upvalues, a function its code and then its variables, code the code that
    /// is written inside it, and a thread its stack.
    pub fn parts(self, object: Pointer) -> impl Iterator<Item = Raw> {
        assert!(!matches!(object.kind(), Kind::Text | Kind::Table | Kind::Userdata));
        (0..).map_while(move |index| {
            let mut part = TValue::NIL;
            (unsafe { moonbox_part(self.state(), object, index, &mut part) } != 0).then(|| part.get())
        })
    }

    /// For a variable, native or function.
    pub fn set_part(self, object: Pointer, index: usize, part: Raw) {
        unsafe { moonbox_set_part(self.state(), object, index as c_int, &TValue::of(part)) }
    }

    /// The key must be neither nil nor NaN.
    pub fn put_entry(self, table: Pointer, key: Raw, value: Raw) {
        unsafe { moonbox_put(self.state(), table.of_kind(Kind::Table), &TValue::of(key), &TValue::of(value)) }
    }

    /// Takes out every entry, and leaves room for so many.
    pub fn clear_table(self, table: Pointer, listed: usize, keyed: usize) {
        unsafe { moonbox_clear(self.state(), table.of_kind(Kind::Table), listed as c_uint, keyed as c_uint) }
    }

    pub fn set_head(self, table: Pointer, metatable: Option<Pointer>, length: u32) {
        let metatable = metatable.map(|metatable| metatable.of_kind(Kind::Table));
        unsafe { moonbox_set_head(self.state(), table.of_kind(Kind::Table), metatable, length) }
    }

    /// That of a function that is written in Lua.
    pub fn code_of(self, function: Pointer) -> Pointer {
        let Some(Raw::Object(code)) = self.parts(function.of_kind(Kind::Function)).next() else { unreachable!() };
        code
    }

    /// Code and all that is written inside it, in the order in which they begin.
    pub fn with_all_inside(self, code: Pointer) -> Vec<Pointer> {
        let inside = self.parts(code.of_kind(Kind::Code)).flat_map(|part| match part {
            Raw::Object(inner) => self.with_all_inside(inner),
            _ => Vec::new(),
        });
        std::iter::once(code).chain(inside).collect()
    }

    pub fn dump(self, code: Pointer) -> Vec<u8> {
        let mut bytes = Vec::new();
        unsafe { moonbox_dump(self.state(), code.of_kind(Kind::Code), append, (&raw mut bytes).cast()) };
        bytes
    }

    /// The bytes must have come from [`dump`](Self::dump).
    pub fn undump(self, dump: &[u8]) -> Pointer {
        let status = unsafe {
            ffi::luaL_loadbufferx(self.state(), dump.as_ptr().cast(), dump.len(), c"".as_ptr(), c"b".as_ptr())
        };
        assert_eq!(status, ffi::LUA_OK);
        let function = self.pointer(-1).expect("a function is an object");
        self.pop(1);
        self.code_of(function)
    }
}
