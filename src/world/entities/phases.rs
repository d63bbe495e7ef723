//! Reading and changing the phase of an entity's timeline, or with `None` of the game's.

use crate::content::Phase;
use crate::world::{EntityRef, Handle, World};

impl World {
    pub fn timeline_of(&self, owner: Option<EntityRef>) -> &[f64] {
        owner.map_or(&self.timeline, |entity| self.table(entity).timelines.of(entity.row))
    }

    /// Whether an entity is alive, and its timeline has something to do in this tick.
    #[inline]
    pub fn has_steps_due(&self, entity: EntityRef) -> bool {
        self.is_alive(entity) && self.table(entity).timelines.is_due(entity.row, self.clock())
    }

    pub fn phase(&self, owner: Option<EntityRef>) -> Option<&Phase> {
        self.schema.layout(owner.map(EntityRef::kind)).timeline.phase_at(self.timeline_of(owner))
    }

    /// As a script's write. Scripts often write a phase in every tick in which some condition holds, so the current
    /// one starts again only if its own timeline asks for that.
    pub fn write_phase(&mut self, owner: Option<EntityRef>, phase: usize) {
        let handle = owner.map_or(Handle::WORLD, |entity| entity.handle);
        let phases = &self.schema.layout(owner.map(EntityRef::kind)).timeline.phases;
        let is_current = phases[phase].holds(self.timeline_of(owner));
        match &mut self.playing {
            Some(playing) if playing.owner == handle => playing.jumped_to = Some(phase),
            _ if is_current => return,
            _ => {}
        }
        self.start_phase(owner, phase);
    }

    /// Goes to the start of the phase with this index. The functions that waited in what is left end.
    pub fn start_phase(&mut self, owner: Option<EntityRef>, phase: usize) {
        let schema = self.schema.clone();
        let shape = &schema.layout(owner.map(EntityRef::kind)).timeline;
        if let Some(entity) = owner
            && !self.table(entity).timelines.is_due(entity.row, self.clock())
        {
            self.woken.push(entity);
        }
        let slots = match owner {
            Some(entity) => self.tables[entity.kind()].edit_row(entity.row).timelines.of_mut(entity.row),
            None => &mut self.timeline,
        };
        let waiting: Vec<(usize, f64)> =
            shape.task_slots.iter().map(|&slot| (slot, slots[slot])).filter(|&(_, id)| id != 0.0).collect();
        shape.phases[phase].enter(slots);
        for (_, id) in waiting.into_iter().filter(|&(slot, id)| slots[slot] != id) {
            self.tasks.stop(id as u64);
        }
    }
}
