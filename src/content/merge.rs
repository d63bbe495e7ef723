//! `patch` and `extends`: keyed tables merge, and everything else is replaced.

use super::{Call, Data, Key, Table, Value};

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
    for (key, item) in &over.keys {
        let is_hook = matches!(key, Key::Text(name) if name.starts_with("on_"));
        match chained(under.keys.get(key), item, mode).filter(|_| is_hook) {
            Some(chain) => drop(under.keys.insert(key.clone(), chain)),
            None => merge_entry(under, key, item, replaced),
        }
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
            if *key == Key::Text("sprite".to_owned()) {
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
            under.keys.remove(&Key::Text(name.to_owned()));
        }
    }
}
