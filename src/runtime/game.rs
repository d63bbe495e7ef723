//! A loaded game: starting it, copying it, and drawing it.

use super::tick::PHASES;
use crate::collision::Vec2;
use crate::content::{Callback, Content, Field, Hook, Picture, Scalar};
use crate::fault::{Fault, Faults, suggest};
use crate::pack::{Packs, Pos, Sources};
use crate::render::{Atlas, Canvas, DrawList, Frame, PaintBudget, rasterise};
use crate::script::{Arg, Drawing, Script, Test};
use crate::world::{Detector, Handle, Relevant, Snapshot, TickInput, World};
use std::cell::Ref;
use std::sync::Arc;
use std::time::Duration;

/// A game with its mods, and one run of it. The same seed and inputs give the same run.
///
/// ```
/// use moonbox::{Game, Packs};
///
/// let mut game = Game::load(&Packs::new("runner"), 7)?;
/// let start = game.snapshot()?;
/// let jump = game.action("jump", 1)?;
/// game.step(jump)?;
/// let hash = game.hash()?;
///
/// game.restore(&start)?;
/// game.step(jump)?;
/// assert_eq!(game.hash()?, hash);
/// # Ok::<(), moonbox::Faults>(())
/// ```
pub struct Game {
    pub(super) script: Script,
    pub(crate) content: Arc<Content>,
    pub(super) detector: Detector,
    /// Scratch space.
    pub(super) order: Vec<(Handle, usize)>,
    pub(super) slots: Vec<f64>,
    /// Time spent in each phase, while that is being measured.
    pub(super) phases: Option<[Duration; PHASES.len()]>,
}

/// Where the time of some ticks went.
#[derive(Default)]
pub struct Profile {
    /// In the order of [`PHASES`].
    pub phases: [Duration; PHASES.len()],
    pub callbacks: std::collections::BTreeMap<Callback, Duration>,
}

/// What `draw` can tell a script beyond the world.
#[derive(Clone, Copy, Default)]
pub struct Hud {
    pub high_score: f64,
    pub tick_ms: f64,
}

impl Game {
    /// Loads the packs and starts a run.
    pub fn load(packs: &Packs, seed: u64) -> Result<Self, Faults> {
        let mut game = Self::unstarted(&Arc::new(Sources::read(packs)?), false)?;
        game.restart(seed)?;
        Ok(game)
    }

    pub(crate) fn unstarted(sources: &Arc<Sources>, quiet: bool) -> Result<Self, Faults> {
        let script = Script::load(sources, quiet)?;
        let content = script.content().clone();
        Ok(Self { script, content, detector: Detector::default(), order: Vec::new(), slots: Vec::new(), phases: None })
    }

    /// Starts a new run, at tick 0.
    pub fn restart(&mut self, seed: u64) -> Result<(), Fault> {
        self.script.reset(seed)?;
        let _watch = self.script.watch();
        self.script.call_all(&self.content.game.on_start, &[Arg::World])?;
        Self::finish_removals(&self.script, &self.content)
    }

