//! Works design mode through the application's frames, and finds each button by its text.

use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent};
use moonbox::collision::{Aabb, Vec2};
use moonbox::{Clock, Packs};
use std::time::Duration;

pub struct Designer {
    pub app: App,
    pub screen: Vec2,
    output: FrameOutput,
}

pub fn key(name: &'static str, down: bool) -> InputEvent {
    InputEvent::Button { name, pad: 0, down }
}

impl Designer {
    /// At tick 0, with the tools closed.
    pub fn new(packs: Packs, host: Host) -> Self {
        let mut config = Config::new(packs);
        config.shows_start_screen = false;
        config.seed = Some(1);
        Self { app: App::new(config, host), screen: Vec2::new(1280.0, 720.0), output: FrameOutput::default() }
    }

    pub fn frame(&mut self, elapsed: Duration, events: &[InputEvent]) {
        self.app.frame(FrameInput::new(elapsed, events).on_screen(self.screen), &mut self.output);
    }

    /// In frames that take no time. What a panel asks for shows in those that follow.
    pub fn send(&mut self, events: &[InputEvent]) {
        for events in [events, &[], &[]] {
            self.frame(Duration::ZERO, events);
        }
    }

    pub fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.frame(Clock::TICK, &[]);
        }
    }

    /// Each of the words is a key, and `^z` is Ctrl+Z.
    pub fn tap(&mut self, keys: &'static str) {
        for word in keys.split(' ') {
            let name = word.trim_start_matches('^');
            self.send(&[key("left_ctrl", name != word), key(name, true), key(name, false), key("left_ctrl", false)]);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.send(&text.chars().map(InputEvent::Text).collect::<Vec<_>>());
    }

    pub fn tick(&self) -> u32 {
        self.app.session().tick()
    }

    pub fn texts(&self) -> &[(String, Aabb)] {
        self.output.texts()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|(text, _)| text.contains(part))
    }

    /// The first that is just this text, or else the first that begins with it.
    #[track_caller]
    pub fn find(&self, wanted: &str) -> Aabb {
        let exact = self.texts().iter().find(|(text, _)| text == wanted);
        let found = exact.or_else(|| self.texts().iter().find(|(text, _)| text.starts_with(wanted)));
        let all = || self.texts().iter().map(|(text, _)| text).collect::<Vec<_>>();
        found.unwrap_or_else(|| panic!("`{wanted}` is not among {:?}", all())).1
    }

    /// The one that is nearest to the right of another.
    #[track_caller]
    pub fn find_beside(&self, other: &str, wanted: &str) -> Aabb {
        let other = self.find(other);
        let is_beside = |area: &Aabb| area.min.x >= other.max.x && (area.center().y - other.center().y).abs() < 8.0;
        let areas = self.texts().iter().filter(|(text, area)| text == wanted && is_beside(area)).map(|&(_, area)| area);
        areas.min_by(|a, b| a.min.x.total_cmp(&b.min.x)).unwrap_or_else(|| panic!("no `{wanted}` is beside it"))
    }

    pub fn press_at(&mut self, at: Vec2) {
        self.send(&[InputEvent::Pointer(at)]);
        self.send(&[key("mouse_left", true)]);
    }

    pub fn let_go(&mut self) {
        self.send(&[key("mouse_left", false)]);
    }

    pub fn click_at(&mut self, at: Vec2) {
        self.press_at(at);
        self.let_go();
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.click_at(self.find(text).center());
    }

    #[track_caller]
    pub fn click_beside(&mut self, other: &str, text: &str) {
        self.click_at(self.find_beside(other, text).center());
    }

    /// The button stays down.
    pub fn drag(&mut self, from: Vec2, by: Vec2) {
        self.press_at(from);
        for step in 1..=8 {
            self.send(&[InputEvent::Pointer(from + by * (f64::from(step) / 8.0))]);
        }
    }
}
