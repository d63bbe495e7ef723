//! What a script passed to a declaration, copied out of Lua, and the readers that check it.

use crate::fault::{Fault, shorten, suggest};
use crate::limits;
use crate::pack::{Pos, Sources};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A Lua function, by its number in the script host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callback(pub u32);

/// The functions behind one `on_*` field: the original's, then each patch's.
pub type Hooks = Vec<Callback>;

/// The call that a value was passed to, and the keys that lead to it there.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub pos: Pos,
    pub path: Arc<str>,
    /// For a constructor: how many of the same name had been called on that line before.
    pub nth: u32,
}

#[derive(Clone, Debug)]
pub struct Data {
    pub value: Value,
    pub place: Place,
}

/// Moving a value to another line does not change it.
impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Arc<str>),
    Function(Callback),
    /// Functions that patches added. If `inherits`, they follow those of the type that is extended.
    Chain {
        hooks: Hooks,
        inherits: bool,
    },
    Table(Table),
    Call(Call),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Int(i64),
    Text(String),
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Int(index) => write!(f, "[{index}]"),
            Self::Text(name) => f.write_str(name),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub list: Vec<Data>,
    pub keys: BTreeMap<Key, Data>,
    /// The script host's number for its metatable.
    pub metatable: Option<u32>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list && self.keys == other.keys
    }
}

impl Table {
    pub fn get(&self, name: &str) -> Option<&Data> {
        self.keys.get(&Key::Text(name.to_owned()))
    }
}

/// What a constructor such as `box(...)` or `wait(...)` returned.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: &'static str,
    pub args: Vec<Data>,
}

/// A value on its way into a built-in field, from a declaration or from a running script.
#[derive(Clone, Copy, Debug)]
pub enum Scalar<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
    Other(&'static str),
}

impl Scalar<'_> {
    pub fn describe(self) -> String {
        match self {
            Self::Nil => "nil".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) if value.is_nan() => "NaN".to_owned(),
            Self::Float(value) if value.is_infinite() => "an infinite number".to_owned(),
            Self::Float(value) => format!("{value:?}"),
            Self::Text(text) => format!("the string {:?}", shorten(text, 40)),
            Self::Other(what) => what.to_owned(),
        }
    }

    #[cold]
    pub fn mismatch(self, name: &str, expected: &str) -> Fault {
        Fault::new(format!("`{name}`: expected {expected}, found {}", self.describe()))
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
        let huge = match self {
            Self::Int(value) => (value as f64).abs() > limits::MAGNITUDE,
            Self::Float(value) => value.is_finite() && value.abs() > limits::MAGNITUDE,
            _ => false,
        };
        let expected = match (low > -limits::MAGNITUDE, high < limits::MAGNITUDE) {
            (_, true) => format!("a number from {low} to {high}"),
            _ if huge => format!("a number no larger than {:e}", limits::MAGNITUDE),
            (true, _) => format!("a number that is at least {low}"),
            _ => "a finite number".to_owned(),
        };
        self.mismatch(name, &expected)
    }

    #[inline]
    pub fn number(self, name: &str) -> Result<f64, Fault> {
        self.within(name, -limits::MAGNITUDE, limits::MAGNITUDE)
    }

    pub fn whole(self, name: &str, low: usize, high: usize) -> Result<usize, Fault> {
        match self.within(name, low as f64, high as f64) {
            Ok(value) if value.fract() == 0.0 => Ok(value as usize),
            _ if high >= u32::MAX as usize => Err(self.mismatch(name, &format!("a whole number from {low} up"))),
            _ => Err(self.mismatch(name, &format!("a whole number from {low} to {high}"))),
        }
    }

    pub fn flag(self, name: &str) -> Result<bool, Fault> {
        if let Self::Bool(value) = self { Ok(value) } else { Err(self.mismatch(name, "true or false")) }
    }
}

