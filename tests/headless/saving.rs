//! Saves as editors and tools really make them, seen through each kind of file watcher.
//!
//! The tests say how much time passes, so a slow machine cannot make half a save look finished.

use crate::common::{Dir, eventually};
use crate::{play, report};
use moonbox::{Event, Packs, Session, Watch};
use std::fs;
use std::io::Write;
use std::time::Duration;

const GAME: &str = "game { on_start = function(world) world:spawn('rock') end, on_tick = \
    function(world) world.score = world.score + 1 end }";

fn rock(z: usize) -> String {
    format!(
        "entity 'rock' {{ state = {{ n = 0 }}, on_tick = function(self) self.n = self.n + 1 end \
            }}\npatch 'rock' {{ z = {z} }}\n"
    )
}

struct Desk {
    dir: Dir,
    session: Session,
    events: Vec<Event>,
}

fn with_each_watcher(test: impl Fn(&mut Desk) + Sync) {
    let run = |watch| {
        let mut desk = Desk::new(watch);
        test(&mut desk);
        let world = report(&desk.session);
        assert_eq!(world["entities"][0]["n"], world["ticks"], "the rock's state was lost");
        assert_eq!(world["score"], world["ticks"], "the game's state was lost");
    };
    std::thread::scope(|scope| {
        for watch in [Watch::Native, Watch::Polling, Watch::EveryFrame] {
            scope.spawn(move || run(watch));
        }
    });
}

impl Desk {
    fn new(watch: Watch) -> Self {
        let dir = Dir::with(&[("g/game.lua", GAME), ("g/things/rock.lua", &rock(0))]);
        let mut session = Session::open(Packs::new(dir.path("g")), 1);
        session.watch(watch);
        play(&mut session, 1);
        Self { dir, session, events: Vec::new() }
    }

    fn frame(&mut self, elapsed_ms: u64) {
        self.session.poll(Duration::from_millis(elapsed_ms));
        play(&mut self.session, 1);
        self.events.extend(self.session.take_events());
    }

