//! Lays one declaration and its legend over the draft of its map.

use super::TileKinds;
use crate::collision::{Aabb, Shape, Vec2};
use crate::content::data::{Checked, Problem};
use crate::content::map::draft::{Draft, DraftLayer, DraftObject, DraftTile};
use crate::content::map::layer::{Piece, Pieces};
use crate::content::map::legend::{Known, Legend, TileEntry, spawns_a_type};
use crate::content::map::spawns::{UNDER, Wanted};
use crate::content::map::{Cells, EMPTY, MapLayer, Spawns, Tile, TileShapes, Tilemap};
use crate::content::problems::Fields;
use crate::content::{Data, DataValue, Key, Place};
use crate::fault::{Fault, nearest, suggest};
use crate::pack::folded;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The `z` of the layers that an editor has in front of its entities.
const IN_FRONT: f64 = 1000.0;

/// What an entry of the legend stands for.
enum Meaning<'d> {
    Tile(TileEntry),
    /// With its place among the wanted types.
    Spawn(&'d Data, usize),
}

/// What a cell of the draft becomes.
#[derive(Clone, Copy)]
struct Outcome {
    tile: u32,
    spawn: Option<usize>,
}

pub struct MapBuilder<'a, 'd> {
    fields: &'a Fields<'d>,
    legend: &'a Legend<'d>,
    known: &'a Known<'a>,
    kinds: &'a TileKinds,
    type_names: &'a [String],
    meanings: BTreeMap<Key, Meaning<'d>>,
    tiles: Vec<Tile>,
    by_key: [BTreeMap<Key, u32>; 2],
    /// The shapes of a whole cell, for the size that last wanted them.
    whole_cell: Option<Arc<TileShapes>>,
    wanted: Vec<Wanted<'d>>,
    placed: Vec<(usize, Vec2)>,
    drawn_shapes: Vec<Vec<Shape>>,
}

fn is_same_name(a: &str, b: &str) -> bool {
    folded(a.trim()) == folded(b.trim())
}

impl<'a, 'd> MapBuilder<'a, 'd> {
    pub fn new(
        fields: &'a Fields<'d>,
        legend: &'a Legend<'d>,
        known: &'a Known<'a>,
        kinds: &'a TileKinds,
        type_names: &'a [String],
    ) -> Self {
        let mut wanted = Vec::new();
        let mut meanings = BTreeMap::new();
        for &(ref key, entry) in &legend.entries {
            let meaning = if spawns_a_type(entry) {
                wanted.push(Wanted::Entry(entry));
                Meaning::Spawn(entry, wanted.len() - 1)
            } else {
                Meaning::Tile(TileEntry::read(entry, known, fields.problems))
            };
            meanings.insert(legend.plain(key), meaning);
        }
        let mut builder = Self {
            fields,
            legend,
            known,
            kinds,
            type_names,
            meanings,
            tiles: Vec::new(),
            by_key: Default::default(),
            whole_cell: None,
            wanted,
            placed: Vec::new(),
            drawn_shapes: Vec::new(),
        };
        // The first is the one that empty cells hold.
        builder.add_tile(&DraftTile::default(), false);
        builder
    }

    /// `next_cell` is the first number that no cell of any map has yet.
    pub fn build(
        mut self,
        name: &str,
        draft: Option<Draft>,
        next_cell: &mut u32,
        drawn_shapes: &mut Vec<Vec<Shape>>,
    ) -> (Tilemap, Vec<Wanted<'d>>) {
        self.drawn_shapes = std::mem::take(drawn_shapes);
        let was_read = draft.is_some();
        let Draft { bounds, background, layers: mut drafts, tiles, objects } = draft.unwrap_or_default();
        let mut are_solid = vec![false; drafts.len()];
        if was_read {
            self.report_slips(&tiles, &objects);
            self.fields.read("solid", |names| mark_solid(names, &drafts, &mut are_solid));
        }
        self.fill_grids(&mut drafts, &are_solid, &tiles);
        self.place_objects(&mut drafts, &are_solid, objects);
        if was_read {
            self.fields.read("layers", |changes| self.change_looks(changes, &mut drafts));
        }

        let layers = drafts.into_iter().zip(are_solid);
        let layers = layers.map(|(draft, is_solid)| self.finish_layer(draft, is_solid, next_cell)).collect();
        *drawn_shapes = self.drawn_shapes;
        let spawns = Spawns { members: Vec::new(), placed: self.placed };
        let map = Tilemap {
            name: name.to_owned(),
            bounds,
            background,
            layers,
            tiles: self.tiles,
            by_key: self.by_key,
            spawns,
        };
        (map, self.wanted)
    }

