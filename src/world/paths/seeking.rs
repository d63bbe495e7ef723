//! `motion.seek`. A seeker remembers nothing: in each tick it heads for the furthest of the next nodes that it can go
//! straight to.

use super::Navigation;
use super::flow_field::{FlowField, FlowFields, STRAIGHT};
use super::navigator::Navigator;
use super::obstacles::Probe;
use crate::collision::{Aabb, Vec2};
use crate::content::{Content, Field, NONE};
use crate::meter;
use crate::world::movement::motion::{Polar, SteeringTooSlow};
use crate::world::{EntityRef, World};
use smallvec::SmallVec;

/// In nodes. These are tried in turn.
const LOOKS_AHEAD: [usize; 3] = [12, 5, 2];
/// As the cost of a way.
const NEAR: u32 = 64 * STRAIGHT;
/// In pixels.
const ARRIVED: f64 = 1e-6;
const WORK_PER_SEEKER: usize = 60;

/// Those of one type that seek the same, and have one size.
#[derive(Clone, Copy, PartialEq)]
struct Errand {
    target: usize,
    around: Option<usize>,
    probe: Probe,
}

struct Seeker {
    row: usize,
    middle: Vec2,
    speed: f64,
}

#[derive(Clone, Copy)]
struct Target {
    middle: Vec2,
    /// Whether the seeker would have room there.
    has_room: bool,
}

/// Each target by the nodes that it is reached from, sorted.
fn targets_by_node(navigator: &mut Navigator, middles: &[Vec2]) -> Vec<(usize, Target)> {
    let mut targets = Vec::new();
    for &middle in middles {
        let access = navigator.access(middle);
        targets.extend(access.nodes.iter().map(|&node| (node, Target { middle, has_room: access.has_room })));
    }
    targets.sort_by_key(|&(node, _)| node);
    targets.dedup_by_key(|&mut (node, _)| node);
    targets
}

/// Where each seeker is to head for, if it has a way.
///
/// A field toward the targets lasts only while each stays in its cell. So those that are far away go by one toward the
/// targets' districts, which lasts much longer. All of a district is near, so that leads them on to the first.
fn waypoints(
    navigator: &mut Navigator,
    fields: &mut FlowFields,
    middles: &[Vec2],
    seekers: &[Seeker],
) -> Vec<Option<Vec2>> {
    let targets = targets_by_node(navigator, middles);
    let nodes = || targets.iter().map(|&(node, _)| node);
    let mut waypoints = vec![None; seekers.len()];
    let mut left: Vec<usize> = (0..seekers.len()).collect();
    // Says whether that has left none.
    let mut lead = |navigator: &mut Navigator, ends: &[usize], most: u32, targets: &[(usize, Target)]| {
        let field = fields.toward(ends.iter().map(|&node| (node, 0)).collect(), navigator.lattice);
        left.retain(|&index| {
            let at = seekers[index].middle;
            let entry = if meter::is_spent() { None } else { navigator.entry(field, at, most) };
            waypoints[index] = entry.and_then(|entry| waypoint(navigator, field, targets, at, entry));
            entry.is_none()
        });
        left.is_empty()
    };
    let ends = Vec::from_iter(nodes());
    if !lead(navigator, &ends, NEAR, &targets) {
        let (districts, widest) = navigator.districts_of(nodes());
        if widest <= NEAR || !lead(navigator, &ends, widest, &targets) {
            lead(navigator, &districts, u32::MAX, &[]);
        }
    }
    waypoints
}

/// `targets` are in the order of the field's ends, unless there are none.
fn waypoint(
    navigator: &mut Navigator,
    field: &FlowField,
    targets: &[(usize, Target)],
    at: Vec2,
    entry: usize,
) -> Option<Vec2> {
    let way: SmallVec<[usize; LOOKS_AHEAD[0] + 1]> = field.way_from(entry).take(LOOKS_AHEAD[0] + 1).collect();
    if let Some(&(_, Target { middle, has_room })) = field.end_at(way[way.len() - 1]).and_then(|end| targets.get(end)) {
        match navigator.first_hit(at, middle) {
            None => return Some(middle),
            Some(share) if !has_room && way.len() == 1 && navigator.is_in_sight(at, middle) => {
                return Some(at.lerp(middle, share) - (middle - at).unit() * (1.0 / 256.0));
            }
            Some(_) => {}
        }
    }
    for steps in LOOKS_AHEAD.into_iter().filter(|&steps| steps < way.len()) {
        let ahead = navigator.lattice.position(way[steps]);
        if navigator.is_in_the_open(at, ahead) {
            return Some(ahead);
        }
    }

    // Near a wall it keeps to the lattice, as far as that goes straight on.
    let mut points = way.iter().map(|&node| navigator.lattice.position(node));
    let mut furthest = points.find(|&point| (point - at).squared() > ARRIVED * ARRIVED)?;
    for next in points {
        let [so_far, onward] = [furthest - at, next - furthest];
        if so_far.cross(onward).abs() > ARRIVED || so_far.dot(onward) <= 0.0 {
            break;
        }
        furthest = next;
    }
    Some(furthest)
}

