//! Any mix of play, rewinds, reloads, tools, kills and a second copy.

use super::{open, pack, saved};
use crate::common::Dir;
use crate::for_all;
use moonbox::Clock;
use moonbox::app::{App, FrameInput, FrameOutput, InputEvent};
use proptest::prelude::*;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Each key changes several fields at once, so that a mixture of two moments is no moment.
const GAME: &str = "
game { saved = { coins = 100, party = { { xp = 0 } }, bag = { potion = 1 }, spot = false, EXTRA },
  actions = { a = 'a', b = 'b', n = 'n' },
  on_tick = function(world)
    local s = world.saved
    if world:pressed('a') then s.coins, s.party[1].xp, s.spot, s.bag.potion = s.coins - 7, world.tick, { x = s.coins }, nil end
    if world:pressed('b') then s.coins, s.spot = s.coins + world.tick, 'inn' table.insert(s.party, { xp = s.coins }) end
    if world:pressed('n') then s.coins, s.party, s.bag = world.tick, { { xp = 0 } }, { potion = 2 } world:restart() end
  end }";

#[derive(Clone, Copy, Debug)]
enum Step {
    Press(&'static str),
    Wait(u32),
    Rewind(u32),
    /// To a version with or without one more field.
    Reload(bool),
    Tool,
    Restart,
    Kill,
    Quit,
}

/// What a faulty store might do. The test does it to the files, to show that it would be noticed.
#[derive(Clone, Copy, PartialEq)]
enum Slip {
    None,
    Merges,
    KeepsNothingBeside,
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let step = prop_oneof![
        8 => prop::sample::select(vec!["a", "a", "b", "b", "n"]).prop_map(Step::Press),
        4 => (1..80u32).prop_map(Step::Wait),
        3 => (1..40u32).prop_map(Step::Rewind),
        1 => any::<bool>().prop_map(Step::Reload),
        1 => Just(Step::Tool),
        1 => Just(Step::Restart),
        1 => Just(Step::Kill),
        2 => Just(Step::Quit),
    ];
    prop::collection::vec((0..2usize, step), 40)
}

struct Copy {
    app: App,
    is_helped: bool,
    /// At the end of its last live tick, if that differs from what its run began with or from the tick before.
    last_live: Option<Json>,
    previous: Json,
    /// The version that it stored last, unless a run has begun from that since.
    last_stored: Option<Json>,
}

struct Trial {
    dir: Dir,
    copies: Vec<Copy>,
    live_moments: Vec<Json>,
    /// Versions that no later one has followed on.
    abandoned: Vec<Json>,
}

/// Without the field that comes and goes.
fn plain(mut saved: Json) -> Json {
    saved.as_object_mut().unwrap().remove("extra");
    saved
}

fn launch(dir: &Dir) -> Copy {
    let app = open(dir);
    Copy { previous: plain(saved(&app)), app, is_helped: false, last_live: None, last_stored: None }
}

impl Trial {
    fn files(&self) -> BTreeMap<PathBuf, Json> {
        let paths = self.dir.path(".data").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        let read = |path: PathBuf| {
            let mut file: Json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            (path, plain(file["saved"].take()))
        };
        paths.filter(|path| path.to_string_lossy().contains(".saved.")).map(read).collect()
    }

    fn main_file(&self) -> Option<(PathBuf, Json)> {
        self.files().into_iter().find(|(path, _)| path.extension() == Some("json".as_ref()))
    }

    fn stored(&self) -> Option<Json> {
        Some(self.main_file()?.1)
    }

