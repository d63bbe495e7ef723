//! One hitbox set while it is being edited.

use super::piece::Piece;
use crate::collision::Shape;
use crate::content::{DeclaredShape, HitboxSet, call_text, shape_from_call};

#[derive(Clone, Default)]
pub struct Draft {
    pub pieces: Vec<Piece>,
    /// The set as it was loaded. Its `bounds`, if it has any, come last.
    pub declared: Vec<DeclaredShape>,
    /// The index of the `bounds` in `declared`.
    pub bounds: Option<usize>,
}

impl Draft {
    pub fn new(set: Option<&HitboxSet>) -> Self {
        let mut draft = Self::default();
        let Some(set) = set else { return draft };
        draft.declared.extend(set.shapes.iter().cloned());
        if let Some(bounds) = &set.bounds {
            draft.bounds = Some(draft.declared.len());
            draft.declared.push(bounds.clone());
        }
        for (index, shape) in draft.declared.iter().enumerate() {
            draft.pieces.push(Piece { name: shape.name, numbers: shape.numbers.clone(), origin: Some(index) });
        }
        draft
    }

    /// Carries the undo history of `old` over to this draft, which was loaded after `old` had been saved.
    /// The history ends where a deleted shape would come back without its tag.
    pub fn carry_history(&self, old: &Self, history: Vec<Vec<Piece>>) -> Vec<Vec<Piece>> {
        let Some(new_origins) = self.origins_of(old) else { return Vec::new() };
        let carry = |piece: Piece| {
            let origin = piece.origin.and_then(|old_origin| new_origins[old_origin]);
            let loses_tag = origin.is_none() && old.tag(&piece).is_some();
            if loses_tag { None } else { Some(Piece { origin, ..piece }) }
        };
        let mut carried = Vec::new();
        for pieces in history.into_iter().rev() {
            let Some(pieces) = pieces.into_iter().map(carry).collect() else { break };
            carried.push(pieces);
        }
        carried.reverse();
        carried
    }

    /// For each declared shape of `old`, which declared shape of this draft it has become.
    /// Gives `None` unless the two drafts have the same pieces.
    fn origins_of(&self, old: &Self) -> Option<Vec<Option<usize>>> {
        let mut unmatched = self.pieces.clone();
        let mut origins = vec![None; old.declared.len()];
        for old_piece in &old.pieces {
            let index = unmatched.iter().position(|piece| self.text(piece) == old.text(old_piece))?;
            let piece = unmatched.remove(index);
            if let Some(old_origin) = old_piece.origin {
                origins[old_origin] = piece.origin;
            }
        }
        unmatched.is_empty().then_some(origins)
    }

    pub fn add(&mut self, name: &'static str, numbers: &[f64]) {
        self.pieces.push(Piece { name, numbers: numbers.to_vec(), origin: None });
    }

    pub fn remove_all_but_bounds(&mut self) {
        self.pieces.retain(|piece| self.bounds.is_some() && piece.origin == self.bounds);
    }

    pub fn is_bounds(&self, piece: &Piece) -> bool {
        self.bounds.is_some() && piece.origin == self.bounds
    }

    pub fn is_changed(&self) -> bool {
        let is_same = |piece: &Piece| piece.origin.is_some_and(|index| self.declared[index].numbers == piece.numbers);
        self.pieces.len() != self.declared.len() || !self.pieces.iter().all(is_same)
    }

    /// A piece that its numbers do not describe, such as `pixels()`, keeps the shape that it was declared with.
    pub fn shape(&self, piece: &Piece) -> Option<Shape> {
        shape_from_call(piece.name, &piece.numbers).or_else(|| Some(self.declared[piece.origin?].shape.clone()))
    }

    fn tag(&self, piece: &Piece) -> Option<&str> {
        self.declared[piece.origin?].tag.as_deref()
    }

    /// A piece as Lua.
    pub fn text(&self, piece: &Piece) -> String {
        let call = call_text(piece.name, &piece.numbers);
        match self.tag(piece) {
            Some(tag) => {
                let unclosed_call = match call.strip_prefix("polygon ") {
                    Some(corners) => format!("polygon({corners}"),
                    None => call.trim_end_matches(')').to_owned(),
                };
                let comma = if piece.numbers.is_empty() { "" } else { ", " };
                format!("{unclosed_call}{comma}{{ tag = \"{}\" }})", escape(tag))
            }
            None if self.is_bounds(piece) => format!("bounds = {call}"),
            None => call,
        }
    }

    /// The set as Lua, to paste.
    pub fn lua(&self) -> String {
        let calls: Vec<String> = self.pieces.iter().map(|piece| self.text(piece)).collect();
        format!("{{ {} }}", calls.join(", "))
    }
}

/// Escapes all but letters, digits and `_`, which keeps any tag a plain Lua string.
fn escape(tag: &str) -> String {
    let mut escaped = String::new();
    for byte in tag.bytes() {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            escaped.push(char::from(byte));
        } else {
            escaped += &format!("\\{byte:03}");
        }
    }
    escaped
}
