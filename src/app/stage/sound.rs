//! Hands the game's sounds and music to the speaker.

use super::Stage;

impl Stage {
    pub(super) fn play_sounds(&mut self, is_audible: bool) {
        if self.host.speaker.has_failed() {
            self.log("note: there is no audio device, so the game is silent");
        }
        let Some(game) = self.session.game() else { return };
        let settings = self.records.settings();
        let sounds = &game.content.sounds;
        let mut mixer = self.host.speaker.mixer();
        // Loudness is heard as about the root of the amplitude.
        mixer.volume = if settings.muted { 0.0 } else { (f32::from(settings.volume) / 100.0).powi(2) };
        mixer.music_paused = !is_audible || !self.session.is_running();
        mixer.set_music(game.world().globals.music.map(|sound| &sounds[sound]));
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
