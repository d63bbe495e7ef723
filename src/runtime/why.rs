//! Finds the last tick that changed the value of an expression, and what did so in that tick.

use super::Game;
use super::history::History;
use super::past::{Bookmark, IsLate, Past};
use crate::fault::{CallFrame, Fault, SourceLine};
use crate::script::{Culprit, Expression, Findings, Pass};
use crate::values::Shown;
use crate::world::Snapshot;

/// Of a table. A change beyond them could not be seen, so a larger one is refused.
const MOST_VALUES: usize = 20_000;
/// About how many values one pass over the tick may read.
const VALUES_PER_PASS: usize = 100_000;
const FEWEST_READINGS: usize = 8;

/// `None` stands for a value that is not there, as before an entity is spawned.
#[derive(Clone)]
pub struct Explanation {
    pub tick: u32,
    pub before: Option<Shown>,
    pub after: Option<Shown>,
    /// The line that did it, and then its callers. Empty if no script did.
    pub frames: Vec<CallFrame>,
    /// What did it otherwise, in words that can follow "by".
    pub rule: Option<&'static str>,
    /// The line, or else the declaration that the rule went by.
    pub at: SourceLine,
    /// What that line said at the time.
    pub code: String,
}

struct Change {
    tick: u32,
    before: Option<Shown>,
    after: Option<Shown>,
}

/// The search goes back a stretch at a time, since each stretch can only be played forward from its keyframe.
pub struct Why {
    pub expression: Expression,
    /// The last tick of the stretch.
    end: u32,
    start: u32,
    bookmark: Bookmark,
    /// At the tick that was last seen.
    value: Option<Option<Shown>>,
    /// At the end of the stretch, if the stretch before has seen that. It spares the restoring of a keyframe.
    value_at_end: Option<Option<Shown>>,
    /// The last one so far in the stretch.
    change: Option<Change>,
    /// Whether the search is over, and the bookmark is on its way to the tick before the change.
    has_found: bool,
}

impl Why {
    /// Searches the ticks up to `until`. Fails if the expression has no value in the game as it is.
    pub fn new(past: &Past, expression: Expression, until: u32) -> Result<Self, Fault> {
        if !past.game.evaluate(&expression, MOST_VALUES)?.is_whole() {
            let fault = Fault::past_limit(format!("`{}` is too large to follow", expression.code));
            return Err(fault.with_help("ask about one of its entries".to_owned()));
        }
        let bookmark = Bookmark::default();
        let mut why = Self {
            expression,
            end: 0,
            start: 0,
            bookmark,
            value: None,
            value_at_end: None,
            change: None,
            has_found: false,
        };
        why.begin_stretch(past, until);
        Ok(why)
    }

    /// The tick that the search has gone back to.
    pub fn reached(&self) -> u32 {
        self.start
    }

    fn begin_stretch(&mut self, past: &Past, end: u32) {
        self.end = end;
        self.start = past.history.keyframe_tick_before(end);
        self.bookmark = Bookmark::at(self.start);
        self.value_at_end = self.value.take();
    }

    fn note(&mut self, tick: u32, after: Option<Shown>) {
        if let Some(before) = self.value.replace(after.clone()).filter(|before| *before != after) {
            self.change = Some(Change { tick, before, after });
        }
    }

    /// Goes on until it has the answer or `is_late`.
    pub fn search(&mut self, past: &mut Past, is_late: IsLate) -> Option<Explanation> {
        while !self.has_found {
            let mut bookmark = std::mem::take(&mut self.bookmark);
            let last = self.end - u32::from(self.value_at_end.is_some());
            let mut look = |game: &Game| self.note(game.tick(), game.evaluate(&self.expression, MOST_VALUES).ok());
            let is_seen = past.visit(&mut bookmark, last, is_late, &mut look);
            self.bookmark = bookmark;
            if let Some(value) = self.value_at_end.take_if(|_| is_seen) {
                self.note(self.end, value);
            }
            match &self.change {
                _ if !is_seen => return None,
                Some(change) => {
                    self.bookmark = Bookmark::at(change.tick - 1);
                    self.has_found = true;
                }
                None if self.start <= *past.ticks().start() => {
                    let explain = |game: &mut Game| self.explain_start(game, past.history.replay.seed);
                    return Some(past.history.earlier.with(past.history.start_for(self.start), past.game, explain));
                }
                None => self.begin_stretch(past, self.start),
            }
        }
        let change = self.change.as_ref()?;
        let mut before = None;
        let is_there = past.visit(&mut self.bookmark, change.tick - 1, is_late, &mut |game| before = Some(game.copy()));
        let History { replay, earlier, .. } = past.history;
        let play = |game: &mut Game| replay.play_tick(game);
        let explain = |game: &mut Game| {
            let culprit = before.as_ref().and_then(|before| self.find_culprit(game, before, &play, &change.after));
            self.explain(game, change, culprit, "a save")
        };
        is_there.then(|| earlier.with(past.history.start_for(change.tick - 1), past.game, explain))
    }

