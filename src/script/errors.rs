//! Turns Lua's errors into faults with a place, and says what to use in place of what is not here.

use super::Host;
use super::vm::{Returns, Stack, Type};
use crate::content::Scalar;
use crate::fault::{Fault, nearest, shorten, suggest};
use crate::limits;
use crate::pack::Pos;
use std::ffi::c_int;

pub const PRELUDE_CHUNK: &str = "moonbox prelude";

/// Leaves a native's error on the stack as text, and keeps the rest of it for [`catch`].
#[cold]
pub fn push_raised(host: &Host, stack: Stack, fault: Fault) -> c_int {
    // A native may have failed with its stack full, and a hook has no frame of its own to clear.
    if stack.reserve(4).is_err() {
        stack.pop(1);
    }
    stack.push(Scalar::Text(fault.message()));
    host.raised.replace(Some(fault));
    -1
}

/// The message handler. It runs where the error was raised, while the lines that led there are known.
pub fn catch(host: &Host, stack: Stack) -> Returns {
    let text = match stack.type_of(1) {
        Type::Text | Type::Number => {
            String::from_utf8_lossy(stack.bytes(1).map_or(&[], |text| &text[..text.len().min(4000)])).into_owned()
        }
        _ => format!("error raised with {}", stack.scalar(1).describe()),
    };
    let fault = match host.raised.take().filter(|raised| raised.message() == text) {
        Some(raised) if raised.file().is_some() => raised,
        Some(raised) => locate(stack, raised, None),
        None => {
            let (pos, message) = split(host, &text);
            locate(stack, explained(message), pos)
        }
    };
    host.caught.replace(Some(fault));
    Ok(1)
}

/// The fault behind a call that failed.
#[cold]
pub fn caught(stack: Stack, out_of_memory: bool) -> Fault {
    let host = stack.host();
    match host.caught.take() {
        _ if out_of_memory => locate(stack, memory_fault(), None),
        Some(fault) => fault,
        None => Fault::new("stack overflow"),
    }
}

fn locate(stack: Stack, fault: Fault, known: Option<Pos>) -> Fault {
    let sources = &stack.host().sources;
    let mut lines: Vec<Pos> = known.into_iter().chain(stack.callers()).collect();
    lines.dedup();
    let Some((&first, rest)) = lines.split_first() else { return fault };
    let callers =
        rest.iter().filter(|&&pos| pos != first).take(3).map(|&pos| format!("called from {}", sources.describe(pos)));
    callers.fold(sources.place(fault, first, ""), Fault::with_note)
}

/// Takes `chunk:line: ` off the front of one of Lua's messages.
fn split<'t>(host: &Host, text: &'t str) -> (Option<Pos>, &'t str) {
    let found = text.match_indices(": ").find_map(|(at, _)| {
        let (chunk, line) = text[..at].rsplit_once(':')?;
        let (line, script) = (line.parse().ok()?, host.chunks.get(chunk.as_bytes()));
        (script.is_some() || chunk == PRELUDE_CHUNK)
            .then(|| (script.map(|&script| Pos { script, line }), &text[at + 2..]))
    });
    match found {
        Some((None, rest)) => split(host, rest),
        found => found.unwrap_or((None, text)),
    }
}

pub fn syntax(host: &Host, script: u32, message: &str) -> Fault {
    let (pos, message) = split(host, message);
    let message = if message.contains("C stack overflow") { "this file nests too deeply" } else { message };
    // The token that Lua stumbled on is the last thing that it quotes.
    let near = message.rsplit_once(" near '").and_then(|(_, token)| token.strip_suffix('\''));
    let (script, line) = (&host.sources.scripts[script as usize], pos.map_or(1, |pos| pos.line));
    let line = line.min(script.text.lines().count() as u32).max(1);
    let source = script.text.lines().nth(line as usize - 1).unwrap_or_default();
    let span = near
        .filter(|token| source.matches(token).count() == 1)
        .and_then(|token| source.find(token).map(|at| at..at + token.len()));
    let help = match near {
        Some(token) if token.starts_with("<\\") => {
            Some("a typographic quote or special space may have been pasted here")
        }
        _ if source.contains("!=") => Some("Lua writes `not equal` as ~="),
        _ if source.contains("+=") || source.contains("-=") => Some("Lua has no += or -=; write x = x + 1"),
        _ if message.starts_with("'}' expected") => Some("is a comma missing at the end of the line before?"),
        _ => None,
    };
    Fault::new(format!("syntax error: {}", message.replacen("syntax error", "this is no statement,", 1)))
        .in_file(&script.label)
        .at_line(&script.text, line, span)
        .with_help(help.map(str::to_owned))
}

