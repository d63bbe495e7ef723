//! A loaded game: starting it, copying it, and asking about it.

use super::tick::{PHASES, Scratch};
use crate::content::saved::{self, SavedData};
use crate::content::{Content, Cue, Outsider};
use crate::fault::{Fault, FaultKind, Faults, suggest};
use crate::pack::{Packs, Pos, Sources};
use crate::render::{Atlas, Frame};
use crate::script::{HostRequest, Script, Test};
use crate::values::Scalar;
use crate::world::{InputNames, Snapshot, TickInput, World};
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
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
    pub(crate) content: Arc<Content>,
    sources: Arc<Sources>,
    atlas: Arc<Atlas>,
    /// Shared with the scripts, so it must not be borrowed while one runs.
    world: Rc<RefCell<World>>,
    pub(super) script: Script,
    /// What each run finds in `world.saved`, besides the defaults.
    pub(crate) saved_at_start: SavedData,
    /// The last known value of each field of `saved`, for those that this version of the scripts does not declare.
    pub(super) earlier_saved: SavedData,
    pub(super) scratch: RefCell<Scratch>,
    /// Time spent in each phase, while that is being measured.
    pub(super) phase_times: RefCell<Option<[Duration; PHASES.len()]>>,
    pub(super) drawing_time: Option<Duration>,
}

impl Game {
    /// Loads the packs and starts a run.
    pub fn load(packs: &Packs, seed: u64) -> Result<Self, Faults> {
        let mut game = Self::unstarted(&Arc::new(Sources::read(packs)?), false)?;
        game.restart(seed)?;
        Ok(game)
    }

    /// Loads the packs without a word, and plays and draws their first tick.
    pub(crate) fn tried(packs: &Packs) -> Result<Self, Faults> {
        let mut game = Self::unstarted(&Arc::new(Sources::read(packs)?), true)?;
        game.quietly(|game| game.restart(1).and_then(|()| game.step(0)))?;
        game.try_drawing()?;
        Ok(game)
    }

    pub(crate) fn unstarted(sources: &Arc<Sources>, is_quiet: bool) -> Result<Self, Faults> {
        let world = Rc::default();
        let script = Script::load(sources, &world, is_quiet).map_err(|faults| sources.with_wrong_game_first(faults))?;
        let given = sources.setup.saved.as_deref().map(saved::parse).transpose();
        Ok(Self {
            saved_at_start: given.map_err(|fault| fault.of_kind(FaultKind::Usage))?.unwrap_or_default(),
            earlier_saved: SavedData::new(),
            content: script.content().clone(),
            sources: sources.clone(),
            atlas: script.atlas().clone(),
            world,
            script,
            scratch: RefCell::default(),
            drawing_time: None,
            phase_times: RefCell::default(),
        })
    }

    /// Starts a new run, at tick 0.
    pub fn restart(&mut self, seed: u64) -> Result<(), Fault> {
        self.restart_in(self.first_scene()?, seed)
    }

