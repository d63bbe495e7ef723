//! What a game takes from its players: actions, axes, the pointer, and the keys of its menus.

use super::problems::Fields;
use super::{Schema, keys};
use crate::collision::Vec2;
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::values::{Checked, Data, Place, Scalar};
use std::collections::BTreeMap;

const LONGEST_LABEL: usize = 40;
pub const AXIS_FIELDS: [&str; 2] = ["keys", "stick"];
/// In the order of an axis's `keys`.
pub const DIRECTIONS: [(&str, Vec2); 4] = [
    ("left", Vec2::new(-1.0, 0.0)),
    ("right", Vec2::new(1.0, 0.0)),
    ("up", Vec2::new(0.0, -1.0)),
    ("down", Vec2::new(0.0, 1.0)),
];

/// The actions that a game with a menu gets, with the keys that they have unless it declares them. It gets the
/// last two only if an item takes those.
const MENU_ACTIONS: [(&str, &[&str]); 6] = [
    ("menu_up", &["up", "w", "pad_up"]),
    ("menu_down", &["down", "s", "pad_down"]),
    ("menu_select", &["enter", "kp_enter", "space", "pad_a"]),
    ("menu_click", &["mouse_left", "touch"]),
    ("menu_left", &["left", "a", "pad_left"]),
    ("menu_right", &["right", "d", "pad_right"]),
];

#[derive(Default)]
pub struct Inputs {
    /// By input bit.
    pub actions: Vec<ActionDef>,
    pub axes: Vec<AxisDef>,
    /// Whether scripts may ask for the pointer. A menu follows it in any case.
    pub has_pointer: bool,
    pub menu: MenuButtons,
    /// What players see in place of the names of actions and axes.
    pub labels: BTreeMap<String, String>,
}

pub struct ActionDef {
    pub keys: Vec<&'static str>,
    /// `None` for an action that only menus use.
    pub place: Option<Place>,
}

#[derive(Clone)]
pub struct AxisDef {
    /// In the order of [`DIRECTIONS`].
    pub keys: [Vec<&'static str>; 4],
    /// 0 for the left one, and 1 for the right.
    pub stick: Option<usize>,
    pub place: Place,
}

/// An input bit each.
#[derive(Clone, Copy, Default)]
pub struct MenuButtons {
    pub up: u64,
    pub down: u64,
    pub left: u64,
    pub right: u64,
    pub select: u64,
    pub click: u64,
    /// The bits of all other actions that are declared with a key of `select` or `click`.
    pub sharing_a_key: u64,
}

impl Inputs {
    /// Adds the names to the schema.
    pub fn read(fields: &Fields, menus: &[&Data], schema: &mut Schema) -> Self {
        let has_menus = !menus.is_empty();
        let mut inputs = Self { has_pointer: fields.flag("pointer") == Some(true), ..Self::default() };
        fields.problems.ok(inputs.read_actions(fields, schema));
        fields.read("axes", |axes| inputs.read_axes(axes, fields, schema));
        if has_menus {
            fields.problems.ok(inputs.add_menu_actions(fields.whole, menus, schema));
        }
        inputs.labels = fields.read("labels", |labels| read_labels(labels, schema)).unwrap_or_default();
        schema.follows_pointer = inputs.has_pointer || has_menus;
        inputs
    }

    fn read_actions(&mut self, fields: &Fields, schema: &mut Schema) -> Checked<()> {
        let players = fields.get("players").map(Data::list).transpose()?.unwrap_or_default();
        // `actions` are the first player's, so that a patch can add one whichever form the game used.
        let first_players = fields.get("actions").map(|actions| (1, actions));
        for (player, actions) in (1..).zip(players).chain(first_players) {
            for (name, data) in actions.entries()?.into_iter().filter(|(_, data)| !data.is_false()) {
                let action = ActionDef { keys: read_keys(data, fields)?, place: Some(data.place.clone()) };
                match schema.action_bit(name, player) {
                    Some(bit) => self.actions[bit] = action,
                    None => _ = self.add_action((name, player), action, data, schema)?,
                }
            }
        }
        Ok(())
    }

    fn add_action(&mut self, name: (&str, usize), action: ActionDef, at: &Data, schema: &mut Schema) -> Checked<usize> {
        if self.actions.len() == limits::ACTIONS {
            return Err(at.problem(Fault::past_limit(format!("a game may have at most {} actions", limits::ACTIONS))));
        }
        schema.actions.push((name.0.to_owned(), name.1));
        self.actions.push(action);
        Ok(self.actions.len() - 1)
    }

