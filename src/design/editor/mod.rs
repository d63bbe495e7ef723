//! The hitbox editor: what it holds, and what its keys and buttons do.

mod call;
mod declaration;
mod draft;
mod drawn;
mod piece;
mod rewrite;
mod shapes;
mod sidebar;
#[cfg(test)]
mod tests;
mod view;

use super::pan_zoom::PanZoom;
use crate::check;
use crate::collision::{Aabb, Vec2};
use crate::content::{Content, DEFAULT_POSE, Kind, Sprite};
use crate::fault::SourceLine;
use crate::pack::Sources;
use crate::runtime::Game;
use crate::world::Look;
use declaration::Owner;
use draft::Draft;
use drawn::Drawn;
use piece::Piece;
use std::sync::Arc;

const FITTED_BOXES: usize = 6;

/// The selected shape, or one of its handles, is being dragged.
struct Drag {
    /// Where the drag began, in the entity's coordinates.
    from: Vec2,
    handle: Option<usize>,
    original: Piece,
}

/// The ways to leave a set, each of which would drop its unsaved changes.
#[derive(Clone, Copy, PartialEq)]
enum Leaving {
    Pose,
    Frame,
    Editor,
}

/// The message at the bottom of the sidebar.
struct Status {
    text: String,
    is_good: bool,
}

impl Status {
    fn good(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_good: true }
    }

    fn bad(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_good: false }
    }
}

pub struct Editor {
    /// The version that the shapes were taken from.
    content: Arc<Content>,
    sources: Arc<Sources>,
    kind: usize,
    sprite: Option<usize>,
    pose: usize,
    frame: usize,
    draft: Draft,
    /// The pieces as they were before each change, oldest first.
    history: Vec<Vec<Piece>>,
    selected: Option<usize>,
    /// The handle of the selected shape that was last held.
    handle: Option<usize>,
    drag: Option<Drag>,
    camera: PanZoom,
    /// The part of the area that the last frame showed.
    shown: Option<Aabb>,
    drawn: Drawn,
    /// The selection that the list has last scrolled to.
    revealed: Option<usize>,
    /// What is in the file after a save, until the game has reloaded the file.
    saved: Option<Vec<Piece>>,
    /// The way of leaving that was last refused for the sake of unsaved changes.
    refused: Option<Leaving>,
    status: Status,
    /// Lua that could not be written, for the clipboard and the terminal.
    pub offer: Option<String>,
    /// The place that is to be opened in the text editor.
    pub opened: Option<SourceLine>,
    pub is_closed: bool,
}

/// The item after `current`, going round at the end. If `current` is not listed, that is the first item.
fn next_in(items: &[usize], current: usize) -> Option<usize> {
    let next = items.iter().position(|&item| item == current).map_or(0, |index| index + 1);
    items.get(next).or(items.first()).copied()
}

impl Editor {
    pub fn new(game: &Game, kind: usize, look: &Look) -> Self {
        let script = game.sources().scripts.get(game.content.kinds[kind].place.pos.script as usize);
        let status = if script.is_some_and(|script| script.file.is_none()) {
            Status::bad("This pack is embedded or zipped, so saving only gives you the Lua to paste.")
        } else if look.set.is_none() {
            Status::good("There is no hitbox yet. Add a shape, or fit some to the art.")
        } else {
            Status::good("Drag a shape or a handle. The wheel zooms, and a drag beside the shapes pans.")
        };
        let mut editor = Self {
            content: game.content.clone(),
            sources: game.sources().clone(),
            kind,
            sprite: look.sprite.map(|(index, _)| index),
            pose: look.pose,
            frame: look.frame,
            draft: Draft::default(),
            history: Vec::new(),
            selected: None,
            handle: None,
            drag: None,
            camera: PanZoom::default(),
            shown: None,
            drawn: Drawn::default(),
            revealed: None,
            saved: None,
            refused: None,
            status,
            offer: None,
            opened: None,
            is_closed: false,
        };
        editor.load_set();
        editor
    }

