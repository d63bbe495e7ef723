//! One frame of the window: where input goes, whether time runs, and what is drawn.

use super::capture::Captures;
use super::stage::Stage;
use crate::cli::tell;
use crate::collision::{Aabb, Vec2};
use crate::design::{Designer, Time};
use crate::device::{Input, Scene, Window};
use crate::render::{Atlas, Frame};
use crate::runtime::Clock;
use crate::screens::ui::{ACCENT, TEXT};
use crate::screens::{self, Choice, ErrorPanel, Menu, Pointer, Situation, Ui};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A key that was meant for the game must not start the next run.
const MOURNING: Duration = Duration::from_millis(750);
/// Ticks back for each tick that the key is held.
const REWIND: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Menu,
    Help,
}

pub struct App {
    pub stage: Stage,
    designer: Designer,
    menu: Menu,
    page: Option<Page>,
    has_started: bool,
    is_quitting: bool,
    pointer: Pointer,
    captures: Captures,
    clock: Clock,
    frame: Frame,
    last_frame: Instant,
    last_running: Instant,
    /// For when no game has loaded.
    fonts: Arc<Atlas>,
}

fn situation(stage: &Stage) -> Situation<'_> {
    let sources = stage.session.game().map(|game| game.sources());
    let game = sources.map_or("", |sources| sources.pack_name(sources.game_pack()));
    Situation { packs: stage.session.packs(), game, saved: &stage.store.saved, controls: &stage.controls }
}

impl App {
    pub fn new(stage: Stage, has_started: bool) -> Self {
        Self {
            menu: Menu::new(stage.session.packs()),
            stage,
            designer: Designer::default(),
            page: None,
            has_started,
            is_quitting: false,
            pointer: Pointer::default(),
            captures: Captures::default(),
            clock: Clock::default(),
            frame: Frame::default(),
            last_frame: Instant::now(),
            last_running: Instant::now(),
            fonts: Arc::new(Atlas::new(None)),
        }
    }

    /// Says whether to go on.
    pub fn frame(&mut self, window: &mut Window, is_interrupted: bool) -> bool {
        (self.pointer.click, self.pointer.moved) = (None, false);
        window.inputs().into_iter().for_each(|input| self.input(input, window));
        let is_moving = self.advance();
        self.stage.update(is_moving || (self.page.is_none() && !self.stage.session.is_running()));
        self.draw(window, if is_moving && self.stage.session.is_running() { self.clock.blend() } else { 1.0 });
        self.is_quitting |= is_interrupted || window.is_closing() || self.stage.is_done();
        self.captures.report(&mut self.stage, self.is_quitting);
        !self.is_quitting
    }

    fn input(&mut self, input: Input, window: &mut Window) {
        let is_pointer = matches!(input, Input::Button { name: "mouse_left" | "touch", down: true, .. });
        // While the tools or a page are up, a click is theirs and not the game's.
        if !(is_pointer && (self.designer.is_open || self.designer.editor.is_some() || self.page.is_some())) {
            self.stage.controls.feed(input);
        }
        match input {
            Input::Pointer(at) => (self.pointer.at, self.pointer.moved) = (at, true),
            Input::Button { name: name @ ("mouse_left" | "touch"), down, .. } => {
                self.pointer.held = down;
                self.pointer.click = down.then_some(self.pointer.at).or(self.pointer.click);
                if down && !self.designer.is_open && self.designer.editor.is_none() && self.page != Some(Page::Menu) {
                    self.press(name, window);
                }
            }
            Input::Button { name, down: true, .. } => self.press(name, window),
            Input::Repeat(name @ ("comma" | "period" | "up" | "down" | "left" | "right")) if self.is_still() => {
                self.press(name, window)
            }
            // A loop, a replay and the autopilot are there to be watched from the text editor.
            Input::LostFocus if !self.is_still() && !self.designer.time.is_looping() && self.stage.needs_player() => {
                match self.designer.is_open {
                    true => self.designer.time.is_frozen = true,
                    false => self.open_menu(),
                }
            }
            _ => {}
        }
    }

    fn is_still(&self) -> bool {
        !self.has_started || self.page.is_some() || self.designer.editor.is_some() || self.designer.time.is_frozen
    }

    fn open_menu(&mut self) {
        self.menu.open();
        self.page = Some(Page::Menu);
    }