impl World {
    /// Of the shapes that it is solid with, or else of its picture.
    fn seeking_box(&self, content: &Content, EntityRef { handle, row }: EntityRef) -> Aabb {
        let body = self.solid_body(content, handle.kind(), row);
        body.map_or_else(|| self.visible_box(content, handle.kind(), row), |body| body.extent())
    }

    /// With where its middle is. Sizes are whole pixels, so that bodies which are nearly alike share a lattice.
    fn probe_of(&self, content: &Content, entity: EntityRef) -> (Probe, Vec2) {
        let table = self.table(entity);
        let area = self.seeking_box(content, entity);
        let half = |side: f64| (side - ARRIVED).ceil().max(0.0) / 2.0;
        let hitbox = self.solid_body(content, entity.kind(), entity.row).map(|body| body.hitbox());
        let turns = [Field::Face, Field::Spin].iter().any(|&field| table.get(field, entity.row) != 0.0);
        let Vec2 { x: width, y: height } = area.size();
        let probe = match (table.get(Field::SeekRadius, entity.row), hitbox) {
            (NONE, None) => Probe::Circle(0.0),
            (NONE, Some(hitbox)) if turns => {
                let scale = table.scale(entity.row);
                let reach = hitbox.reach() * scale.x.abs().max(scale.y.abs());
                return (Probe::Circle(half(2.0 * reach)), table.position(entity.row));
            }
            (NONE, Some(hitbox)) if hitbox.is_round() => Probe::Circle(half(width.max(height))),
            (NONE, Some(_)) => Probe::Box(Vec2::new(half(width), half(height))),
            (radius, _) => Probe::Circle(radius),
        };
        (probe, area.center())
    }

    fn errands_of(&self, content: &Content, kind: usize) -> Vec<(Errand, Vec<Seeker>)> {
        let table = &self.tables[kind];
        let mut errands: Vec<(Errand, Vec<Seeker>)> = Vec::new();
        for row in
            self.awake_rows(kind).filter(|&row| table.seeks(row) && table.is_alive(row) && !table.is_steered(row))
        {
            let (probe, middle) = self.probe_of(content, table.entity(row));
            let around = Some(table.get(Field::SeekAround, row)).filter(|&around| around != NONE).map(|it| it as usize);
            let errand = Errand { target: table.get(Field::SeekTarget, row) as usize, around, probe };
            let seeker = Seeker { row, middle, speed: table.get(Field::Speed, row).max(0.0) };
            meter::charge(WORK_PER_SEEKER + errands.len());
            match errands.iter_mut().find(|(known, _)| *known == errand) {
                Some((_, seekers)) => seekers.push(seeker),
                None if meter::is_spent() => break,
                None => errands.push((errand, vec![seeker])),
            }
        }
        errands
    }

    fn run_errand(
        &mut self,
        content: &Content,
        navigation: &mut Navigation,
        kind: usize,
        errand: Errand,
        seekers: &[Seeker],
    ) {
        // Its own type is neither sought nor in its way, and what it seeks is not in its way.
        let sought: Vec<usize> =
            content.selectors[errand.target].iter().copied().filter(|&other| other != kind).collect();
        let around = errand.around.map_or(content.solids(), |around| &content.selectors[around]);
        let around: Vec<usize> =
            around.iter().copied().filter(|other| *other != kind && !sought.contains(other)).collect();
        let targets = sought.iter().flat_map(|&kind| self.tables[kind].living().map(move |row| (kind, row)));
        let middles: Vec<Vec2> =
            targets.map(|(kind, row)| self.seeking_box(content, self.tables[kind].entity(row)).center()).collect();

        let velocities: Vec<Vec2> =
            navigation.navigate(self, content, &around, errand.probe, |mut navigator, fields| {
                let steer = |(&Seeker { middle, speed, .. }, waypoint): (&Seeker, Option<Vec2>)| {
                    let way = waypoint.map_or(Vec2::ZERO, |to| to - middle);
                    match way.length() {
                        ..ARRIVED => Vec2::ZERO,
                        length if length > speed => way * (speed / length),
                        _ => way,
                    }
                };
                seekers.iter().zip(waypoints(&mut navigator, fields, &middles, seekers)).map(steer).collect()
            });
        for (seeker, velocity) in seekers.iter().zip(velocities) {
            let table = &mut self.tables[kind];
            // What stops must remember which way it was going.
            if velocity == Vec2::ZERO && table.velocity(seeker.row) != Vec2::ZERO {
                let Polar { direction, .. } = table.polar(seeker.row);
                table.set(Field::Direction, seeker.row, direction);
            }
            table.set_velocity(seeker.row, velocity);
        }
    }

    /// Gives each seeker its velocity for this tick.
    pub fn seek(&mut self, content: &Content, navigation: &mut Navigation) -> Result<(), SteeringTooSlow> {
        for kind in 0..self.tables.len() {
            if self.tables[kind].is_unused(Field::SeekTarget) {
                continue;
            }
            for (errand, seekers) in self.errands_of(content, kind) {
                self.run_errand(content, navigation, kind, errand, &seekers);
                if meter::is_spent() {
                    return Err(SteeringTooSlow { kind });
                }
            }
        }
        Ok(())
    }
}
