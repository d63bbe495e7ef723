//! Matches the items of an old list to those of a new one, in passes from the surest sign to the least sure.

use rustc_hash::FxHashMap;

const OLD: usize = 0;
const NEW: usize = 1;

/// For each item of the old list and of the new, what a pass compares. `None` leaves an item out.
pub type Signs = [Vec<Option<u64>>; 2];

/// The nearest matched items before and after one, by their places in the old list.
type Gap = (Option<usize>, Option<usize>);

pub struct Alignment {
    /// For each side, the place of each item's partner on the other.
    partners: [Vec<Option<usize>>; 2],
}

impl Alignment {
    pub fn new(lengths: [usize; 2]) -> Self {
        Self { partners: lengths.map(|length| vec![None; length]) }
    }

    pub fn partner(&self, old: usize) -> Option<usize> {
        self.partners[OLD][old]
    }

    /// Matches the items that are left, where both sides have as many with some sign. Those go by their order.
    pub fn match_anywhere(&mut self, signs: &Signs) {
        self.match_within(signs, [OLD, NEW].map(|side| vec![(None, None); signs[side].len()]));
    }

    /// The same, for items that lie between the same matched neighbours.
    pub fn match_in_place(&mut self, signs: &Signs) {
        self.match_within(signs, [OLD, NEW].map(|side| self.gaps(side)));
    }

    fn gaps(&self, side: usize) -> Vec<Gap> {
        let anchor = |at: usize| self.partners[side][at].map(|partner| if side == OLD { at } else { partner });
        let mut gaps = vec![(None, None); self.partners[side].len()];
        for at in 1..gaps.len() {
            gaps[at].0 = anchor(at - 1).or(gaps[at - 1].0);
        }
        for at in (1..gaps.len()).rev() {
            gaps[at - 1].1 = anchor(at).or(gaps[at].1);
        }
        gaps
    }

    fn match_within(&mut self, signs: &Signs, gaps: [Vec<Gap>; 2]) {
        let mut groups: FxHashMap<(u64, Gap), [Vec<usize>; 2]> = FxHashMap::default();
        for side in [OLD, NEW] {
            for (at, sign) in signs[side].iter().enumerate() {
                if let (Some(sign), None) = (*sign, self.partners[side][at]) {
                    groups.entry((sign, gaps[side][at])).or_default()[side].push(at);
                }
            }
        }
        for [old, new] in groups.into_values().filter(|[old, new]| old.len() == new.len()) {
            for (old, new) in old.into_iter().zip(new) {
                self.partners[OLD][old] = Some(new);
                self.partners[NEW][new] = Some(old);
            }
        }
    }

    /// As [`partner`](Self::partner), unless another item has moved past this one.
    pub fn partner_in_order(&self, old: usize) -> Option<usize> {
        let new = self.partner(old)?;
        let keeps_its_side =
            |(at, partner): (usize, &Option<usize>)| partner.is_none_or(|partner| (at < old) == (partner < new));
        self.partners[OLD].iter().enumerate().all(keeps_its_side).then_some(new)
    }
}
