//! Puts a tick's contacts in the order of delivery: by time, and then by the order of spawning.

use crate::world::{Handle, Hit};

const ID_BITS: u32 = 22;
const INDEX_BITS: u32 = u64::BITS - 2 * ID_BITS;

/// Keep it between ticks: it reuses its memory.
#[derive(Default)]
pub struct HitOrder {
    keys: Vec<u64>,
    unsorted: Vec<Hit>,
}

impl HitOrder {
    pub fn sort(&mut self, hits: &mut [Hit]) {
        let Some(oldest) = packing_base(hits) else {
            return hits.sort_unstable_by_key(|hit| (hit.time.to_bits(), hit.entities(), hit.pair, hit.a));
        };
        // Plain numbers sort several times as fast as whole hits.
        let offset = |handle: Handle| handle.id() - oldest;
        self.keys.clear();
        self.keys.extend(hits.iter().zip(0..).map(|(hit, index): (_, u64)| {
            let (older, newer) = hit.entities();
            (offset(older) << ID_BITS | offset(newer)) << INDEX_BITS | index
        }));
        self.keys.sort_unstable();
        self.unsorted.clear();
        self.unsorted.extend_from_slice(hits);
        for (place, key) in hits.iter_mut().zip(&self.keys) {
            *place = self.unsorted[(key % (1 << INDEX_BITS)) as usize];
        }
    }
}

/// The oldest id, if one number can hold the place of each hit. Without a sweep all have one time, so it mostly can.
fn packing_base(hits: &[Hit]) -> Option<u64> {
    let has_one_time = hits.iter().all(|hit| hit.time == 1.0);
    if !has_one_time || hits.len() > 1 << INDEX_BITS {
        return None;
    }
    let oldest = hits.iter().map(|hit| hit.entities().0.id()).min()?;
    let newest = hits.iter().map(|hit| hit.entities().1.id()).max()?;
    (newest - oldest < 1 << ID_BITS).then_some(oldest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::EntityRef;

    #[test]
    fn the_order_is_the_same_whether_or_not_ids_can_be_packed() {
        let entity = |id: u64| EntityRef { handle: Handle::new(id, id as usize % 3), row: 0 };
        let mut order = HitOrder::default();
        for span in [50, (1 << ID_BITS) - 1, 1 << ID_BITS, 1 << 41] {
            let [first, second, third, last] = [900, 901, 907, 900 + span];
            let met = [[last, third], [second, third], [first, last], [second, last], [second, first]];
            let mut hits = met.map(|ids| Hit::new(0, ids.map(entity), 1.0));
            order.sort(&mut hits);
            let sorted = hits.map(|hit| [hit.a.id(), hit.b.id()]);
            assert_eq!(sorted, [[second, first], [first, last], [second, third], [second, last], [last, third]]);
        }
    }
}
