//! `saved` as JSON, which is how files, replays and the command line hold it.
//!
//! A table with the keys 1, 2 and so on is an array, and any other an object. There the key 3 is written `[3]`, and a
//! name that begins with `[` gets a second one.
//!
//! A declared field that is missing gets its default, since the game that stored the rest did not have it yet. So one
//! that a script has removed is written as a null.

use crate::fault::{Fault, shorten};
use crate::limits;
use crate::values::{Data, DataTable, DataValue, Key, Place};
use serde_json::{Map, Value as Json};

pub type SavedData = Map<String, Json>;

/// Fails for what cannot be stored.
pub fn to_json(saved: &Data) -> Result<SavedData, Fault> {
    let Json::Object(fields) = value_to_json(saved, 0)? else {
        return Err(Fault::new("`saved` must be a table of named fields"));
    };
    check_size(&fields)?;
    Ok(fields)
}

pub fn check_size(saved: &SavedData) -> Result<(), Fault> {
    if serde_json::to_vec(saved).map_or(0, |text| text.len()) > limits::SAVED_BYTES {
        return Err(Fault::past_limit(format!("`saved` may take at most {} bytes as JSON", limits::SAVED_BYTES)));
    }
    Ok(())
}

/// How many tables deep a value is.
fn depth_of(json: &Json) -> usize {
    match json {
        Json::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Json::Object(fields) => 1 + fields.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}

/// For what comes from outside. Nulls do not count.
pub fn check_limits(saved: &SavedData) -> Result<(), Fault> {
    if saved.values().any(|value| depth_of(value) >= limits::SAVED_NESTING) {
        return Err(Fault::past_limit(format!("`saved` is nested more than {} deep", limits::SAVED_NESTING)));
    }
    let mut plain = saved.clone();
    take_nulls(&mut plain);
    check_size(&plain)
}

pub fn parse(text: &str) -> Result<SavedData, Fault> {
    let saved =
        serde_json::from_str(text).map_err(|error| Fault::new(format!("`saved` must be a JSON object: {error}")))?;
    check_limits(&saved)?;
    Ok(saved)
}

fn value_to_json(data: &Data, depth: usize) -> Result<Json, Fault> {
    let path = || shorten(&data.place.path, 100);
    Ok(match &data.value {
        DataValue::Bool(flag) => (*flag).into(),
        DataValue::Int(number) => (*number).into(),
        DataValue::Float(number) if number.is_finite() => (*number).into(),
        DataValue::Text(text) => (**text).into(),
        DataValue::Table(_) if depth == limits::SAVED_NESTING => {
            return Err(Fault::past_limit(format!("`{}` is nested more than {depth} deep", path())));
        }
        DataValue::Table(table) if table.keys.is_empty() && !table.list.is_empty() => {
            table.list.iter().map(|item| value_to_json(item, depth + 1)).collect::<Result<_, _>>()?
        }
        DataValue::Table(table) => {
            let listed = (1..).map(Key::Int).zip(&table.list);
            let mut object = Map::new();
            for (key, item) in listed.chain(table.keys.iter().map(|(key, item)| (key.clone(), item))) {
                object.insert(name_of(key), value_to_json(item, depth + 1)?);
            }
            object.into()
        }
        _ => {
            let help = "it can hold finite numbers, text, true, false and tables of those".to_owned();
            return Err(Fault::new(format!("`{}` is {}, which cannot be saved", path(), data.scalar().describe()))
                .with_help(help));
        }
    })
}

pub fn name_of(key: Key) -> String {
    match key {
        Key::Text(name) if name.starts_with('[') => format!("[{name}"),
        other => other.to_string(),
    }
}

fn key_of(name: &str) -> Key {
    let number = || name.strip_prefix('[')?.strip_suffix(']')?.parse().ok();
    if name.starts_with("[[") { Key::named(&name[1..]) } else { number().map_or_else(|| Key::named(name), Key::Int) }
}

pub fn to_data(json: &Json) -> Data {
    let value = match json {
        Json::Null => DataValue::Nil,
        Json::Bool(flag) => DataValue::Bool(*flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => DataValue::Int(whole),
            None => DataValue::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => DataValue::Text(text.as_str().into()),
        Json::Array(items) => {
            DataValue::Table(DataTable { list: items.iter().map(to_data).collect(), ..DataTable::default() })
        }
        Json::Object(entries) => {
            let keys = entries.iter().map(|(name, item)| (key_of(name), to_data(item))).collect();
            DataValue::Table(DataTable { keys, ..DataTable::default() })
        }
    };
    Data { value, place: Place::default() }
}

/// Every entry of a table by its name. `None` for any other value.
fn entries_of(json: &Json) -> Option<SavedData> {
    match json {
        Json::Object(entries) => Some(entries.clone()),
        Json::Array(items) => Some((1..).map(|place| name_of(Key::Int(place))).zip(items.iter().cloned()).collect()),
        _ => None,
    }
}

/// The fields of `defaults` as they are in `values`. At any depth, one that is missing gets what `fill` makes of its
/// default. The items of a declared list are no fields.
fn filled(defaults: &SavedData, values: &SavedData, fill: fn(&Json) -> Json) -> SavedData {
    let mut fields = SavedData::new();
    for (name, default) in defaults {
        let Some(value) = values.get(name) else {
            fields.insert(name.clone(), fill(default));
            continue;
        };
        let inner_defaults = default.as_object().filter(|inner| !inner.is_empty());
        let table = inner_defaults.and_then(|inner_defaults| {
            let mut entries = entries_of(value)?;
            entries.append(&mut filled(inner_defaults, &entries, fill));
            Some(Json::Object(entries))
        });
        fields.insert(name.clone(), table.unwrap_or_else(|| value.clone()));
    }
    fields
}

/// The declared fields, each as it was `stored` or else at its default.
pub fn completed(defaults: &SavedData, stored: &SavedData) -> SavedData {
    filled(defaults, stored, Json::clone)
}

/// The declared fields as they are `now`, with a null for each that is gone.
pub fn with_nulls(defaults: &SavedData, now: &SavedData) -> SavedData {
    filled(defaults, now, |_| Json::Null)
}

/// Takes the nulls out of all named fields, and gives them in tables of the same names.
pub fn take_nulls(saved: &mut SavedData) -> SavedData {
    let mut nulls = SavedData::new();
    saved.retain(|name, value| {
        let inner = value.as_object_mut().map(take_nulls).filter(|inner| !inner.is_empty());
        if let Some(taken) = inner.map(Json::Object).or(value.is_null().then_some(Json::Null)) {
            nulls.insert(name.clone(), taken);
        }
        !value.is_null()
    });
    nulls
}

/// Undoes [`take_nulls`].
pub fn put_nulls(saved: &mut SavedData, nulls: &SavedData) {
    for (name, null) in nulls {
        match (saved.get_mut(name), null) {
            (Some(Json::Object(inner)), Json::Object(inner_nulls)) => put_nulls(inner, inner_nulls),
            (None, Json::Null) => _ = saved.insert(name.clone(), Json::Null),
            _ => {}
        }
    }
}
