//! `moonbox new`.

use super::{Failure, Outcome, say};
use crate::fault::{Fault, suggest};
use crate::pack::{Packs, Sources, bundled};
use crate::script::DEFINITIONS;
use clap::{Args, Subcommand};
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// `game` and `mod`, and a mod for each bundled game that has its own.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

const LUARC: &str = r#"{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "coroutine": "disable", "debug": "disable", "io": "disable", "os": "disable" },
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

type Files = BTreeMap<String, Arc<[u8]>>;

fn template(name: &str) -> Option<Files> {
    let file = |file: &include_dir::File| {
        (file.path().file_name().unwrap_or_default().to_string_lossy().into_owned(), file.contents().into())
    };
    TEMPLATES.get_dir(name).map(|dir| dir.files().map(file).collect())
}

/// A path as one word for the shell.
fn word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

/// A new game's folder, so that it is not taken for the bundled game of that name.
fn game_word(dir: &Path) -> String {
    if bundled::is_game(dir) { format!("./{}", word(dir)) } else { word(dir) }
}

pub fn run(options: &Options) -> Outcome {
    let (dir, files, game, packs) = match &options.what {
        What::Game { dir, from: None } => (dir, template("game"), None, game_word(dir)),
        What::Game { dir, from: Some(name) } => {
            let unknown = || {
                Failure::Usage(
                    Fault::new(format!("there is no bundled game `{name}`")).with_help(suggest(name, bundled::games())),
                )
            };
            let name = bundled::games().find(|known| known.eq_ignore_ascii_case(name.trim())).ok_or_else(unknown)?;
            (dir, Some(bundled::game_files(name)), None, game_word(dir))
        }
        What::Mod { dir, game } => {
            let sources = Sources::read(&Packs::new(game))?;
            let name = sources.pack_name(sources.game_pack()).to_owned();
            (
                dir,
                template(&format!("mod-for-{name}")).or_else(|| template("mod")),
                Some(name),
                format!("{} --mod {}", word(game), word(dir)),
            )
        }
    };
    let mut files = files.expect("the templates are embedded");
    // With no name of its own, a pack goes by that of its folder.
    let folder =
        std::path::absolute(dir).unwrap_or_default().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = if game.as_ref() == Some(&folder) {
        format!("name = {}\n", toml::Value::from(format!("{folder}-mod")))
    } else {
        String::new()
    };
    let manifest = format!("{name}version = \"0.1\"\napi = 1\n");
    for (path, text) in [("pack.toml", &manifest[..]), (".luarc.json", LUARC), (".moonbox/moonbox.lua", DEFINITIONS)] {
        files.insert(path.to_owned(), text.as_bytes().into());
    }
    if let Some(taken) = files.keys().map(|path| dir.join(path)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Fault::new(format!("{} is there already, so nothing was written", taken.display()))
            .with_help("name a new folder".to_owned())
            .into());
    }
    for (path, bytes) in files.iter().map(|(path, bytes)| (dir.join(path), bytes)) {
        let written = path
            .parent()
            .into_iter()
            .try_for_each(std::fs::create_dir_all)
            .and_then(|()| std::fs::File::create_new(&path)?.write_all(bytes));
        written.map_err(|error| Fault::new(format!("cannot write {}: {error}", path.display())))?;
    }
    say(format!(
        "Made {}. Edit it while it runs:\n\n  moonbox play {packs}\n  moonbox test {packs}\n  moonbox check {packs}",
        dir.display()
    ));
    Ok(())
}
