//! `patch` and `extends`: keyed tables merge, and everything else is replaced.

use crate::collision::Vec2;
use crate::values::{Call, Data, DataTable, DataValue, Key};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Patch,
    Extend,
}

/// The fields whose functions `also` can join.
const CONDITIONS: [&str; 3] = ["allow", "ready", "when"];

/// Hears of each value that a merge sets, and of the one that was there.
type OnSet<'a> = &'a mut dyn FnMut(&Data, Option<&Data>);

/// Lays `top` over a whole declaration.
pub fn merge(base: &mut Data, top: &Data, mode: Mode, on_set: OnSet) {
    let (DataValue::Table(under), DataValue::Table(over)) = (&mut base.value, &top.value) else { return };
    under.list.extend_from_slice(&over.list);
    drop_other_picture(under, over);
    drop_other_map(under, over);
    drop_outdated_skin(under, over);
    make_way_for_velocity(under, over);
    for (key, item) in &over.keys {
        let is_hook = matches!(key, Key::Text(name) if name.starts_with("on_"));
        if is_hook && let Some(chain) = chained(under.keys.get(key), item, mode) {
            under.keys.insert(key.clone(), chain);
        } else if key.is("hitboxes") {
            merge_hitboxes(under, key, item, on_set);
        } else {
            merge_entry(under, key, item, on_set);
        }
    }
}

fn inner_table<'t>(table: &'t mut DataTable, key: &Key) -> Option<&'t mut DataTable> {
    match &mut table.keys.get_mut(key)?.value {
        DataValue::Table(inner) => Some(inner),
        _ => None,
    }
}

/// A set of shapes is replaced as a list is, also when it is empty or goes by `frames`. Poses and `bounds` merge.
fn merge_hitboxes(under: &mut DataTable, key: &Key, item: &Data, on_set: OnSet) {
    let merges =
        |over: &&DataTable| over.list.is_empty() && !over.keys.is_empty() && over.get_if_set("frames").is_none();
    let (Some(over), Some(inner)) = (item.as_table().filter(merges), inner_table(under, key)) else {
        under.keys.remove(key);
        merge_entry(under, key, item, on_set);
        return;
    };
    for (key, item) in &over.keys {
        match inner_table(inner, &Key::named("default")) {
            Some(default) if key.is("bounds") => merge_entry(default, key, item, on_set),
            _ => merge_hitboxes(inner, key, item, on_set),
        }
    }
}

/// `motion.speed` and `motion.direction` win over `vx` and `vy`, so earlier ones are written as those first.
fn make_way_for_velocity(under: &mut DataTable, over: &DataTable) {
    let Some(given) = over.get("vx").or(over.get("vy")) else { return };
    let number = |table: &DataTable, name| table.get(name)?.number().ok();
    let velocity = Vec2::new(number(under, "vx").unwrap_or(0.0), number(under, "vy").unwrap_or(0.0));
    let Some(motion) = inner_table(under, &Key::named("motion")) else { return };
    let speed = number(motion, "speed");
    let direction = number(motion, "direction");
    if speed.is_none() && direction.is_none() {
        return;
    }
    motion.keys.retain(|key, _| !key.is("speed") && !key.is("direction"));
    let velocity = Vec2::from_degrees(direction.unwrap_or(velocity.degrees())) * speed.unwrap_or(velocity.length());
    for (name, value) in [("vx", velocity.x), ("vy", velocity.y)] {
        under.keys.insert(Key::named(name), Data { value: DataValue::Float(value + 0.0), place: given.place.clone() });
    }
}

/// A patch's callback runs after those that are there, or that will be inherited. `None` if `item` replaces them.
fn chained(earlier: Option<&Data>, item: &Data, mode: Mode) -> Option<Data> {
    let added = match (&item.value, mode) {
        (DataValue::Function(callback), Mode::Patch) => std::slice::from_ref(callback),
        (DataValue::Chain { hooks, inherits: true }, Mode::Extend) => hooks,
        _ => return None,
    };
    let inherits = earlier.is_none_or(|earlier| matches!(earlier.value, DataValue::Chain { inherits: true, .. }));
    let mut hooks = Vec::new();
    if let Some(earlier) = earlier.filter(|earlier| !earlier.is_false()) {
        // What is no callback stays, so that it is reported.
        let Ok(earlier_hooks) = earlier.hooks() else { return Some(earlier.clone()) };
        hooks = earlier_hooks;
    }
    hooks.extend(added);
    Some(Data { value: DataValue::Chain { hooks, inherits }, place: item.place.clone() })
}

