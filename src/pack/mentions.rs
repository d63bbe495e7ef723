//! How a script uses each of its names, as far as the tokens on either side tell.

use super::locate::{Token, text_at, tokens};
use std::collections::BTreeMap;

/// Among shorter names, nearly all are one letter apart.
const SHORTEST_SLIP: usize = 4;

/// The operators that take a value before `and` or `or` can.
const OPERATORS: [&str; 20] =
    ["+", "-", "*", "/", "//", "%", "^", "..", "#", "&", "|", "~", "<<", ">>", "<", ">", "<=", ">=", "==", "~="];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    /// `if x then`, `x or y`, `not x`, `type(x)` or `x == nil`.
    Tested,
    /// The second of `x = x or y`.
    Defaulted,
    /// The end of `y or x`, or of `local x = x`.
    Alternative,
    Called,
    Indexed,
    /// `x = y` or `function x()`.
    Assigned,
    /// A local or a parameter.
    Declared,
    /// In a table's braces.
    Key,
    Other,
}

impl Usage {
    /// Whether nil would be an error at once.
    pub fn needs_a_value(self) -> bool {
        matches!(self, Self::Called | Self::Indexed)
    }
}

pub struct Mention {
    /// The token before the dot or the colon. Empty for a name that stands alone.
    pub owner: String,
    pub usage: Usage,
    line: u32,
    /// Lua may blame a later line, since it reads on a little before it writes the instruction.
    last_line: u32,
}

/// Each name's mentions, in the order of the text.
pub struct Mentions(BTreeMap<String, Vec<Mention>>);

/// Whether two names differ only in case, or by one letter or one swap.
pub fn is_slip_for(name: &str, other: &str) -> bool {
    let is_comparable = (SHORTEST_SLIP..=80).contains(&name.len()) && name.len().abs_diff(other.len()) <= 1;
    is_comparable && strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()) <= 1
}

impl Mentions {
    pub fn of(source: &str) -> Self {
        let tokens = tokens(source);
        let mut names = BTreeMap::<_, Vec<_>>::new();
        let mut declarations = Declarations::default();
        for (at, token) in tokens.iter().enumerate() {
            let is_declared = declarations.step(token.text);
            if !is_name(token.text) {
                continue;
            }
            let around = Around::new(&tokens, at);
            let mention = Mention {
                owner: around.owner().to_owned(),
                usage: if is_declared { Usage::Declared } else { around.usage() },
                line: token.line,
                last_line: tokens[(at + 2).min(tokens.len() - 1)].line,
            };
            names.entry(token.text.to_owned()).or_default().push(mention);
        }
        Self(names)
    }

    fn all(&self, name: &str) -> &[Mention] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The mentions that could be what reads a name on a line.
    pub fn on_line(&self, name: &str, line: u32) -> impl Iterator<Item = &Mention> {
        let all = self.all(name);
        let from = all.partition_point(|mention| mention.last_line < line);
        all[from..].iter().take_while(move |mention| mention.line <= line)
    }

    /// Whether the script gives this global a value somewhere.
    pub fn is_assigned(&self, name: &str) -> bool {
        let is_ever = |usage| self.all(name).iter().any(|mention| mention.owner.is_empty() && mention.usage == usage);
        is_ever(Usage::Assigned) && !is_ever(Usage::Declared)
    }

    /// The local, field or assigned global of this script that a missing global was most likely meant as.
    pub fn slip_for(&self, name: &str) -> Option<&str> {
        let is_local_or_field = |mention: &Mention| mention.usage == Usage::Declared || mention.is_own_field();
        let is_defined =
            |mention: &Mention| is_local_or_field(mention) || matches!(mention.usage, Usage::Assigned | Usage::Key);
        let is_meant = |(other, mentions): &(&String, &Vec<Mention>)| match *other == name {
            true => mentions.iter().any(is_local_or_field),
            false => is_slip_for(name, other) && mentions.iter().any(is_defined),
        };
        self.0.iter().find(is_meant).map(|(other, _)| other.as_str())
    }
}

impl Mention {
    /// `_G.name`, where nil will do.
    pub fn is_a_look_into_the_globals(&self) -> bool {
        matches!(self.owner.as_str(), "_G" | "_ENV") && self.usage != Usage::Assigned && !self.usage.needs_a_value()
    }

