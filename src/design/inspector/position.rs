//! Says in words where a timeline stands. [`Step`] says what its slots mean.

use crate::content::{Step, Timeline};
use crate::pack::Pos;
use crate::runtime::Game;
use crate::world::Handle;

/// More would push the fields out of sight.
const MOST_TASKS: usize = 12;

/// A step or task that has begun and not ended.
pub struct RunningStep {
    /// How many steps it lies inside.
    pub depth: usize,
    pub text: String,
    /// Where it is written.
    pub pos: Option<Pos>,
}

/// From the outside in.
pub fn running_steps(game: &Game, timeline: &Timeline, slots: &[f64], clock: u32) -> Vec<RunningStep> {
    let mut reader = Reader { game, timeline, slots, now: f64::from(clock) + 1.0, steps: Vec::new() };
    reader.add_inside(&timeline.root, 0);
    if reader.steps.is_empty() {
        reader.steps.push(RunningStep { depth: 0, text: "ended".to_owned(), pos: None });
    }
    reader.steps
}

/// The tasks that have been started for an entity or the world, in the order of their starting.
pub fn started_tasks(game: &Game, owner: Handle) -> Vec<RunningStep> {
    let world = game.world();
    let own = world.tasks.iter().filter(|task| task.owner == owner && task.step.is_none());
    own.filter_map(|task| waiting(game, task.id, 0)).take(MOST_TASKS).collect()
}

fn waiting(game: &Game, task: u64, depth: usize) -> Option<RunningStep> {
    game.describe_task(task).map(|(text, pos)| RunningStep { depth, text, pos })
}

struct Reader<'a> {
    game: &'a Game,
    timeline: &'a Timeline,
    slots: &'a [f64],
    /// The clock plus one, as slots hold it.
    now: f64,
    steps: Vec<RunningStep>,
}

impl Reader<'_> {
    /// Adds the steps that run inside a step.
    fn add_inside(&mut self, step: &Step, depth: usize) {
        match step {
            Step::Sequence { slot, steps, written } => {
                let index = self.slots[*slot] as usize;
                let Some(current) = steps.get(index) else { return };
                let (name, place) = &written[index];
                let text = format!("{name}{}", self.progress(current));
                self.steps.push(RunningStep { depth, text, pos: Some(place.pos) });
                self.add_inside(current, depth + 1);
            }
            Step::Call { slot, .. } => self.steps.extend(waiting(self.game, self.slots[*slot] as u64, depth)),
            Step::Loop(repeated) => self.add_inside(&repeated.body, depth),
            Step::Parallel { branches, .. } => {
                for branch in branches {
                    self.add_inside(branch, depth);
                }
            }
            _ => {}
        }
    }

    /// What follows a step's name.
    fn progress(&self, step: &Step) -> String {
        let slots = self.slots;
        match step {
            Step::Sequence { slot, .. } => {
                let phase = self.timeline.shape.phases.iter().find(|phase| phase.slots.start == *slot);
                phase.map_or(String::new(), |phase| format!(" {}", phase.name))
            }
            Step::Wait { slot, .. } if slots[*slot] > 0.0 => {
                format!(" {}/{}", self.now - slots[*slot], slots[slot + 1].ceil())
            }
            Step::MoveTo(travel) if slots[travel.slot] > 0.0 => {
                format!(" {}/{}", slots[travel.slot], slots[travel.slot + 1].ceil())
            }
            Step::Loop(repeated) => {
                let pass = slots[repeated.slot] + 1.0;
                let wanted = slots[repeated.slot + 1] - 1.0;
                if wanted > 0.0 { format!(", pass {pass}/{wanted}") } else { format!(", pass {pass}") }
            }
            _ => String::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Packs;

    #[test]
    fn each_task_says_what_it_waits_for_and_where() {
        let text = "local function rest()
              wait(9) end
            game { timeline = function() rest() end, on_start = function(world)
              world:after(20, function() end)
              world:start(function()
                wait(world:tween({ score = 1 }, 7)) end) end }";
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", text)]), 1).unwrap();
        game.step(0).unwrap();
        let timeline = game.content.game.timeline.as_ref().unwrap();
        let steps = running_steps(&game, timeline, game.world().timeline_of(None), game.tick());
        let all = steps.into_iter().skip(1).chain(started_tasks(&game, Handle::WORLD));
        let all: Vec<_> = all.map(|step| (step.text, step.pos.map(|pos| pos.line))).collect();
        let expected =
            [("wait, 9 left", Some(2)), ("wait, 19 left", Some(4)), ("wait for a task", Some(6)), ("tween 2/7", None)];
        assert_eq!(all, expected.map(|(text, line)| (text.to_owned(), line)));
    }

    #[test]
    fn each_running_step_says_how_far_it_is_and_where_it_is_written() {
        let text = "game { timeline = {
            phase('calm', { wait(2) }),
            phase('storm', { race {
              wait(30),
              loop(5, { wait(10) }) } }) } }";
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", text)]), 1).unwrap();
        let mut after = |ticks| {
            for _ in 0..ticks {
                game.step(0).unwrap();
            }
            let timeline = game.content.game.timeline.as_ref().unwrap();
            let steps = running_steps(&game, timeline, game.world().timeline_of(None), game.tick());
            steps.into_iter().map(|step| (step.depth, step.text, step.pos.map(|pos| pos.line))).collect::<Vec<_>>()
        };
        let expected = [
            (0, "phase storm", 3),
            (1, "race", 3),
            (2, "wait 14/30", 4),
            (2, "loop, pass 2/5", 5),
            (3, "wait 4/10", 5),
        ];
        assert_eq!(after(17), expected.map(|(depth, text, line)| (depth, text.to_owned(), Some(line))));
        assert_eq!(after(30), [(0, "ended".to_owned(), None)]);
    }
}
