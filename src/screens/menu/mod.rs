//! The pause menu: its pages, its questions, and what the keys do in it.

mod details;
mod items;
mod view;

pub use items::{Choice, Page, Situation, Slider};

use super::scroll::Scroll;
use super::ui::{Line, TEXT};
use crate::content::keys::{self, POINTER};
use crate::device::{Controls, Device};
use crate::storage::OtherProgress;
use items::{Effect, Item, Listening};
use std::time::Duration;

/// The second half of a double click must not answer what the first has asked.
const DEAF_TIME: Duration = Duration::from_millis(500);
/// Of a report. The terminal has them all.
const MOST_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    /// Whether the player means what was just chosen.
    Confirmation,
    /// Why a mod was not taken.
    Refusal,
    /// An error during play, which comes while the hands are on the game's keys.
    Failure,
}

/// It lies over the page until it is answered.
struct Question {
    topic: Topic,
    title: &'static str,
    lines: Vec<Line>,
    answers: Vec<Item<'static>>,
    /// Where the cursor was on the page. `None` if the menu has opened only for this.
    cursor: Option<usize>,
    age: Duration,
}

#[derive(Default)]
pub struct Menu {
    page: Page,
    question: Option<Question>,
    cursor: usize,
    scroll: Scroll,
    /// Whether a key has been pressed, after which the list scrolls to the cursor.
    shows_cursor_next: bool,
    listening: Option<Listening>,
    /// The page that the game has opened, from which the way back is to the game.
    first_page: Page,
    other_progress: Vec<OtherProgress>,
    /// As the last frame had room for: the characters of a line of text, and the games side by side.
    text_columns: usize,
    per_row: usize,
}

/// A new key takes the place of the keys of its own device, and leaves the others.
fn is_replaced_by(old: &str, new: &str) -> bool {
    Device::of_key(old) == Device::of_key(new) && POINTER.contains(&old) == POINTER.contains(&new)
}

impl Menu {
    pub fn open(&mut self, other_progress: Vec<OtherProgress>) {
        self.other_progress = other_progress;
        self.begin_at(Page::Main);
    }

    pub fn begin_at(&mut self, page: Page) {
        self.first_page = page;
        self.turn_to(page);
    }

    pub fn is_on(&self, page: Page) -> bool {
        self.page == page
    }

    pub fn show_shelf(&mut self) {
        self.turn_to(Page::Games);
    }

    pub fn is_on_shelf(&self) -> bool {
        self.page == Page::Games
    }

    fn turn_to(&mut self, page: Page) {
        self.page = page;
        self.question = None;
        self.cursor = 0;
        self.scroll = Scroll::default();
        self.listening = None;
    }

    pub fn age(&mut self, elapsed: Duration) {
        if let Some(question) = &mut self.question {
            question.age = question.age.saturating_add(elapsed);
        }
    }

    /// Whether the next key is wanted for an action.
    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    pub fn has_refusal(&self) -> bool {
        self.question.as_ref().is_some_and(|question| question.topic == Topic::Refusal)
    }

    /// The name of the item under the cursor.
    pub fn selection(&self, situation: Situation) -> String {
        let mut items = self.items(situation);
        items.swap_remove(self.cursor.min(items.len() - 1)).name
    }

