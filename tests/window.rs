//! The real window, with real keys and a real pointer: `cargo test --test window`.
//! Each test starts an Xvfb of its own. They need Xvfb, xdotool and ImageMagick, and fail without them.

mod common;

use common::{Dir, Image, Ran, eventually};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

/// Tells the test what each frame shows. The rock stands in the dino's way whatever the seed.
const PROBE: &str = "obstacle 'rock' {
  y = 120,
  hitboxes = {
    box(0, 0, 20, 20), -- the rock
  },
}
patch 'spawner:track' { start = 1000000 }
patch 'game' {
  on_tick = function(w) if w.tick == 200 then w:spawn('rock', { x = 600 }) end end,
  on_draw = function(w)
    local rock = w:first('rock')
    print(('at %d %s %d %d;'):format(w.tick, w:first('dino').pose, w.score, rock and rock.width or 0))
  end,
}
";

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desk {
    game: Killed,
    _server: Killed,
    dir: Dir,
    display: String,
    window: String,
    /// Software OpenGL takes every core, so the tests go one at a time.
    _turn: MutexGuard<'static, ()>,
}

#[derive(Debug, Default, PartialEq)]
struct Seen {
    tick: u32,
    pose: String,
    score: u32,
    rock_width: u32,
}

impl Desk {
    fn open(dir: Dir, arguments: &str, environment: &[(&str, &str)]) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -noreset -screen 0 1400x900x24".split(' '))
            .stdout(Stdio::piped())
            .spawn();
        let mut server = Killed(server.expect("these tests need Xvfb"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut command = dir.command(&format!("play {arguments}"));
        command
            .env("DISPLAY", &display)
            .envs(environment.iter().copied())
            .stderr(std::fs::File::create(dir.path("log")).unwrap());
        let mut desk = Self {
            game: Killed(command.spawn().unwrap()),
            _server: server,
            dir,
            display,
            window: String::new(),
            _turn,
        };
        eventually("the window opened", || {
            desk.window = desk.tool("xdotool", "search --onlyvisible --name Moonbox").out.trim().to_owned();
            !desk.window.is_empty()
        });
        desk.x("windowfocus --sync WINDOW");
        desk
    }

    fn runner(arguments: &str) -> Self {
        let desk = Self::open(
            Dir::with(&[("probe.lua", PROBE)]),
            &format!("runner --mod probe.lua --seed 1 {arguments}"),
            &[],
        );
        desk.until("it drew", |seen| !seen.pose.is_empty());
        desk
    }

    fn tool(&self, program: &str, arguments: &str) -> Ran {
        Ran::of(
            Command::new(program)
                .args(arguments.replace("WINDOW", &self.window).split(' '))
                .env("DISPLAY", &self.display)
                .current_dir(self.dir.path("")),
        )
    }

    /// Runs xdotool, and gives the game a few frames to see it.
    fn x(&self, arguments: &str) {
        self.tool("xdotool", arguments).succeeded();
        std::thread::sleep(std::time::Duration::from_millis(120));
    }

    fn seen(&self) -> Seen {
        let log = self.dir.read("log");
        let Some(line) = log.lines().rev().find_map(|line| line.strip_prefix("at ")?.strip_suffix(';')) else {
            return Seen::default();
        };
        let words: Vec<&str> = line.split(' ').collect();
        let [tick, score, rock_width] = [0, 2, 3].map(|at| words[at].parse().unwrap());
        Seen { tick, pose: words[1].to_owned(), score, rock_width }
    }

    #[track_caller]
    fn until(&self, what: &str, is_so: impl Fn(&Seen) -> bool) {
        eventually(what, || is_so(&self.seen()));
    }

    #[track_caller]
    fn stands_still(&self) -> Seen {
        eventually("the game stood still", || {
            let before = self.seen();
            std::thread::sleep(std::time::Duration::from_millis(400));
            self.seen() == before
        });
        self.seen()
    }

    fn step_to(&self, tick: u32) {
        let now = self.stands_still().tick;
        self.x(&format!(
            "key --repeat {} --delay 4 {}",
            now.abs_diff(tick),
            if now < tick { "period" } else { "comma" }
        ));
        self.until("it reached the tick", |seen| seen.tick == tick);
    }

    fn shot(&self) -> Image {
        self.tool("import", "-window WINDOW png24:shot.png").succeeded();
        Image::open(&self.dir.path("shot.png"))
    }

    #[track_caller]
    fn until_shown(&self, color: [u8; 3], is_wanted: bool) {
        eventually("the colour came or went", || self.shot().pixels.contains(&color) == is_wanted);
    }

    fn quit(&mut self) {
        self.tool("kill", &format!("-INT {}", self.game.0.id())).succeeded();
        assert!(self.game.0.wait().unwrap().success());
    }

    fn stored(&self) -> String {
        self.dir
            .path(".data")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| std::fs::read_to_string(entry.path()).ok())
            .collect()
    }
}