impl<'a> Scalar<'a> {
    pub fn text(self, name: &str) -> Result<&'a str, Fault> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.mismatch(name, "a string")) }
    }

    /// The place of a name among `known`, which are each a `what`.
    pub fn one_of<S: AsRef<str>>(self, what: &str, known: &[S]) -> Result<usize, Fault> {
        let Self::Text(text) = self else { return Err(self.mismatch(what, "a name")) };
        known.iter().position(|name| name.as_ref() == text).ok_or_else(|| {
            Fault::new(format!("unknown {what} `{}`", shorten(text, 80))).with_help(suggest(text, known))
        })
    }
}

/// A fault that is not yet tied to its source line.
pub struct Problem(pub Fault, pub Place);

pub type Checked<T> = Result<T, Problem>;

pub const ANY: usize = u32::MAX as usize;

impl Data {
    pub fn scalar(&self) -> Scalar<'_> {
        match &self.value {
            Value::Nil => Scalar::Nil,
            Value::Bool(value) => Scalar::Bool(*value),
            Value::Int(value) => Scalar::Int(*value),
            Value::Float(value) => Scalar::Float(*value),
            Value::Text(text) => Scalar::Text(text),
            Value::Function(_) | Value::Chain { .. } => Scalar::Other("a function"),
            Value::Table(_) => Scalar::Other("a table"),
            Value::Call(call) => Scalar::Other(call.name),
        }
    }

    /// How many values it is made of.
    pub fn size(&self) -> usize {
        1 + match &self.value {
            Value::Table(table) => table.list.iter().chain(table.keys.values()).map(Self::size).sum(),
            Value::Call(call) => call.args.iter().map(Self::size).sum(),
            _ => 0,
        }
    }

    pub fn problem(&self, fault: Fault) -> Problem {
        Problem(fault, self.place.clone())
    }

    pub fn error(&self, message: impl Into<String>) -> Problem {
        self.problem(Fault::new(message))
    }

    pub fn expected(&self, what: &str) -> Problem {
        self.problem(self.scalar().mismatch(&self.place.path, what))
    }

    /// Reads it with one of [`Scalar`]'s checks.
    pub fn read<'a, T>(&'a self, check: impl FnOnce(Scalar<'a>, &str) -> Result<T, Fault>) -> Checked<T> {
        check(self.scalar(), &self.place.path).map_err(|fault| self.problem(fault))
    }

    pub fn number(&self) -> Checked<f64> {
        self.read(Scalar::number)
    }

    pub fn within(&self, low: f64, high: f64) -> Checked<f64> {
        self.read(|value, name| value.within(name, low, high))
    }

    pub fn whole(&self, low: usize, high: usize) -> Checked<usize> {
        self.read(|value, name| value.whole(name, low, high))
    }

    pub fn text(&self) -> Checked<&str> {
        self.read(Scalar::text)
    }

    pub fn one_of<S: AsRef<str>>(&self, what: &str, known: &[S]) -> Checked<usize> {
        self.read(|value, _| value.one_of(what, known))
    }

    pub fn is_false(&self) -> bool {
        matches!(self.value, Value::Bool(false) | Value::Nil)
    }

    pub fn table(&self) -> Checked<&Table> {
        if let Value::Table(table) = &self.value { Ok(table) } else { Err(self.expected("a table")) }
    }

    pub fn list(&self) -> Checked<&[Data]> {
        match &self.value {
            Value::Table(table) => match table.keys.iter().next() {
                None => Ok(&table.list),
                Some((Key::Int(_), _)) => Err(self.error(format!("`{}`: this list has a nil in it", self.place.path))),
                Some((key, item)) => Err(item.error(format!("`{key}` has no place in a list"))),
            },
            _ => Err(self.expected("a list")),
        }
    }

    /// A list, or one value in place of a list of one.
    pub fn items(&self) -> Checked<&[Data]> {
        if let Value::Table(_) = self.value { self.list() } else { Ok(std::slice::from_ref(self)) }
    }

    /// The entries of a table that has only names as keys, sorted.
    pub fn entries(&self) -> Checked<Vec<(&str, &Data)>> {
        let table = self.table()?;
        let unnamed = |item: &Data| item.error(format!("expected `name = value`, found {}", item.scalar().describe()));
        table.list.first().map_or(Ok(()), |item| Err(unnamed(item)))?;
        table
            .keys
            .iter()
            .map(|(key, item)| if let Key::Text(name) = key { Ok((&name[..], item)) } else { Err(unnamed(item)) })
            .collect()
    }

    pub fn pair(&self, read: impl Fn(&Data) -> Checked<f64>) -> Checked<[f64; 2]> {
        match self.list() {
            Ok([first, second]) => Ok([read(first)?, read(second)?]),
            _ => Err(self.expected("a list of two numbers")),
        }
    }

    pub fn callback(&self) -> Checked<Callback> {
        if let Value::Function(callback) = self.value { Ok(callback) } else { Err(self.expected("a function")) }
    }

    pub fn hooks(&self) -> Checked<Hooks> {
        match &self.value {
            Value::Chain { hooks, .. } => Ok(hooks.clone()),
            Value::Call(Call { name: "replace", args }) if args.len() == 1 => args[0].hooks(),
            _ => Ok(vec![self.callback()?]),
        }
    }
}

