//! Where each event goes, and what each command does.

use super::commands::Command;
use super::frame::Request;
use super::{App, FrameInput, FrameOutput, Mode};
use crate::collision::Vec2;
use crate::design::{Editor, Time};
use crate::device::{Device, InputEvent, Keystroke, Modifiers};
use crate::screens::{Choice, Display, Slider, Ui};
use crate::system::{HAS_TOOLS, IS_BROWSER};
use std::time::Duration;

/// After game over, the game's own keys do nothing for this long: a press that came too late must not start a new run.
const RESTART_DELAY: Duration = Duration::from_millis(750);
/// In points. A finger that moves further is scrolling, and chooses nothing.
const TAP_REACH: f64 = 12.0;
/// A stick that is tilted further starts the game.
const STARTING_TILT: f64 = 0.5;

const POINTER_BUTTONS: [&str; 2] = ["mouse_left", "touch"];
const OTHER_BUTTONS: [&str; 2] = ["mouse_middle", "mouse_right"];
const CONFIRM_KEYS: [&str; 3] = ["enter", "kp_enter", "pad_a"];
const CONTROL_KEYS: [&str; 2] = ["left_ctrl", "right_ctrl"];
const SHIFT_KEYS: [&str; 2] = ["left_shift", "right_shift"];
const ALT_KEYS: [&str; 2] = ["left_alt", "right_alt"];
const ARROW_KEYS: [&str; 4] = ["up", "down", "left", "right"];

/// Keys with Alt or Cmd, such as Alt+F4 and Cmd+M, are the desktop's. The editor's shortcuts take Cmd for Ctrl.
fn is_for_the_desktop(stroke: Keystroke, mode: Mode) -> bool {
    // Alt by itself is a key like any other, which the menu can give to an action.
    let has_alt = stroke.modifiers.alt && !ALT_KEYS.contains(&stroke.name);
    let is_editor_shortcut = mode == Mode::Editor && stroke.meaning.is_some_and(Editor::has_shortcut);
    has_alt || (stroke.modifiers.cmd && !is_editor_shortcut)
}

impl App {
    pub(super) fn take_input(&mut self, input: FrameInput, output: &mut FrameOutput) {
        self.pointer.click = None;
        self.pointer.moved = false;
        self.pointer.wheel = 0.0;
        self.pointer.slide = 0.0;
        self.density = input.scale;
        self.menu.age(input.elapsed);
        let device = self.stage.controls.device();
        for &event in input.events {
            self.stage.controls.follow_device(event);
            match event {
                InputEvent::Quit => self.is_quitting = true,
                _ if self.stage.config.is_unattended => self.stage.controls.feed(event),
                _ => self.take_event(event, output),
            }
            self.is_rewind_held &= Command::Rewind.keys().any(|key| self.stage.controls.is_down(key));
        }
        if self.stage.controls.device() != device {
            self.stage.bind_keys();
        }
        self.pointer.is_other_button_held = OTHER_BUTTONS.iter().any(|name| self.stage.controls.is_down(name));
        if let Some(screen) = input.screen
            && self.mode() == Mode::Menu
        {
            let mut ui = self.new_ui(screen);
            self.pointer.click = None;
            self.pointer.wheel = 0.0;
            if let Some(choice) = self.menu.point(&mut ui, self.stage.situation()) {
                self.choose(choice, output);
            }
        }
    }

    pub(super) fn new_ui(&self, size: Vec2) -> Ui {
        Ui::new(Display { size, density: self.density, device: self.stage.controls.device() }, self.pointer)
    }

