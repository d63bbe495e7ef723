//! Reads Lua's own messages, which come only as text. Nothing else looks at the wording of an error.

use super::Context;
use crate::fault::{Fault, FaultKind};
use crate::pack::{Pos, unclosed_block};

pub const PRELUDE_CHUNK: &str = "moonbox prelude";
/// What a designer types while the game runs.
pub const TYPED_CHUNK: &str = "typed";

/// Takes `chunk:line: ` off the front of a message. A place in the prelude is of no use to a modder, and is dropped.
pub fn split_place<'t>(context: &Context, text: &'t str) -> (Option<Pos>, &'t str) {
    for (at, separator) in text.match_indices(": ") {
        let Some((chunk, line)) = text[..at].rsplit_once(':') else { continue };
        let Ok(line) = line.parse() else { continue };
        let rest = &text[at + separator.len()..];
        if let Some(&script) = context.chunks.get(chunk.as_bytes()) {
            // `coroutine.wrap` puts its own place before that of the error.
            let (inner, rest) = split_place(context, rest);
            return (inner.or(Some(Pos { script, line })), rest);
        }
        if chunk == PRELUDE_CHUNK {
            return split_place(context, rest);
        }
    }
    (None, text)
}

/// Lua knows an entity only as userdata.
pub fn with_entities_named(message: &str) -> String {
    message.replace("a light userdata value", "an entity").replace("a userdata value", "an entity")
}

/// The fault for what Lua said when it compiled a script.
pub fn syntax_fault(context: &Context, script: usize, message: &str) -> Fault {
    let (pos, message) = split_place(context, message);
    let message = if message.contains("C stack overflow") { "this file nests too deeply" } else { message };
    let script = &context.sources.scripts[script];
    let last_line = script.text.lines().count() as u32;
    let line = pos.map_or(1, |pos| pos.line).min(last_line).max(1);
    let source = script.text.lines().nth(line as usize - 1).unwrap_or_default();

    // The token that Lua stumbled on is the last thing that it quotes.
    let token = message.rsplit_once(" near '").and_then(|(_, token)| token.strip_suffix('\''));
    let unique_token = token.filter(|token| source.matches(token).count() == 1);
    let span = unique_token.and_then(|token| source.find(token).map(|at| at..at + token.len()));
    let missing_end = || {
        let opener = unclosed_block(&script.text).filter(|opener| opener.line <= line)?;
        let closer = if opener.text == "repeat" { "until" } else { "end" };
        Some(format!("is the `{closer}` of the `{}` on line {} missing?", opener.text, opener.line))
    };
    Fault::new(format!("syntax error: {}", message.replacen("syntax error", "this is no statement,", 1)))
        .of_kind(FaultKind::Declaration)
        .in_file(&script.label)
        .at_line(&script.text, line, span)
        .with_help(syntax_help(message, token, source).map(str::to_owned).or_else(missing_end))
}

fn syntax_help(message: &str, token: Option<&str>, source: &str) -> Option<&'static str> {
    if token.is_some_and(|token| token.starts_with("<\\")) {
        Some("a typographic quote or special space may have been pasted here")
    } else if source.contains("!=") {
        Some("Lua writes `not equal` as ~=")
    } else if source.contains("+=") || source.contains("-=") {
        Some("Lua has no += or -=; write x = x + 1")
    } else if message.starts_with("'}' expected") {
        Some("is a comma missing at the end of the line before?")
    } else {
        None
    }
}

/// Takes the place off the front of a message about a chunk that is in no file.
pub fn without_chunk_name<'t>(message: &'t str, chunk: &str) -> &'t str {
    let after_name = message.strip_prefix(chunk).and_then(|rest| rest.strip_prefix(':'));
    after_name.and_then(|rest| rest.split_once(": ")).map_or(message, |(_, rest)| rest)
}