    /// No tick has changed it, so it is as the start of the run left it.
    fn explain_start(&self, game: &mut Game, seed: u64) -> Explanation {
        let change = Change { tick: self.start, before: None, after: self.value.clone().flatten() };
        let empty = Snapshot::at_the_start(&game.content.schema, game.script.program(), seed);
        let culprit =
            (self.start == 0).then(|| self.find_culprit(game, &empty, &|game| game.restart(seed), &change.after));
        let otherwise =
            if self.start == 0 { "its declaration" } else { "something before the oldest tick that is kept" };
        self.explain(game, &change, culprit.flatten(), otherwise)
    }

    fn explain(&self, game: &Game, change: &Change, culprit: Option<Culprit>, otherwise: &'static str) -> Explanation {
        let Culprit { frames, rule } = culprit.unwrap_or_default();
        let (rule, pos) = rule.unwrap_or((otherwise, None));
        let entity = self.expression.entity.and_then(|id| game.entity_with_id(id));
        let declared = entity.map_or(&game.content.game.place, |entity| &game.content.kinds[entity.kind()].place);
        let by_rule = || game.sources().line_at(pos.unwrap_or(declared.pos));
        let at = frames.first().map_or_else(by_rule, |frame| frame.line.clone());
        let script = game.sources().script_labelled(&at.file).map(|index| &game.sources().scripts[index]);
        let code = script.and_then(|script| script.text.lines().nth((at.line as usize).checked_sub(1)?));
        Explanation {
            tick: change.tick,
            before: change.before.clone(),
            after: change.after.clone(),
            code: code.unwrap_or_default().trim().to_owned(),
            at,
            rule: frames.is_empty().then_some(rule),
            frames,
        }
    }

    /// What ran at the last moment at which the value was not yet `after`. `None` if `play` does not change it to that.
    fn find_culprit(
        &self,
        game: &mut Game,
        start: &Snapshot,
        play: &dyn Fn(&mut Game) -> Result<(), Fault>,
        after: &Option<Shown>,
    ) -> Option<Culprit> {
        let value_in = |game: &Game| game.evaluate(&self.expression, MOST_VALUES).ok();
        let mut pass = |readings: &[usize], culprit: Option<usize>| -> Option<Findings> {
            let expression = self.expression.clone();
            let pass = Pass { expression, most_values: MOST_VALUES, readings: readings.to_vec(), culprit };
            let traced = |game: &mut Game| {
                game.restore(start)?;
                let is_yet_to_change = value_in(game) != *after;
                let tracing = game.script.begin_trace(pass);
                let played = play(game);
                let findings = game.script.end_trace(tracing);
                played.map(|()| (is_yet_to_change && value_in(game) == *after).then_some(findings))
            };
            game.unprofiled(|game| game.trial(traced)).ok()?
        };

        let size = 1 + after.as_ref().map_or(0, |value| value.to_string().len() / 4);
        let most_readings = (VALUES_PER_PASS / size).max(FEWEST_READINGS);
        let moments = pass(&[], None)?.moments;
        let mut stretch = 0..moments;
        while stretch.len() > 1 {
            let spacing = stretch.len().div_ceil(most_readings);
            let readings: Vec<usize> = stretch.clone().step_by(spacing).collect();
            let findings = pass(&readings, None)?;
            debug_assert_eq!(findings.moments, moments);
            let last_other = findings.values.iter().rposition(|value| value != after).unwrap_or(0);
            stretch = readings[last_other]..readings.get(last_other + 1).copied().unwrap_or(stretch.end);
        }
        Some(pass(&[], Some(stretch.start))?.culprit)
    }
}
