//! Plays the recorded past again to look at it, a piece at a time, and leaves the game as it was.

use super::Game;
use super::history::History;
use crate::fault::Fault;
use crate::world::Snapshot;
use std::ops::RangeInclusive;

/// Says when a piece of work should stop, to go on in the next frame.
pub type IsLate<'a> = &'a dyn Fn() -> bool;

pub struct Past<'a> {
    pub game: &'a mut Game,
    pub history: &'a History,
    /// Whether the world shows the effect of tools that are not recorded yet.
    pub is_edited: bool,
}

/// How far a visit has got.
#[derive(Default)]
pub struct Bookmark {
    /// The first tick that is yet to be seen.
    pub next: u32,
    world: Option<Snapshot>,
}

impl Bookmark {
    pub fn at(next: u32) -> Self {
        Self { next, world: None }
    }
}

impl Past<'_> {
    pub fn ticks(&self) -> RangeInclusive<u32> {
        self.history.first_tick()..=self.history.replay.ticks()
    }

    /// Shows `look` the game at each tick from the bookmark up to `last`, as the time bar would show it. Says whether
    /// it got there. The game is of the version that played the tick.
    pub fn visit(&mut self, bookmark: &mut Bookmark, last: u32, is_late: IsLate, look: &mut dyn FnMut(&Game)) -> bool {
        if bookmark.next == last && last == self.game.tick() && !self.is_edited {
            look(self.game);
            *bookmark = Bookmark::at(last + 1);
        }
        while bookmark.next <= last {
            let history = self.history;
            let start = history.start_for(bookmark.next);
            let walk = |game: &mut Game| walk(game, history, bookmark, last, is_late, look);
            if history.earlier.with(start, self.game, |game| game.unprofiled(|game| game.trial(walk))).is_err() {
                let next = history.keyframe_from(bookmark.next + 1).map_or(last + 1, Snapshot::tick);
                *bookmark = Bookmark::at(next.min(last + 1));
            }
            if is_late() {
                break;
            }
        }
        bookmark.next > last
    }
}

/// Goes no further than the ticks of one version.
fn walk(
    game: &mut Game,
    history: &History,
    bookmark: &mut Bookmark,
    last: u32,
    is_late: IsLate,
    look: &mut dyn FnMut(&Game),
) -> Result<(), Fault> {
    let keyframe = history.start_for(bookmark.next);
    let own = bookmark.world.take().filter(|own| own.tick() > keyframe.tick());
    game.restore(own.as_ref().unwrap_or(keyframe))?;
    loop {
        let tick = game.tick();
        if (bookmark.next..=last).contains(&tick) {
            look(game);
            bookmark.next = tick + 1;
        }
        if tick >= last {
            bookmark.next = last + 1;
            return Ok(());
        }
        let keyframe = history.keyframe_from(tick + 1);
        let is_due = keyframe.is_some_and(|keyframe| keyframe.tick() == tick + 1);
        if is_due || game.is_over() || history.replay.play_tick(game).is_err() {
            let Some(keyframe) = keyframe else {
                bookmark.next = last + 1;
                return Ok(());
            };
            bookmark.next = bookmark.next.max(keyframe.tick().min(last + 1));
            if !game.is_version_of(keyframe) {
                return Ok(());
            }
            game.restore(keyframe)?;
        }
        if is_late() {
            bookmark.world = Some(game.copy());
            return Ok(());
        }
    }
}