    fn press(&mut self, key: &'static str, window: &mut Window) {
        let control = ["left_ctrl", "right_ctrl"].iter().any(|name| self.stage.controls.is_down(name));
        match (key, self.page, &mut self.designer.editor) {
            ("f11", ..) => window.toggle_fullscreen(),
            ("f12", ..) => self.captures.screenshot(&mut self.stage),
            (_, Some(Page::Help), _) => self.page = None,
            ("f10", ..) => self.page = Some(Page::Help),
            (_, None, Some(editor)) => editor.press(key, control),
            (_, None, _) => self.press_in_game(key),
            ("f1" | "f2" | "f3" | "f4" | "f5" | "f6" | "f7" | "f8" | "f9", ..) if !self.menu.is_listening() => {
                self.press_in_game(key)
            }
            _ => self.menu.press(key, situation(&self.stage)).into_iter().for_each(|choice| self.choose(choice)),
        }
    }

    fn press_in_game(&mut self, key: &str) {
        let (is_bound, designer, session) =
            (self.stage.controls.is_bound(key), &mut self.designer, &mut self.stage.session);
        let is_over = session.game().is_some_and(|game| game.is_over());
        let is_enter = matches!(key, "enter" | "kp_enter") && !is_bound;
        match if is_bound { "" } else { key } {
            "escape" | "p" | "pad_start" => return self.open_menu(),
            "f1" => return designer.shows_hitboxes ^= true,
            "f9" => return self.captures.clip(&mut self.stage),
            "m" => return self.choose(Choice::Mute),
            "minus" | "equal" => return self.choose(Choice::Volume(if key == "minus" { -10 } else { 10 })),
            "f2" => designer.is_open ^= true,
            "f3" => designer.edit(session),
            "f4" => designer.toggle_unhurtable(session),
            "f5" => self.choose(Choice::Restart),
            "f6" => designer.notices.push(designer.time.mark(session).to_owned()),
            "f7" => designer.time.is_slow ^= true,
            "f8" => designer.time.is_frozen ^= true,
            "comma" | "period" => designer.time.step(session, key == "period"),
            "backspace" => {
                // A designer wants to look at the moment, and playing on would overwrite what followed it.
                designer.time.is_frozen |= designer.is_open;
                session.seek(session.tick().saturating_sub(REWIND));
            }
            _ if is_over
                && !designer.time.is_looping()
                && (is_enter || (is_bound && self.last_running.elapsed() > MOURNING)) =>
            {
                self.choose(Choice::Restart)
            }
            _ if is_bound || is_enter => {}
            _ => return,
        }
        // A tool's key leads from the menu straight to the moment that was paused.
        if self.page.take().is_some() && key != "f5" && key != "f6" {
            self.designer.time.is_frozen = true;
        }
        self.has_started |= self.stage.session.game().is_some();
    }

    fn choose(&mut self, choice: Choice) {
        let stage = &mut self.stage;
        match choice {
            Choice::Resume => self.page = None,
            Choice::Quit => self.is_quitting = true,
            Choice::Restart => {
                stage.restart();
                (self.page, self.designer.time) = (None, Time::default());
            }
            Choice::Play(packs) => {
                // After a mod is switched the menu stays, for the next.
                self.page = self.page.filter(|_| packs.game == stage.session.packs().game);
                stage.switch(packs);
                (self.has_started, self.designer) = (false, Designer::default());
            }
            Choice::Volume(_) | Choice::Mute => {
                stage.store.update(|saved| match choice {
                    Choice::Volume(by) => {
                        (saved.volume, saved.muted) = ((i16::from(saved.volume) + by).clamp(0, 100) as u8, false)
                    }
                    _ => saved.muted ^= true,
                });
                let text = if stage.store.saved.muted {
                    "muted".to_owned()
                } else {
                    format!("volume {}%", stage.store.saved.volume)
                };
                self.designer.notices.extend(self.page.is_none().then_some(text));
            }
            Choice::Bind(action, keys) => stage.store.update(|saved| _ = saved.keys.insert(action, keys)),
            Choice::UsualKeys => stage.store.update(|saved| saved.keys.clear()),
        }
        stage.rebind();
    }

