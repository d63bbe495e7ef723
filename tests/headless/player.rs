//! Works the application through its one frame function, with a clock, keys and storage that the test hands it.

use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent, Log, Mode, Storage};
use moonbox::collision::Vec2;
use moonbox::{Clock, Game, Packs};
use std::time::Duration;

/// Scores a point for each tick in which `go` is held, and ends in tick 100.
pub const GAME: &str = "game { size = { 64, 64 }, actions = { go = { 'space', 'mouse_left', 'pad_a' } },
    on_start = function(world) world:spawn('hero') end,
    on_tick = function(world)
      if world:held('go') then world.score = world.score + 1 end
      if world.tick == 100 then world:game_over() end
    end }
  player 'hero' { hitboxes = { box(0, 0, 4, 4) } }";

pub const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

pub fn from_text(text: &str) -> Packs {
    Packs::from_files("g", [("game.lua", text)])
}

pub fn key(name: &'static str, down: bool) -> InputEvent {
    InputEvent::Button { name, pad: 0, down }
}

pub struct Player {
    pub app: App,
    pub output: FrameOutput,
    pub log: Log,
    pub has_quit: bool,
}

impl Player {
    pub fn with(config: Config, host: Host) -> Self {
        Self { log: host.log.clone(), app: App::new(config, host), output: FrameOutput::default(), has_quit: false }
    }

    pub fn at_start_screen(packs: Packs) -> Self {
        Self::with(Config::new(packs), Host::in_memory())
    }

    /// At tick 0 of `GAME`, past the start screen.
    pub fn storing_in(storage: &Storage) -> Self {
        let mut config = Config::new(from_text(GAME));
        config.shows_start_screen = false;
        let mut host = Host::in_memory();
        host.storage = storage.clone();
        Self::with(config, host)
    }

    pub fn playing() -> Self {
        Self::storing_in(&Storage::in_memory())
    }

    pub fn frame(&mut self, elapsed: Duration, events: &[InputEvent]) {
        self.has_quit |= !self.app.frame(FrameInput::new(elapsed, events).on_screen(SCREEN), &mut self.output);
    }

    /// In a frame that takes no time.
    pub fn send(&mut self, events: &[InputEvent]) {
        self.frame(Duration::ZERO, events);
    }

    pub fn tap(&mut self, name: &'static str) {
        self.send(&[key(name, true), key(name, false)]);
    }

    pub fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.frame(Clock::TICK, &[]);
        }
    }

    pub fn hold(&mut self, name: &'static str, ticks: u32) {
        self.send(&[key(name, true)]);
        self.wait(ticks);
        self.send(&[key(name, false)]);
    }

    /// Plays `GAME` to its end.
    pub fn finish_run_with(&mut self, score: u32) {
        self.hold("space", score);
        self.wait(100 - self.tick());
        assert!(self.game().is_over());
    }

    #[track_caller]
    pub fn move_to(&mut self, item: &str) {
        for _ in 0..50 {
            if self.app.menu_selection().expect("the menu is open") == item {
                return;
            }
            let is_on_shelf = self.reads().contains("Choose a game");
            self.tap(if is_on_shelf { "right" } else { "down" });
        }
        panic!("the menu has no `{item}`");
    }

    #[track_caller]
    pub fn choose(&mut self, item: &str) {
        self.move_to(item);
        self.tap("enter");
    }

    /// For a choice that would end the run.
    #[track_caller]
    pub fn choose_and_confirm(&mut self, item: &str) {
        self.choose(item);
        assert_eq!(self.app.menu_selection().unwrap(), "No, keep it");
        self.tap("down");
        self.tap("enter");
    }

    /// From the menu's first page.
    #[track_caller]
    pub fn choose_all(&mut self, items: &[&str]) {
        self.tap("escape");
        items.iter().for_each(|item| self.choose(item));
    }

    /// All that the cards and the menu say, as one line.
    pub fn reads(&mut self) -> String {
        self.send(&[]);
        self.output.texts().iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn sees(&mut self, words: &str) {
        let all = self.reads();
        assert!(all.contains(words), "no `{words}` in: {all}");
    }

    #[track_caller]
    pub fn point_at(&mut self, wanted: &str) {
        self.sees(wanted);
        let (_, area) = self.output.texts().iter().find(|(text, _)| text == wanted).unwrap();
        self.send(&[InputEvent::Pointer(area.center())]);
    }

    pub fn game(&self) -> &Game {
        self.app.session().game().unwrap()
    }

    pub fn tick(&self) -> u32 {
        self.app.session().tick()
    }

    pub fn state(&self) -> (Mode, u32) {
        (self.app.mode(), self.tick())
    }

    pub fn count_of(&self, type_name: &str) -> serde_json::Value {
        crate::report(self.app.session())["counts"][type_name].clone()
    }
}
