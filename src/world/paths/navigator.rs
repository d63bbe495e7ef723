//! Joins points of the world to a lattice, and makes a path between two.

use super::flow_field::{DEAREST_END, DIAGONAL, FlowField, FlowFields, STRAIGHT};
use super::lattice::{FREE, Lattice, OPEN_CELL};
use super::obstacles::{Obstacles, Probe};
use crate::collision::{Body, Hitbox, Vec2};
use crate::meter;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

/// In nodes. A point that is this near to a row or a column is on it.
const ON_THE_LINE: f64 = 1e-7;
/// How many nodes each way are looked at, at most, for a point that is not next to any.
const WIDEST_SEARCH: f64 = 16.0;

/// In nodes: the side of the squares that the lattice is divided into.
const DISTRICT: usize = 16;
const WORK_PER_NODE_OF_A_DISTRICT: usize = 40;

/// The nodes by which a point is left or reached.
pub struct Access {
    pub nodes: SmallVec<[usize; 4]>,
    /// If the body has none at the point, they are the nearest in sight, or from within a solid the nearest of all.
    pub has_room: bool,
}

pub struct Navigator<'a> {
    obstacles: Obstacles<'a>,
    pub lattice: &'a mut Lattice,
    probe: Hitbox,
    half_size: Vec2,
}

impl<'a> Navigator<'a> {
    pub fn new(obstacles: Obstacles<'a>, lattice: &'a mut Lattice, probe: Probe) -> Self {
        Self { obstacles, lattice, probe: probe.tolerant(), half_size: probe.half_size() }
    }

    /// The share of the way that the body gets, unless it gets all the way.
    pub fn first_hit(&self, from: Vec2, to: Vec2) -> Option<f64> {
        self.obstacles.first_hit(&Body::new(&self.probe, to).coming_from(from))
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.first_hit(from, to).is_none()
    }

