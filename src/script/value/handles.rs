//! An [`Object`]'s bits as a light userdata, which is as wide as a pointer.
//!
//! The bits need 57. Where a pointer has 32, as in the browser, they are split into a *page* and a place in it, and the
//! pages are numbered as they are met. Entities that were spawned together share a page, and so do neighbouring tiles.

use crate::script::context::Stack;
use crate::script::lua::Index;
use crate::world::Object;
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
    Object::TAG_BITS + Object::handle_in(bits).counter_shift()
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

#[inline(always)]
pub fn widen(number: usize) -> u64 {
    if FITS_A_POINTER { number as u64 } else { PAGES.with_borrow(|pages| pages.widen(number as u32)) }
}

#[inline(always)]
pub fn narrow(bits: u64) -> usize {
    if FITS_A_POINTER { bits as usize } else { PAGES.with_borrow_mut(|pages| pages.narrow(bits)) as usize }
}

#[allow(unsafe_code, reason = "lua/order.c sorts handles by this, and nothing else in a program has its name")]
#[unsafe(no_mangle)]
extern "C" fn moonbox_widen(number: usize) -> u64 {
    widen(number)
}

impl Stack<'_> {
    /// The bits of a handle, or 0.
    #[inline(always)]
    pub fn handle(self, index: Index) -> u64 {
        widen(self.light_userdata(index))
    }

    #[inline(always)]
    pub fn push_handle(self, bits: u64) {
        self.push_light_userdata(narrow(bits));
    }
}

impl Object {
    #[inline]
    pub(in crate::script) fn at(stack: Stack, index: Index) -> Option<Self> {
        Self::from_bits(stack.handle(index))
    }

    #[inline(always)]
    pub(in crate::script) fn push(self, stack: Stack) {
        stack.push_handle(self.bits());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Handle;

    #[test]
    fn every_object_comes_back_from_32_bits_and_many_share_a_page() {
        let entities = (1..50_000).chain([(1 << 41) - 1]).map(|id| Handle::new(id, id as usize % 3));
        let tiles = (15_950_000..16_000_000).map(|cell| Handle::of_tile(cell, 131_071, 1999));
        let objects = entities.chain(tiles).map(Object::Entity).chain([
            Object::World,
            Object::Draw,
            Object::Camera(0),
            Object::Camera(1),
        ]);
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
