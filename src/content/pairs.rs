//! `collide` declarations, added up into the pairs of groups that are tested.

use super::problems::{Fields, Problems};
use super::tags::{SolidTags, Tags};
use super::{Declaration, Hook, Kind, Schema};
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::values::{Callback, ContactUse, Data, Place, Problem};
use std::collections::{BTreeMap, BTreeSet};

pub const FIELDS: [&str; 7] = ["swept", "before", "on_hit", "respond", "max_slope", "bounce", "tags"];

/// In degrees.
const USUAL_MAX_SLOPE: f64 = 50.0;
const STEEPEST_FLOOR: f64 = 85.0;

/// What the first of a pair does about the second.
#[derive(Clone, Copy, PartialEq)]
pub enum Response {
    Slide {
        /// The steepest floor, as a unit vector.
        max_slope: Vec2,
    },
    Bounce {
        /// The share of the speed that is kept.
        kept: f64,
    },
    Push,
}

/// A type that slides or bounces.
pub struct Responder {
    pub kind: usize,
    /// Those of a lower rank move first, so that what stands on them can keep up.
    pub rank: usize,
    /// Each by the pair's index, and the side of it that the type is on.
    pub pairs: Vec<(usize, usize)>,
}

/// Two groups of types that collide. No two types meet in more than one pair.
pub struct Pair {
    pub a: Vec<usize>,
    /// `None` when the group collides with itself.
    pub b: Option<Vec<usize>>,
    /// Such a pair has a contact each way, in which `a` strikes. Its types may meet in other pairs too.
    pub tags: Option<Tags>,
    pub swept: bool,
    /// That of `a` to `b`, and that of `b` to `a`. The contacts of a pair with a response are found on the way.
    pub responses: [Option<Response>; 2],
    /// In the order to call them.
    pub before: Vec<PairHook>,
    pub on_hit: Vec<PairHook>,
    /// Whether any script hears of the pair's contacts.
    pub heard: bool,
    /// The most that one of those scripts does with the `contact`.
    pub contact_use: ContactUse,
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

    /// `a` for 0, and the other group for 1.
    pub fn side(&self, side: usize) -> &[usize] {
        if side == 0 { &self.a } else { self.other() }
    }

    /// Whether a script can see where and how two met.
    pub fn needs_details(&self) -> bool {
        self.contact_use > ContactUse::ReadsBegan
    }

    pub fn has_response(&self) -> bool {
        self.responses != [None; 2]
    }

    pub(super) fn has_tiles(&self, kinds: &[Kind]) -> bool {
        self.a.iter().chain(self.other()).any(|&kind| kinds[kind].is_tile)
    }

    /// Whether it is left to the usual search for contacts.
    pub(super) fn is_plain(&self) -> bool {
        !self.has_response() && self.tags.is_none()
    }

    pub fn pushes(&self) -> bool {
        self.responses[0] == Some(Response::Push)
    }

    /// Takes a rule's response for one side. Both sides push, or neither does.
    fn respond(&mut self, side: usize, response: Option<Response>) {
        if self.pushes() {
            self.responses = [None; 2];
        }
        self.responses[side] = response;
        if response == Some(Response::Push) || self.b.is_none() {
            self.responses = [response; 2];
        }
    }

    fn new(a: Vec<usize>, b: Option<Vec<usize>>, kinds: &[Kind], place: &Place) -> Self {
        let hooks = || a.iter().chain(b.iter().flatten()).flat_map(|&kind| kinds[kind].hooks(Hook::Hit));
        Self {
            heard: hooks().next().is_some(),
            contact_use: hooks().map(|callback| callback.contact_use).fold(ContactUse::None, Ord::max),
            a,
            b,
            tags: None,
            swept: true,
            responses: [None; 2],
            before: Vec::new(),
            on_hit: Vec::new(),
            place: place.clone(),
        }
    }

    fn add(&mut self, rule: &Rule, is_swapped: bool) {
        self.swept = rule.swept.unwrap_or(self.swept);
        let uses = rule.before.iter().chain(&rule.on_hit).map(|callback| callback.contact_use);
        self.contact_use = uses.fold(self.contact_use, Ord::max);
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
    tags: Option<Tags>,
    /// The inner `None` takes an earlier response away.
    response: Option<Option<Response>>,
    before: Option<Callback>,
    on_hit: Option<Callback>,
    place: &'d Place,
}

fn read_rule<'d>(declared: &'d Declaration, schema: &Schema, problems: &Problems) -> Option<Rule<'d>> {
    let fields = problems.fields(&declared.table, &FIELDS);
    let swept = fields.flag("swept");
    let before = fields.read("before", Data::callback);
    let on_hit = fields.read("on_hit", Data::callback);
    let response = read_response(&fields);
    let [first, second] =
        [0, 1].map(|side| problems.ok(schema.scopes.read_among("layer", &schema.selectors, &declared.sides[side])));
    Some(Rule {
        sides: [first?, second?],
        tags: fields.read("tags", Tags::read),
        swept,
        response,
        before,
        on_hit,
        place: &declared.table.place,
    })
}

impl Response {
    fn sliding(max_slope: f64) -> Self {
        Self::Slide { max_slope: Vec2::from_degrees(max_slope) }
    }

    /// What becomes of a response where the other is a tile, which cannot give way.
    pub fn against_tiles(self) -> Self {
        if self == Self::Push { Self::sliding(0.0) } else { self }
    }

    /// The steepest surface that counts as a floor, as a unit vector.
    pub fn max_slope(self) -> Vec2 {
        match self {
            Self::Slide { max_slope } => max_slope,
            _ => Vec2::from_degrees(USUAL_MAX_SLOPE),
        }
    }
}

