//! The one check of a field's value, which follows from the field's row.

use super::field_def::{FieldDef, FieldValue, Holds, NONE, NameList};
use super::{Asker, Declare, Field, Outsider, Schema};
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

    /// Poses are not declared, so no pack has its own.
    fn declared(self) -> Option<Declare> {
        match self {
            Self::Sprites => Some(Declare::Sprite),
            Self::Poses => None,
            Self::Selectors => Some(Declare::Entity),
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
    /// For a value that is no name.
    #[inline]
    pub fn check(self, value: Scalar, schema: &Schema) -> Result<FieldValue, Fault> {
        self.check_from(Outsider, value, schema)
    }

    /// Checks a value, whether it comes from a declaration or from a running script.
    #[inline]
    pub fn check_from(self, asker: impl Asker, value: Scalar, schema: &Schema) -> Result<FieldValue, Fault> {
        let FieldDef { name, holds, default, can_be_cleared, .. } = *self.def();
        let stored = match (value, holds) {
            (Scalar::Bool(false), _) if can_be_cleared => default,
            (Scalar::Nil, _) if default == NONE => default,
            (_, Holds::Number { least, most }) => value.within(name, least, most)?,
            (_, Holds::Flag) => f64::from(value.flag(name)?),
            (_, Holds::Color) => f64::from(u32::from_le_bytes(parse_color(value, name)?)),
            (_, Holds::Choice { what, names }) => value.one_of(what, names)? as f64,
            (_, Holds::Name(list)) => {
                let known = list.of(schema);
                let stored =
                    list.declared().map_or(Ok(value), |what| schema.scopes.stored(what, known, value, asker))?;
                stored.one_of(list.what(), known)? as f64
            }
            (_, Holds::Entity) => return Err(value.mismatch(name, "an entity")),
        };
        Ok(FieldValue { field: self, stored, is_integer: matches!(value, Scalar::Int(_)) })
    }
}
