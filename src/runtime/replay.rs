//! A run as its seed and inputs, with hashes to tell where another run of them first differs.

use super::{Game, Tool};
use crate::fault::Fault;
use crate::limits;
use crate::pack::{Packs, read_file, write_atomically};
use crate::world::TickInput;
use serde::{Deserialize, Serialize};
use std::path::Path;

const MAGIC: &[u8] = b"moonbox replay ";
const VERSION: &str = "1";

/// A world up to this many bytes is cheap enough to copy and hash on every tick.
pub(super) const SMALL_WORLD: usize = 256 << 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Replay {
    /// The packs, as they were named.
    game: String,
    mods: Vec<String>,
    fingerprint: u64,
    pub seed: u64,
    /// What each input bit stands for.
    actions: Vec<(String, usize)>,
    /// What was held in ticks 1, 2 and so on.
    #[serde(with = "runs")]
    inputs: Vec<u64>,
    /// Each is used before the tick with its number.
    tools: Vec<(u32, Tool)>,
    /// The hash after some ticks, and a byte of it after each, or 0 where the world was too large.
    hashes: Vec<(u32, u64)>,
    marks: Vec<u8>,
}

/// Stores inputs as `(held, for how many ticks)`.
mod runs {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(inputs: &[u64], to: S) -> Result<S::Ok, S::Error> {
        inputs.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect::<Vec<_>>().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u64>, D::Error> {
        let runs = Vec::<(u64, u32)>::deserialize(from)?;
        if runs.iter().map(|&(_, length)| length as usize).sum::<usize>() > crate::limits::REPLAY_TICKS {
            return Err(D::Error::custom("too long"));
        }
        Ok(runs.into_iter().flat_map(|(held, length)| std::iter::repeat_n(held, length as usize)).collect())
    }
}

fn mark(hash: u64) -> u8 {
    (hash % 255) as u8 + 1
}

impl Replay {
    /// An empty recording of a game that has just started.
    pub fn begin(packs: &Packs, game: &Game) -> Self {
        let mut replay = Self { seed: game.world().globals.seed, ..Self::default() };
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

    /// Makes this a recording for another version of the scripts.
    pub fn adopt(&mut self, game: &Game) {
        let schema = &game.content.schema;
        if self.actions != schema.actions {
            self.inputs.chunk_by_mut(|a, b| a == b).for_each(|run| run.fill(schema.carry_input(&self.actions, run[0])));
            self.actions = schema.actions.clone();
        }
        self.fingerprint = game.sources().fingerprint();
    }

    /// After a reload, no one version of the packs is the one that it was recorded with.
    pub fn note_reload(&mut self, game: &Game) {
        self.adopt(game);
        self.fingerprint = 0;
    }

    pub fn packs(&self) -> Packs {
        self.mods.iter().fold(Packs::new(&self.game), Packs::with_mod)
    }

    pub fn ticks(&self) -> u32 {
        self.inputs.len() as u32
    }

    /// What is held in a tick. Past the end, what was held last.
    pub fn input(&self, tick: u32) -> TickInput {
        TickInput::holding(
            self.inputs.get((tick as usize).wrapping_sub(1)).or(self.inputs.last()).copied().unwrap_or(0),
        )
    }

    /// Forgets everything after a tick.
    pub fn truncate(&mut self, ticks: u32) {
        self.inputs.truncate(ticks as usize);
        self.marks.truncate(ticks as usize);
        self.tools.truncate(self.tools.partition_point(|&(tick, _)| tick <= ticks));
        self.hashes.truncate(self.hashes.partition_point(|&(tick, _)| tick <= ticks));
    }

    /// Adds a tick.
    pub fn push(&mut self, input: TickInput, tools: impl IntoIterator<Item = Tool>) {
        self.inputs.push(input.buttons);
        self.tools.extend(tools.into_iter().map(|tool| (self.inputs.len() as u32, tool)));
    }

    /// Plays the game's next tick as it is recorded here.
    pub fn play_tick(&self, game: &mut Game) -> Result<(), Fault> {
        let tick = game.tick() + 1;
        let first = self.tools.partition_point(|&(at, _)| at < tick);
        self.tools[first..].iter().take_while(|&&(at, _)| at == tick).try_for_each(|(_, tool)| game.apply(tool))?;
        game.step_with(self.input(tick))
    }

    /// Notes what the game has come to, asking for its `hash` only if that is due. `bytes` is the world's size.
    pub fn note(&mut self, tick: u32, bytes: usize, hash: impl FnOnce() -> Result<u64, Fault>) -> Result<(), Fault> {
        let small = bytes <= SMALL_WORLD;
        let periodic = tick.is_multiple_of(if small { 60 } else { 300 });
        let hash = (small || periodic).then(hash).transpose()?;
        self.marks.resize(self.marks.len().max(tick as usize), 0);
        self.marks[tick as usize - 1] = hash.map_or(0, mark);
        if let Some(hash) = hash.filter(|_| periodic) {
            self.note_hash(tick, hash);
        }
        Ok(())
    }

    pub fn note_hash(&mut self, tick: u32, hash: u64) {
        match self.hashes.binary_search_by_key(&tick, |&(at, _)| at) {
            Ok(index) => self.hashes[index].1 = hash,
            Err(index) => self.hashes.insert(index, (tick, hash)),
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
        self.note(game.tick(), game.world().bytes(), || game.hash())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.inputs[..]) + self.marks.len() + size_of_val(&self.hashes[..]) + size_of_val(&self.tools[..])
    }

    pub fn save(&self, path: &Path) -> Result<(), Fault> {
        let header = [MAGIC, VERSION.as_bytes(), b"\n"].concat();
        let written = postcard::to_extend(self, header).map_err(std::io::Error::other).and_then(|mut bytes| {
            bytes.extend(crate::digest::Digest::of(0, &bytes).to_le_bytes());
            write_atomically(path, &bytes)
        });
        written.map_err(|error| Fault::new(format!("cannot write the replay {}: {error}", path.display())))
    }

    pub fn open(path: &Path) -> Result<Self, Fault> {
        let fault = |cause: &str| Fault::new(format!("cannot play {}: {cause}", path.display()));
        let bytes = read_file(path, limits::ASSET_BYTES).map_err(|error| fault(&error.to_string()))?;
        let damaged = || fault("the replay is cut off or damaged");
        let rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| if MAGIC.starts_with(&bytes) { damaged() } else { fault("it is not a Moonbox replay") })?;
        let version = rest.iter().position(|&byte| byte == b'\n').map(|end| &rest[..end]).ok_or_else(damaged)?;
        if version != VERSION.as_bytes() {
            let version = crate::fault::shorten(&String::from_utf8_lossy(version), 12);
            return Err(fault(&format!("it has format version {version}, and this Moonbox reads version {VERSION}")));
        }
        let (whole, _) = bytes
            .split_last_chunk()
            .filter(|(whole, sum)| crate::digest::Digest::of(0, whole).to_le_bytes() == **sum)
            .ok_or_else(damaged)?;
        whole
            .get(MAGIC.len() + version.len() + 1..)
            .and_then(|body| postcard::from_bytes(body).ok())
            .ok_or_else(damaged)
    }
}

/// Where a run first departed from its recording: at `tick`, or since `last_same` if those are further apart.
#[derive(Clone, Copy)]
pub struct Divergence {
    pub tick: u32,
    last_same: u32,
}

impl std::fmt::Display for Divergence {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the replay first differs from its recording at tick {}", self.tick)?;
        if self.last_same + 1 < self.tick {
            write!(f, " (it was last compared at tick {})", self.last_same)
        } else {
            Ok(())
        }
    }
}

