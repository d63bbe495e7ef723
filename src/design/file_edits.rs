//! A drag or a stroke of the brush shows in the game at once, and is written into its file when it ends.

use super::Time;
use super::action::{Action, Actions};
use super::gui::color;
use crate::pack::{Edit, PackFile, Unwritten};
use crate::runtime::Session;
use crate::screens::ui::BAD;
use egui::{Button, RichText};

const MOST_UNDONE: usize = 200;

#[derive(Clone)]
struct Step {
    before: PackFile,
    after: PackFile,
}

#[derive(Default)]
pub struct FileEdits {
    /// The one that the pointer is making. Its `after` is the last version that the game has taken.
    open: Option<Step>,
    done: Vec<Step>,
    undone: Vec<Step>,
    /// Why the game has not taken the last version.
    refusal: Option<String>,
}

fn running_version(session: &Session, file: &PackFile) -> Option<PackFile> {
    session.game()?.sources().version_of(file)
}

/// Has the game run with the step's `after`, unless a save has brought a version that the step knows nothing of.
fn run(session: &mut Session, time: &mut Time, step: &Step, original: &PackFile) -> Result<(), String> {
    match running_version(session, &step.after) {
        Some(running) if running == step.after => Ok(()),
        Some(running) if running == step.before || running == *original => {
            time.restart_loop(session);
            session.try_out(&step.after).map_err(|faults| faults.0[0].message().to_owned())
        }
        _ => Err(Unwritten::ChangedMeanwhile(step.after.label.clone()).to_string()),
    }
}

impl Step {
    fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    /// The same change to the file as saves from outside have left it, unless those touch its lines.
    fn brought_up_to_date(self, session: &Session) -> Self {
        let Some(running) = running_version(session, &self.before).filter(|running| *running != self.before) else {
            return self;
        };
        let text = running.text();
        match diffy::merge(&self.before.text(), &text, &self.after.text()) {
            Ok(merged) => {
                Self { after: running.edited(vec![Edit { bytes: 0..text.len(), text: merged }]), before: running }
            }
            Err(_conflict) => self,
        }
    }

    /// Takes the step in the file and in the game. A file that cannot be written changes only in the game.
    fn take(&self, session: &mut Session, time: &mut Time) -> Result<(), String> {
        if self.before.can_be_written() {
            self.before.replace_with(&self.after).map_err(|why| why.to_string())?;
        }
        let has_run = run(session, time, self, &self.before);
        session.end_trying();
        // What the file says, the watcher brings, with its errors.
        has_run.or_else(|why| if self.before.can_be_written() { Ok(()) } else { Err(why) })
    }
}

impl FileEdits {
    pub fn try_out(&mut self, session: &mut Session, time: &mut Time, original: PackFile, edited: PackFile) {
        let open = self.open.get_or_insert_with(|| Step { before: original.clone(), after: original });
        let step = Step { before: open.after.clone(), after: edited };
        self.refusal = run(session, time, &step, &open.before).err();
        if self.refusal.is_none() {
            open.after = step.after;
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Takes back what has been tried out.
    pub fn cancel(&mut self, session: &mut Session, time: &mut Time) {
        if let Some(step) = self.open.take() {
            _ = run(session, time, &step.clone().reversed(), &step.after);
            session.end_trying();
            self.refusal = None;
        }
    }

    /// Writes what has been tried out, and says what came of that.
    pub fn finish(&mut self, session: &mut Session, time: &mut Time) -> Option<String> {
        let step = self.open.take()?;
        let written = (step.before != step.after).then(|| step.before.replace_with(&step.after));
        if let Some(Err(Unwritten::ChangedMeanwhile(_) | Unwritten::Failed(..))) = written {
            // The game must not go on with what no file says.
            _ = run(session, time, &step.clone().reversed(), &step.after);
        }
        session.end_trying();
        let notice = match written? {
            Ok(()) => format!("wrote {}", step.after.label),
            Err(why @ Unwritten::ReadOnly(_)) => format!("changed only until you quit: {why}"),
            Err(why) => return Some(format!("nothing was written: {why}")),
        };
        self.undone.clear();
        self.done.push(step);
        self.done.drain(..self.done.len().saturating_sub(MOST_UNDONE));
        Some(notice)
    }

    pub fn undo(&mut self, session: &mut Session, time: &mut Time) -> String {
        let Some(step) = self.done.pop_if(|_| self.open.is_none()) else {
            return "there is nothing to undo".to_owned();
        };
        self.refusal = None;
        if let Err(why) = step.clone().reversed().brought_up_to_date(session).take(session, time) {
            return format!("nothing was undone: {why}");
        }
        let notice = format!("undid the change to {}", step.after.label);
        self.undone.push(step);
        notice
    }

    pub fn redo(&mut self, session: &mut Session, time: &mut Time) -> String {
        let Some(step) = self.undone.pop_if(|_| self.open.is_none()) else {
            return "there is nothing to redo".to_owned();
        };
        if let Err(why) = step.clone().brought_up_to_date(session).take(session, time) {
            return format!("nothing was redone: {why}");
        }
        let notice = format!("changed {} again", step.after.label);
        self.done.push(step);
        notice
    }

    pub fn buttons(&self, ui: &mut egui::Ui, actions: &mut Actions) {
        if ui.add_enabled(!self.done.is_empty(), Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
            actions.push(Action::Undo);
        }
        if ui.add_enabled(!self.undone.is_empty(), Button::new("Redo")).on_hover_text("Ctrl+Y").clicked() {
            actions.push(Action::Redo);
        }
    }

    /// It lies along the bottom, so that nothing moves under the pointer when it comes.
    pub fn show_refusal(&self, ui: &mut egui::Ui) {
        let Some(refusal) = &self.refusal else { return };
        let panel = egui::Panel::bottom("refusal").frame(egui::Frame::NONE).show_separator_line(false);
        panel.show(ui, |ui| ui.label(RichText::new(format!("Not taken: {refusal}")).color(color(BAD))));
    }
}