    fn take_event(&mut self, event: InputEvent, output: &mut FrameOutput) {
        // A button that went down on a panel may come up over a page.
        if !self.modes.has_page() || matches!(event, InputEvent::Button { down: false, .. } | InputEvent::GraphicsReset)
        {
            self.designer.feed(event, self.holds(SHIFT_KEYS), self.holds(CONTROL_KEYS));
        }
        match event {
            InputEvent::Pointer(at) => {
                self.touched_at.take_if(|first| (at - *first).length() > TAP_REACH * self.density);
                if self.pointer.held && self.stage.controls.device() == Device::Touch && self.touched_at.is_none() {
                    self.pointer.slide += at.y - self.pointer.at.y;
                }
                self.pointer.at = at;
                self.pointer.moved = true;
                self.aim_in_game();
            }
            InputEvent::Wheel(notches) if notches.is_finite() => self.pointer.wheel += notches,
            InputEvent::Button { name, down, .. } if POINTER_BUTTONS.contains(&name) => {
                self.pointer.held = down;
                if down {
                    self.click(name, event, output);
                } else {
                    self.stage.controls.feed(event);
                    self.pointer.click = self.pointer.click.or(self.touched_at.take());
                }
            }
            InputEvent::Button { name, pad, down } => {
                self.stage.controls.feed(event);
                if down {
                    // A pad's buttons are no part of the keyboard's shortcuts.
                    let modifiers = if pad == 0 { self.held_modifiers() } else { Modifiers::default() };
                    self.press(Keystroke { modifiers, ..Keystroke::plain(name) }, output);
                }
            }
            InputEvent::Repeat(name) => {
                self.stage.controls.feed(event);
                let modifiers = self.held_modifiers();
                self.press(Keystroke { modifiers, is_repeat: true, ..Keystroke::plain(name) }, output);
            }
            InputEvent::Key(stroke) => {
                self.stage.controls.feed(event);
                self.press(stroke, output);
            }
            InputEvent::KeyLabel { name, label } => {
                self.stage.controls.layout.set_label(name, label);
                self.stage.bind_keys();
            }
            InputEvent::LostFocus => {
                self.stage.controls.feed(event);
                self.pointer.held = false;
                self.touched_at = None;
                self.lose_focus();
            }
            InputEvent::ClickedBack if self.mode() == Mode::Away => self.modes.close_page(),
            InputEvent::Stick { tilt, .. } => {
                self.stage.controls.feed(event);
                if self.mode() == Mode::Start && tilt.length() > STARTING_TILT {
                    self.leave_start_screen();
                }
            }
            _ => {}
        }
    }

    /// Without a window, a pointer's place is taken to be on the game's screen already.
    pub(super) fn aim_in_game(&mut self) {
        let at = self.game_view.map_or(self.pointer.at, |view| view.to_world(self.pointer.at));
        self.stage.controls.pointer = Some(at);
    }

    /// For an event that does not say which modifiers came with it.
    fn held_modifiers(&self) -> Modifiers {
        Modifiers { ctrl: self.holds(CONTROL_KEYS), alt: self.holds(ALT_KEYS), cmd: false }
    }

    fn holds(&self, keys: [&str; 2]) -> bool {
        keys.iter().any(|key| self.stage.controls.is_down(key))
    }

    /// Whether holding a key counts as pressing it again and again.
    fn repeats(&self, key: &str) -> bool {
        let steps = Command::StepBack.keys().chain(Command::StepForward.keys()).any(|name| name == key);
        self.is_still() && (steps || ARROW_KEYS.contains(&key))
    }

    /// While the tools or a page are up, a click is theirs and not the game's.
    fn click(&mut self, button: &'static str, event: InputEvent, output: &mut FrameOutput) {
        let is_a_finger = self.stage.controls.device() == Device::Touch;
        match self.mode() {
            // A finger presses both, and the first may have closed a page.
            _ if is_a_finger && button == "mouse_left" && !self.stage.controls.is_down("touch") => {}
            Mode::Start | Mode::Playing if !self.designer.is_open => {
                self.stage.controls.feed(event);
                self.press(Keystroke::plain(button), output);
            }
            Mode::Help | Mode::Away => self.modes.close_page(),
            Mode::Menu if self.menu.is_listening() => self.press(Keystroke::plain(button), output),
            Mode::Menu if is_a_finger => self.touched_at = Some(self.pointer.at),
            _ => self.pointer.click = Some(self.pointer.at),
        }
    }

    fn lose_focus(&mut self) {
        // A loop, a replay and the autopilot are there to be watched from the text editor.
        let needs_player = self.stage.session.is_running() && self.stage.is_live() && !self.designer.time.is_looping();
        if self.mode() != Mode::Playing || self.designer.time.is_frozen || !needs_player {
            return;
        }
        if self.designer.is_open {
            self.designer.time.is_frozen = true;
        } else {
            self.modes.enter(Mode::Away);
        }
    }

