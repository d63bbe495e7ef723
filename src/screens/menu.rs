//! The pause menu: games, mods, volume, keys, other progress and licences.

use super::catalog::short_name;
use super::ui::{ACCENT, DIM, GOOD, RAISED, TEXT, TextSize, clip, length, wrap};
use super::{Catalog, ListArea, Scroll, Ui};
use crate::collision::{Aabb, Vec2};
use crate::content::keys::{self, PAD};
use crate::device::{Binding, Controls, Purpose};
use crate::licenses;
use crate::pack::Packs;
use crate::storage::{OtherProgress, Settings};
use crate::system::IS_BROWSER;
use std::ops::Range;

const LICENSE_COLUMNS: usize = 84;

/// What the player has asked for in the menu.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
    Design,
    Quit,
    Play(Box<Packs>),
    Quieter,
    Louder,
    Mute,
    WholePixels,
    /// `action` is the action's name in the settings.
    Bind {
        action: String,
        keys: Vec<String>,
    },
    UsualKeys,
    /// To the progress that was kept in this file.
    GoBackTo(String),
}

/// What the menu shows.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub packs: &'a Packs,
    /// The name of the game's pack, if that has loaded.
    pub game: Option<&'a str>,
    pub settings: &'a Settings,
    pub controls: &'a Controls,
    /// An exported game offers no other game, and its mods are always on.
    pub is_exported: bool,
    pub has_tools: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Main,
    Mods,
    Keys,
    OtherProgress,
    Licenses,
    /// The text of one, by its place among them.
    License(usize),
}

/// What selecting an item does.
enum Effect {
    Choose(Choice),
    Volume,
    Open(Page),
    /// Waits for a new key for the binding with this index.
    Rebind(usize),
    /// A line of text.
    None,
}

struct Item {
    name: String,
    value: String,
    is_on: bool,
    effect: Effect,
}

impl Item {
    fn new(name: impl Into<String>, value: impl Into<String>, effect: Effect) -> Self {
        Self { name: name.into(), value: value.into(), is_on: false, effect }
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
    list: ListArea,
    /// The items that there is room for.
    visible: Range<usize>,
    row_height: f64,
}

impl MenuLayout {
    fn area_of(&self, item: usize) -> Aabb {
        let room = self.list.room;
        let top = room.min.y + (item - self.visible.start) as f64 * self.row_height;
        // A little less than a row, so that no point is in two items.
        Aabb::new(room.min.x, top, room.size().x, self.row_height - 0.01)
    }
}

pub struct Menu {
    page: Page,
    cursor: usize,
    scroll: Scroll,
    /// Whether a key has been pressed, after which the list scrolls to the cursor.
    shows_cursor_next: bool,
    listening: Option<Listening>,
    other_progress: Vec<OtherProgress>,
    /// How many characters of a line of text there is room for.
    text_columns: usize,
    pub catalog: Catalog,
}

/// Another action that has one of the keys of `binding`. Each player has a pad of their own, but they share the keyboard.
fn sharing_a_key<'a>(binding: &Binding, controls: &'a Controls) -> Option<&'a Binding> {
    let is_for_menus = |binding: &Binding| matches!(binding.purpose, Purpose::Menu(_));
    let shares = |other: &Binding| {
        let has_a_key = binding.keys.iter().any(|key| !PAD.contains(key) && other.keys.contains(key));
        has_a_key && is_for_menus(binding) == is_for_menus(other)
    };
    controls.bindings.iter().find(|other| other.name() != binding.name() && shares(other))
}

fn license_items() -> Vec<Item> {
    let mut items = vec![Item::new("Back", "", Effect::Open(Page::Main))];
    for (index, notice) in licenses::notices().enumerate() {
        items.push(Item::new(notice.title, "", Effect::Open(Page::License(index))));
    }
    items
}

fn license_lines(index: usize, columns: usize) -> Vec<Item> {
    let text = licenses::notices().nth(index).map_or("", |notice| notice.text);
    let mut items = vec![Item::new("Back", "", Effect::Open(Page::Licenses))];
    items.extend(wrap(text, columns).into_iter().map(|line| Item::new(line, "", Effect::None)));
    items
}