    /// Has it show what the `on_draw` of the entity with this id draws.
    pub fn showing(mut self, entity: u64) -> Self {
        self.drawn.entity = Some(entity);
        self
    }

    /// Starts afresh on the set of the current pose and frame.
    fn load_set(&mut self) {
        let sets = self.kind().sets_of(self.pose);
        self.draft = Draft::new(sets.get(self.frame).or(sets.first()));
        self.history.clear();
        self.select(None);
        self.drag = None;
        self.saved = None;
    }

    fn kind(&self) -> &Kind {
        &self.content.kinds[self.kind]
    }

    fn art(&self) -> Option<&Sprite> {
        self.sprite.map(|index| &self.content.sprites[index])
    }

    fn has_set_for_each_frame(&self) -> bool {
        self.kind().sets_of(self.pose).len() > 1
    }

    fn is_unsaved(&self) -> bool {
        match &self.saved {
            Some(saved) => *saved != self.draft.pieces,
            None => self.draft.is_changed(),
        }
    }

    /// Takes up a reloaded game, unless that would cost unsaved changes.
    fn follow_reload(&mut self, game: &Game) {
        if Arc::ptr_eq(&self.content, &game.content) || self.is_unsaved() {
            return;
        }
        // A reload may change every index, so the type, pose and sprite are found again by name.
        let old = &self.content.schema;
        let new = &game.content.schema;
        let find = |name: &String, names: &[String]| names.iter().position(|known| known == name);
        let Some(kind) = find(&old.selectors[self.kind], new.kind_names()) else {
            self.is_closed = true;
            return;
        };
        self.kind = kind;
        self.pose = find(&old.poses[self.pose], &new.poses).unwrap_or(0);
        self.sprite = self.sprite.and_then(|sprite| find(&old.sprites[sprite], &new.sprites));
        self.content = game.content.clone();
        self.sources = game.sources().clone();
        self.frame = self.frame.min(self.art().map_or(0, |art| art.frames.len() - 1));

        let selected_text = self.selected.map(|index| self.draft.text(&self.draft.pieces[index]));
        let old_draft = std::mem::take(&mut self.draft);
        let old_history = std::mem::take(&mut self.history);
        self.load_set();
        // Saving is how a change is tried, so a save must not end the way back.
        self.history = self.draft.carry_history(&old_draft, old_history);
        self.selected = self.draft.pieces.iter().position(|piece| Some(self.draft.text(piece)) == selected_text);
    }

    /// Makes a change that can be undone.
    fn change(&mut self, change: impl FnOnce(&mut Draft)) {
        self.history.push(self.draft.pieces.clone());
        self.refused = None;
        self.status.text.clear();
        change(&mut self.draft);
    }

    fn undo(&mut self) {
        if let Some(pieces) = self.history.pop() {
            self.draft.pieces = pieces;
        }
        self.select(None);
        self.drag = None;
    }

    /// Unsaved changes are only dropped when the same thing is asked for twice.
    fn may_leave(&mut self, leaving: Leaving) -> bool {
        if self.is_unsaved() && self.refused != Some(leaving) {
            self.refused = Some(leaving);
            self.status = Status::bad("There are unsaved changes. Do that again to drop them.");
            return false;
        }
        self.refused = None;
        self.status = Status::good("");
        true
    }

    fn close(&mut self) {
        self.drag = None;
        self.is_closed = self.may_leave(Leaving::Editor);
    }

    fn frames_of_pose(&self) -> Vec<usize> {
        self.art().map_or(vec![0], |art| art.frames_of(self.pose))
    }

    fn next_pose(&mut self) {
        if !self.may_leave(Leaving::Pose) {
            return;
        }
        let kind = &self.content.kinds[self.kind];
        // Every type has the default pose, but it is only worth a visit if it has shapes.
        let is_offered = |&pose: &usize| kind.has_pose(pose, self.art()) && (pose > 0 || !kind.sets_of(0).is_empty());
        let poses: Vec<usize> = (0..self.content.schema.poses.len()).filter(is_offered).collect();
        self.pose = next_in(&poses, self.pose).unwrap_or(self.pose);
        self.sprite = kind.sprites.on_taking(self.pose, self.sprite);
        self.frame = self.frames_of_pose().first().copied().unwrap_or(0);
        self.load_set();
    }

