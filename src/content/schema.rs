//! What is needed to read a world: the names and defaults behind its numbers. A snapshot keeps its
//! schema, which lets a later version of the scripts take it over.

use super::data::{Fields, Report};
use super::{Data, Field, Value};
use crate::limits;
use std::sync::Arc;

#[derive(Default)]
pub struct Schema {
    pub kinds: Vec<Arc<Layout>>,
    /// The world's own state and timeline.
    pub game: Layout,
    /// Every type's name, then every layer's.
    pub selectors: Vec<String>,
    pub poses: Vec<String>,
    pub sprites: Vec<String>,
    pub sounds: Vec<String>,
    pub spawners: Vec<String>,
    /// By input bit: the name, and the player counted from 1.
    pub actions: Vec<(String, usize)>,
}

impl Schema {
    pub fn layer_name(&self, layer: usize) -> &str {
        &self.selectors[self.kinds.len() + layer]
    }

    pub fn kind_names(&self) -> &[String] {
        &self.selectors[..self.kinds.len()]
    }
}

pub struct Layout {
    pub name: String,
    pub defaults: [f64; Field::COUNT],
    /// Which defaults were written as integers.
    pub ints: u32,
    pub state: Vec<StateField>,
    /// How many numbers hold the timeline's position, and a hash of its structure.
    pub timeline: (usize, u64),
}

impl Default for Layout {
    fn default() -> Self {
        let defaults = Field::ALL.map(Field::default);
        Self { name: "world".to_owned(), defaults, ints: u32::MAX, state: Vec::new(), timeline: (0, 0) }
    }
}

impl Layout {
    pub fn state_index(&self, name: &str) -> Option<usize> {
        self.state.binary_search_by(|field| field.name.as_str().cmp(name)).ok()
    }
}

pub struct StateField {
    pub name: String,
    pub default: Data,
}

/// Reads a `state` table, sorted by name. Its fields may not hide the built-in ones in `taken`.
pub fn read_state(fields: &Fields, taken: &[&str], report: &Report) -> Vec<StateField> {
    let entries = fields.read("state", Data::entries).unwrap_or_default();
    let mut state = Vec::new();
    for (name, data) in entries {
        if taken.contains(&name) {
            report.add(data.error(format!("`{name}` is built in, so it cannot be a state field")));
        } else if state.len() == limits::STATE_FIELDS {
            report
                .add(data.error(format!("more than {} state fields; keep the rest in a table", limits::STATE_FIELDS)));
            break;
        } else if let Some(function) = find_function(data) {
            let message = format!("`{}` is a function, and state holds only data", function.place.path);
            report.add(function.error(message));
        }
        state.push(StateField { name: name.to_owned(), default: data.clone() });
    }
    state
}

fn find_function(data: &Data) -> Option<&Data> {
    match &data.value {
        Value::Function(_) => Some(data),
        Value::Table(table) => table.list.iter().chain(table.keys.values()).find_map(find_function),
        Value::Call(call) => call.args.iter().find_map(find_function),
        _ => None,
    }
}
