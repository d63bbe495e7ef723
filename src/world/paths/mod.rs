//! Finding a way round solids, for `world:path` and `motion.seek`.
//!
//! - `obstacles` is what is in the way, and tests a body against that exactly.
//! - `lattice` has nodes half a tile apart, and knows which steps between them one size of body can take.
//! - `flow_field` has the cost from each node to the nearest target. All that seek the same share one.
//! - `navigator` joins points to the lattice, and makes a path.
//! - `seeking` steers.
//!
//! Lattices and fields are worked out only as far as they are asked, and are no part of the world. Costs are whole
//! numbers and ties are fixed, so an answer never depends on what was asked before.

mod flow_field;
mod lattice;
mod navigator;
mod obstacles;
mod seeking;

use crate::collision::{BoxTree, Vec2};
use crate::content::{Content, Schema};
use crate::world::World;
use flow_field::FlowFields;
use lattice::Lattice;
use navigator::Navigator;
use obstacles::{Obstacles, Probe, signature, solid_bodies};
use std::sync::Arc;

/// What is kept for later ticks.
const MOST_CHARTS: usize = 32;
const MOST_NODES: usize = 9_000_000;

/// All that is known of one scene for one size of body.
struct Chart {
    scene: Option<usize>,
    kinds: Vec<usize>,
    probe: Probe,
    /// Of the obstacles that the rest was worked out for.
    signature: Option<u64>,
    tree: BoxTree,
    lattice: Lattice,
    fields: FlowFields,
}

/// It knows by itself when it is outdated, so it outlasts a restore.
#[derive(Default)]
pub struct Navigation {
    schema: Option<Arc<Schema>>,
    /// The last used comes last.
    charts: Vec<Chart>,
}

impl Navigation {
    fn chart(&mut self, world: &World, content: &Content, kinds: &[usize], probe: Probe) -> &mut Chart {
        if !self.schema.as_ref().is_some_and(|schema| Arc::ptr_eq(schema, &content.schema)) {
            *self = Self { schema: Some(content.schema.clone()), charts: Vec::new() };
        }
        let scene = world.globals.scene;
        let known = self.charts.iter().position(|it| (it.scene, &it.kinds[..], it.probe) == (scene, kinds, probe));
        let chart = known.map(|index| self.charts.remove(index)).unwrap_or_else(|| Chart {
            scene,
            kinds: kinds.to_vec(),
            probe,
            signature: None,
            tree: BoxTree::default(),
            lattice: Lattice::new(world, content, probe),
            fields: FlowFields::default(),
        });
        let nodes = |charts: &[Chart]| charts.iter().map(|chart| chart.lattice.len()).sum::<usize>();
        while self.charts.len() >= MOST_CHARTS || nodes(&self.charts) > MOST_NODES.saturating_sub(chart.lattice.len()) {
            self.charts.remove(0);
        }
        self.charts.push_mut(chart)
    }

    /// Lets `work` find ways for one size of body, round the entities and tiles of some types.
    fn navigate<T>(
        &mut self,
        world: &World,
        content: &Content,
        kinds: &[usize],
        probe: Probe,
        work: impl FnOnce(Navigator, &mut FlowFields) -> T,
    ) -> T {
        let chart = self.chart(world, content, kinds, probe);
        let bodies = solid_bodies(world, content, kinds);
        let signature = Some(signature(world, &bodies));
        if chart.signature != signature {
            chart.signature = signature;
            chart.tree = BoxTree::new(bodies.len(), |index| bodies[index].extent());
            chart.lattice.forget();
            chart.fields.forget();
        }
        let obstacles =
            Obstacles { world, map: world.map_among(content, kinds), kinds, bodies: &bodies, tree: &chart.tree };
        work(Navigator::new(obstacles, &mut chart.lattice, probe), &mut chart.fields)
    }

    /// The corners of a short way for a circle, without `from`.
    pub fn path(
        &mut self,
        world: &World,
        content: &Content,
        [from, to]: [Vec2; 2],
        radius: f64,
        around: &[usize],
    ) -> Option<Vec<Vec2>> {
        self.navigate(world, content, around, Probe::Circle(radius), |mut navigator, fields| {
            navigator.path(fields, from, to)
        })
    }
}
