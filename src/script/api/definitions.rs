//! The API as lua-language-server reads it. The first part of `moonbox.lua` is written by hand. The rest is made here,
//! from the tables that the engine itself goes by.

use super::method::{Method, TableField};
use super::{camera, contact, draw, draw_style, effects, entity, flow, queries, sound, tasks, tiles, world};
use crate::content::{FieldDef, Group, Holds, NONE, Part};
use crate::world::{ENTITY_PROPERTIES, Property, WORLD_PROPERTIES};

/// The line that ends the part that is written by hand.
const DIVIDER: &str = "-- The rest is made from the engine's tables of fields and methods.\n";

const SAVED: &str = "saved table<string, any> What outlasts the run, if the game declares `saved`.";

pub fn definitions() -> String {
    let checked_in = include_str!("../moonbox.lua").replace("\r\n", "\n");
    let (by_hand, _) = checked_in.split_once(DIVIDER).expect("moonbox.lua has the divider");
    let mut sections = vec![given_fields("BuiltInFields", Group::Entity)];
    let inner_groups = Group::ALL.into_iter().filter(|&group| group != Group::Entity);
    sections.extend(inner_groups.map(|group| given_fields(&class_name(group), group)));

    let own_state = |whose: &str| format!("[string] any {whose} `state`.");
    sections.push(object(
        "World",
        properties(&WORLD_PROPERTIES).chain([SAVED.to_owned(), own_state("The game's")]),
        world::METHODS,
    ));
    let of_entity = properties(&ENTITY_PROPERTIES).chain(Group::Entity.parts().map(stored_field));
    sections.push(object("Entity", of_entity.chain([own_state("The type's")]), entity::METHODS));
    let of_draw = draw::PROPERTIES.iter().map(|property| format!("{} {}", property.name, property.description));
    sections.push(object("Draw", of_draw, draw::METHODS));
    sections.push(object("Camera", table_fields(&camera::FIELDS, ""), camera::METHODS));
    sections.push(object("Task", table_fields(&tasks::FIELDS, ""), tasks::METHODS));

    let properties_of_tile = "[string] any Its properties.".to_owned();
    sections.push(class("Tile", table_fields(&tiles::FIELDS, "").chain([properties_of_tile])));
    sections.push(class("Contact", table_fields(&contact::FIELDS, "")));
    sections.push(class("PlayOptions", table_fields(&sound::PLAY_OPTIONS, "?")));
    sections.push(class("PathOptions", table_fields(&queries::PATH_OPTIONS, "?")));
    sections.push(class("GoOptions", table_fields(&flow::GO_OPTIONS, "?")));
    sections.push(class("MusicOptions", table_fields(&sound::MUSIC_OPTIONS, "?")));
    sections.push(class("BurstOptions", table_fields(&effects::BURST_OPTIONS, "?")));
    sections.push(class("DrawOptions", table_fields(&draw_style::OPTIONS, "?")));
    format!("{by_hand}{DIVIDER}\n{}", sections.join("\n"))
}

/// Each of `fields` is what follows `---@field`.
fn class(name: &str, fields: impl Iterator<Item = String>) -> String {
    let fields: String = fields.map(|field| format!("---@field {}\n", field.trim_end())).collect();
    format!("---@class moonbox.{name}\n{fields}")
}

fn object(name: &str, fields: impl Iterator<Item = String>, methods: &[Method]) -> String {
    let methods: String = methods.iter().map(|method| function(name, method)).collect();
    format!("{}local {name} = {{}}\n{methods}", class(name, fields))
}

fn function(owner: &str, method: &Method) -> String {
    let mut lines = vec![format!("---{}", method.doc)];
    lines.extend(method.parameters.iter().map(|parameter| format!("---@param {parameter}")));
    lines.extend(method.results.iter().map(|result| format!("---@return {result}")));
    let names: Vec<&str> =
        method.parameters.iter().filter_map(|parameter| parameter.split([' ', '?']).next()).collect();
    lines.push(format!("function {owner}:{}({}) end", method.name, names.join(", ")));
    format!("\n{}\n", lines.join("\n"))
}

fn properties<Subject>(table: &[Property<Subject>]) -> impl Iterator<Item = String> {
    table.iter().map(|property| format!("{} {} {}", property.name, property.lua_type, property.doc))
}

/// `mark` is `?` for fields that may be left out.
fn table_fields(fields: &[TableField], mark: &str) -> impl Iterator<Item = String> {
    fields.iter().map(move |field| format!("{}{mark} {}", field.name, field.description))
}

fn class_name(group: Group) -> String {
    let name = group.name();
    name[..1].to_uppercase() + &name[1..]
}

/// A group as a declaration or a script gives it, where every field may be left out.
fn given_fields(name: &str, group: Group) -> String {
    let describe = |part: Part| match part {
        Part::Group(inner) => format!("{}? moonbox.{}|false {}", inner.name(), class_name(inner), inner.doc()),
        Part::Field(field) => {
            let def = field.def();
            let clearing = if def.can_be_cleared || def.default == NONE { "|false" } else { "" };
            format!("{}? {}{clearing} {}", def.name, lua_type(def), def.doc)
        }
    };
    class(name, group.parts().map(describe))
}

/// A built-in as a script reads it from an entity.
fn stored_field(part: Part) -> String {
    match part {
        Part::Group(group) => format!("{} moonbox.{} {}", group.name(), class_name(group), group.doc()),
        Part::Field(field) => format!("{} {} {}", field.name(), lua_type(field.def()), field.def().doc),
    }
}

fn lua_type(def: &FieldDef) -> String {
    match def.holds {
        Holds::Number { .. } => "number".to_owned(),
        Holds::Flag => "boolean".to_owned(),
        Holds::Color => "moonbox.Color".to_owned(),
        Holds::Choice { names, .. } => names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join("|"),
        Holds::Name(_) => "string".to_owned(),
        Holds::Entity => "moonbox.Entity".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// The fields of a class, with those of the class that it extends.
    fn fields_of<'a>(definitions: &'a str, class: &str) -> BTreeSet<&'a str> {
        let is_heading = |line: &&str| line.split(':').next() == Some(&format!("---@class moonbox.{class}"));
        let mut lines = definitions.lines().skip_while(|line| !is_heading(line));
        let parent = lines.next().unwrap().split_once(": moonbox.");
        let fields = lines.map_while(|line| line.strip_prefix("---@field ")).filter(|field| !field.starts_with('['));
        let own = fields.filter_map(|field| field.split(['?', ' ']).next());
        own.chain(parent.into_iter().flat_map(|(_, parent)| fields_of(definitions, parent))).collect()
    }

    #[test]
    fn each_declaration_is_defined_with_exactly_the_fields_that_the_engine_reads() {
        let definitions = super::definitions();
        for (class, known) in crate::content::field_names() {
            assert_eq!(fields_of(&definitions, class), known.into_iter().collect(), "{class}");
        }
    }
}