    fn meaning_of(&self, keys: impl Iterator<Item = Key>) -> Option<&Meaning<'d>> {
        // A number names one tile, and a class may name many, so the number has the last word.
        keys.filter_map(|key| self.meanings.get(&self.legend.plain(&key))).last()
    }

    /// The levels of a game often share one legend, so only an unused key that looks like a slip gets a warning.
    fn report_slips(&self, tiles: &[DraftTile], objects: &[DraftObject]) {
        if self.legend.is_of_characters || self.legend.entries.is_empty() {
            return;
        }
        let names = tiles.iter().flat_map(|tile| &tile.name).chain(objects.iter().map(|object| &object.class));
        let names: BTreeSet<&String> = names.collect();
        for (key, entry) in &self.legend.entries {
            let Key::Text(name) = key else { continue };
            if let Some(close) = nearest(name, &names)
                && !is_same_name(close, name)
                && self.meaning_of([Key::named(close)].into_iter()).is_none()
            {
                let fault = Fault::new(format!("no tile or object of this map is called `{name}`"));
                self.fields.problems.add(entry.problem(fault.with_help(format!("did you mean `{close}`?")).warning()));
            }
        }
    }

    /// Adds a tile as it is in a layer that is solid or not, and gives its number.
    fn add_tile(&mut self, draft: &DraftTile, is_in_solid_layer: bool) -> u32 {
        let nothing = TileEntry::default();
        let mut drawn_shapes = std::mem::take(&mut self.drawn_shapes);
        let entry = match self.meaning_of(draft.keys()) {
            Some(Meaning::Tile(entry)) => entry,
            _ => &nothing,
        };
        let layer_named = |name: &str| self.known.layers.iter().position(|layer| layer == name);
        let own_layer = draft.properties.get("layer").and_then(|layer| layer_named(layer.text().ok()?));
        let layer = match entry.is_solid {
            Some(true) => self.kinds.solid_layer,
            Some(false) => entry.layer,
            None => entry.layer.or(own_layer).or(self.kinds.solid_layer.filter(|_| is_in_solid_layer)),
        };
        if self.kinds.solid_layer.is_none() && entry.is_solid.unwrap_or(is_in_solid_layer) {
            self.fields
                .problems
                .add(self.fields.whole.error("solid tiles need the layer `solid`, but a type has that name"));
        }
        let mut properties = draft.properties.clone();
        if !entry.properties.is_empty() {
            Arc::make_mut(&mut properties).extend(entry.properties.clone());
        }
        let one_way = ["one_way", "oneway", "one-way"].into_iter().find_map(|name| properties.get(name));
        let mut tile = Tile {
            key: draft.keys().next().unwrap_or(Key::Int(0)),
            kind: self.kinds.of(layer),
            shapes: layer.and_then(|_| entry.shapes_of(draft)),
            is_one_way: entry.is_one_way.unwrap_or(one_way.is_some_and(|flag| !flag.is_false())),
            damage: entry.damage.or_else(|| properties.get("damage")?.number().ok()),
            art: entry.art_of(draft, self.known.sprites, &mut drawn_shapes),
            properties,
        };
        self.drawn_shapes = drawn_shapes;
        if layer.is_some() && tile.shapes.is_none() {
            self.whole_cell.take_if(|shapes| shapes.hitbox.extent().max != draft.size);
            let whole = || TileShapes::untagged(vec![Shape::Rect { corner: Vec2::ZERO, size: draft.size }]);
            self.whole_cell = self.whole_cell.take().or_else(whole);
            tile.shapes = self.whole_cell.clone();
        }
        self.tiles.push(tile);
        self.tiles.len() as u32 - 1
    }

    /// What each number in the draft's cells becomes. All tiles are made, since a script may put any in a cell.
    fn outcomes(&mut self, drafts: &[DraftTile], is_solid: bool) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome { tile: EMPTY, spawn: None }];
        let mut spawning = Vec::new();
        for draft in drafts {
            if let Some(&Meaning::Spawn(entry, wanted)) = self.meaning_of(draft.keys()) {
                spawning.push((outcomes.len(), entry));
                outcomes.push(Outcome { tile: EMPTY, spawn: Some(wanted) });
                continue;
            }
            let tile = self.add_tile(draft, is_solid);
            for key in draft.keys() {
                self.by_key[usize::from(is_solid)].entry(key).or_insert(tile);
            }
            outcomes.push(Outcome { tile, spawn: None });
        }
        for (index, entry) in spawning {
            let Some(under) = entry.as_table().and_then(|table| table.get_if_set(UNDER)) else { continue };
            let key = match under.value {
                DataValue::Int(number) if !self.legend.is_of_characters => Key::Int(number),
                DataValue::Int(digit) => Key::Text(digit.to_string()),
                _ => Key::named(under.text().unwrap_or_default()),
            };
            match self.by_key[usize::from(is_solid)].get(&key) {
                Some(&tile) => outcomes[index].tile = tile,
                None => self.fields.problems.add(under.expected("the key of a tile")),
            }
        }
        outcomes
    }

    fn fill_grids(&mut self, layers: &mut [DraftLayer], are_solid: &[bool], drafts: &[DraftTile]) {
        let mut outcomes: [Option<Vec<Outcome>>; 2] = [None, None];
        for (layer, &is_solid) in layers.iter_mut().zip(are_solid) {
            let Some(&grid) = layer.cells.grid() else { continue };
            let outcomes = outcomes[usize::from(is_solid)].get_or_insert_with(|| self.outcomes(drafts, is_solid));
            for (index, cell) in layer.cells.tiles_mut().iter_mut().enumerate() {
                let Outcome { tile, spawn } = outcomes[*cell as usize];
                *cell = tile;
                if let Some(wanted) = spawn {
                    self.placed.push((wanted, grid.area_of(index).min));
                }
            }
        }
    }

    fn type_named(&self, class: &str) -> Option<usize> {
        let exact = self.type_names.iter().position(|name| name == class);
        exact.or_else(|| self.type_names.iter().position(|name| is_same_name(name, class)))
    }

    fn place_objects(&mut self, layers: &mut [DraftLayer], are_solid: &[bool], objects: Vec<DraftObject>) {
        let mut loose: BTreeMap<usize, (Vec<Aabb>, Vec<u32>)> = BTreeMap::new();
        let mut types_by_class: BTreeMap<String, Option<usize>> = BTreeMap::new();
        let mut last_spawning_layer = None;
        for mut object in objects {
            let meaning = self.meaning_of([Key::named(&object.class)].into_iter());
            let is_a_tile = matches!(meaning, Some(Meaning::Tile(_))) || are_solid[object.layer];
            let spawned = match meaning {
                Some(&Meaning::Spawn(entry, _)) => Some(Ok(entry)),
                Some(Meaning::Tile(_)) => None,
                None => types_by_class
                    .entry(object.class.clone())
                    .or_insert_with(|| {
                        self.type_named(&object.class).or_else(|| self.warn_of_class(&object, is_a_tile))
                    })
                    .map(Err),
            };
            if let Some(spawned) = spawned {
                last_spawning_layer = Some(object.layer);
                self.placed.push((self.wanted.len(), object.position));
                self.wanted.push(Wanted::Object(Box::new(object), spawned));
                continue;
            }
            layers[object.layer].pieces.extend(object.art.take().map(|art| Piece { art, cell: None }));
            if is_a_tile && let Some((area, draft)) = as_tile(&object) {
                let (areas, tiles) = loose.entry(object.layer).or_default();
                let tile = self.add_tile(&draft, are_solid[object.layer]);
                let shapes = self.tiles[tile as usize].shapes.as_ref();
                let reach = shapes.map_or(area.min, |shapes| area.min + shapes.hitbox.extent().max);
                areas.push(Aabb { min: area.min, max: area.max.max(reach) });
                tiles.push(tile);
            }
        }
        for (layer, (areas, tiles)) in loose {
            layers[layer].cells = Cells::loose(areas, tiles);
        }
        for layer in layers.iter_mut().skip(last_spawning_layer.map_or(usize::MAX, |last| last + 1)) {
            layer.look.z = IN_FRONT;
        }
    }

    /// Gives no type. A shape that becomes a tile has its class as its key, so that need name none.
    fn warn_of_class(&self, object: &DraftObject, is_a_tile: bool) -> Option<usize> {
        let class = &object.class;
        if !class.is_empty() && !is_a_tile {
            let fault = Fault::new(format!("the class `{class}` names no type, so nothing is spawned for it"));
            let fault = object.spot.blame(fault.with_help(suggest(class, self.type_names)).warning());
            self.fields.problems.add(Problem { fault, place: Place::default() });
        }
        None
    }

    /// `layers = { Clouds = { parallax = 0.5 } }`.
    fn change_looks(&self, changes: &Data, layers: &mut [DraftLayer]) -> Checked<()> {
        for (name, change) in changes.entries()?.into_iter().filter(|(_, change)| !change.is_false()) {
            let fields = self.fields.problems.fields(change, &["z", "parallax", "visible"]);
            let z = fields.read("z", Data::number);
            let parallax = fields.read("parallax", |data| match data.as_table() {
                Some(_) => data.pair(Data::number),
                None => Ok([data.number()?; 2]),
            });
            let is_visible = fields.flag("visible");
            for index in layers_named(name, change, layers)? {
                let look = &mut layers[index].look;
                look.z = z.unwrap_or(look.z) + 0.0;
                look.parallax = parallax.map_or(look.parallax, |[x, y]| Vec2::new(x, y));
                look.is_visible = is_visible.unwrap_or(look.is_visible);
            }
        }
        Ok(())
    }

    fn finish_layer(&self, draft: DraftLayer, is_solid: bool, next_cell: &mut u32) -> MapLayer {
        let DraftLayer { name, cells, pieces, look, .. } = draft;
        let first_cell = *next_cell;
        *next_cell = next_cell.saturating_add(cells.tiles().len() as u32);
        let mut shape_reach = None;
        let mut art_reach = Aabb::default();
        let mut add = |tile: &Tile| {
            if let Some(extent) = tile.shapes.as_ref().map(|shapes| shapes.hitbox.extent()) {
                shape_reach = Some(shape_reach.map_or(extent, |reach: Aabb| reach.union(extent)));
            }
            art_reach = tile.art.iter().fold(art_reach, |reach, art| reach.union(art.placing.bounds()));
        };
        // What the cells hold, and whatever a script may put in them.
        let mut is_possible = vec![false; self.tiles.len()];
        let by_key = self.by_key[usize::from(is_solid)].values().filter(|_| cells.grid().is_some());
        for &tile in cells.tiles().iter().chain(by_key) {
            is_possible[tile as usize] = true;
        }
        for (tile, _) in self.tiles.iter().zip(is_possible).filter(|&(_, is_possible)| is_possible) {
            add(tile);
        }
        MapLayer { name, first_cell, cells, is_solid, shape_reach, art_reach, pieces: Pieces::new(pieces), look }
    }
}

/// An object's shapes as a tile of their own, with the box around them as its cell.
fn as_tile(object: &DraftObject) -> Option<(Aabb, DraftTile)> {
    let area = TileShapes::untagged(object.shapes.clone())?.hitbox.extent();
    let tile = DraftTile {
        name: Some(object.class.clone()),
        size: area.size(),
        shapes: object.shapes.iter().map(|shape| shape.mapped(|point| point - area.min)).collect(),
        properties: Arc::new(object.fields.clone()),
        ..DraftTile::default()
    };
    Some((area, tile))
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

fn mark_solid(names: &Data, layers: &[DraftLayer], are_solid: &mut [bool]) -> Checked<()> {
    for name in names.items()? {
        for index in layers_named(name.text()?, name, layers)? {
            are_solid[index] = true;
        }
    }
    Ok(())
}
