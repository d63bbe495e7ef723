//! An [`Object`](super::Object)'s bits as a light userdata, which is as wide as a pointer.
//!
//! The bits need 57. Where a pointer has 32, as in the browser, they are split into a *page* and a place in it, and the
//! pages are numbered as they are met. Entities that were spawned together share a page, and so do neighbouring tiles.

use super::object::TAG_BITS;
use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::world::Handle;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const FITS_A_POINTER: bool = usize::BITS >= 64;

const PLACE_BITS: u32 = 12;
const PLACES: u32 = 1 << PLACE_BITS;
const MOST_PAGES: usize = 1 << (u32::BITS - PLACE_BITS);

struct Pages {
    /// Each is an object's bits without those of its place. The first is 0, which is no object.
    all: Vec<u64>,
    numbers: FxHashMap<u64, u32>,
}

thread_local! {
    static PAGES: RefCell<Pages> = RefCell::new(Pages::new());
}

/// How far up in an object's bits its place lies. The answer is the same for its page.
fn place_shift(bits: u64) -> u32 {
    TAG_BITS + Handle(bits >> TAG_BITS).counter_shift()
}

impl Pages {
    fn new() -> Self {
        Self { all: vec![0], numbers: FxHashMap::default() }
    }

    fn narrow(&mut self, bits: u64) -> u32 {
        let shift = place_shift(bits);
        let place = (bits >> shift) as u32 % PLACES;
        let page = bits - (u64::from(place) << shift);
        let number = *self.numbers.entry(page).or_insert_with(|| {
            assert!(self.all.len() < MOST_PAGES, "scripts have seen more entities than a browser can tell apart");
            self.all.push(page);
            self.all.len() as u32 - 1
        });
        number * PLACES + place
    }

    fn widen(&self, narrow: u32) -> u64 {
        let page = self.all[(narrow / PLACES) as usize];
        page + (u64::from(narrow % PLACES) << place_shift(page))
    }
}

impl Stack<'_> {
    /// The bits of a handle, or 0.
    #[inline(always)]
    pub fn handle(self, index: Index) -> u64 {
        let number = self.light_userdata(index);
        if FITS_A_POINTER { number as u64 } else { PAGES.with_borrow(|pages| pages.widen(number as u32)) }
    }

    #[inline(always)]
    pub fn push_handle(self, bits: u64) {
        let number = if FITS_A_POINTER { bits } else { PAGES.with_borrow_mut(|pages| pages.narrow(bits)).into() };
        self.push_light_userdata(number as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::value::Object;

    #[test]
    fn every_object_comes_back_from_32_bits_and_many_share_a_page() {
        let entities = (1..50_000).chain([(1 << 41) - 1]).map(|id| Handle::new(id, id as usize % 3));
        let tiles = (15_950_000..16_000_000).map(|cell| Handle::of_tile(cell, 131_071, 1999));
        let objects = entities.chain(tiles).map(Object::Entity).chain([Object::World, Object::Draw, Object::Camera]);
        let mut pages = Pages::new();
        for bits in objects.map(Object::bits) {
            let narrow = pages.narrow(bits);
            assert!(narrow != 0 && pages.narrow(bits) == narrow);
            assert_eq!(pages.widen(narrow), bits);
        }
        assert_eq!(pages.widen(0), 0);
        assert!(pages.all.len() < 60, "{} pages", pages.all.len());
    }
}