    /// The bit that holds an action down in [`step`](Self::step). Players count from 1.
    pub fn action(&self, name: &str, player: usize) -> Result<u64, Fault> {
        let actions = &self.content.schema.actions;
        let bit = actions.iter().position(|(known, owner)| known == name && *owner == player);
        bit.map(|bit| 1 << bit).ok_or_else(|| {
            let known = actions.iter().filter(|(_, owner)| *owner == player).map(|(name, _)| name);
            Fault::new(format!("player {player} has no action `{name}`")).with_help(suggest(name, known))
        })
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u32 {
        self.world().globals.tick
    }

    pub fn is_over(&self) -> bool {
        self.world().globals.over
    }

    pub fn score(&self) -> f64 {
        self.world().globals.score.number()
    }

    /// What the load found doubtful, but not wrong.
    pub fn warnings(&self) -> &[Fault] {
        &self.content.warnings
    }

    /// Of the whole world. It fails if a script has put something that is not data into its state.
    pub fn hash(&self) -> Result<u64, Fault> {
        Ok(self.world().hash(&self.script.heap(None)?, None))
    }

    pub fn snapshot(&self) -> Result<Snapshot, Fault> {
        Ok(Snapshot { heap: self.script.heap(None)?, world: self.world().clone() })
    }

    /// As [`snapshot`](Self::snapshot), into memory that is there already.
    pub(crate) fn save(&self, into: &mut Snapshot) -> Result<(), Fault> {
        into.heap = self.script.heap(None)?;
        into.world.clone_from(&self.world());
        Ok(())
    }

    /// Goes back, or forward, to a snapshot. One from another version of the scripts is carried over by name.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        match Arc::ptr_eq(&snapshot.world.schema, &self.content.schema) {
            true => self.script.restore(snapshot),
            false => self.script.restore(&snapshot.carried_to(&self.content)),
        }
    }

    /// Runs `experiment` without sound or printing, and then puts the world back as it was.
    pub(crate) fn trial<T>(&mut self, experiment: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let before = self.snapshot()?;
        let result = self.quietly(experiment);
        self.restore(&before).and(result)
    }

    /// Runs `work` while scripts print nothing and make no sound.
    pub(crate) fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_quiet = self.script.set_quiet(true);
        let result = work(self);
        self.script.set_quiet(was_quiet);
        result
    }

    /// Takes a copy of the world of an older version, if this one can manage a draw and a tick on it.
    pub(super) fn take_over(&mut self, older: &Self, next_input: TickInput) -> Result<(), Fault> {
        self.restore(&Snapshot { heap: older.script.heap(Some(&self.script))?, world: older.world().clone() })?;
        let held = self.content.schema.carry_input(&older.content.schema.actions, next_input.buttons);
        self.trial(|game| {
            game.draw(&mut Frame::default(), 1.0, Hud::default())?;
            game.step(held)?;
            game.script.heap(None).map(drop)
        })
    }

    pub(crate) fn sources(&self) -> &Arc<Sources> {
        self.script.sources()
    }

    pub(crate) fn atlas(&self) -> &Arc<Atlas> {
        self.script.atlas()
    }

    /// A warning for each thing that the scripts have changed and that a rewind would not bring back.
    pub(crate) fn hidden_state(&self) -> Vec<Fault> {
        self.script.hidden_state()
    }

    /// The last lines that scripts have printed.
    pub(crate) fn printed(&self) -> Vec<String> {
        self.script.printed()
    }

    /// The sounds that scripts have played since the last call.
    pub(crate) fn take_sounds(&self) -> Vec<usize> {
        self.script.take_sounds()
    }

    pub(crate) fn tests(&self) -> &[Test] {
        &self.script.tests
    }

    pub(crate) fn is_unhurtable(&self) -> bool {
        self.world().globals.unhurtable
    }

    /// Whether `check` has told some spawner to bring types that it has not brought yet.
    pub(crate) fn has_queued_spawns(&self) -> bool {
        self.world().spawners.iter().any(|state| state.script.as_ref().is_some_and(|left| !left.is_empty()))
    }

    /// A hash of only what is `relevant`, by which a search knows worlds that it has met before.
    pub(crate) fn search_key(&self, relevant: &Relevant) -> Result<u64, Fault> {
        Ok(self.world().hash(&self.script.heap(None)?, Some(relevant)))
    }

    /// Goes on measuring into `profile`, or with `None` stops. Gives what was being measured into until now.
    pub(crate) fn swap_profile(&mut self, profile: Option<Profile>) -> Option<Profile> {
        let (phases, callbacks) = profile.map(|profile| (profile.phases, profile.callbacks)).unzip();
        let phases = std::mem::replace(&mut self.phases, phases);
        let callbacks = self.script.costs.replace(callbacks);
        Some(Profile { phases: phases?, callbacks: callbacks? })
    }

    /// Where a callback is written.
    pub(crate) fn definition(&self, callback: Callback) -> Pos {
        self.script.definition(callback)
    }

    pub(crate) fn world(&self) -> Ref<'_, World> {
        self.script.world()
    }

    /// Runs the `on_draw` callbacks and composes the frame, which is complete but for them if they fail.
    pub(crate) fn draw(&mut self, frame: &mut Frame, blend: f64, hud: Hud) -> Result<(), Fault> {
        let (mut marks, result) = self.run_drawers(blend, hud);
        frame.compose(&self.world(), &self.content, self.script.atlas(), &mut marks, blend);
        result
    }

    /// Runs the `on_draw` callbacks quietly, only to see whether they fail.
    pub(crate) fn try_drawing(&mut self) -> Result<(), Fault> {
        let was_quiet = self.script.set_quiet(true);
        let result = self.run_drawers(1.0, Hud::default()).1;
        self.script.set_quiet(was_quiet);
        result
    }

    fn run_drawers(&mut self, blend: f64, hud: Hud) -> (DrawList, Result<(), Fault>) {
        let Self { script, content, order, .. } = self;
        let drawers = (0..content.kinds.len()).filter(|&kind| !content.kinds[kind].hooks(Hook::Draw).is_empty());
        script.world().in_order(drawers, order);
        let marks = DrawList { canvas: Canvas::new(content.game.size), ..DrawList::default() };
        let drawing = Drawing { marks, shift: Vec2::ZERO, high_score: hud.high_score, tick_ms: hud.tick_ms };
        let (drawing, result) = script.draw(drawing, || {
            for &(handle, row) in order.iter() {
                let world = script.world();
                let table = &world.tables[handle.kind()];
                if table.get(Field::Visible, row) != 0.0 {
                    script.shift_drawing((table.start(row) - table.position(row)) * (1.0 - blend));
                    drop(world);
                    script.call_all(
                        content.kinds[handle.kind()].hooks(Hook::Draw),
                        &[Arg::Entity(handle), Arg::World, Arg::Draw],
                    )?;
                }
            }
            script.shift_drawing(Vec2::ZERO);
            script.call_all(&content.game.on_draw, &[Arg::World, Arg::Draw])
        });
        (if result.is_ok() { drawing.marks } else { DrawList::default() }, result)
    }

    /// The game's own pixels, from the software rasteriser. The pictures of a clip share one `budget`.
    pub(crate) fn picture(&mut self, hud: Hud, budget: &mut PaintBudget) -> Result<Picture, Fault> {
        let mut frame = Frame::default();
        self.draw(&mut frame, 1.0, hud)?;
        rasterise(&frame, self.script.atlas(), budget)
    }

    pub(crate) fn member_names(&self) -> [(&'static str, Vec<&str>); 5] {
        self.script.member_names()
    }

    pub(crate) fn kind_named(&self, name: &str) -> Result<usize, Fault> {
        Scalar::Text(name).one_of("type", self.content.schema.kind_names())
    }
}
