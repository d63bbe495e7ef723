//! What each page of the menu lists.

use crate::content::Conflict;
use crate::content::keys::PAD;
use crate::device::{Binding, Controls, Device};
use crate::licenses;
use crate::pack::{Packs, Sources};
use crate::screens::catalog::{Catalog, Offer, Origin};
use crate::screens::ui::wrap;
use crate::storage::{OtherProgress, Settings};
use crate::system::IS_BROWSER;
use std::path::PathBuf;

/// What the player has asked for in the menu.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
    Design,
    Quit,
    Play(PathBuf),
    SwitchMod(PathBuf),
    RemoveMod(PathBuf),
    /// After an error that these may have caused.
    GoOnWithout(Vec<PathBuf>),
    OpenModsFolder,
    Quieter(Slider),
    Louder(Slider),
    Mute,
    WholePixels,
    FullScreen,
    /// `action` is the action's name in the settings.
    Bind {
        action: String,
        keys: Vec<String>,
    },
    UsualKeys,
    /// To the progress that was kept in this file.
    GoBackTo(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slider {
    Volume,
    Music,
    Sounds,
}

/// What the menu shows.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub packs: &'a Packs,
    /// Of the game, if that has loaded.
    pub loaded: Option<(&'a Sources, &'a [Conflict])>,
    pub catalog: &'a Catalog,
    pub settings: &'a Settings,
    pub controls: &'a Controls,
    /// Whether the player has a run to lose.
    pub is_in_a_run: bool,
    pub takes_mods: bool,
    pub has_tools: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Main,
    Games,
    Mods,
    RemovableMods,
    Sound,
    Keys,
    OtherProgress,
    Licenses,
    /// The text of one, by its place among them.
    License(usize),
}

/// What selecting an item does.
#[derive(Clone)]
pub enum Effect {
    Choose(Choice),
    Volume(Slider),
    Open(Page),
    Back,
    /// Waits for a new key for the binding with this index.
    Rebind(usize),
    /// A line of text.
    None,
}

#[derive(Clone)]
pub struct Item<'a> {
    pub name: String,
    pub value: String,
    pub is_on: bool,
    pub effect: Effect,
    /// The game or the mod that it stands for.
    pub offer: Option<&'a Offer>,
}

impl<'a> Item<'a> {
    pub fn new(name: impl Into<String>, value: impl Into<String>, effect: Effect) -> Self {
        Self { name: name.into(), value: value.into(), is_on: false, effect, offer: None }
    }

    pub fn choosing(name: impl Into<String>, choice: Choice) -> Self {
        Self::new(name, "", Effect::Choose(choice))
    }

    fn opening(name: &str, page: Page) -> Self {
        Self::new(name, "", Effect::Open(page))
    }

    fn back() -> Self {
        Self::new("Back", "", Effect::Back)
    }

    fn of_pack(offer: &'a Offer, choice: fn(PathBuf) -> Choice) -> Self {
        Self { offer: Some(offer), ..Self::choosing(offer.found.title(), choice(offer.found.path.clone())) }
    }
}

/// The wait for a new key.
#[derive(Clone, Copy)]
pub struct Listening {
    pub binding: usize,
    /// Whether the last key that was offered is one that games cannot have.
    pub was_refused: bool,
}

impl Page {
    pub fn title(self) -> &'static str {
        match self {
            Self::Main => "Paused",
            Self::Games => "Moonbox",
            Self::Mods => "Mods",
            Self::RemovableMods => "Remove a mod",
            Self::Keys => "Keys",
            Self::Sound => "Sound",
            Self::OtherProgress => "Other progress",
            Self::Licenses | Self::License(_) => "Licences",
        }
    }
}

/// What ends a run comes last, far from where a hasty hand lands.
pub fn main(situation: Situation<'_>, has_other_progress: bool) -> Vec<Item<'_>> {
    let Situation { packs, catalog, settings, controls, takes_mods, has_tools, .. } = situation;
    let has_keys = controls.device() != Device::Touch;

    let mods_on = catalog.mods.iter().filter(|offer| packs.mods.contains(&offer.found.path)).count();
    let mods_on = if mods_on == 0 { String::new() } else { format!("{mods_on} on") };
    let picture = if settings.whole_pixels { "whole pixels" } else { "fills window" };
    let all = [
        (true, Item::choosing("Resume", Choice::Resume)),
        (true, volume(settings)),
        (true, Item::opening("Music and sounds", Page::Sound)),
        (takes_mods, Item::new("Mods", mods_on, Effect::Open(Page::Mods))),
        (!catalog.is_exported, Item::opening("Games", Page::Games)),
        (has_tools, Item::new("Design mode", if has_keys { "` or F2" } else { "" }, Effect::Choose(Choice::Design))),
        (true, Item::choosing("Full screen", Choice::FullScreen)),
        (has_keys, Item::new("Picture", picture, Effect::Choose(Choice::WholePixels))),
        (has_keys, Item::opening("Keys", Page::Keys)),
        (has_other_progress, Item::opening("Other progress", Page::OtherProgress)),
        (catalog.is_exported, Item::opening("Licences", Page::Licenses)),
        (true, Item::choosing("Restart", Choice::Restart)),
        (!IS_BROWSER, Item::choosing("Quit", Choice::Quit)),
    ];
    all.into_iter().filter_map(|(is_offered, item)| is_offered.then_some(item)).collect()
}

fn volume(settings: &Settings) -> Item<'static> {
    let value = if settings.muted { "muted".to_owned() } else { format!("{}%", settings.volume) };
    Item::new("Volume", value, Effect::Volume(Slider::Volume))
}

