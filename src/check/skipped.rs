//! Says what `check` left out, so that silence is not taken for approval.

use super::art::DrawnArt;
use super::menus::TriedMenus;
use super::survey::Survey;
use super::{roles, timing, words};
use crate::content::{Content, Hook};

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
            self.say("No whole run was searched, since no way was found through one of the scenes.");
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

    pub fn note_scenes(&mut self, survey: &Survey, menus: &TriedMenus) {
        let scenes = self.content.schema.scenes.iter().enumerate();
        let unseen = scenes.filter(|&(scene, _)| !survey.seen.scenes.contains(&scene) && !menus.includes(scene));
        let names: Vec<String> = unseen.map(|(_, name)| format!("`{name}`")).collect();
        if !names.is_empty() {
            self.say(format!("No run got to these scenes: {}. Try --scene, or a goal.", names.join(", ")));
        }
    }

    /// Each obstacle that appeared has a timing window, or is named here.
    pub fn note_timing(&mut self, survey: &Survey) {
        let content = self.content;
        let has_come = |&kind: &usize| survey.seen.includes(kind) && roles::is_obstacle(content, kind);
        let obstacles: Vec<usize> = (0..content.kinds.len()).filter(has_come).collect();
        if !timing::is_timed(content) {
            if !obstacles.is_empty() {
                let most = timing::MOST_ACTIONS;
                let why = match content.schema.follows_pointer || !content.schema.axes.is_empty() {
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
        self.say_of(ruled, "Timing was not measured for {}, since not every scene was searched and survived.");
        let scripted = scripted.into_iter().filter(|&kind| roles::is_harmful(content, kind));
        self.say_of(scripted, "Timing was not measured for {}, which no spawn rule brings.");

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
    }
}