    fn items<'a>(&self, situation: Situation<'a>) -> Vec<Item<'a>> {
        match self.page {
            _ if let Some(question) = &self.question => question.answers.clone(),
            Page::Main => items::main(situation, !self.other_progress.is_empty()),
            Page::Games => items::games(situation),
            Page::Mods => items::mods(situation),
            Page::RemovableMods => items::removable_mods(situation),
            Page::Sound => items::sound(situation.settings),
            Page::Keys => items::keys(situation.controls, self.listening),
            Page::OtherProgress => items::other_progress(&self.other_progress),
            Page::Licenses => items::licenses(),
            Page::License(index) => items::license(index, self.text_columns.max(8)),
        }
    }

    fn ask(&mut self, topic: Topic, title: &'static str, lines: Vec<Line>, answers: Vec<Item<'static>>, is_open: bool) {
        let cursor = self.question.take().map_or(is_open.then_some(self.cursor), |earlier| earlier.cursor);
        self.question = Some(Question { topic, title, lines, answers, cursor, age: Duration::ZERO });
        self.listening = None;
        self.cursor = 0;
    }

    /// Says why a mod was not taken, under any other such reason. `is_open` if the menu was open already.
    pub fn tell_refusal(&mut self, lines: Vec<Line>, is_open: bool) {
        let earlier = self.question.as_mut().filter(|question| is_open && question.topic == Topic::Refusal);
        let mut all = earlier.map_or(Vec::new(), |question| std::mem::take(&mut question.lines));
        all.extend(lines);
        all.truncate(MOST_LINES);
        self.ask(Topic::Refusal, "Not loaded", all, vec![Item::new("OK", "", Effect::Back)], is_open);
    }

    pub fn tell_failure(&mut self, lines: Vec<Line>, way_out: (&str, Choice), is_open: bool) {
        let answers = vec![Item::choosing(way_out.0, way_out.1), Item::new("Show the error", "", Effect::Back)];
        self.ask(Topic::Failure, "A mod failed", lines, answers, is_open);
    }

    /// Call when a save or a rewind has ended the failure. Says whether the menu was open only for that.
    pub fn forget_failure(&mut self) -> bool {
        self.question.as_ref().is_some_and(|question| question.topic == Topic::Failure) && self.back().is_some()
    }

    /// Asks whether a choice is meant, if it cannot be taken back. Says whether it has asked.
    pub fn confirm(&mut self, choice: &Choice, situation: Situation, is_open: bool) -> bool {
        let (title, text, answer) = match choice {
            Choice::RemoveMod(path) => {
                let name = situation.catalog.mod_at(path).map_or("", |offer| offer.found.title());
                let ends_the_run = situation.is_in_a_run && situation.packs.mods.contains(path);
                let cost = if ends_the_run { " That ends your run." } else { "" };
                ("Remove it?", format!("“{name}” will no longer be offered.{cost}"), "Remove it")
            }
            _ if !situation.is_in_a_run => return false,
            Choice::Restart => ("End this run?", "A new one begins.".to_owned(), "End it and restart"),
            Choice::Quit => ("End this run?", "The game closes.".to_owned(), "End it and quit"),
            Choice::Play(game) if *game != situation.packs.game => {
                ("End this run?", "Another game begins.".to_owned(), "End it")
            }
            Choice::SwitchMod(_) | Choice::GoBackTo(_) => {
                ("End this run?", "That takes a new one.".to_owned(), "End it")
            }
            _ => return false,
        };
        let answers = vec![Item::new("No, keep it", "", Effect::Back), Item::choosing(answer, choice.clone())];
        self.ask(Topic::Confirmation, title, vec![Line::new(text, TEXT)], answers, is_open);
        true
    }

    fn is_deaf(&self) -> bool {
        self.question.as_ref().is_some_and(|question| question.age < DEAF_TIME)
    }

    pub fn press(&mut self, key: &str, situation: Situation) -> Option<Choice> {
        if let Some(listening) = self.listening.take() {
            return self.offer_key(key, listening, situation.controls);
        }
        if self.is_deaf() && self.question.as_ref().is_some_and(|question| question.topic == Topic::Failure) {
            return None;
        }
        let mut items = self.items(situation);
        let count = items.len();
        self.cursor = self.cursor.min(count - 1);
        let effect = items.swap_remove(self.cursor).effect;
        self.shows_cursor_next = true;

        let is_a_grid = self.is_on_shelf() && self.question.is_none();
        let row = if is_a_grid { self.per_row.clamp(1, count) } else { 1 };
        match key.trim_start_matches("pad_") {
            "up" => self.cursor = (self.cursor + count - row) % count,
            "down" => self.cursor = (self.cursor + row) % count,
            "left" if is_a_grid => self.cursor = (self.cursor + count - 1) % count,
            "right" if is_a_grid => self.cursor = (self.cursor + 1) % count,
            "left" if let Effect::Volume(slider) = effect => return Some(Choice::Quieter(slider)),
            "right" if let Effect::Volume(slider) = effect => return Some(Choice::Louder(slider)),
            _ if matches!(key, "enter" | "kp_enter" | "space" | "pad_a") => return self.select(effect, situation),
            _ if matches!(key, "escape" | "p" | "pad_b" | "pad_start") => return self.back(),
            _ => {}
        }
        None
    }

    fn back(&mut self) -> Option<Choice> {
        if let Some(question) = self.question.take() {
            self.cursor = question.cursor.unwrap_or(0);
            return question.cursor.is_none().then_some(Choice::Resume);
        }
        match self.page {
            page if page == self.first_page || page == Page::Main => return Some(Choice::Resume),
            Page::RemovableMods => self.turn_to(Page::Mods),
            Page::License(index) => {
                self.turn_to(Page::Licenses);
                self.cursor = index + 1;
            }
            _ => self.turn_to(Page::Main),
        }
        None
    }

    fn offer_key(&mut self, key: &str, listening: Listening, controls: &Controls) -> Option<Choice> {
        if matches!(key, "escape" | "touch") {
            return None;
        }
        let Ok(key) = keys::named(key) else {
            self.listening = Some(Listening { was_refused: true, ..listening });
            return None;
        };
        let binding = controls.bindings.get(listening.binding)?;
        let kept = binding.keys.iter().copied().filter(|old| !is_replaced_by(old, key));
        let keys = [key].into_iter().chain(kept).map(|key| controls.layout.setting_of_key(key)).collect();
        Some(Choice::Bind { action: binding.name(), keys })
    }

    fn select(&mut self, effect: Effect, situation: Situation) -> Option<Choice> {
        match effect {
            Effect::Choose(choice) if self.question.is_some() => {
                self.back();
                return Some(choice);
            }
            Effect::Choose(choice) => return (!self.confirm(&choice, situation, true)).then_some(choice),
            Effect::Volume(slider) => return (slider == Slider::Volume).then_some(Choice::Mute),
            Effect::Back => return self.back(),
            Effect::None => {}
            Effect::Open(page) => self.turn_to(page),
            Effect::Rebind(binding) => self.listening = Some(Listening { binding, was_refused: false }),
        }
        None
    }
}
