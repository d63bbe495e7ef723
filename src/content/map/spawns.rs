//! The entities that a map brings: those of its legend, and an editor's objects.

use crate::collision::Vec2;
use crate::content::formation::read_member;
use crate::content::option_reader::OptionReader;
use crate::content::problems::Problems;
use crate::content::{Content, Group, Member, Options};
use crate::digest::Digest;
use crate::formats::map::{DraftObject, Properties, Warnings, number_data, table_data};
use crate::pack::folded;
use crate::values::{Data, DataTable, DataValue, Key, Place, Problem};

/// An editor repeats a mistake in every copy of an object, and each fault takes a search of the file.
const MOST_FAULTS: usize = 5;

/// A type with its fields, before those can be checked.
pub enum Wanted<'d> {
    /// An entry of the legend.
    Entry(&'d Data),
    /// An object, with the legend's entry for its class or else the type of that name.
    Object(Box<DraftObject>, Result<&'d Data, usize>),
}

/// The key of an entry that names the tile to leave in the cell.
pub const UNDER: &str = "under";

/// Whether an entry has `anchor = "center"`. Any other `anchor` may be a field of the type's own.
pub fn is_centred(entry: &Data) -> bool {
    entry.as_table().and_then(|table| table.keys.iter().find(|(key, value)| is_an_anchor(key, value))).is_some()
}

fn is_an_anchor(key: &Key, value: &Data) -> bool {
    key.is("anchor") && value.text().is_ok_and(|text| text == "center")
}

/// Whether a key of an entry is for the map, and no field of the type.
fn is_for_the_map(key: &Key, value: &Data) -> bool {
    key.is(UNDER) || is_an_anchor(key, value)
}

/// Each with a hash of its type's name and its fields.
pub fn check(wanted: &[Wanted], content: &Content, problems: &Problems) -> Vec<(Member, u64)> {
    let mut faults = 0;
    let mut members = Vec::new();
    let mut warnings = Warnings::default();
    for wanted in wanted {
        let member = match wanted {
            Wanted::Entry(entry) => problems.ok(read_entry(entry, content, problems)).zip(Some(hash_of(entry, 0))),
            Wanted::Object(..) if faults >= MOST_FAULTS => None,
            Wanted::Object(object, entry) => {
                let member = read_object(object, *entry, content, problems, &mut warnings);
                faults += usize::from(member.is_none());
                member
            }
        };
        // The load fails if one is missing, so its numbers no longer matter.
        members.extend(member);
    }
    problems.add_all(warnings.take());
    members
}

/// All functions count as the same, since a save gives them other numbers.
fn hash_of(data: &Data, earlier: u64) -> u64 {
    let of_all = |items: &[Data], earlier| items.iter().fold(earlier, |earlier, item| hash_of(item, earlier));
    match &data.value {
        DataValue::Table(table) => {
            let of_entry =
                |earlier, (key, item): (&Key, _)| hash_of(item, Digest::of(earlier, key.to_string().as_bytes()));
            table.keys.iter().fold(of_all(&table.list, earlier), of_entry)
        }
        DataValue::Call(call) => of_all(&call.args, earlier),
        DataValue::Function(_) | DataValue::Chain { .. } => earlier,
        plain => Digest::of(earlier, format!("{plain:?}").as_bytes()),
    }
}

fn read_entry(entry: &Data, content: &Content, problems: &Problems) -> Result<Member, Problem> {
    let anchor = entry.as_table().and_then(|table| table.get_if_set("anchor"));
    if let Some(anchor) = anchor.filter(|_| !is_centred(entry) && !content.schema.state_names.contains("anchor")) {
        return Err(anchor.expected("\"center\""));
    }
    let mut entry = entry.clone();
    if let DataValue::Table(DataTable { keys, .. }) = &mut entry.value {
        keys.retain(|key, value| !is_for_the_map(key, value));
    }
    read_member(&entry, content, problems)
}

fn read_object(
    object: &DraftObject,
    entry: Result<&Data, usize>,
    content: &Content,
    problems: &Problems,
    warnings: &mut Warnings,
) -> Option<(Member, u64)> {
    let mut fields = Properties::new();
    let kind = match entry {
        Err(kind) => kind,
        Ok(entry) => {
            let own = entry
                .as_table()
                .into_iter()
                .flat_map(|table| &table.keys)
                .filter(|(key, value)| !is_for_the_map(key, value));
            fields.extend(own.map(|(key, value)| (key.to_string(), value.clone())));
            turn_offset(&mut fields, object.angle);
            problems.ok(read_entry(entry, content, problems))?.kind
        }
    };
    let layout = &content.schema.kinds[kind];
    let offered = object.offered.iter().filter(|(name, _)| layout.state_index(name).is_some());
    fields.extend(offered.map(|(name, value)| (name.clone(), value.clone())));

    // The faults are gathered apart, since they belong in the map's file.
    let own_problems = Problems::new(problems.sources);
    let reader = OptionReader { content, problems: &own_problems, kind: Some(kind), is_fan: false };
    for (written, value) in object.fields() {
        let name = field_meant_by(&written, kind, content);
        if let Err(stray) = reader.destination(&name) {
            warnings.add(&object.spot, stray.with_note("so this property is left out".to_owned()));
            continue;
        }
        let declared = layout.state_index(&name).map(|index| &layout.state[index].default);
        let value = over(value, fields.get(&name).or(declared));
        fields.insert(name, with_paths(&value, &written));
    }
    let fields = table_data(fields);
    let options: Option<Options> = own_problems.ok(reader.read(&fields));
    let Some(fault) = own_problems.finish().into_iter().next() else {
        let hash = hash_of(&fields, Digest::of(0, layout.name.as_bytes()));
        return Some((Member { kind, options: options?, place: content.kinds[kind].place.clone() }, hash));
    };
    let fault = fault.with_note(format!("the properties of a `{}` are its fields", object.class));
    problems.add(Problem { fault: object.spot.blame(fault), place: Place::default() });
    None
}

/// The `x` and `y` of an entry are an offset on the object, and so turn with that.
fn turn_offset(fields: &mut Properties, angle: f64) {
    let plain = |name: &str| fields.get(name).map_or(Some(0.0), |value| value.number().ok());
    if angle != 0.0
        && let (Some(x), Some(y)) = (plain("x"), plain("y"))
    {
        let offset = Vec2::new(x, y).turned(Vec2::from_degrees(angle));
        fields.extend([("x".to_owned(), number_data(offset.x)), ("y".to_owned(), number_data(offset.y))]);
    }
}

/// An editor saves only those members of a class that were set. The others stay as the script has them.
fn over(mut value: Data, under: Option<&Data>) -> Data {
    if let DataValue::Table(table) = &mut value.value
        && !table.keys.is_empty()
        && let Some(under) = under.and_then(Data::as_table)
    {
        table.metatable = under.metatable;
        for (key, usual) in &under.keys {
            let own = table.keys.remove(key);
            table.keys.insert(key.clone(), own.map_or_else(|| usual.clone(), |own| over(own, Some(usual))));
        }
    }
    value
}

/// Editors like to begin names with a capital.
fn field_meant_by(name: &str, kind: usize, content: &Content) -> String {
    let state = content.schema.kinds[kind].state.iter().map(|field| field.name.as_str());
    let known: Vec<&str> = state.chain(Group::Entity.parts().map(|part| part.name()).collect::<Vec<_>>()).collect();
    let alike = || known.iter().find(|known| folded(known) == folded(name.trim()));
    known.iter().find(|known| **known == name).or_else(alike).map_or(name, |known| known).to_owned()
}

/// A message names a value by its path.
fn with_paths(value: &Data, name: &str) -> Data {
    Data { value: value.value.clone(), place: Place { path: name.into(), ..Place::default() } }
}
