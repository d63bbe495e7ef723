//! The fields and methods of `world`.

use super::contact::Seen;
use super::handles::{self, Member, Target, entity_at, optional_table, selector};
use super::host::natives;
use super::vm::{Returns, Stack};
use super::{Host, data, fields, spawn};
use crate::collision::{self, Body, Vec2};
use crate::content::{Scalar, WORLD_FIELDS};
use crate::fault::{Fault, suggest};
use crate::world::{Handle, Slot, Value};
use std::ffi::c_int;

pub fn install(stack: Stack, table: c_int) {
    natives!(stack, table, {
        "spawn" => spawn_one, "each" => each, "first" => first, "count" => count, "touching" => touching,
        "query" => query, "raycast" => raycast, "play" => play, "music" => music, "game_over" => game_over,
        "held" => |host, stack| input(host, stack, "held", |now, _| now),
        "pressed" => |host, stack| input(host, stack, "pressed", |now, before| now & !before),
        "released" => |host, stack| input(host, stack, "released", |now, before| before & !now),
    });
}

/// The member named by argument 2.
pub fn read(host: &Host, stack: Stack) -> Returns {
    let (world, names) = (host.world.borrow(), &host.loaded().members.world);
    match names.find(stack, 2) {
        Some(Member::Method(method)) => stack.push_registered(method),
        Some(Member::State(field)) => {
            let slot = Slot { owner: Handle::WORLD, field: field.into() };
            return fields::push_state(host, stack, slot, world.state[slot.field]);
        }
        Some(Member::ReadOnly(index)) => match WORLD_FIELDS[usize::from(index)] {
            "tick" => stack.push(Scalar::Int(world.globals.tick.into())),
            "score" => fields::push_value(stack, world.globals.score),
            "over" => stack.push(Scalar::Bool(world.globals.over)),
            "width" => stack.push(fields::natural(host.content().game.size.x)),
            _ => stack.push(fields::natural(host.content().game.size.y)),
        },
        _ => return Err(names.unknown(stack.scalar(2), "world", None)),
    }
    Ok(1)
}

/// Sets the member named at `key` to the value after it.
pub fn write(host: &Host, stack: Stack, key: c_int) -> Result<(), Fault> {
    let (mut world, names) = (host.world_mut()?, &host.loaded().members.world);
    match names.find(stack, key) {
        Some(Member::State(field)) => {
            let slot = Slot { owner: Handle::WORLD, field: field.into() };
            fields::store_state(stack, key + 1, slot, &mut world.state[slot.field])
        }
        Some(Member::ReadOnly(index)) if WORLD_FIELDS[usize::from(index)] == "score" => {
            world.globals.score = match stack.scalar(key + 1) {
                Scalar::Int(score) => Value::Int(score),
                Scalar::Float(score) if score.is_finite() => Value::Float(score),
                other => return Err(other.mismatch("score", "a finite number")),
            };
            Ok(())
        }
        Some(_) => Err(fields::read_only_fault(stack.scalar(key))),
        None => Err(names.unknown(stack.scalar(key), "world", Some(stack.scalar(key + 1)))),
    }
}

#[inline]
fn method(stack: Stack, name: &str) -> Result<(), Fault> {
    if Target::at(stack, 1) == Target::World { Ok(()) } else { Err(handles::needs_colon("world", name)) }
}

fn kinds<'a>(host: &'a Host, stack: Stack, index: c_int) -> Result<&'a [usize], Fault> {
    Ok(&host.content().selectors[selector(host, stack.scalar(index))?])
}

fn spawn_one(host: &Host, stack: Stack) -> Returns {
    method(stack, "spawn")?;
    let (kind, given) = (handles::kind(host, stack.scalar(2))?, optional_table(stack, 3, "fields")?);
    let prepare = |handle, _| given.map_or(Ok(()), |table| fields::write_all(host, stack, handle, table, |_| false));
    Target::Entity(spawn::spawn(host, stack, kind, prepare)?).push(stack);
    Ok(1)
}

fn each(host: &Host, stack: Stack) -> Returns {
    method(stack, "each")?;
    let bound = [selector(host, stack.scalar(2))? as u64, host.world.borrow().last_id(), Handle::WORLD.0];
    bound.into_iter().for_each(|number| stack.push(Scalar::Int(number as i64)));
    stack.push_closure(each_next, 3);
    Ok(1)
}

fn each_next(host: &Host, stack: Stack) -> Returns {
    let [selector, newest, last] = [1, 2, 3].map(|number| stack.as_integer(Stack::bound(number)).unwrap_or(0) as u64);
    let next = host.world.borrow().next_after(&host.content().selectors[selector as usize], Handle(last));
    let Some((handle, row)) = next.filter(|(handle, _)| handle.id() <= newest) else { return stack.give(Scalar::Nil) };
    host.row_hint.set(row);
    stack.push(Scalar::Int(handle.0 as i64));
    stack.rebind(3);
    Target::Entity(handle).push(stack);
    Ok(1)
}