fn explained(message: &str) -> Fault {
    match message {
        _ if message.contains("stack overflow") => {
            Fault::new("stack overflow").with_help("does a function call itself without end?".to_owned())
        }
        "not enough memory" => memory_fault(),
        _ => {
            Fault::new(message.replace("a light userdata value", "an entity").replace("a userdata value", "an entity"))
        }
    }
}

fn memory_fault() -> Fault {
    Fault::new(format!("out of memory: scripts may hold {} MiB", limits::LUA_BYTES >> 20))
}

/// The fault for a limit that is exceeded, at the line where that was first noticed.
#[cold]
pub fn stopped(stack: Stack, too_large: bool) -> Fault {
    let first = || {
        let slow = Fault::new(format!("script stopped: it ran for more than {} ms", limits::script_time().as_millis()));
        let slow = slow.with_help("is this an endless loop? To spread work over ticks, use a timeline".to_owned());
        locate(stack, if too_large { memory_fault() } else { slow }, None)
    };
    stack.host().stopped.borrow_mut().get_or_insert_with(first).clone()
}

#[cold]
pub fn too_deep() -> Fault {
    Fault::new(format!("callbacks are nested more than {} deep", limits::CALL_DEPTH))
        .with_help("does an `on_spawn` spawn its own type without end?".to_owned())
}

#[cold]
pub fn changed_while_drawing() -> Fault {
    Fault::new("drawing cannot change the world").with_help("do this in `on_tick`".to_owned())
}

/// `unknown(library, name, known...)`: raises the error for a global or library member that is not there.
pub fn unknown(_: &Host, stack: Stack) -> Returns {
    not_among(stack, stack.scalar(1).text("library")?, 3..=stack.top())
}

/// The error for the name in argument 2, which is in none of `tables`.
pub fn not_among(stack: Stack, library: &str, tables: std::ops::RangeInclusive<c_int>) -> Returns {
    let name = stack.scalar(2);
    let name = name.text("").map_or_else(|_| name.describe(), |name| shorten(name, 80));
    let mut known = Vec::new();
    for table in tables.filter(|&table| stack.type_of(table) == Type::Table) {
        stack.each(table, |key| {
            known.extend(stack.scalar(key).text("").ok());
            Ok(())
        })?;
    }
    known.sort_unstable();
    let instead = match &name[..] {
        "coroutine" => "a coroutine could not be rewound; use a `timeline` with wait(...), or a counter in `state`",
        "love" => "this is Moonbox, not LÖVE: use game { on_tick, on_draw }, world:held(action) and draw:rect(...)",
        "io" | "debug" | "package" => {
            "packs have no access to files, processes or the interpreter; keep data in `state`"
        }
        "os" => "packs have no clock or environment; use world.tick for time",
        "load" | "loadstring" | "loadfile" | "dofile" | "dump" => "use require \"name\" for other files of the pack",
        "randomseed" => "the world seeds math.random; choose a seed with --seed",
        "collectgarbage" => "Moonbox manages memory itself",
        "unpack" if library.is_empty() => "use table.unpack",
        "pow" => "use x ^ y",
        "atan2" => "use math.atan(y, x)",
        "self" | "world" | "draw" | "other" => "callbacks get it as an argument, as in on_tick = function(self, world)",
        _ => "",
    };
    let help = match library {
        _ if !instead.is_empty() => Some(instead.to_owned()),
        "" => nearest(&name, &known).map(|close| format!("did you mean `{close}`?")),
        _ => suggest(&name, &known),
    };
    let message =
        if library.is_empty() { format!("unknown global `{name}`") } else { format!("`{name}` is not in `{library}`") };
    Err(Fault::new(message).with_help(help))
}

/// `fail(message, help)`.
pub fn fail(_: &Host, stack: Stack) -> Returns {
    Err(Fault::new(stack.scalar(1).text("message")?).with_help(stack.scalar(2).text("").ok().map(str::to_owned)))
}
