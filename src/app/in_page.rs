//! What the web player does to an application between two frames, and what its page must know of it.

use super::commands::Command;
use super::{App, Mode};
use crate::content::keys::KEYBOARD;
use crate::device::TouchControls;
use crate::fault::Fault;
use crate::pack::{FoundPack, Packs};
use crate::runtime::Replay;
use serde::Serialize;

const F_KEYS: [&str; 12] = ["f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"];

/// Which of the on-screen controls are of use.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Shown {
    Play,
    Menu,
    Nothing,
}

#[derive(PartialEq, Serialize)]
pub struct PageState {
    touch_controls: TouchControls,
    shown: Shown,
    /// The keys that have a use now. The browser keeps its own meaning of the others.
    used_keys: Vec<&'static str>,
    /// Whether design mode has the keyboard, with its Tab and its shortcuts.
    is_designing: bool,
}

impl App {
    /// Takes up a new version of the packs as it would a save.
    pub(crate) fn take_up(&mut self, packs: Packs) {
        let setup = self.stage.session.packs().setup.clone();
        self.stage.catalog.launched = packs.clone();
        self.stage.session.take_up(Packs { setup, ..packs });
    }

    /// Ends the run, and begins one for the player, or else plays a replay.
    pub(crate) fn begin_run(&mut self, packs: Packs, replay: Option<Replay>) {
        let is_replay = replay.is_some();
        self.stage.catalog.launched = packs.clone();
        self.stage.begin_run(packs, replay);
        let is_designing = self.designer.is_open;
        self.designer = Default::default();
        self.designer.is_open = is_designing;
        self.modes.enter(if is_replay { Mode::Playing } else { Mode::Start });
        self.modes.close_page();
    }

    /// Whatever the game is waiting for, short of an error.
    pub(crate) fn go_on(&mut self) {
        self.modes.close_page();
        self.designer.time.is_frozen = false;
        self.start_or_restart(true);
    }

    pub(crate) fn is_replay(&self) -> bool {
        self.stage.config.input.is_replay()
    }

    pub(crate) fn drop_bytes(&mut self, file_name: &str, bytes: Vec<u8>) {
        let found = FoundPack::of_file(file_name, bytes[..].into());
        self.take_dropped(file_name, found, |_, _| Ok((file_name.to_owned(), bytes)));
    }

    pub(crate) fn warn(&mut self, fault: &Fault) {
        self.stage.warn(fault);
    }

    pub(crate) fn store_now(&mut self) {
        self.stage.store_now();
    }

    pub(crate) fn page_state(&self) -> PageState {
        let allowed = self.stage.config.allowed();
        let is_in_game = matches!(self.mode(), Mode::Start | Mode::Playing | Mode::Away);
        let is_used = |key: &&str| {
            let command = Command::of_key(key, self.mode(), false).filter(|command| command.is_allowed(allowed));
            command.is_some() || (is_in_game && self.stage.controls.is_bound(key)) || self.menu.is_listening()
        };
        let has_menu = self.stage.session.game().is_some_and(|game| game.menu().is_some());
        PageState {
            touch_controls: self.stage.controls.for_touch(allowed.rewind),
            shown: match (is_in_game && !self.designer.is_shown(), has_menu) {
                (false, _) => Shown::Nothing,
                (true, true) => Shown::Menu,
                (true, false) => Shown::Play,
            },
            used_keys: KEYBOARD.into_iter().chain(F_KEYS).filter(is_used).collect(),
            is_designing: self.designer.is_shown() && !self.modes.has_page(),
        }
    }
}
