//! `collide` declarations, added up into the pairs of groups that are tested.

use super::data::Report;
use super::{Callback, Data, Hook, Kind, Place, Schema};
use std::collections::BTreeMap;

pub const FIELDS: [&str; 3] = ["swept", "before", "on_hit"];

/// Two groups of types that collide. No two types meet in more than one pair.
pub struct Pair {
    pub a: Vec<usize>,
    /// `None` when the group collides with itself.
    pub b: Option<Vec<usize>>,
    pub swept: bool,
    /// In the order to call them, each with whether its declaration named the sides the other way round.
    pub before: Vec<(Callback, bool)>,
    pub on_hit: Vec<(Callback, bool)>,
    /// Whether any script hears of its contacts. If none does, their details are not worked out.
    pub heard: bool,
    pub place: Place,
}

impl Pair {
    pub fn other(&self) -> &[usize] {
        self.b.as_ref().unwrap_or(&self.a)
    }
}

/// Each declaration is its two names and its options, in load order.
pub fn read(declared: &[&[Data]], kinds: &[Kind], schema: &Schema, report: &Report) -> Vec<Pair> {
    let mut rules = Vec::new();
    for arguments in declared {
        let side = |index: usize| report.ok(arguments[index].one_of("layer", &schema.selectors));
        let fields = report.fields(&arguments[2], &FIELDS);
        let options =
            (fields.flag("swept"), fields.read("before", Data::callback), fields.read("on_hit", Data::callback));
        rules.extend(side(0).zip(side(1)).map(|sides| (sides, options, &arguments[2].place)));
    }
    // A type that some declaration names on its own is a group of one, apart from the rest of its layer.
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, kind) in kinds.iter().enumerate() {
        let named = rules.iter().any(|((a, b), ..)| *a == index || *b == index);
        let group = if named { Some(index) } else { kind.layer.map(|layer| kinds.len() + layer) };
        group.into_iter().for_each(|group| groups.entry(group).or_default().push(index));
    }
    let groups_of = |selector: usize| {
        let covers = move |kind: usize| {
            kind == selector || kinds[kind].layer.is_some_and(|layer| kinds.len() + layer == selector)
        };
        groups.iter().filter(move |(_, members)| covers(members[0])).map(|(&group, _)| group)
    };
    let mut pairs: BTreeMap<(usize, usize), Pair> = BTreeMap::new();
    for &((first, second), (swept, before, on_hit), place) in &rules {
        let mut done = std::collections::BTreeSet::new();
        for (a, b) in groups_of(first).flat_map(|a| groups_of(second).map(move |b| (a, b))) {
            let (key, swapped) = ((a.min(b), a.max(b)), a > b);
            if !done.insert(key) {
                continue;
            }
            let pair = pairs.entry(key).or_insert_with(|| {
                let (a, b) = (groups[&key.0].clone(), (a != b).then(|| groups[&key.1].clone()));
                let heard = a.iter().chain(b.iter().flatten()).any(|&kind| !kinds[kind].hooks(Hook::Hit).is_empty());
                Pair { a, b, swept: true, before: Vec::new(), on_hit: Vec::new(), heard, place: place.clone() }
            });
            pair.swept = swept.unwrap_or(pair.swept);
            pair.before.splice(0..0, before.map(|callback| (callback, swapped)));
            pair.on_hit.extend(on_hit.map(|callback| (callback, swapped)));
            pair.heard |= before.or(on_hit).is_some();
        }
    }
    pairs.into_values().collect()
}
