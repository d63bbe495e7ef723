//! How a session takes a designer's tools. A tool is recorded with the tick that follows it, so until that tick is
//! played its effect is only a preview.

use super::{Run, Session};
use crate::runtime::Tool;

impl Session {
    /// Uses a tool before the next tick.
    pub(crate) fn use_tool(&mut self, tool: Tool) {
        self.hand_over_progress();
        self.give_up_seek();
        self.tools.push(tool);
        self.is_assisted = true;
    }

    /// As [`use_tool`](Self::use_tool), and the world shows the effect already.
    pub(crate) fn preview_tool(&mut self, tool: Tool) {
        self.use_tool(tool);
        self.end_preview();
        self.begin_preview();
    }

    /// Takes back the last of the waiting tools, as a drag does before each of its steps.
    pub(crate) fn take_back_tool(&mut self) {
        self.end_preview();
        self.tools.pop();
        self.begin_preview();
    }

    /// Adds the waiting tools to the recording of the next tick. The inputs that were recorded from here on stay.
    pub(super) fn record_tools(&mut self) {
        let tools = self.take_tools();
        let Some(Run { game, history, .. }) = self.run.as_mut().filter(|_| !tools.is_empty()) else { return };
        history.drop_keyframes_after(game.tick());
        for tool in tools {
            history.replay.insert_tool(game.tick() + 1, tool);
        }
    }

    /// Call before time moves otherwise than by a tick. Waiting tools get their tick, so that they are not lost.
    pub(crate) fn keep_tools(&mut self) {
        self.end_fast_forward();
        if self.has_tools() {
            self.step_recorded();
            self.take_tools();
        }
    }

    /// Whether a tool is waiting for the next tick.
    pub(crate) fn has_tools(&self) -> bool {
        !self.tools.is_empty()
    }

    pub(crate) fn waiting_tools(&self) -> &[Tool] {
        &self.tools
    }

    /// Takes back the tools that are waiting, and their effect.
    pub(crate) fn take_tools(&mut self) -> Vec<Tool> {
        self.end_preview();
        std::mem::take(&mut self.tools)
    }

    /// A tool that fails or ends the game is not shown, since that is for its tick to report.
    pub(super) fn begin_preview(&mut self) {
        let Some(Run { game, .. }) = self.run.as_mut().filter(|_| !self.tools.is_empty()) else { return };
        let Ok(before) = game.snapshot() else { return };
        let was_over = game.is_over();
        let applied = game.quietly(|game| self.tools.iter().try_for_each(|tool| game.apply(tool)));
        let can_be_shown = applied.is_ok() && game.is_over() == was_over;
        self.before_preview = Some(before);
        if !can_be_shown {
            self.end_preview();
        }
    }

    /// Puts back the world that the history knows. The tools go on waiting.
    pub(super) fn end_preview(&mut self) {
        if let Some(before) = self.before_preview.take() {
            self.attempt(|_, game| game.restore(&before));
        }
    }
}