    /// Lets this much time pass for the session. The sleep only gives a watcher's thread a chance to look as well.
    fn play_for(&mut self, ms: u64) {
        for _ in 0..ms / 10 {
            self.frame(10);
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn rock_has(&self, field: &str, value: usize) -> bool {
        report(&self.session)["entities"][0][field] == value && self.session.faults().is_none()
    }

    /// No time passes for the session, so only a save that looks finished can end the wait.
    #[track_caller]
    fn until(&mut self, field: &str, value: usize) {
        eventually(&format!("{field} was {value}"), || {
            self.frame(0);
            self.rock_has(field, value)
        });
    }

    /// As `until`, for a save that is believed only after a while.
    #[track_caller]
    fn until_settled(&mut self, field: &str, value: usize) {
        eventually(&format!("{field} was {value}"), || {
            self.frame(10);
            self.rock_has(field, value)
        });
    }

    fn until_refused(&mut self) {
        eventually("the save was refused", || {
            self.frame(10);
            self.session.faults().is_some()
        });
    }

    #[track_caller]
    fn had_only_reloads(&mut self, count: usize) {
        self.play_for(900);
        assert_eq!(self.events.len(), count, "{:?}", self.events);
        assert!(self.events.iter().all(|event| matches!(event, Event::Reloaded(_))), "{:?}", self.events);
    }
}

#[test]
fn renaming_away_and_writing_anew_three_times_gives_three_reloads() {
    with_each_watcher(|desk| {
        for z in 1..=3 {
            fs::rename(desk.dir.path("g/things/rock.lua"), desk.dir.path("g/things/rock.lua~")).unwrap();
            desk.play_for(200);
            desk.dir.write("g/things/rock.lua", rock(z));
            desk.until("z", z);
        }
        desk.had_only_reloads(3);
    });
}

#[test]
fn emptying_a_file_and_writing_it_in_halves_loses_nothing() {
    with_each_watcher(|desk| {
        let mut file = fs::File::create(desk.dir.path("g/things/rock.lua")).unwrap();
        let text = rock(1);
        for half in [&text[..text.len() / 2], &text[text.len() / 2..]] {
            desk.play_for(300);
            file.write_all(half.as_bytes()).unwrap();
        }
        desk.until("z", 1);
        desk.had_only_reloads(1);
    });
}

#[test]
fn a_file_that_stays_cut_short_is_believed_after_700_ms() {
    let mut desk = Desk::new(Watch::EveryFrame);
    desk.dir.write("g/things/rock.lua", &rock(0)[..20]);
    desk.frame(0);
    desk.frame(699);
    assert_eq!(desk.events, []);
    desk.frame(1);
    assert!(matches!(desk.events[..], [Event::Failed(_)]), "{:?}", desk.events);
}

#[test]
fn a_version_that_would_lose_entities_is_held_back_for_700_ms() {
    let mut desk = Desk::new(Watch::EveryFrame);
    desk.dir.write("g/things/rock.lua", "entity 'stone' {}");
    desk.frame(0);
    desk.frame(699);
    assert_eq!(desk.events, []);
    desk.frame(1);
    assert!(matches!(desk.events[..], [Event::Reloaded(_), Event::Notice(_)]), "{:?}", desk.events);
}

#[test]
fn reading_saving_unchanged_and_leftovers_cause_no_reload() {
    with_each_watcher(|desk| {
        desk.dir.write("g/things/rock.lua", desk.dir.read("g/things/rock.lua"));
        for name in [
            ".rock.lua.swp",
            "rock.lua~",
            "rock.lua.bak",
            "#rock.lua#",
            ".#rock.lua",
            "._rock.lua",
            "4913",
            ".git/x.lua",
            "rock_BACKUP_12.lua",
        ] {
            desk.dir.write(&format!("g/things/{name}"), "not Lua at all");
        }
        desk.had_only_reloads(0);
    });
}

#[test]
fn a_branch_switch_and_a_dropped_in_mod_are_followed() {
    with_each_watcher(|desk| {
        for z in 1..=2 {
            fs::remove_dir_all(desk.dir.path("g")).unwrap();
            desk.play_for(100);
            desk.dir.write("g/game.lua", GAME);
            desk.play_for(100);
            desk.dir.write("g/things/rock.lua", rock(z));
            desk.until("z", z);
        }
        fs::rename(desk.dir.path("g/things"), desk.dir.path("g/stuff")).unwrap();
        desk.dir.write("g/stuff/rock.lua", rock(3));
        desk.until_settled("z", 3);
        desk.dir.write("g/mods/tall/main.lua", "patch 'rock' { z = 4 }");
        desk.until("z", 4);
        fs::remove_dir_all(desk.dir.path("g/mods")).unwrap();
        desk.until_settled("z", 3);
    });
}

#[cfg(unix)]
#[test]
fn a_symlinked_file_is_followed() {
    with_each_watcher(|desk| {
        desk.dir.write("elsewhere/z.lua", "patch 'rock' { z = 1 }");
        std::os::unix::fs::symlink(desk.dir.path("elsewhere/z.lua"), desk.dir.path("g/z.lua")).unwrap();
        desk.until("z", 1);
        desk.dir.write("elsewhere/z.lua", "patch 'rock' { z = 2 }");
        desk.until("z", 2);
    });
}

#[test]
fn an_image_reloads_and_half_of_one_leaves_the_old() {
    with_each_watcher(|desk| {
        let image = |name| fs::read(crate::common::repo(&format!("assets/runner/{name}.png"))).unwrap();
        desk.dir.write("g/z.lua", "patch 'rock' { sprite = { image = 'rock.png' } }");
        desk.until_refused();
        desk.dir.write("g/rock.png", image("cloud"));
        desk.until("width", 46);
        desk.dir.write("g/rock.png", &image("cactus_small_1")[..100]);
        desk.until_refused();
        assert_eq!(report(&desk.session)["entities"][0]["width"], 46);
        desk.dir.write("g/rock.png", image("cactus_small_1"));
        desk.until("width", 17);
    });
}

/// In a process of its own, so that its memory is the game's alone. Every save is waited for, so the counts are exact.
#[cfg(target_os = "linux")]
#[test]
fn a_soak_of_saves_loses_nothing_and_does_not_grow() {
    const SAVES: usize = 300;
    // Each version's Lua state holds this much room in an empty table, so that keeping the old states
    // could not hide in the allocator's noise.
    const BALLAST: usize = 1 << 20;
    let good = |save: usize| {
        format!(
            "local ballast = {{}} for _, item in ipairs {{ 1, false }} do for i = 1, {BALLAST} // 16 do ballast[i] = item or nil end end
            patch 'rock' {{ on_tick = function(self, w)
              assert(self.n == w.tick and ballast)
              if self.z ~= {save} then self.z = {save} print('runs {save}.') end
            end }}"
        )
    };
    let broken = ["patch 'rock' {", "patch 'rock' { zz = 1 }", "error('no')", "patch 'rock' { on_tick = error }"];
    let dir = Dir::with(&[("g/game.lua", GAME), ("g/rock.lua", &rock(0)), ("g/z.lua", &good(SAVES + 1))]);
    let mut command = dir.command("play g --no-window");
    command.stderr(fs::File::create(dir.path("log")).unwrap());
    let game = crate::common::Running(command.spawn().unwrap());
    let resident_bytes = || {
        let status = fs::read_to_string(format!("/proc/{}/status", game.0.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
    };
    let logged = |start: &str| dir.read("log").lines().filter(|line| line.starts_with(start)).count();
    let save_whole = |text: &str| {
        dir.write("next", text);
        fs::rename(dir.path("next"), dir.path("g/z.lua")).unwrap();
    };

    eventually("the game ran", || logged("runs") == 1);
    let mut early_bytes = 0;
    for save in 1..=SAVES {
        if save % 3 == 0 {
            save_whole(broken[save / 3 % broken.len()]);
            eventually("the save was refused", || logged("error") == save / 3);
        } else {
            save_whole(&good(save));
            eventually("the save ran", || logged(&format!("runs {save}.")) == 1);
        }
        if save == SAVES / 5 {
            early_bytes = resident_bytes();
        }
    }
    assert_eq!(logged("reloaded"), SAVES - SAVES / 3);
    assert!(!dir.read("log").contains("assertion"));
    let growth = resident_bytes().saturating_sub(early_bytes);
    // History holds the code of each version, within its budget. The states would take four times this.
    assert!(growth < 40 * BALLAST, "the game grew by {growth} bytes");
}
