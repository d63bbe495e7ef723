//! A scene's `menu`.

use super::problems::Problems;
use super::{Declare, Schema};
use crate::fault::Fault;
use crate::limits;
use crate::values::{Callback, Checked, Color, Data, DataTable, DataValue, Place, parse_color};
use std::sync::Arc;

pub const FIELDS: [&str; 5] = ["x", "y", "font", "color", "highlight"];
const HOW_TO_WRITE_AN_ITEM: &str = r#"write { "New game", function(world) ... end }"#;

pub struct Menu {
    pub items: Vec<MenuItem>,
    /// Of the middle of the top, on the screen.
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub font: Option<usize>,
    pub color: Color,
    /// Of the item under the cursor.
    pub highlight: Color,
    pub place: Place,
}

pub struct MenuItem {
    pub label: Label,
    pub choose: Callback,
    /// For an item that is a slider or a switch.
    pub left: Option<Callback>,
    pub right: Option<Callback>,
    /// Whether it is shown.
    pub when: Option<Callback>,
}

pub enum Label {
    Text(Arc<str>),
    Computed(Callback),
}

/// The named fields of a table that also has a list.
fn named_part(data: &Data) -> Checked<Data> {
    let table = DataTable { keys: data.table()?.keys.clone(), ..DataTable::default() };
    Ok(Data { value: DataValue::Table(table), place: data.place.clone() })
}

pub fn read(data: &Data, schema: &Schema, problems: &Problems) -> Checked<Menu> {
    let items = &data.table()?.list;
    if items.is_empty() || items.len() > limits::MENU_ITEMS {
        return Err(data.error(format!("a menu must have from 1 to {} items", limits::MENU_ITEMS)));
    }
    let options = named_part(data)?;
    let fields = problems.fields(&options, &FIELDS);
    let color = |name| fields.read(name, |data| data.read(parse_color));
    Ok(Menu {
        items: items.iter().filter_map(|item| problems.ok(read_item(item, problems))).collect(),
        x: fields.read("x", Data::number),
        y: fields.read("y", Data::number),
        font: fields.read("font", |data| schema.read(Declare::Font, data)),
        color: color("color").unwrap_or([205, 208, 224, 255]),
        highlight: color("highlight").unwrap_or([255, 209, 102, 255]),
        place: data.place.clone(),
    })
}

/// Whether some item of a menu takes left and right.
pub fn goes_sideways(menu: &Data) -> bool {
    let mut items = menu.as_table().into_iter().flat_map(|menu| &menu.list).filter_map(Data::as_table);
    items.any(|item| item.get_if_set("left").or(item.get_if_set("right")).is_some())
}

fn read_item(data: &Data, problems: &Problems) -> Checked<MenuItem> {
    let malformed = || {
        data.problem(
            Fault::new("an item of a menu is a text and a function").with_help(HOW_TO_WRITE_AN_ITEM.to_owned()),
        )
    };
    let Some([label, choose @ ..]) = data.as_table().map(|table| &table.list[..]) else { return Err(malformed()) };
    let label = match &label.value {
        DataValue::Text(text) => Label::Text(text.clone()),
        DataValue::Function(callback) => Label::Computed(*callback),
        _ => return Err(malformed()),
    };
    let options = named_part(data)?;
    let fields = problems.fields(&options, &["when", "left", "right"]);
    let [when, left, right] = ["when", "left", "right"].map(|name| fields.read(name, Data::callback));
    let choose = match choose {
        [] => right.or(left),
        [choose] => choose.as_callback(),
        _ => None,
    };
    Ok(MenuItem { label, choose: choose.ok_or_else(malformed)?, left, right, when })
}
