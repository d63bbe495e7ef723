//! Reads single values off the stack with the engine's checks, and pushes the engine's values.

use super::{Object, widen};
use crate::fault::Fault;
use crate::script::context::{Returns, Stack, Text};
use crate::script::lua::{Index, Kind, Number, Raw, Type};
use crate::values::{Scalar, color_name};
use crate::world::{Handle, Reading, Value};

/// Keeps the text alive that a [`Scalar`] borrows.
pub enum ScalarGuard<'a> {
    Plain(Scalar<'static>),
    Text(Text<'a>),
}

impl ScalarGuard<'_> {
    #[inline(always)]
    pub fn get(&self) -> Scalar<'_> {
        match self {
            Self::Plain(scalar) => *scalar,
            Self::Text(text) => text_scalar(text),
        }
    }
}

/// For a value that nothing can free meanwhile. It spares the copy that [`Stack::scalar`] makes of a text.
#[inline(always)]
pub fn with_scalar<T>(raw: Raw, read: impl FnOnce(Scalar) -> T) -> T {
    let plain = match raw {
        Raw::Nil => Scalar::Nil,
        Raw::Bool(flag) => Scalar::Bool(flag),
        Raw::Int(number) => Scalar::Int(number),
        Raw::Float(number) => Scalar::Float(number),
        Raw::Object(text) if text.kind() == Kind::Text => return text.with_text(|bytes| read(text_scalar(bytes))),
        other => opaque_scalar(other),
    };
    read(plain)
}

#[inline(always)]
fn text_scalar(bytes: &[u8]) -> Scalar<'_> {
    str::from_utf8(bytes).map_or(Scalar::Other("a string that is not UTF-8"), Scalar::Text)
}

/// For a value of which only the type can be told.
fn opaque_scalar(raw: Raw) -> Scalar<'static> {
    match raw {
        Raw::Object(object) if object.kind() == Kind::Table => Scalar::Table,
        Raw::Object(object) if matches!(object.kind(), Kind::Function | Kind::Native) => Scalar::Function,
        Raw::BuiltIn(_) => Scalar::Function,
        Raw::Handle(number) if let Some(object) = Object::from_bits(widen(number)) => Scalar::Other(object.describe()),
        _ => Scalar::Other("a coroutine"),
    }
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub fn scalar(self, index: Index) -> ScalarGuard<'a> {
        ScalarGuard::Plain(match self.raw(index) {
            Raw::Nil => Scalar::Nil,
            Raw::Bool(flag) => Scalar::Bool(flag),
            Raw::Int(number) => Scalar::Int(number),
            Raw::Float(number) => Scalar::Float(number),
            other => {
                return self.text(index).map_or_else(|| ScalarGuard::Plain(opaque_scalar(other)), ScalarGuard::Text);
            }
        })
    }

    /// The fault for giving the value at `index` to `name`, which wants something else.
    #[cold]
    pub fn mismatch(self, index: Index, name: &str, expected: &str) -> Fault {
        self.scalar(index).get().mismatch(name, expected)
    }

    #[inline]
    pub fn number(self, index: Index, name: &str) -> Result<f64, Fault> {
        with_scalar(self.raw(index), |value| value.number(name))
    }

    pub fn string(self, index: Index, name: &str) -> Result<String, Fault> {
        self.scalar(index).get().text(name).map(str::to_owned)
    }

    pub fn one_of<S: AsRef<str>>(self, index: Index, what: &str, known: &[S]) -> Result<usize, Fault> {
        self.scalar(index).get().one_of(what, known)
    }

    #[inline]
    pub fn entity(self, index: Index, name: &str) -> Result<Handle, Fault> {
        match Object::at(self, index) {
            Some(Object::Entity(handle)) => Ok(handle),
            _ => Err(self.mismatch(index, name, "an entity")),
        }
    }

    /// An argument that is a table or left out.
    #[inline]
    pub fn optional_table(self, index: Index, name: &str) -> Result<Option<Index>, Fault> {
        match self.type_of(index) {
            Type::Table => Ok(Some(index)),
            Type::Nil => Ok(None),
            _ => Err(self.mismatch(index, name, "a table")),
        }
    }

    /// A value as a state field would hold it.
    #[inline(always)]
    pub fn value(self, index: Index) -> Value {
        match self.only_number(index) {
            Some(Number::Int(number)) => return Value::Int(number),
            Some(Number::Float(number)) => return Value::Float(number),
            None => {}
        }
        match (self.type_of(index), Object::at(self, index)) {
            (Type::Nil, _) => Value::Nil,
            (Type::Bool, _) => Value::Bool(self.is_truthy(index)),
            (_, Some(Object::Entity(handle))) => Value::Entity(handle),
            _ => Value::BOXED,
        }
    }

    /// Pushes nil for a value of which only the type is known.
    #[inline(always)]
    pub fn push_scalar(self, value: Scalar) {
        match value {
            Scalar::Bool(value) => self.push_bool(value),
            Scalar::Int(value) => self.push_integer(value),
            Scalar::Float(value) => self.push_float(value),
            Scalar::Text(text) => self.push_str(text),
            Scalar::Nil | Scalar::Table | Scalar::Function | Scalar::Other(_) => self.push_nil(),
        }
    }

    /// Pushes nil for a value that is boxed.
    #[inline(always)]
    pub fn push_value(self, value: Value) {
        match value {
            Value::Float(number) => self.push_float(number),
            Value::Int(number) => self.push_integer(number),
            Value::Bool(flag) => self.push_bool(flag),
            Value::Entity(handle) => Object::Entity(handle).push(self),
            Value::Nil | Value::Boxed(_) => self.push_nil(),
        }
    }

    #[inline]
    pub fn push_reading(self, reading: Reading) {
        match reading {
            Reading::Plain(value) => self.push_value(value),
            Reading::Text(text) => self.push_str(self.context().content().schema.scopes.as_written_by(text, self)),
            Reading::Camera => Object::Camera(0).push(self),
            Reading::Cameras(count) => {
                let list = self.push_table(count, 0);
                for index in 0..count {
                    Object::Camera(index).push(self);
                    self.set_at(list, index as i64 + 1);
                }
            }
            Reading::Color(color) => self.push_str(&color_name(color)),
        }
    }

    /// Sets a field of a table.
    pub fn put(self, table: Index, name: &str, value: Scalar) {
        self.push_str(name);
        self.push_scalar(value);
        self.set(table);
    }

    /// Returns one value from a native.
    #[inline]
    pub fn give(self, value: Scalar) -> Returns {
        self.push_scalar(value);
        Ok(1)
    }
}
