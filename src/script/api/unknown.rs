//! The faults for a name that an object does not have, or that cannot be written.

use crate::content::{Group, in_place_of};
use crate::fault::{Fault, nearest, shorten, suggest};
use crate::pack::Usage;
use crate::script::context::{Names, Stack};
use crate::script::lua::{Index, Type};
use crate::values::Scalar;

#[derive(Clone, Copy)]
pub enum Owner {
    Kind(usize),
    World,
    Draw,
    Camera,
    Task,
}

/// The fault for the key at `key`. `written` is the value that the script tried to store there.
#[cold]
pub fn unknown_member(stack: Stack, owner: Owner, key: Index, written: Option<Index>) -> Fault {
    let loaded = stack.context().loaded();
    let (title, names) = match owner {
        Owner::Kind(kind) => (loaded.content.kinds[kind].name.as_str(), &loaded.members.kinds[kind]),
        Owner::World => ("world", &loaded.members.world),
        Owner::Draw => ("draw", &loaded.members.draw),
        Owner::Camera => ("camera", &loaded.members.camera),
        Owner::Task => ("task", &loaded.members.task),
    };
    let name = match stack.scalar(key).get() {
        Scalar::Text(name) => shorten(name, 80),
        other => return other.mismatch(title, "the name of a field"),
    };
    let default = match written.map(|value| stack.type_of(value)) {
        Some(Type::Number) => "0",
        Some(Type::Text) => "\"\"",
        Some(Type::Table) => "{}",
        _ => "false",
    };
    let declare = |on: &str| format!("add `state = {{ {name} = {default} }}` to {on}");
    let is_slip = nearest(&name, names.sorted()).is_some();
    let instead = in_place_of(&name).filter(|_| !is_slip);
    let help = match owner {
        Owner::Draw | Owner::Camera | Owner::Task => suggest(&name, names.sorted()),
        _ if instead.is_some() => instead.map(str::to_owned),
        Owner::Kind(_) if is_called(stack, &name) && loaded.members.world.has(&name) => {
            Some(format!("did you mean `world:{name}`? An entity's callbacks get (self, world)"))
        }
        Owner::World | Owner::Kind(_) if is_called(stack, &name) && loaded.members.draw.has(&name) => {
            let first = if matches!(owner, Owner::World) { "world" } else { "self" };
            Some(format!("did you mean `draw:{name}`? `on_draw` gets ({first}, draw)"))
        }
        _ if is_called(stack, &name) => suggest(&name, names.methods()),
        Owner::World => Some(slip_or_declare(&name, names, &declare("the game"), written.is_some())),
        Owner::Kind(_) => {
            let declare = declare(&format!("`{title}`"));
            let elsewhere = found_elsewhere(stack, &name, &declare);
            elsewhere.or_else(|| Some(slip_or_declare(&name, names, &declare, written.is_some())))
        }
    };
    Fault::new(format!("unknown field `{name}` of `{title}`")).about(&name).with_help(help)
}

/// Whether the running line calls something of this name.
fn is_called(stack: Stack, name: &str) -> bool {
    let Some(pos) = stack.running_lines().next() else { return false };
    let mentions = stack.context().sources.scripts[pos.script as usize].mentions();
    mentions.on_line(name, pos.line).any(|mention| mention.usage == Usage::Called)
}

/// Help for a name that exists, but not on an entity.
fn found_elsewhere(stack: Stack, name: &str, declare: &str) -> Option<String> {
    let loaded = stack.context().loaded();
    if Group::Motion.part(name).is_some() {
        Some(format!("did you mean `motion.{name}`? If not, {declare}"))
    } else if loaded.members.world.has(name) {
        Some(format!("did you mean `world.{name}`? An entity's callbacks get (self, world). If not, {declare}"))
    } else {
        None
    }
}

fn slip_or_declare(name: &str, names: &Names, declare: &str, is_written: bool) -> String {
    match nearest(name, names.sorted()) {
        Some(close) if is_written => format!("did you mean `{close}`? If not, {declare}"),
        Some(close) => format!("did you mean `{close}`?"),
        None => format!("to give it one, {declare} (a default of nil declares nothing)"),
    }
}

#[cold]
pub fn read_only(stack: Stack, key: Index) -> Fault {
    let name = stack.string(key, "").unwrap_or_default();
    let help = match name.as_str() {
        "over" => Some("call world:game_over()"),
        "scene" => Some("call world:go(name)"),
        "camera" => Some("write its fields, such as world.camera.x"),
        _ => None,
    };
    Fault::new(format!("`{name}` is read-only")).about(&name).with_help(help.map(str::to_owned))
}
