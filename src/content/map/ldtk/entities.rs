//! LDtk's entities, as objects.

use super::format::Entity;
use crate::collision::{Aabb, Shape, Vec2};
use crate::content::map::art::{Flips, Placing};
use crate::content::map::draft::{DraftObject, data, list_data, number_data, point_data, table_data};
use crate::content::map::files::{MapFile, Spot};
use crate::content::map::{Art, ArtSource, Cut, Grid, Properties};
use crate::content::{Data, DataValue};
use serde_json::Value as Json;
use std::rc::Rc;

/// `layer` is the place in the draft of the layer that has this `grid`.
pub fn as_object(entity: &Entity, picture: Option<Cut>, layer: usize, grid: &Grid, file: &Rc<MapFile>) -> DraftObject {
    let size = Vec2::new(entity.width.into(), entity.height.into());
    let pivot = Vec2::new(entity.pivot[0].into(), entity.pivot[1].into()).max(Vec2::ZERO).min(Vec2::new(1.0, 1.0));
    let at = grid.origin + Vec2::new(entity.px[0].into(), entity.px[1].into());
    let area_of = |size: Vec2| {
        let min = at - Vec2::new(pivot.x * size.x, pivot.y * size.y);
        Aabb { min, max: min + size }
    };
    // The editor usually shows the picture as large as fits.
    let art = picture.map(|cut| {
        let scale = (size.x / cut.size().x).min(size.y / cut.size().y);
        Art::new(ArtSource::Still(cut), Placing::filling(area_of(cut.size() * scale), Flips::default()))
    });
    let given = entity.field_instances.iter().filter(|field| !field.value.is_null());
    let id = entity.iid.as_deref().unwrap_or_default();
    let offered =
        [("object", data(DataValue::Text(id.into()))), ("w", number_data(size.x)), ("h", number_data(size.y))];
    DraftObject {
        layer,
        class: entity.class.clone(),
        position: area_of(size).min,
        fields: given.map(|field| (field.name.clone(), value_of(&field.value, grid))).collect(),
        offered: offered.into_iter().map(|(name, value)| (name.to_owned(), value)).collect::<Properties>(),
        art,
        shapes: vec![Shape::Rect { corner: area_of(size).min, size }],
        // Another entity may refer to this one before it is written.
        spot: Spot::Text(file.clone(), format!("\"iid\": \"{id}\"")),
    }
}

/// A point becomes the top left of its cell, and a reference to an entity becomes that one's id.
fn value_of(json: &Json, grid: &Grid) -> Data {
    match json {
        Json::Null => data(DataValue::Bool(false)),
        Json::Bool(flag) => data(DataValue::Bool(*flag)),
        Json::Number(number) => number_data(number.as_f64().unwrap_or_default()),
        Json::String(text) => data(DataValue::Text(text.as_str().into())),
        Json::Array(items) => list_data(items.iter().map(|item| value_of(item, grid)).collect()),
        Json::Object(entries) => match (json["cx"].as_f64(), json["cy"].as_f64(), entries.get("entityIid")) {
            (Some(column), Some(row), _) => point_data(grid.origin + Vec2::new(column, row) * grid.cell.x),
            (.., Some(id)) => value_of(id, grid),
            _ => table_data(entries.iter().map(|(name, item)| (name.clone(), value_of(item, grid)))),
        },
    }
}
