//! `string.find`, `match`, `gmatch` and `gsub`, on the matcher that can be stopped.

use super::Host;
use super::host::natives;
use super::library::integer;
use super::pattern::{Capture, Matcher};
use super::vm::{Returns, Stack, Type};
use crate::content::Scalar;
use crate::fault::Fault;
use crate::limits;
use std::ffi::c_int;
use std::ops::Range;

pub fn install(stack: Stack, table: c_int) {
    natives!(stack, table, {
        "find" => |_, stack| search(stack, true),
        "match" => |_, stack| search(stack, false),
        "gmatch" => gmatch,
        "gsub" => gsub,
    });
    stack.put(table, "longest_string", Scalar::Int(limits::STRING_BYTES as i64));
}

fn text<'a>(stack: Stack<'a>, index: c_int, name: &str) -> Result<&'a [u8], Fault> {
    stack.bytes(index).ok_or_else(|| stack.scalar(index).mismatch(name, "a string"))
}

/// The offset that argument 3 means.
fn start(stack: Stack, length: usize) -> Result<usize, Fault> {
    let given = if stack.type_of(3) == Type::Nil { 1 } else { integer(stack, 3, "init")? };
    Ok(if given >= 0 {
        (given as usize).saturating_sub(1)
    } else {
        length.saturating_sub(given.unsigned_abs() as usize)
    })
}

fn unanchored(pattern: &[u8]) -> (&[u8], bool) {
    pattern.strip_prefix(b"^").map_or((pattern, false), |rest| (rest, true))
}

fn push_capture(stack: Stack, subject: &[u8], capture: &Capture) -> Result<(), Fault> {
    match capture {
        Capture::Text(range) => stack.push_bytes(&subject[range.clone()]),
        Capture::Position(at) => stack.push(Scalar::Int(*at as i64 + 1)),
        Capture::Open(_) => return Err(Fault::new("malformed pattern: a '(' is never closed")),
    }
    Ok(())
}

/// The captures, or the whole match if there are none.
fn captures(matcher: &Matcher, whole: Range<usize>) -> Vec<Capture> {
    if matcher.captures.is_empty() { vec![Capture::Text(whole)] } else { matcher.captures.clone() }
}

fn push_all(stack: Stack, subject: &[u8], captures: &[Capture]) -> Returns {
    stack.reserve(captures.len() + 4)?;
    captures.iter().try_for_each(|capture| push_capture(stack, subject, capture))?;
    Ok(captures.len() as c_int)
}

fn search(stack: Stack, find: bool) -> Returns {
    let (subject, pattern) = (text(stack, 1, "string")?, text(stack, 2, "pattern")?);
    let from = start(stack, subject.len())?;
    let push_range = |found: Range<usize>| {
        [found.start + 1, found.end].into_iter().for_each(|at| stack.push(Scalar::Int(at as i64)))
    };
    if from <= subject.len() && find && (stack.truthy(4) || !pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte))) {
        let Some(at) = memchr::memmem::find(&subject[from..], pattern) else { return stack.give(Scalar::Nil) };
        push_range(from + at..from + at + pattern.len());
        return Ok(2);
    }
    let ((pattern, anchored), may_go_on) = (unanchored(pattern), || stack.check());
    let mut matcher = Matcher::new(subject, pattern, &may_go_on);
    for at in (from..=subject.len()).take(if anchored { 1 } else { usize::MAX }) {
        match matcher.match_at(at)? {
            Some(end) if find => {
                push_range(at..end);
                return Ok(2 + push_all(stack, subject, &matcher.captures)?);
            }
            Some(end) => return push_all(stack, subject, &captures(&matcher, at..end)),
            None => {}
        }
    }
    stack.give(Scalar::Nil)
}

fn gmatch(_: &Host, stack: Stack) -> Returns {
    let from = start(stack, text(stack, 1, "string")?.len())?;
    text(stack, 2, "pattern")?;
    stack.set_top(2);
    [from as i64, -1].into_iter().for_each(|number| stack.push(Scalar::Int(number)));
    stack.push_closure(gmatch_next, 4);
    Ok(1)
}

