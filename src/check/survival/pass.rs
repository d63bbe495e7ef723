//! The search goes over a crash in several passes, which differ in how finely they try inputs.

use crate::check::play::keys::Keys;
use crate::content::Content;

/// With more actions than this, their combinations cannot be listed.
const MOST_ACTIONS: usize = 12;

/// Which actions a pass holds at once.
#[derive(Clone, Copy, PartialEq)]
pub enum Combinations {
    /// One action of player 1, or none.
    Single,
    /// Up to two actions of player 1.
    Pairs,
    /// Any actions of any players, also those that are not among the [`Keys`].
    All,
}

#[derive(Clone, Copy)]
pub struct Pass {
    /// The input may change on every `stride`th tick, counted from the tick `phase`.
    pub stride: u32,
    pub phase: u32,
    pub combinations: Combinations,
    /// How many ticks the pass backs up from a crash.
    pub look_back: u32,
    /// How much work it may do on one crash, in ticks of a small world.
    pub work: u64,
}

impl Pass {
    pub const COARSE: Self =
        Self { stride: 6, phase: 0, combinations: Combinations::Single, look_back: 120, work: 60_000 };
    pub const FINE: Self =
        Self { stride: 3, phase: 0, combinations: Combinations::Pairs, look_back: 75, work: 120_000 };
    pub const EXHAUSTIVE: Self =
        Self { stride: 1, phase: 0, combinations: Combinations::All, look_back: u32::MAX, work: 4_000_000 };
    /// For a player who is no more exact than some stride.
    pub const IMPRECISE: Self = Self { combinations: Combinations::Pairs, work: 200_000, ..Self::COARSE };
    /// For a player who is exact to the tick, where no proof is wanted.
    pub const EXACT: Self = Self { stride: 1, work: 200_000, ..Self::FINE };
    /// For what had to be done long before, such as picking up a shield.
    pub const FAR_BACK: Self =
        Self { stride: 12, phase: 0, combinations: Combinations::Single, look_back: 1200, work: 400_000 };

    /// Whether the pass leaves no input out, so that finding no way proves that there is none.
    pub fn is_exhaustive(self) -> bool {
        self.combinations == Combinations::All
    }

    /// The first tick, from `tick` on, after which the input may change.
    pub fn next_decision(self, tick: u32) -> u32 {
        (tick + self.stride - self.phase).next_multiple_of(self.stride) + self.phase - self.stride
    }

    /// The inputs to try, fewest keys first. There are none if they are too many to list.
    pub fn inputs(self, content: &Content, keys: Keys) -> Vec<u64> {
        let actions = &content.samples;
        if self.is_exhaustive() {
            if actions.len() > MOST_ACTIONS {
                return Vec::new();
            }
            let mut all: Vec<u64> = (0..1 << actions.len()).collect();
            all.sort_by_key(|held| held.count_ones());
            return all;
        }
        let singles: Vec<u64> = keys.of_first_player(content).map(|(bit, _)| bit).collect();
        let mut inputs = vec![0];
        inputs.extend(&singles);
        if self.combinations == Combinations::Pairs {
            for (index, second) in singles.iter().enumerate() {
                inputs.extend(singles[..index].iter().map(|first| first | second));
            }
        }
        inputs
    }
}
