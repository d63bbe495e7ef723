//! Which layers there are, and what part each plays for the tools.

use super::problems::{Fields, Problems};
use super::sprite::intern;
use crate::fault::{Fault, nearest};
use crate::values::Data;

/// The layers that always exist, each with a declaring function of its name.
pub const LAYERS: [&str; 5] = ["player", "obstacle", "enemy", "bullet", "pickup"];

/// This layer exists too, unless a type has its name.
const SOLID: &str = "solid";

/// What F4, the design tools and `check` take a layer's entities for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Player,
    Hazard,
    Pickup,
    None,
}

impl Role {
    const ALL: [Self; 4] = [Self::Player, Self::Hazard, Self::Pickup, Self::None];
    const NAMES: [&str; 4] = ["player", "hazard", "pickup", "none"];

    /// The role of a layer that the game's `roles` do not name.
    fn usual(layer: &str) -> Self {
        match layer {
            "player" => Self::Player,
            "pickup" => Self::Pickup,
            _ if ["obstacle", "enemy", "bullet"].iter().any(|word| layer.contains(word)) => Self::Hazard,
            _ => Self::None,
        }
    }
}

/// The values that name a layer, by what they do with it.
pub struct LayerUses<'d> {
    /// In the game's `layers`.
    pub listed: &'d [Data],
    /// As some type's `layer`.
    pub joined: Vec<&'d Data>,
    /// By a spawner or by `collide`.
    pub referred: Vec<&'d Data>,
}

/// Using a layer creates it. One that nothing else mentions and that is a slip away from another is a typo.
pub fn find(uses: &LayerUses, types: &[(&str, &Data)], problems: &Problems) -> Vec<String> {
    let mentioned = uses.referred.iter().copied().chain(uses.listed).filter_map(|data| data.text().ok());
    let meant: Vec<&str> = LAYERS.into_iter().chain(mentioned).collect();
    let mut layers = LAYERS.map(str::to_owned).to_vec();
    for data in uses.listed.iter().chain(uses.joined.iter().copied()) {
        let Some(name) = problems.ok(data.text()) else { continue };
        if let Some(close) = slip_for(name, &meant) {
            let help = format!("did you mean `{close}`? If not, list it in the game's `layers`");
            problems.add(data.problem(Fault::new(format!("unknown layer `{name}`")).about(name).with_help(help)));
        }
        intern(&mut layers, name);
    }
    for (name, data) in types.iter().filter(|(name, _)| layers.iter().any(|layer| layer == name)) {
        let help = "types and layers share their names; give the type another".to_owned();
        let fault = Fault::new(format!("`{name}` is already the name of a layer"));
        problems.add(data.problem(fault.about(name).with_help(help)));
    }
    if types.iter().all(|&(name, _)| name != SOLID) {
        intern(&mut layers, SOLID);
    }
    layers
}

fn slip_for<'a>(name: &str, meant: &[&'a str]) -> Option<&'a str> {
    if meant.contains(&name) || name == SOLID {
        return None;
    }
    let close = *nearest(name, meant)?;
    let distance = strsim::damerau_levenshtein(&name.to_lowercase(), close);
    (distance <= 1 + name.len() / 8).then_some(close)
}

/// The role of each layer, from the game's `roles`.
pub fn read_roles(game: &Fields, layers: &[String]) -> Vec<Role> {
    let mut roles: Vec<Role> = layers.iter().map(|layer| Role::usual(layer)).collect();
    for (name, data) in game.read("roles", Data::entries).unwrap_or_default() {
        if data.is_false() {
            continue;
        }
        let layer = game.problems.ok(data.read(|_, _| crate::values::Scalar::Text(name).one_of("layer", layers)));
        let role = game.problems.ok(data.one_of("role", &Role::NAMES));
        if let (Some(layer), Some(role)) = (layer, role) {
            roles[layer] = Role::ALL[role];
        }
    }
    roles
}