impl Menu {
    pub fn new(catalog: Catalog) -> Self {
        Self {
            page: Page::Main,
            cursor: 0,
            scroll: Scroll::default(),
            shows_cursor_next: false,
            listening: None,
            other_progress: Vec::new(),
            text_columns: LICENSE_COLUMNS,
            catalog,
        }
    }

    pub fn open(&mut self, playing: &Packs, other_progress: Vec<OtherProgress>) {
        self.other_progress = other_progress;
        self.catalog.look_for_mods(&playing.game);
        self.turn_to(Page::Main);
    }

    fn turn_to(&mut self, page: Page) {
        self.page = page;
        self.cursor = 0;
        self.scroll = Scroll::default();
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
            Page::Mods => self.mod_items(situation),
            Page::Keys => self.key_items(situation.controls),
            Page::OtherProgress => self.progress_items(),
            Page::Licenses => license_items(),
            Page::License(index) => license_lines(index, self.text_columns),
        }
    }

    fn pack_items(&self, packs: &Packs) -> Vec<Item> {
        let mut items = Vec::new();
        for other in self.catalog.games() {
            let name = format!("Play {}", other.game.display());
            items.push(if other.game == packs.game {
                Item::new(name, "playing", Effect::Choose(Choice::Resume))
            } else {
                Item::new(name, "", Effect::Choose(Choice::Play(other.into())))
            });
        }
        let mods_on = if packs.mods.is_empty() { String::new() } else { format!("{} on", packs.mods.len()) };
        items.push(Item::new("Mods", mods_on, Effect::Open(Page::Mods)));
        items
    }

    fn main_items(&self, Situation { packs, settings, is_exported, has_tools, .. }: Situation) -> Vec<Item> {
        let mut items = vec![
            Item::new("Resume", "", Effect::Choose(Choice::Resume)),
            Item::new("Restart", "", Effect::Choose(Choice::Restart)),
        ];
        if !self.other_progress.is_empty() {
            items.push(Item::new("Other progress", "", Effect::Open(Page::OtherProgress)));
        }
        if !is_exported {
            items.extend(self.pack_items(packs));
        }
        if has_tools {
            items.push(Item::new("Design mode", "` or F2", Effect::Choose(Choice::Design)));
        }
        let volume = if settings.muted { "< muted >".to_owned() } else { format!("< {}% >", settings.volume) };
        items.push(Item::new("Volume", volume, Effect::Volume));
        let picture = if settings.whole_pixels { "whole pixels" } else { "fills window" };
        items.push(Item::new("Picture", picture, Effect::Choose(Choice::WholePixels)));
        items.push(Item::new("Keys", "", Effect::Open(Page::Keys)));
        if is_exported {
            items.push(Item::new("Licences", "", Effect::Open(Page::Licenses)));
        }
        if !IS_BROWSER {
            items.push(Item::new("Quit", "", Effect::Choose(Choice::Quit)));
        }
        items
    }

    fn mod_items(&self, Situation { packs, game, .. }: Situation) -> Vec<Item> {
        // A broken mod keeps the game from loading, and the list is needed most then.
        let game = game.map_or_else(|| short_name(&packs.game), str::to_owned);
        let mut items = Vec::new();
        for offered in self.catalog.mods(packs, &game) {
            let value = format!("{}  {:>3}", offered.origin, if offered.is_on { "on" } else { "off" });
            let effect = Effect::Choose(Choice::Play(offered.switched.into()));
            items.push(Item { name: offered.name, value, is_on: offered.is_on, effect });
        }
        items.push(Item::new("Back", "", Effect::Open(Page::Main)));
        items
    }

    fn progress_items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for (number, other) in (1..).zip(&self.other_progress) {
            let effect = Effect::Choose(Choice::GoBackTo(other.file_name.clone()));
            items.push(Item::new(format!("Go to {number}"), &other.differences, effect));
        }
        items.push(Item::new("Back", "", Effect::Open(Page::Main)));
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
        self.shows_cursor_next = true;
        let is_on_volume = matches!(effect, Effect::Volume);
        match key {
            "up" | "pad_up" => self.cursor = (self.cursor + count - 1) % count,
            "down" | "pad_down" => self.cursor = (self.cursor + 1) % count,
            "left" | "pad_left" if is_on_volume => return Some(Choice::Quieter),
            "right" | "pad_right" if is_on_volume => return Some(Choice::Louder),
            "enter" | "kp_enter" | "space" | "pad_a" => return self.select(effect),
            "escape" | "p" | "pad_b" | "pad_start" => match self.page {
                Page::Main => return Some(Choice::Resume),
                Page::License(index) => {
                    self.turn_to(Page::Licenses);
                    self.cursor = index + 1;
                }
                _ => self.turn_to(Page::Main),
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
            Effect::None => {}
            Effect::Open(page) => self.turn_to(page),
            Effect::Rebind(binding) => self.listening = Some(Listening { binding, was_refused: false }),
        }
        None
    }

    fn title(&self) -> &'static str {
        match self.page {
            Page::Main => "Paused",
            Page::Mods => "Mods",
            Page::Keys => "Keys",
            Page::OtherProgress => "Other progress",
            Page::Licenses | Page::License(_) => "Licences",
        }
    }

    /// A line under the items.
    fn hint(&self) -> Option<&'static str> {
        match self.page {
            Page::Mods => Some("Put your own in a folder named `mods`."),
            Page::OtherProgress => Some("The progress that you leave is kept here too."),
            _ => None,
        }
    }

    fn layout(&self, ui: &Ui, count: usize) -> MenuLayout {
        let wanted_columns = match self.page {
            Page::Main => 34,
            Page::Mods => 44,
            Page::Keys | Page::OtherProgress | Page::Licenses => 56,
            Page::License(_) => LICENSE_COLUMNS,
        };
        let columns = ui.columns(ui.screen().max.x).min(wanted_columns);
        let hint_rows = if self.hint().is_some() { 2 } else { 0 };
        let fitting = ui.rows().saturating_sub(5 + hint_rows).clamp(1, count);
        let size = TextSize { columns, rows: fitting + hint_rows };
        let mut room = ui.dialog_room(self.title(), size);
        room.max.y -= hint_rows as f64 * ui.cell().y;
        let list = ListArea { room, fitting, count };
        MenuLayout { size, list, visible: self.scroll.visible(list), row_height: ui.cell().y }
    }

    /// Follows the pointer, and takes its click.
    pub fn point(&mut self, ui: &mut Ui, situation: Situation) -> Option<Choice> {
        self.text_columns = ui.columns(ui.screen().max.x).clamp(8, LICENSE_COLUMNS) - 1;
        let mut items = self.items(situation);
        let list = self.layout(ui, items.len()).list;
        if std::mem::take(&mut self.shows_cursor_next) {
            self.scroll.reveal(list, self.cursor);
        }
        self.scroll.operate(ui, list);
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
        let room = ui.dialog(self.title(), layout.size);
        self.scroll.draw(ui, layout.list);
        if let Some(hint) = self.hint() {
            ui.aligned(&clip(hint, columns), Vec2::new(room.center().x, room.max.y - ui.cell().y), 0.5, DIM);
        }
        for index in layout.visible.clone() {
            let area = layout.area_of(index);
            let is_selected = index == self.cursor;
            if is_selected {
                ui.canvas.rect(area, RAISED);
            }
            let kept_for_value = match self.page {
                Page::Mods => length(&items[index].value) + 3,
                Page::Licenses | Page::License(_) => 1,
                _ => 11,
            };
            let name = clip(&items[index].name, columns.saturating_sub(kept_for_value));
            let value = clip(&items[index].value, columns.saturating_sub(length(&name) + 3));
            ui.text(&name, area.min + margin, if is_selected { ACCENT } else { TEXT });
            ui.aligned(
                &value,
                Vec2::new(area.max.x, area.min.y) - margin,
                1.0,
                if items[index].is_on { GOOD } else { DIM },
            );
        }
    }
}
