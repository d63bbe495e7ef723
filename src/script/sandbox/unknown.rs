//! Errors for what the sandbox does not have, with what to use in its place.

use crate::content::in_place_of;
use crate::fault::{Fault, nearest, shorten, suggest};
use crate::script::context::{Context, Native, Returns, Stack};
use crate::script::lua::Index;
use crate::values::Scalar;

/// What scripts use as globals when they have forgotten to take them as arguments.
pub const CALLBACK_ARGUMENTS: [&str; 4] = ["self", "world", "draw", "other"];

pub const NATIVES: [(&str, Native); 2] = [("unknown", Native::new(unknown)), ("fail", Native::new(fail))];

/// `fail(message, help)`.
fn fail(_: &Context, stack: Stack) -> Returns {
    Err(Fault::new(stack.string(1, "message")?).with_help(stack.string(2, "help").ok()))
}

/// `unknown(library, name, members)`, where the globals are the library `""`.
fn unknown(_: &Context, stack: Stack) -> Returns {
    Err(not_among(stack, &stack.string(1, "library")?, 2, 3))
}

/// The keys of a table that are names, sorted.
pub fn names_in(stack: Stack, table: Index) -> Vec<String> {
    let mut names = Vec::new();
    if stack.is_table(table) {
        // Without the list there is less help, but the same fault.
        let _ = stack.each(table, |key| {
            names.extend(stack.string(key, "").ok());
            Ok(())
        });
    }
    names.sort_unstable();
    names
}

/// The fault for the key at `key`, which the table `members` does not have.
pub fn not_among(stack: Stack, library: &str, key: Index, members: Index) -> Fault {
    let name = match stack.scalar(key).get() {
        Scalar::Text(name) => shorten(name, 80),
        other => other.describe(),
    };
    let known = names_in(stack, members);
    let instead = what_to_use_instead(library, &name).map(str::to_owned);
    let fault = if library.is_empty() {
        let slip = nearest(&name, &known).map(|close| format!("did you mean `{close}`?"));
        let lacking = in_place_of(&name).map(str::to_owned);
        Fault::new(format!("unknown global `{name}`")).with_help(instead.or(slip).or(lacking))
    } else {
        Fault::new(format!("`{name}` is not in `{library}`")).with_help(instead.or(suggest(&name, &known)))
    };
    fault.about(&name)
}

pub fn what_to_use_instead(library: &str, name: &str) -> Option<&'static str> {
    Some(match name {
        "love" => "this is Moonbox, not LÖVE: use game { on_tick, on_draw }, world:held(action) and draw:rect(...)",
        "io" => "packs cannot read or write files; put data in a .lua file and require it, and show text with print",
        "debug" => "packs cannot look into the interpreter; an error shows its own callers, and F2 shows the world",
        "package" => "require finds the files of the pack by their paths, and nothing else",
        "warn" => "use print",
        "bit" | "bit32" => "Lua 5.4 has operators for bits: &, |, ~, << and >>",
        "setfenv" | "getfenv" => "Lua 5.4 has `_ENV` for that",
        "os" => "packs have no clock or environment; use world.tick for time",
        "load" | "loadstring" | "loadfile" | "dofile" | "dump" => "use require \"name\" for other files of the pack",
        "randomseed" => "the world seeds math.random; choose a seed with --seed",
        "collectgarbage" => "Moonbox manages memory itself",
        "unpack" if library.is_empty() => "use table.unpack",
        "getn" => "use #list",
        _ if library.is_empty() && CALLBACK_ARGUMENTS.contains(&name) => {
            "callbacks get it as an argument, as in on_tick = function(self, world)"
        }
        _ => return None,
    })
}
