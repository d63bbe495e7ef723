//! `collide` declarations, added up into the pairs of groups that are tested.

use super::problems::Problems;
use super::{Callback, Data, Declaration, Hook, Kind, Place, Schema};
use std::collections::{BTreeMap, BTreeSet};

pub const FIELDS: [&str; 3] = ["swept", "before", "on_hit"];

/// Two groups of types that collide. No two types meet in more than one pair.
pub struct Pair {
    pub a: Vec<usize>,
    /// `None` when the group collides with itself.
    pub b: Option<Vec<usize>>,
    pub swept: bool,
    /// In the order to call them.
    pub before: Vec<PairHook>,
    pub on_hit: Vec<PairHook>,
    /// Whether any script hears of the pair's contacts. If none does, their details are not worked out.
    pub heard: bool,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub struct PairHook {
    pub callback: Callback,
    /// Whether the callback takes `b` before `a`.
    pub is_swapped: bool,
}

impl Pair {
    pub fn other(&self) -> &[usize] {
        self.b.as_ref().unwrap_or(&self.a)
    }

    fn new(a: Vec<usize>, b: Option<Vec<usize>>, kinds: &[Kind], place: &Place) -> Self {
        let heard = a.iter().chain(b.iter().flatten()).any(|&kind| kinds[kind].has_hook(Hook::Hit));
        Self { a, b, swept: true, before: Vec::new(), on_hit: Vec::new(), heard, place: place.clone() }
    }

    fn add(&mut self, rule: &Rule, is_swapped: bool) {
        self.swept = rule.swept.unwrap_or(self.swept);
        if let Some(callback) = rule.before {
            // The latest pack gets the first say.
            self.before.insert(0, PairHook { callback, is_swapped });
            self.heard = true;
        }
        if let Some(callback) = rule.on_hit {
            self.on_hit.push(PairHook { callback, is_swapped });
            self.heard = true;
        }
    }
}

/// One call of `collide`.
struct Rule<'d> {
    /// Each a type or a layer, by its place among the selectors.
    sides: [usize; 2],
    swept: Option<bool>,
    before: Option<Callback>,
    on_hit: Option<Callback>,
    place: &'d Place,
}

fn read_rule<'d>(declared: &'d Declaration, schema: &Schema, problems: &Problems) -> Option<Rule<'d>> {
    let fields = problems.fields(&declared.table, &FIELDS);
    let swept = fields.flag("swept");
    let before = fields.read("before", Data::callback);
    let on_hit = fields.read("on_hit", Data::callback);
    let [first, second] = [0, 1].map(|side| problems.ok(declared.sides[side].one_of("layer", &schema.selectors)));
    Some(Rule { sides: [first?, second?], swept, before, on_hit, place: &declared.table.place })
}

/// The types of each group, under its selector. A type that some rule names on its own is a group of one, apart from
/// the rest of its layer.
fn find_groups(rules: &[Rule], kinds: &[Kind]) -> BTreeMap<usize, Vec<usize>> {
    let named: BTreeSet<usize> = rules.iter().flat_map(|rule| rule.sides).collect();
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, kind) in kinds.iter().enumerate() {
        if named.contains(&index) {
            groups.insert(index, vec![index]);
        } else if let Some(layer) = kind.layer {
            groups.entry(kinds.len() + layer).or_default().push(index);
        }
    }
    groups
}

/// The declarations are in load order.
pub fn read(declared: &[&Declaration], kinds: &[Kind], schema: &Schema, problems: &Problems) -> Vec<Pair> {
    let rules: Vec<Rule> = declared.iter().filter_map(|declared| read_rule(declared, schema, problems)).collect();
    let groups = find_groups(&rules, kinds);
    let groups_in = |selector: usize| -> Vec<usize> {
        let is_in_layer = |kind: usize| kinds[kind].layer.is_some_and(|layer| kinds.len() + layer == selector);
        let covered = groups.iter().filter(|(_, members)| members[0] == selector || is_in_layer(members[0]));
        covered.map(|(&group, _)| group).collect()
    };
    let mut pairs: BTreeMap<[usize; 2], Pair> = BTreeMap::new();
    for rule in &rules {
        let [firsts, seconds] = rule.sides.map(groups_in);
        let mut done = BTreeSet::new();
        for &first in &firsts {
            for &second in &seconds {
                let key @ [a, b] = [first.min(second), first.max(second)];
                if !done.insert(key) {
                    continue;
                }
                let new_pair =
                    || Pair::new(groups[&a].clone(), (a != b).then(|| groups[&b].clone()), kinds, rule.place);
                pairs.entry(key).or_insert_with(new_pair).add(rule, first > second);
            }
        }
    }
    pairs.into_values().collect()
}
