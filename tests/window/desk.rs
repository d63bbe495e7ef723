//! A game on an X server of its own, and the ways to work it and to watch it.

use crate::common::screen::{Area, DIM, Point, Rgb, TEXT};
use crate::common::{Dir, Image, Ran, Running, eventually};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard};

/// Tells the test what each frame shows. The rock stands in the dino's way whatever the seed.
pub const PROBE: &str = "obstacle 'rock' {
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
pub fn probe_without_danger() -> String {
    PROBE.replace("y = 120", "y = -300")
}

/// A game in which each action has the name of its key. It prints each press, and in the place of a pose what is held.
const KEYS_GAME: &str = "local names = { 'w', 'a', 's', 'd', 'space', 'left_ctrl', 'mouse_left', 'mouse_right' }
for digit = 0, 9 do names[#names + 1] = tostring(digit) end
local actions = {}
for _, name in ipairs(names) do actions['key_' .. name] = { name } end
game {
  size = { 64, 36 },
  actions = actions,
  state = { holding = 'nothing' },
  on_tick = function(w)
    local held = {}
    for _, name in ipairs(names) do
      if w:pressed('key_' .. name) then print(('pressed %s;'):format(name)) end
      if w:held('key_' .. name) then held[#held + 1] = name end
    end
    w.holding = #held > 0 and table.concat(held, '+') or 'nothing'
    w.score = w.tick
  end,
  on_draw = function(w) print(('at %d %s %d 0;'):format(w.tick, w.holding, w.score)) end,
}
";

/// Before a name, in place of the arguments of `play`: runs that program in the folder `export`.
pub const EXPORTED: &str = "exported ";

pub const SCREEN_WIDTH: usize = 1400;

/// A game that shows no movement in this many frames stands still. A frame lasts at least a quarter of a tick.
const STILL_FRAMES: usize = 10;

/// What is there before the game starts.
#[derive(Default)]
pub struct Setup<'a> {
    pub environment: &'a [(&'a str, &'a str)],
    /// As setxkbmap takes it.
    pub layout: Option<&'a str>,
    pub has_window_manager: bool,
}

/// Gives the window manager once it is ready for windows.
fn start_window_manager(dir: &Dir, display: &str) -> Running {
    let mut command = Command::new("openbox");
    command.args(["--sm-disable", "--startup", "touch managed"]).stdout(Stdio::null()).stderr(Stdio::null());
    command.env("DISPLAY", display).env("HOME", dir.path("")).current_dir(dir.path(""));
    let manager = Running(command.spawn().expect("this test needs Openbox"));
    eventually("the window manager started", || dir.path("managed").exists());
    manager
}

fn launch(dir: &Dir, display: &str, arguments: &str, environment: &[(&str, &str)]) -> Running {
    let mut command = dir.command(&format!("play {arguments}"));
    if let Some(game) = arguments.strip_prefix(EXPORTED) {
        command = Command::new(dir.path(&format!("export/{game}")));
        command.current_dir(dir.path("")).env("XDG_DATA_HOME", dir.path("data")).env_remove("MOONBOX_DATA_DIR");
        command.env("MOONBOX_TIME_LIMIT_MS", "600000");
    }
    command.env("MOONBOX_TEST_TEXTS", dir.path("texts.json"));
    command.env("DISPLAY", display).envs(environment.iter().copied());
    command.stderr(std::fs::File::create(dir.path("log")).unwrap());
    Running(command.spawn().unwrap())
}

pub struct Desk {
    pub game: Running,
    _window_manager: Option<Running>,
    pub server: Running,
    pub dir: Dir,
    pub display: String,
    pub window: String,
    /// Software OpenGL takes every core, so the tests go one at a time.
    _turn: MutexGuard<'static, ()>,
}

/// What the probe printed for one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seen {
    pub tick: u32,
    pub pose: String,
    pub score: u32,
    pub rock_width: u32,
}

impl Seen {
    pub fn parse(line: &str) -> Option<Self> {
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
    pub fn open(dir: Dir, arguments: &str, setup: Setup) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut server = Command::new("Xvfb");
        server.args(format!("-displayfd 1 -noreset -screen 0 {SCREEN_WIDTH}x900x24").split(' ')).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("these tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        if let Some(layout) = setup.layout {
            Ran::of(Command::new("setxkbmap").args(layout.split(' ')).env("DISPLAY", &display)).succeeded();
        }
        let _window_manager = setup.has_window_manager.then(|| start_window_manager(&dir, &display));
        let game = launch(&dir, &display, arguments, setup.environment);
        let mut desk = Self { game, _window_manager, server, dir, display, window: String::new(), _turn };
        desk.find_window();
        desk
    }

