//! What each name means on an entity, the world and `draw`. Lua keeps one copy of each short string, so a name is found
//! by its address.

use super::{Registry, Stack};
use crate::content::Part;
use crate::script::lua::Index;
use rustc_hash::FxHashMap;

/// Lua keeps longer strings as many times as they are made.
const LONGEST_INTERNED: usize = 40;

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Member {
    /// A built-in field, or a table of them such as `motion`.
    Part(Part),
    /// A field of `state`, by its index.
    State(u16),
    /// A computed value, by its place in its owner's table of properties.
    Property(u8),
    /// By its slot in the registry.
    Method(u32),
}

pub struct Members {
    pub kinds: Vec<Names>,
    pub world: Names,
    pub draw: Names,
    pub camera: Names,
    pub task: Names,
    /// The types and layers.
    pub selectors: Names<usize>,
    /// Those that mean the same in every pack.
    pub sprites: Names<usize>,
    pub draw_options: Names<usize>,
}

#[derive(Clone, Copy)]
struct Entry<M> {
    /// 0 where the entry is free.
    address: usize,
    member: M,
}

/// The members of one type, of the world or of `draw`.
pub struct Names<M = Member> {
    /// Open addressing, at most a quarter full, so that the first look nearly always settles it.
    by_address: Vec<Entry<M>>,
    /// For long names, and for the help of errors.
    by_name: FxHashMap<String, M>,
}

impl Default for Member {
    fn default() -> Self {
        Self::State(0)
    }
}

impl<M: Copy + Default> Names<M> {
    /// Where a name comes twice, the later one counts.
    pub fn new<'n>(stack: Stack, members: impl Iterator<Item = (&'n str, M)>) -> Self {
        let by_name: FxHashMap<String, M> = members.map(|(name, member)| (name.to_owned(), member)).collect();
        let free = Entry { address: 0, member: M::default() };
        let mut by_address = vec![free; (4 * by_name.len()).next_power_of_two()];
        let kept_alive = stack.push_registry(Registry::Names);
        for (name, &member) in by_name.iter().filter(|(name, _)| name.len() <= LONGEST_INTERNED) {
            stack.push_str(name);
            let address = stack.address(-1);
            stack.push_bool(true);
            stack.set(kept_alive);
            let place = place_of(&by_address, address);
            by_address[place] = Entry { address, member };
        }
        stack.pop(1);
        Self { by_address, by_name }
    }

    #[inline(always)]
    pub fn at_address(&self, address: usize) -> Option<M> {
        let entry = self.by_address[place_of(&self.by_address, address)];
        (entry.address != 0).then_some(entry.member)
    }
}

impl Names {
    /// The member that the value at `key` names.
    #[inline(always)]
    pub fn find(&self, stack: Stack, key: Index) -> Option<Member> {
        self.at_address(stack.address(key)).or_else(|| self.find_long(stack, key))
    }

    #[cold]
    fn find_long(&self, stack: Stack, key: Index) -> Option<Member> {
        self.by_name.get(str::from_utf8(&stack.text(key)?).ok()?).copied()
    }

    pub fn named(&self, name: &str) -> Option<Member> {
        self.by_name.get(name).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn sorted(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.by_name.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    /// Sorted too.
    pub fn methods(&self) -> Vec<&str> {
        self.sorted().into_iter().filter(|&name| matches!(self.by_name[name], Member::Method(_))).collect()
    }
}

/// Where an address is, or would go.
#[inline(always)]
fn place_of<M>(entries: &[Entry<M>], address: usize) -> usize {
    let mask = entries.len() - 1;
    let mut place = ((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & mask;
    while entries[place].address != address && entries[place].address != 0 {
        place = (place + 1) & mask;
    }
    place
}
