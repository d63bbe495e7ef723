//! Why an entity goes.

/// Why an entity was removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Removed,
    Died,
    Spent,
    Lifetime,
    Edge,
    Parent,
    Scene,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Died => "died",
            Self::Spent => "spent",
            Self::Lifetime => "lifetime",
            Self::Edge => "edge",
            Self::Parent => "parent",
            Self::Scene => "scene",
        }
    }
}