    fn is_own_field(&self) -> bool {
        !matches!(self.owner.as_str(), "" | "_G" | "_ENV")
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// Follows the lists of names that `local`, `for` and a function's parameters declare.
#[derive(Clone, Copy, Default)]
enum Declarations {
    #[default]
    Outside,
    BeforeParameters,
    BeforeAName,
    AfterAName,
    /// After `local function`.
    BeforeAFunction,
}

impl Declarations {
    /// Takes the next token, and says whether it is a name that is being declared.
    fn step(&mut self, token: &str) -> bool {
        let (next, is_declared) = match (*self, token) {
            (_, "local" | "for") => (Self::BeforeAName, false),
            (Self::BeforeAName, "function") => (Self::BeforeAFunction, false),
            (_, "function") => (Self::BeforeParameters, false),
            (Self::BeforeAFunction, _) => (Self::BeforeParameters, true),
            (Self::BeforeParameters, "(") | (Self::AfterAName, ",") => (Self::BeforeAName, false),
            (Self::BeforeParameters, _) => (Self::BeforeParameters, false),
            (Self::BeforeAName, _) if is_name(token) => (Self::AfterAName, true),
            _ => (Self::Outside, false),
        };
        *self = next;
        is_declared
    }
}

/// The tokens on either side of `name`, or of `owner.name`.
struct Around<'a> {
    tokens: &'a [Token<'a>],
    first: usize,
    last: usize,
}

impl<'a> Around<'a> {
    fn new(tokens: &'a [Token<'a>], name: usize) -> Self {
        let has_owner = name >= 2 && matches!(text_at(tokens, name - 1), "." | ":");
        Self { tokens, first: if has_owner { name - 2 } else { name }, last: name }
    }

    fn owner(&self) -> &'a str {
        if self.first < self.last { text_at(self.tokens, self.first) } else { "" }
    }

    fn before(&self, steps: usize) -> &'a str {
        self.first.checked_sub(steps).map_or("", |at| text_at(self.tokens, at))
    }

    fn after(&self, steps: usize) -> &'a str {
        text_at(self.tokens, self.last + steps)
    }

    fn usage(&self) -> Usage {
        match (self.before(1), self.after(1)) {
            ("{" | "," | ";", "=") if self.owner().is_empty() => Usage::Key,
            (_, "=") | ("function", "(") => Usage::Assigned,
            (_, "." | ":" | "[") => Usage::Indexed,
            (_, next) if next.starts_with(['(', '{', '"', '\'', '[']) => Usage::Called,
            ("=", "or") if self.is_its_own_default() => Usage::Defaulted,
            _ if self.is_tested() => Usage::Tested,
            ("or" | "and", next) if !OPERATORS.contains(&next) => Usage::Alternative,
            ("=", _) if self.before(3) == "local" && self.is_its_own_default() => Usage::Alternative,
            _ => Usage::Other,
        }
    }

    /// Whether what stands before the `=` is the same variable, and not a key or another table's field.
    fn is_its_own_default(&self) -> bool {
        let Some(target) = self.first.checked_sub(2) else { return false };
        let assigned = Self::new(self.tokens, target);
        let is_same_owner = assigned.owner() == self.owner() || matches!(assigned.owner(), "_G" | "_ENV");
        let is_key = matches!(assigned.before(1), "{" | ",");
        self.before(2) == text_at(self.tokens, self.last) && is_same_owner && !is_key
    }

    fn is_tested(&self) -> bool {
        let is_comparison = |token| matches!(token, "==" | "~=");
        let is_absence = |token| matches!(token, "nil" | "false" | "true");
        match (self.before(1), self.after(1)) {
            ("not", _) => true,
            (before, _) if is_comparison(before) => is_absence(self.before(2)),
            (before, _) if OPERATORS.contains(&before) => false,
            (_, after) if is_comparison(after) => is_absence(self.after(2)),
            (_, "and" | "or" | "then") => true,
            ("while" | "and" | "or", "do") => true,
            ("(", ")") => matches!(self.before(2), "type" | "if" | "elseif" | "not"),
            _ => false,
        }
    }
}
