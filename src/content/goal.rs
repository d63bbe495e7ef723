//! `goal` declarations: what `check` is to find a way to.

use super::problems::Problems;
use super::{Declaration, Declare, Schema};
use crate::limits;
use crate::values::{Callback, Checked, Data, Place};

pub const FIELDS: [&str; 5] = ["scene", "reach", "reach_each", "within", "fail"];

/// Five minutes.
const USUAL_TICKS: u32 = 18_000;

#[derive(Clone, Copy)]
pub enum Aim {
    /// A player touches one of a type or layer, given by its place among the selectors.
    Any(usize),
    /// Each of those that are there at the start.
    Each(usize),
    Condition(Callback),
}

pub struct Goal {
    pub name: String,
    pub scene: Option<usize>,
    pub aim: Aim,
    pub within: u32,
    pub fail: Option<Callback>,
    pub place: Place,
}

pub fn read(declared: &Declaration, schema: &Schema, problems: &Problems) -> Option<Goal> {
    let fields = problems.fields(&declared.table, &FIELDS);
    let selector = |data: &Data| schema.scopes.read_among("type or layer", &schema.selectors, data);
    let aim: Checked<Aim> = match (fields.get("reach"), fields.get("reach_each")) {
        (Some(reach), None) => reach.callback().map(Aim::Condition).or_else(|_| selector(reach).map(Aim::Any)),
        (None, Some(each)) => selector(each).map(Aim::Each),
        _ => Err(declared.table.error("a goal needs either `reach` or `reach_each`")),
    };
    let within = fields.read("within", |data| data.whole(1, limits::REPLAY_TICKS));
    Some(Goal {
        name: declared.name.clone(),
        scene: fields.read("scene", |data| schema.read(Declare::Scene, data)),
        within: within.map_or(USUAL_TICKS, |ticks| ticks as u32),
        fail: fields.read("fail", Data::callback),
        place: declared.table.place.clone(),
        aim: problems.ok(aim)?,
    })
}
