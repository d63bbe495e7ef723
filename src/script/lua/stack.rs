//! Lua's stack: plain values, tables and the registry.

use super::vm::Shared;
use super::{Embedder, Failure, Raw};
use crate::meter;
use mlua::ffi::{self, lua_State};
use std::ffi::{c_int, c_uint, c_void};
use std::marker::PhantomData;

/// A place on the stack, from 1 at the bottom or from -1 at the top.
pub type Index = c_int;

/// The room that each visit of [`Stack::each`] can count on.
const ROOM_FOR_A_VISIT: usize = 12;

unsafe extern "C-unwind" {
    fn moonbox_places(table: *const c_void) -> c_uint;
    fn moonbox_next(state: *mut lua_State, table: *const c_void) -> c_int;
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Type {
    Nil,
    Bool,
    Number,
    Text,
    Table,
    Function,
    /// A light userdata, which is only a number.
    Handle,
    Other,
}

#[derive(Clone, Copy)]
pub enum Number {
    Int(i64),
    Float(f64),
}

pub struct Stack<'a, H>(*mut lua_State, PhantomData<&'a H>);

impl<H> Clone for Stack<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H> Copy for Stack<'_, H> {}

// SAFETY, for every block below: the state is open for `'a`, and the rules in this folder's `mod.rs` hold.
impl<'a, H: Embedder> Stack<'a, H> {
    /// # Safety
    /// The state must belong to a `Vm<H>` of this thread, and be open for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(state: *mut lua_State) -> Self {
        Self(state, PhantomData)
    }

    #[inline(always)]
    pub(super) fn state(self) -> *mut lua_State {
        self.0
    }

    #[inline(always)]
    pub(super) fn shared(self) -> &'a Shared<H> {
        unsafe { &**ffi::lua_getextraspace(self.0).cast::<*mut Shared<H>>() }
    }

    #[inline]
    pub fn top(self) -> Index {
        unsafe { ffi::lua_gettop(self.0) }
    }

    #[inline]
    pub fn set_top(self, top: Index) {
        unsafe { ffi::lua_settop(self.0, top) }
    }

    #[inline]
    pub fn pop(self, count: Index) {
        self.set_top(-count - 1);
    }

    /// Makes room for more values. A native starts with room for twenty.
    #[inline]
    pub fn reserve(self, count: usize) -> Result<(), H::Error> {
        if self.try_reserve(count) { Ok(()) } else { Err(H::explain(self, Failure::StackOverflow)) }
    }

    #[inline]
    pub fn try_reserve(self, count: usize) -> bool {
        c_int::try_from(count).is_ok_and(|count| unsafe { ffi::lua_checkstack(self.0, count) } != 0)
    }

    /// Moves the top value to `index`, and drops all above that.
    #[inline]
    pub fn keep_top_at(self, index: Index) {
        unsafe { ffi::lua_copy(self.0, -1, index) };
        self.set_top(index);
    }

    /// Moves the top value to `index`, below those that are there.
    pub fn insert(self, index: Index) {
        unsafe { ffi::lua_insert(self.0, index) }
    }

    /// The index of one of the running native's upvalues, counted from 1.
    #[inline]
    pub fn upvalue(self, number: c_int) -> Index {
        ffi::lua_upvalueindex(number)
    }

    /// Pops a value into the place of another, which may be an upvalue.
    #[inline]
    pub fn replace(self, index: Index) {
        unsafe { ffi::lua_replace(self.0, index) }
    }

    #[inline]
    pub fn type_of(self, index: Index) -> Type {
        match unsafe { ffi::lua_type(self.0, index) } {
            ffi::LUA_TNUMBER => Type::Number,
            ffi::LUA_TNIL | ffi::LUA_TNONE => Type::Nil,
            ffi::LUA_TBOOLEAN => Type::Bool,
            ffi::LUA_TSTRING => Type::Text,
            ffi::LUA_TTABLE => Type::Table,
            ffi::LUA_TFUNCTION => Type::Function,
            ffi::LUA_TLIGHTUSERDATA => Type::Handle,
            _ => Type::Other,
        }
    }

    #[inline]
    pub fn is_nil(self, index: Index) -> bool {
        self.type_of(index) == Type::Nil
    }

    #[inline]
    pub fn is_table(self, index: Index) -> bool {
        self.type_of(index) == Type::Table
    }

    #[inline]
    pub fn is_truthy(self, index: Index) -> bool {
        unsafe { ffi::lua_toboolean(self.0, index) != 0 }
    }

    /// A number, and not a string that reads as one.
    #[inline(always)]
    pub fn only_number(self, index: Index) -> Option<Number> {
        match self.raw(index) {
            Raw::Int(number) => Some(Number::Int(number)),
            Raw::Float(number) => Some(Number::Float(number)),
            _ => None,
        }
    }

    /// A number, or a string that reads as one.
    #[inline]
    pub fn as_number(self, index: Index) -> Option<f64> {
        let mut is_number = 0;
        let number = unsafe { ffi::lua_tonumberx(self.0, index, &mut is_number) };
        (is_number != 0).then_some(number)
    }

    /// A whole number, or a string that reads as one.
    #[inline]
    pub fn as_integer(self, index: Index) -> Option<i64> {
        let mut is_integer = 0;
        let integer = unsafe { ffi::lua_tointegerx(self.0, index, &mut is_integer) };
        (is_integer != 0).then_some(integer)
    }

    /// The number that a light userdata is, or 0.
    #[inline]
    pub fn light_userdata(self, index: Index) -> usize {
        if let Raw::Handle(number) = self.raw(index) { number } else { 0 }
    }

    /// What tells tables, functions and strings apart while they live. Equal short strings share one.
    #[inline]
    pub fn address(self, index: Index) -> usize {
        unsafe { ffi::lua_topointer(self.0, index).addr() }
    }

    /// What `rawequal` gives.
    pub fn is_same(self, a: Index, b: Index) -> bool {
        unsafe { ffi::lua_rawequal(self.0, a, b) != 0 }
    }

    /// What `rawlen` gives.
    pub fn raw_length(self, index: Index) -> usize {
        unsafe { ffi::lua_rawlen(self.0, index) }
    }

    #[inline]
    pub fn push_nil(self) {
        unsafe { ffi::lua_pushnil(self.0) }
    }

    #[inline]
    pub fn push_bool(self, value: bool) {
        unsafe { ffi::lua_pushboolean(self.0, value.into()) }
    }

    #[inline]
    pub fn push_integer(self, value: i64) {
        unsafe { ffi::lua_pushinteger(self.0, value) }
    }

    #[inline]
    pub fn push_float(self, value: f64) {
        unsafe { ffi::lua_pushnumber(self.0, value) }
    }

    #[inline]
    pub fn push_bytes(self, bytes: &[u8]) {
        unsafe { ffi::lua_pushlstring(self.0, bytes.as_ptr().cast(), bytes.len()) };
    }

    #[inline]
    pub fn push_str(self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    #[inline]
    pub fn push_light_userdata(self, number: usize) {
        unsafe { ffi::lua_pushlightuserdata(self.0, std::ptr::without_provenance_mut(number)) }
    }

    #[inline]
    pub fn push_copy(self, index: Index) {
        unsafe { ffi::lua_pushvalue(self.0, index) }
    }

    /// Pushes an empty table with room for so many entries, and gives its index.
    #[inline]
    pub fn push_table(self, listed: usize, keyed: usize) -> Index {
        unsafe { ffi::lua_createtable(self.0, listed as c_int, keyed as c_int) };
        self.top()
    }

    #[inline]
    pub fn push_registered(self, slot: u32) {
        unsafe { ffi::lua_rawgeti(self.0, ffi::LUA_REGISTRYINDEX, slot.into()) };
    }

    /// Pops a value into the registry.
    pub fn register_as(self, slot: u32) {
        unsafe { ffi::lua_rawseti(self.0, ffi::LUA_REGISTRYINDEX, slot.into()) }
    }

    /// Raw access to anything else is undefined, and a script may have had a say in what is at an index.
    #[inline]
    fn checked_table(self, index: Index) -> Index {
        assert!(self.is_table(index));
        index
    }

    /// Replaces the key on top with its value.
    #[inline]
    pub fn get(self, table: Index) {
        unsafe { ffi::lua_rawget(self.0, self.checked_table(table)) };
    }

    #[inline]
    pub fn get_at(self, table: Index, key: i64) {
        unsafe { ffi::lua_rawgeti(self.0, self.checked_table(table), key) };
    }

    /// Pops a key and a value into a table.
    pub fn set(self, table: Index) {
        // Lua would raise for these two keys.
        let is_nan = matches!(self.only_number(-2), Some(Number::Float(key)) if key.is_nan());
        assert!(!self.is_nil(-2) && !is_nan);
        unsafe { ffi::lua_rawset(self.0, self.checked_table(table)) }
    }

    #[inline]
    pub fn set_at(self, table: Index, key: i64) {
        unsafe { ffi::lua_rawseti(self.0, self.checked_table(table), key) }
    }

    /// Pushes a field of a table, and gives its index.
    pub fn push_field(self, table: Index, name: &str) -> Index {
        self.push_str(name);
        self.get(table);
        self.top()
    }

    /// Pops a value into a field of a table.
    pub fn set_field(self, table: Index, name: &str) {
        self.push_str(name);
        self.push_copy(-2);
        self.set(table);
        self.pop(1);
    }

    /// Calls `visit` with the index of each key, whose value is at the next index. The order differs between runs.
    /// `visit` must not add a key to the table, and so must not run a script.
    #[inline]
    pub fn each(self, table: Index, visit: impl FnMut(Index) -> Result<(), H::Error>) -> Result<(), H::Error> {
        let table = unsafe { ffi::lua_absindex(self.0, self.checked_table(table)) };
        meter::charge(4 * unsafe { moonbox_places(ffi::lua_topointer(self.0, table)) } as usize);
        self.walk(|| unsafe { ffi::lua_next(self.0, table) }, visit)
    }

    /// The same in the order of `pairs`.
    pub fn each_in_order(
        self,
        table: Index,
        visit: &mut dyn FnMut(Index) -> Result<(), H::Error>,
    ) -> Result<(), H::Error> {
        let table = unsafe { ffi::lua_topointer(self.0, self.checked_table(table)) };
        self.walk(|| unsafe { moonbox_next(self.0, table) }, visit)
    }

    /// As [`each`](Self::each), but of several mistakes it reports the same one in every run: that of the first key.
    /// After a mistake, entries are visited a second time.
    #[inline]
    pub fn each_checked(
        self,
        table: Index,
        mut visit: impl FnMut(Index) -> Result<(), H::Error>,
    ) -> Result<(), H::Error> {
        self.each(table, &mut visit).or_else(|error| self.each_in_order(table, &mut visit).and(Err(error)))
    }

    /// The same without the stack, which is several times as quick. The values are good until `visit` returns.
    #[inline]
    pub fn each_raw(
        self,
        table: Index,
        mut visit: impl FnMut(Raw, Raw) -> Result<(), H::Error>,
    ) -> Result<(), H::Error> {
        let object = self.pointer(table).expect("it is a table");
        meter::charge(8 * unsafe { moonbox_places(ffi::lua_topointer(self.0, self.checked_table(table))) } as usize);
        let visited = object.entries().try_for_each(|(key, value)| visit(key, value));
        visited.or_else(|error| {
            self.each_in_order(table, &mut |key| visit(self.raw(key), self.raw(key + 1))).and(Err(error))
        })
    }

    /// `next` does what `lua_next` does.
    #[inline]
    fn walk(
        self,
        next: impl Fn() -> c_int,
        mut visit: impl FnMut(Index) -> Result<(), H::Error>,
    ) -> Result<(), H::Error> {
        self.reserve(ROOM_FOR_A_VISIT)?;
        self.push_nil();
        let key = self.top();
        while next() != 0 {
            meter::charge(15);
            if let Err(error) = visit(key) {
                self.set_top(key - 1);
                return Err(error);
            }
            self.set_top(key);
        }
        Ok(())
    }

    /// Whether a table has no more than so many entries. It looks at no more than that.
    pub fn has_at_most(self, table: Index, entries: usize) -> bool {
        let table = unsafe { ffi::lua_absindex(self.0, self.checked_table(table)) };
        let top = self.top();
        self.push_nil();
        let mut count = 0;
        while count <= entries && unsafe { ffi::lua_next(self.0, table) } != 0 {
            self.pop(1);
            count += 1;
        }
        self.set_top(top);
        count <= entries
    }

    /// Pushes a value's metatable, if it has one.
    #[inline]
    pub fn push_metatable(self, index: Index) -> bool {
        unsafe { ffi::lua_getmetatable(self.0, index) != 0 }
    }

    /// Pushes a field of a value's metatable, or nil, and gives its index. `__metatable` hides nothing from this.
    pub fn push_metafield(self, value: Index, name: &str) -> Index {
        let field = self.top() + 1;
        if self.push_metatable(value) {
            self.push_field(field, name);
        } else {
            self.push_nil();
        }
        self.keep_top_at(field);
        field
    }

    /// Pops a table or nil, and makes it the metatable of a value.
    pub fn set_metatable(self, index: Index) {
        unsafe { ffi::lua_setmetatable(self.0, index) };
    }
}
