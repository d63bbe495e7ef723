//! The list of the scenes, of what can be spawned, and of how the spawners stand.

use super::list::{Action, Button, Row};
use crate::runtime::Game;
use crate::screens::ui::{BAD, DIM, GOOD, TEXT, wrap};

/// The buttons come first, where they hold still.
pub fn rows(game: &mut Game, columns: usize) -> Vec<Row> {
    // The types that were declared last, a mod's, come first.
    let names = game.content.schema.kind_names().iter().rev();
    let mut rows = Row::of_buttons(names.map(|name| Button::new(name, Action::Spawn(name.clone()))), columns);
    let scenes = &game.content.schema.scenes;
    if !scenes.is_empty() {
        let now = game.world().globals.scene;
        let button = |(index, name): (usize, &String)| Button {
            is_lit: now == Some(index),
            ..Button::new(format!("go {name}"), Action::Go(name.clone()))
        };
        rows.splice(0..0, Row::of_buttons(scenes.iter().enumerate().map(button), columns));
    }
    rows.extend(standings(game, columns));
    rows
}

/// Says of each spawner and each of its rules what holds it back.
fn standings(game: &mut Game, columns: usize) -> Vec<Row> {
    // Asking runs callbacks, which must not count toward the time of a tick.
    let standings = game.unprofiled(|game| game.spawner_blockers());
    let standings = match standings {
        Ok(standings) => standings,
        Err(fault) => return vec![Row::text(fault.message(), BAD)],
    };
    let mut rows = Vec::new();
    for (spawner, (blocked, rules)) in game.content.spawners.iter().zip(standings) {
        let standing = blocked.map_or("ready".to_owned(), |why| why.to_string());
        rows.push(Row::text(format!("{}: {standing}", spawner.name), TEXT));
        for (rule, blocked) in spawner.rules.iter().zip(rules) {
            let name = &game.content.kinds[rule.kind].name;
            let (standing, color) = blocked.map_or(("may come".to_owned(), GOOD), |why| (why.to_string(), DIM));
            // The figures at the end are the point, so a reason is not cut.
            for (index, line) in wrap(&format!("{name}: {standing}"), columns - 2).into_iter().enumerate() {
                let indent = if index == 0 { " " } else { "  " };
                rows.push(Row::text(format!("{indent}{line}"), color));
            }
        }
    }
    rows
}
