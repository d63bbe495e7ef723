//! Finds the word that is wrong in a call, and the call that was likely meant. `play` may be left out, so clap takes a
//! misspelt command for a game, and then blames the word after it.

use super::pack_options::is_game;
use crate::fault::{Fault, nearest};
use crate::pack::bundled;
use clap::{Arg, Command};
use std::path::Path;

/// What other programs call the same things.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 17] = [
    ("run", "play"), ("start", "play"), ("open", "play"), ("launch", "play"), ("watch", "play"), ("dev", "play"),
    ("replay", "play --replay"), ("simulate", "sim"), ("simulation", "sim"), ("headless", "sim"),
    ("lint", "check"), ("verify", "check"), ("validate", "check"), ("init", "new"), ("create", "new"), ("make", "new"),
    ("version", "--version"),
];

const KINDS_OF_PACK: [&str; 2] = ["game", "mod"];

struct Call<'a> {
    cli: &'a Command,
    /// All that follows the program's name.
    words: &'a [String],
    /// The indices of the words that are neither an option nor an option's value.
    operands: Vec<usize>,
}

/// `None` if there is nothing to add to the usual message.
pub fn find(cli: &Command, words: &[String]) -> Option<Fault> {
    let call = Call { cli, words, operands: operands(cli, words) };
    match words.first()?.as_str() {
        "help" => call.wrong_topic(),
        "new" => call.wrong_kind_of_pack(),
        "fit" => None,
        first if call.is_command(first) => call.spare_word(&call.operands[1..]),
        _ => call.wrong_start().or_else(|| call.missing_command()),
    }
}

/// The option that is written as `word`, of this command or one inside it.
fn option_of<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let name = word.strip_prefix("--")?;
    let own = command.get_arguments().find(|known| known.get_long() == Some(name));
    own.or_else(|| command.get_subcommands().find_map(|inner| option_of(inner, word)))
}

fn operands(cli: &Command, words: &[String]) -> Vec<usize> {
    let mut operands = Vec::new();
    let mut is_value = false;
    for (index, word) in words.iter().enumerate() {
        let is_option = word.starts_with('-');
        if !is_value && !is_option {
            operands.push(index);
        }
        // The word after a misspelt option may be its value, and must not get the blame.
        let takes_a_value = option_of(cli, word).is_none_or(|option| option.get_action().takes_values());
        is_value = is_option && takes_a_value && !word.contains('=');
    }
    operands
}

fn with_call(message: String, words: &[String]) -> Fault {
    Fault::new(message).with_help(format!("did you mean `moonbox {}`?", words.join(" ")))
}

/// As a shell would need it.
fn quoted(word: &str) -> String {
    if word.is_empty() || word.contains(' ') { format!("\"{word}\"") } else { word.to_owned() }
}

