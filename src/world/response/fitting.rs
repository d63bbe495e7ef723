//! Plans one mover's tick, whether or not its shape has room.
//!
//! A mover that has none is crushed. It then moves as the part of its box that is free, so every wall still stops it.

use super::floor_fast_path;
use super::solver::{Plan, Solver};
use super::surroundings::{Moment, Surroundings};
use crate::collision::{Hitbox, Vec2};
use crate::world::EntityRef;

#[inline]
pub fn plan(around: &Surroundings, entity: EntityRef, plan: &mut Plan) {
    let core = around.body.core();
    if around.anchor_or_core() == core && floor_fast_path::plan(around, entity, plan).is_some() {
        #[cfg(test)]
        floor_fast_path::tests::compare(plan, &solved(around, entity).unwrap());
    } else if !Solver::plan(around, entity, plan) {
        *plan = while_crushed(around, entity, std::mem::take(plan));
        return;
    }
    plan.anchor = Some(core);
}

/// `None` if the mover has no room.
fn solved(around: &Surroundings, entity: EntityRef) -> Option<Plan> {
    let mut plan = Plan::default();
    Solver::plan(around, entity, &mut plan).then_some(plan)
}

/// `crush` leaves the mover where it is, and has the solids that crush it.
#[cold]
fn while_crushed(around: &Surroundings, entity: EntityRef, mut crush: Plan) -> Plan {
    crush.anchor = around.anchor;
    if crush.is_buried {
        return crush;
    }
    let plan = match crush.is_wedged {
        true => in_its_room(around, entity, crush.end),
        false => through_movers(around, entity, &crush).or_else(|| clear_of_walls(around, entity, crush.end)),
    };
    let Some(mut plan) = plan else { return crush };
    plan.impacts.retain(|later| crush.impacts.iter().all(|first| first.solid != later.solid));
    plan.impacts.insert_many(0, crush.impacts);
    Plan { crushed_by: crush.crushed_by, anchor: Some(around.anchor_or_core()), ..plan }
}

/// Under a lift, the whole shape still keeps out of everything else. It must not get to the lift's other side by that.
fn through_movers(around: &Surroundings, entity: EntityRef, crush: &Plan) -> Option<Plan> {
    let mut without_them = around.clone();
    without_them.passed.extend(crush.impacts.iter().map(|impact| impact.solid.handle));
    let plan = solved(&without_them, entity)?;
    let anchor = around.anchor_or_core();
    let stops = [crush.end].into_iter().chain(plan.bends.iter().map(|bend| bend.at)).chain([plan.end]);
    let path: Vec<Vec2> = stops.map(|at| at + anchor).collect();
    let is_open = path.windows(2).all(|leg| around.wall_between(leg[0], leg[1], Moment::START).is_none());
    is_open.then_some(plan)
}

/// A mover that only a lift crushes must not get itself wedged by being small for a while.
fn clear_of_walls(around: &Surroundings, entity: EntityRef, start: Vec2) -> Option<Plan> {
    let plan = in_its_room(around, entity, start)?;
    let inside = around.cast(plan.end, Vec2::ZERO, Moment::END).inside;
    inside.iter().all(|solid| solid.travel != Vec2::ZERO).then_some(plan)
}

/// Moves only the part of the box that is free at `start`.
fn in_its_room(around: &Surroundings, entity: EntityRef, start: Vec2) -> Option<Plan> {
    let hitbox = Hitbox::of_box(around.room(start, Moment::START));
    let mut in_the_room = around.around(&hitbox);
    for solid in in_the_room.cast(start, Vec2::ZERO, Moment::START).inside {
        if solid.entity.handle.is_tile() {
            return None;
        }
        in_the_room.passed.push(solid.entity.handle);
    }
    solved(&in_the_room, entity)
}
