//! `goal` declarations: what `check` is to find a way to.

use super::problems::Problems;
use super::saved::{self, SavedData};
use super::{Declaration, Declare, Schema};
use crate::limits;
use crate::values::{Callback, Checked, Data, Place};

pub const FIELDS: [&str; 8] = ["scene", "reach", "reach_each", "within", "fail", "saved", "via", "progress"];

/// Five minutes.
const USUAL_TICKS: u32 = 18_000;

#[derive(Clone, Copy)]
pub enum Aim {
    /// A player touches one of a type or layer, given by its place among the selectors.
    Any(usize),
    /// Each of those that are there at the start.
    Each(usize),
    /// It is the one on top.
    Scene(usize),
    Condition(Callback),
}

pub struct Goal {
    pub name: String,
    pub scene: Option<usize>,
    /// In the order in which they must be reached. The last is the goal itself.
    pub aims: Vec<Aim>,
    pub saved: SavedData,
    pub progress: Option<Callback>,
    pub within: u32,
    pub fail: Option<Callback>,
    pub place: Place,
}

pub fn read(declared: &Declaration, schema: &Schema, problems: &Problems) -> Option<Goal> {
    let fields = problems.fields(&declared.table, &FIELDS);
    let selector = |data: &Data| schema.scopes.read_among("type or layer", &schema.selectors, data);
    let to_reach = |data: &Data| match (data.as_callback(), selector(data)) {
        (Some(condition), _) => Ok(Aim::Condition(condition)),
        (None, Ok(selector)) => Ok(Aim::Any(selector)),
        (None, Err(problem)) => schema.read(Declare::Scene, data).map(Aim::Scene).map_err(|_| problem),
    };
    let via: Option<Vec<Aim>> = fields.read("via", |via| via.items()?.iter().map(to_reach).collect());
    let aim: Checked<Aim> = match (fields.get("reach"), fields.get("reach_each")) {
        (Some(reach), None) => to_reach(reach),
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
        saved: fields
            .read("saved", |data| saved::to_json(data).map_err(|fault| data.problem(fault)))
            .unwrap_or_default(),
        progress: fields.read("progress", Data::callback),
        aims: [via.unwrap_or_default(), vec![problems.ok(aim)?]].concat(),
    })
}
