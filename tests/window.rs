//! The real window, with real keys and a real pointer: `cargo test --test window`.
//! Each test starts an Xvfb of its own. They need Xvfb, xdotool and ImageMagick, and fail without them.
//!
//! No test sleeps or knows where something is. It waits for what the game prints, and finds things in screenshots.

mod common;

use common::{Dir, Image, Ran, Running, eventually};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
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

/// With the rock high in the air, the run never ends.
fn probe_without_danger() -> String {
    PROBE.replace("y = 120", "y = -300")
}

type Rgb = [u8; 3];

const TEXT: Rgb = [232, 234, 244];
const ACCENT: Rgb = [255, 209, 102];
const GOOD: Rgb = [90, 230, 150];
const DIM: Rgb = [146, 152, 178];
const ERROR_RED: Rgb = [255, 96, 110];
const HIT_RED: Rgb = [255, 20, 60];
const RUNNER_SKY: Rgb = [0xec, 0xd3, 0xa0];

/// A game that shows no movement in this many frames stands still. A frame lasts at least a quarter of a tick.
const STILL_FRAMES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point {
    x: usize,
    y: usize,
}

/// The first and the last pixel of something, both ways.
#[derive(Clone, Copy, Debug)]
struct Area {
    min: Point,
    max: Point,
}

impl Area {
    fn around(points: &[Point]) -> Option<Self> {
        let xs = || points.iter().map(|point| point.x);
        let ys = || points.iter().map(|point| point.y);
        Some(Self { min: Point { x: xs().min()?, y: ys().min()? }, max: Point { x: xs().max()?, y: ys().max()? } })
    }

    fn center(self) -> Point {
        Point { x: self.min.x.midpoint(self.max.x), y: self.min.y.midpoint(self.max.y) }
    }

    fn width(self) -> usize {
        self.max.x - self.min.x + 1
    }
}

impl Image {
    fn points_of(&self, color: Rgb) -> Vec<Point> {
        let indices = (0..self.pixels.len()).filter(|&index| self.pixels[index] == color);
        indices.map(|index| Point { x: index % self.width, y: index / self.width }).collect()
    }

    fn has(&self, at: Point, color: Rgb) -> bool {
        at.x < self.width && self.pixels.get(at.y * self.width + at.x) == Some(&color)
    }

    /// Where `lettering`, which is white on black, stands in this colour at any size.
    fn find(&self, lettering: &Self, color: Rgb) -> Option<Area> {
        let ink = lettering.points_of([255; 3]);
        let outline = Area::around(&ink)?;
        let candidates = self.points_of(color);
        for scale in 1..=4 {
            for &first in &candidates {
                let place = |point: Point| Point {
                    x: (first.x + point.x * scale).wrapping_sub(ink[0].x * scale),
                    y: (first.y + point.y * scale).wrapping_sub(ink[0].y * scale),
                };
                let row_matches = |y| {
                    let is_alike = |x| self.has(place(Point { x, y }), color) == (lettering.at(x, y) == [255; 3]);
                    (outline.min.x..=outline.max.x).all(is_alike)
                };
                if (outline.min.y..=outline.max.y).all(row_matches) {
                    return Some(Area { min: place(outline.min), max: place(outline.max) });
                }
            }
        }
        None
    }
}

struct Desk {
    game: Running,
    server: Running,
    dir: Dir,
    display: String,
    window: String,
    /// Software OpenGL takes every core, so the tests go one at a time.
    _turn: MutexGuard<'static, ()>,
}

/// What the probe printed for one frame.
#[derive(Clone, Debug, Default, PartialEq)]
struct Seen {
    tick: u32,
    pose: String,
    score: u32,
    rock_width: u32,
}

impl Seen {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix("at ")?.strip_suffix(';')?.split(' ');
        Some(Self {
            tick: words.next()?.parse().ok()?,
            pose: words.next()?.to_owned(),
            score: words.next()?.parse().ok()?,
            rock_width: words.next()?.parse().ok()?,
        })
    }
}