const ERROR_RED: [u8; 3] = [255, 96, 110];
const HIT_RED: [u8; 3] = [255, 20, 60];

#[test]
fn start_jump_duck_crash_restart_and_pause() {
    let desk = Desk::runner("");
    assert_eq!(desk.stands_still().tick, 0);
    desk.x("key Return");
    desk.until("it started", |seen| seen.tick > 0);
    desk.x("key --delay 0 space");
    eventually("a tap made it jump", || desk.dir.read("log").contains("jumping"));
    desk.x("keydown Down");
    desk.until("it ducked", |seen| seen.pose == "ducking");
    desk.x("keyup Down");
    desk.until("it crashed", |seen| seen.pose == "crashed");
    eventually("the score was kept", || desk.stored().contains(&format!("high_score = {}.0", desk.seen().score)));
    desk.until_shown(HIT_RED, false);
    desk.x("key F1");
    desk.until_shown(HIT_RED, true);
    desk.x("key Return");
    desk.until("it restarted", |seen| seen.pose == "running" && (1..200).contains(&seen.tick));
    let root = desk.tool("xdotool", "search --maxdepth 0 --name .*").out;
    desk.x(&format!("windowfocus {}", root.trim()));
    let paused = desk.stands_still();
    assert_eq!(paused.pose, "running", "losing the focus pauses");
    desk.x("windowfocus --sync WINDOW key Escape");
    desk.until("it went on", |seen| seen.tick > paused.tick);
}

#[test]
fn a_save_changes_what_is_on_screen_and_an_error_leaves_it_playing() {
    let desk = Desk::runner("--start");
    desk.x("key F8");
    desk.step_to(220);
    let before = desk.seen();
    desk.dir.write("probe.lua", PROBE.replace("box(0, 0, 20, 20)", "box(0, -300, 33, 20)"));
    desk.until("the rock changed", |seen| *seen == Seen { rock_width: 33, pose: before.pose.clone(), ..before });
    desk.x("key F8");
    desk.dir.write("probe.lua", PROBE.replace("y = 120,", "y = = 120,"));
    desk.until_shown(ERROR_RED, true);
    let broken = desk.seen();
    desk.until("the old version played on", |seen| seen.tick > broken.tick + 20);
    assert!(desk.dir.read("log").contains("probe.lua:2"));
    desk.dir.write("probe.lua", PROBE);
    desk.until_shown(ERROR_RED, false);
    assert!(desk.seen().score > before.score);
}

#[test]
fn crash_rewind_jump_survive_and_the_recording_replays_to_the_same_hash() {
    let mut desk = Desk::runner("--start --record run.replay");
    desk.until("it crashed", |seen| seen.pose == "crashed");
    let (crash, best) = (desk.stands_still().tick, desk.stored());
    desk.x("key F2 keydown BackSpace");
    desk.until("it went back", |seen| seen.tick < crash - 30);
    desk.x("keyup BackSpace");
    desk.step_to(crash - 10);
    desk.x("keydown space key F8");
    desk.until("it got past", |seen| seen.tick > crash + 60 && seen.pose == "running");
    desk.x("keyup space key F8 F12 F9");
    let end = desk.stands_still().tick;
    desk.quit();
    let replayed = desk.dir.sim("--replay run.replay");
    let pressed = desk.dir.sim(&format!(
        "runner --mod probe.lua --ticks {} --press jump@{}-{}",
        crash + 60,
        crash - 9,
        crash + 60
    ));
    assert!(replayed["ticks"] == end && replayed["over"] == false && replayed["differs_at"].is_null(), "{replayed}");
    assert_eq!(desk.dir.sim(&format!("--replay run.replay --ticks {}", crash + 60))["hash"], pressed["hash"]);
    assert_eq!(desk.stored(), best, "a rewound run sets no high score");
    assert_eq!(Image::open(&desk.dir.path("moonbox-1.png")).width, 600);
    assert!(
        gif::Decoder::new(std::fs::File::open(desk.dir.path("moonbox-1.gif")).unwrap()).unwrap().into_iter().count()
            > 100
    );
}

#[test]
fn dragging_a_hitbox_changes_that_one_line_and_the_loop_shows_the_effect() {
    let desk = Desk::runner("--start");
    desk.until("it crashed", |seen| seen.pose == "crashed");
    let crash = desk.stands_still().tick;
    // The editor opens on what was hit. The rock fills its view at 27 window pixels to one.
    desk.x("key F3");
    desk.x("mousemove --window WINDOW 424 360 click 1");
    desk.x("mousemove --window WINDOW 694 630 mousedown 1");
    desk.x("mousemove --window WINDOW 559 630");
    desk.x("mouseup 1");
    desk.x("key ctrl+s");
    desk.until("the game reloaded it", |seen| seen.rock_width == 15);
    assert_eq!(desk.dir.read("probe.lua"), PROBE.replace("box(0, 0, 20, 20)", "box(0, 0, 15, 20)"));
    desk.x("key Escape");
    desk.x("key F6");
    for _ in 0..2 {
        desk.until("the loop began", |seen| seen.tick < crash - 30);
        desk.until("it crashed again", |seen| seen.pose == "crashed");
    }
    desk.dir.write("probe.lua", PROBE.replace("y = 120", "y = 20"));
    desk.until("the same moment went well", |seen| seen.tick > crash + 10);
}

