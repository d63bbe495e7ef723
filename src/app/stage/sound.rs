//! Hands the game's sounds and music to the speaker.

use super::Stage;

impl Stage {
    /// While its volume `is_being_set`, the music goes on.
    pub(super) fn play_sounds(&mut self, is_audible: bool, is_being_set: bool) {
        if self.host.speaker.has_failed() {
            self.log("note: there is no audio device, so the game is silent");
        }
        let Some(game) = self.session.game() else { return };
        let settings = self.records.settings();
        let sounds = &game.content.sounds;
        let mut mixer = self.host.speaker.mixer();
        // Loudness is heard as about the root of the amplitude.
        let gain = |percent: u8| if settings.muted { 0.0 } else { (f32::from(percent) / 100.0).powi(2) };
        mixer.music_volume = gain(settings.volume) * gain(settings.music_volume);
        mixer.sound_volume = gain(settings.volume) * gain(settings.sound_volume);
        mixer.music_paused = !(is_audible || is_being_set) || !self.session.is_running();
        let music = game.world().globals.music;
        mixer.set_music(music.sound.map(|sound| &sounds[sound]), music.volume, music.fade);
        for cue in game.take_sounds() {
            mixer.play(&sounds[cue.sound], cue);
        }
        if !is_audible {
            mixer.stop_effects();
        }
    }

    /// What the speaker would play next.
    #[cfg(test)]
    pub fn listen(&self, samples: &mut [f32]) {
        self.host.speaker.mixer().render(samples);
    }
}
