//! The pause menu: games, example mods, volume and keys.

use super::Ui;
use super::ui::{ACCENT, DIM, RAISED, TEXT, TextSize, clip};
use crate::collision::{Aabb, Vec2};
use crate::content::keys::{self, PAD};
use crate::device::{Binding, Controls, Saved};
use crate::pack::{Packs, bundled};
use std::ops::Range;
use std::path::Path;

/// What the player has asked for in the menu.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
    Quit,
    Play(Packs),
    Quieter,
    Louder,
    Mute,
    /// `action` is the action's name in the settings.
    Bind {
        action: String,
        keys: Vec<String>,
    },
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

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Main,
    Keys,
}

/// What selecting an item does.
enum Effect {
    Choose(Choice),
    Volume,
    Open(Page),
    /// Waits for a new key for the binding with this index.
    Rebind(usize),
}

struct Item {
    name: String,
    value: String,
    effect: Effect,
}

impl Item {
    fn new(name: impl Into<String>, value: impl Into<String>, effect: Effect) -> Self {
        Self { name: name.into(), value: value.into(), effect }
    }
}

/// The wait for a new key.
#[derive(Clone, Copy)]
struct Listening {
    binding: usize,
    /// Whether the last key that was offered is one that games cannot have.
    was_refused: bool,
}

/// Where the items are on the screen.
struct MenuLayout {
    size: TextSize,
    room: Aabb,
    /// The items that there is room for.
    visible: Range<usize>,
    row_height: f64,
}

impl MenuLayout {
    fn area_of(&self, item: usize) -> Aabb {
        let top = self.room.min.y + (item - self.visible.start) as f64 * self.row_height;
        // A little less than a row, so that no point is in two items.
        Aabb::new(self.room.min.x, top, self.room.size().x, self.row_height - 0.01)
    }
}

#[derive(Default)]
pub struct Menu {
    page: Page,
    cursor: usize,
    listening: Option<Listening>,
    /// The game that was named at launch, if it is not a bundled one, so that there is a way back to it.
    launched: Option<Packs>,
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}

/// Another action that has one of the keys of `binding`. Each player has a pad of their own, but they share the keyboard.
fn sharing_a_key<'a>(binding: &Binding, controls: &'a Controls) -> Option<&'a Binding> {
    let shares = |other: &Binding| binding.keys.iter().any(|key| !PAD.contains(key) && other.keys.contains(key));
    controls.bindings.iter().find(|other| other.name() != binding.name() && shares(other))
}

impl Menu {
    pub fn new(launched: &Packs) -> Self {
        Self { launched: (!bundled::is_game(&launched.game)).then(|| launched.clone()), ..Self::default() }
    }

    pub fn open(&mut self) {
        self.turn_to(Page::Main);
    }

    fn turn_to(&mut self, page: Page) {
        self.page = page;
        self.cursor = 0;
        self.listening = None;
    }

    /// Whether the next key is wanted for an action.
    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// The name of the item under the cursor.
    pub fn selection(&self, situation: Situation) -> String {
        let mut items = self.items(situation);
        items.swap_remove(self.cursor.min(items.len() - 1)).name
    }

    fn items(&self, situation: Situation) -> Vec<Item> {
        match self.page {
            Page::Main => self.main_items(situation),
            Page::Keys => self.key_items(situation.controls),
        }
    }

    fn main_items(&self, Situation { packs, game, saved, .. }: Situation) -> Vec<Item> {
        let mut items = vec![
            Item::new("Resume", "", Effect::Choose(Choice::Resume)),
            Item::new("Restart", "", Effect::Choose(Choice::Restart)),
        ];
        for other in self.launched.iter().cloned().chain(bundled::games().map(Packs::new)) {
            let name = format!("Play {}", other.game.display());
            items.push(if other.game == packs.game {
                Item::new(name, "playing", Effect::Choose(Choice::Resume))
            } else {
                Item::new(name, "", Effect::Choose(Choice::Play(other)))
            });
        }
        for name in bundled::mods_for(game) {
            let is_on = packs.mods.iter().any(|path| is_named(path, name));
            let mut toggled = packs.clone();
            if is_on {
                toggled.mods.retain(|path| !is_named(path, name));
            } else {
                toggled.mods.push(name.into());
            }
            let state = if is_on { "on" } else { "off" };
            items.push(Item::new(format!("Mod: {name}"), state, Effect::Choose(Choice::Play(toggled))));
        }
        let volume = if saved.muted { "< muted >".to_owned() } else { format!("< {}% >", saved.volume) };
        items.push(Item::new("Volume", volume, Effect::Volume));
        items.push(Item::new("Keys", "", Effect::Open(Page::Keys)));
        items.push(Item::new("Quit", "", Effect::Choose(Choice::Quit)));
        items
    }

