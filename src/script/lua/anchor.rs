//! Keeps a Lua value alive for Rust, whatever happens to the places that it came from.

use super::{Embedder, Index, Stack};

/// The registry's place for the table of anchored values. The first two are Lua's own.
pub const ANCHORS: u32 = 3;

/// Which keys of that table are free.
#[derive(Default)]
pub struct Anchors {
    count: i64,
    free: Vec<i64>,
}

impl Anchors {
    fn take(&mut self) -> i64 {
        self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count
        })
    }
}

/// Its value is not collected until this is dropped.
pub struct Anchor<'a, H: Embedder> {
    stack: Stack<'a, H>,
    key: i64,
}

impl<H: Embedder> Drop for Anchor<'_, H> {
    fn drop(&mut self) {
        let stack = self.stack;
        // With a full stack, the value stays anchored until the state is closed.
        if stack.try_reserve(2) {
            stack.push_registered(ANCHORS);
            stack.push_bool(false);
            stack.set_at(-2, self.key);
            stack.pop(1);
            stack.shared().anchors.borrow_mut().free.push(self.key);
        }
    }
}

impl<'a, H: Embedder> Stack<'a, H> {
    pub fn anchor(self, index: Index) -> Anchor<'a, H> {
        assert!(self.try_reserve(3));
        let key = self.shared().anchors.borrow_mut().take();
        self.push_copy(index);
        self.push_registered(ANCHORS);
        self.push_copy(-2);
        self.set_at(-2, key);
        self.pop(2);
        Anchor { stack: self, key }
    }
}