fn read_response(fields: &Fields) -> Option<Option<Response>> {
    const NAMES: [&str; 3] = ["slide", "bounce", "push"];
    let name = fields.read("respond", |data| data.one_of("response", &NAMES)).map(|index| NAMES[index]);
    for (option, owner) in [("max_slope", "slide"), ("bounce", "bounce")] {
        if let Some(data) = fields.get(option).filter(|_| name != Some(owner)) {
            fields.problems.add(data.error(format!("`{option}` needs respond = \"{owner}\" beside it")));
        }
    }
    let max_slope = fields.read("max_slope", |data| data.within(0.0, STEEPEST_FLOOR));
    let kept = fields.read("bounce", |data| data.within(0.0, 100.0));
    fields.raw("respond")?;
    Some(name.map(|name| match name {
        "slide" => Response::sliding(max_slope.unwrap_or(USUAL_MAX_SLOPE)),
        "bounce" => Response::Bounce { kept: kept.unwrap_or(1.0) },
        _ => Response::Push,
    }))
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
pub fn read(declared: &[&Declaration], kinds: &mut [Kind], schema: &Schema, problems: &Problems) -> Vec<Pair> {
    let rules: Vec<Rule> = declared.iter().filter_map(|declared| read_rule(declared, schema, problems)).collect();
    let groups = find_groups(&rules, kinds);
    let mut groups_by_selector = vec![Vec::new(); schema.selectors.len()];
    for (&group, members) in &groups {
        groups_by_selector[group].push(group);
        if let Some(layer) = kinds[members[0]].layer.filter(|_| group < kinds.len()) {
            groups_by_selector[kinds.len() + layer].push(group);
        }
    }
    let mut pairs: BTreeMap<[usize; 2], Pair> = BTreeMap::new();
    let mut tagged: BTreeMap<(Tags, [usize; 2]), Pair> = BTreeMap::new();
    let mut solid_tags = SolidTags::default();
    for rule in &rules {
        let [firsts, seconds] = rule.sides.map(|side| &groups_by_selector[side]);
        let sides =
            [firsts, seconds].map(|side| side.iter().flat_map(|group| &groups[group]).copied().collect::<Vec<_>>());
        if let Some(tags) = &rule.tags {
            tags.set_apart(&sides, kinds, rule.place, problems);
        }
        if let Some(Some(_)) = rule.response {
            solid_tags.add(rule.tags.as_ref(), &sides, kinds, rule.place, problems);
        } else if let Some(tags) = &rule.tags {
            for (&first, &second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
                let whole = || Pair::new(groups[&first].clone(), Some(groups[&second].clone()), kinds, rule.place);
                let pair = tagged
                    .entry((tags.clone(), [first, second]))
                    .or_insert_with(|| Pair { tags: Some(tags.clone()), ..whole() });
                pair.add(rule, false);
            }
            continue;
        }
        let has_tiles = |side: &[usize]| side.iter().flat_map(|group| &groups[group]).any(|&kind| kinds[kind].is_tile);
        let moves_the_first = matches!(rule.response, Some(Some(Response::Slide { .. } | Response::Bounce { .. })));
        if moves_the_first && has_tiles(firsts) && !has_tiles(seconds) {
            let [first, second] = rule.sides.map(|side| &schema.selectors[side]);
            let fault =
                Fault::new(format!("it is the first of a pair that responds, and the tiles of `{first}` cannot"));
            let fault = fault.with_help(format!("write collide(\"{second}\", \"{first}\", ...)"));
            problems.add(Problem { fault: fault.warning(), place: rule.place.clone() });
        }
        let mut done = BTreeSet::new();
        for &first in firsts {
            for &second in seconds {
                let key @ [a, b] = [first.min(second), first.max(second)];
                let new_pair =
                    || Pair::new(groups[&a].clone(), (a != b).then(|| groups[&b].clone()), kinds, rule.place);
                let pair = pairs.entry(key).or_insert_with(new_pair);
                if done.insert(key) {
                    pair.add(rule, first > second);
                }
                if let Some(response) = rule.response {
                    pair.respond(usize::from(first > second), response);
                }
            }
        }
    }
    pairs.into_values().chain(tagged.into_values()).collect()
}

/// The types that slide or bounce, by their ranks.
pub fn responders(pairs: &[Pair], kinds: &[Kind]) -> Vec<Responder> {
    /// A longer chain of types that stand on each other moves in some order that is not the best.
    const RANKS: usize = 8;
    let mut sides_of: BTreeMap<usize, Vec<(usize, usize)>> = BTreeMap::new();
    let mut one_sided = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        for side in 0..if pair.b.is_some() { 2 } else { 1 } {
            let has_tiles = || pair.side(1 - side).iter().any(|&kind| kinds[kind].is_tile);
            if pair.responses[side].is_none() || (pair.pushes() && !has_tiles()) {
                continue;
            }
            for &kind in pair.side(side).iter().filter(|&&kind| !kinds[kind].is_tile) {
                sides_of.entry(kind).or_default().push((index, side));
            }
            one_sided.extend(pair.responses[1 - side].is_none().then_some((pair, side)));
        }
    }
    let mut ranks = vec![0; kinds.len()];
    for _ in 0..RANKS {
        for &(pair, side) in &one_sided {
            let below = pair.side(1 - side).iter().filter(|kind| sides_of.contains_key(kind));
            let least = below.map(|&kind| ranks[kind] + 1).max().unwrap_or(0);
            for &kind in pair.side(side) {
                ranks[kind] = ranks[kind].max(least);
            }
        }
    }
    let mut responders: Vec<_> =
        sides_of.into_iter().map(|(kind, pairs)| Responder { kind, rank: ranks[kind], pairs }).collect();
    responders.sort_by_key(|responder| responder.rank);
    responders
}
