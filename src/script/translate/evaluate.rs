//! Works out the nodes of a program for one block of rows. Nothing here changes the game.

use super::arithmetic::whole;
use super::atom::{Atom, Numbering};
use super::cached_read::{CachedRead, ReadCache, ReadKind};
use super::firing::Aimed;
use super::program::{Id, Node, Op, Shot};
use super::register::{EVERY_LANE, LANES, Mask, Register, lanes_in, mask_where};
use super::{firing, reading, writing};
use crate::collision::Vec2;
use crate::cpu::vectorised;
use crate::limits::MAGNITUDE;
use crate::meter;
use crate::script::context::Stack;
use crate::script::value::Object;
use crate::world::{Handle, Random};
use std::ops::Range;

/// What the machines of one tick know of each other.
#[derive(Default)]
pub struct Company {
    /// Their types, in rising order.
    pub translated: Vec<usize>,
    /// The types of which one of them would notice a newcomer.
    pub watched: Vec<usize>,
}

/// Up to [`LANES`] rows of one type that follow each other, with all that their nodes can reach.
pub struct Block<'a> {
    pub stack: Stack<'a>,
    pub numbering: &'a mut Numbering,
    pub answers: &'a mut ReadCache,
    pub kind: usize,
    pub rows: Range<usize>,
    /// The lanes that are worked out.
    pub lanes: Mask,
    /// Where the random numbers stand, and for each lane how many are drawn before its turn.
    pub random: Random,
    pub draws_before: &'a [u64; LANES],
    pub company: &'a Company,
    pub shots: &'a [Shot],
    pub aimed: &'a mut Vec<Aimed>,
    /// A unit for each operation on one row, as the interpreter would count it.
    pub work: usize,
}

impl Block<'_> {
    /// Their positions would depend on how far their own turns have been carried out.
    pub fn is_any_translated(&self, kinds: &[usize]) -> bool {
        kinds.iter().any(|&kind| self.company.translated.binary_search(&kind).is_ok())
    }
}

vectorised! {
    targets("x86_64+avx2+bmi1+bmi2+popcnt");
    fn evaluate_all(nodes: &[Node], ids: &[Id], registers: &mut [Register], block: &mut Block) {
        for &id in ids {
            let (earlier, rest) = registers.split_at_mut(id);
            evaluate(&nodes[id], earlier, &mut rest[0], block);
        }
    }
}

/// Works out the nodes with these ids, in their order.
pub fn run(nodes: &[Node], ids: &[Id], registers: &mut [Register], block: &mut Block) {
    evaluate_all(nodes, ids, registers, block);
}

#[inline(always)]
fn evaluate(node: &Node, earlier: &[Register], out: &mut Register, block: &mut Block) {
    let input = |place: usize| &earlier[node.inputs[place]];
    let (a, b) = (input(0), input(1));
    let wanted = if node.is_shared { 1 } else { block.lanes & earlier[node.when].truthy };
    match node.op {
        Op::Constant(_) | Op::NewTable(_) => {}
        Op::Own(group) => reading::own(out, group, block),
        Op::Field(field) => reading::field(out, field, wanted, block),
        Op::State(index) => reading::state(out, index.into(), block),
        Op::Property(index) => reading::property(out, index.into(), wanted, block),

        Op::Ask(topic) => ask(out, topic, [a, b], wanted, block),
        Op::Nearest(selector) => nearest(out, selector, [a, b, input(2), input(3)], wanted, block),
        Op::Raycast(selector) => raycast(out, selector, [a, b, input(2), input(3)], wanted, block),
        Op::Tile => tile(out, [a, b], wanted, block),
        Op::Fire(shot) => firing::aim(out, &block.shots[shot], earlier, [a, b], wanted, block),
        Op::Random { draw, is_whole } => random(out, draw, is_whole.then_some([a, b]), block),

        Op::Arithmetic(operator) => {
            block.work += wanted.count_ones() as usize;
            operator.apply(out, a, b, wanted);
        }
        Op::Choose => out.choose(a.truthy, b, input(2)),
        Op::ReadBack(field) => reading::read_back(out, field, a),

        Op::Less => compare(out, a, b, |a, b| a < b),
        Op::LessOrEqual => compare(out, a, b, |a, b| a <= b),
        Op::Equal => out.truthy = mask_where(|lane| a.lanes[lane] == b.lanes[lane]) & !(a.words ^ b.words),
        Op::IsInteger => out.truthy = a.integers,
        Op::And => out.truthy = a.truthy & b.truthy,
        Op::Or => out.truthy = a.truthy | b.truthy,
        Op::Not => out.truthy = !a.truthy,

        Op::Fail => out.failed = EVERY_LANE,
        Op::NotBothTables => out.failed = tables_in(a, tables_in(b, a.words & b.words)),
        Op::Data => out.failed = writing::not_data(a),
        Op::Storable(field) => writing::make_storable(out, field, a, wanted, block),
    }
    if node.is_shared {
        out.spread_first_lane();
    }
}

#[inline(always)]
fn compare(out: &mut Register, a: &Register, b: &Register, test: impl Fn(f64, f64) -> bool) {
    out.truthy = mask_where(|lane| test(a.lanes[lane], b.lanes[lane]));
    out.failed = a.words | b.words;
}

