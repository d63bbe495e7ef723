//! `moonbox new`.

use super::outcome::{Failure, Outcome, print};
use crate::fault::{Fault, suggest};
use crate::pack::templates::{self, Files};
use crate::pack::{NEW_GAME, Packs, Sources, bundled};
use crate::script::definitions;
use crate::system::random_number;
use clap::{Args, Subcommand};
use std::io::Write;
use std::path::{Path, PathBuf};

const LUARC: &str = r#"{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "debug": "disable", "io": "disable", "os": "disable" },
  "workspace.library": [".moonbox"]
}
"#;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    /// A small game, or a copy of a bundled one
    Game {
        dir: PathBuf,
        /// The bundled game to copy
        #[arg(long, value_name = "GAME")]
        from: Option<String>,
    },
    /// A small mod
    Mod {
        dir: PathBuf,
        /// The game that it is for: a bundled name or a path
        #[arg(long = "for", value_name = "GAME", default_value = bundled::DEFAULT_GAME)]
        game: PathBuf,
    },
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path as one word for the shell.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

/// What is to be written, before the files for the editor.
struct NewPack<'a> {
    dir: &'a Path,
    files: Files,
    /// The arguments that play it.
    arguments: String,
}

fn new_game<'a>(dir: &'a Path, from: Option<&str>) -> Result<NewPack<'a>, Failure> {
    let files = match from {
        None => templates::game(),
        Some(name) => {
            let Some(known) = bundled::games().find(|known| known.eq_ignore_ascii_case(name.trim())) else {
                let fault = Fault::new(format!("there is no bundled game `{name}`"));
                return Err(Failure::Usage(fault.with_help(suggest(name, bundled::games()))));
            };
            bundled::game_files(known)
        }
    };
    // The folder must not be taken for the bundled game of that name.
    let prefix = if bundled::is_game(dir) { "./" } else { "" };
    let id = format!("{NEW_GAME}{:016x}", random_number());
    let files = templates::with_manifest(files, Some(id), None, None);
    Ok(NewPack { dir, files, arguments: format!("{prefix}{}", shell_word(dir)) })
}

fn new_mod<'a>(dir: &'a Path, game: &Path) -> Result<NewPack<'a>, Failure> {
    let sources = Sources::read(&Packs::new(game).with_implied_game()?)?;
    let game_name = sources.game_name();
    let folder = file_name(&std::path::absolute(dir).unwrap_or_default());
    let name = (folder == game_name).then(|| format!("{folder}-mod"));
    let files = templates::with_manifest(templates::mod_for(game_name), None, name, Some(&sources));
    Ok(NewPack { dir, files, arguments: format!("{} --mod {}", shell_word(game), shell_word(dir)) })
}

fn write_new_file(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    std::fs::File::create_new(path)?.write_all(bytes)
}

/// Writes nothing if any of the files is there already.
fn write_all(dir: &Path, files: &Files) -> Result<(), Fault> {
    if let Some(taken) = files.keys().map(|name| dir.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        let fault = Fault::with_a_file(format!("{} is there already, so nothing was written", taken.display()));
        return Err(fault.with_help("name a new folder".to_owned()));
    }
    for (name, bytes) in files {
        let path = dir.join(name);
        write_new_file(&path, bytes)
            .map_err(|error| Fault::with_a_file(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(())
}

pub fn run(options: &Options) -> Outcome {
    let NewPack { dir, mut files, arguments } = match &options.what {
        What::Game { dir, from } => new_game(dir, from.as_deref())?,
        What::Mod { dir, game } => new_mod(dir, game)?,
    };
    files.insert(".luarc.json".to_owned(), LUARC.as_bytes().into());
    files.insert(".moonbox/moonbox.lua".to_owned(), definitions().as_bytes().into());
    write_all(dir, &files)?;
    let commands = ["play", "test", "check"].map(|command| format!("  moonbox {command} {arguments}"));
    print(format!("Made {}. Edit it while it runs:\n\n{}", dir.display(), commands.join("\n")))?;
    Ok(())
}