    /// Quits, and starts Moonbox again with the same data folder.
    pub fn start_again(&mut self, arguments: &str) {
        self.quit();
        self.game = launch(&self.dir, &self.display, arguments, &[]);
        self.find_window();
    }

    /// It has a title of its own making until it is ready, and then that of its game.
    fn find_window(&mut self) {
        eventually("the window opened", || {
            let found = self.tool("xdotool", "search --onlyvisible --name .").out;
            let is_ready = |id: &&str| {
                let title = self.tool("xdotool", &format!("getwindowname {id}")).out;
                !title.trim().is_empty() && !title.starts_with("Moonbox ") && !title.starts_with("Openbox")
            };
            self.window = found.lines().find(is_ready).unwrap_or_default().to_owned();
            !self.window.is_empty()
        });
        self.send("windowfocus --sync WINDOW");
    }

    /// Plays [`KEYS_GAME`].
    pub fn keys_under(setup: Setup, arguments: &str) -> Self {
        let desk = Self::open(Dir::with(&[("keys.lua", KEYS_GAME)]), &format!("keys.lua {arguments}"), setup);
        desk.wait_frames(1);
        desk
    }

    pub fn keys() -> Self {
        Self::keys_under(Setup::default(), "--start")
    }

    fn probed_runner(probe: &str, arguments: &str) -> Self {
        let dir = Dir::with(&[("probe.lua", probe)]);
        let desk = Self::open(dir, &format!("runner --mod probe.lua --seed 1 {arguments}"), Setup::default());
        desk.wait_frames(1);
        desk
    }

    pub fn runner(arguments: &str) -> Self {
        Self::probed_runner(PROBE, arguments)
    }

    pub fn endless_runner(arguments: &str) -> Self {
        Self::probed_runner(&probe_without_danger(), arguments)
    }

    pub fn tool(&self, program: &str, arguments: &str) -> Ran {
        let mut command = Command::new(program);
        command.args(arguments.replace("WINDOW", &self.window).split(' '));
        Ran::of(command.env("DISPLAY", &self.display).current_dir(self.dir.path("")))
    }

    /// Runs xdotool.
    pub fn send(&self, arguments: &str) {
        self.tool("xdotool", arguments).succeeded();
    }

    /// Runs xdotool, and waits until a whole frame of the probed game has come after it.
    pub fn act(&self, arguments: &str) {
        self.send(arguments);
        self.wait_frames(3);
    }

    pub fn set_layout(&self, layout: &str) {
        self.tool("setxkbmap", layout).succeeded();
    }

    /// The words with which xdotool takes the focus away.
    pub fn focus_elsewhere(&self) -> String {
        let root = self.tool("xdotool", "search --maxdepth 0 --name .*").out;
        format!("windowfocus {}", root.trim())
    }

    /// Every press that [`KEYS_GAME`] has had.
    pub fn presses(&self) -> Vec<String> {
        let log = self.dir.read("log");
        log.lines().filter_map(|line| line.strip_prefix("pressed ")?.strip_suffix(';')).map(str::to_owned).collect()
    }

    /// Waits until ticks of [`KEYS_GAME`] that come from now on hold just these keys.
    #[track_caller]
    pub fn until_holding(&self, keys: &str) {
        let before = self.seen().tick;
        self.until(&format!("{keys} was held"), |seen| seen.tick > before + 2 && seen.pose == keys);
    }

    pub fn point_at(&self, Point { x, y }: Point, then: &str) {
        self.act(format!("mousemove --window WINDOW {x} {y} {then}").trim_end());
    }

    pub fn frames(&self) -> Vec<Seen> {
        self.dir.read("log").lines().filter_map(Seen::parse).collect()
    }

