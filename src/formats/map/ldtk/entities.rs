//! LDtk's entities, as objects.

use super::format::{Entity, EntityDefinition, Field};
use super::pictures;
use crate::collision::{Aabb, Shape, Vec2};
use crate::fault::Fault;
use crate::formats::map::art::Cut;
use crate::formats::map::draft::{
    DraftObject, Properties, data, list_data, number_data, point_data, table_data, text_data,
};
use crate::formats::map::files::{FilePosition, MapFile, MapFiles};
use crate::formats::map::layer::Grid;
use crate::values::{Data, DataValue};
use serde_json::Value as Json;
use std::rc::Rc;

/// A layer of entities.
pub struct Holder<'a> {
    /// Its place in the draft.
    pub layer: usize,
    pub grid: &'a Grid,
    pub file: &'a Rc<MapFile>,
}

pub fn as_object(
    entity: &Entity,
    definition: &EntityDefinition,
    tile: Option<Cut>,
    holder: &Holder,
    files: &mut MapFiles,
) -> Result<DraftObject, Fault> {
    let [width, height] = [entity.width.unwrap_or(definition.width), entity.height.unwrap_or(definition.height)];
    let size = Vec2::new(width.into(), height.into());
    let pivot = Vec2::new(entity.pivot[0].into(), entity.pivot[1].into()).max(Vec2::ZERO).min(Vec2::new(1.0, 1.0));
    let at = holder.grid.origin + Vec2::new(entity.px[0].into(), entity.px[1].into());
    let corner = at - Vec2::new(pivot.x * size.x, pivot.y * size.y);
    let spot = match &entity.iid {
        Some(id) => FilePosition::entry(holder.file, "iid", id),
        None => FilePosition::entry(holder.file, "__identifier", &entity.class),
    };
    let area = Aabb { min: corner, max: corner + size };
    let art = tile.map(|tile| pictures::of_entity(tile, area, pivot, definition, &spot, files)).transpose()?;
    let id = entity.iid.as_deref().unwrap_or_default();
    let offered = [("object", text_data(id)), ("w", number_data(size.x)), ("h", number_data(size.y))];
    Ok(DraftObject {
        class: entity.class.clone(),
        position: corner,
        properties: properties_of(&entity.field_instances, holder.grid),
        offered: offered.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
        art: art.unwrap_or_default(),
        shapes: vec![Shape::Rect { corner, size }],
        ..DraftObject::new(holder.layer, spot)
    })
}

pub fn properties_of(fields: &[Field], grid: &Grid) -> Properties {
    let given = fields.iter().filter(|field| !field.value.is_null());
    given.map(|field| (field.name.clone(), value_of(&field.value, grid))).collect()
}

/// A point becomes the top left of its cell, and a reference to an entity becomes that one's id.
fn value_of(json: &Json, grid: &Grid) -> Data {
    match json {
        Json::Null => data(DataValue::Bool(false)),
        Json::Bool(flag) => data(DataValue::Bool(*flag)),
        Json::Number(number) => number_data(number.as_f64().unwrap_or_default()),
        Json::String(text) => text_data(text),
        Json::Array(items) => list_data(items.iter().map(|item| value_of(item, grid)).collect()),
        Json::Object(entries) => match (json["cx"].as_f64(), json["cy"].as_f64(), entries.get("entityIid")) {
            (Some(column), Some(row), _) => point_data(grid.origin + Vec2::new(column, row) * grid.cell.x),
            (.., Some(id)) => value_of(id, grid),
            _ => table_data(entries.iter().map(|(name, item)| (name.clone(), value_of(item, grid)))),
        },
    }
}
