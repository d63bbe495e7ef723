//! Why a search that found no way has still proved nothing.

use crate::content::Content;

/// Each number is a scene.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    StartsOver,
    Waiting(Option<usize>),
    PauseLength,
    Choices(Option<usize>),
    NoPlay(Option<usize>),
}

impl Doubt {
    pub fn reason(self, content: &Content) -> String {
        let name = |scene: Option<usize>| match scene {
            Some(scene) => format!("`{}`", content.schema.scenes[scene]),
            None => "a hit stop".to_owned(),
        };
        match self {
            Self::StartsOver => "a run can go on by beginning a scene again, which is not taken for survival".to_owned(),
            Self::Waiting(scene) => format!("there are too many ways to spend time in {} to try them all", name(scene)),
            Self::PauseLength => {
                "a script reads `world.tick`, which goes on while play stands still, so the length of a pause may matter"
                    .to_owned()
            }
            Self::Choices(scene) => format!("not every way through {} could be searched to its end", name(scene)),
            Self::NoPlay(scene) => format!("no way from {} into play was found", name(scene)),
        }
    }
}
