//! The custom properties of a tile or an object.

use super::xml::{Element, parse_number, parse_tiled_color};
use crate::content::map::Properties;
use crate::content::map::draft::{data, table_data};
use crate::content::{Data, DataValue, color_name};
use crate::fault::{Fault, shorten};
use crate::limits;

pub fn read(owner: Element) -> Result<Properties, Fault> {
    read_at_depth(owner, 0)
}

fn read_at_depth(owner: Element, depth: usize) -> Result<Properties, Fault> {
    if depth == limits::NESTING {
        return Err(owner.spot().blame(Fault::past_limit(format!("properties are nested more than {depth} deep"))));
    }
    let mut properties = Properties::new();
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        properties.insert(property.needed_text("name")?.trim().to_owned(), read_value(property, depth)?);
    }
    Ok(properties)
}

fn read_value(property: Element, depth: usize) -> Result<Data, Fault> {
    let text = property.text("value").unwrap_or(property.inner_text());
    let kind = property.text("type").unwrap_or_default();
    let value = match kind {
        "class" => return Ok(table_data(read_at_depth(property, depth + 1)?)),
        "int" | "object" => text.trim().parse().ok().map(DataValue::Int),
        "float" => parse_number(text).map(DataValue::Float),
        "bool" => Some(DataValue::Bool(property.flag("value", false))),
        "color" if text.is_empty() => Some(DataValue::Bool(false)),
        "color" => parse_tiled_color(text).map(|color| DataValue::Text(color_name(color).into())),
        _ => Some(DataValue::Text(text.into())),
    };
    let wrong = || Fault::with_a_file(format!("{:?} is no value of the type `{kind}`", shorten(text, 40)));
    value.map(data).ok_or_else(|| property.blame("value", wrong()))
}
