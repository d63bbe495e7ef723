//! What each choice in the menu does.

use super::frame::Request;
use super::{App, FrameOutput, Mode};
use crate::design::Designer;
use crate::pack::Packs;
use crate::screens::{Choice, Page, Slider};
use crate::script::HostRequest;
use crate::system::IS_BROWSER;

/// In percent.
const VOLUME_STEP: i16 = 10;

impl App {
    pub(super) fn open_menu(&mut self) {
        self.look_around();
        self.menu.open(self.stage.other_progress());
        self.modes.enter(Mode::Menu);
    }

    /// Does what a script has asked for in the tick just played. A replay opens and closes nothing.
    pub(super) fn follow_script(&mut self, is_live: bool) {
        let request = self.stage.session.game().and_then(|game| game.take_host_request());
        let page = match request.filter(|_| is_live) {
            None => return,
            Some(HostRequest::Quit) if IS_BROWSER => return self.restart(),
            Some(HostRequest::Quit) => return self.is_quitting = true,
            Some(_) if self.stage.config.is_unattended => return,
            Some(HostRequest::SoundMenu) => Page::Sound,
            Some(HostRequest::KeysMenu) => Page::Keys,
            Some(HostRequest::ModsMenu) if self.stage.config.allowed().mods => Page::Mods,
            Some(HostRequest::MainMenu | HostRequest::ModsMenu) => Page::Main,
        };
        self.open_menu();
        self.menu.begin_at(page);
    }

    /// Finds the games and the mods that the menu offers.
    pub(super) fn look_around(&mut self) {
        let stage = &mut self.stage;
        if stage.config.allowed().mods {
            stage.catalog.look_for_mods(stage.session.packs());
        }
        if !stage.catalog.is_exported {
            stage.catalog.look_for_games(stage.session.packs());
        }
    }

    pub(super) fn choose(&mut self, choice: Choice, output: &mut FrameOutput) {
        match choice {
            Choice::Resume => self.modes.close_page(),
            Choice::Restart => self.restart(),
            Choice::Design => self.use_tool(|app| app.designer.is_open = true),
            Choice::GoBackTo(file_name) => {
                self.stage.go_back_to(&file_name);
                self.restart();
            }
            Choice::Quit => self.is_quitting = true,
            Choice::Play(game) => {
                self.modes.close_page();
                if game != self.stage.session.packs().game {
                    let packs = self.stage.catalog.as_last_played(&game);
                    self.begin(packs);
                    self.leave_out_broken_mods();
                }
            }
            Choice::SwitchMod(path) => self.switch_mod(&path),
            Choice::RemoveMod(path) => self.remove_mod(&path),
            Choice::GoOnWithout(paths) => self.go_on_without(&paths),
            Choice::OpenModsFolder => self.open_mods_folder(),
            Choice::Quieter(slider) => self.change_volume(slider, -VOLUME_STEP),
            Choice::Louder(slider) => self.change_volume(slider, VOLUME_STEP),
            Choice::WholePixels => self.stage.change_settings(|settings| settings.whole_pixels ^= true),
            Choice::FullScreen => output.requests.push(Request::ToggleFullscreen),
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

    /// Ends the run, and shows the start of other packs.
    pub(super) fn begin(&mut self, packs: Packs) {
        let stays_unhurtable = packs.game == self.stage.session.packs().game && self.stage.is_unhurtable();
        self.stage.switch(packs);
        if stays_unhurtable {
            self.stage.make_unhurtable();
        }
        self.designer = Designer::default();
        self.modes.enter(if self.stage.config.is_unattended { Mode::Playing } else { Mode::Start });
    }

    fn change_volume(&mut self, slider: Slider, by: i16) {
        self.stage.change_settings(|settings| {
            let percent = match slider {
                Slider::Volume => &mut settings.volume,
                Slider::Music => &mut settings.music_volume,
                Slider::Sounds => &mut settings.sound_volume,
            };
            *percent = (i16::from(*percent) + by).clamp(0, 100) as u8;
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
