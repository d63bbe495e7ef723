//! Spawners, and the `spawn` tables by which types join them.

use super::problems::{Fields, Problems};
use super::{Declaration, Declare, Field, FieldValue, Schema, Span};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::values::{ANY, Callback, Checked, Data, DataTable, DataValue, Hooks, Key, Place, Scalar};

pub const FIELDS: [&str; 9] = ["layer", "start", "every", "limit", "max_repeat", "rule", "ready", "allow", "place"];
pub const RULE_FIELDS: [&str; 6] = ["weight", "after", "when", "by", "x", "y"];

pub struct Spawner {
    pub name: String,
    layer: Option<usize>,
    pub start: u32,
    pub every: u32,
    pub limit: usize,
    pub max_repeat: usize,
    pub ready: Hooks,
    pub allow: Hooks,
    pub place: Option<Callback>,
    pub rules: Vec<SpawnRule>,
    pub declared: Place,
    /// The further fields that a `spawn` table may set.
    defaults: Vec<(String, Data)>,
}

/// One rule of one spawner.
#[derive(Clone, Copy)]
pub struct RuleId {
    pub spawner: usize,
    pub rule: usize,
}

pub struct SpawnRule {
    pub kind: usize,
    pub weight: f64,
    pub after: u32,
    pub when: Hooks,
    /// For `x` and `y`, as far as they are given.
    pub position: Vec<Choice>,
    /// What `allow` and `place` get as `rule`.
    pub table: Data,
}

/// The values that a spawner draws one field from.
pub enum Choice {
    OneOf(Vec<FieldValue>),
    Range(Field, Span),
}

/// A type that has a `spawn` table.
pub struct Joiner<'a> {
    pub kind: usize,
    pub name: &'a str,
    /// The layer whose spawner it joins. A formation is not in that layer itself.
    pub layer: Option<usize>,
}

pub fn read(declared: &Declaration, layers: &[String], problems: &Problems) -> Spawner {
    let fields = problems.fields(&declared.table, &FIELDS);
    let whole = |name, least| fields.read(name, |data| data.whole(least, ANY));
    let mut defaults = Vec::new();
    for (name, data) in fields.read("rule", Data::entries).unwrap_or_default() {
        if RULE_FIELDS.contains(&name) || name == "type" {
            problems.add(data.error(format!("`{name}` is part of every spawn rule already")));
        } else {
            defaults.push((name.to_owned(), data.clone()));
        }
    }
    Spawner {
        name: declared.name.clone(),
        layer: fields.read("layer", |data| data.one_of("layer", layers)),
        start: whole("start", 0).unwrap_or(1) as u32,
        every: whole("every", 1).unwrap_or(1) as u32,
        limit: whole("limit", 0).unwrap_or(ANY),
        max_repeat: whole("max_repeat", 1).unwrap_or(ANY),
        ready: fields.read("ready", Data::conditions).unwrap_or_default(),
        allow: fields.read("allow", Data::conditions).unwrap_or_default(),
        place: fields.read("place", Data::callback),
        rules: Vec::new(),
        declared: declared.table.place.clone(),
        defaults,
    }
}

/// Adds the `spawn` table of a type to its spawner.
pub fn join(
    spawners: &mut [Spawner],
    joiner: &Joiner,
    rule: &Data,
    schema: &Schema,
    problems: &Problems,
) -> Checked<()> {
    let spawner = &mut spawners[choose_spawner(spawners, joiner, rule, schema, problems)?];
    let known: Vec<&str> = spawner.defaults.iter().map(|(name, _)| name.as_str()).chain(RULE_FIELDS).collect();
    let fields = problems.fields(rule, &known);
    let after = fields.read("after", |data| data.whole(0, ANY)).unwrap_or(0) as u32;
    let choice = |field: Field| fields.read(field.name(), |data| read_choice(data, field, schema));
    let rule = SpawnRule {
        kind: joiner.kind,
        weight: fields.read("weight", |data| data.within(0.0, MAGNITUDE)).unwrap_or(1.0),
        after,
        when: fields.read("when", Data::conditions).unwrap_or_default(),
        position: [Field::X, Field::Y].into_iter().filter_map(choice).collect(),
        table: table_for_scripts(&fields, spawner, joiner.name, after),
    };
    spawner.rules.push(rule);
    Ok(())
}

