//! Says what an entity is, and how the spawners stand.

use super::panel::Lines;
use crate::collision::{Aabb, Vec2};
use crate::content::Field;
use crate::runtime::Game;
use crate::screens::ui::{BAD, DIM, GOOD, TEXT};
use crate::world::Handle;
use serde_json::Value as Json;

/// The smallest entity at a point, so that a backdrop never hides what is in front of it.
pub fn pick(game: &Game, point: Vec2, slack: f64) -> Option<Handle> {
    let world = game.world();
    let all = world
        .tables
        .iter()
        .enumerate()
        .flat_map(|(kind, table)| table.living().map(move |row| (table.ids[row], kind, row)));
    let boxes = all.map(|(handle, kind, row)| (handle, world.visible_box(&game.content, kind, row)));
    let near = boxes.filter(|(_, area)| area.grown(slack).meets(&Aabb::at(point)));
    near.min_by(|a, b| a.1.size().squared().total_cmp(&b.1.size().squared())).map(|(handle, _)| handle)
}

fn show(value: &Json) -> String {
    match value {
        Json::Number(number) if number.is_f64() => {
            ((number.as_f64().unwrap_or(0.0) * 1000.0).round() / 1000.0).to_string()
        }
        Json::String(text) => text.clone(),
        other => crate::fault::shorten(&other.to_string(), 60),
    }
}

pub fn entity(game: &Game, handle: Option<Handle>) -> Lines {
    let Some((handle, fields)) = handle.and_then(|handle| Some((handle, game.describe(handle)?))) else {
        let state = game.state().unwrap_or_default();
        let fields = state.iter().map(|(name, value)| (format!("world.{name}={}", show(value)), TEXT));
        return [("Click an entity to see it.".to_owned(), DIM)].into_iter().chain(fields).collect();
    };
    let (kind, layout) = (&game.content.kinds[handle.kind()], &game.content.schema.kinds[handle.kind()]);
    let world = game.world();
    let (table, row) = (&world.tables[handle.kind()], world.row(handle).unwrap_or(0));
    // Built-in fields that it makes no use of would bury the rest.
    let is_used = |&&(_, field): &&(&str, Field)| {
        matches!(field, Field::X | Field::Y | Field::Vx | Field::Vy) || table.get(field, row) != field.default()
    };
    let pair = |from: &Json, name: &str| format!("{name}={}", show(&from[name]));
    let built_in = Field::ON_ENTITY.iter().filter(is_used).map(|(name, _)| pair(&fields, name));
    let motion = Field::ON_MOTION.iter().filter(is_used).map(|(name, _)| pair(&fields["motion"], name));
    let built_in: Vec<String> =
        built_in.chain(motion).chain(["age", "layer"].map(|name| pair(&fields, name))).collect();
    let mut lines = vec![
        (format!("{} #{}", kind.name, handle.id()), GOOD),
        (game.sources().describe(kind.place.pos), DIM),
        (built_in.join(" "), TEXT),
    ];
    lines
        .extend((!layout.state.is_empty()).then(|| {
            (layout.state.iter().map(|field| pair(&fields, &field.name)).collect::<Vec<_>>().join(" "), GOOD)
        }));
    lines
}

pub fn spawners(game: &mut Game) -> Lines {
    let measuring = game.swap_profile(None);
    let standings = game.spawner_standings();
    game.swap_profile(measuring);
    let standings = match standings {
        Ok(standings) => standings,
        Err(fault) => return vec![(fault.message().to_owned(), BAD)],
    };
    let mut lines = Vec::new();
    for (spawner, (blocked, rules)) in game.content.spawners.iter().zip(standings) {
        lines.push((format!("{}: {}", spawner.name, blocked.map_or("ready".to_owned(), |why| why.to_string())), TEXT));
        for (rule, blocked) in spawner.rules.iter().zip(rules) {
            let (why, color) = blocked.map_or(("may come".to_owned(), GOOD), |why| (why.to_string(), DIM));
            lines.push((format!(" {}: {why}", game.content.kinds[rule.kind].name), color));
        }
    }
    lines
}
