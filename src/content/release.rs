//! What a game says about its export: its icon, and which of the designer's tools its players get.

use super::problems::{Fields, Problems};
use super::{Declare, Scopes, Sprite};
use crate::formats::image::{Picture, load_image};
use crate::values::{Checked, Data};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Release {
    pub rewind: bool,
    pub tools: bool,
    pub mods: bool,
}

impl Release {
    /// What a designer has.
    pub const EVERYTHING: Self = Self { rewind: true, tools: true, mods: true };

    pub(super) fn read(game: &Fields) -> Self {
        let Some(table) = game.get("release") else { return Self::default() };
        let fields = game.problems.fields(table, &["rewind", "tools", "mods"]);
        let is_on = |name| fields.flag(name).unwrap_or(false);
        Self { rewind: is_on("rewind"), tools: is_on("tools"), mods: is_on("mods") }
    }
}

/// The first frame of an image file, or of one of the sprites that have `names`.
pub fn read_icon(
    data: &Data,
    names: &[String],
    sprites: &[Sprite],
    scopes: &Scopes,
    problems: &Problems,
) -> Checked<Picture> {
    let name = data.text()?;
    let is_file = name.contains('.') && !names.iter().any(|known| known == name);
    if !is_file {
        return Ok(sprites[scopes.read(Declare::Sprite, names, data)?].frames[0].clone());
    }
    let sources = problems.sources;
    let bytes = sources.asset(sources.pack_at(data.place.pos), name).map_err(|fault| data.problem(fault))?;
    let mut image = load_image(name, &bytes, None).map_err(|fault| data.problem(fault))?;
    Ok(image.frames.swap_remove(0))
}
