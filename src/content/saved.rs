//! `saved` as JSON, which is how files, replays and the command line hold it.
//!
//! A table with the keys 1, 2 and so on is an array, and any other an object. There the key 3 is written `[3]`, and a
//! name that begins with `[` gets a second one.

use super::{Data, DataTable, DataValue, Key, Place};
use crate::fault::{Fault, shorten};
use crate::limits;
use serde_json::{Map, Value as Json};

pub type SavedData = Map<String, Json>;

/// Fails for what cannot be stored.
pub fn to_json(saved: &Data) -> Result<SavedData, Fault> {
    let Json::Object(fields) = value_to_json(saved, 0)? else {
        return Err(Fault::new("`saved` must be a table of named fields"));
    };
    check_size(serde_json::to_vec(&fields).map_or(0, |text| text.len()))?;
    Ok(fields)
}

fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::SAVED_BYTES {
        return Err(Fault::past_limit(format!("`saved` may take at most {} bytes as JSON", limits::SAVED_BYTES)));
    }
    Ok(())
}

pub fn parse(text: &str) -> Result<SavedData, Fault> {
    check_size(text.len())?;
    serde_json::from_str(text).map_err(|error| Fault::new(format!("`saved` must be a JSON object: {error}")))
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

fn name_of(key: Key) -> String {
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

/// The declared fields, each as it was `stored` or else at its default.
pub fn completed(defaults: &SavedData, stored: &SavedData) -> SavedData {
    defaults.iter().map(|(name, default)| (name.clone(), value_completed(default, stored.get(name)))).collect()
}

fn value_completed(default: &Json, stored: Option<&Json>) -> Json {
    let is_table = |json: &Json| json.is_object() || json.is_array();
    match (default, stored) {
        (_, None | Some(Json::Null)) => default.clone(),
        (Json::Object(defaults), Some(Json::Object(stored))) => {
            let mut all = stored.clone();
            all.extend(completed(defaults, stored));
            all.into()
        }
        // A field that has become a table in a newer version of the game, or has stopped being one.
        (_, Some(stored)) if is_table(default) != is_table(stored) && *default != false && *stored != false => {
            default.clone()
        }
        (_, Some(stored)) => stored.clone(),
    }
}
