//! Finds the last tick that changed the value of an expression, and what did so in that tick.

use super::Game;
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
        let mut why = Self { expression, end: 0, start: 0, bookmark, value: None, change: None, has_found: false };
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
        self.value = None;
    }

    fn note(&mut self, game: &Game) {
        let after = game.evaluate(&self.expression, MOST_VALUES).ok();
        if let Some(before) = self.value.replace(after.clone()).filter(|before| *before != after) {
            self.change = Some(Change { tick: game.tick(), before, after });
        }
    }

    /// Goes on until it has the answer or `is_late`.
    pub fn search(&mut self, past: &mut Past, is_late: IsLate) -> Option<Explanation> {
        while !self.has_found {
            let mut bookmark = std::mem::take(&mut self.bookmark);
            let is_seen = past.visit(&mut bookmark, self.end, is_late, &mut |game| self.note(game));
            self.bookmark = bookmark;
            match &self.change {
                _ if !is_seen => return None,
                Some(change) => {
                    self.bookmark = Bookmark::at(change.tick - 1);
                    self.has_found = true;
                }
                None if self.start <= *past.ticks().start() => return Some(self.explain_start(past)),
                None => self.begin_stretch(past, self.start),
            }
        }
        let change = self.change.as_ref()?;
        let mut before = None;
        let is_there = past.visit(&mut self.bookmark, change.tick - 1, is_late, &mut |game| before = Some(game.copy()));
        is_there.then(|| {
            let replay = &past.history.replay;
            let play = |game: &mut Game| replay.play_tick(game);
            let culprit = before.and_then(|before| self.find_culprit(past.game, &before, &play, &change.after));
            self.explain(past.game, change, culprit, "a save, or code that a save has since replaced")
        })
    }

    /// No tick has changed it, so it is as the start of the run left it.
    fn explain_start(&self, past: &mut Past) -> Explanation {
        let change = Change { tick: self.start, before: None, after: self.value.clone().flatten() };
        let game = &mut *past.game;
        let seed = past.history.replay.seed;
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
        Explanation {
            tick: change.tick,
            before: change.before.clone(),
            after: change.after.clone(),
            at: frames.first().map_or_else(by_rule, |frame| frame.line.clone()),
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
