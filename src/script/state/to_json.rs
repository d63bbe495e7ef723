//! Copies `world.saved` out of Lua as JSON, quickly, since that is done while the game plays.

use crate::content::saved;
use crate::fault::Fault;
use crate::limits;
use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::values::{Key, Scalar};
use serde_json::Value as Json;

/// Gives the value and how many values it holds. `None` if it cannot be stored, with no word of why: tables are read
/// in Lua's order, so the first mistake would differ from run to run.
pub fn to_json(stack: Stack, value: Index) -> Option<(Json, usize)> {
    let mut copier = Copier { stack, values: 0, bytes: 0 };
    let json = copier.copy(value, 0)?;
    Some((json, copier.values))
}

struct Copier<'a> {
    stack: Stack<'a>,
    values: usize,
    /// The least that the JSON takes. Tables that share their parts can stand for a huge tree.
    bytes: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: Index, depth: usize) -> Option<Json> {
        let guard = self.stack.scalar(value);
        let scalar = guard.get();
        self.values += 1;
        self.bytes += if let Scalar::Text(text) = scalar { 1 + text.len() } else { 1 };
        match scalar {
            _ if self.bytes > limits::SAVED_BYTES => None,
            Scalar::Bool(flag) => Some(flag.into()),
            Scalar::Int(number) => Some(number.into()),
            Scalar::Float(number) if number.is_finite() => Some(number.into()),
            Scalar::Text(text) => Some(text.into()),
            Scalar::Table if depth < limits::SAVED_NESTING => self.copy_table(value, depth),
            _ => None,
        }
    }

    fn copy_entry(&mut self, key: Index, depth: usize) -> Option<(Key, Json)> {
        let name = match self.stack.scalar(key).get() {
            Scalar::Int(number) => Key::Int(number),
            Scalar::Text(name) => {
                self.bytes += name.len();
                Key::named(name)
            }
            _ => return None,
        };
        Some((name, self.copy(key + 1, depth + 1)?))
    }

    fn copy_table(&mut self, table: Index, depth: usize) -> Option<Json> {
        let mut entries = Vec::new();
        let stack = self.stack;
        let walked = stack.each(table, |key| {
            entries.push(self.copy_entry(key, depth).ok_or_else(|| Fault::new("it cannot be stored"))?);
            Ok(())
        });
        walked.ok()?;
        let places = 1..=entries.len() as i64;
        let is_list = entries.iter().all(|(key, _)| matches!(key, Key::Int(place) if places.contains(place)));
        if entries.is_empty() || !is_list {
            return Some(Json::Object(entries.into_iter().map(|(key, value)| (saved::name_of(key), value)).collect()));
        }
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Some(entries.into_iter().map(|(_, value)| value).collect())
    }
}
