//! Lets entities that are at the same point of a timeline share the work of playing it.
//!
//! The bullets of one volley have the same slots. If the first of them only writes plain values in a tick, then the
//! others would write the same ones, and end with the same slots.

use super::Game;
use super::timeline::Owner;
use crate::content::{Action, Timeline, Tween, Tweened, Verb};
use crate::fault::Fault;
use crate::script::Arg;
use crate::world::EntityRef;
use smallvec::SmallVec;

/// Comparing and copying more slots than this costs more than playing.
const MOST_SLOTS: usize = 32;

/// Something that a timeline does to its entity, whichever that is.
pub enum Deed<'a> {
    /// The action [is plain](Action::is_plain).
    Act(&'a Action),
    Tween {
        tween: &'a Tween,
        subject: Tweened,
        ends: [f64; 2],
        share: f64,
    },
}

/// All that a timeline has done in one tick. `None` once it has done something that depends on the entity.
pub type Deeds<'a> = Option<SmallVec<[Deed<'a>; 4]>>;

type Slots = SmallVec<[f64; MOST_SLOTS]>;

impl Game {
    /// Whether it is worth trying to play two entities as a volley.
    #[inline]
    pub(super) fn may_be_a_volley(&self, first: EntityRef, second: EntityRef) -> bool {
        let world = self.world();
        let table = world.table(first);
        first.kind() == second.kind()
            && table.born[first.row] == table.born[second.row]
            && table.layout.timeline.slots <= MOST_SLOTS
    }

    /// Plays the timeline of `leader`, and then of as many of the `others` as are at the same point. Says how many.
    pub(super) fn play_volley(
        &self,
        timeline: &Timeline,
        leader: EntityRef,
        others: &[EntityRef],
    ) -> Result<usize, Fault> {
        let slots = || Slots::from_slice(self.world().timeline_of(Some(leader)));
        let before = slots();
        let mut deeds = Some(SmallVec::new());
        self.play_and_note(timeline, Owner::Entity(leader), &mut deeds)?;
        let Some(deeds) = deeds else { return Ok(0) };
        let after = slots();
        let due = self.world().table(leader).timelines.due(leader.row);

        let mut world = self.world_mut();
        let table = world.table_mut(leader);
        let follows = |next: &&EntityRef| {
            next.kind() == leader.kind()
                && table.is_alive(next.row)
                && table.timelines.follow(next.row, &before, &after, due)
        };
        let count = others.iter().take_while(follows).count();
        let followers = &others[..count];
        let rows = leader.row + 1..leader.row + 1 + count;
        if let [Deed::Act(action @ Action { verb: Verb::Set, .. })] = deeds[..]
            && followers.last().is_some_and(|last| last.row + 1 == rows.end)
            && world.set_plainly(&self.content, leader.kind(), rows, action)
        {
            return Ok(count);
        }
        drop(world);
        for &follower in followers {
            for deed in &deeds {
                self.repeat(deed, follower)?;
            }
        }
        Ok(count)
    }

    #[inline(always)]
    fn repeat(&self, deed: &Deed, entity: EntityRef) -> Result<(), Fault> {
        let script = &self.script;
        match *deed {
            Deed::Act(action) => {
                if self.world_mut().act_plainly(&self.content, entity, action) {
                    return Ok(());
                }
                let acted = script.act(action, Some(entity), &[Arg::Entity(entity.handle), Arg::World]);
                acted.map_err(|fault| script.blame(fault, &action.place))
            }
            Deed::Tween { tween, subject, ends, share } => {
                self.set_tweened(Some(entity), subject, ends, share).map_err(|fault| script.blame(fault, &tween.place))
            }
        }
    }
}
