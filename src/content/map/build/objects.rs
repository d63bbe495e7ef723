//! What becomes of an editor's objects: entities, solid shapes, pictures, or tables that scripts can read.

use super::layers::is_same_name;
use super::map_builder::{MapBuilder, Meaning};
use crate::collision::{Aabb, Vec2};
use crate::content::map::TileShapes;
use crate::content::map::spawns::{Wanted, is_centred};
use crate::fault::{Fault, shorten, suggest};
use crate::formats::map::{
    Cells, DraftLayer, DraftObject, DraftTile, Flips, Piece, number_data, table_data, text_data,
};
use crate::values::{Data, Key};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The `z` of the layers that an editor has in front of its entities.
const IN_FRONT: f64 = 1000.0;

/// From an object's position.
fn middle_of(object: &DraftObject) -> Vec2 {
    let side = |name: &str| object.offered.get(name).and_then(|side| side.number().ok()).unwrap_or(0.0);
    (Vec2::new(side("w"), side("h")) * 0.5).turned(Vec2::from_degrees(object.angle))
}

impl<'d> MapBuilder<'_, 'd> {
    /// `sorts` has that of each layer.
    pub(super) fn place_objects(&mut self, layers: &mut [DraftLayer], sorts: &[usize], objects: Vec<DraftObject>) {
        let mut loose: BTreeMap<usize, (Vec<Aabb>, Vec<u32>)> = BTreeMap::new();
        let mut types_by_class: BTreeMap<String, Option<usize>> = BTreeMap::new();
        let mut last_spawning_layer = None;
        for object in objects {
            let sort = sorts[object.layer];
            let meaning = self.meaning_of([Key::named(&object.class)].into_iter());
            let is_a_tile = matches!(meaning, Some(Meaning::Tile(_))) || self.sorts[sort].is_solid;
            let spawned = match meaning {
                Some(&Meaning::Spawn(entry, _)) => Some(Ok(entry)),
                Some(Meaning::Tile(_)) => None,
                None => types_by_class
                    .entry(object.class.clone())
                    .or_insert_with(|| self.type_for(&object, is_a_tile))
                    .map(Err),
            };
            if let Some(spawned) = spawned {
                last_spawning_layer = Some(object.layer);
                let offset = if spawned.is_ok_and(is_centred) { middle_of(&object) } else { Vec2::ZERO };
                self.placed.push((self.wanted.len(), object.position + offset));
                self.wanted.push(Wanted::Object(Box::new(object), spawned));
                continue;
            }
            if is_a_tile && let Some((area, tile)) = self.as_tile(&object, sort) {
                let (areas, tiles) = loose.entry(object.layer).or_default();
                areas.push(area);
                tiles.push(tile);
            }
            self.leave_in_layer(&mut layers[object.layer], object);
        }
        for (layer, (areas, tiles)) in loose {
            layers[layer].cells = Cells::loose(areas, tiles);
        }
        for layer in layers.iter_mut().skip(last_spawning_layer.map_or(usize::MAX, |last| last + 1)) {
            layer.look.z = IN_FRONT;
        }
    }

    /// A shape that becomes a tile has its class as its key, so that need name no type.
    fn type_for(&mut self, object: &DraftObject, is_a_tile: bool) -> Option<usize> {
        let class = &object.class;
        let exact = self.type_names.iter().position(|name| name == class);
        let found = exact.or_else(|| self.type_names.iter().position(|name| is_same_name(name, class)));
        if found.is_none() && !class.is_empty() && !is_a_tile {
            let fault = Fault::new(format!("the class `{class}` names no type, so nothing is spawned for it"));
            self.warnings.add(&object.spot, fault.with_help(suggest(class, self.type_names)));
        }
        found
    }

    /// An object's shapes as a tile of their own, with the box around them as its cell.
    fn as_tile(&mut self, object: &DraftObject, sort: usize) -> Option<(Aabb, u32)> {
        let Some(shapes) = TileShapes::untagged(object.shapes.clone()) else {
            self.warnings.add(&object.spot, Fault::new("this object has no shape, so nothing can meet it"));
            return None;
        };
        let area = shapes.hitbox.extent();
        let draft = DraftTile {
            name: Some(object.class.clone()),
            size: area.size(),
            shapes: object.shapes.iter().map(|shape| shape.mapped(|point| point - area.min)).collect(),
            properties: Arc::new(object.fields()),
            spot: Some(object.spot.clone()),
            ..DraftTile::default()
        };
        let tile = self.add_tile(&draft, sort);
        let shapes = self.tiles[tile as usize].shapes.as_ref();
        let reach = shapes.map_or(area.min, |shapes| area.min + shapes.hitbox.extent().max);
        Some((Aabb { min: area.min, max: area.max.max(reach) }, tile))
    }

    fn leave_in_layer(&mut self, layer: &mut DraftLayer, object: DraftObject) {
        if object.offered.contains_key("text") && object.is_visible && layer.look.is_visible {
            let help = "draw it from world:objects, or give it a class whose type has `text` in its `state`";
            self.warnings.add(&object.spot, Fault::new("a text object is not drawn").with_help(help.to_owned()));
        }
        let Vec2 { x, y } = object.position;
        let place = [("class", text_data(&object.class)), ("x", number_data(x)), ("y", number_data(y))];
        let place = place.map(|(name, value)| (name.to_owned(), value));
        layer.objects.push(table_data(object.offered.clone().into_iter().chain(place).chain(object.fields())));
        if object.is_visible {
            layer.pieces.extend(object.art.into_iter().map(|art| Piece { art, cell: None }));
        }
    }

    /// Call once the layers have their last look. What their objects spawn takes that on, as far as an entity can.
    pub(super) fn hand_down_looks(&mut self, layers: &[DraftLayer], first_object: usize) {
        for wanted in &mut self.wanted[first_object..] {
            let Wanted::Object(object, _) = wanted else { continue };
            let DraftLayer { name, look, spot, .. } = &layers[object.layer];
            object.is_visible &= look.is_visible;
            object.opacity *= f64::from(look.color[3]) / 255.0;
            let kept_back = [
                ("tint", look.color[..3] != [255; 3]),
                ("parallax", look.parallax != Vec2::new(1.0, 1.0) && look.parallax_rule.is_some()),
                ("blend mode", look.blend_mode != 0),
            ];
            for (what, _) in kept_back.into_iter().filter(|&(_, is_there)| is_there) {
                let message = format!("what the layer `{}` spawns does not get its {what}", shorten(name, 80));
                let help = "set the type's `color`, `parallax` or `blend`".to_owned();
                self.warnings.add(spot.as_ref().unwrap_or(&object.spot), Fault::new(message).with_help(help));
            }
        }
    }

    /// What a cell with this tile spawns, as its place among the wanted types, and how far from the cell's top left.
    pub(super) fn spawn_of_cell(&mut self, tile: &DraftTile, entry: &'d Data, plain: usize) -> (usize, Vec2) {
        let mut properties = (*tile.properties).clone();
        // In LDtk, the tile's key is one of its tags.
        properties.retain(|name, _| Some(name) != tile.name.as_ref());
        if properties.is_empty() && tile.flips == Flips::default() {
            return (plain, Vec2::ZERO);
        }
        let Some(spot) = tile.spot.clone().or(self.first_spot.clone()) else { return (plain, Vec2::ZERO) };
        let class = tile.keys().next().map_or(String::new(), |key| key.to_string());
        let mut object = DraftObject { class, flips: tile.flips, properties, ..DraftObject::new(0, spot) };
        let mut offset = Vec2::ZERO;
        // An entity turns about its position, so that goes to the cell's top right.
        if let Flips { x, y, diagonal: true } = tile.flips {
            object.flips = Flips { x: y, y: !x, diagonal: false };
            object.angle = 90.0;
            offset.x = tile.size.x;
        }
        self.wanted.push(Wanted::Object(Box::new(object), Ok(entry)));
        (self.wanted.len() - 1, offset)
    }
}
