//! Lua's patterns, written from the reference manual. Lua's own matcher is C, which no hook can
//! stop; this one asks now and then whether it may go on.

use crate::fault::Fault;
use std::ops::Range;

const MAX_CAPTURES: usize = 32;
const MAX_DEPTH: usize = 200;
const STEPS_PER_CHECK: usize = 1 << 14;

#[derive(Clone)]
pub enum Capture {
    Open(usize),
    Text(Range<usize>),
    Position(usize),
}

pub struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    may_go_on: &'a dyn Fn() -> Result<(), Fault>,
    steps: usize,
    pub captures: Vec<Capture>,
}

type Found = Result<Option<usize>, Fault>;

fn malformed(cause: &str) -> Fault {
    Fault::new(format!("malformed pattern: {cause}"))
}

fn in_class(byte: u8, class: u8) -> bool {
    let inside = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    inside != class.is_ascii_uppercase()
}

/// Whether one item of a pattern, such as `.`, `%d` or `[a-z]`, accepts a byte.
fn accepts(item: &[u8], byte: u8) -> bool {
    let (mut set, wanted) = match item {
        [b'.'] => return true,
        [b'%', class] => return in_class(byte, *class),
        [b'[', b'^', set @ .., b']'] => (set, false),
        [b'[', set @ .., b']'] => (set, true),
        _ => return item == [byte],
    };
    loop {
        let (found, rest) = match set {
            [] => return !wanted,
            [b'%', class, rest @ ..] => (in_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [single, rest @ ..] => (*single == byte, rest),
        };
        if found {
            return wanted;
        }
        set = rest;
    }
}

/// Splits off the first item of a pattern.
fn first_item(pattern: &[u8]) -> Result<(&[u8], &[u8]), Fault> {
    let mut end = match pattern {
        [b'%'] => return Err(malformed("it ends with '%'")),
        [b'%', ..] => return Ok(pattern.split_at(2)),
        [b'[', b'^', ..] => 2,
        [b'[', ..] => 1,
        _ => return Ok(pattern.split_at(1)),
    };
    // The first byte of a set is a member even if it is `]`.
    loop {
        end += if pattern.get(end) == Some(&b'%') { 2 } else { 1 };
        match pattern.get(end) {
            Some(b']') => return Ok(pattern.split_at(end + 1)),
            None => return Err(malformed("a ']' is missing")),
            Some(_) => {}
        }
    }
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8], pattern: &'a [u8], may_go_on: &'a dyn Fn() -> Result<(), Fault>) -> Self {
        Self { text, pattern, may_go_on, steps: 0, captures: Vec::new() }
    }

    /// Where a match that starts at `start` ends.
    pub fn match_at(&mut self, start: usize) -> Found {
        self.captures.clear();
        self.rest(start, self.pattern, 0)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.steps += steps;
        if self.steps < STEPS_PER_CHECK {
            return Ok(());
        }
        self.steps = 0;
        (self.may_go_on)()
    }

    fn takes(&mut self, item: &[u8], at: usize) -> Result<bool, Fault> {
        self.spend(item.len())?;
        Ok(self.text.get(at).is_some_and(|&byte| accepts(item, byte)))
    }

    fn rest(&mut self, mut at: usize, mut pattern: &'a [u8], depth: usize) -> Found {
        if depth > MAX_DEPTH {
            return Err(Fault::new("pattern too complex"));
        }
        loop {
            self.spend(1)?;
            let (next, rest) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', rest @ ..] => return self.open(Capture::Position(at), at, rest, depth),
                [b'(', rest @ ..] => return self.open(Capture::Open(at), at, rest, depth),
                [b')', rest @ ..] => return self.close(at, rest, depth),
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close)?, rest),
                [b'%', b'b', ..] => return Err(malformed("'%b' needs two characters")),
                [b'%', b'f', set @ ..] => self.frontier(at, set)?,
                [b'%', digit @ b'0'..=b'9', rest @ ..] => (self.repeated(at, usize::from(digit - b'0'))?, rest),
                _ => match first_item(pattern)? {
                    (item, [times @ (b'*' | b'+' | b'-' | b'?'), rest @ ..]) => match (self.takes(item, at)?, times) {
                        (false, b'+') => return Ok(None),
                        (false, _) => (Some(at), rest),
                        (true, b'-') => return self.fewest(item, at, rest, depth),
                        (true, b'?') => match self.rest(at + 1, rest, depth + 1)? {
                            None => (Some(at), rest),
                            found => return Ok(found),
                        },
                        (true, _) => return self.most(item, at + usize::from(*times == b'+'), rest, depth),
                    },
                    (item, rest) => (self.takes(item, at)?.then_some(at + 1), rest),
                },
            };
            let Some(next) = next else { return Ok(None) };
            at = next;
            pattern = rest;
        }
    }

    fn most(&mut self, item: &[u8], least: usize, rest: &'a [u8], depth: usize) -> Found {
        let mut end = least;
        while self.takes(item, end)? {
            end += 1;
        }
        for at in (least..=end).rev() {
            if let Some(found) = self.rest(at, rest, depth + 1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn fewest(&mut self, item: &[u8], mut at: usize, rest: &'a [u8], depth: usize) -> Found {
        loop {
            let found = self.rest(at, rest, depth + 1)?;
            if found.is_some() || !self.takes(item, at)? {
                return Ok(found);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, rest: &'a [u8], depth: usize) -> Found {
        if self.captures.len() == MAX_CAPTURES {
            return Err(Fault::new("too many captures"));
        }
        self.captures.push(capture);
        let found = self.rest(at, rest, depth + 1)?;
        if found.is_none() {
            self.captures.pop();
        }
        Ok(found)
    }

    fn close(&mut self, at: usize, rest: &'a [u8], depth: usize) -> Found {
        let open = |(index, capture): (usize, &Capture)| {
            if let Capture::Open(start) = capture { Some((index, *start)) } else { None }
        };
        let (index, start) =
            self.captures.iter().enumerate().rev().find_map(open).ok_or_else(|| malformed("a ')' closes nothing"))?;
        self.captures[index] = Capture::Text(start..at);
        let found = self.rest(at, rest, depth + 1)?;
        if found.is_none() {
            self.captures[index] = Capture::Open(start);
        }
        Ok(found)
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Found {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut level = 1;
        let end = self.text[at + 1..].iter().position(|&byte| {
            level += if byte == close { -1 } else { i32::from(byte == open) };
            level == 0
        });
        self.spend(end.unwrap_or(self.text.len()))?;
        Ok(end.map(|length| at + length + 2))
    }

    fn frontier(&mut self, at: usize, pattern: &'a [u8]) -> Result<(Option<usize>, &'a [u8]), Fault> {
        if pattern.first() != Some(&b'[') {
            return Err(malformed("'%f' needs a set"));
        }
        let (set, rest) = first_item(pattern)?;
        self.spend(set.len())?;
        let [before, after] = [at.wrapping_sub(1), at].map(|at| accepts(set, self.text.get(at).copied().unwrap_or(0)));
        Ok(((!before && after).then_some(at), rest))
    }

    fn repeated(&mut self, at: usize, number: usize) -> Found {
        match self.captures.get(number.wrapping_sub(1)).cloned() {
            Some(Capture::Text(range)) => {
                self.spend(range.len())?;
                Ok(self.text[at..].starts_with(&self.text[range.clone()]).then_some(at + range.len()))
            }
            Some(Capture::Position(_)) => Ok(None),
            _ => Err(malformed(&format!("there is no capture %{number}"))),
        }
    }
}
