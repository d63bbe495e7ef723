//! A persistent hash trie. A changed copy shares all but the way to its changes, and each node sums up what is below it.

use std::sync::Arc;

const DIGIT_BITS: u32 = 4;
const BRANCHES: usize = 1 << DIGIT_BITS;

/// A hash, and then what tells keys of the same hash apart.
pub type Order = (u64, u8, u64);

/// The hash of a number. Runs of `2^kept_bits` neighbours get the same, and so share a leaf.
pub fn spread(number: u64, kept_bits: u32) -> u64 {
    (number >> kept_bits).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// A hash of the contents, but for the [exits](super::Item::is_exit).
    pub sum: u64,
    /// About how much memory they hold.
    pub bytes: usize,
    pub count: u32,
    /// A bit for each part of the heap that they refer to, other than by an exit.
    pub parts: u32,
    pub has_exits: bool,
}

impl Summary {
    fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum.wrapping_add(other.sum),
            bytes: self.bytes + other.bytes,
            count: self.count + other.count,
            parts: self.parts | other.parts,
            has_exits: self.has_exits || other.has_exits,
        }
    }
}

pub trait Entry: Clone {
    /// The most entries that a leaf holds.
    const LEAF: usize;

    fn order(&self) -> Order;

    fn summary(&self) -> Summary;
}

/// The entry to have at some place, or none.
pub type Change<E> = (Order, Option<E>);

#[derive(Clone)]
pub struct Trie<E>(Option<Arc<Node<E>>>);

struct Node<E> {
    summary: Summary,
    body: Body<E>,
}

enum Body<E> {
    Leaf(Box<[E]>),
    Branch(Box<[Trie<E>; BRANCHES]>),
}

impl<E> Default for Trie<E> {
    fn default() -> Self {
        Self(None)
    }
}

fn digit(order: Order, depth: u32) -> usize {
    (order.0 << (DIGIT_BITS * depth) >> (u64::BITS - DIGIT_BITS)) as usize
}

impl<E: Entry> Trie<E> {
    /// No two of the entries may have one key.
    pub fn new(mut entries: Vec<E>) -> Self {
        entries.sort_unstable_by_key(E::order);
        Self::of_sorted(entries, 0)
    }

    fn of_sorted(mut entries: Vec<E>, depth: u32) -> Self {
        if entries.len() <= E::LEAF || depth == u64::BITS / DIGIT_BITS {
            return Self::node(entries.iter().map(E::summary).fold(Summary::default(), Summary::plus), || {
                Body::Leaf(entries.into())
            });
        }
        let mut children: [Self; BRANCHES] = Default::default();
        for (number, child) in children.iter_mut().enumerate().rev() {
            let first = entries.partition_point(|entry| digit(entry.order(), depth) < number);
            *child = Self::of_sorted(entries.split_off(first), depth + 1);
        }
        Self::branch(children)
    }

    fn branch(children: [Self; BRANCHES]) -> Self {
        let summary = children.iter().map(Self::summary).fold(Summary::default(), Summary::plus);
        Self::node(summary, || Body::Branch(Box::new(children)))
    }

    fn node(summary: Summary, body: impl FnOnce() -> Body<E>) -> Self {
        Self((summary.count > 0).then(|| Arc::new(Node { summary, body: body() })))
    }

    fn body(&self) -> Option<&Body<E>> {
        self.0.as_ref().map(|node| &node.body)
    }

    pub fn summary(&self) -> Summary {
        self.0.as_ref().map_or(Summary::default(), |node| node.summary)
    }

    pub fn len(&self) -> usize {
        self.summary().count as usize
    }

    /// Whether the two are one and the same in memory.
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    pub fn get(&self, order: Order) -> Option<&E> {
        let mut trie = self;
        for depth in 0.. {
            match trie.body()? {
                Body::Branch(children) => trie = &children[digit(order, depth)],
                Body::Leaf(entries) => {
                    return entries.binary_search_by_key(&order, E::order).ok().map(|at| &entries[at]);
                }
            }
        }
        None
    }

    /// Visits the entries in their order.
    pub fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a E)) {
        match self.body() {
            Some(Body::Leaf(entries)) => entries.iter().for_each(visit),
            Some(Body::Branch(children)) => children.iter().for_each(|child| child.each(visit)),
            None => {}
        }
    }

    /// As [`each`](Self::each), but it passes over the leaves whose summary is not wanted.
    pub fn each_where<'a>(&'a self, is_wanted: fn(Summary) -> bool, visit: &mut dyn FnMut(&'a E)) {
        match self.body().filter(|_| is_wanted(self.summary())) {
            Some(Body::Leaf(entries)) => entries.iter().for_each(visit),
            Some(Body::Branch(children)) => children.iter().for_each(|child| child.each_where(is_wanted, visit)),
            None => {}
        }
    }

    pub fn entries(&self) -> Vec<&E> {
        let mut entries = Vec::with_capacity(self.len());
        self.each(&mut |entry| entries.push(entry));
        entries
    }

    /// Of several changes to one place, the last counts.
    pub fn changed(&self, mut changes: Vec<Change<E>>) -> Self {
        changes.reverse();
        changes.sort_by_key(|&(order, _)| order);
        changes.dedup_by_key(|&mut (order, _)| order);
        self.changed_below(changes, 0)
    }

    fn changed_below(&self, mut changes: Vec<Change<E>>, depth: u32) -> Self {
        if changes.is_empty() {
            return self.clone();
        }
        let kept: &[E] = match self.body() {
            Some(Body::Leaf(entries)) => entries,
            None => &[],
            Some(Body::Branch(old)) => {
                let mut children: [Self; BRANCHES] = Default::default();
                for number in (0..BRANCHES).rev() {
                    let first = changes.partition_point(|&(order, _)| digit(order, depth) < number);
                    children[number] = old[number].changed_below(changes.split_off(first), depth + 1);
                }
                return Self::branch(children);
            }
        };
        let mut kept = kept.iter().peekable();
        let mut merged = Vec::with_capacity(kept.len() + changes.len());
        for (order, entry) in changes {
            while let Some(earlier) = kept.next_if(|kept| kept.order() < order) {
                merged.push(earlier.clone());
            }
            kept.next_if(|kept| kept.order() == order);
            merged.extend(entry);
        }
        merged.extend(kept.cloned());
        Self::of_sorted(merged, depth)
    }

    /// Visits each place in the leaves that the two do not share, with what this trie and `newer` have there. Those
    /// may well be equal.
    pub fn compare<'a>(&'a self, newer: &'a Self, visit: &mut dyn FnMut(Option<&'a E>, Option<&'a E>)) {
        if self.is(newer) {
            return;
        }
        if let (Some(Body::Branch(old)), Some(Body::Branch(new))) = (self.body(), newer.body()) {
            return old.iter().zip(new.iter()).for_each(|(old, new)| old.compare(new, visit));
        }
        let mut old = self.entries().into_iter().peekable();
        newer.each(&mut |new| {
            while let Some(gone) = old.next_if(|old| old.order() < new.order()) {
                visit(Some(gone), None);
            }
            visit(old.next_if(|old| old.order() == new.order()), Some(new));
        });
        old.for_each(|gone| visit(Some(gone), None));
    }
}
