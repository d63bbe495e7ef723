//! The pause menu: games, example mods, volume and keys.

use super::Ui;
use super::ui::{ACCENT, DIM, RAISED, TEXT, clip};
use crate::collision::{Aabb, Vec2};
use crate::content::keys::{self, PAD};
use crate::device::{Controls, Saved};
use crate::pack::{Packs, bundled};
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
    Quit,
    Play(Packs),
    Volume(i16),
    Mute,
    /// The keys for an action, by its name in the settings.
    Bind(String, Vec<String>),
    UsualKeys,
}

/// What the menu shows.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub packs: &'a Packs,
    /// The name of the running game's pack.
    pub game: &'a str,
    pub saved: &'a Saved,
    pub controls: &'a Controls,
}

#[derive(Clone)]
enum Item {
    Do(Choice),
    Volume,
    Page(bool),
    Rebind(usize),
}

#[derive(Default)]
pub struct Menu {
    cursor: usize,
    on_keys: bool,
    /// The action that the next key is for.
    listening: Option<usize>,
    /// Whether the last key that was offered is one that games cannot have.
    was_refused: bool,
    /// The game that was named at launch, if it is not a bundled one, so that there is a way back to it.
    own: Option<Packs>,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}

impl Menu {
    pub fn new(launched: &Packs) -> Self {
        Self { own: (!bundled::is_game(&launched.game)).then(|| launched.clone()), ..Self::default() }
    }

    pub fn open(&mut self) {
        (self.cursor, self.on_keys, self.listening) = (0, false, None);
    }

    fn items(&self, Situation { packs, game, saved, controls }: Situation) -> Vec<(String, String, Item)> {
        let item = |name: &str, value: &str, item| (name.to_owned(), value.to_owned(), item);
        if self.on_keys {
            let row = |(bit, binding): (usize, &crate::device::Binding)| {
                // Each player has a pad of their own, but they share the keyboard.
                let shares = |other: &&crate::device::Binding| {
                    other.name() != binding.name()
                        && binding.keys.iter().any(|key| !PAD.contains(key) && other.keys.contains(key))
                };
                let keys = match controls.bindings.iter().find(shares) {
                    _ if self.listening == Some(bit) && self.was_refused => {
                        "Moonbox needs that key; try another".to_owned()
                    }
                    _ if self.listening == Some(bit) => "press a key, or Esc".to_owned(),
                    Some(other) => format!("{} (also P{} {})", binding.keys.join(", "), other.player, other.action),
                    None => binding.keys.join(", "),
                };
                item(&format!("P{} {}", binding.player, binding.action), &keys.replace('_', " "), Item::Rebind(bit))
            };
            let rest =
                [item("The game's own keys", "", Item::Do(Choice::UsualKeys)), item("Back", "", Item::Page(false))];
            return controls.bindings.iter().enumerate().map(row).chain(rest).collect();
        }
        let mut items =
            vec![item("Resume", "", Item::Do(Choice::Resume)), item("Restart", "", Item::Do(Choice::Restart))];
        for other in self.own.iter().cloned().chain(bundled::games().map(Packs::new)) {
            let (name, is_playing) = (format!("Play {}", other.game.display()), other.game == packs.game);
            let choice = if is_playing { Choice::Resume } else { Choice::Play(other) };
            items.push(item(&name, if is_playing { "playing" } else { "" }, Item::Do(choice)));
        }
        for name in bundled::mods_for(game) {
            let mut toggled = packs.clone();
            toggled.mods.retain(|path| !is_named(path, name));
            let is_on = toggled.mods.len() < packs.mods.len();
            toggled.mods.extend((!is_on).then(|| PathBuf::from(name)));
            items.push(item(
                &format!("Mod: {name}"),
                if is_on { "on" } else { "off" },
                Item::Do(Choice::Play(toggled)),
            ));
        }
        let volume = if saved.muted { "< muted >".to_owned() } else { format!("< {}% >", saved.volume) };
        items.extend([
            item("Volume", &volume, Item::Volume),
            item("Keys", "", Item::Page(true)),
            item("Quit", "", Item::Do(Choice::Quit)),
        ]);
        items
    }

    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    pub fn press(&mut self, key: &'static str, situation: Situation) -> Option<Choice> {
        if let Some(bit) = self.listening.take() {
            self.was_refused = keys::named(key).is_err() && key != "escape";
            self.listening = self.was_refused.then_some(bit);
            // A key takes the place of the keys, and a pad's button that of the buttons.
            let (binding, key) = (situation.controls.bindings.get(bit)?, keys::named(key).ok()?);
            let kept = binding.keys.iter().filter(|&old| PAD.contains(old) != PAD.contains(&key));
            return Some(Choice::Bind(
                binding.name(),
                [&key].into_iter().chain(kept).map(|&name| name.to_owned()).collect(),
            ));
        }
        let items = self.items(situation);
        self.cursor = self.cursor.min(items.len() - 1);
        match (key.trim_start_matches("pad_"), items[self.cursor].2.clone()) {
            ("up", _) => self.cursor = (self.cursor + items.len() - 1) % items.len(),
            ("down", _) => self.cursor = (self.cursor + 1) % items.len(),
            ("left", Item::Volume) => return Some(Choice::Volume(-10)),
            ("right", Item::Volume) => return Some(Choice::Volume(10)),
            (_, item) if matches!(key, "enter" | "kp_enter" | "space" | "pad_a") => return self.choose(item),
            _ if !matches!(key, "escape" | "p" | "pad_b" | "pad_start") => {}
            _ if self.on_keys => self.open(),
            _ => return Some(Choice::Resume),
        }
        None
    }

    fn choose(&mut self, item: Item) -> Option<Choice> {
        match item {
            Item::Do(choice) => return Some(choice),
            Item::Volume => return Some(Choice::Mute),
            Item::Page(keys) => (self.on_keys, self.cursor) = (keys, 0),
            Item::Rebind(bit) => self.listening = Some(bit),
        }
        None
    }

    pub fn show(&mut self, ui: &mut Ui, situation: Situation) -> Option<Choice> {
        let (items, cell) = (self.items(situation), ui.cell());
        let columns = (if self.on_keys { 56 } else { 34 }).min(ui.columns(ui.screen().max.x));
        let rows = items.len().min(((ui.screen().max.y / cell.y) as usize).saturating_sub(5).max(1));
        let room = ui.dialog(if self.on_keys { "Keys" } else { "Paused" }, columns, rows);
        let (first, mut chosen) = ((self.cursor + 1).saturating_sub(rows), None);
        for (index, (name, value, item)) in items.into_iter().enumerate().skip(first).take(rows) {
            let line =
                Aabb::new(room.min.x, room.min.y + (index - first) as f64 * cell.y, room.size().x, cell.y - 0.01);
            if ui.pointer.moved && ui.hovers(line) && self.listening.is_none() {
                self.cursor = index;
            }
            if index == self.cursor {
                ui.canvas.rect(line, RAISED);
            }
            let (margin, name) = (Vec2::X * (cell.x / 2.0), clip(&name, columns.saturating_sub(11)));
            ui.text(&name, line.min + margin, if index == self.cursor { ACCENT } else { TEXT });
            let value = clip(&value, columns.saturating_sub(name.len() + 3));
            ui.aligned(&value, Vec2::new(line.max.x, line.min.y) - margin, 1.0, DIM);
            chosen = ui.clicked(line).map(|_| item).or(chosen);
        }
        ui.pointer.click = None;
        self.choose(chosen?)
    }
}
