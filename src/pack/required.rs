//! Which scripts a game can require. A library's folder also holds tests, examples and whatever its owner keeps there.

use super::paths::folded;
use super::{SourceFile, Sources, Token, tokens};

/// What one script says about the modules that it may ask for.
#[derive(Default)]
struct Requires<'a> {
    /// From `require "name"`.
    names: Vec<&'a str>,
    /// From `require("prefix" .. more)`.
    prefixes: Vec<&'a str>,
    /// Whether some other name is computed, as in `require(path .. ".part")`.
    computes: bool,
    strings: Vec<&'a str>,
}

/// What a quoted string says. A module's name needs no escapes.
fn string_of<'a>(token: &Token<'a>) -> Option<&'a str> {
    let long = || token.text.strip_prefix("[[")?.strip_suffix("]]");
    token.text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\''])).or_else(long)
}

fn last_part(name: &str) -> String {
    folded(name.trim_end_matches(".lua").rsplit(['.', '/', '\\', ':']).next().unwrap_or_default())
}

impl<'a> Requires<'a> {
    fn of(script: &'a SourceFile) -> Self {
        let tokens = tokens(script.code());
        let mut requires = Self { strings: tokens.iter().filter_map(string_of).collect(), ..Self::default() };
        for (index, _) in tokens.iter().enumerate().filter(|(_, token)| token.text == "require") {
            let mut after = &tokens[index + 1..];
            // The comma is that of `pcall(require, "name")`.
            if after.first().is_some_and(|token| matches!(token.text, "(" | ",")) {
                after = &after[1..];
            }
            match after.first().and_then(string_of) {
                Some(prefix) if after.get(1).is_some_and(|token| token.text == "..") => requires.prefixes.push(prefix),
                Some(name) => requires.names.push(name),
                None => requires.computes = true,
            }
        }
        requires
    }
}

impl Sources {
    /// For each script, whether it has run or can be required during play. `has_run` says the first after a load.
    pub fn requirable(&self, has_run: &[bool]) -> Vec<bool> {
        let mut is_needed = has_run.to_vec();
        let mut pending: Vec<usize> = (0..has_run.len()).filter(|&index| has_run[index]).collect();
        let mut strings = std::collections::BTreeSet::new();
        let mut computes = false;
        while !pending.is_empty() {
            let mut found = Vec::new();
            for script in pending.drain(..).map(|index| &self.scripts[index]) {
                let requires = Requires::of(script);
                found.extend(requires.names.iter().filter_map(|name| self.module(script.pack, name).ok()));
                for prefix in requires.prefixes {
                    found.extend(self.modules_with_prefix(script.pack, prefix));
                }
                computes |= requires.computes;
                strings.extend(requires.strings.into_iter().map(last_part));
            }
            // A computed name has its last part from some string.
            let is_named =
                |&index: &usize| computes && strings.contains(&last_part(&self.scripts[index].module_name()));
            found.extend((0..is_needed.len()).filter(is_named));
            for index in found {
                if !std::mem::replace(&mut is_needed[index], true) {
                    pending.push(index);
                }
            }
        }
        is_needed
    }

    /// The scripts that `require` finds under a name that begins so.
    fn modules_with_prefix(&self, from: usize, prefix: &str) -> Vec<usize> {
        let Ok((_, start)) = self.qualified(from, prefix) else { return Vec::new() };
        let start = folded(&start.replace(['/', '\\'], "."));
        let is_found = |&index: &usize| {
            let name = folded(&self.scripts[index].module_name());
            // The name of a library may leave out its first folders.
            let rest = name.find(&start).map(|at| &name[at + start.len()..]);
            rest.is_some_and(|rest| self.module(from, &format!("{prefix}{rest}")) == Ok(index))
        };
        (0..self.scripts.len()).filter(is_found).collect()
    }
}
