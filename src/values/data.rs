//! What a script passed to a declaration, copied out of Lua, and the readers that check it.

use super::scalar::Scalar;
use crate::fault::Fault;
use crate::pack::Pos;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A Lua function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callback {
    /// Its number in the script host.
    pub slot: u32,
    pub contact_use: ContactUse,
}

/// What a function does with its fourth argument, which in `on_hit` and `before` is the `contact`. No more of that
/// is worked out than it can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContactUse {
    None,
    ReadsBegan,
    /// It only reads fields, so the table is not kept beyond the call.
    ReadsFields,
    Any,
}

/// The functions behind one `on_*` field: the original's, then each patch's.
pub type Hooks = Vec<Callback>;

/// The call that a value was passed to, and the keys that lead to the value there.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub pos: Pos,
    /// Such as `spawn.gap`.
    pub path: Arc<str>,
    /// For a constructor: how many of the same name had been called on that line before.
    pub nth: u32,
    /// The script that was loading. A helper of another pack declares on behalf of that.
    pub loaded_by: Option<u32>,
}

impl Place {
    /// A whole line.
    pub fn at(pos: Pos) -> Self {
        Self { pos, ..Self::default() }
    }
}

/// A declared value, and where it was written.
#[derive(Clone, Debug)]
pub struct Data {
    pub value: DataValue,
    pub place: Place,
}

/// Moving a value to another line does not change it.
impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum DataValue {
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
    Table(DataTable),
    Call(Call),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Int(i64),
    Text(String),
}

impl Key {
    pub fn named(name: &str) -> Self {
        Self::Text(name.to_owned())
    }

    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Text(own) if own == name)
    }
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
pub struct DataTable {
    /// The values at 1, 2 and so on, up to the first nil.
    pub list: Vec<Data>,
    pub keys: BTreeMap<Key, Data>,
    /// The script host's number for the metatable.
    pub metatable: Option<u32>,
}

impl PartialEq for DataTable {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list && self.keys == other.keys
    }
}

impl DataTable {
    pub fn get(&self, name: &str) -> Option<&Data> {
        self.keys.get(&Key::named(name))
    }

    /// A field that `false` clears.
    pub fn get_if_set(&self, name: &str) -> Option<&Data> {
        self.get(name).filter(|data| !data.is_false())
    }
}

/// What a constructor such as `box(...)` or `wait(...)` returned.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: &'static str,
    pub args: Vec<Data>,
}

/// A fault that is not yet tied to its source line, since finding the line means reading the file.
pub struct Problem {
    pub fault: Fault,
    pub place: Place,
}

pub type Checked<T> = Result<T, Problem>;

impl Data {
    pub fn scalar(&self) -> Scalar<'_> {
        match &self.value {
            DataValue::Nil => Scalar::Nil,
            DataValue::Bool(value) => Scalar::Bool(*value),
            DataValue::Int(value) => Scalar::Int(*value),
            DataValue::Float(value) => Scalar::Float(*value),
            DataValue::Text(text) => Scalar::Text(text),
            DataValue::Function(_) | DataValue::Chain { .. } => Scalar::Function,
            DataValue::Table(_) => Scalar::Table,
            DataValue::Call(call) => Scalar::Other(call.name),
        }
    }

    /// The values directly inside a table or a constructor's call.
    fn parts(&self) -> impl Iterator<Item = &Self> {
        let (list, keys) = match &self.value {
            DataValue::Table(table) => (&table.list[..], Some(table.keys.values())),
            DataValue::Call(call) => (&call.args[..], None),
            _ => (&[][..], None),
        };
        list.iter().chain(keys.into_iter().flatten())
    }

    /// How many values this one is made of.
    pub fn size(&self) -> usize {
        1 + self.parts().map(Self::size).sum::<usize>()
    }

    /// Fails if there is a function at any depth.
    pub fn check_is_data(&self) -> Checked<()> {
        if let DataValue::Function(_) = self.value {
            return Err(self.error(format!("`{}` is a function, and a tile holds only data", self.place.path)));
        }
        self.parts().try_for_each(Self::check_is_data)
    }

    pub fn problem(&self, fault: Fault) -> Problem {
        Problem { fault, place: self.place.clone() }
    }

    pub fn error(&self, message: impl Into<String>) -> Problem {
        self.problem(Fault::new(message))
    }

    pub fn expected(&self, what: &str) -> Problem {
        self.problem(self.scalar().mismatch(&self.place.path, what))
    }

    /// Reads the value with one of [`Scalar`]'s checks.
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
        self.scalar().is_false()
    }

    pub fn as_table(&self) -> Option<&DataTable> {
        match &self.value {
            DataValue::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn table(&self) -> Checked<&DataTable> {
        self.as_table().ok_or_else(|| self.expected("a table"))
    }

    /// The arguments, if this is a call of the constructor `name`.
    pub fn call_of(&self, name: &str) -> Option<&[Self]> {
        match &self.value {
            DataValue::Call(call) if call.name == name => Some(&call.args),
            _ => None,
        }
    }

    pub fn list(&self) -> Checked<&[Self]> {
        let table = self.as_table().ok_or_else(|| self.expected("a list"))?;
        match table.keys.iter().next() {
            None => Ok(&table.list),
            Some((Key::Int(_), _)) => Err(self.error(format!("`{}`: this list has a nil in it", self.place.path))),
            Some((key, item)) => Err(item.error(format!("`{key}` has no place in a list"))),
        }
    }

    /// A list, or one value in place of a list of one.
    pub fn items(&self) -> Checked<&[Self]> {
        if self.as_table().is_some() { self.list() } else { Ok(std::slice::from_ref(self)) }
    }

    /// The entries of a table that has only names as keys, sorted.
    pub fn entries(&self) -> Checked<Vec<(&str, &Self)>> {
        let table = self.table()?;
        let unnamed = |item: &Self| item.error(format!("expected `name = value`, found {}", item.scalar().describe()));
        if let Some(item) = table.list.first() {
            return Err(unnamed(item));
        }
        let mut entries = Vec::new();
        for (key, item) in &table.keys {
            let Key::Text(name) = key else { return Err(unnamed(item)) };
            entries.push((name.as_str(), item));
        }
        Ok(entries)
    }

    pub fn pair(&self, read: impl Fn(&Self) -> Checked<f64>) -> Checked<[f64; 2]> {
        match self.list() {
            Ok([first, second]) => Ok([read(first)?, read(second)?]),
            _ => Err(self.expected("a list of two numbers")),
        }
    }

    pub fn as_callback(&self) -> Option<Callback> {
        match self.value {
            DataValue::Function(callback) => Some(callback),
            _ => None,
        }
    }

    pub fn callback(&self) -> Checked<Callback> {
        self.as_callback().ok_or_else(|| self.expected("a function"))
    }

    /// The functions behind `allow`, `ready` or `when`, all of which must agree.
    pub fn conditions(&self) -> Checked<Hooks> {
        match self.call_of("also") {
            Some([]) => Err(self.error("write also(function ... end)")),
            Some(functions) => functions.iter().map(Self::callback).collect(),
            None => self.hooks(),
        }
    }

    pub fn hooks(&self) -> Checked<Hooks> {
        if let DataValue::Chain { hooks, .. } = &self.value {
            return Ok(hooks.clone());
        }
        match self.call_of("replace") {
            Some([replacement]) => replacement.hooks(),
            _ => Ok(vec![self.callback()?]),
        }
    }
}