    /// Frames that share one set also share its unsaved changes.
    fn next_frame(&mut self) {
        let leaves_set = self.has_set_for_each_frame();
        if leaves_set && !self.may_leave(Leaving::Frame) {
            return;
        }
        self.frame = next_in(&self.frames_of_pose(), self.frame).unwrap_or(self.frame);
        if leaves_set {
            self.load_set();
        }
    }

    fn select(&mut self, piece: Option<usize>) {
        self.selected = piece;
        self.handle = None;
    }

    fn select_next(&mut self) {
        let count = self.draft.pieces.len();
        let next = self.selected.map_or(0, |index| index + 1);
        self.select((count > 0).then(|| next % count));
    }

    fn nudge(&mut self, by: Vec2) {
        if let Some(index) = self.selected {
            self.change(|draft| draft.pieces[index].drag(None, by));
        }
    }

    fn delete(&mut self) {
        if let Some(index) = self.selected
            && !self.draft.is_bounds(&self.draft.pieces[index])
        {
            self.select(None);
            self.change(|draft| _ = draft.pieces.remove(index));
        }
    }

    /// Replaces the shapes by ones that are fitted to the art.
    fn fit(&mut self) {
        let Some(art) = self.art() else {
            self.status = Status::bad("There is no sprite to fit shapes to.");
            return;
        };
        let mut fit = check::fit(&art.frames[self.frame].mask(), FITTED_BOXES, false);
        // The fit is in the picture's pixels. A shape's first two numbers are a position, and the rest are sizes.
        let shifts = [art.area.min.x, art.area.min.y, 0.0, 0.0];
        for (_, numbers) in &mut fit.shapes {
            for (number, shift) in numbers.iter_mut().zip(shifts) {
                *number = *number * art.scale + shift;
            }
        }
        self.change(|draft| {
            draft.remove_all_but_bounds();
            for (name, numbers) in &fit.shapes {
                draft.add(name, numbers);
            }
        });
        self.select(None);
        self.status = Status::good(format!("Fitted, with an intersection over union of {:.2}.", fit.score));
    }

    fn save(&mut self) {
        if !self.is_unsaved() {
            self.status = Status::good("Nothing has changed.");
            return;
        }
        let kind = self.kind();
        let has_own_set = kind.sets.iter().any(|sets| sets.pose == self.pose);
        let pose = if has_own_set { self.pose } else { DEFAULT_POSE };
        let pose = (!kind.sets.is_empty()).then(|| self.content.schema.poses[pose].as_str());
        match self.draft.write(&self.sources, &Owner { name: &kind.name, pos: kind.place.pos, pose }) {
            Ok(file) => {
                self.saved = Some(self.draft.pieces.clone());
                self.status = Status::good(format!("Saved {file}."));
            }
            Err(why) => {
                let lua = self.draft.lua();
                let text = format!("Nothing was written: {why}. The Lua is on the clipboard: {lua}");
                self.status = Status::bad(text);
                self.offer = Some(lua);
            }
        }
    }

    /// Whether a key does something together with Ctrl.
    pub fn has_shortcut(key: &str) -> bool {
        matches!(key, "s" | "z")
    }

    pub fn press(&mut self, key: &str, with_control: bool) {
        self.drag = None;
        match key {
            "left" => self.nudge(-Vec2::X),
            "right" => self.nudge(Vec2::X),
            "up" => self.nudge(-Vec2::Y),
            "down" => self.nudge(Vec2::Y),
            "s" if with_control => self.save(),
            "z" if with_control => self.undo(),
            "delete" | "backspace" => self.delete(),
            "equal" => self.camera.zoom_by(1.0),
            "minus" => self.camera.zoom_by(-1.0),
            "0" => self.camera.reset(),
            "tab" => self.select_next(),
            "escape" | "f3" => self.close(),
            _ => {}
        }
    }
}
