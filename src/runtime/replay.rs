//! A run as its seed and inputs, with hashes to tell where another run of them first differs.
//!
//! This file records a run. `playback` compares a run with a recording, and `file` stores recordings.

mod file;
mod format_1;
mod format_2;
mod inputs;
mod playback;
mod reader;

pub use playback::Playback;

use super::{Game, Tool};
use crate::content::saved;
use crate::fault::Fault;
use crate::pack::{Packs, Setup};
use crate::world::{InputNames, TickInput};
use inputs::Inputs;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

/// A world up to this many bytes is cheap enough to copy and hash on every tick.
pub(super) const SMALL_WORLD: usize = 256 << 10;

/// The same for the strings and tables in its `state`.
const SMALL_HEAP: usize = 16 << 10;

/// The ticks between two whole hashes, for a small world and for a large one.
const SMALL_WORLD_HASH_TICKS: u32 = 60;
const LARGE_WORLD_HASH_TICKS: u32 = 300;

/// Tables take far longer to hash than to keep, so the hashes are further apart for each so many bytes of them.
const HEAP_BYTES_PER_SPACING: usize = 512 << 10;

/// Stands for the fingerprint when no one version of the packs played the whole run.
const RELOADED: u64 = 0;

#[derive(Clone, Default)]
pub struct Replay {
    /// The packs, as they were named.
    game: String,
    mods: Vec<String>,
    /// Under which the data folder of the machine that recorded it remembers where the packs are.
    pub index_number: Option<u64>,
    /// A hash of the packs' contents, or [`RELOADED`].
    fingerprint: u64,
    pub seed: u64,
    pub setup: Setup,
    /// The action and the player that each bit of the buttons stands for.
    actions: Vec<(String, usize)>,
    /// The same for the axes.
    axes: Vec<(String, usize)>,
    /// The input of ticks 1, 2 and so on.
    inputs: Inputs,
    /// In the order of their ticks.
    tools: Vec<ToolUse>,
    /// In the order of their ticks.
    hashes: Vec<TickHash>,
    /// A [short hash](short_hash) of the world after ticks 1, 2 and so on. A large world has none on most ticks.
    short_hashes: Vec<Option<NonZeroU8>>,
}

/// A tool that is used just before a tick. Files store this as it is, so its fields may not change.
#[derive(Clone, Serialize, Deserialize)]
struct ToolUse {
    tick: u32,
    tool: Tool,
}

/// The hash of the world after a tick. Files store this as it is, so its fields may not change.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct TickHash {
    tick: u32,
    hash: u64,
}

/// One byte that stands for a hash, which is little enough to keep for every tick.
fn short_hash(hash: u64) -> NonZeroU8 {
    NonZeroU8::MIN.saturating_add((hash % 255) as u8)
}

/// Where a tick is in a list that begins with tick 1.
fn index_of(tick: u32) -> Option<usize> {
    (tick as usize).checked_sub(1)
}

/// A replay from Windows has `\` between folders, while every system understands `/`.
fn local_path(name: &str) -> PathBuf {
    if Path::new(name).exists() { name.into() } else { name.replace('\\', "/").into() }
}

impl Replay {
    /// An empty recording of a game that has just started.
    pub fn begin(packs: &Packs, game: &Game) -> Self {
        let mut replay =
            Self { seed: game.world().globals.seed, setup: game.sources().setup.clone(), ..Self::default() };
        if game.content.schema.saved.is_some() {
            replay.setup.saved =
                serde_json::to_string(&saved::completed(&game.content.game.saved, &game.saved_at_start)).ok();
        }
        replay.name_packs(packs);
        replay.adopt(game);
        replay
    }

    /// Sets the names under which the packs are looked for when the replay is played.
    pub fn name_packs(&mut self, packs: &Packs) {
        let name = |path: &Path| path.to_string_lossy().into_owned();
        self.game = name(&packs.game);
        self.mods = packs.mods.iter().map(|path| name(path)).collect();
    }

    /// The game's, and then the mods'.
    pub fn pack_names(&self) -> Vec<String> {
        [&self.game].into_iter().chain(&self.mods).cloned().collect()
    }

    pub fn set_pack_names(&mut self, names: Vec<String>) {
        let mut names = names.into_iter();
        self.game = names.next().unwrap_or_default();
        self.mods = names.collect();
    }

    /// Whether a tool has changed the run.
    pub fn has_tools(&self) -> bool {
        !self.tools.is_empty()
    }

    /// Makes this a recording for another version of the scripts, which may number the actions differently.
    pub fn adopt(&mut self, game: &Game) {
        self.renumber_inputs(game);
        self.fingerprint = game.sources().fingerprint();
    }

    fn renumber_inputs(&mut self, game: &Game) {
        let schema = &game.content.schema;
        if self.actions != schema.actions || self.axes != schema.axes {
            let old = InputNames { actions: &self.actions, axes: &self.axes };
            let inputs: Vec<TickInput> = self.inputs.iter().collect();
            let runs = inputs.chunk_by(|a, b| a == b);
            self.inputs = runs.flat_map(|run| std::iter::repeat_n(run[0].carried(old, schema), run.len())).collect();
            self.actions = schema.actions.clone();
            self.axes = schema.axes.clone();
        }
    }

