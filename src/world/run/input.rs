//! What the players do, as a tick sees it.

use crate::collision::Vec2;
use crate::content::Schema;
use crate::limits::AXES;

/// An axis counts in so many steps from its middle to its rim.
const AXIS_STEPS: f64 = 10_000.0;

/// Everything that comes into one tick from outside. Replays store it, so a new kind of input is a new field here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TickInput {
    /// The actions that are held, a bit each.
    pub buttons: u64,
    /// A pixel of the screen, once the pointer has been anywhere.
    pub pointer: Option<[u16; 2]>,
    pub axes: [[i16; 2]; AXES],
}

/// The names behind the bits and the axes of some input, each with its player.
#[derive(Clone, Copy)]
pub struct InputNames<'a> {
    pub actions: &'a [(String, usize)],
    pub axes: &'a [(String, usize)],
}

impl<'a> InputNames<'a> {
    pub fn of(schema: &'a Schema) -> Self {
        Self { actions: &schema.actions, axes: &schema.axes }
    }
}

impl TickInput {
    /// Nothing but these buttons.
    pub fn holding(buttons: u64) -> Self {
        Self { buttons, ..Self::default() }
    }

    /// Puts the pointer on the nearest pixel of a screen of this size.
    pub fn point(&mut self, at: Vec2, screen: Vec2) {
        self.pointer = Some([at.x.min(screen.x - 1.0) as u16, at.y.min(screen.y - 1.0) as u16]);
    }

    /// Where the pointer is on a screen of this size. It starts in the middle.
    pub fn pointer_on(self, screen: Vec2) -> Vec2 {
        let middle = || Vec2::new((screen.x / 2.0).floor(), (screen.y / 2.0).floor());
        self.pointer.map_or_else(middle, |[x, y]| Vec2::new(x.into(), y.into()))
    }

    pub fn tilt(&mut self, axis: usize, tilt: Vec2) {
        let steps = tilt * (AXIS_STEPS / tilt.length().max(1.0));
        let rounded = Vec2::new(steps.x.round(), steps.y.round());
        // The cast rounds toward the middle, which keeps a full tilt inside the rim.
        let steps = if rounded.length() > AXIS_STEPS { steps } else { rounded };
        self.axes[axis] = [steps.x as i16, steps.y as i16];
    }

    pub fn axis(self, axis: usize) -> Vec2 {
        let [x, y] = self.axes[axis].map(|steps| f64::from(steps) / AXIS_STEPS);
        Vec2::new(x, y)
    }

    /// Without what the game has not declared, which must not reach its hash.
    pub fn limited_to(mut self, schema: &Schema) -> Self {
        self.buttons &= !u64::MAX.unbounded_shl(schema.actions.len() as u32);
        self.pointer = self.pointer.filter(|_| schema.follows_pointer);
        self.axes[schema.axes.len()..].fill([0; 2]);
        self
    }

    /// The same input for another version of the scripts, which may number its actions and axes differently.
    pub fn carried(self, old: InputNames, schema: &Schema) -> Self {
        let mut carried = Self { pointer: self.pointer, ..Self::default() };
        for (old_bit, (name, player)) in (0..u64::BITS).zip(old.actions) {
            if self.buttons >> old_bit & 1 == 1
                && let Some(bit) = schema.action_bit(name, *player)
            {
                carried.buttons |= 1 << bit;
            }
        }
        for (tilt, name) in self.axes.into_iter().zip(old.axes) {
            if let Some(axis) = schema.axes.iter().position(|known| known == name) {
                carried.axes[axis] = tilt;
            }
        }
        carried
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
