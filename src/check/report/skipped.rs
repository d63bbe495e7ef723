//! Says what `check` left out, so that silence is not taken for approval.

use super::words;
use crate::check::difficulty::timing;
use crate::check::hitboxes::art::DrawnArt;
use crate::check::hitboxes::figure::MOST_FRAMES;
use crate::check::play::inputs::samples_where;
use crate::check::play::keys::Keys;
use crate::check::play::roles;
use crate::check::survival::menus::TriedMenus;
use crate::check::survival::survey::Survey;
use crate::content::{Content, Hook, Sampled};

/// Sentences about what was not searched or measured.
pub struct Skipped<'a> {
    content: &'a Content,
    pub sentences: Vec<String>,
}

impl<'a> Skipped<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self { content, sentences: Vec::new() }
    }

    pub fn say(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    /// Says something of some types, unless there are none. `{}` stands for their names.
    pub fn say_of(&mut self, kinds: impl IntoIterator<Item = usize>, sentence: &str) {
        let kinds: Vec<usize> = kinds.into_iter().collect();
        if !kinds.is_empty() {
            self.say(sentence.replace("{}", &words::names(self.content, &kinds, "and")));
        }
    }

    pub fn note_search(&mut self, survey: &Survey, run_ticks: u32) {
        if let Some(own) = self.content.game.check_ticks.filter(|&own| run_ticks < own) {
            self.say(format!("Runs were cut to {}, of the {own} that the game asks for.", words::ticks(run_ticks)));
        }
        if survey.attempts.iter().all(|attempt| !attempt.forced.is_empty()) {
            self.say("No whole run was searched, since no way was found through one of the scenarios.");
        }
    }

    pub fn note_breaks(&mut self, has_failed: bool, is_late: bool) {
        if has_failed {
            self.say("`harmless` and `idle` were not looked for, since a script failed.");
        }
        if is_late {
            self.say("Time ran out before all timing, drawing and warnings were checked. Raise --seconds.");
        }
    }

    /// The phases that the game, or a type that appeared, was never seen in.
    pub fn note_phases(&mut self, survey: &Survey) {
        let content = self.content;
        let appeared = (0..content.kinds.len()).filter(|&kind| survey.seen.includes(kind));
        for kind in appeared.map(Some).chain([None]) {
            let owner = kind.map_or("game", |kind| &content.kinds[kind].name);
            for phase in &content.schema.layout(kind).phase_names {
                if !survey.seen.includes_phase(kind, phase) {
                    self.say(format!("`{owner}` was never seen in its phase `{phase}`. Try --at {owner}:{phase}."));
                }
            }
        }
    }

    /// The poses with hitboxes of their own that a type which appeared was never seen in.
    pub fn note_poses(&mut self, survey: &Survey) {
        let content = self.content;
        for kind in (0..content.kinds.len()).filter(|&kind| survey.seen.includes(kind)) {
            let was_seen = |pose: usize| survey.seen.of(kind).any(|(appearance, _)| appearance.pose == pose);
            let poses = content.kinds[kind].sets.iter().map(|sets| sets.pose);
            // The default hitboxes also serve every pose that has none.
            for pose in poses.filter(|&pose| pose > 0 && !was_seen(pose)) {
                let (name, pose) = (&content.kinds[kind].name, &content.schema.poses[pose]);
                self.say(format!("`{name}` was never seen in its pose `{pose}`, so no run has met those hitboxes."));
            }
        }
    }

    pub fn note_choices(&mut self, survey: &Survey) {
        for &scene in &survey.chosen_in {
            let name = &self.content.schema.scenes[scene];
            self.say(format!("A run needs only one way through `{name}`, so its other choices may not be survivable."));
        }
        for kinds in &survey.avoided {
            let what = words::names(self.content, kinds, "followed by");
            self.say(format!("No way past {what} was found after one choice in a menu. Another choice avoids that."));
        }
    }

    pub fn note_scenes(&mut self, survey: &Survey, menus: &TriedMenus) {
        let scenes = self.content.schema.scenes.iter().enumerate();
        let unseen = scenes.filter(|&(scene, _)| !survey.seen.scenes.contains(&scene) && !menus.includes(scene));
        let names: Vec<String> = unseen.map(|(_, name)| format!("`{name}`")).collect();
        if !names.is_empty() {
            self.say(format!("No run got to these scenes: {}. Try --scene, or a goal.", names.join(", ")));
        }
    }

    /// Each obstacle that appeared has a timing window, or is named here.
    pub fn note_timing(&mut self, survey: &Survey, keys: Keys) {
        let content = self.content;
        let has_come = |&kind: &usize| survey.seen.includes(kind) && roles::is_obstacle(content, kind);
        let obstacles: Vec<usize> = (0..content.kinds.len()).filter(has_come).collect();
        if !timing::is_timed(content, keys) {
            if !obstacles.is_empty() {
                let most = timing::MOST_ACTIONS;
                let steering = samples_where(content, |sample| !matches!(sample.input, Sampled::Action(_)));
                let why = match keys.0 & steering != 0 {
                    true => "the pointer or a stick".to_owned(),
                    false => format!("more than {most} actions"),
                };
                self.say(format!("Timing was not judged, since a game with {why} is steered."));
            }
            return;
        }
        let is_timed = |kind: usize| survey.measurements.iter().any(|own| own.kind == kind && own.timing.is_some());
        let is_covered = |kind: usize| is_timed(kind) || roles::formations_with(content, kind).any(is_timed);
        let untimed = obstacles.into_iter().filter(|&kind| !is_covered(kind));
        let (ruled, scripted): (Vec<usize>, Vec<usize>) = untimed.partition(|&kind| roles::has_rule(content, kind));
        self.say_of(ruled, "Timing was not measured for {}, since not every scenario was searched and survived.");
        let scripted = scripted.into_iter().filter(|&kind| roles::is_harmful(content, kind));
        self.say_of(scripted, "Timing was not measured for {}, which no survived run saw coming.");
        if survey.has_untimed_sequences && survey.measurements.iter().any(|measured| measured.timing.is_some()) {
            self.say("Not every sequence of obstacles was timed, since some run was not survived without pickups.");
        }

        let with_pickups = survey.measurements.iter().filter(|measured| measured.needs_pickups);
        let sentence = "Timing was measured with pickups for {}, since no way past was found without them.";
        self.say_of(with_pickups.map(|measured| measured.kind), sentence);
        let forgiving = survey.measurements.iter().filter(|measured| {
            measured.timing.as_ref().is_some_and(|timing| timing.worst.window.is_none() && timing.reaction.is_some())
        });
        let sentence = "There is no timing window for {}, since one hit does not end the game.";
        self.say_of(forgiving.map(|measured| measured.kind), sentence);
    }

    pub fn note_art(&mut self, survey: &Survey, art: &DrawnArt) {
        let content = self.content;
        let lacks_art = |&kind: &usize| {
            let has_art = survey.seen.of(kind).all(|(appearance, _)| art.of(appearance).is_some());
            content.kinds[kind].has_hook(Hook::Draw) && roles::collides(content, kind) && !has_art
        };
        let sentence = "The `on_draw` of {} was not compared with hitboxes in every pose: it counts only while the entity is \
            upright, on the screen and `visible`.";
        self.say_of((0..content.kinds.len()).filter(lacks_art), sentence);

        let compared = || (0..content.kinds.len()).filter(|&kind| roles::collides(content, kind));
        let has_turned =
            |&kind: &usize| survey.seen.of(kind).any(|(appearance, at)| appearance.sprite.is_some() && at.is_guessed());
        let sentence = "The hitboxes of {} were compared with the picture only upright and unmirrored.";
        self.say_of(compared().filter(has_turned), sentence);
        let is_long = |&kind: &usize| {
            let frames = |sprite: usize, pose| content.sprites[sprite].frames_of(pose).len();
            survey.seen.of(kind).any(|(it, _)| it.sprite.is_some_and(|sprite| frames(sprite, it.pose) > MOST_FRAMES))
        };
        let sentence =
            format!("Only the first {MOST_FRAMES} frames of a pose of {{}} were compared with its hitboxes.");
        self.say_of(compared().filter(is_long), &sentence);
    }
}
