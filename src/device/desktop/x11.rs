//! X11, through a connection of our own beside miniquad's. miniquad tells only a key's character, and only a Latin one,
//! and does not follow a held button out of the window. X11 lets any client listen to a window, so this one does.

use super::keymap::Keymap;
use super::xdnd::{Attempt, DropTarget};
use super::{Desktop, Mouse, TITLE, Tracker};
use crate::collision::Vec2;
use crate::device::tracker::HeldKey;
use crate::device::{InputEvent, Keystroke};
use crate::fault::shorten;
use std::hash::{BuildHasher, RandomState};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{self, BoolCtrl, ConnectionExt as _, MapPart, PerClientFlag};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask, KeyButMask, Keycode,
    NotifyDetail, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

pub struct X11 {
    connection: RustConnection,
    root: Window,
    /// miniquad does not say which window is its own, so the window opens under a title that no other has.
    first_title: String,
    /// `None` until the window has been found and is listened to.
    window: Option<Window>,
    drop_target: Option<DropTarget>,
    keymap: Keymap,
    /// Without a window manager, a window can get the keys without the focus, while the pointer is over it.
    has_focus: bool,
}

impl X11 {
    pub fn connect() -> Attempt<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        if !connection.xkb_use_extension(1, 0)?.reply()?.supported {
            return Err("the X server has no keyboard extension".into());
        }
        Ok(Self {
            root: connection.setup().roots[screen].root,
            connection,
            first_title: format!("{TITLE} {:x}", RandomState::new().hash_one(0)),
            window: None,
            drop_target: None,
            keymap: Keymap::default(),
            has_focus: false,
        })
    }

    fn atom(&self, name: &str) -> Attempt<Atom> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    /// A window manager may have put the window into a frame, so the whole tree is searched, level by level.
    fn find_window(&self) -> Attempt<Window> {
        let mut level = vec![self.root];
        while !level.is_empty() {
            // All of a level's questions go out together, since the server may be across a network.
            let mut questions = Vec::new();
            for window in level.drain(..) {
                let title = self.connection.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 16)?;
                questions.push((window, title, self.connection.query_tree(window)?));
            }
            // A window that has closed meanwhile gives errors, which do not matter.
            for (window, title, tree) in questions {
                if title.reply().is_ok_and(|title| title.value == self.first_title.as_bytes()) {
                    return Ok(window);
                }
                level.extend(tree.reply().map(|tree| tree.children).unwrap_or_default());
            }
        }
        Err("the window was not found".into())
    }

    fn name_window(&self, window: Window, title: &str) -> Attempt {
        let utf8 = self.atom("UTF8_STRING")?;
        for property in ["WM_ICON_NAME", "_NET_WM_ICON_NAME", "_NET_WM_NAME", "WM_NAME"] {
            self.connection.change_property8(
                PropMode::REPLACE,
                window,
                self.atom(property)?,
                utf8,
                title.as_bytes(),
            )?;
        }
        Ok(self.connection.flush()?)
    }

    fn listen(&mut self, window: Window, tracker: &mut Tracker) -> Attempt {
        let keyboard = xkb::ID::USE_CORE_KBD.into();
        // Otherwise a key that repeats would seem to come up each time.
        let flag = PerClientFlag::DETECTABLE_AUTO_REPEAT;
        let none = BoolCtrl::default();
        self.connection.xkb_per_client_flags(keyboard, flag, flag, none, none, none)?.reply()?;

        let layout_changes = xkb::EventType::NEW_KEYBOARD_NOTIFY | xkb::EventType::MAP_NOTIFY;
        let part = MapPart::KEY_SYMS;
        let details = xkb::SelectEventsAux::new();
        self.connection.xkb_select_events(keyboard, 0u16.into(), layout_changes, part, part, &details)?.check()?;
        self.read_keymap(tracker)?;

        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::KEYMAP_STATE;
        let events = keys | EventMask::FOCUS_CHANGE | EventMask::LEAVE_WINDOW;
        self.connection
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?
            .check()?;

        // The Enter that started the program may still be down.
        self.has_focus = self.connection.get_input_focus()?.reply()?.focus == window;
        if self.has_focus {
            let bits = self.connection.query_keymap()?.reply()?.keys;
            tracker.set_held_keys(&self.held_keys(&bits, 0));
        }
        Ok(())
    }

    fn read_keymap(&mut self, tracker: &mut Tracker) -> Attempt {
        self.keymap = Keymap::read(&self.connection)?;
        for label in self.keymap.labels() {
            tracker.push(label);
        }
        Ok(())
    }

    /// `bits` has a bit for each key, from the code `first` on.
    fn held_keys(&self, bits: &[u8], first: Keycode) -> Vec<HeldKey> {
        let mut held = Vec::new();
        for (index, code) in (first..=Keycode::MAX).enumerate() {
            let is_down = bits[index / 8] >> (index % 8) & 1 == 1;
            if is_down && let Some(name) = self.keymap.name(code) {
                held.push(HeldKey { code: code.into(), name });
            }
        }
        held
    }

    fn take_event(&mut self, event: Event, tracker: &mut Tracker) {
        match event {
            Event::KeyPress(press) => {
                // X11 does not mark a repeat: it is a press of a key that is down, which the tracker knows.
                if let Some(stroke) = self.keymap.keystroke(press.detail, press.state) {
                    tracker.key_down(press.detail.into(), Keystroke { is_repeat: true, ..stroke });
                }
                if let Some(character) = self.keymap.character(press.detail, press.state) {
                    tracker.push(InputEvent::Text(character));
                }
            }
            Event::KeyRelease(release) => tracker.key_up(release.detail.into()),
            Event::FocusIn(focus) => {
                self.has_focus = focus.detail != NotifyDetail::POINTER;
                tracker.regain_focus();
                if !self.has_focus {
                    tracker.set_held_keys(&[]);
                }
            }
            Event::FocusOut(_) => {
                self.has_focus = false;
                tracker.lose_focus();
            }
            // This follows each gain of the focus. It leaves out the codes below 8, which no key has.
            Event::KeymapNotify(state) if self.has_focus => tracker.set_held_keys(&self.held_keys(&state.keys, 8)),
            Event::LeaveNotify(_) if !self.has_focus => tracker.set_held_keys(&[]),
            Event::XkbNewKeyboardNotify(_) | Event::XkbMapNotify(_) => _ = self.read_keymap(tracker),
            other => {
                if let Some(target) = &mut self.drop_target {
                    tracker.add_dropped_files(target.take(&self.connection, &other).unwrap_or_default());
                }
            }
        }
    }

    fn query_mouse(&self) -> Attempt<Mouse> {
        let pointer = self.connection.query_pointer(self.window.ok_or("no window")?)?.reply()?;
        let buttons = [KeyButMask::BUTTON1, KeyButMask::BUTTON2, KeyButMask::BUTTON3];
        Ok(Mouse {
            at: pointer.same_screen.then(|| Vec2::new(pointer.win_x.into(), pointer.win_y.into())),
            is_down: buttons.map(|button| pointer.mask.contains(button)),
        })
    }

    /// As the window managers' specification (EWMH) has it. miniquad hides the window and shows it again, which takes
    /// the focus away and so pauses the game.
    fn ask_for_fullscreen(&self, is_on: bool) -> Attempt {
        const FROM_AN_APPLICATION: u32 = 1;
        let window = self.window.ok_or("no window")?;
        let data = [is_on.into(), self.atom("_NET_WM_STATE_FULLSCREEN")?, 0, FROM_AN_APPLICATION, 0];
        let message = ClientMessageEvent::new(32, window, self.atom("_NET_WM_STATE")?, data);
        let to_window_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.connection.send_event(false, self.root, to_window_manager, message)?.check()?)
    }
}

impl Desktop for X11 {
    fn first_title(&self, _: &str) -> String {
        self.first_title.clone()
    }

    fn set_title(&self, title: &str) {
        if let Some(window) = self.window {
            _ = self.name_window(window, &shorten(title, 200));
        }
    }

    fn attach(&mut self, tracker: &mut Tracker) {
        let Ok(window) = self.find_window() else { return };
        if self.listen(window, tracker).is_ok() {
            self.window = Some(window);
            self.drop_target = DropTarget::new(&self.connection, self.root, window).ok();
        }
        _ = self.name_window(window, TITLE);
    }

    fn poll(&mut self, tracker: &mut Tracker) {
        while self.reports_keys()
            && let Ok(Some(event)) = self.connection.poll_for_event()
        {
            self.take_event(event, tracker);
        }
    }

    fn reports_keys(&self) -> bool {
        self.window.is_some()
    }

    fn has_mouse(&self) -> bool {
        self.window.is_some()
    }

    fn mouse(&self) -> Mouse {
        self.query_mouse().unwrap_or_default()
    }

    fn set_fullscreen(&mut self, is_on: bool) {
        if self.ask_for_fullscreen(is_on).is_err() {
            macroquad::miniquad::window::set_fullscreen(is_on);
        }
    }
}
