//! Finds a type's declaration among the tokens of its Lua file, for a set that has no shape to put new ones beside.

use super::call::closing_bracket;
use crate::pack::{Pos, Token, text_at};

/// The type and the pose whose set is edited.
pub struct Owner<'a> {
    pub name: &'a str,
    /// Where the type is declared.
    pub pos: Pos,
    /// The pose, if `hitboxes` names it.
    pub pose: Option<&'a str>,
}

/// A table that is written out, by the indices of its braces.
#[derive(Clone, Copy)]
pub struct Table {
    pub opening: usize,
    pub closing: usize,
}

impl Table {
    pub fn at(tokens: &[Token], opening: usize) -> Option<Self> {
        if text_at(tokens, opening) != "{" {
            return None;
        }
        Some(Self { opening, closing: closing_bracket(tokens, opening)? })
    }

    /// The table of `entity "name" { ... }`, also with round brackets. The name must be written out, since a table that
    /// is declared under a computed name may serve many types.
    pub fn of_declaration(tokens: &[Token], owner: &Owner) -> Option<Self> {
        let spellings = [format!("\"{}\"", owner.name), format!("'{}'", owner.name)];
        let table_after = |name: usize| {
            let function = if text_at(tokens, name - 1) == "(" { name.checked_sub(2)? } else { name - 1 };
            let is_word = text_at(tokens, function).starts_with(char::is_alphabetic);
            if !is_word || matches!(text_at(tokens, function), "patch" | "sprite" | "sound" | "spawner") {
                return None;
            }
            let opening = if matches!(text_at(tokens, name + 1), "," | ")") { name + 2 } else { name + 1 };
            let table = Self::at(tokens, opening)?;
            (tokens[function].line..=tokens[opening].line).contains(&owner.pos.line).then_some(table)
        };
        (1..tokens.len()).filter(|&index| spellings.iter().any(|name| name == tokens[index].text)).find_map(table_after)
    }

    pub fn is_empty(self) -> bool {
        self.closing == self.opening + 1
    }

    /// The index of the first token of a field's value.
    pub fn value_of(self, tokens: &[Token], key: &str) -> Option<usize> {
        let mut index = self.opening + 1;
        while index < self.closing {
            let begins_item = matches!(tokens[index - 1].text, "{" | "," | ";");
            let is_in_brackets =
                tokens[index].text == "[" && text_at(tokens, index + 1).trim_matches(['"', '\'']) == key;
            let last_of_key = if is_in_brackets { index + 2 } else { index };
            if begins_item && (is_in_brackets || tokens[index].text == key) && text_at(tokens, last_of_key + 1) == "=" {
                return Some(last_of_key + 2);
            }
            // What lies in inner brackets is no field of this table.
            if matches!(tokens[index].text, "(" | "{" | "[") {
                index = closing_bracket(tokens, index)?;
            }
            index += 1;
        }
        None
    }
}
