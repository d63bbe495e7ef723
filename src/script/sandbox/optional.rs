//! Decides whether a script that reads a missing global, or a missing member of a standard library, gets nil or an error.
//!
//! Lua gives nil. That is wanted by `unpack or table.unpack`, and hides a slip in `scroe + 1`. What is written around
//! the name tells them apart.

use super::unknown::{CALLBACK_ARGUMENTS, names_in, not_among};
use crate::content::Scalar;
use crate::pack::{Mention, SourceFile, Usage, is_slip_for};
use crate::script::host::{Host, Native, Returns, Stack};

pub const NATIVES: [(&str, Native); 2] =
    [("missing", Native::new(missing)), ("calling_pack", Native::new(calling_pack))];

/// What other versions of Lua and other hosts have, and portable code looks for. These are never slips.
#[rustfmt::skip]
const KNOWN_ELSEWHERE: [&str; 40] = [
    "arg", "bit", "bit32", "collectgarbage", "common", "coroutine", "debug", "dofile", "ffi", "gcinfo", "getfenv", "io",
    "jit", "load", "loadfile", "loadstring", "love", "lovr", "module", "newproxy", "ngx", "os", "package", "playdate",
    "setfenv", "unpack", "vim", "warn",
    "clear", "dump", "foreach", "getn", "gfind", "maxn", "mod", "new", "randomseed", "round", "setn", "sign",
];

/// A library may hold on to their functions, as in `local now = os.time`, and gets the error only when it calls one.
const DEFERRED_FOR_LIBRARIES: [&str; 4] = ["coroutine", "debug", "io", "os"];

/// `missing(library, key, members)`, where the globals are the library `""`. Unless it fails, it says whether the
/// prelude's substitute is wanted in place of nil.
fn missing(host: &Host, stack: Stack) -> Returns {
    let library = stack.string(1, "library")?;
    let (Ok(name), Some(pos)) = (stack.string(2, ""), stack.running_lines().next()) else { return Ok(0) };
    let script = &host.sources.scripts[pos.script as usize];
    let asked = (pos, format!("{library}.{name}"));
    if host.optional_names.borrow().contains(&asked) {
        return Ok(0);
    }

    // A key that was computed has no mention. One that was read through another table has another owner.
    let mentions: Vec<&Mention> = script.mentions().on_line(&name, pos.line).collect();
    let usages: Vec<Usage> =
        mentions.iter().filter(|mention| mention.owner == library).map(|mention| mention.usage).collect();
    let is_asked_for = usages.iter().any(|usage| matches!(usage, Usage::Tested | Usage::Defaulted));
    let would_fail_anyway = !is_asked_for && mentions.iter().any(|mention| mention.usage.needs_a_value());

    if script.is_library && library.is_empty() {
        let is_deferred = would_fail_anyway && DEFERRED_FOR_LIBRARIES.contains(&name.as_str());
        if is_deferred || name == "load" {
            return stack.give(Scalar::Bool(true));
        }
    }
    let is_optional = if mentions.iter().any(|mention| mention.is_a_look_into_the_globals()) {
        true
    } else if script.is_library || usages.is_empty() {
        !would_fail_anyway
    } else {
        is_on_purpose(script, &library, &name, &usages, &names_in(stack, 3))
    };
    if !is_optional {
        let fault = not_among(stack, &library, 2, 3);
        return Err(match script.mentions().slip_for(&name).filter(|_| library.is_empty() && fault.help().is_none()) {
            Some(meant) => fault.with_help(help_for_a_slip(&name, meant)),
            None => fault,
        });
    }
    if !mentions.is_empty() {
        host.optional_names.borrow_mut().insert(asked);
    }
    Ok(0)
}

/// For a pack's own file. `known` is what the library, or the table of globals, does have.
fn is_on_purpose(script: &SourceFile, library: &str, name: &str, usages: &[Usage], known: &[String]) -> bool {
    let is_tested = usages.contains(&Usage::Tested);
    if usages.contains(&Usage::Defaulted) {
        return true;
    }
    if KNOWN_ELSEWHERE.contains(&name) {
        return is_tested || usages.contains(&Usage::Alternative);
    }
    if !is_tested {
        return false;
    }
    if script.mentions().is_assigned(library, name) {
        return true;
    }
    let is_like_a_known_name = known.iter().any(|known| is_slip_for(name, known));
    let is_meant_as_local = CALLBACK_ARGUMENTS.contains(&name) || script.mentions().slip_for(name).is_some();
    !(is_like_a_known_name || library.is_empty() && is_meant_as_local)
}

fn help_for_a_slip(name: &str, meant: &str) -> String {
    if meant == name {
        format!(
            "this file has a field or a local `{name}`; to look for a global on purpose, use rawget(_G, \"{name}\")"
        )
    } else {
        format!("did you mean `{meant}`?")
    }
}

/// The pack in which the running line is written.
fn calling_pack(host: &Host, stack: Stack) -> Returns {
    let pack = stack.running_lines().next().map_or(0, |pos| host.sources.pack_at(pos));
    stack.give(Scalar::Int(pack as i64))
}
