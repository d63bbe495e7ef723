//! Questions about where entities are now.

use super::{Handle, World};
use crate::collision::{self, Aabb, Body, Contact, Vec2};
use crate::content::Content;

/// Positions arranged as a k-d tree, for many nearest-neighbour questions.
pub struct Targets(Vec<(Vec2, Handle)>, Aabb);

type Nearest = Option<(f64, Handle, Vec2)>;

fn along(point: Vec2, depth: usize) -> f64 {
    if depth.is_multiple_of(2) { point.x } else { point.y }
}

fn consider(best: &mut Nearest, from: Vec2, except: Handle, (at, handle): (Vec2, Handle)) {
    let distance = (at - from).squared();
    if handle != except && best.is_none_or(|(least, older, _)| (distance, handle) < (least, older)) {
        *best = Some((distance, handle, at));
    }
}

impl Targets {
    fn arrange(points: &mut [(Vec2, Handle)], depth: usize) {
        if points.len() > 1 {
            let order = |a: &(Vec2, Handle), b: &(Vec2, Handle)| {
                along(a.0, depth).total_cmp(&along(b.0, depth)).then(a.1.cmp(&b.1))
            };
            let (low, _, high) = points.select_nth_unstable_by(points.len() / 2, order);
            Self::arrange(low, depth + 1);
            Self::arrange(high, depth + 1);
        }
    }

    pub fn nearest(&self, from: Vec2, except: Handle) -> Option<Vec2> {
        // `gap` is how far the area of these points is, along each axis.
        fn search(
            points: &[(Vec2, Handle)],
            (depth, gap): (usize, Vec2),
            from: Vec2,
            except: Handle,
            best: &mut Nearest,
        ) {
            let (low, [middle, high @ ..]) = points.split_at(points.len() / 2) else { return };
            if best.is_some_and(|(least, ..)| gap.squared() >= least) {
                return;
            }
            consider(best, from, except, *middle);
            let beyond = along(from, depth) - along(middle.0, depth);
            let (near, far) = if beyond <= 0.0 { (low, high) } else { (high, low) };
            search(near, (depth + 1, gap), from, except, best);
            let gap = if depth.is_multiple_of(2) { Vec2::new(beyond, gap.y) } else { Vec2::new(gap.x, beyond) };
            search(far, (depth + 1, gap), from, except, best);
        }
        let mut best = None;
        search(&self.0, (0, from - from.max(self.1.min).min(self.1.max)), from, except, &mut best);
        best.map(|(.., at)| at)
    }
}

impl World {
    fn positions(&self, kinds: &[usize]) -> impl Iterator<Item = (Vec2, Handle)> {
        let tables = kinds.iter().map(|&kind| &self.tables[kind]);
        tables.flat_map(|table| table.living().map(|row| (table.position(row), table.ids[row])))
    }

    pub(super) fn targets(&self, kinds: &[usize]) -> Targets {
        let mut points: Vec<_> = self.positions(kinds).collect();
        Targets::arrange(&mut points, 0);
        let area = points.iter().map(|&(at, _)| Aabb::at(at)).reduce(Aabb::union).unwrap_or_default();
        Targets(points, area)
    }

    pub fn nearest(&self, kinds: &[usize], from: Vec2, except: Handle) -> Option<Vec2> {
        let mut best = None;
        self.positions(kinds).for_each(|target| consider(&mut best, from, except, target));
        best.map(|(.., at)| at)
    }

    /// The oldest living entity of these types that was spawned after `after`, and its row.
    pub fn next_after(&self, kinds: &[usize], after: Handle) -> Option<(Handle, usize)> {
        let (mut best, mut has_dead) = (None::<(Handle, usize)>, false);
        // Each type's next row is looked at first, so that a long run of dead rows is not walked again at every step.
        for most in [1, usize::MAX] {
            for table in kinds.iter().map(|&kind| &self.tables[kind]) {
                let rows =
                    (table.ids.partition_point(|&id| id <= after).max(table.first_living)..table.ids.len()).take(most);
                let mut older = rows.take_while(|&row| best.is_none_or(|(best, _)| table.ids[row] < best));
                let living = older.find(|&row| {
                    has_dead |= !table.is_alive(row);
                    table.is_alive(row)
                });
                best = living.map(|row| (table.ids[row], row)).or(best);
            }
            if !has_dead {
                break;
            }
        }
        best
    }

    /// The living entities of these types, with their rows, in spawn order.
    pub fn in_order(&self, kinds: impl Iterator<Item = usize>, into: &mut Vec<(Handle, usize)>) {
        into.clear();
        for table in kinds.map(|kind| &self.tables[kind]) {
            into.extend(table.living().map(|row| (table.ids[row], row)));
        }
        into.sort_by_key(|&(handle, _)| handle);
    }

    fn bodies_near<'a>(
        &'a self,
        content: &'a Content,
        kinds: &'a [usize],
        area: Aabb,
    ) -> impl Iterator<Item = (Handle, usize, Body<'a>)> {
        kinds.iter().flat_map(move |&kind| {
            let (table, near) = (&self.tables[kind], area.grown(self.reach(content, kind) + 1e-3));
            let rows = table.living().filter(move |&row| near.meets(&Aabb::at(table.position(row))));
            rows.filter_map(move |row| Some((table.ids[row], row, self.body(content, kind, row)?)))
        })
    }

    /// The entities that overlap `shape`, in spawn order.
    pub fn overlapping(&self, content: &Content, shape: &Body, kinds: &[usize]) -> Vec<Handle> {
        let near = self.bodies_near(content, kinds, shape.bounds());
        let mut found: Vec<Handle> =
            near.filter(|(.., body)| collision::overlaps(shape, body)).map(|(handle, ..)| handle).collect();
        found.sort_unstable();
        found
    }

    /// The first entity on a ray, with its row and the contact as the ray sees it.
    pub fn raycast(
        &self,
        content: &Content,
        from: Vec2,
        to: Vec2,
        kinds: &[usize],
    ) -> Option<(Handle, usize, Contact)> {
        let near = self.bodies_near(content, kinds, Aabb::around(&[from, to]));
        let hits = near.filter_map(|(handle, row, body)| Some((handle, row, collision::raycast(from, to, &body)?)));
        hits.min_by(|a, b| a.2.time.total_cmp(&b.2.time).then(a.0.cmp(&b.0)))
    }
}