    pub(crate) fn restart_in(&mut self, scene: Option<usize>, seed: u64) -> Result<(), Fault> {
        self.put_in_place(&Snapshot::at_the_start(&self.content.schema, self.script.program(), seed))?;
        let _scope = self.script.start_metered_scope();
        self.begin_run(scene, &self.saved_at_start)?;
        self.change_scenes()?;
        self.world_mut().settle_cameras(&self.content);
        self.script.audit_saved()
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

    /// Whether the run has ended with `world:win`.
    pub fn has_won(&self) -> bool {
        self.world().globals.flow.ending.is_some()
    }

    pub fn score(&self) -> f64 {
        self.world().globals.score.number()
    }

    /// What the load found doubtful, but not wrong.
    pub fn warnings(&self) -> &[Fault] {
        &self.content.warnings
    }

    /// Of the whole world.
    pub fn hash(&self) -> Result<u64, Fault> {
        Ok(self.world().hash(&self.script.heap(), None))
    }

    pub fn snapshot(&self) -> Result<Snapshot, Fault> {
        Ok(self.copy())
    }

    pub(super) fn copy(&self) -> Snapshot {
        Snapshot { heap: self.script.heap(), world: self.world().clone(), at_defaults: Vec::new() }
    }

    /// As [`snapshot`](Self::snapshot), into memory that is there already.
    pub(crate) fn save(&self, into: &mut Snapshot) {
        into.heap = self.script.heap();
        into.world.clone_from(&self.world());
    }

    /// Goes back, or forward, to a snapshot. One from another version of the scripts is carried over by name.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        if Arc::ptr_eq(&snapshot.world.schema, &self.content.schema) {
            self.put_in_place(snapshot)
        } else {
            self.carry_over(snapshot).map(drop)
        }
    }

    /// Says what could not go on in the new code.
    fn carry_over(&mut self, snapshot: &Snapshot) -> Result<Vec<String>, Fault> {
        let (carried, mut notices) = snapshot.carried_to(&self.content, self.script.program());
        self.put_in_place(&carried)?;
        self.carry_saved_from(&snapshot.world.schema)?;
        let _scope = self.script.start_metered_scope();
        notices.extend(self.follow_saved_map()?);
        Ok(notices)
    }

    /// What of this run has no place in a newer version, in words.
    pub(super) fn losses_under(&self, newer: &Self) -> Vec<String> {
        let mut losses = self.world().losses(&newer.content.schema);
        losses.extend(self.script.heap().dropped_locals(newer.script.program()));
        losses
    }

    /// The snapshot must be of this very version of the scripts.
    pub(super) fn put_in_place(&self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.world_mut().clone_from(&snapshot.world);
        self.script.restore_heap(snapshot)
    }

    /// Runs `experiment` without sound or printing, and then puts the world back as it was.
    pub(crate) fn trial<T>(&mut self, experiment: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let before = self.copy();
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

    /// Takes the `world` of an older version, if this one can manage a draw and a tick on it. Says what could not go
    /// on in the new code.
    pub(super) fn take_over(
        &mut self,
        older: &Self,
        world: &Snapshot,
        next_input: TickInput,
    ) -> Result<Vec<String>, Fault> {
        self.earlier_saved = older.earlier_saved.clone();
        self.earlier_saved.extend(older.saved_with_nulls().unwrap_or_default());
        let notices = self.carry_over(world)?;
        self.saved_at_start = older.saved_at_start.clone();
        let input = next_input.carried(InputNames::of(&older.content.schema), &self.content.schema);
        self.trial(|game| {
            game.draw(&mut Frame::default(), 1.0, super::Hud::default())?;
            game.step_with(input)
        })?;
        Ok(notices)
    }

    pub(crate) fn sources(&self) -> &Arc<Sources> {
        &self.sources
    }

    pub(crate) fn atlas(&self) -> &Arc<Atlas> {
        &self.atlas
    }

    #[inline]
    pub(crate) fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    #[inline]
    pub(super) fn world_mut(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    /// For each script, whether it has run or can be required.
    pub(crate) fn requirable_scripts(&self) -> Vec<bool> {
        self.sources.requirable(&self.script.scripts_run())
    }

    /// What the scripts have done so far that is doubtful, but no error.
    pub(crate) fn play_warnings(&self) -> Vec<Fault> {
        self.script.play_warnings()
    }

    /// Where a script has called `pause()` since the last call.
    pub(crate) fn take_pause(&self) -> Option<Pos> {
        self.script.take_pause()
    }

    pub(crate) fn take_host_request(&self) -> Option<HostRequest> {
        self.script.take_host_request()
    }

    /// The sounds that scripts have played since the last call.
    pub(crate) fn take_sounds(&self) -> Vec<Cue> {
        self.script.take_cues()
    }

    /// Says what the player calls the key of each action, by input bit.
    pub(crate) fn name_keys(&self, names: Vec<String>) {
        self.script.name_keys(names);
    }

    pub(crate) fn tests(&self) -> &[Test] {
        &self.script.tests
    }

    pub(crate) fn is_unhurtable(&self) -> bool {
        self.world().overrides.is_unhurtable
    }

    pub(crate) fn kind_named(&self, name: &str) -> Result<usize, Fault> {
        self.content.kind_named(Scalar::Text(name), Outsider)
    }
}