impl Call<'_> {
    fn commands(&self) -> Vec<&str> {
        self.cli.get_subcommands().map(Command::get_name).chain(["help"]).collect()
    }

    fn is_command(&self, word: &str) -> bool {
        self.commands().contains(&word)
    }

    fn likely_command(&self, word: &str) -> Option<&str> {
        let synonyms = SYNONYMS.map(|(synonym, _)| synonym);
        let close = nearest(word, self.commands().into_iter().chain(synonyms))?;
        Some(SYNONYMS.into_iter().find(|&(synonym, _)| synonym == close).map_or(close, |(_, command)| command))
    }

    fn quoted_words(&self) -> Vec<String> {
        self.words.iter().map(|word| quoted(word)).collect()
    }

    fn replacing(&self, index: usize, replacement: &str) -> Vec<String> {
        let mut words = self.quoted_words();
        words[index] = replacement.to_owned();
        words
    }

    /// The call with `command` at its start, in the place of the word at `index`.
    fn beginning_with(&self, command: &str, index: usize) -> Vec<String> {
        let mut words = self.quoted_words();
        words.remove(index);
        let names_a_kind = words.first().is_some_and(|word| nearest(word, KINDS_OF_PACK).is_some());
        let command = match command {
            "new" if !names_a_kind => "new game",
            "help" => "--help",
            _ => command,
        };
        if command == "new game" && words.is_empty() {
            words.push("DIR".to_owned());
        }
        words.insert(0, command.to_owned());
        words
    }

    /// For a word that stands for a command, but is misspelt or in the wrong place.
    fn misplaced_command(&self, index: usize) -> Option<Fault> {
        let word = &self.words[index];
        let command = self.likely_command(word)?;
        let message = if word == command {
            format!("the command `{word}` must come first")
        } else {
            format!("there is no command `{word}`")
        };
        Some(with_call(message, &self.beginning_with(command, index)))
    }

    /// For a call that does not begin with a command.
    fn wrong_start(&self) -> Option<Fault> {
        // A folder may be named as a command is, but of several words only one can be the game.
        let has_several = self.operands.len() > 1;
        if let Some(&index) = self.operands.iter().find(|&&index| self.is_command(&self.words[index]))
            && (has_several || !is_game(Path::new(&self.words[index])))
        {
            return self.misplaced_command(index);
        }
        if let Some(fault) = self.command_as_option() {
            return Some(fault);
        }
        let &first = self.operands.first()?;
        if !is_game(Path::new(&self.words[first])) {
            return self.neither_command_nor_game(first);
        }
        let mut strays = self.operands[1..].iter().filter(|&&index| !Path::new(&self.words[index]).exists());
        strays.find_map(|&index| self.misplaced_command(index)).or_else(|| self.spare_word(&self.operands))
    }

    fn neither_command_nor_game(&self, index: usize) -> Option<Fault> {
        let word = &self.words[index];
        let is_alone = self.operands.len() == 1;
        if nearest(word, bundled::games()).is_some() {
            return if is_alone { None } else { self.misspelt_game(index) };
        }
        if let Some(fault) = self.misplaced_command(index) {
            return Some(fault);
        }
        // A word by itself is more likely a game that is not there.
        if is_alone {
            return None;
        }
        if KINDS_OF_PACK.contains(&word.as_str()) {
            let words = self.replacing(index, &format!("new {word}"));
            return Some(with_call(format!("there is no command `{word}`"), &words));
        }
        Some(self.unknown_command(word))
    }

    fn misspelt_game(&self, index: usize) -> Option<Fault> {
        let word = &self.words[index];
        let game = nearest(word, bundled::games())?;
        Some(Fault::new(format!("there is no game `{word}`")).with_help(format!("did you mean `{game}`?")))
    }

    fn unknown_command(&self, word: &str) -> Fault {
        let help = format!("the commands are {}", self.commands().join(", "));
        Fault::new(format!("there is no command `{word}`")).with_help(help)
    }

    /// As in `moonbox --check runner`.
    fn command_as_option(&self) -> Option<Fault> {
        for (index, word) in self.words.iter().enumerate() {
            if let Some(name) = word.strip_prefix("--")
                && self.cli.find_subcommand(name).is_some()
            {
                let message = format!("`{word}` is not an option, but `{name}` is a command");
                return Some(with_call(message, &self.beginning_with(name, index)));
            }
        }
        None
    }

    /// As in `moonbox runner --screenshot s.png`, which has an option that `play` lacks.
    fn missing_command(&self) -> Option<Fault> {
        let play = self.cli.find_subcommand("play")?;
        for word in self.words.iter().filter(|word| option_of(play, word).is_none()) {
            if let Some(owner) = self.cli.get_subcommands().find(|command| option_of(command, word).is_some()) {
                let mut words = self.quoted_words();
                words.insert(0, owner.get_name().to_owned());
                return Some(with_call(format!("`{word}` is an option of the command `{}`", owner.get_name()), &words));
            }
        }
        None
    }

    /// For a command that takes one game, and was given these `operands`.
    fn spare_word(&self, operands: &[usize]) -> Option<Fault> {
        let &[game, spare, ..] = operands else { return None };
        let is_second_command = |index: &usize| self.is_command(&self.words[*index]);
        if let Some(index) = [spare, game].into_iter().find(is_second_command) {
            let word = &self.words[index];
            let mut words = self.replacing(0, word);
            words.remove(index);
            return Some(with_call(format!("`{word}` is a second command, after `{}`", self.words[0]), &words));
        }
        let word = &self.words[spare];
        if !is_game(Path::new(&self.words[game])) {
            let mut words = self.quoted_words();
            words.remove(game);
            let message = format!("there is no game `{}`", self.words[game]);
            let is_only_in_the_way = is_game(Path::new(word)) && nearest(&self.words[game], bundled::games()).is_none();
            return if is_only_in_the_way { Some(with_call(message, &words)) } else { self.misspelt_game(game) };
        }
        let is_mod = bundled::mods().any(|name| name == word) || Path::new(word).exists();
        let as_mod = self.replacing(spare, &format!("--mod {}", quoted(word)));
        is_mod.then(|| with_call(format!("`{word}` comes after the game, and a mod needs `--mod`"), &as_mod))
    }

    /// For `moonbox new`.
    fn wrong_kind_of_pack(&self) -> Option<Fault> {
        let &index = self.operands.get(1)?;
        let word = &self.words[index];
        if KINDS_OF_PACK.contains(&word.as_str()) || word == "help" {
            return None;
        }
        let message = format!("`new` makes a `game` or a `mod`, and `{word}` is neither");
        let rest = &self.operands[2..];
        if let Some(&later) = rest.iter().find(|&&later| KINDS_OF_PACK.contains(&self.words[later].as_str())) {
            let mut words = self.quoted_words();
            words.swap(index, later);
            return Some(with_call(message, &words));
        }
        let usual_kind = if self.words.iter().any(|word| word.starts_with("--for")) { "mod" } else { "game" };
        let replacement = match nearest(word, KINDS_OF_PACK) {
            Some(kind) if rest.is_empty() => format!("{kind} DIR"),
            Some(kind) => kind.to_owned(),
            // The only word is then the folder.
            None if rest.is_empty() => format!("{usual_kind} {}", quoted(word)),
            None => usual_kind.to_owned(),
        };
        Some(with_call(message, &self.replacing(index, &replacement)))
    }

    /// For `moonbox help`.
    fn wrong_topic(&self) -> Option<Fault> {
        let &index = self.operands.get(1)?;
        let word = &self.words[index];
        if self.is_command(word) {
            return None;
        }
        Some(match self.likely_command(word).filter(|command| self.is_command(command)) {
            Some(command) => with_call(format!("there is no command `{word}`"), &self.replacing(index, command)),
            None => self.unknown_command(word),
        })
    }
}