impl Desk {
    fn open(dir: Dir, arguments: &str, environment: &[(&str, &str)]) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -noreset -screen 0 1400x900x24".split(' ')).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("these tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let mut command = dir.command(&format!("play {arguments}"));
        command.env("DISPLAY", &display).envs(environment.iter().copied());
        command.stderr(std::fs::File::create(dir.path("log")).unwrap());
        let game = Running(command.spawn().unwrap());
        let mut desk = Self { game, server, dir, display, window: String::new(), _turn };
        eventually("the window opened", || {
            desk.window = desk.tool("xdotool", "search --onlyvisible --name Moonbox").out.trim().to_owned();
            !desk.window.is_empty()
        });
        desk.send("windowfocus --sync WINDOW");
        desk
    }

    fn probed_runner(probe: &str, arguments: &str) -> Self {
        let dir = Dir::with(&[("probe.lua", probe)]);
        let desk = Self::open(dir, &format!("runner --mod probe.lua --seed 1 {arguments}"), &[]);
        desk.wait_frames(1);
        desk
    }

    fn runner(arguments: &str) -> Self {
        Self::probed_runner(PROBE, arguments)
    }

    fn endless_runner(arguments: &str) -> Self {
        Self::probed_runner(&probe_without_danger(), arguments)
    }

    fn tool(&self, program: &str, arguments: &str) -> Ran {
        let mut command = Command::new(program);
        command.args(arguments.replace("WINDOW", &self.window).split(' '));
        Ran::of(command.env("DISPLAY", &self.display).current_dir(self.dir.path("")))
    }

    /// Runs xdotool.
    fn send(&self, arguments: &str) {
        self.tool("xdotool", arguments).succeeded();
    }

    /// Runs xdotool, and waits until a whole frame of the probed game has come after it.
    fn act(&self, arguments: &str) {
        self.send(arguments);
        self.wait_frames(3);
    }

    fn point_at(&self, Point { x, y }: Point, then: &str) {
        self.act(format!("mousemove --window WINDOW {x} {y} {then}").trim_end());
    }

    fn frames(&self) -> Vec<Seen> {
        self.dir.read("log").lines().filter_map(Seen::parse).collect()
    }

    fn seen(&self) -> Seen {
        self.dir.read("log").lines().rev().find_map(Seen::parse).unwrap_or_default()
    }

    #[track_caller]
    fn wait_frames(&self, count: usize) {
        let before = self.frames().len();
        eventually("some frames were drawn", || self.frames().len() >= before + count);
    }

    /// Waits for a state that lasts.
    #[track_caller]
    fn until(&self, what: &str, is_so: impl Fn(&Seen) -> bool) {
        eventually(what, || is_so(&self.seen()));
    }

    /// Waits for a state that passes: any frame from number `first` on will do. Gives that frame's number.
    #[track_caller]
    fn until_frame(&self, first: usize, what: &str, is_so: impl Fn(&Seen) -> bool) -> usize {
        let find = || self.frames()[first..].iter().position(&is_so);
        eventually(what, || find().is_some());
        first + find().unwrap()
    }

    #[track_caller]
    fn stands_still(&self) -> Seen {
        eventually("the game stood still", || {
            let before = self.frames().len() - 1;
            self.wait_frames(STILL_FRAMES);
            self.frames()[before..].windows(2).all(|pair| pair[0] == pair[1])
        });
        self.seen()
    }

    fn step_to(&self, tick: u32) {
        let now = self.stands_still().tick;
        if now != tick {
            let key = if now < tick { "period" } else { "comma" };
            self.act(&format!("key --repeat {} --delay 4 {key}", now.abs_diff(tick)));
        }
        self.until("the tick was reached", |seen| seen.tick == tick);
    }

    fn shot(&self) -> Image {
        self.tool("import", "-window WINDOW png24:shot.png").succeeded();
        Image::open(&self.dir.path("shot.png"))
    }

    #[track_caller]
    fn until_shown(&self, color: Rgb, is_wanted: bool) {
        eventually("the colour came or went", || self.shot().pixels.contains(&color) == is_wanted);
    }

    /// Waits for a text to be on the screen, and says where. The rasteriser shows what its letters look like.
    #[track_caller]
    fn find_text(&self, text: &str, color: Rgb) -> Area {
        let game = format!(
            "game {{ size = {{ 300, 16 }}, background = '#000',
              on_draw = function(_, draw) draw:text('{text}', 1, 1, {{ color = '#fff' }}) end }}"
        );
        let dir = Dir::with(&[("g.lua", &game)]);
        dir.sim("g.lua --ticks 0 --screenshot text.png");
        let lettering = Image::open(&dir.path("text.png"));
        let mut found = None;
        eventually(&format!("`{text}` was shown"), || {
            found = self.shot().find(&lettering, color);
            found.is_some()
        });
        found.unwrap()
    }

    #[track_caller]
    fn click_text(&self, text: &str) {
        self.point_at(self.find_text(text, TEXT).center(), "click 1");
    }

    fn exit_status(&mut self) -> Option<i32> {
        eventually("the game ended", || self.game.0.try_wait().unwrap().is_some());
        self.game.0.wait().unwrap().code()
    }

    fn quit(&mut self) {
        self.tool("kill", &format!("-INT {}", self.game.0.id())).succeeded();
        assert_eq!(self.exit_status(), Some(0));
    }

    /// The text of every file of scores and settings.
    fn stored(&self) -> String {
        let entries = self.dir.path(".data").read_dir().into_iter().flatten().flatten();
        let files = entries.map(|entry| entry.path()).filter(|path| path.extension() == Some("toml".as_ref()));
        files.map(|path| std::fs::read_to_string(path).unwrap()).collect()
    }
}

