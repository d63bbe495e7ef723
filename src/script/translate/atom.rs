//! One Lua value in a form that needs no Lua: strings, tables and functions go by numbers.

use crate::script::context::{Registry, Stack};
use crate::script::lua::{Index, Number, Type};
use crate::script::value::Object;
use crate::values::Scalar;
use crate::world::{Handle, Hint, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Integers are worked on as doubles. Up to this size, even the steps of a `%` are exact.
pub const LARGEST_INTEGER: f64 = (1u64 << 52) as f64;

// What gets no number is left to Lua.
const LONGEST_TEXT: usize = 200;
const MOST_TEXTS: usize = 10_000;
const MOST_OBJECTS_IN_A_TICK: usize = 1000;

/// Two atoms are equal only if no script could tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atom {
    Nil,
    Bool(bool),
    /// No larger than [`LARGEST_INTEGER`].
    Int(i64),
    /// By its bits.
    Float(u64),
    /// An entity, the world or the like, by [its bits](Object::bits).
    Object(u64),
    Text(u32),
    Table(u32),
    Function(u32),
}

impl Atom {
    /// A table that only Lua would make. Nothing can be read of it.
    pub const UNSEEN: Self = Self::Table(u32::MAX);

    pub fn float(number: f64) -> Self {
        Self::Float(number.to_bits())
    }

    #[inline]
    pub fn integer(number: i64) -> Option<Self> {
        (number.unsigned_abs() <= LARGEST_INTEGER as u64).then_some(Self::Int(number))
    }

    pub fn entity(handle: Handle) -> Self {
        Self::Object(Object::Entity(handle).bits())
    }

    pub fn world() -> Self {
        Self::Object(Object::World.bits())
    }

    #[inline]
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    pub fn as_object(self) -> Option<Object> {
        let Self::Object(bits) = self else { return None };
        Object::from_bits(bits)
    }

    /// `None` for a string or table, and for a huge integer.
    #[inline]
    pub fn of_value(value: Value) -> Option<Self> {
        match value {
            Value::Nil => Some(Self::Nil),
            Value::Bool(flag) => Some(Self::Bool(flag)),
            Value::Int(number) => Self::integer(number),
            Value::Float(number) => Some(Self::float(number)),
            Value::Entity(handle) => Some(Self::entity(handle)),
            Value::Boxed(_) => None,
        }
    }
}

/// Gives numbers to the strings, tables and functions of one Lua state.
pub struct Numbering {
    /// No other numbering in this process has the same, so a [`Hint`] from another one is never believed.
    id: u32,
    texts: Vec<Rc<[u8]>>,
    text_numbers: FxHashMap<Rc<[u8]>, u32>,
    /// Those of the tables and functions, which [`Registry::Numbered`] keeps alive.
    addresses: Vec<usize>,
    object_numbers: FxHashMap<usize, u32>,
    /// So many of them are part of some program. The others are forgotten in each tick.
    kept: usize,
}

impl Default for Numbering {
    fn default() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            texts: Vec::new(),
            text_numbers: FxHashMap::default(),
            addresses: Vec::new(),
            object_numbers: FxHashMap::default(),
            kept: 0,
        }
    }
}

impl Numbering {
    pub fn text(&mut self, text: &[u8]) -> Option<Atom> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        if let Some(&number) = self.text_numbers.get(text) {
            return Some(Atom::Text(number));
        }
        if self.texts.len() == MOST_TEXTS {
            return None;
        }
        let number = self.texts.len() as u32;
        let text: Rc<[u8]> = text.into();
        self.texts.push(text.clone());
        self.text_numbers.insert(text, number);
        Some(Atom::Text(number))
    }

    /// `None` unless the atom is a string in UTF-8.
    pub fn str(&self, atom: Atom) -> Option<&str> {
        let Atom::Text(number) = atom else { return None };
        str::from_utf8(&self.texts[number as usize]).ok()
    }

    /// What a state field remembers of the string with this number.
    pub fn hint_for(&self, text: u32) -> Hint {
        Hint { numbering: self.id, text }
    }

    /// The number of the string that a state field holds, if it remembers that.
    #[inline]
    pub fn text_by(&self, hint: Hint) -> Option<u32> {
        (hint.numbering == self.id).then_some(hint.text)
    }

    /// `None` for what no built-in field can hold.
    pub fn scalar(&self, atom: Atom) -> Option<Scalar<'_>> {
        match atom {
            Atom::Nil => Some(Scalar::Nil),
            Atom::Bool(flag) => Some(Scalar::Bool(flag)),
            Atom::Int(number) => Some(Scalar::Int(number)),
            Atom::Float(bits) => Some(Scalar::Float(f64::from_bits(bits))),
            _ => self.str(atom).map(Scalar::Text),
        }
    }

    pub fn atom_at(&mut self, stack: Stack, index: Index) -> Option<Atom> {
        match stack.type_of(index) {
            Type::Nil => Some(Atom::Nil),
            Type::Bool => Some(Atom::Bool(stack.is_truthy(index))),
            Type::Number => match stack.only_number(index)? {
                Number::Int(number) => Atom::integer(number),
                Number::Float(number) => Some(Atom::float(number)),
            },
            Type::Text => self.text(&stack.text(index)?),
            Type::Handle => Some(Atom::Object(stack.handle(index))),
            Type::Table => self.object_at(stack, index).map(Atom::Table),
            Type::Function => self.object_at(stack, index).map(Atom::Function),
            Type::Other => None,
        }
    }

    fn object_at(&mut self, stack: Stack, index: Index) -> Option<u32> {
        let address = stack.address(index);
        if let Some(&number) = self.object_numbers.get(&address) {
            return Some(number);
        }
        if self.addresses.len() == self.kept + MOST_OBJECTS_IN_A_TICK {
            return None;
        }
        self.addresses.push(address);
        let number = self.addresses.len() as u32;
        self.object_numbers.insert(address, number);
        stack.push_copy(index);
        stack.store_in(Registry::Numbered, number.into());
        Some(number)
    }

    /// Gives the value's index.
    pub fn push(&self, stack: Stack, atom: Atom) -> Index {
        match atom {
            Atom::Nil => stack.push_nil(),
            Atom::Bool(flag) => stack.push_bool(flag),
            Atom::Int(number) => stack.push_integer(number),
            Atom::Float(bits) => stack.push_float(f64::from_bits(bits)),
            Atom::Object(bits) => stack.push_handle(bits),
            Atom::Text(number) => stack.push_bytes(&self.texts[number as usize]),
            Atom::UNSEEN => stack.push_nil(),
            Atom::Table(number) | Atom::Function(number) => _ = stack.push_from(Registry::Numbered, number.into()),
        }
        stack.top()
    }

    /// The tables and functions that have numbers now keep them.
    pub fn keep_all(&mut self) {
        self.kept = self.addresses.len();
    }

    pub fn forget_those_not_kept(&mut self, stack: Stack) {
        for (address, number) in self.addresses.drain(self.kept..).zip(self.kept as i64 + 1..) {
            self.object_numbers.remove(&address);
            stack.push_nil();
            stack.store_in(Registry::Numbered, number);
        }
    }
}
