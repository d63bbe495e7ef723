//! What a declaration and an editor say of whole layers.

use crate::collision::Vec2;
use crate::content::problems::Problems;
use crate::fault::{Fault, suggest};
use crate::formats::map::{DraftLayer, DraftTile, Properties};
use crate::pack::folded;
use crate::values::{Checked, Data};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The properties that Moonbox itself goes by.
const ACTING: [&str; 3] = ["one_way", "layer", "damage"];

pub fn is_same_name(a: &str, b: &str) -> bool {
    folded(a.trim()) == folded(b.trim())
}

/// One of the [`ACTING`] properties, also as `OneWay` or `One-way`.
pub fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a Data> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| !"_- ".contains(*letter)).map(|letter| letter.to_ascii_lowercase())
    }
    let alike = || properties.iter().find(|(own, _)| letters(own).eq(letters(name))).map(|(_, value)| value);
    properties.get(name).or_else(alike)
}

/// What a layer does to the tiles in it.
#[derive(Clone, Default, PartialEq)]
pub struct Sort {
    pub is_solid: bool,
    acting: Vec<(&'static str, Data)>,
}

impl Sort {
    pub fn of(layer: &DraftLayer, is_solid: bool) -> Self {
        let given = |name| Some((name, property(&layer.properties, name)?.clone()));
        Self { is_solid, acting: ACTING.into_iter().filter_map(given).collect() }
    }

    /// A tile's properties, with those of the layer that it lacks.
    pub fn properties_of(&self, tile: &DraftTile) -> Arc<Properties> {
        let mut properties = tile.properties.clone();
        for (name, value) in self.acting.iter().filter(|(name, _)| property(&tile.properties, name).is_none()) {
            Arc::make_mut(&mut properties).insert((*name).to_owned(), value.clone());
        }
        properties
    }
}

/// `layers = { Clouds = { parallax = 0.5 } }`.
pub fn change_looks(changes: &Data, layers: &mut [DraftLayer], problems: &Problems) -> Checked<()> {
    for (name, change) in changes.entries()?.into_iter().filter(|(_, change)| !change.is_false()) {
        let fields = problems.fields(change, &["z", "parallax", "visible"]);
        let z = fields.read("z", Data::number);
        let parallax = fields.read("parallax", |data| match data.as_table() {
            Some(_) => data.pair(Data::number),
            None => Ok([data.number()?; 2]),
        });
        let is_visible = fields.flag("visible");
        for index in layers_named(name, change, layers)? {
            let look = &mut layers[index].look;
            look.z = z.unwrap_or(look.z) + 0.0;
            look.is_visible = is_visible.unwrap_or(look.is_visible);
            if let Some([x, y]) = parallax {
                look.parallax = Vec2::new(x, y);
                look.parallax_rule = None;
            }
        }
    }
    Ok(())
}

/// The layers of this name, and those in a group of this name.
fn layers_named(name: &str, given_at: &Data, layers: &[DraftLayer]) -> Checked<Vec<usize>> {
    fn names_of(layer: &DraftLayer) -> impl Iterator<Item = &String> {
        layer.groups.iter().chain([&layer.name])
    }
    let found: Vec<usize> =
        (0..layers.len()).filter(|&index| names_of(&layers[index]).any(|own| is_same_name(own, name))).collect();
    if found.is_empty() {
        let known: BTreeSet<&String> = layers.iter().flat_map(names_of).collect();
        let fault = Fault::new(format!("the map has no layer `{name}`")).about(name);
        return Err(given_at.problem(fault.with_help(suggest(name, known))));
    }
    Ok(found)
}

pub fn mark_solid(names: &Data, layers: &[DraftLayer], are_solid: &mut [bool]) -> Checked<()> {
    for name in names.items()? {
        for index in layers_named(name.text()?, name, layers)? {
            are_solid[index] = true;
        }
    }
    Ok(())
}