    /// Call when the scripts were reloaded in the middle of the run.
    pub fn note_reload(&mut self, game: &Game) {
        self.renumber_inputs(game);
        self.fingerprint = RELOADED;
    }

    pub fn packs(&self) -> Packs {
        let mods = self.mods.iter().map(|name| local_path(name));
        let packs = mods.fold(Packs::new(local_path(&self.game)), Packs::with_mod);
        Packs { setup: self.setup.clone(), ..packs }
    }

    pub fn ticks(&self) -> u32 {
        self.inputs.len() as u32
    }

    /// The input of a tick. Past the end, the last input goes on.
    pub fn input(&self, tick: u32) -> TickInput {
        let recorded = index_of(tick).and_then(|index| self.inputs.get(index));
        recorded.or_else(|| self.inputs.iter().next_back()).unwrap_or_default()
    }

    /// The tools that are used just before a tick.
    fn tools_before(&self, tick: u32) -> impl Iterator<Item = &Tool> {
        let first = self.tools.partition_point(|used| used.tick < tick);
        self.tools[first..].iter().take_while(move |used| used.tick == tick).map(|used| &used.tool)
    }

    fn hash_after(&self, tick: u32) -> Option<u64> {
        let index = self.hashes.binary_search_by_key(&tick, |known| known.tick).ok()?;
        Some(self.hashes[index].hash)
    }

    fn short_hash_after(&self, tick: u32) -> Option<NonZeroU8> {
        *self.short_hashes.get(index_of(tick)?)?
    }

    /// Forgets everything after a tick.
    pub fn truncate(&mut self, ticks: u32) {
        self.inputs.truncate(ticks as usize);
        self.short_hashes.truncate(ticks as usize);
        self.tools.truncate(self.tools.partition_point(|used| used.tick <= ticks));
        self.hashes.truncate(self.hashes.partition_point(|known| known.tick <= ticks));
    }

    /// Adds a tick.
    pub fn push(&mut self, input: TickInput, tools: impl IntoIterator<Item = Tool>) {
        self.inputs.push(input);
        let tick = self.ticks();
        for tool in tools {
            self.tools.push(ToolUse { tick, tool });
        }
    }

    /// Adds a tool before a tick. The later inputs stay, but what they came to is forgotten.
    pub fn insert_tool(&mut self, tick: u32, tool: Tool) {
        self.tools.insert(self.tools.partition_point(|used| used.tick <= tick), ToolUse { tick, tool });
        self.short_hashes.truncate(tick as usize - 1);
        self.hashes.retain(|known| known.tick < tick);
    }

    /// Plays the game's next tick as it is recorded here.
    pub fn play_tick(&self, game: &mut Game) -> Result<(), Fault> {
        let tick = game.tick() + 1;
        for tool in self.tools_before(tick) {
            game.apply(tool)?;
        }
        // An earlier version of the scripts may number its actions otherwise.
        let names = InputNames { actions: &self.actions, axes: &self.axes };
        let schema = &game.content.schema;
        let has_our_numbers = self.actions == schema.actions && self.axes == schema.axes;
        let input = self.input(tick);
        game.step_with(if has_our_numbers { input } else { input.carried(names, schema) })
    }

    /// Notes what the game has come to after a tick, and asks for its `hash` only if one is due.
    pub fn note(&mut self, game: &Game, hash: impl FnOnce() -> Result<u64, Fault>) -> Result<(), Fault> {
        let tick = game.tick();
        let heap_bytes = game.script.last_heap_bytes();
        let is_small = game.world().bytes() <= SMALL_WORLD && heap_bytes <= SMALL_HEAP;
        let spacing = match is_small {
            true => SMALL_WORLD_HASH_TICKS,
            false => LARGE_WORLD_HASH_TICKS * (1 + heap_bytes / HEAP_BYTES_PER_SPACING) as u32,
        };
        let is_whole_hash_due = tick.is_multiple_of(spacing);
        if !is_small && !is_whole_hash_due {
            self.note_short_hash(tick, None);
            return Ok(());
        }
        let hash = hash()?;
        self.note_short_hash(tick, Some(short_hash(hash)));
        if is_whole_hash_due {
            self.note_hash(tick, hash);
        }
        Ok(())
    }

    fn note_short_hash(&mut self, tick: u32, short_hash: Option<NonZeroU8>) {
        let Some(index) = index_of(tick) else { return };
        if self.short_hashes.len() <= index {
            self.short_hashes.resize(index + 1, None);
        }
        self.short_hashes[index] = short_hash;
    }

    pub fn note_hash(&mut self, tick: u32, hash: u64) {
        match self.hashes.binary_search_by_key(&tick, |known| known.tick) {
            Ok(index) => self.hashes[index].hash = hash,
            Err(index) => self.hashes.insert(index, TickHash { tick, hash }),
        }
    }

    /// Plays a new tick and records it.
    pub fn record(
        &mut self,
        game: &mut Game,
        input: TickInput,
        tools: impl IntoIterator<Item = Tool>,
    ) -> Result<(), Fault> {
        self.push(input, tools);
        self.play_tick(game)?;
        self.note(game, || game.hash())
    }

    /// About how much memory the recording takes.
    pub fn bytes(&self) -> usize {
        self.inputs.bytes()
            + size_of_val(&self.tools[..])
            + size_of_val(&self.hashes[..])
            + size_of_val(&self.short_hashes[..])
    }
}
