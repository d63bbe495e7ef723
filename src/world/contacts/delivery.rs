//! Which of a tick's contacts still count when their turn comes, and `stop_at`.

use crate::collision::Vec2;
use crate::content::Content;
use crate::world::movement::bends::position_at;
use crate::world::{EntityRef, Hit, World};

/// How far short of a contact a thin shape stops. A point exactly on a line would be on neither side of it.
const THIN_CLEARANCE: f64 = 1e-6;

/// Rounds the last bits away, which lets a hero land on exactly the floor's height.
fn tidy(coordinate: f64) -> f64 {
    let rounded = (coordinate * 256.0).round() / 256.0;
    if (coordinate - rounded).abs() < 1e-9 { rounded } else { coordinate }
}

impl World {
    /// Whether a contact is still to be delivered, after what the earlier ones of the tick have done.
    #[inline]
    pub fn is_contact_due(&self, content: &Content, hit: &Hit) -> bool {
        let is_in_play = |entity: EntityRef| {
            if entity.handle.is_tile() {
                return self.has_tile(content, entity.handle);
            }
            let is_halted = !self.halted.is_empty() && self.halted.contains(&entity.handle);
            self.is_alive(entity) && !is_halted && !self.is_orphan(entity)
        };
        hit.sides().into_iter().all(is_in_play)
            && !self.spares_a_player(content, hit.sides(), hit.pair as usize)
            && !self.withholds_a_pickup(content, hit.sides())
    }

    /// Moves an entity back to where it was at `time` within the tick, and drops its later contacts in this tick.
    /// `is_thin` is whether neither shape of the contact has an area.
    pub fn stop_at(&mut self, entity: EntityRef, time: f64, is_thin: bool) {
        let is_first_stop = self.halted.insert(entity.handle);
        if !is_first_stop || time >= 1.0 {
            return;
        }
        let table = &mut self.tables[entity.kind()];
        let from = table.start(entity.row);
        let to = table.position(entity.row);
        let at = position_at([from, to], self.bends.of(entity.handle), time);
        let clearance = if is_thin && from != to { (from - to).unit() * THIN_CLEARANCE } else { Vec2::ZERO };
        table.set_position(entity.row, Vec2::new(tidy(at.x), tidy(at.y)) + clearance);
    }
}
