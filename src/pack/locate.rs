//! Lua tells us only the line on which a declaration begins. Its tokens tell where each field is.

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, TokenType};
use std::ops::Range;

pub struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub line: u32,
}

/// The tokens of a script, without comments and white space.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (LexerResult::Ok(all) | LexerResult::Recovered(all, _)) = Lexer::new(source, LuaVersion::lua54()).collect()
    else {
        return Vec::new();
    };
    let code = all.iter().filter(|token| !token.token_type().is_trivia() && *token.token_type() != TokenType::Eof);
    code.filter_map(|token| {
        let span = token.start_position().bytes()..token.end_position().bytes();
        Some(Token { text: source.get(span.clone())?, span, line: token.start_position().line() as u32 })
    })
    .collect()
}

/// Where the deepest of the keys in `path` (`spawn.gap`) is written, in the table that opens at or after `line`.
pub fn field(tokens: &[Token], line: u32, path: &str) -> Option<Range<usize>> {
    let mut keys = path.split('.').peekable();
    let (mut found, mut depth, mut matched) = (None, 0, 0);
    for (at, token) in tokens.iter().enumerate().skip(tokens.partition_point(|token| token.line < line)) {
        match token.text {
            "{" => depth += 1,
            "}" if depth == matched + 1 => break,
            "}" => depth -= 1,
            _ if depth == 0 && token.line > line + 1 => break,
            text if depth == matched + 1 && keys.peek() == Some(&text) && text_at(tokens, at + 1) == "=" => {
                found = Some(token.span.clone());
                keys.next();
                if keys.peek().is_none() || text_at(tokens, at + 2) != "{" {
                    break;
                }
                matched += 1;
            }
            _ => {}
        }
    }
    found
}

/// Empty past the end.
pub fn text_at<'a>(tokens: &[Token<'a>], at: usize) -> &'a str {
    tokens.get(at).map_or("", |token| token.text)
}