/// Those of some lanes that hold tables.
fn tables_in(register: &Register, lanes: Mask) -> Mask {
    let tables = lanes_in(lanes).filter(|&lane| matches!(register.atom(lane), Atom::Table(_)));
    tables.fold(0, |mask, lane| mask | 1 << lane)
}

#[inline(never)]
fn ask(out: &mut Register, topic: ReadKind, [a, b]: [&Register; 2], wanted: Mask, block: &mut Block) {
    let mut last = None;
    let mut answer = None;
    out.fill(wanted, |lane| {
        let operands = [a.atom(lane), b.atom(lane)];
        if last != Some(operands) {
            answer = block.answers.ask(block.stack, block.numbering, CachedRead { topic, operands });
            last = Some(operands);
        }
        answer
    });
}

#[inline(never)]
fn random(out: &mut Register, draw: u32, ends: Option<[&Register; 2]>, block: &Block) {
    let random_at = |lane: usize| block.random.after(block.draws_before[lane] + u64::from(draw));
    let Some([low, high]) = ends else {
        return out.fill(block.lanes, |lane| Some(Atom::float(random_at(lane).unit())));
    };
    out.fill(block.lanes, |lane| {
        let [low, high] = [whole(low.lanes[lane])?, whole(high.lanes[lane])?];
        (low <= high).then(|| Atom::Int(random_at(lane).between(low, high)))
    });
    out.failed |= low.words | high.words;
}

#[inline(never)]
fn nearest(out: &mut Register, selector: usize, [x, y, range, except]: [&Register; 4], wanted: Mask, block: &Block) {
    let context = block.stack.context();
    let kinds = &context.content().selectors[selector];
    if block.is_any_translated(kinds) {
        out.fill(wanted, |_| None);
        return;
    }
    let mut world = context.world.borrow_mut();
    let has_a_choice = kinds.iter().map(|&kind| world.tables[kind].count()).sum::<usize>() > 1;
    let mut only_answer = None;
    out.fill(wanted, |lane| {
        let from = Vec2::new(x.lanes[lane], y.lanes[lane]);
        (from.x.abs() <= MAGNITUDE && from.y.abs() <= MAGNITUDE).then_some(())?;
        let limits = [range.atom(lane), except.atom(lane)];
        let is_alike_everywhere = !has_a_choice && limits == [Atom::Nil; 2];
        if is_alike_everywhere && only_answer.is_some() {
            return only_answer;
        }
        let found = world.nearest(kinds, from, range_of(limits[0])?, exception_of(limits[1])?);
        let answer = Some(found.map_or(Atom::Nil, |entity| Atom::entity(entity.handle)));
        if is_alike_everywhere {
            only_answer = answer;
        }
        answer
    });
    out.failed |= x.words | y.words;
}

#[inline(never)]
fn raycast(out: &mut Register, selector: usize, ends: [&Register; 4], wanted: Mask, block: &Block) {
    let context = block.stack.context();
    let kinds = &context.content().selectors[selector];
    let is_possible = !block.is_any_translated(kinds);
    let no_numbers = ends.iter().fold(0, |lanes, end| lanes | end.words);
    let mut world = context.world.borrow_mut();
    out.fill(wanted & !no_numbers, |lane| {
        let numbers @ [x1, y1, x2, y2] = ends.map(|end| end.lanes[lane]);
        (is_possible && numbers.iter().all(|number| number.abs() <= MAGNITUDE) && !meter::is_spent()).then_some(())?;
        let hit = world.first_on_ray(context.content(), Vec2::new(x1, y1), Vec2::new(x2, y2), kinds);
        Some(hit.map_or(Atom::Nil, |hit| Atom::entity(hit.handle)))
    });
    out.failed |= no_numbers;
}

#[inline(never)]
fn tile(out: &mut Register, [x, y]: [&Register; 2], wanted: Mask, block: &Block) {
    let context = block.stack.context();
    let world = context.world.borrow();
    let layers: Vec<_> = world.map(context.content()).into_iter().flat_map(|map| &map.layers).collect();
    out.fill(wanted, |lane| {
        let at = Vec2::new(x.lanes[lane], y.lanes[lane]);
        (at.x.abs() <= MAGNITUDE && at.y.abs() <= MAGNITUDE).then_some(())?;
        Some(world.tile_at(context.content(), at, &layers).map_or(Atom::Nil, |placed| Atom::entity(placed.handle)))
    });
    out.failed |= x.words | y.words;
}

fn range_of(given: Atom) -> Option<f64> {
    let range = match given {
        Atom::Nil => f64::INFINITY,
        Atom::Int(range) => range as f64,
        Atom::Float(bits) => f64::from_bits(bits),
        _ => return None,
    };
    (range == f64::INFINITY || (0.0..=MAGNITUDE).contains(&range)).then_some(range)
}

fn exception_of(given: Atom) -> Option<Handle> {
    match given.as_object() {
        Some(Object::Entity(handle)) => Some(handle),
        _ => (given == Atom::Nil).then_some(Handle::WORLD),
    }
}
