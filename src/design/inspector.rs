//! Says what an entity is, and how the spawners stand.

use crate::collision::{Aabb, Vec2};
use crate::content::{Field, Group};
use crate::fault::shorten;
use crate::runtime::Game;
use crate::screens::ui::{BAD, DIM, GOOD, Line, TEXT};
use crate::world::Handle;
use serde_json::Value as Json;

/// The smallest entity within `reach` of a point, so that a backdrop never hides what is in front of it.
pub fn pick(game: &Game, point: Vec2, reach: f64) -> Option<Handle> {
    let world = game.world();
    let mut picked = None;
    let mut picked_size = f64::INFINITY;
    for (kind, table) in world.tables.iter().enumerate() {
        for row in table.living() {
            let area = world.visible_box(&game.content, kind, row);
            let size = area.size().squared();
            if area.grown(reach).meets(&Aabb::at(point)) && (picked.is_none() || size < picked_size) {
                picked = Some(table.ids[row]);
                picked_size = size;
            }
        }
    }
    picked
}

/// A value in few characters.
fn show(value: &Json) -> String {
    match value {
        Json::Number(number) if number.is_f64() => {
            let thousandths = (number.as_f64().unwrap_or(0.0) * 1000.0).round();
            (thousandths / 1000.0).to_string()
        }
        Json::String(text) => text.clone(),
        other => shorten(&other.to_string(), 60),
    }
}

fn show_field(fields: &Json, name: &str) -> String {
    format!("{name}={}", show(&fields[name]))
}

/// Describes the selected entity, or else the state of the world.
pub fn selection(game: &Game, selected: Option<Handle>) -> Vec<Line> {
    selected.and_then(|handle| entity(game, handle)).unwrap_or_else(|| world_state(game))
}

fn world_state(game: &Game) -> Vec<Line> {
    let mut lines = vec![Line::new("Click an entity to see it.", DIM)];
    for (name, value) in &game.state().unwrap_or_default() {
        lines.push(Line::new(format!("world.{name}={}", show(value)), TEXT));
    }
    lines
}

/// There is no description of an entity that is gone.
fn entity(game: &Game, handle: Handle) -> Option<Vec<Line>> {
    let fields = game.describe(handle)?;
    let kind = &game.content.kinds[handle.kind()];
    let mut lines = vec![
        Line::new(format!("{} #{}", kind.name, handle.id()), GOOD),
        Line::new(game.sources().describe(kind.place.pos), DIM),
        Line::new(built_in_fields(game, handle, &fields).join(" "), TEXT),
    ];
    let layout = &game.content.schema.kinds[handle.kind()];
    if !layout.state.is_empty() {
        let state: Vec<String> = layout.state.iter().map(|field| show_field(&fields, &field.name)).collect();
        lines.push(Line::new(state.join(" "), GOOD));
    }
    Some(lines)
}

/// Leaves out the fields that the entity makes no use of, which would bury the rest.
fn built_in_fields(game: &Game, handle: Handle, fields: &Json) -> Vec<String> {
    let world = game.world();
    let table = &world.tables[handle.kind()];
    let row = world.living_row(handle).unwrap_or(0);
    let is_used = |&field: &Field| {
        matches!(field, Field::X | Field::Y | Field::Vx | Field::Vy) || table.get(field, row) != field.default()
    };
    let mut shown = Vec::new();
    for field in Group::Entity.fields().filter(is_used) {
        shown.push(show_field(fields, field.name()));
    }
    for field in Group::Motion.fields().filter(is_used) {
        shown.push(show_field(&fields["motion"], field.name()));
    }
    shown.push(show_field(fields, "age"));
    shown.push(show_field(fields, "layer"));
    shown
}

/// Says of each spawner and each of its rules what holds it back.
pub fn spawners(game: &mut Game) -> Vec<Line> {
    // Asking runs callbacks, which must not count toward the time of a tick.
    let profile = game.swap_profile(None);
    let standings = game.spawner_standings();
    game.swap_profile(profile);
    let standings = match standings {
        Ok(standings) => standings,
        Err(fault) => return vec![Line::new(fault.message(), BAD)],
    };
    let mut lines = Vec::new();
    for (spawner, (blocked, rules)) in game.content.spawners.iter().zip(standings) {
        let standing = blocked.map_or("ready".to_owned(), |why| why.to_string());
        lines.push(Line::new(format!("{}: {standing}", spawner.name), TEXT));
        for (rule, blocked) in spawner.rules.iter().zip(rules) {
            let name = &game.content.kinds[rule.kind].name;
            lines.push(match blocked {
                Some(why) => Line::new(format!(" {name}: {why}"), DIM),
                None => Line::new(format!(" {name}: may come"), GOOD),
            });
        }
    }
    lines
}
