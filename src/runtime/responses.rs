//! Runs `push`, `slide` and `bounce`, and asks the scripts wherever a `before` has a say.

use super::Game;
use super::tick::Scratch;
use crate::content::Hook;
use crate::fault::{Fault, FaultKind};
use crate::meter;
use crate::script::Arg;
use crate::world::{Crush, Detector, EntityRef, Found, Handle, Movers, Plan, Pushes};

impl Game {
    /// Their contacts wait in the detector, to be delivered with all the others.
    pub(super) fn run_responses(&self, scratch: &mut Scratch) -> Result<(), Fault> {
        let Scratch { detector, movers, pushes, .. } = scratch;
        detector.found.clear();
        if !self.content.pushing_pairs.is_empty() {
            self.push_apart(pushes, detector)?;
        }
        if self.content.responders.is_empty() {
            return Ok(());
        }
        let count = movers.begin(&mut self.world_mut(), &self.content);
        let mut plan = Plan::default();
        for turn in 0..count {
            let entity = movers.entity(turn);
            self.move_among_solids(movers, entity, &mut plan, &mut detector.found)?;
            if meter::is_spent() {
                let fault = Fault::new("the tick used up its allowance of work while these were sliding or bouncing");
                let place = &self.content.kinds[entity.kind()].place;
                return Err(self.script.blame(fault.of_kind(FaultKind::Time), place));
            }
        }
        movers.finish(&mut self.world_mut(), &self.content, &mut detector.found);
        self.tell_the_crushed(&movers.crushes)
    }

    fn push_apart(&self, pushes: &mut Pushes, detector: &mut Detector) -> Result<(), Fault> {
        let searched = pushes.find(&mut self.world_mut(), &self.content, detector);
        searched.map_err(|overload| self.too_many_contacts(overload))?;
        let in_doubt = pushes.in_doubt(&self.world(), &self.content);
        let mut refused = Vec::new();
        for (place, hit, detail) in in_doubt {
            if !self.allows_response(&hit, &detail, &mut detector.found)? {
                refused.push(place);
            }
        }
        let mut world = self.world_mut();
        pushes.carry_out(&mut world, &self.content, &refused, &mut detector.found);
        world.follow_parents(&self.content);
        Ok(())
    }

    /// A `before` may refuse a solid, or change the mover. So the way is planned again after each one that is asked.
    #[inline]
    fn move_among_solids(
        &self,
        movers: &mut Movers,
        entity: EntityRef,
        room: &mut Plan,
        found: &mut Found,
    ) -> Result<(), Fault> {
        let mut asked: Vec<Handle> = Vec::new();
        let mut refused = Vec::new();
        loop {
            let mut world = self.world_mut();
            let plan = movers.plan(&mut world, &self.content, entity, &refused, room);
            let in_doubt = plan.iter().flat_map(|plan| &plan.impacts).find(|impact| {
                !self.content.pairs[impact.pairing.pair].before.is_empty() && !asked.contains(&impact.solid.handle)
            });
            let Some(impact) = in_doubt else {
                movers.carry_out(&mut world, &self.content, entity, plan, found);
                return Ok(());
            };
            let detail = impact.detail(&world, &self.content, entity);
            drop(world);
            asked.push(impact.solid.handle);
            if !self.allows_response(&impact.hit(entity), &detail, found)? {
                refused.push(impact.solid.handle);
            }
        }
    }

    fn tell_the_crushed(&self, crushes: &[Crush]) -> Result<(), Fault> {
        for &Crush { entity, by } in crushes {
            if self.world().find_living(entity).is_some() {
                let args = [Arg::Entity(entity), Arg::World, Arg::Entity(by)];
                self.script.call_all(self.content.kinds[entity.kind()].hooks(Hook::Crush), &args)?;
            }
        }
        self.finish_deaths(None)
    }
}
