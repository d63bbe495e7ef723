//! One value on its way into the engine, and the checks that say what is wrong with it.

use crate::fault::{Fault, shorten, suggest};
use crate::limits::MAGNITUDE;

/// As the upper bound of a whole number: there is none worth stating.
pub const ANY: usize = u32::MAX as usize;

/// A value from a declaration or from a running script. Of a table or function, only the type is known.
#[derive(Clone, Copy, Debug)]
pub enum Scalar<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
    Table,
    Function,
    /// Anything else, as a message calls it.
    Other(&'static str),
}

impl<'a> Scalar<'a> {
    /// Whether Lua counts the value as false.
    pub fn is_false(self) -> bool {
        matches!(self, Self::Nil | Self::Bool(false))
    }

    pub fn describe(self) -> String {
        match self {
            Self::Nil => "nil".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) if value.is_nan() => "NaN".to_owned(),
            Self::Float(value) if value.is_infinite() => "an infinite number".to_owned(),
            Self::Float(value) => format!("{value:?}"),
            Self::Text(text) => format!("the string {:?}", shorten(text, 40)),
            Self::Table => "a table".to_owned(),
            Self::Function => "a function".to_owned(),
            Self::Other(what) => what.to_owned(),
        }
    }

    /// The fault for giving this value to `name`, which wants something else.
    #[cold]
    pub fn mismatch(self, name: &str, expected: &str) -> Fault {
        Fault::new(format!("`{name}`: expected {expected}, found {}", self.describe())).about(name)
    }

    /// A number from `low` to `high`. No bound lets NaN through.
    #[inline]
    pub fn within(self, name: &str, low: f64, high: f64) -> Result<f64, Fault> {
        match self {
            Self::Float(value) if (low..=high).contains(&value) => Ok(value),
            Self::Int(value) if (low..=high).contains(&(value as f64)) => Ok(value as f64),
            _ => Err(self.out_of_range(name, low, high)),
        }
    }

    #[cold]
    fn out_of_range(self, name: &str, low: f64, high: f64) -> Fault {
        let is_huge = match self {
            Self::Int(value) => (value as f64).abs() > MAGNITUDE,
            Self::Float(value) => value.is_finite() && value.abs() > MAGNITUDE,
            _ => false,
        };
        let expected = if high < MAGNITUDE {
            format!("a number from {low} to {high}")
        } else if is_huge {
            format!("a number no larger than {MAGNITUDE:e}")
        } else if low > -MAGNITUDE {
            format!("a number that is at least {low}")
        } else {
            "a finite number".to_owned()
        };
        self.mismatch(name, &expected)
    }

    #[inline]
    pub fn number(self, name: &str) -> Result<f64, Fault> {
        self.within(name, -MAGNITUDE, MAGNITUDE)
    }

    pub fn whole(self, name: &str, low: usize, high: usize) -> Result<usize, Fault> {
        match self.within(name, low as f64, high as f64) {
            Ok(value) if value.fract() == 0.0 => Ok(value as usize),
            _ if (ANY..).contains(&high) => Err(self.mismatch(name, &format!("a whole number from {low} up"))),
            _ => Err(self.mismatch(name, &format!("a whole number from {low} to {high}"))),
        }
    }

    pub fn flag(self, name: &str) -> Result<bool, Fault> {
        match self {
            Self::Bool(value) => Ok(value),
            _ => Err(self.mismatch(name, "true or false")),
        }
    }

    pub fn text(self, name: &str) -> Result<&'a str, Fault> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(self.mismatch(name, "a string")),
        }
    }

    /// The place of a name among `known`, which are each a `what`.
    pub fn one_of<S: AsRef<str>>(self, what: &str, known: &[S]) -> Result<usize, Fault> {
        let Self::Text(text) = self else { return Err(self.mismatch(what, "a name")) };
        let found = known.iter().position(|name| name.as_ref() == text);
        found.ok_or_else(|| {
            Fault::new(format!("unknown {what} `{}`", shorten(text, 80))).about(text).with_help(suggest(text, known))
        })
    }
}
