//! Spawners, and the `spawn` tables by which types join them.

use super::data::{ANY, Checked, Report};
use super::timeline::check_field;
use super::{Call, Callback, Data, Field, Key, Kind, Place, Schema, Table, Value};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;

pub const FIELDS: [&str; 9] = ["layer", "start", "every", "limit", "max_repeat", "rule", "ready", "allow", "place"];
pub const RULE_FIELDS: [&str; 6] = ["weight", "after", "when", "by", "x", "y"];

pub struct Spawner {
    pub name: String,
    layer: Option<usize>,
    pub start: u32,
    pub every: u32,
    pub limit: usize,
    pub max_repeat: usize,
    pub ready: Option<Callback>,
    pub allow: Option<Callback>,
    pub place: Option<Callback>,
    pub rules: Vec<SpawnRule>,
    pub declared: Place,
    defaults: Vec<(String, Data)>,
}

pub struct SpawnRule {
    pub kind: usize,
    pub weight: f64,
    pub after: u32,
    pub when: Option<Callback>,
    pub position: Vec<(Field, Choice)>,
    /// What `allow` and `place` get as `rule`.
    pub table: Data,
}

pub enum Choice {
    OneOf(Vec<Data>),
    Range { low: f64, high: f64, whole: bool },
}

pub fn read(name: &str, data: &Data, layers: &[String], report: &Report) -> Spawner {
    let fields = report.fields(data, &FIELDS);
    let whole = |name, low| fields.read(name, |data| data.whole(low, ANY));
    let mut defaults = Vec::new();
    for (name, data) in fields.read("rule", Data::entries).unwrap_or_default() {
        match RULE_FIELDS.contains(&name) || name == "type" {
            true => report.add(data.error(format!("`{name}` is part of every spawn rule already"))),
            false => defaults.push((name.to_owned(), data.clone())),
        }
    }
    Spawner {
        name: name.to_owned(),
        layer: fields.read("layer", |data| data.one_of("layer", layers)),
        start: whole("start", 0).unwrap_or(1) as u32,
        every: whole("every", 1).unwrap_or(1) as u32,
        limit: whole("limit", 0).unwrap_or(ANY),
        max_repeat: whole("max_repeat", 1).unwrap_or(ANY),
        ready: fields.read("ready", Data::callback),
        allow: fields.read("allow", Data::callback),
        place: fields.read("place", Data::callback),
        rules: Vec::new(),
        declared: data.place.clone(),
        defaults,
    }
}

/// Adds a type's rule to the spawner that it names, or else to the first one for its layer.
pub fn join(
    spawners: &mut [Spawner],
    (index, kind): (usize, &Kind),
    data: &Data,
    schema: &Schema,
    report: &Report,
) -> Checked<()> {
    let spawner = match data.table()?.get("by").filter(|by| !by.is_false()) {
        Some(by) => &mut spawners[by.one_of("spawner", &schema.spawners)?],
        None => spawners.iter_mut().find(|spawner| spawner.layer.is_some() && spawner.layer == kind.layer).ok_or_else(
            || {
                let layer = kind.layer.map_or("...", |layer| schema.layer_name(layer));
                let help = format!("declare one: spawner \"name\" {{ layer = \"{layer}\", every = 60 }}");
                data.problem(
                    Fault::new(format!("`{}` has a spawn rule, but no spawner serves its layer", kind.name))
                        .with_help(help),
                )
            },
        )?,
    };
    let known: Vec<&str> = spawner.defaults.iter().map(|(name, _)| name.as_str()).chain(RULE_FIELDS).collect();
    let fields = report.fields(data, &known);
    let mut table = Table::default();
    let mut put =
        |name: &str, value| table.keys.insert(Key::Text(name.to_owned()), Data { value, place: data.place.clone() });
    for (name, default) in &spawner.defaults {
        let given = fields.raw(name).filter(|given| !given.is_false() || default.read(super::Scalar::flag).is_ok());
        // Catch `gap = "120"` here, not in the spawner's arithmetic many ticks later.
        if let Some(given) = given.filter(|_| default.within(f64::NEG_INFINITY, f64::INFINITY).is_ok()) {
            report.ok(given.within(f64::NEG_INFINITY, f64::INFINITY));
        }
        put(name, given.unwrap_or(default).value.clone());
    }
    let weight = fields.read("weight", |data| data.within(0.0, MAGNITUDE)).unwrap_or(1.0);
    let after = fields.read("after", |data| data.whole(0, ANY)).unwrap_or(0) as u32;
    put("type", Value::Text(kind.name.as_str().into()));
    put("weight", fields.get("weight").map_or(Value::Int(1), |data| data.value.clone()));
    put("after", Value::Int(after.into()));
    let mut position = Vec::new();
    for field in [Field::X, Field::Y] {
        if let Some(choice) = fields.read(field.name(), |data| read_choice(data, index, field, schema)) {
            position.push((field, choice));
            put(field.name(), fields.get(field.name()).map_or(Value::Nil, |data| data.value.clone()));
        }
    }
    let (when, table) =
        (fields.read("when", Data::callback), Data { value: Value::Table(table), place: data.place.clone() });
    spawner.rules.push(SpawnRule { kind: index, weight, after, when, position, table });
    Ok(())
}

fn read_choice(data: &Data, kind: usize, field: Field, schema: &Schema) -> Checked<Choice> {
    if let Value::Call(Call { name: "range", args }) = &data.value {
        let [low, high] = &args[..] else { return Err(data.error("write range(low, high)")) };
        let whole = args.iter().all(|bound| matches!(bound.value, Value::Int(_)));
        let low = low.number()?;
        return Ok(Choice::Range { low, high: high.within(low, MAGNITUDE)?, whole });
    }
    let items = data.items()?;
    if items.is_empty() || items.iter().any(|item| item.callback().is_ok()) {
        return Err(data.expected("a number, a list of numbers or range(low, high)"));
    }
    items.iter().try_for_each(|item| check_field(schema, Some(kind), field.name(), item, &[]))?;
    Ok(Choice::OneOf(items.to_vec()))
}
