//! Carries out what keys and panels ask for.

use super::action::Action;
use super::layout::Tab;
use super::{Designer, Editor};
use crate::runtime::{FastForward, Session, Tool};
use crate::system::HAS_TOOLS;
use crate::world::Handle;

impl Designer {
    pub(super) fn act(&mut self, session: &mut Session) {
        for action in std::mem::take(&mut self.actions.0) {
            match action {
                Action::Select(entity) => self.selected = entity,
                Action::Use(tool) => self.use_tool(session, tool),
                Action::GoTo(tick) => {
                    self.time.is_frozen = true;
                    if tick != session.destination() {
                        session.head_for(tick);
                    }
                }
                Action::Resume => self.time.is_frozen = false,
                Action::PlayTo(phase) => self.play_to(session, &phase),
                Action::Watch(expression) => {
                    self.watches.add(session.game(), expression, false);
                    self.layout.turn_to(Tab::Watch);
                }
                Action::Why(expression, until) => {
                    self.time.is_frozen = true;
                    // An edit that the world shows is part of the past only once it has had its tick.
                    let is_about_now = until == session.tick();
                    session.keep_tools();
                    self.why.ask(expression, if is_about_now { session.tick() } else { until });
                    self.layout.turn_to(Tab::Why);
                }
                Action::TryOut { original, edited } => {
                    self.file_edits.try_out(session, &mut self.time, original, edited)
                }
                Action::CancelEdit => {
                    self.file_edits.cancel(session, &mut self.time);
                    self.finish_file_edit(session);
                }
                Action::Undo => self.notices.push(self.file_edits.undo(session, &mut self.time)),
                Action::Redo => self.notices.push(self.file_edits.redo(session, &mut self.time)),
                Action::Notice(text) => self.notices.push(text),
                Action::Ask(request) => self.requests.push(request),
            }
        }
    }

    pub(super) fn finish_file_edit(&mut self, session: &mut Session) {
        if HAS_TOOLS {
            self.notices.extend(self.file_edits.finish(session, &mut self.time));
            self.tuning.let_go();
            self.painting.let_go();
        }
    }

    pub fn toggle_unhurtable(&mut self, session: &mut Session) {
        let Some(game) = session.game() else { return };
        let tool = Tool::Unhurtable(!game.is_unhurtable());
        let mut notice =
            if game.is_unhurtable() { "the player can be hurt again" } else { "the player cannot be hurt" }.to_owned();
        if session.is_running() || self.time.is_looping() {
            self.use_tool(session, tool);
        } else {
            // No tick will follow, but a restart takes over what the world shows.
            session.preview_tool(tool);
            notice += ", from the next run on";
        }
        self.notices.push(notice);
    }

    /// A loop that is made at a crash is about what was hit.
    pub fn mark_loop(&mut self, session: &mut Session) {
        if session.is_over() && !self.time.is_looping() {
            self.selected = self.selected.or(self.last_hit);
        }
        self.notices.push(self.time.mark(session).to_owned());
    }

    pub(super) fn use_tool(&mut self, session: &mut Session, tool: Tool) {
        if self.time.is_looping() {
            if self.time.use_in_loop(session, tool) {
                self.notices.push("every round of the loop now starts with that".to_owned());
            }
        } else if !session.is_running() {
            self.notices.push("that needs a running game: rewind first".to_owned());
        } else if matches!(tool, Tool::Spawn(_)) && self.time.is_frozen {
            // A new entity often takes its place in its first tick.
            session.use_tool(tool);
            session.step_recorded();
        } else {
            session.preview_tool(tool);
        }
    }

    fn play_to(&mut self, session: &mut Session, phase: &str) {
        let Some(game) = session.game().filter(|_| session.is_running()) else {
            return self.notices.push("that needs a running game: rewind first".to_owned());
        };
        match FastForward::of_entity(game, self.selected.and_then(|id| game.entity_with_id(id)), phase) {
            Ok(fast_forward) => {
                self.time.end_loop();
                session.fast_forward(fast_forward);
            }
            Err(fault) => self.notices.push(fault.message().to_owned()),
        }
    }

    /// Opens the editor on the selected entity, or else on what a player last touched, or else on a player.
    pub fn edit(&mut self, session: &Session) {
        let Some(game) = session.game().filter(|_| HAS_TOOLS) else { return };
        let world = game.world();
        let player = world.next_after(game.content.players(), Handle::WORLD).map(|entity| entity.handle.id());
        let candidates = [self.selected, self.last_hit, player].into_iter().flatten();
        let mut entities = candidates.filter_map(|id| world.living_with_id(id));
        match entities.find(|entity| game.content.kinds[entity.kind()].formation.is_none()) {
            Some(entity) => {
                let look = world.look(&game.content, entity.kind(), entity.row);
                self.editor = Some(Editor::new(game, entity.kind(), &look).showing(entity.handle.id()));
            }
            None => self.notices.push("first click an entity in design mode".to_owned()),
        }
    }
}