    pub fn is_in_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.obstacles.first_hit(&Body::point(to).coming_from(from)).is_none()
    }

    #[inline]
    fn has(&mut self, node: usize, bit: u16) -> bool {
        self.lattice.bits(node, &self.obstacles) & bit != 0
    }

    /// Whether the body has room all around a straight way. It is much quicker than [`is_clear`](Self::is_clear).
    pub fn is_in_the_open(&mut self, from: Vec2, to: Vec2) -> bool {
        let [from, to] = [from, to].map(|point| self.lattice.place_of(point));
        // The cells that it only touches with an end do not count.
        let (from, to) = (from.lerp(to, ON_THE_LINE), to.lerp(from, ON_THE_LINE));
        let [low, high] = [from.min(to), from.max(to)];
        if low.x < 0.0 || low.y < 0.0 || high.x >= self.lattice.columns as f64 || high.y >= self.lattice.rows as f64 {
            return false;
        }
        let slope = if to.y == from.y { 0.0 } else { (to.x - from.x) / (to.y - from.y) };
        let x_at = |y: usize| (from.x + ((y as f64).clamp(low.y, high.y) - from.y) * slope).clamp(low.x, high.x);
        (low.y as usize..=high.y as usize).all(|row| {
            let [a, b] = if to.y == from.y { [low.x, high.x] } else { [x_at(row), x_at(row + 1)] };
            (a.min(b) as usize..=a.max(b) as usize)
                .all(|column| self.has(row * self.lattice.columns + column, OPEN_CELL))
        })
    }

    /// The node that a point is on, or the two of the open step that it is on.
    fn access_on_a_line(&mut self, place: Vec2) -> Option<SmallVec<[usize; 4]>> {
        let columns = self.lattice.columns;
        let [column, row] = [place.x, place.y].map(|along| (along + ON_THE_LINE) as usize);
        let node = row * columns + column;
        match [place.x - column as f64, place.y - row as f64].map(|beyond| beyond < ON_THE_LINE) {
            [true, true] => self.has(node, FREE).then(|| smallvec![node]),
            [false, true] => self.has(node, 1).then(|| smallvec![node, node + 1]),
            [true, false] => self.has(node, 1 << 2).then(|| smallvec![node, node + columns]),
            [false, false] => None,
        }
    }

    #[inline]
    pub fn access(&mut self, point: Vec2) -> Access {
        let Lattice { columns, rows, .. } = *self.lattice;
        let place = self.lattice.place_of(point);
        let last = Vec2::new((columns - 1) as f64, (rows - 1) as f64);
        let is_inside = place.max(Vec2::ZERO).min(last) == place;
        let cell = (place.y as usize).min(rows - 2) * columns + (place.x as usize).min(columns - 2);
        let mut nodes = SmallVec::from_buf([cell, cell + 1, cell + columns, cell + columns + 1]);
        if is_inside && let Some(nodes) = self.access_on_a_line(place) {
            return Access { nodes, has_room: true };
        }
        if !is_inside || !self.has(cell, OPEN_CELL) {
            nodes.retain(|node| self.has(*node, FREE) && self.is_clear(point, self.lattice.position(*node)));
        }
        if nodes.is_empty() { self.access_from_afar(point, cell) } else { Access { nodes, has_room: true } }
    }

    #[cold]
    fn access_from_afar(&mut self, point: Vec2, cell: usize) -> Access {
        let Lattice { columns, rows, spacing, .. } = *self.lattice;
        let has_room = self.is_clear(point, point);
        let is_buried = !has_room && !self.is_in_sight(point, point);
        let reach = (self.half_size.length() / spacing + 2.0).min(WIDEST_SEARCH) as usize;
        let around = |middle: usize, count: usize| middle.saturating_sub(reach)..count.min(middle + reach + 2);
        let near = around(cell / columns, rows)
            .flat_map(|row| around(cell % columns, columns).map(move |column| row * columns + column));
        let free: Vec<usize> = near.filter(|&node| self.has(node, FREE)).collect();
        let mut by_distance: Vec<_> =
            free.into_iter().map(|node| ((self.lattice.position(node) - point).length(), node)).collect();
        by_distance.sort_by(|(a, _), (b, _)| a.total_cmp(b));

        let mut nodes = SmallVec::new();
        let mut farthest = f64::INFINITY;
        for (distance, node) in by_distance {
            let at = self.lattice.position(node);
            let is_open = || is_buried || if has_room { self.is_clear(point, at) } else { self.is_in_sight(point, at) };
            if distance <= farthest && is_open() {
                farthest = farthest.min(distance + spacing / 2.0);
                nodes.push(node);
            }
        }
        nodes.sort_unstable();
        Access { nodes, has_room }
    }

    #[inline]
    fn cost_between(&self, point: Vec2, node: usize) -> f64 {
        (self.lattice.position(node) - point).length() / self.lattice.spacing * f64::from(STRAIGHT)
    }

    /// The node by which a point has its cheapest way to an end, if that costs at most `most`.
    #[inline]
    pub fn entry(&mut self, field: &mut FlowField, point: Vec2, most: u32) -> Option<usize> {
        let mut best = None;
        let mut least = f64::INFINITY;
        for node in self.access(point).nodes {
            let Some(cost) = field.cost(node, most, self.lattice, &self.obstacles) else { continue };
            let cost = f64::from(cost) + self.cost_between(point, node);
            if cost < least {
                (best, least) = (Some(node), cost);
            }
        }
        best
    }

    /// The nodes that can be reached from some without leaving their districts, sorted, and the most that that costs.
    pub fn districts_of(&mut self, nodes: impl Iterator<Item = usize>) -> (Vec<usize>, u32) {
        let (columns, strides) = (self.lattice.columns, self.lattice.strides());
        let district = |node: usize| [node % columns / DISTRICT, node / columns / DISTRICT];
        let mut ring: Vec<usize> = nodes.collect();
        let mut found: FxHashSet<usize> = ring.iter().copied().collect();
        let mut cost = 0;
        while !ring.is_empty() {
            meter::charge(WORK_PER_NODE_OF_A_DISTRICT * ring.len());
            for node in std::mem::take(&mut ring) {
                let open = self.lattice.bits(node, &self.obstacles);
                let steps = (0..).zip(strides).filter(|(step, _)| open >> step & 1 == 1);
                let next = steps.map(|(_, stride)| node.wrapping_add_signed(stride));
                ring.extend(next.filter(|&next| district(next) == district(node) && found.insert(next)));
            }
            cost += DIAGONAL;
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        (found, cost)
    }

    pub fn path(&mut self, fields: &mut FlowFields, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if self.is_clear(from, to) {
            return Some(vec![to]);
        }
        let Access { nodes, has_room } = self.access(to);
        let ends = nodes.iter().map(|&node| (node, (self.cost_between(to, node) as u32).min(DEAREST_END))).collect();
        let field = fields.toward(ends, self.lattice);
        let entry = self.entry(field, from, u32::MAX)?;

        let way: Vec<usize> = field.way_from(entry).collect();
        meter::charge(way.len());
        let is_a_corner =
            |&index: &usize| index == 0 || index + 1 == way.len() || 2 * way[index] != way[index - 1] + way[index + 1];
        let corners = (0..way.len()).filter(is_a_corner).map(|index| self.lattice.position(way[index]));
        Some(self.pulled_tight(from, &corners.chain(has_room.then_some(to)).collect::<Vec<_>>()))
    }

    /// Leaves out each corner that the body can go straight past.
    fn pulled_tight(&self, mut from: Vec2, corners: &[Vec2]) -> Vec<Vec2> {
        let mut kept = Vec::new();
        for (index, &corner) in corners.iter().enumerate() {
            let is_needed =
                |&next: &Vec2| corner != from && corner != next && (meter::is_spent() || !self.is_clear(from, next));
            if corners.get(index + 1).is_none_or(is_needed) {
                kept.push(corner);
                from = corner;
            }
        }
        kept
    }
}
