//! From keys and buttons to a game's actions.

use super::layout::KeyboardLayout;
use super::{Device, InputEvent, Keystroke};
use crate::collision::{Aabb, Vec2};
use crate::content::DIRECTIONS;
use crate::runtime::Game;
use crate::storage::Settings;
use crate::values::Place;
use crate::world::{Latch, TickInput};
use std::collections::BTreeMap;

/// A stick that is tilted less than this is at rest.
const DEAD_ZONE: f64 = 0.2;

/// The keys and buttons of one action of one player, or of one direction of an axis.
#[derive(Clone)]
pub struct Binding {
    pub action: String,
    /// What the game calls it for its players.
    pub label: Option<String>,
    pub player: usize,
    pub keys: Vec<&'static str>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// By its input bit.
    Action(usize),
    /// The same, for an action that only menus use.
    Menu(usize),
    /// One direction of an axis.
    Axis(usize, Vec2),
}

impl Binding {
    /// As settings and `--press` write it: `jump`, or `fire:2` for the second player.
    pub fn name(&self) -> String {
        if self.player == 1 { self.action.clone() } else { format!("{}:{}", self.action, self.player) }
    }

    /// As a player would say it.
    pub fn words(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.action.replace('_', " "))
    }

    /// For an action such as `left` or `move_up`: the words before the direction, and its place in [`DIRECTIONS`].
    pub fn direction(&self) -> Option<(String, usize)> {
        [self.words(), self.action.replace('_', " ")].into_iter().find_map(|words| {
            let (stem, last) = words.rsplit_once(' ').unwrap_or(("", &words));
            Some((stem.to_owned(), DIRECTIONS.iter().position(|(side, _)| *side == last)?))
        })
    }

    pub fn is_for_menus(&self) -> bool {
        matches!(self.purpose, Purpose::Menu(_))
    }

    /// The first that is on a device.
    pub fn key_on(&self, device: Device) -> Option<&'static str> {
        self.keys.iter().copied().find(|key| Device::of_key(key) == device)
    }

    fn accepts(&self, button: Button) -> bool {
        (!button.is_on_pad() || button.pad == self.player) && self.keys.contains(&button.name)
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Button {
    name: &'static str,
    pad: usize,
}

impl Button {
    fn is_on_pad(self) -> bool {
        self.pad != 0
    }
}

pub struct Axis {
    pub name: String,
    pub player: usize,
    /// 0 for the left one, and 1 for the right.
    pub stick: Option<usize>,
}

#[derive(Default)]
pub struct Controls {
    /// As the game's files list them, player by player.
    pub bindings: Vec<Binding>,
    pub layout: KeyboardLayout,
    down: Vec<Button>,
    latch: Latch,
    pub(super) axes: Vec<Axis>,
    pub(super) has_pointer: bool,
    tilts: BTreeMap<(usize, usize), Vec2>,
    pub(super) screen: Vec2,
    last_device: Device,
    /// A finger presses the left button too, which must not pass for a mouse.
    is_touched: bool,
    /// What the on-screen controls leave of the window, while they show.
    pub touch_room: Option<Aabb>,
    /// On the game's screen, once it has been anywhere.
    pub pointer: Option<Vec2>,
}

impl Controls {
    /// Takes a game's keys, except where the player has chosen others.
    pub fn bind(&mut self, game: &Game, settings: &Settings) {
        let (schema, inputs) = (&game.content.schema, &game.content.game.inputs);
        let mut placed: Vec<(Option<&Place>, Binding)> = Vec::new();
        for (bit, ((action, player), declared)) in schema.actions.iter().zip(&inputs.actions).enumerate() {
            let purpose = if declared.place.is_some() { Purpose::Action(bit) } else { Purpose::Menu(bit) };
            let label = inputs.labels.get(action).cloned();
            let binding =
                Binding { action: action.clone(), label, player: *player, keys: declared.keys.clone(), purpose };
            placed.push((declared.place.as_ref(), binding));
        }
        self.axes.clear();
        self.has_pointer = inputs.has_pointer;
        for (axis, ((name, player), declared)) in schema.axes.iter().zip(&inputs.axes).enumerate() {
            let label = inputs.labels.get(name);
            self.axes.push(Axis {
                name: label.cloned().unwrap_or_else(|| name.replace('_', " ")),
                player: *player,
                stick: declared.stick,
            });
            for ((side, way), keys) in DIRECTIONS.into_iter().zip(&declared.keys).filter(|(_, keys)| !keys.is_empty()) {
                let (action, purpose) = (format!("{name} {side}"), Purpose::Axis(axis, way));
                let label = label.map(|label| format!("{label} {side}"));
                placed.push((
                    Some(&declared.place),
                    Binding { action, label, player: *player, keys: keys.clone(), purpose },
                ));
            }
        }
        // Lua forgets the order in which a table's fields are written, so the files are asked.
        let mut find_field = game.sources().field_finder();
        let mut offset_of = |place: &Place| (place.pos.script, find_field(place.pos, &place.path));
        placed.sort_by_cached_key(|(place, binding)| (place.is_none(), binding.player, place.map(&mut offset_of)));
        self.bindings = placed.into_iter().map(|(_, binding)| binding).collect();
        for binding in &mut self.bindings {
            if let Some(chosen) = settings.keys.get(&binding.name()) {
                binding.keys = chosen.iter().filter_map(|name| self.layout.key_of_setting(name)).collect();
            }
        }
        self.screen = game.content.game.size;
        self.update_latch();
    }

    /// As the player reads them: `Space, Pad A`.
    pub fn key_list(&self, binding: &Binding) -> String {
        let label = |key: &&'static str| match Device::of_key(key) {
            Device::Pad => format!("Pad {}", self.layout.label(key)),
            _ => self.layout.label(key),
        };
        binding.keys.iter().map(label).collect::<Vec<_>>().join(", ")
    }

    pub fn player_count(&self) -> usize {
        self.bindings.iter().map(|binding| binding.player).max().unwrap_or(0)
    }

    /// As a list of keys calls an action: `Move left`, or with several players `Player 2: fire`.
    pub fn title_of(&self, binding: &Binding) -> String {
        let words = binding.words();
        if self.player_count() > 1 && !binding.is_for_menus() {
            return format!("Player {}: {words}", binding.player);
        }
        let mut letters = words.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub fn device(&self) -> Device {
        if self.touch_room.is_some() { Device::Touch } else { self.last_device }
    }

    /// Call with every event, also those that the game does not get.
    pub fn follow_device(&mut self, event: InputEvent) {
        match event {
            InputEvent::Button { name: "touch", down, .. } => {
                self.is_touched = down;
                self.last_device = Device::Touch;
            }
            InputEvent::Button { name, down: true, .. } if !self.is_touched => self.last_device = Device::of_key(name),
            InputEvent::Key(_) => self.last_device = Device::Keyboard,
            InputEvent::TouchControls(room) => {
                self.touch_room = room;
                self.last_device = Device::Keyboard;
            }
            _ => {}
        }
    }

    pub fn feed(&mut self, event: InputEvent) {
        match event {
            InputEvent::Button { name, pad, down } => self.set_down(Button { name, pad }, down),
            // A key that repeats is down, even if it went down in another window.
            InputEvent::Key(Keystroke { name, .. }) | InputEvent::Repeat(name) => {
                self.set_down(Button { name, pad: 0 }, true);
            }
            InputEvent::Stick { pad, stick, tilt } if tilt.length().is_finite() => {
                let beyond = (tilt.length() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE);
                self.tilts.insert((pad, stick), if beyond > 0.0 { tilt.unit() * beyond } else { Vec2::ZERO });
            }
            // The window will not hear of keys that come up while it is away.
            InputEvent::LostFocus => self.down.retain(|button| button.is_on_pad()),
            _ => return,
        }
        self.update_latch();
    }

    fn set_down(&mut self, button: Button, is_down: bool) {
        self.down.retain(|&held| held != button);
        if is_down {
            self.down.push(button);
        }
    }

    fn update_latch(&mut self) {
        let mut held = 0;
        for binding in self.held_bindings() {
            if let Purpose::Action(bit) | Purpose::Menu(bit) = binding.purpose {
                held |= 1 << bit;
            }
        }
        self.latch.update(held);
    }

    fn held_bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(|binding| self.down.iter().any(|&button| binding.accepts(button)))
    }

    /// A stick that is tilted counts in place of the keys, some of which it may press itself.
    fn tilt_of(&self, axis: usize) -> Vec2 {
        let of_stick = self.axes[axis].stick.and_then(|stick| self.tilts.get(&(self.axes[axis].player, stick)));
        let of_keys = self.held_bindings().fold(Vec2::ZERO, |sum, binding| match binding.purpose {
            Purpose::Axis(own, way) if own == axis => sum + way,
            _ => sum,
        });
        of_stick.copied().filter(|&tilt| tilt != Vec2::ZERO).unwrap_or(of_keys)
    }

    /// The input of the next tick.
    pub fn take_input(&mut self) -> TickInput {
        let mut input = TickInput::holding(self.latch.take());
        for axis in 0..self.axes.len() {
            input.tilt(axis, self.tilt_of(axis));
        }
        if let Some(at) = self.pointer {
            input.point(at, self.screen);
        }
        input
    }

    /// Forgets taps that were made while the game stood still.
    pub fn forget_taps(&mut self) {
        self.latch.forget_taps();
    }

    pub fn is_down(&self, name: &str) -> bool {
        self.down.iter().any(|button| button.name == name)
    }

    /// Whether the game has a use for a key.
    pub fn is_bound(&self, name: &str) -> bool {
        self.bindings.iter().any(|binding| binding.keys.contains(&name))
    }
}