    fn key_items(&self, controls: &Controls) -> Vec<Item> {
        let mut items = Vec::new();
        for (index, binding) in controls.bindings.iter().enumerate() {
            let value = match self.listening.filter(|listening| listening.binding == index) {
                Some(Listening { was_refused: true, .. }) => "Moonbox needs that key; try another".to_owned(),
                Some(_) => "press a key, or Esc".to_owned(),
                None => match sharing_a_key(binding, controls) {
                    Some(other) => {
                        let action = other.action.replace('_', " ");
                        format!("{} (also P{} {action})", controls.key_list(binding), other.player)
                    }
                    None => controls.key_list(binding),
                },
            };
            items.push(Item::new(format!("P{} {}", binding.player, binding.action), value, Effect::Rebind(index)));
        }
        items.push(Item::new("The game's own keys", "", Effect::Choose(Choice::UsualKeys)));
        items.push(Item::new("Back", "", Effect::Open(Page::Main)));
        items
    }

    pub fn press(&mut self, key: &str, situation: Situation) -> Option<Choice> {
        if let Some(listening) = self.listening.take() {
            return self.offer_key(key, listening, situation.controls);
        }
        let mut items = self.items(situation);
        let count = items.len();
        self.cursor = self.cursor.min(count - 1);
        let effect = items.swap_remove(self.cursor).effect;
        let is_on_volume = matches!(effect, Effect::Volume);
        match key {
            "up" | "pad_up" => self.cursor = (self.cursor + count - 1) % count,
            "down" | "pad_down" => self.cursor = (self.cursor + 1) % count,
            "left" | "pad_left" if is_on_volume => return Some(Choice::Quieter),
            "right" | "pad_right" if is_on_volume => return Some(Choice::Louder),
            "enter" | "kp_enter" | "space" | "pad_a" => return self.select(effect),
            "escape" | "p" | "pad_b" | "pad_start" => match self.page {
                Page::Main => return Some(Choice::Resume),
                Page::Keys => self.turn_to(Page::Main),
            },
            _ => {}
        }
        None
    }

    fn offer_key(&mut self, key: &str, listening: Listening, controls: &Controls) -> Option<Choice> {
        let Ok(key) = keys::named(key) else {
            if key != "escape" {
                self.listening = Some(Listening { was_refused: true, ..listening });
            }
            return None;
        };
        let binding = controls.bindings.get(listening.binding)?;
        // A key takes the place of the keys, and a pad's button that of the buttons.
        let kept = binding.keys.iter().copied().filter(|old| PAD.contains(old) != PAD.contains(&key));
        let keys = [key].into_iter().chain(kept).map(|key| controls.layout.setting_of_key(key)).collect();
        Some(Choice::Bind { action: binding.name(), keys })
    }

    fn select(&mut self, effect: Effect) -> Option<Choice> {
        match effect {
            Effect::Choose(choice) => return Some(choice),
            Effect::Volume => return Some(Choice::Mute),
            Effect::Open(page) => self.turn_to(page),
            Effect::Rebind(binding) => self.listening = Some(Listening { binding, was_refused: false }),
        }
        None
    }

    fn title(&self) -> &'static str {
        match self.page {
            Page::Main => "Paused",
            Page::Keys => "Keys",
        }
    }

    fn layout(&self, ui: &Ui, count: usize) -> MenuLayout {
        let wanted_columns = match self.page {
            Page::Main => 34,
            Page::Keys => 56,
        };
        let columns = ui.columns(ui.screen().max.x).min(wanted_columns);
        let rows = ui.rows().saturating_sub(5).clamp(1, count);
        let size = TextSize { columns, rows };
        let first = (self.cursor + 1).min(count).saturating_sub(rows);
        let room = ui.dialog_room(self.title(), size);
        MenuLayout { size, room, visible: first..first + rows, row_height: ui.cell().y }
    }

    /// Follows the pointer, and takes its click.
    pub fn point(&mut self, ui: &mut Ui, situation: Situation) -> Option<Choice> {
        let mut items = self.items(situation);
        let layout = self.layout(ui, items.len());
        for index in layout.visible.clone() {
            let area = layout.area_of(index);
            if ui.pointer.moved && ui.hovers(area) && !self.is_listening() {
                self.cursor = index;
            }
            if ui.clicked(area).is_some() {
                return self.select(items.swap_remove(index).effect);
            }
        }
        None
    }

    pub fn draw(&self, ui: &mut Ui, situation: Situation) {
        let items = self.items(situation);
        let layout = self.layout(ui, items.len());
        let columns = layout.size.columns;
        let margin = Vec2::X * (ui.cell().x / 2.0);
        ui.dialog(self.title(), layout.size);
        for index in layout.visible.clone() {
            let area = layout.area_of(index);
            let is_selected = index == self.cursor;
            if is_selected {
                ui.canvas.rect(area, RAISED);
            }
            let name = clip(&items[index].name, columns.saturating_sub(11));
            let value = clip(&items[index].value, columns.saturating_sub(name.len() + 3));
            ui.text(&name, area.min + margin, if is_selected { ACCENT } else { TEXT });
            ui.aligned(&value, Vec2::new(area.max.x, area.min.y) - margin, 1.0, DIM);
        }
    }
}
