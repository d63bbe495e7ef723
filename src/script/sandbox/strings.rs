//! `string.find`, `match`, `gmatch` and `gsub`, on the matcher that can be stopped.

use super::pattern::{Capture, Matcher};
use super::text::too_long;
use crate::fault::Fault;
use crate::limits;
use crate::script::context::{Context, Guard, Guarded, Native, Returns, Stack, Text, pass_on};
use crate::script::lua::{Index, Type};
use crate::values::Scalar;
use std::ops::Range;

pub const GUARDS: [(&str, Guard); 4] = [
    ("find", Guard::new(|_, stack| if_searchable(stack, || search(stack, Wanted::Positions)))),
    ("match", Guard::new(|_, stack| if_searchable(stack, || search(stack, Wanted::Captures)))),
    ("gmatch", Guard::new(|_, stack| if_searchable(stack, || gmatch(stack)))),
    ("gsub", Guard::new(|_, stack| if_replaceable(stack, || gsub(stack)))),
];

/// A pattern without any of these is plain text.
const SPECIAL: &[u8] = b"^$*+?.([%-";

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Positions,
    Captures,
}

/// One match in a string.
struct Found<'a> {
    subject: &'a [u8],
    whole: Range<usize>,
    /// The pattern's captures, or the whole match if it has none.
    captures: Vec<Capture>,
}

impl<'a> Found<'a> {
    fn new(subject: &'a [u8], whole: Range<usize>, matcher: &Matcher) -> Self {
        let has_none = matcher.captures.is_empty();
        let captures = if has_none { vec![Capture::Text(whole.clone())] } else { matcher.captures.clone() };
        Self { subject, whole, captures }
    }

    fn text(&self) -> &[u8] {
        &self.subject[self.whole.clone()]
    }
}

// A call with a wrong argument is handed on. Lua then says what is wrong, before it comes to any matching.

fn if_searchable(stack: Stack, search: impl FnOnce() -> Returns) -> Guarded {
    let is_right = is_text(stack, 1) && is_text(stack, 2) && is_whole_or_nil(stack, 3);
    is_right.then(search).transpose()
}

fn if_replaceable(stack: Stack, replace: impl FnOnce() -> Returns) -> Guarded {
    let is_replacement = is_text(stack, 3) || matches!(stack.type_of(3), Type::Table | Type::Function);
    let is_right = is_text(stack, 1) && is_text(stack, 2) && is_replacement && is_whole_or_nil(stack, 4);
    is_right.then(replace).transpose()
}

fn is_text(stack: Stack, index: Index) -> bool {
    matches!(stack.type_of(index), Type::Text | Type::Number)
}

fn is_whole_or_nil(stack: Stack, index: Index) -> bool {
    stack.is_nil(index) || stack.as_integer(index).is_some()
}

fn text<'a>(stack: Stack<'a>, index: Index, name: &str) -> Result<Text<'a>, Fault> {
    stack.as_text(index).ok_or_else(|| stack.mismatch(index, name, "a string"))
}

/// The offset that argument 3 means in a string of this length.
fn start(stack: Stack, length: usize) -> usize {
    let given = stack.as_integer(3).unwrap_or(1);
    let distance = given.unsigned_abs() as usize;
    if given >= 0 { distance.saturating_sub(1) } else { length.saturating_sub(distance) }
}

/// The pattern without its `^`, and whether it had one.
fn unanchored(pattern: &[u8]) -> (&[u8], bool) {
    pattern.strip_prefix(b"^").map_or((pattern, false), |rest| (rest, true))
}

fn push_captures(stack: Stack, subject: &[u8], captures: &[Capture]) -> Returns {
    stack.reserve(captures.len() + 4)?;
    for capture in captures {
        match capture {
            Capture::Text(range) => stack.push_bytes(&subject[range.clone()]),
            Capture::Position(at) => stack.push_integer(*at as i64 + 1),
            Capture::Open(_) => return Err(Fault::new("malformed pattern: a '(' is never closed")),
        }
    }
    Ok(captures.len() as Index)
}

fn push_positions(stack: Stack, found: Range<usize>) {
    stack.push_integer(found.start as i64 + 1);
    stack.push_integer(found.end as i64);
}

fn search(stack: Stack, wanted: Wanted) -> Returns {
    let subject = text(stack, 1, "string")?;
    let pattern = text(stack, 2, "pattern")?;
    let from = start(stack, subject.len());
    if from > subject.len() {
        return stack.give(Scalar::Nil);
    }
    if wanted == Wanted::Positions && (stack.is_truthy(4) || !pattern.iter().any(|byte| SPECIAL.contains(byte))) {
        let Some(at) = memchr::memmem::find(&subject[from..], &pattern) else { return stack.give(Scalar::Nil) };
        push_positions(stack, from + at..from + at + pattern.len());
        return Ok(2);
    }
    let (pattern, is_anchored) = unanchored(&pattern);
    let may_go_on = || stack.check();
    let mut matcher = Matcher::new(&subject, pattern, &may_go_on);
    let last_start = if is_anchored { from } else { subject.len() };
    for at in from..=last_start {
        let Some(end) = matcher.match_at(at)? else { continue };
        if wanted == Wanted::Captures {
            return push_captures(stack, &subject, &Found::new(&subject, at..end, &matcher).captures);
        }
        push_positions(stack, at..end);
        return Ok(2 + push_captures(stack, &subject, &matcher.captures)?);
    }
    stack.give(Scalar::Nil)
}