    fn frame(&mut self, copy: usize, key: Option<(&'static str, bool)>, elapsed: std::time::Duration) {
        let events = Vec::from_iter(key.map(|(name, down)| InputEvent::Button { name, pad: 0, down }));
        let copy = &mut self.copies[copy];
        let before = copy.app.session().tick();
        copy.app.frame(FrameInput::new(elapsed, &events), &mut FrameOutput::default());
        if copy.app.session().tick() == before + 1 && !copy.is_helped {
            let now = plain(saved(&copy.app));
            if now != copy.previous {
                copy.last_live = Some(now.clone());
            }
            copy.previous = now.clone();
            self.live_moments.push(now);
        }
    }

    fn hold(&mut self, copy: usize, key: &'static str, ticks: u32) {
        self.frame(copy, Some((key, true)), Default::default());
        for _ in 0..ticks {
            self.frame(copy, None, Clock::TICK);
        }
        self.frame(copy, Some((key, false)), Default::default());
    }

    /// Takes note of what a copy has written.
    fn watch(&mut self, copy: usize, act: impl FnOnce(&mut Self)) {
        // Two copies may store equal progress, so it goes by the bytes, which name the writer.
        let bytes = |trial: &Self| trial.main_file().map(|(path, _)| std::fs::read(path).unwrap());
        let before = bytes(self);
        act(self);
        if bytes(self) != before {
            self.copies[copy].last_stored = self.stored();
        }
    }

    /// A new run follows on what is in the file, and on nothing else.
    fn note_new_run(&mut self, copy: usize) {
        let stored = self.stored();
        let own = self.copies[copy].last_stored.take();
        self.abandoned.extend(own.filter(|own| Some(own) != stored.as_ref()));
        self.copies[1 - copy].last_stored.take_if(|theirs| Some(&*theirs) == stored.as_ref());
        let begun = plain(saved(&self.copies[copy].app));
        assert!(stored.is_none_or(|stored| stored == begun), "a run must begin from what is stored");
        self.copies[copy].previous = begun;
        self.copies[copy].last_live = None;
    }

    fn take(&mut self, copy: usize, step: Step) {
        match step {
            Step::Press(key) => self.watch(copy, |trial| {
                trial.hold(copy, key, 1);
                trial.frame(copy, None, Clock::TICK);
            }),
            Step::Wait(ticks) => self.watch(copy, |trial| trial.hold(copy, "x", ticks)),
            Step::Rewind(ticks) if !self.copies[copy].is_helped => {
                self.watch(copy, |trial| trial.hold(copy, "backspace", ticks));
            }
            Step::Reload(has_extra) => {
                // At tick 0, a reload would begin a new run.
                (0..2).for_each(|copy| self.take(copy, Step::Wait(2)));
                self.dir.write("g/game.lua", GAME.replace("EXTRA", if has_extra { "extra = 1" } else { "" }));
                (0..2).for_each(|copy| self.take(copy, Step::Wait(50)));
            }
            Step::Tool => self.watch(copy, |trial| {
                trial.hold(copy, "f4", 0);
                trial.copies[copy].is_helped = true;
                trial.frame(copy, None, Clock::TICK);
            }),
            Step::Restart if !self.copies[copy].is_helped => {
                self.watch(copy, |trial| trial.hold(copy, "f5", 0));
                self.note_new_run(copy);
            }
            Step::Rewind(_) | Step::Restart => {}
            Step::Kill | Step::Quit => {
                if matches!(step, Step::Quit) {
                    self.watch(copy, |trial| trial.copies[copy].app.finish().unwrap());
                    let Copy { last_live, last_stored, .. } = &self.copies[copy];
                    let is_kept = |last| last_stored.is_none() || self.files().values().any(|file| file == last);
                    assert!(last_live.as_ref().is_none_or(is_kept), "quitting must store the last live tick");
                }
                let last_stored = self.copies[copy].last_stored.take();
                self.copies[copy] = Copy { last_stored, ..launch(&self.dir) };
                self.note_new_run(copy);
            }
        }
    }

    fn make(&self, slip: Slip, before: Option<Json>) {
        let Some((path, mut now)) = self.main_file() else { return };
        if let Some(before) = before.filter(|_| slip == Slip::Merges) {
            now["coins"] = before["coins"].clone();
            std::fs::write(&path, serde_json::json!({ "version": 2, "saved": now }).to_string()).unwrap();
        }
        for other in self.files().into_keys().filter(|other| slip == Slip::KeepsNothingBeside && *other != path) {
            std::fs::remove_file(other).unwrap();
        }
    }

    fn check(&self) {
        let files: Vec<Json> = self.files().into_values().collect();
        for file in &files {
            assert!(self.live_moments.contains(file), "no live tick ended with {file}");
        }
        for version in self.copies.iter().filter_map(|copy| copy.last_stored.as_ref()).chain(&self.abandoned) {
            assert!(files.contains(version), "a stored version is gone: {version}\n{:#?}", self.files());
        }
    }
}

fn run(steps: &[(usize, Step)], slip: Slip) {
    let dir = pack(&GAME.replace("EXTRA", ""));
    let copies = vec![launch(&dir), launch(&dir)];
    let mut trial = Trial { dir, copies, live_moments: Vec::new(), abandoned: Vec::new() };
    for &(copy, step) in steps {
        let before = trial.stored();
        trial.take(copy, step);
        trial.make(slip, before);
        trial.check();
    }
}

#[test]
fn what_is_stored_was_live_once_and_no_copys_version_is_lost() {
    for_all(40, steps(), |steps| run(&steps, Slip::None));
}

#[test]
fn the_same_check_finds_a_merge_and_a_lost_version() {
    let by_turns = [0, 1, 0]
        .map(|copy| [Step::Press("a"), Step::Press("b"), Step::Wait(70 + copy as u32)].map(|step| (copy, step)));
    let steps = [&[(1, Step::Wait(3))], by_turns.as_flattened()].concat();
    run(&steps, Slip::None);
    for (slip, words) in [(Slip::Merges, "no live tick"), (Slip::KeepsNothingBeside, "is gone")] {
        let panic = std::panic::catch_unwind(|| run(&steps, slip)).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(words));
    }
}
