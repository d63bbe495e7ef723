//! How a run goes on: pushed scenes, hit stop, a new run and a win.
//!
//! Entities are numbered as they come, so those under a pushed scene are the first rows of each table. They are
//! asleep: scripts can read and change them, but no rule acts on them.

use crate::collision::Vec2;
use crate::content::{Content, Scene};
use crate::world::{Handle, TickInput, World};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum TransitionStyle {
    Fade,
    /// The new scene lies in this direction.
    Slide(Vec2),
}

/// The transition that a script asks for.
#[derive(Clone, Copy)]
pub struct Passage {
    pub style: TransitionStyle,
    pub ticks: u32,
}

/// What a script has asked for, and the end of the tick will do.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Push(usize),
    Pop,
    Restart,
}

/// What one scene remembers while it is in play.
#[derive(Clone, Default)]
pub struct SceneState {
    pub timeline: Vec<f64>,
    /// The item of its menu.
    pub cursor: usize,
    /// How many rows of a long menu lie above those that are shown. Only a search hashes it.
    pub scroll: usize,
    /// The clock when it was entered.
    pub began: u32,
}

/// A scene that lies over another, and what it has put aside of that one.
#[derive(Clone)]
pub struct Pushed {
    pub scene: usize,
    /// The id of the newest entity under it.
    pub floor: u64,
    /// When it was pushed, by the clock and as scripts count ticks.
    pub clock: u32,
    pub tick: u32,
    pub under: SceneState,
    pub touching: Vec<(Handle, Handle)>,
    pub cancelled: Vec<(Handle, Handle)>,
}

#[derive(Clone, Default)]
pub struct Flow {
    pub requests: Vec<Request>,
    /// How the scene that `go` has asked for is to come.
    pub passage: Option<Passage>,
    pub pushed: Vec<Pushed>,
    /// Of the scene on top.
    pub state: SceneState,
    /// The ticks of hit stop that are left, and the actions that were tapped during it.
    pub frozen: u32,
    pub taps: u64,
    /// The actions that share the key which chose an item of a menu. They are not held until it has been let go.
    pub spent: u64,
    /// How far the clock is behind the tick.
    pub lag: u32,
    /// The tick at which a script last began a new run, and the best score of the runs before.
    pub run_began: u32,
    pub earlier_best: f64,
    /// Set by a win.
    pub ending: Option<Arc<str>>,
}

impl World {
    /// The ticks in which the scene on top has not stood still. Timelines and spawners go by this.
    #[inline]
    pub fn clock(&self) -> u32 {
        self.globals.tick - self.globals.flow.lag
    }

    /// The same for the scene at the bottom, which has the map.
    #[inline]
    pub fn play_area_clock(&self) -> u32 {
        self.clock_at(0)
    }

    /// The same for the scene at any depth.
    pub fn clock_at(&self, depth: usize) -> u32 {
        self.globals.flow.pushed.get(depth).map_or(self.clock(), |above| above.clock)
    }

    /// `world.tick`.
    pub fn tick_of_run(&self) -> u32 {
        self.globals.tick - self.globals.flow.run_began
    }

    /// How many scenes are pushed.
    #[inline]
    pub fn depth(&self) -> usize {
        self.globals.flow.pushed.len()
    }

    pub fn scene_at(&self, depth: usize) -> Option<usize> {
        depth.checked_sub(1).map_or(self.globals.scene, |index| Some(self.globals.flow.pushed[index].scene))
    }