    fn add_menu_actions(&mut self, game: &Data, menus: &[&Data], schema: &mut Schema) -> Checked<()> {
        let mut buttons = [0; MENU_ACTIONS.len()];
        let count = if menus.iter().any(|it| super::menu::goes_sideways(it)) { 6 } else { 4 };
        for (button, (name, keys)) in buttons.iter_mut().zip(MENU_ACTIONS).take(count) {
            let bit = match schema.action_bit(name, 1) {
                Some(bit) => bit,
                None => self.add_action((name, 1), ActionDef { keys: keys.to_vec(), place: None }, game, schema)?,
            };
            *button = 1 << bit;
        }
        let [up, down, select, click, left, right] = buttons;
        let sharing_a_key = self.actions_with_a_key_of(select | click) & !(up | down | select | click);
        self.menu = MenuButtons { up, down, left, right, select, click, sharing_a_key };
        Ok(())
    }

    /// Takes and gives input bits.
    fn actions_with_a_key_of(&self, buttons: u64) -> u64 {
        let with_bits = || self.actions.iter().enumerate().map(|(index, action)| (1 << index, &action.keys));
        let wanted: Vec<_> = with_bits().filter(|(bit, _)| buttons & bit != 0).flat_map(|(_, keys)| keys).collect();
        let sharing = with_bits().filter(|(_, keys)| keys.iter().any(|key| wanted.contains(&key)));
        sharing.map(|(bit, _)| bit).sum()
    }

    /// A list has the axes of each player. Otherwise the keys are the first player's, and all have the sticks.
    fn read_axes(&mut self, data: &Data, fields: &Fields, schema: &mut Schema) -> Checked<()> {
        let is_by_player = !data.table()?.list.is_empty();
        let tables = if is_by_player { data.list()? } else { std::slice::from_ref(data) };
        let players = fields.get("players").and_then(Data::as_table).map_or(1, |players| players.list.len());
        for (player, axes) in (1..).zip(tables) {
            for (name, data) in axes.entries()?.into_iter().filter(|(_, data)| !data.is_false()) {
                let axis = read_axis(&fields.problems.fields(data, &AXIS_FIELDS))?;
                let stick_only = AxisDef { keys: Default::default(), ..axis.clone() };
                schema.axes.push((name.to_owned(), player));
                self.axes.push(axis);
                for other in (2..=players).filter(|_| !is_by_player && stick_only.stick.is_some()) {
                    schema.axes.push((name.to_owned(), other));
                    self.axes.push(stick_only.clone());
                }
                if self.axes.len() > limits::AXES {
                    let message = format!("all players together may have at most {} axes", limits::AXES);
                    return Err(data.problem(Fault::past_limit(message)));
                }
            }
        }
        Ok(())
    }
}

fn read_labels(labels: &Data, schema: &Schema) -> Checked<BTreeMap<String, String>> {
    let known: Vec<&String> = schema.actions.iter().chain(&schema.axes).map(|(name, _)| name).collect();
    let read = |(name, label): (&str, &Data)| {
        label.read(|_, _| Scalar::Text(name).one_of("action or axis", &known))?;
        Ok((name.to_owned(), shorten(&label.text()?.replace(char::is_control, " "), LONGEST_LABEL)))
    };
    labels.entries()?.into_iter().filter(|(_, label)| !label.is_false()).map(read).collect()
}

fn read_keys(data: &Data, fields: &Fields) -> Checked<Vec<&'static str>> {
    let key = |item: &Data| fields.problems.ok(item.read(|value, name| keys::named(value.text(name)?)));
    Ok(data.items()?.iter().filter_map(key).collect())
}

fn read_axis(fields: &Fields) -> Checked<AxisDef> {
    let stick = fields.read("stick", |data| data.one_of("stick", &["left", "right"]));
    let mut axis = AxisDef { keys: Default::default(), stick, place: fields.whole.place.clone() };
    if let Some(keys) = fields.get("keys") {
        let directions = keys.list().ok().filter(|list| list.len() == DIRECTIONS.len());
        let directions = directions.ok_or_else(|| keys.error("`keys` must be four: left, right, up and down"))?;
        for (bound, data) in axis.keys.iter_mut().zip(directions) {
            *bound = read_keys(data, fields)?;
        }
    } else if fields.get("stick").is_none() {
        return Err(fields.whole.error("an axis needs `keys`, a `stick`, or both"));
    }
    Ok(axis)
}
