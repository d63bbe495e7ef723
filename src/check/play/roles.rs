//! What part a type plays in a game, as far as the declarations tell.

use crate::content::{Content, Field, NONE, Role};

/// The types that come with a type: a formation's members, or else the type itself.
pub fn brought_by(content: &Content, kind: usize) -> Vec<usize> {
    match &content.kinds[kind].formation {
        Some(formation) => formation.members.iter().map(|member| member.kind).collect(),
        None => vec![kind],
    }
}

/// The formations that have a type among their members.
pub fn formations_with(content: &Content, kind: usize) -> impl Iterator<Item = usize> {
    content.formations().iter().copied().filter(move |&formation| brought_by(content, formation).contains(&kind))
}

/// The types that some `collide` pairs with a type.
pub fn partners(content: &Content, kind: usize) -> impl Iterator<Item = usize> {
    let sides = content.pairs.iter().flat_map(|pair| [(&pair.a[..], pair.other()), (pair.other(), &pair.a[..])]);
    sides.filter(move |(own, _)| own.contains(&kind)).flat_map(|(_, others)| others.iter().copied())
}

pub fn collides(content: &Content, kind: usize) -> bool {
    partners(content, kind).next().is_some()
}

pub fn meets_a_player(content: &Content, kind: usize) -> bool {
    partners(content, kind).any(|other| content.players().contains(&other))
}

/// Whether a type is there to hurt a player. The player's own bullets are hazards too, but meet only others.
pub fn is_harmful(content: &Content, kind: usize) -> bool {
    let does_damage = content.schema.kinds[kind].defaults[Field::Damage as usize] != NONE;
    match content.kinds[kind].role {
        Role::Hazard => meets_a_player(content, kind) || !collides(content, kind) || content.players().is_empty(),
        Role::None => does_damage && meets_a_player(content, kind),
        Role::Player | Role::Pickup => false,
    }
}

/// Whether a type, or one that it brings, may bear on survival.
pub fn is_in_play(content: &Content, kind: usize) -> bool {
    brought_by(content, kind).into_iter().any(|kind| collides(content, kind) || is_harmful(content, kind))
}

/// Whether a type is in play, and more than pickups.
pub fn is_obstacle(content: &Content, kind: usize) -> bool {
    brought_by(content, kind).into_iter().any(|kind| is_in_play(content, kind) && !content.pickups().contains(&kind))
}

pub fn has_rule(content: &Content, kind: usize) -> bool {
    content.spawners.iter().flat_map(|spawner| &spawner.rules).any(|rule| rule.kind == kind)
}

pub fn is_on_a_map(content: &Content, kind: usize) -> bool {
    content.maps.all.iter().flat_map(|map| &map.spawns.members).any(|member| member.kind == kind)
}