/// The iterator's upvalues are the string, the pattern, the offset to go on from, and the end of the last match.
fn gmatch(stack: Stack) -> Returns {
    let from = start(stack, text(stack, 1, "string")?.len());
    stack.set_top(2);
    stack.push_integer(from as i64);
    stack.push_nil();
    stack.push_closure(&Native::new(gmatch_next), 4);
    Ok(1)
}

fn gmatch_next(_: &Context, stack: Stack) -> Returns {
    let subject = text(stack, stack.upvalue(1), "string")?;
    let pattern = text(stack, stack.upvalue(2), "pattern")?;
    let from = stack.as_integer(stack.upvalue(3)).unwrap_or(0) as usize;
    let last_end = stack.as_integer(stack.upvalue(4)).map(|end| end as usize);
    let may_go_on = || stack.check();
    let mut matcher = Matcher::new(&subject, &pattern, &may_go_on);
    for at in from..=subject.len() {
        let Some(end) = matcher.match_at(at)?.filter(|&end| Some(end) != last_end) else { continue };
        for upvalue in [3, 4] {
            stack.push_integer(end as i64);
            stack.replace(stack.upvalue(upvalue));
        }
        return push_captures(stack, &subject, &Found::new(&subject, at..end, &matcher).captures);
    }
    Ok(0)
}

fn gsub(stack: Stack) -> Returns {
    let subject = text(stack, 1, "string")?;
    let pattern = text(stack, 2, "pattern")?;
    let (pattern, is_anchored) = unanchored(&pattern);
    let most = stack.as_integer(4).unwrap_or(i64::MAX);
    let template = stack.as_text(3);
    let may_go_on = || stack.check();
    let mut matcher = Matcher::new(&subject, pattern, &may_go_on);
    let mut out = Vec::new();
    let mut at = 0;
    let mut count = 0;
    let mut last_end = None;
    while count < most {
        if let Some(end) = matcher.match_at(at)?.filter(|&end| Some(end) != last_end) {
            let found = Found::new(&subject, at..end, &matcher);
            match &template {
                Some(template) => expand(template, &found, &mut out)?,
                None => replace_by_call(stack, &found, &mut out)?,
            }
            stack.check()?;
            at = end;
            last_end = Some(end);
            count += 1;
        } else if let Some(&byte) = subject.get(at) {
            out.push(byte);
            at += 1;
        } else {
            break;
        }
        if is_anchored {
            break;
        }
    }
    out.extend_from_slice(&subject[at..]);
    stack.push_bytes(&out);
    stack.push_integer(count);
    Ok(2)
}

fn append(out: &mut Vec<u8>, bytes: &[u8]) -> Result<(), Fault> {
    if out.len() + bytes.len() > limits::STRING_BYTES {
        return Err(too_long("gsub"));
    }
    out.extend_from_slice(bytes);
    Ok(())
}

/// Appends a replacement string, with its `%1` and the like filled in.
fn expand(mut template: &[u8], found: &Found, out: &mut Vec<u8>) -> Result<(), Fault> {
    while let Some(at) = memchr::memchr(b'%', template) {
        append(out, &template[..at])?;
        let code = template.get(at + 1).copied().unwrap_or_default();
        let capture = found.captures.get(usize::from(code.wrapping_sub(b'1')));
        match (code, capture) {
            (b'%', _) => append(out, b"%")?,
            (b'0', _) => append(out, found.text())?,
            (b'1'..=b'9', Some(Capture::Text(range))) => append(out, &found.subject[range.clone()])?,
            (b'1'..=b'9', Some(Capture::Position(at))) => append(out, (at + 1).to_string().as_bytes())?,
            _ => return Err(Fault::new("in a replacement, '%' must be followed by '%' or the number of a capture")),
        }
        template = &template[at + 2..];
    }
    append(out, template)
}

/// Appends what the function or table in argument 3 makes of a match.
fn replace_by_call(stack: Stack, found: &Found, out: &mut Vec<u8>) -> Result<(), Fault> {
    let base = stack.top();
    let is_table = stack.is_table(3);
    let captures = if is_table { &found.captures[..1] } else { &found.captures };
    let count = push_captures(stack, found.subject, captures)?;
    let push_all = || {
        stack.push_copy(3);
        for capture in base + 1..=base + count {
            stack.push_copy(capture);
        }
    };
    // A table may have an `__index`, so Lua does the looking up.
    let call = || if is_table { stack.call_prelude("look_up", push_all) } else { stack.call_for_value(push_all) };
    let result = pass_on(stack, call)?;
    if stack.is_truthy(result) {
        append(out, &text(stack, result, "replacement")?)?;
    } else {
        append(out, found.text())?;
    }
    stack.set_top(base);
    Ok(())
}
