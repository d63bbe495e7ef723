//! Saves as editors and tools really make them, seen through the file watcher, native and polling.

use crate::common::{Dir, eventually};
use crate::{play, report};
use moonbox::Packs;
use moonbox::internal::{Event, Session};
use std::fs;
use std::io::Write;
use std::time::{Duration, Instant};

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

fn both_ways(test: impl Fn(&mut Desk) + Sync) {
    let run = |by_polling| {
        let dir = Dir::with(&[("g/game.lua", GAME), ("g/things/rock.lua", &rock(0))]);
        let mut session = Session::open(Packs::new(dir.path("g")), 1);
        session.watch(by_polling);
        play(&mut session, 1);
        let mut desk = Desk { dir, session, events: Vec::new() };
        test(&mut desk);
        let world = report(&desk.session);
        assert!(
            world["entities"][0]["n"] == world["ticks"] && world["score"] == world["ticks"],
            "state was lost: {world}"
        );
    };
    std::thread::scope(|scope| {
        [true, false].into_iter().for_each(|by_polling| _ = scope.spawn(move || run(by_polling)))
    });
}

impl Desk {
    fn frame(&mut self) {
        self.session.poll();
        play(&mut self.session, 1);
        self.events.extend(self.session.take_events());
    }

    fn play_for(&mut self, ms: u64) {
        let started = Instant::now();
        while started.elapsed() < Duration::from_millis(ms) {
            self.frame();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    fn until(&mut self, field: &str, value: usize) {
        eventually(&format!("{field} was {value}"), || {
            self.frame();
            report(&self.session)["entities"][0][field] == value && self.session.faults().is_none()
        });
    }

    fn until_refused(&mut self) {
        eventually("it was refused", || {
            self.frame();
            self.session.faults().is_some()
        });
    }

    #[track_caller]
    fn had_only_reloads(&mut self, count: usize) {
        self.play_for(900);
        assert!(
            self.events.len() == count && self.events.iter().all(|event| matches!(event, Event::Reloaded(_))),
            "{:?}",
            self.events
        );
    }
}

#[test]
fn renaming_away_and_writing_anew_three_times_gives_three_reloads() {
    both_ways(|desk| {
        for z in 1..=3 {
            fs::rename(desk.dir.path("g/things/rock.lua"), desk.dir.path("g/things/rock.lua~")).unwrap();
            desk.play_for(30);
            desk.dir.write("g/things/rock.lua", rock(z));
            desk.until("z", z);
        }
        desk.had_only_reloads(3);
    });
}

#[test]
fn emptying_a_file_and_writing_it_in_halves_loses_nothing() {
    both_ways(|desk| {
        let (mut file, text) = (fs::File::create(desk.dir.path("g/things/rock.lua")).unwrap(), rock(1));
        for half in [&text[..text.len() / 2], &text[text.len() / 2..]] {
            desk.play_for(200);
            file.write_all(half.as_bytes()).unwrap();
        }
        desk.until("z", 1);
        desk.had_only_reloads(1);
    });
}

#[test]
fn reading_saving_unchanged_and_leftovers_cause_no_reload() {
    both_ways(|desk| {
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
    both_ways(|desk| {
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
        desk.until("z", 3);
        desk.dir.write("g/mods/tall/main.lua", "patch 'rock' { z = 4 }");
        desk.until("z", 4);
        fs::remove_dir_all(desk.dir.path("g/mods")).unwrap();
        desk.until("z", 3);
    });
}

#[cfg(unix)]
#[test]
fn a_symlinked_file_is_followed() {
    both_ways(|desk| {
        desk.dir.write("elsewhere/z.lua", "patch 'rock' { z = 1 }");
        std::os::unix::fs::symlink(desk.dir.path("elsewhere/z.lua"), desk.dir.path("g/z.lua")).unwrap();
        desk.until("z", 1);
        desk.dir.write("elsewhere/z.lua", "patch 'rock' { z = 2 }");
        desk.until("z", 2);
    });
}

#[test]
fn an_image_reloads_and_half_of_one_leaves_the_old() {
    both_ways(|desk| {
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

/// In a process of its own, so that its memory is the game's alone.
#[cfg(target_os = "linux")]
#[test]
fn a_soak_of_1000_saves_loses_nothing_and_does_not_grow() {
    let version = |save: usize| {
        format!(
            "patch 'rock' {{ on_tick = function(self, w) assert(self.n == w.tick) if self.z ~= \
                {save} then self.z = {save} print('runs {save}.') end end }}"
        )
    };
    let dir = Dir::with(&[("g/game.lua", GAME), ("g/rock.lua", &rock(0)), ("g/z.lua", &version(1001))]);
    let mut game =
        dir.command("play g --no-window").stderr(fs::File::create(dir.path("log")).unwrap()).spawn().unwrap();
    let resident = || {
        fs::read_to_string(format!("/proc/{}/statm", game.id()))
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .parse::<usize>()
            .unwrap()
            * 4096
    };
    let (broken, mut sizes) =
        (["patch 'rock' {", "patch 'rock' { zz = 1 }", "error('no')", "patch 'rock' { on_tick = error }"], Vec::new());
    for save in 1..=1000 {
        dir.write(
            "g/z.lua",
            if save % 3 == 0 && save % 10 != 0 { broken[save / 3 % 4].to_owned() } else { version(save) },
        );
        std::thread::sleep(Duration::from_millis(save as u64 % 4 * 8));
        if save % 10 == 0 {
            eventually("the last save ran", || dir.read("log").contains(&format!("runs {save}.")));
            sizes.push(resident());
        }
    }
    game.kill().and_then(|()| game.wait()).unwrap();
    let log = dir.read("log");
    assert!(
        log.matches("reloaded").count() > 200 && log.matches("error").count() > 50 && !log.contains("assertion"),
        "{log}"
    );
    assert!(sizes[99] < sizes[19] + (4 << 20), "{sizes:?}");
}
