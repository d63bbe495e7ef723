//! The tilesets of a map or a template, which share one range of numbers.

use super::document;
use super::element::Element;
use super::properties::Project;
use super::tileset::Tileset;
use crate::fault::Fault;
use crate::formats::map::files::MapFiles;
use crate::limits;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The bits of a tile's number that say how it is flipped.
pub const FLIP_BITS: u32 = 0xf000_0000;

/// By the number of each set's first tile.
pub struct Palette(pub BTreeMap<u32, Rc<Tileset>>);

impl Palette {
    pub fn read(owner: Element, project: &Project, files: &mut MapFiles) -> Result<Self, Fault> {
        let mut sets = BTreeMap::new();
        let mut tiles = 0;
        for entry in owner.all("tileset") {
            let set = match entry.text("source") {
                None => Tileset::read(entry, project, files)?,
                // The editor's own tiles, for its rules.
                Some(path) if path.starts_with(":/") => continue,
                Some(path) => {
                    let file = files.open_from(entry.file, path).map_err(|fault| entry.blame("source", fault))?;
                    let root = document::read(&file, "tileset", files)?;
                    Tileset::read(Element::new(&root, &file), project, files)?
                }
            };
            tiles += set.tiles.len();
            if tiles > limits::IMAGE_FRAMES {
                let message = format!("the tilesets of a map may have {} tiles together", limits::IMAGE_FRAMES);
                return Err(entry.spot().blame(Fault::past_limit(message)));
            }
            sets.insert(entry.needed_whole("firstgid", 1)? as u32, Rc::new(set));
        }
        Ok(Self(sets))
    }

    /// The set that a number is from, and the tile's number in that.
    pub fn find(&self, gid: u32) -> Result<(&Rc<Tileset>, u32), Fault> {
        let gid = gid & !FLIP_BITS;
        let found = self.0.range(..=gid).next_back().map(|(first, set)| (set, gid - first));
        found.filter(|(set, number)| set.tiles.contains_key(number)).ok_or_else(|| {
            Fault::with_a_file(format!("tile {gid} is in none of the tilesets"))
                .with_help("has a tileset's image been made smaller?".to_owned())
        })
    }
}
