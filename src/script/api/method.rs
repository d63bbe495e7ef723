//! What a row in a table of methods or options says. The bindings and the editor's definitions both go by those tables.

use crate::script::context::{Context, Returns, Stack};

pub struct Method {
    pub name: &'static str,
    pub doc: &'static str,
    /// Each parameter after the receiver, as its `---@param` line goes on: name, type and perhaps a remark.
    pub parameters: &'static [&'static str],
    /// The type of each result.
    pub results: &'static [&'static str],
    /// Argument 1 is known to be the receiver.
    pub run: fn(&Context, Stack) -> Returns,
}

impl Method {
    pub fn takes_any_number(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.starts_with("..."))
    }
}

/// A field of a table that scripts give or get.
pub struct TableField {
    pub name: &'static str,
    /// Its type in the editor's definitions, and perhaps a remark.
    pub description: &'static str,
}

pub const fn field(name: &'static str, description: &'static str) -> TableField {
    TableField { name, description }
}

impl AsRef<str> for TableField {
    fn as_ref(&self) -> &str {
        self.name
    }
}
