//! Runs what a designer types.

use super::Game;
use crate::fault::Fault;
use crate::script::Expression;
use crate::values::Shown;

/// Of a table that the console shows.
const SHOWN_VALUES: usize = 500;

/// What a line of the console gives.
pub struct Answer {
    pub printed: Vec<String>,
    pub values: Result<Vec<Shown>, Fault>,
    /// If so, it is yet to be used as a [`Tool::Console`](super::Tool::Console).
    pub changes_the_game: bool,
}

impl Game {
    /// An expression about an entity, or with `None` about the world, with the locals of the file that declares that.
    pub(crate) fn expression(&self, code: &str, entity: Option<u64>) -> Expression {
        let kind = entity.and_then(|id| self.entity_with_id(id)).map(|entity| &self.content.kinds[entity.kind()]);
        let place = kind.map_or(&self.content.game.place, |kind| &kind.place);
        let expression = Expression { code: code.trim().to_owned(), entity, file: None };
        self.in_file(expression, place.pos.script as usize)
    }

    /// The same with the locals of another script.
    pub(crate) fn in_file(&self, expression: Expression, script: usize) -> Expression {
        Expression { file: (script < self.sources().scripts.len()).then(|| self.script.file_key(script)), ..expression }
    }

    /// Fails if it does not compile.
    pub(crate) fn check_expression(&self, expression: &Expression) -> Result<(), Fault> {
        self.script.keep(expression)
    }

    /// Of a table, it gives about `most_values` values.
    pub(crate) fn evaluate(&self, expression: &Expression, most_values: usize) -> Result<Shown, Fault> {
        let was_quiet = self.script.set_quiet(true);
        let value = self.script.value_of(expression, most_values);
        self.script.set_quiet(was_quiet);
        value
    }

    /// Finds out what a line gives, and leaves the game as it is.
    pub(crate) fn try_line(&mut self, line: &Expression) -> Answer {
        let attempt = self.script.try_line(line, SHOWN_VALUES);
        let printed = self.script.take_printed().into_iter().map(|printed| printed.text).collect();
        if !attempt.wants_to_change {
            return Answer { printed, values: attempt.values, changes_the_game: false };
        }
        // What it prints comes with its tick.
        let values = self.trial(|game| game.run_line(line));
        Answer { printed: Vec::new(), changes_the_game: values.is_ok(), values }
    }

    fn run_line(&self, line: &Expression) -> Result<Vec<Shown>, Fault> {
        let _scope = self.script.start_metered_scope();
        let values = self.script.run_line(line, SHOWN_VALUES)?;
        self.finish_removals()?;
        self.change_scenes()?;
        self.world_mut().settle_cameras(&self.content);
        Ok(values)
    }

    /// A save may have taken away what the line names. Then nothing happens, as for an edit of a field that is gone.
    pub(super) fn run_recorded_line(&mut self, line: &Expression) -> Result<(), Fault> {
        let before = self.copy();
        self.run_line(line).map(drop).or_else(|_| self.restore(&before))
    }
}
