//! The studio, as a static site or served on a folder. Its page is `web/studio`, and learns of its game from
//! `project.json`.

mod folder;
mod server;

pub use server::Server;

use super::names;
use crate::fault::Fault;
use crate::pack::templates::{self, Files};
use crate::pack::{Identity, bundled, harmless};
use crate::runtime::Game;
use crate::script::definitions;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

pub const PROJECT: &str = "project.json";

/// What every studio is told. The `Project` of `web/studio/project.js` has the rest.
fn project(title: &str, identity: &Identity) -> Json {
    json!({ "title": title, "identity": identity, "data_folders": names::of_data(identity), "api": definitions() })
}

fn pack_json(name: &str, files: &Files) -> Json {
    let in_base64 = files.iter().map(|(path, bytes)| json!([path, BASE64_STANDARD.encode(bytes)]));
    json!({ "name": name, "files": in_base64.collect::<Json>() })
}

/// With the files that the game uses, and with mods to begin from.
pub fn static_project(game: &Game, identity: &Identity) -> Result<Vec<u8>, Fault> {
    let sources = game.sources();
    let wanted = game.requirable_scripts();
    let mut order: Vec<usize> = (0..sources.pack_names().count()).collect();
    order.sort_by_key(|&pack| pack != sources.game_pack());
    let of_pack = |pack| Ok(pack_json(&harmless(sources.pack_name(pack)), &sources.used_files(pack, &wanted)?));
    let of_mod = |name, files| pack_json(name, &templates::with_manifest(files, None, None, Some(sources)));
    let is_loaded = |name: &&str| sources.pack_names().any(|loaded| loaded == *name);
    let examples = bundled::mods_for(sources.game_name()).into_iter().filter(|name| !is_loaded(name));

    let mut project = project(&game.content.game.title, identity);
    project["packs"] = order.into_iter().map(of_pack).collect::<Result<_, Fault>>()?;
    project["starter"] = of_mod("my-mod", templates::mod_for(sources.game_name()));
    project["examples"] = examples.map(|name| of_mod(name, bundled::mod_files(name))).collect();
    Ok(project.to_string().into_bytes())
}

/// Whether a `project.json` is that of a game. `None` if it is none at all.
pub fn is_project_of(bytes: &[u8], identity: &Identity) -> Option<bool> {
    let project: Json = serde_json::from_slice(bytes).ok()?;
    let own = project["data_folders"][0].as_str()?;
    Some(names::of_data(identity).iter().any(|name| name == own))
}
