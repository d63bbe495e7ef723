//! Mixing sounds, and the device that plays them.

mod mixer;
mod speaker;
#[cfg(test)]
mod tests;

pub use speaker::Speaker;