#[test]
fn the_scrub_bar_the_spawn_button_and_the_unhurtable_key() {
    let mut desk = Desk::runner("--start --record run.replay");
    desk.x("key F2 F4");
    desk.until("it ran through the rock", |seen| seen.tick > 320);
    desk.x("mousemove --window WINDOW 300 356 click 1");
    let scrubbed = desk.stands_still();
    assert!((60..190).contains(&scrubbed.tick) && scrubbed.rock_width == 0, "{scrubbed:?}");
    desk.x("mousemove --window WINDOW 110 666 click 1");
    desk.until("a rock was spawned", |seen| seen.rock_width == 20);
    desk.quit();
    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["counts"]["rock"] == 1 && replayed["differs_at"].is_null());
}

#[test]
fn the_menu_rebinds_a_key_switches_a_mod_and_changes_the_game() {
    let desk = Desk::runner("");
    desk.x("key Escape Up Up Return Down Return j Escape Escape j");
    eventually("the new key jumped", || desk.dir.read("log").contains("jumping"));
    assert!(desk.stored().contains("jump = [\"j\", \"pad_a\"]"));
    desk.x("key Escape Down Down Down Down Down Down Return");
    desk.x("key Down Down Down Left");
    eventually("the volume was kept for this set of mods", || {
        desk.stored().contains("[\"boulder\", \"probe\"]\nhigh_score = 0.0\nvolume = 60")
    });
    desk.x("key Down Down Down Down Down Return");
    desk.until_shown([0x3a, 0x3f, 0x5c], true);
}

#[test]
fn the_window_and_the_rasteriser_draw_alike_at_any_size_with_and_without_instancing() {
    let game = "sprite 's' { pixels = 'ab.\\n.ba\\naab', palette = { a = '#f80', b = '#08f8' }, \
        scale = 5, origin = 'center' }
      entity 'art' { sprite = 's' }
      entity 'shapes' { color = '#8f8', hitboxes = { circle(0, 0, 9), obb(20, 0, 14, 5, 30), \
      polygon { 30, 0, 50, 4, 36, 14 }, segment(0, 12, 30, 20) } }
      entity 'dust' { hitboxes = { point(0, 0) }, color = '#fff4' }
      game { size = { 160, 90 }, background = '#203040', on_start = function(w)
        for i = 0, 7 do w:spawn('art', { x = 10.3 + 19 * i, y = 12, angle = i * 15, flip_x = i \
        % 2 == 1, alpha = 1 - i / 10 }) end
        w:spawn('shapes', { x = 20, y = 40 }) w:spawn('shapes', { x = 100, y = 35, angle = 20 })
        for _ = 1, 20000 do w:spawn('dust', { x = math.random() * 160, y = 80 + math.random() * 10 }) end
      end, on_draw = function(_, draw)
        draw:text('Same, é?', 4, 66) draw:line(70, 60, 150, 75) draw:circle(80, 45, 9, { fill = false }) draw:invert()
      end }";
    for environment in [&[][..], &[("MOONBOX_NO_INSTANCING", "1")]] {
        let desk = Desk::open(Dir::with(&[("g.lua", game)]), "g.lua --start --seed 1", environment);
        desk.dir.sim("g.lua --ticks 1 --screenshot expected.png");
        let expected = Image::open(&desk.dir.path("expected.png"));
        for (width, height, scale) in [(1280, 720, 8), (700, 500, 4)] {
            desk.x(&format!("windowsize WINDOW {width} {height}"));
            eventually("they were alike", || {
                let shown = desk.shot();
                let at = |x: usize, y: usize| shown.at((width - 160 * scale) / 2 + x, (height - 90 * scale) / 2 + y);
                let cells = || (0..160 * 90).map(|i| (i % 160, i / 160));
                let is_near = |(x, y): &(usize, usize)| {
                    at(x * scale, y * scale).iter().zip(expected.at(*x, *y)).all(|(a, b)| a.abs_diff(b) <= 4)
                };
                let is_crisp = |(x, y): (usize, usize)| {
                    at(x * scale, y * scale) == at(x * scale + scale - 1, y * scale + scale - 1)
                };
                // A turned edge can fall either side of a pixel's centre.
                shown.width == width && cells().all(is_crisp) && cells().filter(|cell| !is_near(cell)).count() < 10
            });
        }
    }
}