#[test]
fn start_jump_duck_and_pause() {
    let desk = Desk::endless_runner("");
    desk.find_text("Press one of these, or Enter, to start", GOOD);
    assert_eq!(desk.stands_still().tick, 0);
    desk.act("key Return");
    desk.until("the game started", |seen| seen.tick > 0);
    desk.act("key --delay 0 space");
    desk.until_frame(0, "a tap made the dino jump", |seen| seen.pose == "jumping");
    desk.act("keydown Down");
    desk.until("the dino ducked", |seen| seen.pose == "ducking");
    desk.act("keyup Down");

    let root = desk.tool("xdotool", "search --maxdepth 0 --name .*").out;
    desk.act(&format!("windowfocus {}", root.trim()));
    desk.find_text("Paused", ACCENT);
    let paused = desk.stands_still();
    desk.act("windowfocus --sync WINDOW key Escape");
    desk.until("the game went on", |seen| seen.tick > paused.tick);
}

#[test]
fn crash_keep_the_score_and_restart() {
    let desk = Desk::runner("--start");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    desk.find_text("GAME OVER", ACCENT);
    eventually("the score was kept", || desk.stored().contains(&format!("high_score = {}.0", desk.seen().score)));
    desk.until_shown(HIT_RED, false);
    desk.act("key F1");
    desk.until_shown(HIT_RED, true);
    let crashed = desk.frames().len();
    desk.act("key Return");
    desk.until_frame(crashed, "the game restarted", |seen| seen.pose == "running" && (1..200).contains(&seen.tick));
}

#[test]
fn a_lost_display_keeps_the_score_and_the_replay() {
    let mut desk = Desk::endless_runner("--start --record run.replay");
    desk.until("there was a score", |seen| seen.score > 2);
    desk.server.0.kill().unwrap();
    assert_eq!(desk.exit_status(), Some(1));
    assert!(desk.dir.read("log").contains("error: the display was lost"));
    let last = desk.seen();
    assert!(desk.stored().contains(&format!("high_score = {}.0", last.score)), "{}", desk.stored());
    for file in ["run.replay", ".data/last-run.replay"] {
        let replayed = desk.dir.sim(&format!("--replay {file}"));
        assert!(replayed["ticks"] == last.tick && replayed["differs_at"].is_null(), "{replayed}");
    }
}

#[test]
fn a_save_changes_what_is_on_screen_and_an_error_leaves_it_playing() {
    let desk = Desk::runner("");
    desk.act("key F8");
    desk.step_to(220);
    let before = desk.seen();
    desk.dir.write("probe.lua", PROBE.replace("box(0, 0, 20, 20)", "box(0, -300, 33, 20)"));
    desk.until("the rock changed", |seen| *seen == Seen { rock_width: 33, ..before.clone() });
    desk.act("key F8");
    desk.dir.write("probe.lua", PROBE.replace("y = 120,", "y = = 120,"));
    desk.until_shown(ERROR_RED, true);
    let broken = desk.seen();
    desk.until("the old version played on", |seen| seen.tick > broken.tick + 20);
    assert!(desk.dir.read("log").contains("probe.lua:2"));
    desk.dir.write("probe.lua", probe_without_danger());
    desk.until_shown(ERROR_RED, false);
    assert!(desk.seen().score > before.score);
}

#[test]
fn crash_rewind_jump_survive_and_the_recording_replays_to_the_same_hash() {
    let mut desk = Desk::runner("--start --record run.replay");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    let crash = desk.stands_still().tick;
    let best = desk.stored();
    desk.act("key F2 keydown BackSpace");
    desk.until("the game went back", |seen| seen.tick < crash - 30);
    desk.act("keyup BackSpace");
    desk.step_to(crash - 10);
    desk.act("keydown space key F8");
    desk.until("the dino got past", |seen| seen.tick > crash + 60);
    desk.act("keyup space key F8 F12 F9");
    let end = desk.stands_still().tick;
    desk.quit();

    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["ticks"] == end && replayed["over"] == false && replayed["differs_at"].is_null(), "{replayed}");
    let past = crash + 60;
    let pressed = desk.dir.sim(&format!("runner --mod probe.lua --ticks {past} --press jump@{}-{past}", crash - 9));
    assert_eq!(desk.dir.sim(&format!("--replay run.replay --ticks {past}"))["hash"], pressed["hash"]);
    assert_eq!(desk.stored(), best, "a rewound run sets no high score");
    assert_eq!(Image::open(&desk.dir.path("moonbox-1.png")).width, 600);
    let clip = gif::Decoder::new(std::fs::File::open(desk.dir.path("moonbox-1.gif")).unwrap()).unwrap();
    assert!(clip.into_iter().count() > 100);
}

