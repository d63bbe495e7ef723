//! The raw Lua boundary, and the only unsafe code that scripts can reach. It knows nothing of games. mlua's safe
//! userdata costs four times as much for each field access, which is most of what scripts do. Lua itself is patched, and
//! has C files of ours beside it: see lua/ at the top of the repository.
//!
//! Lua raises errors with `longjmp`, which must never cross a Rust frame that holds a borrow or a destructor:
//! - [`Stack`] offers only raw operations, which run no metamethod, and Lua is only called under `pcall`.
//! - Allocation never fails while Rust is running, so those operations cannot raise.
//! - A native returns its error, and one place raises it once everything has been dropped.
//!
//! Lua frees a string as soon as nothing refers to it, so no function here lends out Lua's memory. Text comes as a
//! [`Text`], which holds either a copy or an anchor.
//!
//! What is left to callers is to use indices that exist, and to [`reserve`](Stack::reserve) room before they push many
//! values. Neither depends on what a script does, and debug builds of Lua check both.
#![allow(unsafe_code)]

mod allocator;
mod anchor;
mod call;
mod debug;
mod fields;
mod guard;
mod hooks;
mod objects;
mod pool;
mod raw;
mod stack;
mod text;
mod threads;
mod vm;

use anchor::Anchor;
pub use call::{Failure, Native, YIELD};
pub use debug::Location;
pub use fields::FieldAccess;
pub use guard::Guard;
pub use raw::{Kind, Pointer, Raw};
pub use stack::{Index, Number, Stack, Type};
pub use text::Text;
pub use vm::{MeteredScope, Stop, Vm};

/// The first place in the registry that is the context's to use.
pub const FIRST_CONTEXT_SLOT: u32 = vm::PINS + 1;

/// The data that natives share, and how it deals with errors.
pub trait Embedder: Sized + 'static {
    type Error;

    /// Pushes the Lua value that a native's error is raised as.
    fn push_error(stack: Stack<Self>, error: Self::Error);

    /// Runs where an error was raised, with its value at index 1, while the calls that led there are still known.
    fn note_error(stack: Stack<Self>);

    /// Runs as each line begins and as each call ends, while the state [is traced](Stack::set_traced).
    fn trace(stack: Stack<Self>, is_return: bool);

    fn explain(stack: Stack<Self>, failure: Failure) -> Self::Error;
}