/// For a name that is no field of a type, and no slip for one.
pub fn own_field_help(name: &str) -> String {
    match super::Field::motion_names().any(|known| known == name) {
        true => format!("it belongs in `motion = {{ {name} = ... }}`; for a field of your own, use `state`"),
        false => format!("declare your own fields in `state = {{ {name} = ... }}`"),
    }
}

/// Collects every problem of one load, so that they can be mended together.
pub struct Report<'a> {
    pub sources: &'a Sources,
    problems: RefCell<Vec<Problem>>,
}

/// More than this would scroll the first, which is the likeliest cause, out of sight.
const MOST_REPORTED: usize = 50;

impl<'a> Report<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, problems: RefCell::default() }
    }

    pub fn add(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    pub fn ok<T>(&self, result: Checked<T>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    /// The named fields of a table, once any that are not among `known` have been reported.
    pub fn fields<'d>(&'d self, data: &'d Data, known: &[&str]) -> Fields<'d> {
        let entries = self.ok(data.entries()).unwrap_or_default();
        for (name, item) in entries.iter().filter(|(name, _)| !known.contains(name)) {
            let own = known.contains(&"state") && crate::fault::nearest(name, known).is_none();
            let help = if own { Some(own_field_help(name)) } else { suggest(name, known) };
            self.add(item.problem(Fault::new(format!("unknown field `{name}`")).with_help(help)));
        }
        Fields { report: self, entries }
    }

    /// In the order of the source, errors first, without repeats.
    pub fn finish(self) -> Vec<Fault> {
        let mut problems = self.problems.into_inner();
        problems
            .sort_by_cached_key(|Problem(fault, place)| (fault.is_warning(), place.pos, fault.message().to_owned()));
        problems.dedup_by(|a, b| a.0 == b.0 && a.1.pos == b.1.pos);
        let placed = problems.into_iter().take(MOST_REPORTED);
        placed.map(|Problem(fault, place)| self.sources.place(fault, place.pos, &place.path)).collect()
    }
}

pub struct Fields<'d> {
    report: &'d Report<'d>,
    pub entries: Vec<(&'d str, &'d Data)>,
}

impl<'d> Fields<'d> {
    /// A field whose `false` is a value.
    pub fn raw(&self, name: &str) -> Option<&'d Data> {
        self.entries.iter().find(|(key, _)| *key == name).map(|&(_, data)| data)
    }

    /// A field that `false` clears.
    pub fn get(&self, name: &str) -> Option<&'d Data> {
        self.raw(name).filter(|data| !data.is_false())
    }

    pub fn read<T>(&self, name: &str, read: impl FnOnce(&'d Data) -> Checked<T>) -> Option<T> {
        self.report.ok(read(self.get(name)?))
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.report.ok(self.raw(name)?.read(Scalar::flag))
    }

    pub fn hooks(&self, name: &str) -> Hooks {
        self.read(name, Data::hooks).unwrap_or_default()
    }
}
