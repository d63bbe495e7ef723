//! Lets entities that are at the same point of a timeline share the work of playing it.
//!
//! The bullets of one volley have the same slots. If the first of them only writes plain values in a tick, then the
//! others would write the same ones, and end with the same slots. Bullets of a few types may take turns.

use super::Game;
use super::timeline::Owner;
use crate::content::{Action, Timeline, Tween, Tweened, Verb};
use crate::fault::Fault;
use crate::script::Arg;
use crate::world::EntityRef;
use smallvec::SmallVec;
use std::ops::Range;

/// Comparing and copying more slots than this costs more than playing.
const MOST_SLOTS: usize = 32;
/// So many types may take turns in one volley.
const MOST_LEADS: usize = 4;

/// Something that a timeline does to its entity, whichever that is.
pub enum StepEffect<'a> {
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
pub type StepEffects<'a> = Option<SmallVec<[StepEffect<'a>; 4]>>;

type Slots = SmallVec<[f64; MOST_SLOTS]>;

/// What one entity's timeline has done in this tick, for others of its type to follow.
struct Lead<'a> {
    kind: usize,
    before: Slots,
    after: Slots,
    due: u32,
    effects: SmallVec<[StepEffect<'a>; 4]>,
    /// How many follow it in this volley, and whose effects are still to do.
    followers: usize,
    /// From the first of those to the last.
    rows: Range<usize>,
}

impl<'a> Lead<'a> {
    fn only_set(&self) -> Option<&'a Action> {
        match self.effects[..] {
            [StepEffect::Act(action @ Action { verb: Verb::Set, .. })] => Some(action),
            _ => None,
        }
    }
}

/// The latest lead of each of a few types. They hold for one tick.
#[derive(Default)]
pub struct Leads<'a>(Vec<Lead<'a>>);

impl<'a> Leads<'a> {
    fn add(&mut self, lead: Lead<'a>) {
        if let Some(old) = self.of_kind(lead.kind) {
            *old = lead;
            return;
        }
        if self.0.len() == MOST_LEADS {
            self.0.remove(0);
        }
        self.0.push(lead);
    }

    #[inline(always)]
    fn of_kind(&mut self, kind: usize) -> Option<&mut Lead<'a>> {
        self.0.iter_mut().find(|lead| lead.kind == kind)
    }
}

impl Game {
    /// Whether it is worth noting what an entity does, for those whose turns come next.
    #[inline]
    pub(super) fn may_lead_a_volley(&self, leader: EntityRef, to_come: &[EntityRef]) -> bool {
        let Some(next) = to_come.iter().take(MOST_LEADS).find(|next| next.kind() == leader.kind()) else {
            return false;
        };
        let world = self.world();
        let table = world.table(leader);
        table.born[leader.row] == table.born[next.row] && table.layout.timeline.slots <= MOST_SLOTS
    }

    /// Plays the timeline of `leader`, and then of as many of the `others` as can follow a lead. Says how many.
    pub(super) fn play_volley<'a>(
        &self,
        timeline: &'a Timeline,
        leader: EntityRef,
        others: &[EntityRef],
        leads: &mut Leads<'a>,
    ) -> Result<usize, Fault> {
        let slots = || Slots::from_slice(self.world().timeline_of(Some(leader)));
        let before = slots();
        let mut effects = Some(SmallVec::new());
        self.play_and_note(timeline, Owner::Entity(leader), &mut effects)?;
        let Some(effects) = effects else { return Ok(0) };
        let due = self.world().table(leader).timelines.due(leader.row);
        leads.add(Lead { kind: leader.kind(), before, after: slots(), due, effects, followers: 0, rows: 0..0 });

        let count = self.advance_followers(others, leads);
        self.set_by_columns(leads);
        if leads.0.iter().all(|lead| lead.followers == 0) {
            return Ok(count);
        }
        for &follower in &others[..count] {
            let Some(lead) = leads.of_kind(follower.kind()).filter(|lead| lead.followers > 0) else { continue };
            lead.followers -= 1;
            for effect in &lead.effects {
                self.repeat(effect, follower)?;
            }
        }
        Ok(count)
    }

    /// Gives entities the slots that their leads ended with, up to the first that has no lead. Says how many.
    fn advance_followers(&self, entities: &[EntityRef], leads: &mut Leads) -> usize {
        let mut world = self.world_mut();
        for (count, &entity) in entities.iter().enumerate() {
            let Some(lead) = leads.of_kind(entity.kind()) else { return count };
            let table = world.table_mut(entity);
            let row = entity.row;
            if !table.is_alive(row) || !table.edit_row(row).timelines.follow(row, &lead.before, &lead.after, lead.due) {
                return count;
            }
            if lead.followers == 0 {
                lead.rows.start = entity.row;
            }
            lead.rows.end = entity.row + 1;
            lead.followers += 1;
        }
        entities.len()
    }

    /// A `set` reads nothing. So where all followers only set, their order does not matter.
    fn set_by_columns(&self, leads: &mut Leads) {
        if leads.0.iter().any(|lead| lead.followers > 0 && lead.only_set().is_none()) {
            return;
        }
        for lead in &mut leads.0 {
            if let Some(action) = lead.only_set()
                && lead.followers > 0
                && lead.followers == lead.rows.len()
                && self.world_mut().set_plainly(&self.content, lead.kind, lead.rows.clone(), action)
            {
                lead.followers = 0;
            }
        }
    }

    #[inline(always)]
    fn repeat(&self, effect: &StepEffect, entity: EntityRef) -> Result<(), Fault> {
        let script = &self.script;
        match *effect {
            StepEffect::Act(action) => {
                if self.world_mut().act_plainly(&self.content, entity, action) {
                    return Ok(());
                }
                let acted = script.act(action, Some(entity), &[Arg::Entity(entity.handle), Arg::World]);
                acted.map_err(|fault| script.blame(fault, &action.place))
            }
            StepEffect::Tween { tween, subject, ends, share } => {
                let written = self.world_mut().set_tweened(&self.content, Some(entity), subject, ends, share);
                written.map_err(|fault| script.blame(fault, &tween.place))
            }
        }
    }
}
