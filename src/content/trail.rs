//! A type's `trail`: a ribbon along the path of its last ticks.

use super::problems::Problems;
use crate::limits;
use crate::values::{Checked, Color, Data, DataValue, Key, parse_color};

pub const FIELDS: [&str; 4] = ["ticks", "width", "color", "hits"];

#[derive(Clone, Copy)]
pub struct Trail {
    pub ticks: usize,
    pub width: f64,
    /// The entity's own unless given.
    pub color: Option<Color>,
    pub hits: bool,
}

pub fn read(data: &Data, problems: &Problems) -> Checked<Trail> {
    // `{ 30, 4 }` is short for `{ ticks = 30, width = 4 }`.
    let mut table = data.table()?.clone();
    let listed = table.list.len().min(2);
    table.keys.extend(FIELDS.map(Key::named).into_iter().zip(table.list.drain(..listed)));
    let named = Data { value: DataValue::Table(table), place: data.place.clone() };
    let fields = problems.fields(&named, &FIELDS);
    let ticks =
        fields.get("ticks").ok_or_else(|| data.error("a trail needs `ticks`, as in { ticks = 30, width = 4 }"))?;
    Ok(Trail {
        ticks: ticks.whole(1, limits::TRAIL_TICKS)?,
        width: fields.read("width", |width| width.within(0.0, 1024.0)).unwrap_or(2.0),
        color: fields.read("color", |color| color.read(parse_color)),
        hits: fields.flag("hits").unwrap_or(true),
    })
}
