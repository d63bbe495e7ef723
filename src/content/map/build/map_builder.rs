//! Lays one declaration and its legend over the draft of its map.

use super::layers::{Sort, change_looks, is_same_name, mark_solid, property};
use super::{TileKinds, text_map};
use crate::collision::{Aabb, Shape, Vec2};
use crate::content::map::layer::Pieces;
use crate::content::map::legend::{Known, Legend, TileEntry, spawns_a_type};
use crate::content::map::spawns::{UNDER, Wanted, is_centred};
use crate::content::map::{MapLayer, Spawns, Tile, TileShapes, Tilemap};
use crate::content::problems::Fields;
use crate::fault::{Fault, nearest, shorten, suggest};
use crate::formats::map::{Draft, DraftLayer, DraftObject, DraftTile, EMPTY, FilePosition, Properties, Warnings};
use crate::values::{Data, DataValue, Key};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What an entry of the legend stands for.
pub enum Meaning<'d> {
    Tile(TileEntry),
    /// With its place among the wanted types.
    Spawn(&'d Data, usize),
}

/// What a cell of the draft becomes.
#[derive(Clone, Copy)]
struct Outcome {
    tile: u32,
    /// With how far from the cell's top left it goes.
    spawn: Option<(usize, Vec2)>,
}

pub struct MapBuilder<'a, 'd> {
    fields: &'a Fields<'d>,
    legend: &'a Legend<'d>,
    known: &'a Known<'a>,
    kinds: &'a TileKinds,
    pub(super) type_names: &'a [String],
    meanings: BTreeMap<Key, Meaning<'d>>,
    pub(super) tiles: Vec<Tile>,
    /// The different sorts of layer, and the tiles of each.
    pub(super) sorts: Vec<Sort>,
    by_key: Vec<BTreeMap<Key, u32>>,
    /// The shapes of a whole cell, for the size that last wanted them.
    whole_cell: Option<Arc<TileShapes>>,
    pub(super) wanted: Vec<Wanted<'d>>,
    pub(super) placed: Vec<(usize, Vec2)>,
    drawn_shapes: Vec<Vec<Shape>>,
    pub(super) warnings: Warnings,
    /// Some place in the map's file, for what has none of its own.
    pub(super) first_spot: Option<FilePosition>,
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
            sorts: vec![Sort::default()],
            by_key: vec![BTreeMap::new()],
            whole_cell: None,
            wanted,
            placed: Vec::new(),
            drawn_shapes: Vec::new(),
            warnings: Warnings::default(),
            first_spot: None,
        };
        // The first is the one that empty cells hold.
        builder.add_tile(&DraftTile::default(), 0);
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
        let Draft { bounds, background, layers: mut drafts, tiles, objects, properties } = draft.unwrap_or_default();
        self.first_spot = drafts.iter().find_map(|layer| layer.spot.clone());
        let mut are_solid = vec![false; drafts.len()];
        if was_read {
            self.report_slips(&tiles, &objects);
            self.fields.read("solid", |names| mark_solid(names, &drafts, &mut are_solid));
        }
        let sorts = drafts.iter().zip(are_solid).map(|(layer, is_solid)| self.number_of(Sort::of(layer, is_solid)));
        let sorts: Vec<usize> = sorts.collect();
        self.fill_grids(&mut drafts, &sorts, &tiles);
        let first_object = self.wanted.len();
        self.place_objects(&mut drafts, &sorts, objects);
        if was_read {
            self.fields.read("layers", |changes| change_looks(changes, &mut drafts, self.fields.problems));
        }
        self.hand_down_looks(&drafts, first_object);
        self.fields.problems.add_all(self.warnings.take());

        let layers = drafts.into_iter().zip(sorts);
        let layers = layers.map(|(draft, sort)| self.finish_layer(draft, sort, next_cell)).collect();
        *drawn_shapes = self.drawn_shapes;
        let spawns = Spawns { placed: self.placed, ..Spawns::default() };
        let map = Tilemap {
            name: name.to_owned(),
            bounds,
            background,
            layers,
            tiles: self.tiles,
            by_key: self.by_key,
            spawns,
            properties,
            text: text_map(self.fields, self.legend),
        };
        (map, self.wanted)
    }

    fn number_of(&mut self, sort: Sort) -> usize {
        self.sorts.iter().position(|known| *known == sort).unwrap_or_else(|| {
            self.sorts.push(sort);
            self.by_key.push(BTreeMap::new());
            self.sorts.len() - 1
        })
    }

    pub(super) fn meaning_of(&self, keys: impl Iterator<Item = Key>) -> Option<&Meaning<'d>> {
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

    /// The layer that a tile's properties put it in.
    fn layer_by(&mut self, properties: &Properties, spot: Option<&FilePosition>) -> Option<usize> {
        let name = property(properties, "layer")?.text().ok().filter(|name| !name.is_empty())?;
        let layer = self.known.layers.iter().position(|layer| layer == name);
        if layer.is_none()
            && let Some(spot) = spot.or(self.first_spot.as_ref())
        {
            let fault = Fault::new(format!("the property `layer` is `{}`, which names no layer", shorten(name, 80)));
            self.warnings.add(spot, fault.with_help(suggest(name, self.known.layers)));
        }
        layer
    }

    /// Adds a tile as it is in some sort of layer, and gives its number.
    pub(super) fn add_tile(&mut self, draft: &DraftTile, sort: usize) -> u32 {
        let is_in_solid_layer = self.sorts[sort].is_solid;
        let mut properties = self.sorts[sort].properties_of(draft);
        let own_layer = self.layer_by(&properties, draft.spot.as_ref());
        let nothing = TileEntry::default();
        let mut drawn_shapes = std::mem::take(&mut self.drawn_shapes);
        let entry = match self.meaning_of(draft.keys()) {
            Some(Meaning::Tile(entry)) => entry,
            _ => &nothing,
        };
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
        if !entry.properties.is_empty() {
            Arc::make_mut(&mut properties).extend(entry.properties.clone());
        }
        let one_way = property(&properties, "one_way");
        let mut tile = Tile {
            key: draft.keys().next().unwrap_or(Key::Int(0)),
            kind: self.kinds.of(layer),
            shapes: layer.and_then(|_| entry.shapes_of(draft)),
            is_one_way: entry.is_one_way.unwrap_or(one_way.is_some_and(|flag| !flag.is_false())),
            damage: entry.damage.or_else(|| property(&properties, "damage")?.number().ok()),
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
    fn outcomes(&mut self, drafts: &[DraftTile], sort: usize) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome { tile: EMPTY, spawn: None }];
        let mut spawning = Vec::new();
        for draft in drafts {
            if let Some(&Meaning::Spawn(entry, wanted)) = self.meaning_of(draft.keys()) {
                spawning.push((outcomes.len(), entry));
                let (wanted, offset) = self.spawn_of_cell(draft, entry, wanted);
                let offset = if is_centred(entry) { draft.size * 0.5 } else { offset };
                outcomes.push(Outcome { tile: EMPTY, spawn: Some((wanted, offset)) });
                continue;
            }
            let tile = match draft.same_as {
                Some(earlier) => outcomes[earlier as usize].tile,
                None => self.add_tile(draft, sort),
            };
            for key in draft.keys() {
                self.by_key[sort].entry(key).or_insert(tile);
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
            match self.by_key[sort].get(&key) {
                Some(&tile) => outcomes[index].tile = tile,
                None => self.fields.problems.add(under.expected("the key of a tile")),
            }
        }
        outcomes
    }

    fn fill_grids(&mut self, layers: &mut [DraftLayer], sorts: &[usize], drafts: &[DraftTile]) {
        let mut outcomes = BTreeMap::new();
        for (layer, &sort) in layers.iter_mut().zip(sorts) {
            // The load then fails, and more sorts would only take more memory.
            if self.tiles.len() > crate::limits::MAP_TILES {
                return;
            }
            let Some(&grid) = layer.cells.grid() else { continue };
            let outcomes = outcomes.entry(sort).or_insert_with(|| self.outcomes(drafts, sort));
            for (index, cell) in layer.cells.tiles_mut().iter_mut().enumerate() {
                let Outcome { tile, spawn } = outcomes[*cell as usize];
                *cell = tile;
                if let Some((wanted, offset)) = spawn {
                    self.placed.push((wanted, grid.area_of(index).min + offset));
                }
            }
        }
    }

    fn finish_layer(&self, draft: DraftLayer, sort: usize, next_cell: &mut u32) -> MapLayer {
        let DraftLayer { name, cells, pieces, look, properties, objects, .. } = draft;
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
        let by_key = self.by_key[sort].values().filter(|_| cells.grid().is_some());
        for &tile in cells.tiles().iter().chain(by_key) {
            is_possible[tile as usize] = true;
        }
        for (tile, _) in self.tiles.iter().zip(is_possible).filter(|&(_, is_possible)| is_possible) {
            add(tile);
        }
        let (is_solid, pieces) = (self.sorts[sort].is_solid, Pieces::new(pieces));
        MapLayer { name, first_cell, cells, is_solid, sort, properties, objects, shape_reach, art_reach, pieces, look }
    }
}