    pub fn seen(&self) -> Seen {
        self.dir.read("log").lines().rev().find_map(Seen::parse).unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_frames(&self, count: usize) {
        let before = self.frames().len();
        eventually("some frames were drawn", || self.frames().len() >= before + count);
    }

    /// Waits for a state that lasts.
    #[track_caller]
    pub fn until(&self, what: &str, is_so: impl Fn(&Seen) -> bool) {
        eventually(what, || is_so(&self.seen()));
    }

    /// Waits for a state that passes: any frame from number `first` on will do. Gives that frame's number.
    #[track_caller]
    pub fn until_frame(&self, first: usize, what: &str, is_so: impl Fn(&Seen) -> bool) -> usize {
        let find = || self.frames()[first..].iter().position(&is_so);
        eventually(what, || find().is_some());
        first + find().unwrap()
    }

    #[track_caller]
    pub fn stands_still(&self) -> Seen {
        eventually("the game stood still", || {
            let before = self.frames().len() - 1;
            self.wait_frames(STILL_FRAMES);
            self.frames()[before..].windows(2).all(|pair| pair[0] == pair[1])
        });
        self.seen()
    }

    pub fn step_to(&self, tick: u32) {
        let now = self.stands_still().tick;
        if now != tick {
            let key = if now < tick { "period" } else { "comma" };
            self.act(&format!("key --repeat {} --delay 4 {key}", now.abs_diff(tick)));
        }
        self.until("the tick was reached", |seen| seen.tick == tick);
    }

    pub fn shot(&self) -> Image {
        self.tool("import", "-window WINDOW png24:shot.png").succeeded();
        Image::open(&self.dir.path("shot.png"))
    }

    #[track_caller]
    pub fn until_shown(&self, color: Rgb, is_wanted: bool) {
        eventually("the colour came or went", || self.shot().pixels.contains(&color) == is_wanted);
    }

    /// Waits for a text to be on the screen, and says where.
    #[track_caller]
    pub fn find_text(&self, text: &str, color: Rgb) -> Area {
        let lettering = Image::lettering(text);
        let mut found: Option<Area> = None;
        eventually(&format!("`{text}` was shown"), || {
            found = self.shot().find(&lettering, color);
            found.is_some()
        });
        found.unwrap()
    }

    #[track_caller]
    pub fn click_text(&self, text: &str) {
        self.point_at(self.find_text(text, TEXT).center(), "click 1");
    }

    /// What design mode's panels say.
    pub fn panel_texts(&self) -> Vec<(String, Area)> {
        let mut texts: Option<Vec<(String, [f64; 4])>> = None;
        eventually("the texts were whole", || {
            texts = serde_json::from_slice(&std::fs::read(self.dir.path("texts.json")).unwrap_or_default()).ok();
            texts.is_some()
        });
        let point = |x: f64, y: f64| Point { x: x as usize, y: y as usize };
        let with_area = |(text, [left, top, right, bottom]): (String, [f64; 4])| {
            (text, Area { min: point(left, top), max: point(right, bottom) })
        };
        texts.unwrap().into_iter().map(with_area).collect()
    }

    /// Waits until a panel has this text, or else one that begins so, and until the window shows something bright there.
    #[track_caller]
    pub fn in_panel(&self, wanted: &str) -> Area {
        let mut found: Option<Area> = None;
        eventually(&format!("a panel showed `{wanted}`"), || {
            let texts = self.panel_texts();
            let exact = texts.iter().find(|(text, _)| text == wanted);
            found = exact.or(texts.iter().find(|(text, _)| text.starts_with(wanted))).map(|&(_, area)| area);
            found.is_some_and(|area| self.shot().has_ink_in(area))
        });
        found.unwrap()
    }

    #[track_caller]
    pub fn click_in_panel(&self, text: &str) {
        self.point_at(self.in_panel(text).center(), "click 1");
    }

    /// Clicks the text that is in the row of another.
    #[track_caller]
    pub fn click_beside(&self, other: &str, wanted: &str) {
        let row = self.in_panel(other).center().y;
        let is_it = |(text, area): &(String, Area)| text == wanted && area.center().y.abs_diff(row) < 8;
        self.point_at(self.panel_texts().into_iter().find(is_it).unwrap().1.center(), "click 1");
    }

    /// The part of the time bar that has been played.
    pub fn time_bar(&self) -> Area {
        let row = self.in_panel("tick ").center().y;
        let mut filled = self.shot().points_of(DIM);
        filled.retain(|point| point.y == row && point.x < 800);
        Area::around(&filled).unwrap()
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        eventually("the game ended", || self.game.0.try_wait().unwrap().is_some());
        self.game.0.wait().unwrap().code()
    }

    pub fn signal(&self, name: &str) {
        self.tool("kill", &format!("-{name} {}", self.game.0.id())).succeeded();
    }

    pub fn quit(&mut self) {
        self.signal("INT");
        assert_eq!(self.exit_status(), Some(0));
    }

    /// The text of every file of scores and settings.
    pub fn stored(&self) -> String {
        let entries = self.dir.path(".data").read_dir().into_iter().flatten().flatten();
        let files = entries.map(|entry| entry.path()).filter(|path| path.extension() == Some("toml".as_ref()));
        files.map(|path| std::fs::read_to_string(path).unwrap()).collect()
    }
}
