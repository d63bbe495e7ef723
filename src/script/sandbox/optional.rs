//! Decides whether a script that reads a missing global, or a missing member of a standard library, gets nil or an error.
//!
//! Lua gives nil. That is wanted by `unpack or table.unpack`, and hides a slip in `scroe + 1`. So a name that the code
//! tests for is nil, and any other is an error. Only the line that reads the name decides.

use super::unknown::{CALLBACK_ARGUMENTS, names_in, not_among, what_to_use_instead};
use crate::fault::Fault;
use crate::pack::{Mention, SourceFile, Usage, is_slip_for};
use crate::script::context::{Context, Native, PRELUDE_CHUNK, Returns, Stack, TYPED_CHUNK};
use crate::values::Scalar;

pub const NATIVES: [(&str, Native); 2] =
    [("missing", Native::new(missing)), ("calling_pack", Native::new(calling_pack))];

/// A library may hold on to their functions, as in `local now = os.time`, and gets the error only when it calls one.
const DEFERRED_FOR_LIBRARIES: [&str; 3] = ["debug", "io", "os"];

/// `missing(library, key, members)`, where the globals are the library `""`. Unless it fails, it says whether the
/// prelude's substitute is wanted in place of nil.
fn missing(context: &Context, stack: Stack) -> Returns {
    let library = stack.string(1, "library")?;
    let mut callers = (1..).map_while(|level| stack.caller(level));
    let asker = callers.find(|caller| caller.chunk != PRELUDE_CHUNK.as_bytes());
    if asker.is_some_and(|asker| asker.chunk == TYPED_CHUNK.as_bytes()) {
        return Err(not_among(stack, &library, 2, 3));
    }
    let (Ok(name), Some(pos)) = (stack.string(2, ""), stack.running_lines().next()) else { return Ok(0) };
    let script = &context.sources.scripts[pos.script as usize];
    let asked = (pos, format!("{library}.{name}"));
    if context.optional_names.borrow().contains_key(&asked) {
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
        // Libraries for LÖVE call Lua 5.1's `unpack`.
        if is_deferred || name == "load" || (name == "unpack" && would_fail_anyway) {
            return stack.give(Scalar::Bool(true));
        }
    }
    let is_optional = if mentions.iter().any(|mention| mention.is_a_look_into_the_globals()) {
        true
    } else if script.is_library || usages.is_empty() {
        !would_fail_anyway
    } else {
        is_asked_for || usages.contains(&Usage::Alternative)
    };
    if !is_optional {
        let fault = not_among(stack, &library, 2, 3);
        return Err(match script.mentions().slip_for(&name).filter(|_| library.is_empty() && fault.help().is_none()) {
            Some(meant) => fault.with_help(help_for_a_slip(&name, meant)),
            None => fault,
        });
    }
    if !mentions.is_empty() {
        let may_be_a_slip = library.is_empty() && !script.is_library && !usages.contains(&Usage::Defaulted);
        let warning = if may_be_a_slip && !usages.is_empty() { slip_warning(stack, script, &name) } else { None };
        context.optional_names.borrow_mut().insert(asked, warning);
    }
    Ok(0)
}

/// For a global that is nil, but that was probably meant as something else.
fn slip_warning(stack: Stack, script: &SourceFile, name: &str) -> Option<Fault> {
    let instead = what_to_use_instead("", name);
    let help = if CALLBACK_ARGUMENTS.contains(&name) {
        instead?.to_owned()
    } else if instead.is_some() || script.mentions().is_assigned(name) {
        // Portable code looks for what other hosts have, and a file may make its own global later.
        return None;
    } else {
        let globals = names_in(stack, 3);
        let like_a_global = globals.iter().map(String::as_str).find(|global| is_slip_for(name, global));
        help_for_a_slip(name, like_a_global.or_else(|| script.mentions().slip_for(name))?)
    };
    Some(Fault::new(format!("there is no global `{name}`, so it is nil here")).about(name).with_help(help).warning())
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
fn calling_pack(context: &Context, stack: Stack) -> Returns {
    let pack = stack.running_lines().next().map_or(0, |pos| context.sources.pack_at(pos));
    stack.give(Scalar::Int(pack as i64))
}