    /// Plays the ticks that are due. Says whether time is running forward.
    fn advance(&mut self) -> bool {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let is_rewinding =
            self.stage.controls.is_down("backspace") && self.page.is_none() && self.designer.editor.is_none();
        for _ in 0..self.clock.advance(elapsed, self.designer.time.speed()) {
            if is_rewinding {
                self.stage.session.seek(self.stage.session.tick().saturating_sub(REWIND));
            } else if self.is_still() {
                break;
            } else if self.designer.time.is_looping() {
                self.designer.time.play_loop(&mut self.stage.session);
            } else {
                self.stage.tick();
                self.designer.time.is_frozen = self.stage.replay_has_ended() && self.stage.session.is_running();
                if self.designer.time.is_slow {
                    self.stage.session.note_assistance();
                }
            }
        }
        if self.designer.time.is_frozen {
            self.stage.session.note_assistance();
        }
        let is_moving = !is_rewinding && !self.is_still();
        if !is_moving {
            self.stage.controls.latch.forget_taps();
        }
        if self.stage.session.is_running() {
            self.last_running = now;
        }
        is_moving
    }

    fn draw(&mut self, window: &mut Window, blend: f64) {
        let (mut ui, hud) = (Ui::new(window.size(), self.pointer), self.stage.hud());
        let click = ui.pointer.click.take_if(|_| self.page.is_some());
        self.stage.session.draw(&mut self.frame, blend, hud);
        let game = self.stage.session.game().map(|game| (game.content.clone(), game.atlas().clone()));
        let size = game.as_ref().map_or(Vec2::new(1.0, 1.0), |(content, _)| content.game.size);
        let (errors, mut room) = (self.error_panel(&ui), ui.screen());
        room.max.y = errors.as_ref().filter(|_| !self.designer.is_open).map_or(room.max.y, |errors| errors.top);
        let layout = self.designer.layout(room, size);
        match self.designer.editor.as_mut().zip(self.stage.session.game()) {
            Some((editor, game)) => {
                editor.show(&mut ui, game);
                editor.offer.take().into_iter().for_each(|lua| {
                    tell(format!("the shapes, to paste: {lua}"));
                    window.copy(&lua);
                });
            }
            None => self.designer.show(&mut ui, &mut self.stage.session, layout),
        }
        self.designer.editor.take_if(|editor| editor.is_closed);
        ui.pointer.click = click;
        self.draw_pages(&mut ui, errors);
        let area = layout.0.area(Aabb { min: Vec2::ZERO, max: size });
        let scene = game.as_ref().map(|(content, _)| Scene { frame: &self.frame, area, led: content.game.led });
        window.show(scene, &ui.canvas, game.as_ref().map_or(&self.fonts, |(_, atlas)| atlas));
    }

    fn error_panel(&self, ui: &Ui) -> Option<ErrorPanel> {
        let session = &self.stage.session;
        let status = match session.game() {
            None => "The game starts when you save a fix.",
            Some(_) if session.is_halted() => {
                "The game waits at its last good tick. Save a fix, rewind, or restart with F5."
            }
            Some(_) => "The last good version plays on. Save a fix to take up your changes.",
        };
        Some(ErrorPanel::new(ui, session.faults()?, status))
    }

    fn draw_pages(&mut self, ui: &mut Ui, errors: Option<ErrorPanel>) {
        let (session, time) = (&self.stage.session, &self.designer.time);
        let is_plain = !self.designer.is_open && self.designer.editor.is_none();
        match (self.page, session.game()) {
            (Some(_), _) | (_, None) => {}
            (_, Some(game)) if !self.has_started => screens::start(ui, &game.content.game.title, &self.stage.controls),
            (_, Some(game)) if is_plain && game.is_over() && !time.is_looping() => {
                screens::game_over(ui, &self.stage.score_line())
            }
            _ => {
                let states =
                    [(time.is_frozen, "frozen (F8)"), (time.is_looping(), "loop (F6)"), (time.is_slow, "slow (F7)")];
                let text: Vec<&str> =
                    states.into_iter().filter(|&(is_on, _)| is_on && is_plain).map(|(_, name)| name).collect();
                if !text.is_empty() {
                    ui.label(
                        &format!("{}, tick {}", text.join(", "), session.tick()),
                        Vec2::X * ui.screen().max.x,
                        ACCENT,
                    );
                }
            }
        }
        errors.iter().for_each(|errors| errors.draw(ui));
        match self.page {
            Some(Page::Help) => screens::help(ui, &self.stage.controls),
            Some(Page::Menu) => {
                self.menu.show(ui, situation(&self.stage)).into_iter().for_each(|choice| self.choose(choice))
            }
            None => {}
        }
        self.designer.notices.drain(..).for_each(|text| self.stage.notices.add(text, TEXT));
        self.stage.notices.draw(ui);
    }
}
