//! A script's blocks, as far as its tokens tell.

use super::locate::{Token, tokens};

/// How a token changes the depth of blocks. `while` and `for` open theirs with `do`.
pub fn block_nesting(token: &str) -> i32 {
    match token {
        "function" | "do" | "if" | "repeat" => 1,
        "end" | "until" => -1,
        _ => 0,
    }
}

/// The word that opens a block without an `end`, if the script has too few of those.
///
/// Lua takes the next `end` for the missing one, and stumbles much later. Only the indentation shows which was meant.
pub fn unclosed_block(source: &str) -> Option<Token<'_>> {
    let tokens = tokens(source);
    if tokens.iter().map(|token| block_nesting(token.text)).sum::<i32>() <= 0 {
        return None;
    }
    let indentations: Vec<usize> = source.lines().map(|line| line.len() - line.trim_start().len()).collect();
    let indentation_of = |token: &Token| indentations.get(token.line as usize - 1).copied();
    let mut open = Vec::new();
    for token in tokens {
        match block_nesting(token.text) {
            1 => open.push(token),
            -1 => {
                let opener = open.pop()?;
                if indentation_of(&token) < indentation_of(&opener) {
                    return Some(opener);
                }
            }
            _ => {}
        }
    }
    open.pop()
}
