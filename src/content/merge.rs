//! `patch` and `extends`: keyed tables merge, and everything else is replaced.

use super::{Call, Data, Key, Table, Value};
use crate::collision::Vec2;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Patch,
    Extend,
}

/// Lays `top` over a whole declaration. Calls `replaced` for each value that it sets.
pub fn merge(base: &mut Data, top: &Data, mode: Mode, replaced: &mut dyn FnMut(&Data)) {
    let (Value::Table(under), Value::Table(over)) = (&mut base.value, &top.value) else { return };
    under.list.extend_from_slice(&over.list);
    drop_other_picture(under, over);
    make_way_for_velocity(under, over);
    for (key, item) in &over.keys {
        let is_hook = matches!(key, Key::Text(name) if name.starts_with("on_"));
        match chained(under.keys.get(key), item, mode).filter(|_| is_hook) {
            Some(chain) => drop(under.keys.insert(key.clone(), chain)),
            None if *key == named("hitboxes") => merge_hitboxes(under, key, item, replaced),
            None => merge_entry(under, key, item, replaced),
        }
    }
}

fn named(name: &str) -> Key {
    Key::Text(name.to_owned())
}

fn inner_table<'t>(table: &'t mut Table, key: &Key) -> Option<&'t mut Table> {
    if let Value::Table(inner) = &mut table.keys.get_mut(key)?.value { Some(inner) } else { None }
}

/// A set of shapes is replaced as a list is, also when it is empty or goes by `frames`. Poses and `bounds` merge.
fn merge_hitboxes(under: &mut Table, key: &Key, item: &Data, replaced: &mut dyn FnMut(&Data)) {
    let merges =
        |over: &&Table| over.list.is_empty() && !over.keys.is_empty() && over.get("frames").is_none_or(Data::is_false);
    let Some((over, inner)) = item.table().ok().filter(merges).zip(inner_table(under, key)) else {
        under.keys.remove(key);
        return merge_entry(under, key, item, replaced);
    };
    for (key, item) in &over.keys {
        match inner_table(inner, &named("default")).filter(|_| *key == named("bounds")) {
            Some(default) => merge_entry(default, key, item, replaced),
            None => merge_hitboxes(inner, key, item, replaced),
        }
    }
}

/// `motion.speed` and `motion.direction` win over `vx` and `vy`, so earlier ones are written as those first.
fn make_way_for_velocity(under: &mut Table, over: &Table) {
    let number = |table: &Table, name| table.get(name)?.number().ok();
    let velocity = Vec2::new(number(under, "vx").unwrap_or(0.0), number(under, "vy").unwrap_or(0.0));
    let Some((given, motion)) = over.get("vx").or(over.get("vy")).zip(inner_table(under, &named("motion"))) else {
        return;
    };
    let (speed, direction) = (number(motion, "speed"), number(motion, "direction"));
    if speed.or(direction).is_none() {
        return;
    }
    motion.keys.retain(|key, _| *key != named("speed") && *key != named("direction"));
    let velocity = Vec2::from_degrees(direction.unwrap_or(velocity.degrees())) * speed.unwrap_or(velocity.length());
    for (name, value) in [("vx", velocity.x), ("vy", velocity.y)] {
        under.keys.insert(named(name), Data { value: Value::Float(value + 0.0), place: given.place.clone() });
    }
}

/// A patch's callback runs after those that are there, or that will be inherited.
fn chained(earlier: Option<&Data>, item: &Data, mode: Mode) -> Option<Data> {
    let added = match (&item.value, mode) {
        (Value::Function(callback), Mode::Patch) => std::slice::from_ref(callback),
        (Value::Chain { hooks, inherits: true }, Mode::Extend) => hooks,
        _ => return None,
    };
    let inherits = earlier.is_none_or(|earlier| matches!(earlier.value, Value::Chain { inherits: true, .. }));
    let mut hooks = match earlier.filter(|earlier| !earlier.is_false()) {
        Some(earlier) => match earlier.hooks() {
            Ok(hooks) => hooks,
            Err(_) => return Some(earlier.clone()),
        },
        None => Vec::new(),
    };
    hooks.extend(added);
    Some(Data { value: Value::Chain { hooks, inherits }, place: item.place.clone() })
}

fn merge_entry(under: &mut Table, key: &Key, item: &Data, replaced: &mut dyn FnMut(&Data)) {
    match (under.keys.get_mut(key).map(|data| &mut data.value), &item.value) {
        // An empty table clears a list, and adds nothing to a keyed table.
        (Some(Value::Table(inner)), Value::Table(over))
            if over.list.is_empty() && (inner.list.is_empty() || !over.keys.is_empty()) =>
        {
            if *key == named("sprite") {
                drop_other_picture(inner, over);
            }
            over.keys.iter().for_each(|(key, item)| merge_entry(inner, key, item, replaced));
        }
        (_, Value::Call(Call { name: "replace", args })) if args.len() == 1 => {
            replaced(item);
            under.keys.insert(key.clone(), args[0].clone());
        }
        _ => {
            each_leaf(item, replaced);
            under.keys.insert(key.clone(), item.clone());
        }
    }
}

fn each_leaf(data: &Data, visit: &mut dyn FnMut(&Data)) {
    match &data.value {
        Value::Table(table) if table.list.is_empty() => table.keys.values().for_each(|item| each_leaf(item, visit)),
        _ => visit(data),
    }
}

/// A sprite is an image or text. Swapping one for the other leaves no trace of the first.
fn drop_other_picture(under: &mut Table, over: &Table) {
    let swapped = |from, to| under.get(from).is_some() && over.get(to).is_some() && over.get(from).is_none();
    if swapped("image", "pixels") || swapped("pixels", "image") {
        for name in ["image", "frame", "pixels", "palette", "animations"] {
            under.keys.remove(&named(name));
        }
    }
}
