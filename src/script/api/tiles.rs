//! What scripts can read of a tile, the methods of `world` for its map, and spawning what is on a map.

use super::method::{TableField, field};
use super::{Given, spawn};
use crate::collision::Vec2;
use crate::content::Content;
use crate::content::map::{CellRef, MapLayer, Spawns, Tilemap};
use crate::fault::{Fault, shorten, suggest};
use crate::formats::map::{EMPTY, list_data, table_data};
use crate::pack::folded;
use crate::script::context::{Context, Returns, Stack};
use crate::script::lua::Index;
use crate::script::value::{Object, push_data};
use crate::values::{Key, Scalar};
use crate::world::{ENTITY_PROPERTIES, EntityRef, Handle, PlacedTile, Value};
use std::collections::BTreeSet;

pub const FIELDS: [TableField; 9] = [
    field("key", "string|integer Its character in a text map; in an editor's, its class or else its number."),
    field("layer", "string?"),
    field("x", "number The top left of its cell."),
    field("y", "number"),
    field("width", "number Of its cell."),
    field("height", "number"),
    field("one_way", "boolean"),
    field("damage", "number?"),
    field("alive", "boolean Whether it is still in its cell."),
];

/// Pushes the member that argument 2 names.
pub fn read(context: &Context, stack: Stack, handle: Handle) -> Result<(), Fault> {
    let content = context.content();
    let name = stack.scalar(2);
    let name = name.get().text("the field of a tile")?;
    if name == "alive" {
        stack.push_bool(context.world.borrow().has_tile(content, handle));
        return Ok(());
    }
    let Some((placed, cell)) = PlacedTile::of(content, handle) else {
        return Err(Fault::new("this tile is no longer in any map; only its `alive` can be read"));
    };
    let tile = placed.tile;
    match name {
        "key" => stack.push_scalar(key_as_scalar(&tile.key)),
        "layer" => stack.push_scalar(content.layer_name(tile.kind).map_or(Scalar::Nil, Scalar::Text)),
        "x" => stack.push_value(Value::natural(placed.corner.x)),
        "y" => stack.push_value(Value::natural(placed.corner.y)),
        "width" => stack.push_value(Value::natural(cell.area().size().x)),
        "height" => stack.push_value(Value::natural(cell.area().size().y)),
        "one_way" => stack.push_bool(tile.is_one_way),
        "damage" => stack.push_value(tile.damage.map_or(Value::Nil, Value::natural)),
        _ => match tile.properties.get(name) {
            Some(property) => push_data(stack, property)?,
            None if is_known_elsewhere(content, name) => stack.push_nil(),
            None => return Err(unknown_field(content, name)),
        },
    }
    Ok(())
}

fn key_as_scalar(key: &Key) -> Scalar<'_> {
    match key {
        Key::Int(number) => Scalar::Int(*number),
        Key::Text(text) => Scalar::Text(text),
    }
}

/// One callback may get tiles of any sort, and entities too. What only the others have reads as nil.
fn is_known_elsewhere(content: &Content, name: &str) -> bool {
    content.maps.property_names.contains(name)
        || content.schema.state_names.contains(name)
        || ENTITY_PROPERTIES.iter().any(|property| property.name == name)
        || crate::content::Group::Entity.part(name).is_some()
}

#[cold]
fn unknown_field(content: &Content, name: &str) -> Fault {
    let known = FIELDS.iter().map(|field| field.name).chain(content.maps.property_names.iter().map(String::as_str));
    let is_a_method = super::entity::METHODS.iter().any(|method| method.name == name);
    let help = if is_a_method { Some(HOW_TO_CHANGE.to_owned()) } else { suggest(name, known) };
    Fault::new(format!("unknown field `{}` of a tile", shorten(name, 80))).about(name).with_help(help)
}

const HOW_TO_CHANGE: &str = "world:set_tile(tile.x, tile.y, key) puts another in its cell, and false none";

#[cold]
pub fn unchangeable() -> Fault {
    Fault::new("a tile is read-only").with_help(HOW_TO_CHANGE.to_owned())
}

pub fn describe(context: &Context, handle: Handle) -> String {
    let place =
        |(placed, _): (PlacedTile, _)| format!("tile {} at {}, {}", placed.tile.key, placed.corner.x, placed.corner.y);
    PlacedTile::of(context.content(), handle).map_or("tile".to_owned(), place)
}

/// The layers that the argument at `index` names, or without a name all of them. They are from back to front.
fn layers_named<'a>(stack: Stack, index: Index, map: &'a Tilemap) -> Result<Vec<&'a MapLayer>, Fault> {
    if stack.is_nil(index) {
        return Ok(map.layers.iter().collect());
    }
    let name = stack.string(index, "layer")?;
    let named: Vec<_> = map.layers.iter().filter(|layer| folded(&layer.name) == folded(&name)).collect();
    if named.is_empty() {
        let help = suggest(&name, map.layers.iter().map(|layer| &layer.name));
        return Err(Fault::new(format!("the map `{}` has no layer `{name}`", map.name)).about(&name).with_help(help));
    }
    Ok(named)
}

fn point(stack: Stack) -> Result<Vec2, Fault> {
    Ok(Vec2::new(stack.number(2, "x")?, stack.number(3, "y")?))
}

