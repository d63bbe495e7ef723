//! `range(low, high)`.

use crate::limits::MAGNITUDE;
use crate::values::{Checked, Data, DataValue};

/// The numbers that one is drawn from, both ends included.
#[derive(Clone, Copy)]
pub struct Span {
    pub low: f64,
    pub high: f64,
    /// Whether both ends were written as integers, so that only whole numbers are drawn.
    pub is_whole: bool,
}

impl Span {
    /// `None` if the value is no `range`.
    pub fn read(data: &Data) -> Checked<Option<Self>> {
        let Some(ends) = data.call_of("range") else { return Ok(None) };
        let [low, high] = ends else { return Err(data.error("write range(low, high)")) };
        let is_whole = ends.iter().all(|end| matches!(end.value, DataValue::Int(_)));
        let low = low.number()?;
        Ok(Some(Self { low, high: high.within(low, MAGNITUDE)?, is_whole }))
    }
}
