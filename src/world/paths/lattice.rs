//! Nodes half a tile apart, and the steps between them that one size of body can take.

use super::obstacles::{Obstacles, Probe};
use crate::collision::{self, Aabb, Body, Hitbox, Vec2};
use crate::content::Content;
use crate::meter;
use crate::world::World;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The straight ones first. Each is next to its opposite.
pub const STEPS: [[isize; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

// The low bits of a node say which of the steps can be taken from it.
/// The body has room on it.
pub const FREE: u16 = 1 << 8;
/// It has room all over the square to its right and below it.
pub const OPEN_CELL: u16 = 1 << 9;
const KNOWN: u16 = 1 << 10;
const EVERYTHING: u16 = KNOWN - 1;

/// Nodes are worked out in squares of this side.
const CHUNK: usize = 32;
/// Without a map.
const USUAL_SPACING: f64 = 8.0;
/// A larger world gets its nodes further apart. This is enough for 1,024 tiles each way.
const MOST_NODES: f64 = 4_300_000.0;
/// What an obstacle takes from the nodes around it is remembered for tiles that reach no more nodes than this.
const LARGEST_STAMP: usize = 400;
const WORK_PER_TEST: usize = 300;

/// Relative to a node: others, each with the bits that it loses.
type Stamp = Vec<([isize; 2], u16)>;

pub struct Lattice {
    origin: Vec2,
    pub spacing: f64,
    pub columns: usize,
    pub rows: usize,
    nodes: Vec<u16>,
    /// No node outside this is known.
    known: Range<usize>,
    half_size: Vec2,
    probe: Hitbox,
    /// All that the probe covers while it is somewhere in a cell.
    cell_probe: Hitbox,
    /// By a tile's hitbox, and the bits of how far it is from a node.
    stamps: FxHashMap<(usize, [u64; 2]), Stamp>,
}

impl Lattice {
    pub fn new(world: &World, content: &Content, probe: Probe) -> Self {
        let bounds = world.bounds(content);
        let layers = world.map(content).into_iter().flat_map(|map| &map.layers);
        let grid = layers.filter(|layer| layer.shape_reach.is_some()).find_map(|layer| layer.cells.grid());
        let mut spacing = grid.map_or(USUAL_SPACING, |grid| grid.cell.x.min(grid.cell.y) / 2.0);
        let size = bounds.size();
        while (size.x / spacing + 2.0) * (size.y / spacing + 2.0) > MOST_NODES {
            spacing *= 2.0;
        }
        let anchor = grid.map_or(bounds.min, |grid| grid.origin);
        let first = |anchor: f64, low: f64| anchor + ((low - anchor) / spacing).ceil() * spacing;
        let origin = Vec2::new(first(anchor.x, bounds.min.x), first(anchor.y, bounds.min.y));
        let [columns, rows] =
            [bounds.max.x - origin.x, bounds.max.y - origin.y].map(|side| ((side / spacing) as usize).max(1) + 1);
        let half_size = probe.half_size();
        Self {
            origin,
            spacing,
            columns,
            rows,
            nodes: vec![0; columns * rows],
            known: 0..0,
            half_size,
            probe: probe.exact(),
            cell_probe: Hitbox::of_box(Aabb { min: -half_size, max: half_size + Vec2::new(spacing, spacing) }),
            stamps: FxHashMap::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn forget(&mut self) {
        self.nodes[std::mem::take(&mut self.known)].fill(0);
    }

    /// How far each of the steps is in nodes.
    pub fn strides(&self) -> [isize; 8] {
        STEPS.map(|[across, down]| down * self.columns as isize + across)
    }

    fn point(&self, [column, row]: [isize; 2]) -> Vec2 {
        self.origin + Vec2::new(column as f64, row as f64) * self.spacing
    }

    #[inline]
    pub fn position(&self, node: usize) -> Vec2 {
        self.point([(node % self.columns) as isize, (node / self.columns) as isize])
    }

    /// In columns and rows.
    #[inline]
    pub fn place_of(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * (1.0 / self.spacing)
    }

    #[inline]
    pub fn bits(&mut self, node: usize, obstacles: &Obstacles) -> u16 {
        if self.nodes[node] == 0 {
            self.work_out_chunk(node, obstacles);
        }
        self.nodes[node]
    }

    /// The columns and the rows of the nodes that an obstacle in this area can bear on.
    fn nodes_near(&self, area: Aabb) -> [Range<isize>; 2] {
        let low = self.place_of(area.min - self.half_size);
        let high = self.place_of(area.max + self.half_size);
        [(low.x, high.x), (low.y, high.y)]
            .map(|(low, high)| low.floor() as isize..(high.ceil() as isize).saturating_add(1))
    }

    /// The bits that an obstacle takes from the node at a point.
    fn taken_by(&self, obstacle: &Body, at: Vec2) -> u16 {
        meter::charge(WORK_PER_TEST);
        if collision::overlaps(&Body::new(&self.probe, at), obstacle) {
            return EVERYTHING;
        }
        let mut taken = OPEN_CELL * u16::from(collision::overlaps(&Body::new(&self.cell_probe, at), obstacle));
        for (bit, [across, down]) in STEPS.into_iter().enumerate() {
            let to = at + Vec2::new(across as f64, down as f64) * self.spacing;
            let step = Body::new(&self.probe, to).coming_from(at);
            taken |= u16::from(collision::time_of_impact(&step, obstacle).is_some()) << bit;
        }
        taken
    }

    fn stamp_of(&self, obstacle: &Body, [columns, rows]: [Range<isize>; 2], base: [isize; 2]) -> Stamp {
        let places = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
        let stamp =
            places.map(|place| ([place[0] - base[0], place[1] - base[1]], self.taken_by(obstacle, self.point(place))));
        stamp.filter(|&(_, taken)| taken != 0).collect()
    }

    #[cold]
    fn work_out_chunk(&mut self, node: usize, obstacles: &Obstacles) {
        let around = |place: usize, count: usize| {
            (place / CHUNK * CHUNK) as isize..count.min((place / CHUNK + 1) * CHUNK) as isize
        };
        let [columns, rows] = [around(node % self.columns, self.columns), around(node / self.columns, self.rows)];
        self.open_up(&columns, &rows);

        let corners = [[columns.start - 1, rows.start - 1], [columns.end, rows.end]].map(|place| self.point(place));
        let area = Aabb { min: corners[0] - self.half_size, max: corners[1] + self.half_size };
        let mut stamps = std::mem::take(&mut self.stamps);
        obstacles.each_in(area, |obstacle, is_a_tile| {
            let near = self.nodes_near(obstacle.extent());
            let own_stamp;
            let (base, stamp) = if is_a_tile && near[0].len().saturating_mul(near[1].len()) <= LARGEST_STAMP {
                let base = [near[0].start, near[1].start];
                let offset = obstacle.position() - self.point(base);
                let key = (std::ptr::from_ref(obstacle.hitbox()).addr(), [offset.x.to_bits(), offset.y.to_bits()]);
                (base, &*stamps.entry(key).or_insert_with(|| self.stamp_of(obstacle, near, base)))
            } else {
                let common = |a: &Range<isize>, b: &Range<isize>| a.start.max(b.start)..a.end.min(b.end);
                own_stamp = self.stamp_of(obstacle, [common(&near[0], &columns), common(&near[1], &rows)], [0, 0]);
                ([0, 0], &own_stamp)
            };
            meter::charge(stamp.len());
            for &([across, down], taken) in stamp {
                let [column, row] = [base[0] + across, base[1] + down];
                if columns.contains(&column) && rows.contains(&row) {
                    self.nodes[row as usize * self.columns + column as usize] &= !taken;
                }
            }
        });
        self.stamps = stamps;
    }

    /// Lets some nodes have everything, but for the steps that would leave the lattice.
    fn open_up(&mut self, columns: &Range<isize>, rows: &Range<isize>) {
        let leaving = |axis: usize, place: isize, count: usize| -> u16 {
            let leaves = |bit: &usize| !(0..count as isize).contains(&(place + STEPS[*bit][axis]));
            let cell = if place + 1 == count as isize { OPEN_CELL } else { 0 };
            (0..STEPS.len()).filter(leaves).fold(cell, |bits, bit| bits | 1 << bit)
        };
        let by_column: Vec<u16> = columns.clone().map(|column| leaving(0, column, self.columns)).collect();
        for row in rows.clone() {
            let open = KNOWN | EVERYTHING & !leaving(1, row, self.rows);
            let first = row as usize * self.columns + columns.start as usize;
            for (node, leaving) in self.nodes[first..].iter_mut().zip(&by_column) {
                *node = open & !leaving;
            }
            let start = if self.known.is_empty() { first } else { self.known.start.min(first) };
            self.known = start..self.known.end.max(first + by_column.len());
        }
    }
}
