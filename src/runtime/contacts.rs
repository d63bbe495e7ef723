//! Delivers the tick's contacts: `before`, damage, `on_hit`, deaths.

use super::Game;
use crate::content::{Callback, Content, Field, Hook, NONE};
use crate::fault::Fault;
use crate::limits;
use crate::script::{Arg, Script, Seen};
use crate::world::{Detector, Handle, Hit, Overload, Reason, World};

pub fn run(script: &Script, content: &Content, detector: &mut Detector) -> Result<(), Fault> {
    script.forget_halted();
    let found = detector.find(&mut script.world_mut(), content, script.expired());
    found.map_err(|Overload(pair)| overload(script, content, pair))?;
    if !detector.hits.is_empty() {
        script.world_mut().touching.sort_unstable();
    }
    let (mut dropped, mut cancelled) = (Vec::new(), Vec::new());
    for hit in &detector.hits {
        let world = script.world();
        let is_in_play = |(handle, row): (Handle, usize)| {
            world.tables[handle.kind()].is_alive(row)
                && !script.is_halted(handle)
                && !world.is_orphan(handle.kind(), row)
        };
        if !sides(hit).into_iter().all(is_in_play)
            || (world.globals.unhurtable && would_hurt_a_player(&world, content, hit))
        {
            dropped.push(hit.entities());
            continue;
        }
        let began = world.touching.binary_search(&hit.entities()).is_err();
        let is_first = began || world.cancelled.binary_search(&hit.entities()).is_ok();
        drop(world);
        let seen = detector.detail(hit).map(|detail| Seen {
            contact: detail.contact,
            tags: [0, 1].map(|side| detail.tags[side].as_deref()),
            began,
            thin: detail.thin,
        });
        if is_allowed(script, content, hit, seen)? {
            deliver(script, content, hit, is_first, seen.map(|seen| Seen { began: is_first, ..seen }))?;
        } else if is_first {
            cancelled.push(hit.entities());
        }
    }
    // A contact that never came must count as beginning when it does come.
    if !dropped.is_empty() {
        dropped.sort_unstable();
        detector.touching.retain(|pair| dropped.binary_search(pair).is_err());
    }
    let mut world = script.world_mut();
    world.globals.contacts += detector.touching.len() as u64;
    std::mem::swap(&mut world.touching, &mut detector.touching);
    cancelled.sort_unstable();
    world.cancelled = cancelled;
    // A callback may have moved or removed a parent.
    if !detector.hits.is_empty() {
        world.follow_parents(content);
    }
    Ok(())
}

fn sides(hit: &Hit) -> [(Handle, usize); 2] {
    [(hit.a, hit.rows[0] as usize), (hit.b, hit.rows[1] as usize)]
}

/// Calls a hook with the two in its own order.
fn ask(
    script: &Script,
    hit: &Hit,
    seen: Option<Seen>,
    &(callback, swapped): &(Callback, bool),
) -> Result<Option<bool>, Fault> {
    let Some(seen) = seen else { return Ok(None) };
    let (own, other, seen) = if swapped { (hit.b, hit.a, seen.flipped()) } else { (hit.a, hit.b, seen) };
    script.ask(callback, &[Arg::Entity(own), Arg::Entity(other), Arg::World, Arg::Contact(&seen)])
}

fn is_allowed(script: &Script, content: &Content, hit: &Hit, seen: Option<Seen>) -> Result<bool, Fault> {
    for hook in &content.pairs[hit.pair as usize].before {
        if ask(script, hit, seen, hook)? == Some(false) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn deliver(script: &Script, content: &Content, hit: &Hit, began: bool, seen: Option<Seen>) -> Result<(), Fault> {
    let (pair, call) = (&content.pairs[hit.pair as usize], |hook: &(Callback, bool)| ask(script, hit, seen, hook));
    let [a, b] = sides(hit);
    let spent = [(a, b), (b, a)]
        .map(|(attacker, victim)| strike(&mut script.world_mut(), attacker, victim, began).then_some(attacker));
    pair.on_hit.iter().try_for_each(|hook| call(hook).map(drop))?;
    for (handle, swapped) in
        if hit.a < hit.b { [(hit.a, false), (hit.b, true)] } else { [(hit.b, true), (hit.a, false)] }
    {
        content.kinds[handle.kind()]
            .hooks(Hook::Hit)
            .iter()
            .try_for_each(|&callback| call(&(callback, swapped)).map(drop))?;
    }
    Game::finish_deaths(script, content, Some((hit.a, hit.b)))?;
    spent
        .into_iter()
        .flatten()
        .for_each(|(handle, row)| script.world_mut().remove(content, handle.kind(), row, Reason::Spent));
    Ok(())
}

/// Says whether the attacker is spent.
fn strike(
    world: &mut World,
    (attacker, row): (Handle, usize),
    (victim, victim_row): (Handle, usize),
    began: bool,
) -> bool {
    let table = &world.tables[attacker.kind()];
    let (damage, pierces) = (table.get(Field::Damage, row), table.get(Field::Pierce, row) != 0.0);
    if damage == NONE || (pierces && !began) {
        return false;
    }
    let table = &mut world.tables[victim.kind()];
    let left = table.get(Field::Hp, victim_row) - damage;
    table.set(Field::Hp, victim_row, left);
    if left <= 0.0 {
        world.dying.push(victim);
    }
    !pierces
}

/// Floors, balls and pickups must still work for a player who cannot be hurt.
fn would_hurt_a_player(world: &World, content: &Content, hit: &Hit) -> bool {
    let layer = |handle: Handle| content.layer_name(handle.kind()).unwrap_or_default();
    let is_harmful = |(handle, row): (Handle, usize)| {
        ["obstacle", "enemy", "bullet"].iter().any(|word| layer(handle).contains(word))
            || world.tables[handle.kind()].get(Field::Damage, row) != NONE
    };
    let [a, b] = sides(hit);
    (layer(a.0) == "player" && is_harmful(b)) || (layer(b.0) == "player" && is_harmful(a))
}

fn overload(script: &Script, content: &Content, pair: usize) -> Fault {
    let (pair, world) = (&content.pairs[pair], script.world());
    let most = |kinds: &[usize]| kinds.iter().copied().max_by_key(|&kind| world.tables[kind].count()).unwrap_or(0);
    let [a, b] = [most(&pair.a), most(pair.other())]
        .map(|kind| format!("{} `{}`", world.tables[kind].count(), content.kinds[kind].name));
    let fault = Fault::new(format!(
        "too many contacts between {a} and {b}: a tick may have {}, and must find them in time",
        limits::CONTACTS
    ));
    script.blame(fault.with_help("are they all in one spot?".to_owned()), &pair.place)
}