fn gmatch_next(_: &Host, stack: Stack) -> Returns {
    let (subject, pattern) = (text(stack, Stack::bound(1), "string")?, text(stack, Stack::bound(2), "pattern")?);
    let [from, last_end] = [3, 4].map(|number| stack.as_integer(Stack::bound(number)).unwrap_or(0) as usize);
    let may_go_on = || stack.check();
    let mut matcher = Matcher::new(subject, pattern, &may_go_on);
    for at in from..=subject.len() {
        if let Some(end) = matcher.match_at(at)?.filter(|&end| end != last_end) {
            for number in [3, 4] {
                stack.push(Scalar::Int(end as i64));
                stack.rebind(number);
            }
            return push_all(stack, subject, &captures(&matcher, at..end));
        }
    }
    Ok(0)
}

/// The prelude has turned a table of replacements into a function.
fn gsub(_: &Host, stack: Stack) -> Returns {
    let (subject, (pattern, anchored)) = (text(stack, 1, "string")?, unanchored(text(stack, 2, "pattern")?));
    let most = if stack.type_of(4) == Type::Nil { i64::MAX } else { integer(stack, 4, "n")? };
    let template = (stack.type_of(3) != Type::Function).then(|| text(stack, 3, "replacement")).transpose()?;
    let may_go_on = || stack.check();
    let mut matcher = Matcher::new(subject, pattern, &may_go_on);
    let (mut out, mut at, mut count, mut last_end) = (Vec::new(), 0, 0, None);
    while count < most {
        if let Some(end) = matcher.match_at(at)?.filter(|&end| Some(end) != last_end) {
            let found = (&subject[at..end], &captures(&matcher, at..end)[..]);
            match template {
                Some(template) => expand(template, subject, found, &mut out)?,
                None => replace_by_call(stack, subject, found, &mut out)?,
            }
            stack.check()?;
            (at, last_end, count) = (end, Some(end), count + 1);
        } else if let Some(&byte) = subject.get(at) {
            out.push(byte);
            at += 1;
        } else {
            break;
        }
        if anchored {
            break;
        }
    }
    out.extend_from_slice(&subject[at..]);
    stack.push_bytes(&out);
    stack.push(Scalar::Int(count));
    Ok(2)
}

fn append(out: &mut Vec<u8>, bytes: &[u8]) -> Result<(), Fault> {
    if out.len() + bytes.len() > limits::STRING_BYTES {
        return Err(Fault::new(format!("`gsub` may make a string of at most {} MiB", limits::STRING_BYTES >> 20)));
    }
    out.extend_from_slice(bytes);
    Ok(())
}

fn expand(
    mut template: &[u8],
    subject: &[u8],
    (whole, captures): (&[u8], &[Capture]),
    out: &mut Vec<u8>,
) -> Result<(), Fault> {
    while let Some(at) = memchr::memchr(b'%', template) {
        append(out, &template[..at])?;
        match template.get(at + 1).map(|&code| (code, captures.get(usize::from(code.wrapping_sub(b'1'))))) {
            Some((b'%', _)) => append(out, b"%")?,
            Some((b'0', _)) => append(out, whole)?,
            Some((b'1'..=b'9', Some(Capture::Text(range)))) => append(out, &subject[range.clone()])?,
            Some((b'1'..=b'9', Some(Capture::Position(at)))) => append(out, (at + 1).to_string().as_bytes())?,
            _ => return Err(Fault::new("in a replacement, '%' must be followed by '%' or the number of a capture")),
        }
        template = &template[at + 2..];
    }
    append(out, template)
}

fn replace_by_call(
    stack: Stack,
    subject: &[u8],
    (whole, captures): (&[u8], &[Capture]),
    out: &mut Vec<u8>,
) -> Result<(), Fault> {
    let base = stack.top();
    let count = push_all(stack, subject, captures)?;
    let push = || [3].into_iter().chain(base + 1..=base + count).for_each(|index| stack.push_copy(index));
    let read = |result| {
        if stack.truthy(result) { append(out, text(stack, result, "replacement")?) } else { append(out, whole) }
    };
    stack.call(push, read)??;
    stack.set_top(base);
    Ok(())
}
