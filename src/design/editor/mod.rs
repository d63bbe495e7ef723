//! The hitbox editor: what it holds, and what its keys and buttons do.

mod draft;
mod rewrite;
#[cfg(test)]
mod tests;
mod view;

use crate::check;
use crate::collision::Vec2;
use crate::content::{Content, Sprite};
use crate::pack::Sources;
use crate::runtime::Game;
use crate::world::Look;
use draft::{Draft, Piece};
use std::sync::Arc;

const FITTED_BOXES: usize = 6;

struct Drag {
    from: Vec2,
    handle: Option<usize>,
    original: Piece,
}

#[derive(Clone, Copy, PartialEq)]
enum Leaving {
    Pose,
    Frame,
    Editor,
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
    undo: Vec<Vec<Piece>>,
    selected: Option<usize>,
    drag: Option<Drag>,
    /// What is in the file once it has been saved, until the game has reloaded it.
    saved: Option<Vec<Piece>>,
    /// The way of leaving that was last refused for the sake of unsaved changes.
    refused: Option<Leaving>,
    status: (String, bool),
    /// Lua that could not be written, for the clipboard and the terminal.
    pub offer: Option<String>,
    pub is_closed: bool,
}

impl Editor {
    pub fn new(game: &Game, kind: usize, look: &Look) -> Self {
        let mut editor = Self {
            content: game.content.clone(),
            sources: game.sources().clone(),
            kind,
            sprite: look.sprite.map(|(index, _)| index),
            pose: look.pose,
            frame: look.frame,
            draft: Draft::default(),
            undo: Vec::new(),
            selected: None,
            drag: None,
            saved: None,
            refused: None,
            status: ("Drag a shape to move it, or a handle to resize it.".to_owned(), true),
            offer: None,
            is_closed: false,
        };
        editor.load();
        if editor
            .sources
            .scripts
            .get(editor.content.kinds[kind].place.pos.script as usize)
            .is_some_and(|script| script.file.is_none())
        {
            editor.status =
                ("This pack is embedded or zipped, so saving only gives you the Lua to paste.".to_owned(), false);
        }
        editor
    }

    fn load(&mut self) {
        let sets = self.content.kinds[self.kind].sets_of(self.pose);
        (self.draft, self.selected, self.drag, self.saved) =
            (Draft::new(sets.get(self.frame).or(sets.first())), None, None, None);
        self.undo.clear();
    }

    fn art(&self) -> Option<&Sprite> {
        self.sprite.map(|index| &self.content.sprites[index])
    }

    fn is_unsaved(&self) -> bool {
        self.saved.as_ref().map_or(self.draft.is_changed(), |saved| *saved != self.draft.pieces)
    }

    /// Takes up a reloaded game, unless that would cost unsaved changes.
    fn follow(&mut self, game: &Game) {
        if Arc::ptr_eq(&self.content, &game.content) || self.is_unsaved() {
            return;
        }
        let (old, new) = (&self.content.schema, &game.content.schema);
        let find = |name: &String, names: &[String]| names.iter().position(|known| known == name);
        let Some(kind) = find(&old.selectors[self.kind], new.kind_names()) else { return self.is_closed = true };
        (self.kind, self.pose) = (kind, find(&old.poses[self.pose], &new.poses).unwrap_or(0));
        self.sprite = self.sprite.and_then(|sprite| find(&old.sprites[sprite], &new.sprites));
        (self.content, self.sources) = (game.content.clone(), game.sources().clone());
        self.frame = self.frame.min(self.art().map_or(0, |art| art.frames.len() - 1));
        let selected = self.selected.map(|index| self.draft.text(&self.draft.pieces[index]));
        let (old, undo) = (self.draft.clone(), std::mem::take(&mut self.undo));
        self.load();
        // Saving is how a change is tried, so it must not end the way back.
        self.undo = self.draft.adopt(&old, undo);
        self.selected = self.draft.pieces.iter().position(|piece| Some(self.draft.text(piece)) == selected);
    }

    fn change(&mut self, change: impl FnOnce(&mut Draft)) {
        self.undo.push(self.draft.pieces.clone());
        (self.refused, self.status.0) = (None, String::new());
        change(&mut self.draft);
    }

    fn may_leave(&mut self, leaving: Leaving) -> bool {
        let may = !self.is_unsaved() || self.refused == Some(leaving);
        self.refused = (!may).then_some(leaving);
        self.status = (if may { "" } else { "There are unsaved changes. Do that again to drop them." }.to_owned(), may);
        may
    }