/// The spawner that a rule names. Failing that, one for its layer: its own pack's if there is one, and else the first.
fn choose_spawner(
    spawners: &[Spawner],
    joiner: &Joiner,
    rule: &Data,
    schema: &Schema,
    problems: &Problems,
) -> Checked<usize> {
    if let Some(by) = rule.table()?.get_if_set("by") {
        return schema.read(Declare::Spawner, by);
    }
    let name = joiner.name;
    let pack_of = |place: &Place| problems.sources.pack_at(place.pos);
    let serves = |&index: &usize| joiner.layer.is_some() && spawners[index].layer == joiner.layer;
    let (own, others): (Vec<_>, Vec<_>) = (0..spawners.len())
        .filter(serves)
        .partition(|&index| pack_of(&spawners[index].declared) == pack_of(&rule.place));
    match if own.is_empty() { &others[..] } else { &own[..] } {
        [] => {
            let layer = joiner.layer.map_or("...", |layer| schema.layer_name(layer));
            let help = format!("declare one: spawner \"name\" {{ layer = \"{layer}\", every = 60 }}");
            let fault = Fault::new(format!("`{name}` has a spawn rule, but no spawner serves its layer"));
            Err(rule.problem(fault.with_help(help)))
        }
        &[only] => Ok(only),
        &[first, second, ..] => {
            let [chosen, other] = [first, second].map(|index| &spawners[index].name);
            let fault =
                Fault::new(format!("`{name}` joins the spawner `{chosen}`, but `{other}` serves its layer too"));
            let help = format!("say which is meant: add `by = \"{chosen}\"` to its `spawn` table");
            problems.add(rule.problem(fault.with_help(help).warning()));
            Ok(first)
        }
    }
}

/// The `spawn` table with the defaults and `type` filled in.
fn table_for_scripts(fields: &Fields, spawner: &Spawner, type_name: &str, after: u32) -> Data {
    let place = &fields.whole.place;
    let mut table = DataTable::default();
    let mut put = |name: &str, value| table.keys.insert(Key::named(name), Data { value, place: place.clone() });
    for (name, default) in &spawner.defaults {
        let is_flag = matches!(default.scalar(), Scalar::Bool(_));
        let given = if is_flag { fields.raw(name) } else { fields.get(name) };
        // Catch `gap = "120"` here, not in the spawner's arithmetic many ticks later.
        let any_number = |data: &Data| data.within(f64::NEG_INFINITY, f64::INFINITY);
        if let Some(given) = given
            && any_number(default).is_ok()
        {
            fields.problems.ok(any_number(given));
        }
        put(name, given.unwrap_or(default).value.clone());
    }
    put("type", DataValue::Text(type_name.into()));
    put("weight", fields.get("weight").map_or(DataValue::Int(1), |data| data.value.clone()));
    put("after", DataValue::Int(after.into()));
    for name in ["x", "y"] {
        if let Some(data) = fields.get(name) {
            put(name, data.value.clone());
        }
    }
    Data { value: DataValue::Table(table), place: place.clone() }
}

fn read_choice(data: &Data, field: Field, schema: &Schema) -> Checked<Choice> {
    if let Some(span) = Span::read(data)? {
        return Ok(Choice::Range(field, span));
    }
    let items = data.items()?;
    if items.is_empty() || items.iter().any(|item| item.as_callback().is_some()) {
        return Err(data.expected("a number, a list of numbers or range(low, high)"));
    }
    let values = items.iter().map(|item| item.read(|value, _| field.check(value, schema)));
    Ok(Choice::OneOf(values.collect::<Checked<_>>()?))
}
