//! Keeps a press that was meant for play from choosing in a menu that has just come up. It acts before the input is
//! recorded, so replays and tests know nothing of it.

use crate::content::MenuButtons;

/// The buttons must rest this long.
const QUIET_TICKS: u32 = 24;

#[derive(Default)]
pub struct MenuGuard {
    was_in_play: bool,
    ticks_left: u32,
}

impl MenuGuard {
    /// Gives the input bits that the next tick may have. `menu` is `None` while the game shows none.
    pub fn let_through(&mut self, held: u64, menu: Option<MenuButtons>, is_touch: bool) -> u64 {
        let was_in_play = std::mem::replace(&mut self.was_in_play, menu.is_none());
        let Some(MenuButtons { up, down, select, click, .. }) = menu else { return held };
        if was_in_play {
            self.ticks_left = QUIET_TICKS;
        }
        let choosing = select | click;
        // An on-screen button comes up where another was.
        let is_meant_for_play = is_touch || held & !(choosing | up | down) != 0;
        if self.ticks_left > 0 && held & choosing != 0 && is_meant_for_play {
            self.ticks_left = QUIET_TICKS;
            return held & !choosing;
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        held
    }
}