pub fn sound(settings: &Settings) -> Vec<Item<'static>> {
    let slider = |name, percent: u8, slider| Item::new(name, format!("{percent}%"), Effect::Volume(slider));
    vec![
        volume(settings),
        slider("Music", settings.music_volume, Slider::Music),
        slider("Sounds", settings.sound_volume, Slider::Sounds),
        Item::back(),
    ]
}

pub fn games(Situation { catalog, .. }: Situation<'_>) -> Vec<Item<'_>> {
    catalog.games.iter().map(|offer| Item::of_pack(offer, Choice::Play)).collect()
}

pub fn mods(situation @ Situation { packs, catalog, .. }: Situation<'_>) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    for offer in &catalog.mods {
        let is_on = packs.mods.contains(&offer.found.path);
        let value = if is_on { "on" } else { "off" }.to_owned();
        items.push(Item { value, is_on, ..Item::of_pack(offer, Choice::SwitchMod) });
    }
    if catalog.storage.mods_folder().is_some() {
        items.push(Item::choosing("Open the mods folder", Choice::OpenModsFolder));
    }
    if removable_mods(situation).len() > 1 {
        items.push(Item::opening("Remove a mod", Page::RemovableMods));
    }
    items.push(Item::back());
    items
}

pub fn removable_mods(Situation { catalog, .. }: Situation<'_>) -> Vec<Item<'_>> {
    let kept = catalog.mods.iter().filter(|offer| offer.origin == Origin::Kept);
    kept.map(|offer| Item::of_pack(offer, Choice::RemoveMod)).chain([Item::back()]).collect()
}

pub fn other_progress(all: &[OtherProgress]) -> Vec<Item<'static>> {
    let item = |(number, other): (u32, &OtherProgress)| {
        Item::new(
            format!("Go to {number}"),
            &other.differences,
            Effect::Choose(Choice::GoBackTo(other.file_name.clone())),
        )
    };
    (1..).zip(all).map(item).chain([Item::back()]).collect()
}

/// Another action that has one of the keys of `binding`. Each player has a pad of their own, but they share the keyboard.
fn sharing_a_key<'a>(binding: &Binding, controls: &'a Controls) -> Option<&'a Binding> {
    let shares = |other: &Binding| {
        let has_a_key = binding.keys.iter().any(|key| !PAD.contains(key) && other.keys.contains(key));
        has_a_key && binding.is_for_menus() == other.is_for_menus()
    };
    controls.bindings.iter().find(|other| other.name() != binding.name() && shares(other))
}

pub fn keys(controls: &Controls, listening: Option<Listening>) -> Vec<Item<'static>> {
    let mut items = Vec::new();
    // A click on an item is nothing that a key could do.
    for (index, binding) in controls.bindings.iter().enumerate().filter(|(_, binding)| binding.action != "menu_click") {
        let value = match (listening.filter(|listening| listening.binding == index), sharing_a_key(binding, controls)) {
            (Some(Listening { was_refused: true, .. }), _) => "Moonbox needs that key; try another".to_owned(),
            (Some(_), _) => "press a key or click, or Esc".to_owned(),
            (None, Some(other)) => format!("{} (also {})", controls.key_list(binding), controls.title_of(other)),
            (None, None) => controls.key_list(binding),
        };
        items.push(Item::new(controls.title_of(binding), value, Effect::Rebind(index)));
    }
    items.extend([Item::choosing("The game's own keys", Choice::UsualKeys), Item::back()]);
    items
}

pub fn licenses() -> Vec<Item<'static>> {
    let notices =
        licenses::notices().enumerate().map(|(index, notice)| Item::opening(notice.title, Page::License(index)));
    [Item::back()].into_iter().chain(notices).collect()
}

pub fn license(index: usize, columns: usize) -> Vec<Item<'static>> {
    let text = licenses::notices().nth(index).map_or("", |notice| notice.text);
    let lines = wrap(text, columns).into_iter().map(|line| Item::new(line, "", Effect::None));
    [Item::back()].into_iter().chain(lines).collect()
}