fn first(host: &Host, stack: Stack) -> Returns {
    method(stack, "first")?;
    let found = host.world.borrow().next_after(kinds(host, stack, 2)?, Handle::WORLD);
    found.map_or(Target::Nothing, |(handle, _)| Target::Entity(handle)).push(stack);
    Ok(1)
}

fn count(host: &Host, stack: Stack) -> Returns {
    method(stack, "count")?;
    let world = host.world.borrow();
    stack.give(Scalar::Int(kinds(host, stack, 2)?.iter().map(|&kind| world.tables[kind].count() as i64).sum()))
}

fn touching(host: &Host, stack: Stack) -> Returns {
    method(stack, "touching")?;
    let world = host.world.borrow();
    let body = |handle: Handle| world.body(host.content(), handle.kind(), world.living_row(handle)?);
    let bodies = body(entity_at(stack, 2, "touching")?).zip(body(entity_at(stack, 3, "touching")?));
    stack.give(Scalar::Bool(bodies.is_some_and(|(a, b)| collision::overlaps(&a, &b))))
}

fn query(host: &Host, stack: Stack) -> Returns {
    method(stack, "query")?;
    let (kinds, hitbox) = (kinds(host, stack, 3)?, data::read(stack, 2)?.lone_hitbox(&host.sources)?);
    let found = host.world.borrow().overlapping(host.content(), &Body::new(&hitbox, Vec2::ZERO), kinds);
    let list = stack.push_table(found.len(), 0);
    for (handle, index) in found.into_iter().zip(1..) {
        Target::Entity(handle).push(stack);
        stack.set_at(list, index);
    }
    Ok(1)
}

fn raycast(host: &Host, stack: Stack) -> Returns {
    method(stack, "raycast")?;
    let (from, to) = (
        Vec2::new(stack.number(2, "x1")?, stack.number(3, "y1")?),
        Vec2::new(stack.number(4, "x2")?, stack.number(5, "y2")?),
    );
    let (world, content) = (host.world.borrow(), host.content());
    let Some((handle, row, contact)) = world.raycast(content, from, to, kinds(host, stack, 6)?) else {
        return stack.give(Scalar::Nil);
    };
    // A ray has no tag of its own, so both names give the tag of what it hit.
    let tag = world.look(content, handle.kind(), row).set.and_then(|set| set.shapes[contact.shapes[1]].tag.as_deref());
    Target::Entity(handle).push(stack);
    Seen { contact, tags: [tag; 2], began: true, thin: false }.push(stack);
    Ok(2)
}

/// The input bit of the action named at `index`, for the player after it. `None` if only other players have it.
pub fn action(host: &Host, stack: Stack, index: c_int) -> Result<Option<usize>, Fault> {
    let (actions, name) = (&host.content().schema.actions, stack.scalar(index).text("action")?);
    let player = match stack.scalar(index + 1) {
        Scalar::Nil => 1,
        given => given.whole("player", 1, actions.iter().map(|(_, player)| *player).max().unwrap_or(1))?,
    };
    let bit = actions.iter().position(|(known, owner)| *owner == player && known == name);
    if bit.is_none() && !actions.iter().any(|(known, _)| known == name) {
        let known: std::collections::BTreeSet<_> = actions.iter().map(|(name, _)| name).collect();
        return Err(Fault::new(format!("unknown action `{name}`")).with_help(suggest(name, known)));
    }
    Ok(bit)
}

#[inline]
fn input(host: &Host, stack: Stack, name: &str, test: fn(u64, u64) -> u64) -> Returns {
    method(stack, name)?;
    let (bit, globals) = (action(host, stack, 2)?, &host.world.borrow().globals);
    stack.give(Scalar::Bool(bit.is_some_and(|bit| test(globals.held, globals.held_before) >> bit & 1 == 1)))
}

fn play(host: &Host, stack: Stack) -> Returns {
    method(stack, "play")?;
    let sound = stack.scalar(2).one_of("sound", &host.world_mut()?.schema.sounds)?;
    let mut sounds = host.sounds.borrow_mut();
    // The same sound twice in one tick would only be louder.
    if !host.quiet.get() && !sounds.contains(&sound) {
        sounds.push(sound);
    }
    Ok(0)
}

fn music(host: &Host, stack: Stack) -> Returns {
    method(stack, "music")?;
    let sound = stack.truthy(2).then(|| stack.scalar(2).one_of("sound", &host.content().schema.sounds)).transpose()?;
    host.world_mut()?.globals.music = sound;
    Ok(0)
}

fn game_over(host: &Host, stack: Stack) -> Returns {
    method(stack, "game_over")?;
    let globals = &mut host.world_mut()?.globals;
    globals.over |= !globals.unhurtable;
    Ok(0)
}