/// An earlier condition together with those that `also` adds. `None` if there is nothing to join.
fn joined(earlier: Option<&Data>, item: &Data) -> Option<Data> {
    let added = item.call_of("also")?;
    let earlier = earlier?;
    let value = match earlier.call_of("also") {
        // These are still to be joined to what the type inherits.
        Some(before) => DataValue::Call(Call { name: "also", args: [before, added].concat() }),
        None => {
            let before = if earlier.is_false() { Vec::new() } else { earlier.conditions().ok()? };
            DataValue::Chain { hooks: [before, item.conditions().ok()?].concat(), inherits: false }
        }
    };
    Some(Data { value, place: item.place.clone() })
}

fn merge_entry(under: &mut DataTable, key: &Key, item: &Data, on_set: OnSet) {
    // An empty table clears a list, and adds nothing to a keyed table.
    if let (Some(inner), Some(over)) = (inner_table(under, key), item.as_table())
        && over.list.is_empty()
        && (inner.list.is_empty() || !over.keys.is_empty())
    {
        if key.is("sprite") || key.is("skin") {
            drop_other_picture(inner, over);
        }
        // A tile that is given another picture no longer has its variants, or the frames for its edges.
        if item.place.path.starts_with("legend.") && over.get("sprite").or(over.get("frame")).is_some() {
            inner.keys.retain(|key, _| !key.is("auto") && !key.is("frames"));
        }
        if item.place.path.starts_with("legend.") && over.get("frames").is_some() {
            inner.keys.remove(&Key::named("frame"));
        }
        for (key, item) in &over.keys {
            merge_entry(inner, key, item, on_set);
        }
    } else if let Some([replacement]) = item.call_of("replace") {
        on_set(item, under.keys.get(key));
        under.keys.insert(key.clone(), replacement.clone());
    } else if let Some(both) = joined(under.keys.get(key), item).filter(|_| CONDITIONS.iter().any(|name| key.is(name)))
    {
        on_set(item, None);
        under.keys.insert(key.clone(), both);
    } else {
        each_leaf(item, under.keys.get(key), on_set);
        under.keys.insert(key.clone(), item.clone());
    }
}

fn each_leaf(data: &Data, replaced: Option<&Data>, visit: OnSet) {
    let Some(table) = data.as_table().filter(|table| table.list.is_empty()) else { return visit(data, replaced) };
    for item in table.keys.values() {
        each_leaf(item, None, visit);
    }
}

/// A sprite is an image or text. Swapping one for the other leaves no trace of the first.
fn drop_other_picture(under: &mut DataTable, over: &DataTable) {
    let is_swapped = |from, to| under.get(from).is_some() && over.get(to).is_some() && over.get(from).is_none();
    if is_swapped("image", "pixels") || is_swapped("pixels", "image") {
        for name in ["image", "frame", "margin", "spacing", "pixels", "palette", "animations"] {
            under.keys.remove(&Key::named(name));
        }
    }
}

/// A map is `rows` or a `file`, in the same way.
fn drop_other_map(under: &mut DataTable, over: &DataTable) {
    let names: &[&str] = match (over.get_if_set("rows"), over.get_if_set("file")) {
        (Some(_), None) if under.get("file").is_some() => &["file", "level", "solid", "layers"],
        (None, Some(_)) => &["rows"],
        _ => &[],
    };
    under.keys.retain(|key, _| !names.iter().any(|name| key.is(name)));
}

/// A skin was drawn for the shapes and the colour that it came with, and would hide others.
fn drop_outdated_skin(under: &mut DataTable, over: &DataTable) {
    if over.get("hitboxes").or(over.get("color")).is_some() && over.get("skin").is_none() {
        under.keys.remove(&Key::named("skin"));
    }
}
