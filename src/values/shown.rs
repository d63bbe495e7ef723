//! A Lua value that has been copied out for a person to read: in a print, an error, the console or a watch.

use serde_json::{Map, Value as Json, json};
use std::fmt;

#[rustfmt::skip]
const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil", "not",
    "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Debug, Default)]
pub enum Shown {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Entity {
        id: u64,
        kind: String,
    },
    Table(ShownTable),
    /// What has no written form, such as a function, in a word or two.
    Other(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShownTable {
    /// The values at 1, 2 and so on.
    pub list: Vec<Shown>,
    pub keyed: Vec<(Shown, Shown)>,
    /// Whether there was no room for all of it.
    pub is_cut: bool,
}

/// As Lua's `==`, but tables count by their contents, and not-a-number equals itself.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (&Self::Int(a), &Self::Float(b)) | (&Self::Float(b), &Self::Int(a)) => a as f64 == b,
            (Self::Text(a), Self::Text(b)) | (Self::Other(a), Self::Other(b)) => a == b,
            (Self::Entity { id: a, .. }, Self::Entity { id: b, .. }) => a == b,
            (Self::Table(a), Self::Table(b)) => a == b,
            _ => false,
        }
    }
}

/// Whether Lua takes a text as the name of a variable.
pub fn is_lua_name(text: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic() || character == '_';
    text.starts_with(is_letter)
        && text.chars().all(|character| is_letter(character) || character.is_ascii_digit())
        && !KEYWORDS.contains(&text)
}

impl Shown {
    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// Its height in a graph.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Bool(flag) => Some(flag.into()),
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number).filter(|number| number.is_finite()),
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        let Self::Table(table) = self else { return true };
        let values = table.keyed.iter().map(|(_, value)| value);
        !table.is_cut && table.list.iter().chain(values).all(Self::is_whole)
    }

    /// In the form in which `sim` gives `state`.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Nil => Json::Null,
            &Self::Bool(flag) => flag.into(),
            &Self::Int(number) => number.into(),
            &Self::Float(number) => number.into(),
            Self::Text(text) => text.as_str().into(),
            Self::Entity { id, .. } => json!({ "entity": id }),
            Self::Table(table) => table.to_json(),
            Self::Other(what) => format!("<{what}>").into(),
        }
    }
}

impl ShownTable {
    fn to_json(&self) -> Json {
        if self.keyed.is_empty() {
            let cut = self.is_cut.then(|| "<left out>".into());
            return self.list.iter().map(Shown::to_json).chain(cut).collect();
        }
        let mut object = Map::new();
        for (position, value) in (1..).zip(&self.list) {
            object.insert(format!("{position}"), value.to_json());
        }
        for (key, value) in &self.keyed {
            let name = if let Shown::Text(name) = key { name.clone() } else { key.to_string() };
            object.insert(name, value.to_json());
        }
        if self.is_cut {
            object.insert("...".to_owned(), "<left out>".into());
        }
        object.into()
    }
}

/// With the 14 digits that Lua writes.
fn write_float(f: &mut fmt::Formatter, number: f64) -> fmt::Result {
    let rounded: f64 = format!("{number:.13e}").parse().unwrap_or(number);
    match number {
        f64::INFINITY => f.write_str("math.huge"),
        f64::NEG_INFINITY => f.write_str("-math.huge"),
        _ if number.is_nan() => f.write_str("nan"),
        _ => write!(f, "{rounded:?}"),
    }
}

fn write_text(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    f.write_str("\"")?;
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ if character.is_control() => write!(f, "{}", character.escape_unicode())?,
            _ => write!(f, "{character}")?,
        }
    }
    f.write_str("\"")
}

/// As Lua.
impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write_float(f, *number),
            Self::Text(text) => write_text(f, text),
            Self::Entity { id, kind } => write!(f, "{kind}#{id}"),
            Self::Table(table) => write!(f, "{table}"),
            Self::Other(what) => write!(f, "<{what}>"),
        }
    }
}

impl fmt::Display for ShownTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut entries: Vec<String> = self.list.iter().map(Shown::to_string).collect();
        for (key, value) in &self.keyed {
            entries.push(match key {
                Shown::Text(name) if is_lua_name(name) => format!("{name} = {value}"),
                _ => format!("[{key}] = {value}"),
            });
        }
        entries.extend(self.is_cut.then(|| "...".to_owned()));
        if entries.is_empty() { f.write_str("{}") } else { write!(f, "{{ {} }}", entries.join(", ")) }
    }
}