pub fn tile(context: &Context, stack: Stack) -> Returns {
    let at = point(stack)?;
    let world = context.world.borrow();
    let Some(map) = world.map(context.content()) else { return stack.give(Scalar::Nil) };
    let Some(placed) = world.tile_at(context.content(), at, &layers_named(stack, 4, map)?) else {
        return stack.give(Scalar::Nil);
    };
    Object::Entity(placed.handle).push(stack);
    Ok(1)
}

pub fn properties(context: &Context, stack: Stack) -> Returns {
    let map = context.world.borrow().map(context.content());
    let owners = match map {
        Some(map) if stack.is_nil(2) => vec![&map.properties],
        Some(map) => layers_named(stack, 2, map)?.into_iter().map(|layer| &layer.properties).collect(),
        None => Vec::new(),
    };
    push_data(stack, &table_data(owners.into_iter().flat_map(Clone::clone)))?;
    Ok(1)
}

pub fn objects(context: &Context, stack: Stack) -> Returns {
    let map = context.world.borrow().map(context.content());
    let layers = map.map_or(Ok(Vec::new()), |map| layers_named(stack, 2, map))?;
    push_data(stack, &list_data(layers.into_iter().flat_map(|layer| layer.objects.clone()).collect()))?;
    Ok(1)
}

pub fn set_tile(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    let at = point(stack)?;
    let mut world = context.world_mut()?;
    let map = world.map(content).ok_or_else(|| Fault::new("there is no map to change").about("set_tile"))?;
    let layers = layers_named(stack, 5, map)?;
    let key = match stack.scalar(4).get() {
        Scalar::Bool(false) | Scalar::Nil => None,
        Scalar::Text(text) => Some(Key::named(text)),
        Scalar::Int(number) => Some(Key::Int(number)),
        other => return Err(other.mismatch("key", "the key of a tile, or false")),
    };
    if let Some(key) = key.as_ref().filter(|key| map.by_key.iter().all(|tiles| !tiles.contains_key(key))) {
        return Err(unknown_key(map, key));
    }
    // The cell is that of the tile which `world:tile` gives, or else the front one that is solid, or else the front one.
    let taken = world.tile_at(content, at, &layers).and_then(|placed| PlacedTile::of(content, placed.handle));
    let grids = layers.iter().filter(|layer| layer.cells.grid().is_some());
    let cells = grids.filter_map(|&layer| Some(CellRef { map, layer, index: layer.index_at(at)? }));
    let taken = taken
        .filter(|(placed, cell)| key.is_none() || (placed.tile.shapes.is_some() && cell.layer.cells.grid().is_some()));
    let cell = taken.map(|(_, cell)| cell).or_else(|| cells.max_by_key(|cell| cell.layer.is_solid));
    let Some(cell) = cell else { return stack.give(Scalar::Bool(false)) };
    let tile = match &key {
        Some(key) => map.tile_with_key(cell.layer, key).ok_or_else(|| unknown_key(map, key))?,
        None => EMPTY,
    };
    world.set_tile(cell, tile);
    stack.give(Scalar::Bool(true))
}

#[cold]
fn unknown_key(map: &Tilemap, key: &Key) -> Fault {
    let known: BTreeSet<String> = map.by_key.iter().flat_map(|tiles| tiles.keys()).map(Key::to_string).collect();
    let name = shorten(&key.to_string(), 80);
    let means_empty = matches!(name.trim(), "" | "." | "0");
    let help = if means_empty { Some("`false` empties a cell".to_owned()) } else { suggest(&name, &known) };
    Fault::new(format!("the map `{}` has no tile `{name}`", map.name)).with_help(help)
}

/// A function among the fields is called with `(world, world, i)`, where `i` counts the map's entities.
/// `prepare` gets the entity just before its `on_spawn`.
pub fn spawn_from_map(
    stack: Stack,
    spawns: &Spawns,
    index: usize,
    prepare: impl FnOnce(EntityRef),
) -> Result<Handle, Fault> {
    let (member, corner) = spawns.placed[index];
    let member = &spawns.members[member];
    let base = stack.top();
    let spawn_it = || {
        stack.check()?;
        let given = Given::of_step(stack, &member.options, |callback| {
            stack.call_for_value(|| {
                stack.push_registered(callback.slot);
                Object::World.push(stack);
                Object::World.push(stack);
                stack.push_integer(index as i64 + 1);
            })
        })?;
        given.check_new_look(stack, member.kind)?;
        spawn(stack, member.kind, |entity| {
            // An `x` and a `y` among the fields are offsets.
            let mut world = stack.context().world.borrow_mut();
            world.table_mut(entity).set_position(entity.row, Vec2::ZERO);
            given.write(stack, &mut world, Some(entity));
            let table = world.table_mut(entity);
            table.set_position(entity.row, corner + table.position(entity.row));
            drop(world);
            prepare(entity);
            Ok(())
        })
    };
    let sources = &stack.context().sources;
    let placed = |fault: Fault| if fault.file().is_some() { fault } else { sources.place(fault, member.place.pos, "") };
    let handle = spawn_it().map_err(placed)?;
    stack.set_top(base);
    Ok(handle)
}
