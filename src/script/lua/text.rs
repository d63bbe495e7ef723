//! Lua's strings, in a form that outlasts whatever Lua does to the original.

use super::{Anchor, Embedder, Index, Kind, Stack, Type};
use mlua::ffi;
use std::ops::Deref;

/// Copying this much is quicker than anchoring it.
const MOST_COPIED: usize = 40;

/// The bytes of a string. They stay valid until this is dropped, even if Lua's last use of the string ends before.
pub struct Text<'a, H: Embedder>(Storage<'a, H>);

enum Storage<'a, H: Embedder> {
    Copied { length: u8, bytes: [u8; MOST_COPIED] },
    Anchored(Anchored<'a, H>),
}

/// `bytes` are valid for as long as the anchor is, and not for all of `'a`. They must never be handed out as they are.
struct Anchored<'a, H: Embedder> {
    _anchor: Anchor<'a, H>,
    bytes: &'a [u8],
}

impl<H: Embedder> Deref for Text<'_, H> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Copied { length, bytes } => &bytes[..usize::from(*length)],
            Storage::Anchored(anchored) => anchored.bytes,
        }
    }
}

impl<'a, H: Embedder> Stack<'a, H> {
    /// A string, and not a number that could be written as one.
    #[inline]
    pub fn text(self, index: Index) -> Option<Text<'a, H>> {
        let text = self.pointer(index).filter(|object| object.kind() == Kind::Text)?;
        // SAFETY: the string is on the stack, and so alive, until it has been copied or anchored below.
        let original: &[u8] = unsafe { &*text.with_text(std::ptr::from_ref) };
        let length = original.len();
        if length > MOST_COPIED {
            crate::meter::charge(length / 2);
            return Some(Text(Storage::Anchored(Anchored { _anchor: self.anchor(index), bytes: original })));
        }
        let mut bytes = [0; MOST_COPIED];
        bytes[..length].copy_from_slice(original);
        Some(Text(Storage::Copied { length: length as u8, bytes }))
    }

    /// A string, or a number as Lua writes it.
    pub fn as_text(self, index: Index) -> Option<Text<'a, H>> {
        if self.type_of(index) != Type::Number {
            return self.text(index);
        }
        // Lua converts in place, which would confuse a walk over the table that the number is a key of.
        self.push_copy(index);
        // SAFETY: converting a number only allocates, which cannot fail while Rust is running.
        unsafe { ffi::lua_tolstring(self.state(), -1, std::ptr::null_mut()) };
        let text = self.text(-1);
        self.pop(1);
        text
    }
}