/// A recording that is being played, and compared with what happens.
pub struct Playback {
    pub replay: Replay,
    /// What to say if the packs are not the ones that were recorded.
    pub mismatch: Option<String>,
    pub divergence: Option<Divergence>,
    last_same: u32,
}

impl Playback {
    pub fn new(mut replay: Replay, game: &Game) -> Self {
        let recorded = replay.fingerprint;
        replay.adopt(game);
        let mismatch = (recorded != replay.fingerprint).then(|| match recorded {
            0 => "note: the packs were reloaded while this replay was recorded".to_owned(),
            _ => {
                let packs = replay.mods.iter().fold(replay.game.clone(), |all, name| format!("{all} --mod {name}"));
                format!("note: the packs have changed since this replay was recorded with `{packs}`")
            }
        });
        Self { mismatch, replay, divergence: None, last_same: 0 }
    }

    /// What was held, and which tools were used, in a tick. `None` past the end.
    pub fn at(&self, tick: u32) -> Option<(TickInput, Vec<Tool>)> {
        let tools = self.replay.tools.iter().filter(|&&(at, _)| at == tick).map(|(_, tool)| tool.clone());
        (tick <= self.replay.ticks()).then(|| (self.replay.input(tick), tools.collect()))
    }

    /// Compares after a tick. Gives the divergence once, when it is first seen.
    pub fn compare(&mut self, game: &Game) -> Result<Option<Divergence>, Fault> {
        let (tick, Replay { hashes, marks, .. }) = (game.tick(), &self.replay);
        let full = hashes.binary_search_by_key(&tick, |&(at, _)| at).ok().map(|index| hashes[index].1);
        let byte = marks.get((tick as usize).wrapping_sub(1)).copied().filter(|&byte| byte != 0);
        let ended_early = game.is_over() && tick < self.replay.ticks();
        if self.divergence.is_some() || (full.is_none() && byte.is_none() && !ended_early) {
            return Ok(None);
        }
        let hash = game.hash()?;
        if ended_early || full.is_some_and(|full| full != hash) || byte.is_some_and(|byte| byte != mark(hash)) {
            self.divergence = Some(Divergence { tick, last_same: self.last_same });
        }
        self.last_same = tick;
        Ok(self.divergence)
    }
}
