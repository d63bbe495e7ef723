//! The errors that the session has, with the locals of each call that led there.

use super::action::Actions;
use super::gui::{code, color, dim, scrolling};
use crate::fault::{CallFrame, Fault};
use crate::runtime::Session;
use crate::screens::ui::{BAD, GOOD, TEXT};
use egui::{Label, RichText};

const MOST_SHOWN: usize = 50;

pub fn show(ui: &mut egui::Ui, session: &Session, actions: &mut Actions) {
    scrolling("errors").show(ui, |ui| {
        for fault in session.shown_faults().iter().flat_map(|faults| &faults.0).take(MOST_SHOWN) {
            show_fault(ui, fault, actions);
            ui.separator();
        }
        ui.label(dim(if session.game().is_none() {
            "The game starts when you save a fix."
        } else if session.is_halted() {
            "The game waits at its last good tick. Save a fix, rewind or restart."
        } else {
            "The last good version plays on. Save a fix to take up your changes."
        }));
    });
}

fn show_fault(ui: &mut egui::Ui, fault: &Fault, actions: &mut Actions) {
    ui.add(Label::new(RichText::new(fault.message()).color(color(BAD))).selectable(true));
    let place = fault.source_line();
    ui.horizontal_wrapped(|ui| {
        match &place {
            Some(place) => actions.link(ui, place),
            None => _ = ui.label(dim(fault.file().unwrap_or_default())),
        }
        ui.label(code(fault.source().trim(), TEXT));
    });
    if let Some(help) = fault.help() {
        ui.label(RichText::new(help).color(color(GOOD)));
    }
    let is_at_the_place = fault.frames().first().map(|first| &first.line) == place.as_ref();
    show_frames(ui, fault.frames(), is_at_the_place, actions);
    for note in fault.notes() {
        ui.label(note);
    }
}

/// `is_first_named` if the line of the first is on the screen already.
pub fn show_frames(ui: &mut egui::Ui, frames: &[CallFrame], is_first_named: bool, actions: &mut Actions) {
    for (index, frame) in frames.iter().enumerate() {
        let is_named = index == 0 && is_first_named;
        if is_named && frame.variables.is_empty() {
            continue;
        }
        ui.horizontal_wrapped(|ui| {
            if !is_named {
                ui.label(dim("called from"));
                actions.link(ui, &frame.line);
            }
            if !frame.variables.is_empty() {
                ui.label(dim("where"));
            }
            ui.spacing_mut().item_spacing.x = 16.0;
            for variable in &frame.variables {
                ui.label(code(variable, GOOD));
            }
        });
    }
}