    /// Goes to the next frame of this pose, or to the next pose.
    fn turn(&mut self, pose: bool) {
        let keeps_set = !pose && self.content.kinds[self.kind].sets_of(self.pose).len() <= 1;
        if !keeps_set && !self.may_leave(if pose { Leaving::Pose } else { Leaving::Frame }) {
            return;
        }
        let after = |all: Vec<usize>, now: usize| {
            all.iter().skip_while(|&&item| item != now).nth(1).or(all.first()).copied().unwrap_or(now)
        };
        let kind = &self.content.kinds[self.kind];
        if pose {
            let has = |&pose: &usize| kind.has_pose(pose, self.art()) && (pose > 0 || !kind.sets_of(0).is_empty());
            self.pose = after((0..self.content.schema.poses.len()).filter(has).collect(), self.pose);
            self.sprite = kind.sprites.on_taking(self.pose, self.sprite);
        }
        self.frame = after(
            self.art().map_or(vec![0], |art| art.frames_of(self.pose)),
            if pose { usize::MAX } else { self.frame },
        );
        if !keeps_set {
            self.load();
        }
    }

    fn add(&mut self, name: &'static str) {
        let area = self.area();
        let (Vec2 { x, y }, reach) = (area.center(), (area.size().x.min(area.size().y) / 6.0).ceil());
        let (x, y) = (x.round(), y.round());
        self.change(|draft| {
            if name == "box" {
                draft.add(name, &[x - reach, y - reach, 2.0 * reach, 2.0 * reach])
            } else {
                draft.add(name, &[x, y, reach])
            }
        });
        self.selected = Some(self.draft.pieces.len() - 1);
    }

    fn delete(&mut self) {
        if let Some(index) = self.selected.take_if(|&mut index| !self.draft.is_bounds(&self.draft.pieces[index])) {
            self.change(|draft| _ = draft.pieces.remove(index));
        }
    }

    fn fit(&mut self) {
        let Some(art) = self.art() else {
            return self.status = ("There is no sprite to fit shapes to.".to_owned(), false);
        };
        let (fit, scale, corner) =
            (check::fit(&art.frames[self.frame].mask(), FITTED_BOXES, false), art.scale, art.area.min);
        self.change(|draft| {
            let bounds = draft.bounds;
            draft.pieces.retain(|piece| bounds.is_some() && piece.origin == bounds);
            for (name, numbers) in &fit.shapes {
                let shifts = [corner.x, corner.y, 0.0, 0.0];
                draft.add(
                    name,
                    &numbers.iter().zip(shifts).map(|(number, shift)| number * scale + shift).collect::<Vec<_>>(),
                );
            }
        });
        (self.selected, self.status) =
            (None, (format!("Fitted, with an intersection over union of {:.2}.", fit.score), true));
    }

    fn save(&mut self) {
        if !self.is_unsaved() {
            return self.status = ("Nothing has changed.".to_owned(), true);
        }
        self.status = match self.draft.write(&self.sources) {
            Ok(file) => {
                self.saved = Some(self.draft.pieces.clone());
                (format!("Saved {file}."), true)
            }
            Err(why) => {
                self.offer = Some(self.draft.lua());
                (
                    format!(
                        "Nothing was written: {why}. The Lua is on the clipboard and in the terminal: {}",
                        self.draft.lua()
                    ),
                    false,
                )
            }
        };
    }

    pub fn press(&mut self, key: &str, control: bool) {
        self.drag = None;
        let nudge = [("left", -Vec2::X), ("right", Vec2::X), ("up", -Vec2::Y), ("down", Vec2::Y)]
            .into_iter()
            .find(|(name, _)| *name == key);
        match (key, control, nudge.zip(self.selected)) {
            (.., Some(((_, by), index))) => self.change(|draft| draft.pieces[index].drag(None, by)),
            ("s", true, _) => self.save(),
            ("z", true, _) => {
                (self.draft.pieces, self.selected) =
                    (self.undo.pop().unwrap_or_else(|| self.draft.pieces.clone()), None)
            }
            ("delete" | "backspace", ..) => self.delete(),
            ("tab", ..) => {
                self.selected = (self.selected.map_or(0, |index| index + 1)).checked_rem(self.draft.pieces.len())
            }
            ("escape" | "f3", ..) => self.is_closed = self.may_leave(Leaving::Editor),
            _ => {}
        }
    }
}