    pub fn top_scene<'a>(&self, content: &'a Content) -> Option<&'a Scene> {
        self.scene_at(self.depth()).map(|scene| &content.scenes[scene])
    }

    /// That of the scene that an entity belongs to.
    pub fn depth_of(&self, handle: Handle) -> usize {
        self.globals.flow.pushed.partition_point(|pushed| pushed.floor < handle.id())
    }

    #[inline(always)]
    pub fn is_asleep(&self, handle: Handle) -> bool {
        self.globals.flow.pushed.last().is_some_and(|top| handle.is_tile() || handle.id() <= top.floor)
    }

    /// How many of the first rows of a type are asleep.
    #[inline]
    pub(in crate::world) fn sleepers(&self, kind: usize) -> usize {
        if self.depth() == 0 { 0 } else { self.tables[kind].ids.partition_point(|&handle| self.is_asleep(handle)) }
    }

    /// The pairs that touch, with those that touched at the moment when a scene was pushed over them.
    pub fn touching_at_any_depth(&self) -> impl Iterator<Item = &(Handle, Handle)> {
        self.globals
            .flow
            .pushed
            .iter()
            .flat_map(|pushed| &pushed.touching)
            .chain(&self.touching)
            .chain(self.touching_by_tag())
    }

    pub fn is_everyone_asleep(&self) -> bool {
        self.depth() > 0 && (0..self.tables.len()).all(|kind| self.sleepers(kind) == self.tables[kind].ids.len())
    }

    /// Lets a tick pass in which nothing moves or ages.
    pub fn stand_still(&mut self, input: TickInput) {
        let globals = &mut self.globals;
        globals.tick += 1;
        globals.flow.lag += 1;
        globals.flow.frozen = globals.flow.frozen.saturating_sub(1);
        globals.flow.taps |= input.limited_to(&self.schema).buttons & !globals.input.buttons;
        globals.cameras.begin_tick();
        for table in &mut self.tables {
            table.begin_tick();
            table.keep_young(table.ids.len());
        }
        self.bursts.hold_still();
    }

    pub(in crate::world) fn new_scene_state(&self, scene: Option<usize>) -> SceneState {
        let slots = scene.map_or(0, |scene| self.schema.scene_timelines[scene].slots);
        SceneState { timeline: vec![0.0; slots], cursor: 0, scroll: 0, began: self.clock() }
    }

    pub fn push_scene(&mut self, scene: usize) {
        let state = self.new_scene_state(Some(scene));
        let pushed = Pushed {
            scene,
            floor: self.last_id(),
            clock: self.clock(),
            tick: self.tick_of_run(),
            under: std::mem::replace(&mut self.globals.flow.state, state),
            touching: std::mem::take(&mut self.touching),
            cancelled: std::mem::take(&mut self.cancelled),
        };
        self.globals.flow.pushed.push(pushed);
    }

    /// The scene under the one on top goes on where it stopped.
    pub fn pop_scene(&mut self) {
        self.take_tasks_down();
        let Some(pushed) = self.globals.flow.pushed.pop() else { return };
        self.globals.flow.lag = self.globals.tick - pushed.clock;
        self.globals.flow.state = pushed.under;
        self.touching = pushed.touching;
        self.cancelled = pushed.cancelled;
        self.bursts.keep_below(self.depth() + 1);
    }

    /// Makes a new world the next run after `old`. Ticks, ids and random numbers go on, so that it can be rewound.
    pub fn follow_on_from(&mut self, old: &Self) {
        let (globals, before) = (&mut self.globals, &old.globals);
        globals.tick = before.tick;
        globals.spawned = before.spawned;
        globals.random = before.random;
        globals.input = before.input;
        globals.last_input = before.input;
        globals.flow.spent = before.flow.spent;
        globals.flow.lag = before.tick;
        globals.flow.run_began = before.tick;
        globals.flow.earlier_best = before.flow.earlier_best.max(before.score.number());
        self.overrides = old.overrides.clone();
        self.tasks.last_id = old.tasks.last_id;
        for (spawner, old) in self.spawners.iter_mut().zip(&old.spawners) {
            spawner.random = old.random;
        }
    }

    pub fn spawner_runs(&self, content: &Content, spawner: usize) -> bool {
        self.top_scene(content).is_none_or(|scene| match &scene.spawners {
            Some(listed) => listed.contains(&spawner),
            None => scene.menu.is_none() && self.depth() == 0,
        })
    }
}
