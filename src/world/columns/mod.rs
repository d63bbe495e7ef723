//! Where entities are stored: a table of columns for each type, and what finds rows in them.

pub mod index;
pub mod object;
pub mod roster;
pub mod table;
pub mod timelines;
pub mod value;
