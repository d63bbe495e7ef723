//! The small working packs that `moonbox new` and the studio begin with.

use super::Sources;
use super::files::Bytes;
use super::paths::MANIFEST;
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;

/// `game` and `mod`, and a mod for each bundled game that has its own.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

const ABOUT: &str = r#"
# What players see in the menu.
# title = ""
# author = ""
# description = ""
# picture = "cover.png"
"#;

pub type Files = BTreeMap<String, Bytes>;

fn template(name: &str) -> Option<Files> {
    let mut files = Files::new();
    for file in TEMPLATES.get_dir(name)?.files() {
        files.insert(file.path().file_name()?.to_string_lossy().into_owned(), file.contents().into());
    }
    Some(files)
}

pub fn game() -> Files {
    template("game").expect("the templates are embedded")
}

pub fn mod_for(game: &str) -> Files {
    template(&format!("mod-for-{game}")).or_else(|| template("mod")).expect("the templates are embedded")
}

/// Adds the `pack.toml` of a game with an `id`, or of a mod for the `game`. Without a `name`, a pack goes by its folder's.
pub fn with_manifest(mut files: Files, id: Option<String>, name: Option<String>, game: Option<&Sources>) -> Files {
    let id_line = id.map(|id| format!("id = \"{id}\"\n")).unwrap_or_default();
    let name_line = name.map(|name| format!("name = {}\n", toml::Value::from(name))).unwrap_or_default();
    let requirement = game
        .map(|game| toml::Table::from_iter([(game.game_name().to_owned(), game.requirement_for_the_game().into())]));
    let requires_line =
        requirement.map(|table| format!("requires = {}\n", toml::Value::from(table))).unwrap_or_default();
    let manifest = format!("{id_line}{name_line}version = \"0.1\"\napi = 1\n{requires_line}{ABOUT}");
    files.insert(MANIFEST.to_owned(), manifest.as_bytes().into());
    files
}
