//! The one check of a field's value, which follows from the field's row.

use super::field_def::{FieldDef, FieldValue, Holds, NONE, NameList};
use super::{Field, Schema};
use crate::fault::Fault;
use crate::values::{Scalar, parse_color};

impl NameList {
    pub fn of(self, schema: &Schema) -> &[String] {
        match self {
            Self::Sprites => &schema.sprites,
            Self::Poses => &schema.poses,
            Self::Selectors => &schema.selectors,
        }
    }

    fn what(self) -> &'static str {
        match self {
            Self::Sprites => "sprite",
            Self::Poses => "pose",
            Self::Selectors => "layer",
        }
    }
}

impl Field {
    /// Checks a value, whether it comes from a declaration or from a running script.
    #[inline]
    pub fn check(self, value: Scalar, schema: &Schema) -> Result<FieldValue, Fault> {
        let FieldDef { name, holds, default, can_be_cleared, .. } = *self.def();
        let stored = match (value, holds) {
            (Scalar::Bool(false), _) if can_be_cleared => default,
            (Scalar::Nil, _) if default == NONE => default,
            (_, Holds::Number { least, most }) => value.within(name, least, most)?,
            (_, Holds::Flag) => f64::from(value.flag(name)?),
            (_, Holds::Color) => f64::from(u32::from_le_bytes(parse_color(value, name)?)),
            (_, Holds::Choice { what, names }) => value.one_of(what, names)? as f64,
            (_, Holds::Name(list)) => value.one_of(list.what(), list.of(schema))? as f64,
            (_, Holds::Entity) => return Err(value.mismatch(name, "an entity")),
        };
        Ok(FieldValue { field: self, stored, is_integer: matches!(value, Scalar::Int(_)) })
    }
}