    fn press(&mut self, stroke: Keystroke, output: &mut FrameOutput) {
        let Some(key) = stroke.meaning else { return };
        let is_bound = self.stage.controls.is_bound(stroke.name);
        if !self.modes.has_page() && self.designer.take_key(stroke, self.holds(SHIFT_KEYS), is_bound) {
            return;
        }
        if stroke.is_repeat && !self.repeats(key) {
            return;
        }
        // Alt+Tab leads back here, and must not start the game before the hands are on its keys.
        let is_modifier = stroke.modifiers.alt || stroke.modifiers.cmd || ALT_KEYS.contains(&key);
        if self.mode() == Mode::Away && (is_bound || !is_modifier && Command::of_key(key, Mode::Away, false).is_none())
        {
            self.modes.close_page();
        }
        let mode = self.mode();
        let is_in_game = matches!(mode, Mode::Start | Mode::Playing);
        // A game that binds one of Moonbox's keys gets it.
        if is_in_game && is_bound {
            return self.start_or_restart(self.stopped_for > RESTART_DELAY);
        }
        if is_for_the_desktop(stroke, mode) {
            return;
        }
        if let Some(command) = Command::of_key(key, mode, self.menu.is_listening())
            && command.is_allowed(self.stage.config.allowed())
        {
            return self.run(command, output);
        }
        match mode {
            Mode::Start | Mode::Playing => {
                if CONFIRM_KEYS.contains(&key) {
                    self.start_or_restart(true);
                } else if POINTER_BUTTONS.contains(&key) {
                    self.start_or_restart(self.stopped_for > RESTART_DELAY);
                }
            }
            Mode::Editor => {
                if let Some(editor) = self.designer.editor.as_mut().filter(|_| HAS_TOOLS) {
                    editor.press(key, stroke.modifiers.ctrl || stroke.modifiers.cmd);
                }
                self.follow_editor();
            }
            Mode::Menu => {
                // An action is bound to a place on the keyboard, whatever the key there types.
                let key = if self.menu.is_listening() { stroke.name } else { key };
                if let Some(choice) = self.menu.press(key, self.stage.situation()) {
                    self.choose(choice, output);
                }
            }
            Mode::Help => self.modes.close_page(),
            Mode::Away => {}
        }
    }

    pub(super) fn start_or_restart(&mut self, may_restart: bool) {
        if may_restart && self.stage.session.is_over() && !self.designer.time.is_looping() {
            self.restart();
        }
        self.leave_start_screen();
    }

    fn leave_start_screen(&mut self) {
        if self.modes.base() == Mode::Start && self.stage.session.game().is_some() {
            self.modes.enter(Mode::Playing);
        }
    }

    pub(super) fn run(&mut self, command: Command, output: &mut FrameOutput) {
        match command {
            Command::OpenMenu if self.stage.session.give_up_seek() => self.is_rewind_held = false,
            Command::OpenMenu => self.open_menu(),
            Command::OpenHelp => self.modes.enter(Mode::Help),
            Command::Mute => self.choose(Choice::Mute, output),
            Command::Quieter => self.choose(Choice::Quieter(Slider::Volume), output),
            Command::Louder => self.choose(Choice::Louder(Slider::Volume), output),
            Command::ToggleHitboxes => self.designer.shows_hitboxes ^= true,
            // This keeps the encoders out of the web player.
            Command::SaveClip | Command::SaveScreenshot if IS_BROWSER => {}
            Command::SaveClip => self.stage.save_clip(),
            Command::SaveScreenshot => self.stage.save_screenshot(),
            Command::ToggleFullscreen => output.requests.push(Request::ToggleFullscreen),
            Command::Restart if self.asks_before_restart() => self.modes.enter(Mode::Menu),
            Command::Restart => {
                self.restart();
                self.leave_start_screen();
            }
            Command::MarkLoop => {
                self.designer.mark_loop(&mut self.stage.session);
                self.modes.close_page();
                self.leave_start_screen();
            }
            Command::Rewind => self.use_tool(|app| {
                app.is_rewind_held = true;
                // A designer wants to look at the moment, and playing on would overwrite what followed.
                app.designer.time.is_frozen |= app.designer.is_open;
                app.rewind();
            }),
            Command::StepBack => self.use_tool(|app| app.designer.time.step(&mut app.stage.session, false)),
            Command::StepForward => self.use_tool(|app| app.designer.time.step(&mut app.stage.session, true)),
            Command::ToggleDesignMode => self.use_tool(|app| app.designer.is_open ^= true),
            Command::EditHitboxes => self.use_tool(|app| app.designer.edit(&app.stage.session)),
            Command::ToggleUnhurtable => self.use_tool(|app| app.designer.toggle_unhurtable(&mut app.stage.session)),
            Command::ToggleSlowMotion => self.use_tool(|app| app.designer.time.is_slow ^= true),
            Command::ToggleFreeze => self.use_tool(|app| app.designer.time.is_frozen ^= true),
        }
    }

    /// F5 is a designer's key. A player may have meant it for the browser, and is asked.
    fn asks_before_restart(&mut self) -> bool {
        let is_open = self.mode() == Mode::Menu;
        !self.stage.config.allowed().tools && self.menu.confirm(&Choice::Restart, self.stage.situation(), is_open)
    }

    /// A tool's key leads from the menu straight to the moment that was paused, and past the start screen.
    pub(super) fn use_tool(&mut self, tool: impl FnOnce(&mut Self)) {
        tool(self);
        if self.modes.has_page() {
            self.modes.close_page();
            self.designer.time.is_frozen = true;
        }
        self.leave_start_screen();
        self.follow_editor();
    }

    pub(super) fn restart(&mut self) {
        self.stage.restart();
        self.designer.time = Time::default();
        self.stopped_for = Duration::ZERO;
        self.modes.close_page();
    }
}
