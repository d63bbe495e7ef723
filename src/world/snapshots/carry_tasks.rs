//! Carries the tasks over to another version of the scripts.

use crate::content::{Content, Schema, Timeline, Tweened};
use crate::heap::{Heap, Id, Item, Reload};
use crate::values::Callback;
use crate::world::{Handle, Job, Task, World};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Where in a timeline a task is a step.
struct Position<'a> {
    timeline: &'a Timeline,
    slots: &'a mut [f64],
    /// Among the timeline's functions.
    index: usize,
}

impl World {
    /// `None` if the task is no step, or if its timeline has let go of it.
    fn position_of<'a>(&'a mut self, content: &'a Content, task: &Task) -> Option<Position<'a>> {
        let (timeline, slots) = if task.owner != Handle::WORLD {
            let entity = self.find(task.owner)?;
            let slots = self.table_mut(entity).edit_row(entity.row).timelines.of_mut(entity.row);
            (&content.kinds[entity.kind()].timeline, slots)
        } else if let Some(depth) = task.scene.map(usize::from) {
            let timeline = &content.scenes[self.scene_at(depth)?].timeline;
            let flow = &mut self.globals.flow;
            let state = flow.pushed.get_mut(depth).map_or(&mut flow.state, |above| &mut above.under);
            (timeline, &mut state.timeline[..])
        } else {
            (&content.game.timeline, &mut self.timeline[..])
        };
        let timeline = timeline.as_ref()?;
        let index = timeline.shape.task_slots.iter().position(|&slot| slots[slot] == task.id as f64)?;
        Some(Position { timeline, slots, index })
    }

    fn title_of(&self, task: &Task) -> String {
        match task.step.and(task.scene).and_then(|depth| self.scene_at(depth.into())) {
            Some(scene) => format!("the scene `{}`", self.schema.scenes[scene]),
            None if task.owner == Handle::WORLD => "the game".to_owned(),
            None => format!("`{}`", self.schema.kinds[task.owner.kind()].name),
        }
    }

    /// Call once all else has been carried over, and the tasks' owners have their new handles. Ends the tasks that cannot
    /// go on, and says what became of those.
    pub(super) fn settle_tasks(&mut self, content: &Content, heap: &Heap, reload: Option<&Reload>) -> BTreeSet<String> {
        let tasks: Vec<Task> = self.tasks.iter().cloned().collect();
        let mut notices = BTreeSet::new();
        for task in &tasks {
            let function = self.position_of(content, task).map(|position| position.function());
            let Some(reason) = reload.and_then(|reload| obstacle(task, function, heap, reload)) else { continue };
            let title = self.title_of(task);
            match self.position_of(content, task) {
                Some(position) => {
                    _ = notices.insert(format!("{} of {title} starts again: {reason}", position.start_again()))
                }
                None if task.step.is_none() => _ = notices.insert(format!("a task of {title} has ended: {reason}")),
                None => {}
            }
            self.tasks.stop(task.id);
        }
        // Starting again takes the other steps of a phase along.
        for task in tasks.iter().filter(|task| task.step.is_some()) {
            let function = self.position_of(content, task).map(|position| position.function());
            match self.tasks.get_mut(task.id).filter(|_| function.is_some()) {
                Some(task) => task.step = function,
                None => self.tasks.stop(task.id),
            }
        }
        self.tasks.drop_ended(drop);
        self.tasks.earliest = 0;
        notices
    }
}

/// Why a task cannot go on. `function` is what its step has in the new version.
fn obstacle(task: &Task, function: Option<Callback>, heap: &Heap, reload: &Reload) -> Option<String> {
    if let Some(place) = task.step.zip(function).and_then(|(old, new)| reload.replaced_function(old.slot, new.slot)) {
        return Some(format!("another function has taken the place of that at {place}"));
    }
    let thread = heap.root(Id::THREADS).get(Item::Int(task.id as i64));
    reload.lost_wait(thread).map(|place| format!("its wait at {place}, or a local or loop around that, has changed"))
}

impl Position<'_> {
    fn function(&self) -> Callback {
        self.timeline.functions[self.index]
    }

    /// Goes back to the start of the phase that the step is in, or else of the whole timeline, and says which.
    fn start_again(self) -> String {
        let shape = &self.timeline.shape;
        let Some(phase) = shape.phases.iter().find(|phase| phase.slots.contains(&shape.task_slots[self.index])) else {
            self.slots.fill(0.0);
            return "the timeline".to_owned();
        };
        phase.enter(self.slots);
        format!("the phase `{}`", phase.name)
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
            Tweened::Field(_) | Tweened::Score | Tweened::Ambient => true,
        });
    }
    carried
}
