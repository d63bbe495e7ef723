//! Counts and lists, as they are written in English.

use crate::content::Content;

/// "1 tick" or "2 ticks".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

pub fn ticks(count: u32) -> String {
    counted(count as usize, "tick")
}

/// "`a`", "`a` and `b`" or "`a`, `b` and `c`", with `conjunction` in place of "and".
pub fn names(content: &Content, kinds: &[usize], conjunction: &str) -> String {
    let name = |&kind: &usize| match content.layer_name(kind).filter(|_| content.kinds[kind].is_tile) {
        Some(layer) => format!("the tiles of `{layer}`"),
        None => format!("`{}`", content.kinds[kind].name),
    };
    let names: Vec<String> = kinds.iter().map(name).collect();
    match &names[..] {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}