#[test]
fn dragging_a_hitbox_changes_that_one_line_and_the_loop_shows_the_effect() {
    let desk = Desk::runner("--start");
    desk.until("the dino crashed", |seen| seen.pose == "crashed");
    let crash = desk.stands_still().tick;
    // The editor opens on what was hit, and shows it on the game's background.
    desk.act("key F3");
    desk.find_text("rock", ACCENT);
    let backdrop = Area::around(&desk.shot().points_of(RUNNER_SKY)).unwrap();
    let in_backdrop = |color| {
        let mut points = desk.shot().points_of(color);
        points.retain(|point| point.x <= backdrop.max.x);
        Area::around(&points)
    };
    let rock = in_backdrop(TEXT).unwrap();
    desk.point_at(rock.center(), "click 1");
    eventually("the box was selected", || in_backdrop(ACCENT).is_some());
    desk.point_at(rock.max, "mousedown 1");
    desk.point_at(Point { x: rock.max.x - rock.width() / 4, ..rock.max }, "");
    desk.act("mouseup 1");
    desk.act("key ctrl+s");
    desk.until("the game reloaded the box", |seen| seen.rock_width == 15);
    assert_eq!(desk.dir.read("probe.lua"), PROBE.replace("box(0, 0, 20, 20)", "box(0, 0, 15, 20)"));

    let mut frame = desk.frames().len();
    desk.act("key Escape F6");
    for _ in 0..2 {
        frame = desk.until_frame(frame, "the loop began", |seen| seen.tick < crash - 30);
        frame = desk.until_frame(frame, "the dino crashed again", |seen| seen.pose == "crashed");
    }
    desk.dir.write("probe.lua", PROBE.replace("y = 120", "y = 20"));
    desk.until_frame(frame, "the same moment went well", |seen| seen.tick > crash + 10);
}

#[test]
fn the_scrub_bar_the_spawn_button_and_the_unhurtable_key() {
    let mut desk = Desk::runner("--record run.replay");
    desk.act("key F8 F2 F4 F8");
    desk.until("the dino ran through the rock", |seen| seen.tick > 320);
    desk.act("key F8");
    let end = desk.stands_still().tick;
    // At the end of the run, the bar is filled from its left end up to the label.
    let label = desk.find_text(&format!("tick {end}/{end}"), TEXT);
    let mut filled = desk.shot().points_of(DIM);
    filled.retain(|point| point.y == label.center().y);
    let bar = Area::around(&filled).unwrap();
    desk.point_at(Point { x: bar.min.x + bar.width() * 100 / end as usize, ..bar.center() }, "click 1");
    let scrubbed = desk.stands_still();
    assert!((90..110).contains(&scrubbed.tick) && scrubbed.rock_width == 0, "{scrubbed:?}");
    desk.click_text("rock");
    desk.until("a rock was spawned", |seen| seen.rock_width == 20);
    desk.quit();
    let replayed = desk.dir.sim("--replay run.replay");
    assert!(replayed["counts"]["rock"] == 1 && replayed["differs_at"].is_null());
}

#[test]
fn the_menu_rebinds_a_key_switches_a_mod_and_changes_the_game() {
    let desk = Desk::endless_runner("");
    desk.act("key Escape");
    desk.click_text("Keys");
    desk.point_at(Point { x: 0, y: 0 }, "");
    desk.find_text("P1 duck", ACCENT);
    desk.click_text("P1 jump");
    desk.point_at(Point { x: 0, y: 0 }, "key j Escape Escape j");
    desk.until_frame(0, "the new key jumped", |seen| seen.pose == "jumping");
    assert!(desk.stored().contains("jump = [\"j\", \"pad_a\"]"));

    desk.act("key Escape");
    desk.click_text("Mod: boulder");
    desk.point_at(desk.find_text("Volume", TEXT).center(), "");
    desk.find_text("Volume", ACCENT);
    desk.act("key Left");
    eventually("the volume was kept for this set of mods", || {
        desk.stored().contains("[\"boulder\", \"probe\"]\nhigh_score = 0.0\nvolume = 60")
    });
    // The probe does not come along to another game, so there are no frames to wait for.
    let Point { x, y } = desk.find_text("Play shooter", TEXT).center();
    desk.send(&format!("mousemove --window WINDOW {x} {y} click 1"));
    desk.find_text("Shooter", ACCENT);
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
            desk.send(&format!("windowsize WINDOW {width} {height}"));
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
