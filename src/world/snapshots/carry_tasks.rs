//! Carries the tasks over to another version of the scripts.

use crate::content::{Schema, TimelineShape, Tweened};
use crate::heap::{Heap, Id, Item, Reload};
use crate::world::{Handle, Job, Task, World};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A timeline, as a position that can be changed.
struct Position<'a> {
    shape: &'a TimelineShape,
    slots: &'a mut [f64],
}

impl World {
    /// The timeline of which a task is a step.
    fn position_of<'a>(&'a mut self, schema: &'a Schema, task: &Task) -> Option<Position<'a>> {
        if task.owner != Handle::WORLD {
            let entity = self.find(task.owner)?;
            let slots = self.table_mut(entity).edit_row(entity.row).timelines.of_mut(entity.row);
            return Some(Position { shape: &schema.kinds[entity.kind()].timeline, slots });
        }
        let Some(depth) = task.scene.map(usize::from) else {
            return Some(Position { shape: &schema.game.timeline, slots: &mut self.timeline });
        };
        let shape = &schema.scene_timelines[self.scene_at(depth)?];
        let flow = &mut self.globals.flow;
        let state = flow.pushed.get_mut(depth).map_or(&mut flow.state, |above| &mut above.under);
        Some(Position { shape, slots: &mut state.timeline })
    }

    fn title_of(&self, task: &Task) -> String {
        match task.scene.filter(|_| task.is_step).and_then(|depth| self.scene_at(depth.into())) {
            Some(scene) => format!("the scene `{}`", self.schema.scenes[scene]),
            None if task.owner == Handle::WORLD => "the game".to_owned(),
            None => format!("`{}`", self.schema.kinds[task.owner.kind()].name),
        }
    }

    /// Call once all else has been carried over, and the tasks' owners have their new handles. Ends the tasks that cannot
    /// go on, and says what became of those.
    pub(super) fn settle_tasks(&mut self, heap: &Heap, reload: Option<&Reload>) -> BTreeSet<String> {
        let schema = self.schema.clone();
        let mut notices = BTreeSet::new();
        for task in self.tasks.iter().cloned().collect::<Vec<_>>() {
            let thread = heap.root(Id::THREADS).get(Item::Int(task.id as i64));
            let Some(place) = reload.and_then(|reload| reload.lost_wait(thread)) else { continue };
            let title = self.title_of(&task);
            let outcome = match self.position_of(&schema, &task).filter(|_| task.is_step) {
                Some(position) => position.start_again(task.id, &title),
                None => Some(format!("a task of {title} has ended")),
            };
            notices.extend(
                outcome.map(|outcome| format!("{outcome}: its wait at {place} cannot be told in the new code")),
            );
            self.tasks.stop(task.id);
        }
        for task in self.tasks.iter().filter(|task| task.is_step).cloned().collect::<Vec<_>>() {
            if self.position_of(&schema, &task).is_none_or(|position| position.slot_of(task.id).is_none()) {
                self.tasks.stop(task.id);
            }
        }
        self.tasks.drop_ended(drop);
        self.tasks.earliest = 0;
        notices
    }
}

impl Position<'_> {
    fn slot_of(&self, id: u64) -> Option<usize> {
        self.shape.task_slots.iter().copied().find(|&slot| self.slots[slot] == id as f64)
    }

    /// Goes back to the start of the phase that a step is in, or else of the whole timeline, and says so.
    fn start_again(self, id: u64, title: &str) -> Option<String> {
        let slot = self.slot_of(id)?;
        let Some(phase) = self.shape.phases.iter().find(|phase| phase.slots.contains(&slot)) else {
            self.slots.fill(0.0);
            return Some(format!("the timeline of {title} starts again"));
        };
        phase.enter(self.slots);
        Some(format!("the phase `{}` of {title} starts again", phase.name))
    }
}

/// A task for the owner that has this handle in the new version. A tween lets go of a field that is gone.
pub(super) fn carried(task: &Task, owner: Handle, [old, new]: [&Schema; 2]) -> Task {
    let mut carried = Task { owner, ..task.clone() };
    if let Job::Tween(tweening, _) = &mut carried.job {
        let [old, new] = [(old, task.owner), (new, owner)]
            .map(|(schema, owner)| schema.layout((owner != Handle::WORLD).then(|| owner.kind())));
        Arc::make_mut(tweening).tracks.retain_mut(|(subject, _)| match subject {
            Tweened::State(index) => new.state_index(&old.state[*index].name).map(|new| *index = new).is_some(),
            Tweened::Field(_) | Tweened::Score => true,
        });
    }
    carried
}
