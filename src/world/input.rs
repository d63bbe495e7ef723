//! What the players do, as a tick sees it.

use crate::content::Schema;

/// Everything that comes into one tick from outside. Replays store it, so a new kind of input is a new field here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TickInput {
    /// The actions that are held, a bit each.
    pub buttons: u64,
}

impl TickInput {
    /// Nothing but these buttons.
    pub fn holding(buttons: u64) -> Self {
        Self { buttons }
    }

    /// Without what the game has not declared, which must not reach its hash.
    pub fn limited_to(self, schema: &Schema) -> Self {
        let undeclared = u64::MAX.unbounded_shl(schema.actions.len() as u32);
        Self { buttons: self.buttons & !undeclared }
    }

    /// The same input for another version of the scripts, which may number its actions differently.
    pub fn carried(self, old_actions: &[(String, usize)], schema: &Schema) -> Self {
        let mut buttons = 0;
        for (old_bit, action) in (0..u64::BITS).zip(old_actions) {
            if self.buttons >> old_bit & 1 == 1
                && let Some(bit) = schema.actions.iter().position(|known| known == action)
            {
                buttons |= 1 << bit;
            }
        }
        Self { buttons }
    }
}

/// Turns presses and releases into the actions held in each tick. A tick sees at most one change of
/// an action, so a tap shorter than a tick is held for one, and none is lost.
#[derive(Clone, Default)]
pub struct Latch {
    down: u64,
    seen: u64,
    /// Actions that went down, or came up, and that no tick has seen so yet.
    pressed: u64,
    lifted: u64,
}

impl Latch {
    /// Tells which actions are down now. Call it at every event.
    pub fn update(&mut self, down: u64) {
        self.pressed |= down & !self.down;
        self.lifted |= self.down & !down;
        self.down = down;
    }

    pub fn down(&self) -> u64 {
        self.down
    }

    /// The actions held in the next tick.
    pub fn take(&mut self) -> u64 {
        let rise = !self.seen & (self.pressed | self.down);
        let fall = self.seen & (self.lifted | !self.down);
        self.seen ^= rise | fall;
        self.pressed &= !rise;
        self.lifted &= self.seen;
        self.seen
    }

    /// Forgets taps made while the game stood still.
    pub fn forget_taps(&mut self) {
        *self = Self { down: self.down, seen: self.down, pressed: 0, lifted: 0 };
    }
}
