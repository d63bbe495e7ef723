//! Where each event goes, and what each command and each choice in the menu does.

use super::commands::Command;
use super::frame::Request;
use super::{App, FrameInput, FrameOutput, Mode};
use crate::design::{Designer, Editor, Time};
use crate::device::{InputEvent, Keystroke, Modifiers};
use crate::screens::{Choice, Ui};
use crate::system::{HAS_TOOLS, IS_BROWSER};
use std::time::Duration;

/// After game over, the game's own keys do nothing for this long: a press that came too late must not start a new run.
const RESTART_DELAY: Duration = Duration::from_millis(750);
/// In percent.
const VOLUME_STEP: i16 = 10;

const POINTER_BUTTONS: [&str; 2] = ["mouse_left", "touch"];
const OTHER_BUTTONS: [&str; 2] = ["mouse_middle", "mouse_right"];
const CONFIRM_KEYS: [&str; 2] = ["enter", "kp_enter"];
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
        for &event in input.events {
            match event {
                InputEvent::Quit => self.is_quitting = true,
                _ if self.stage.config.is_unattended => self.stage.controls.feed(event),
                _ => self.take_event(event, output),
            }
            self.is_rewind_held &= Command::Rewind.keys().any(|key| self.stage.controls.is_down(key));
        }
        self.pointer.is_other_button_held = OTHER_BUTTONS.iter().any(|name| self.stage.controls.is_down(name));
        if let Some(screen) = input.screen
            && self.mode() == Mode::Menu
        {
            let mut ui = Ui::new(screen, self.pointer);
            self.pointer.click = None;
            self.pointer.wheel = 0.0;
            if let Some(choice) = self.menu.point(&mut ui, self.stage.situation()) {
                self.choose(choice);
            }
        }
    }

    fn take_event(&mut self, event: InputEvent, output: &mut FrameOutput) {
        // A button that went down on a panel may come up over a page.
        if !self.modes.has_page() || matches!(event, InputEvent::Button { down: false, .. }) {
            self.designer.feed(event, self.holds(SHIFT_KEYS), self.holds(CONTROL_KEYS));
        }
        match event {
            InputEvent::Pointer(at) => {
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
                self.lose_focus();
            }
            InputEvent::Stick { .. } => self.stage.controls.feed(event),
            InputEvent::Text(_) | InputEvent::Wheel(_) | InputEvent::Quit => {}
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
        match self.mode() {
            Mode::Start | Mode::Playing if !self.designer.is_open => {
                self.stage.controls.feed(event);
                self.press(Keystroke::plain(button), output);
            }
            Mode::Help | Mode::Away => self.modes.close_page(),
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
        } else if self.stage.config.allowed().tools {
            self.modes.enter(Mode::Away);
        } else {
            self.open_menu();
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
                } else if key == "touch" {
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
                    self.choose(choice);
                }
            }
            Mode::Help => self.modes.close_page(),
            Mode::Away => {}
        }
    }

    fn start_or_restart(&mut self, may_restart: bool) {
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

    fn open_menu(&mut self) {
        let other_progress = self.stage.other_progress();
        self.menu.open(self.stage.session.packs(), other_progress);
        self.modes.enter(Mode::Menu);
    }

    pub(super) fn run(&mut self, command: Command, output: &mut FrameOutput) {
        match command {
            Command::OpenMenu if self.stage.session.give_up_seek() => self.is_rewind_held = false,
            Command::OpenMenu => self.open_menu(),
            Command::OpenHelp => self.modes.enter(Mode::Help),
            Command::Mute => self.choose(Choice::Mute),
            Command::Quieter => self.choose(Choice::Quieter),
            Command::Louder => self.choose(Choice::Louder),
            Command::ToggleHitboxes => self.designer.shows_hitboxes ^= true,
            // This keeps the encoders out of the web player.
            Command::SaveClip | Command::SaveScreenshot if IS_BROWSER => {}
            Command::SaveClip => self.stage.save_clip(),
            Command::SaveScreenshot => self.stage.save_screenshot(),
            Command::ToggleFullscreen => output.requests.push(Request::ToggleFullscreen),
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

    /// A tool's key leads from the menu straight to the moment that was paused, and past the start screen.
    fn use_tool(&mut self, tool: impl FnOnce(&mut Self)) {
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

    fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Resume => self.modes.close_page(),
            Choice::Restart => self.restart(),
            Choice::Design => self.use_tool(|app| app.designer.is_open = true),
            Choice::GoBackTo(file_name) => {
                self.stage.go_back_to(&file_name);
                self.restart();
            }
            Choice::Quit => self.is_quitting = true,
            Choice::Play(packs) => {
                // After a mod is switched the menu stays, for the next.
                let is_same_game = packs.game == self.stage.session.packs().game;
                if !is_same_game {
                    self.modes.close_page();
                }
                let stays_unhurtable = is_same_game && self.stage.is_unhurtable();
                if !self.stage.switch(*packs) {
                    return;
                }
                self.menu.catalog.remember(self.stage.session.packs());
                if stays_unhurtable {
                    self.stage.make_unhurtable();
                }
                self.designer = Designer::default();
                self.modes.enter(Mode::Start);
            }
            Choice::Quieter => self.change_volume(-VOLUME_STEP),
            Choice::Louder => self.change_volume(VOLUME_STEP),
            Choice::WholePixels => self.stage.change_settings(|settings| settings.whole_pixels ^= true),
            Choice::Mute => {
                self.stage.change_settings(|settings| settings.muted ^= true);
                self.announce_volume();
            }
            Choice::Bind { action, keys } => {
                self.stage.change_settings(|settings| _ = settings.keys.insert(action, keys))
            }
            Choice::UsualKeys => self.stage.change_settings(|settings| settings.keys.clear()),
        }
    }

    fn change_volume(&mut self, by: i16) {
        self.stage.change_settings(|settings| {
            settings.volume = (i16::from(settings.volume) + by).clamp(0, 100) as u8;
            settings.muted = false;
        });
        self.announce_volume();
    }

    /// The menu shows the volume by itself.
    fn announce_volume(&mut self) {
        if self.mode() != Mode::Menu {
            let settings = self.stage.records.settings();
            let text = if settings.muted { "muted".to_owned() } else { format!("volume {}%", settings.volume) };
            self.designer.notices.push(text);
        }
    }
}
