//! The scenes, what can be spawned, and how the spawners stand.

use super::action::{Action, Actions};
use super::gui::{color, dim, scrolling};
use crate::runtime::{Game, Tool};
use crate::screens::ui::{BAD, DIM, GOOD};
use egui::{Button, RichText};

/// The buttons come first, where they hold still.
pub fn show(ui: &mut egui::Ui, game: &mut Game, actions: &mut Actions) {
    scrolling("spawners").show(ui, |ui| {
        let schema = &game.content.schema;
        if !schema.scenes.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.label(dim("Go to"));
                for (index, name) in schema.scenes.iter().enumerate() {
                    if ui.add(Button::new(name).selected(game.world().globals.scene == Some(index))).clicked() {
                        actions.push(Action::Use(Tool::Go(name.clone())));
                    }
                }
            });
        }
        ui.horizontal_wrapped(|ui| {
            ui.label(dim("Spawn a"));
            // The types that were declared last, a mod's, come first.
            for name in schema.kind_names().iter().rev().filter(|name| ui.button(*name).clicked()) {
                // The entity may well come off screen, where nothing else would show it.
                actions.0.extend((!game.is_over()).then(|| Action::Notice(format!("spawned {name}"))));
                actions.push(Action::Use(Tool::Spawn(name.clone())));
            }
        });
        show_standings(ui, game, actions);
    });
}

/// Says of each spawner and each of its rules what holds it back.
fn show_standings(ui: &mut egui::Ui, game: &mut Game, actions: &mut Actions) {
    // Asking runs callbacks, which must not count toward the time of a tick.
    let standings = match game.unprofiled(|game| game.spawner_blockers()) {
        Ok(standings) => standings,
        Err(fault) => {
            ui.label(RichText::new(fault.message()).color(color(BAD)));
            return;
        }
    };
    for (spawner, (blocked, rules)) in game.content.spawners.iter().zip(standings) {
        ui.horizontal_wrapped(|ui| {
            actions.link(ui, &game.sources().line_at(spawner.declared.pos));
            ui.label(format!("{}: {}", spawner.name, blocked.map_or("ready".to_owned(), |why| why.to_string())));
        });
        ui.indent(&spawner.name, |ui| {
            for (rule, blocked) in spawner.rules.iter().zip(rules) {
                let name = &game.content.kinds[rule.kind].name;
                let (standing, ink) = blocked.map_or(("may come".to_owned(), GOOD), |why| (why.to_string(), DIM));
                ui.label(RichText::new(format!("{name}: {standing}")).color(color(ink)));
            }
        });
    }
}
