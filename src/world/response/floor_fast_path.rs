//! The commonest way of all, found at a glance: along one straight floor of tiles, with nothing else near.
//!
//! It comes to the same as `solver`, which takes over wherever there is any doubt.

use super::footing::{CLEARANCE, FEELER, Footing, tidy};
use super::solver::{Impact, Plan};
use super::surroundings::{Rule, Solid, Surroundings};
use crate::collision::{Aabb, Extreme, Vec2};
use crate::content::{Field, Response};
use crate::world::{EntityRef, PlacedTile};
use smallvec::SmallVec;
use std::cell::Cell;

/// A mover that is further from its floor than this is not resting on it.
const RESTING: f64 = 1e-8;
/// Feet that are nearer than this to the end of a tile's top may or may not be on it.
const DOUBT: f64 = 1e-3;

/// The line that the floor lies in.
#[derive(Clone, Copy)]
struct Line {
    normal: Vec2,
    /// Where a tile is that has its top in it, and how far that reaches along the normal.
    origin: Vec2,
    reach: f64,
}

impl Line {
    /// How far above the line something is that reaches so far along the normal from a position.
    #[inline]
    fn height_of(&self, position: Vec2, reach: f64) -> f64 {
        (position - self.origin).dot(self.normal) + reach - self.reach
    }
}

/// A tile whose top lies in the line.
struct FloorTile<'a> {
    entity: EntityRef,
    rule: &'a Rule,
    position: Vec2,
    bounds: Aabb,
    top: Extreme,
}

impl FloorTile<'_> {
    /// `None` if that is in doubt.
    #[inline]
    fn is_under(&self, left: f64, right: f64) -> Option<bool> {
        let overlap = (right - self.top.left).min(self.top.right - left);
        let has_just_left = overlap == 0.0 && left < right;
        (overlap.abs() > DOUBT || has_just_left).then_some(overlap > 0.0)
    }
}

/// The tiles in the line. `None` if anything in the area rises above it.
#[inline]
fn floor_tiles_in<'a>(around: &Surroundings<'a>, area: Aabb, line: Line) -> Option<SmallVec<[FloorTile<'a>; 4]>> {
    let mut floor_tiles = SmallVec::new();
    let mut add = |solid: Solid<'a>| {
        let position = solid.body().position();
        let bounds = solid.body().hitbox().extent().moved(position);
        if solid.entity.handle.is_tile() && !bounds.meets(&area) {
            return Some(());
        }
        let top = solid.body().extreme(line.normal).filter(|_| solid.entity.handle.is_tile())?;
        let height = line.height_of(position, top.reach);
        let is_a_floor = matches!(solid.rule.response, Response::Slide { .. }) && solid.rule.is_floor(line.normal);
        if height.abs() < CLEARANCE && is_a_floor && !top.is_round {
            floor_tiles.push(FloorTile { entity: solid.entity, rule: solid.rule, position, bounds, top });
            return Some(());
        }
        (height < -DOUBT).then_some(())
    };
    let mut is_clear = true;
    around.each_near(area, Vec2::ZERO, &Cell::new(1.0), |solid| is_clear = is_clear && add(solid).is_some());
    is_clear.then_some(floor_tiles)
}

#[inline]
pub fn plan(around: &Surroundings, entity: EntityRef, plan: &mut Plan) -> Option<()> {
    let world = around.world;
    let table = world.table(entity);
    let at = table.start(entity.row);
    let own_move = table.position(entity.row) - at;
    let presses_down = own_move.y > DOUBT && table.get(Field::Dropping, entity.row) == 0.0;
    let (floor, _) = PlacedTile::of(around.content, world.standing_on(entity).filter(|_| presses_down)?)?;
    let floor = floor.body()?;
    let normal = floor.top_normal()?;
    let line = Line { normal, origin: floor.position(), reach: floor.extreme(normal)?.reach };
    let feet = around.body.standing_at(at).extreme(-normal)?;
    let rise = own_move.dot(normal);
    if line.height_of(at, -feet.reach).abs() > RESTING || rise.abs() < DOUBT {
        return None;
    }

    let travel = Vec2::new(own_move.x, -own_move.x * normal.x / normal.y);
    let mut floor_tiles = floor_tiles_in(around, around.own_box.moved(at).swept(travel).grown(2.0 * FEELER), line)?;
    floor_tiles.sort_unstable_by_key(|floor_tile| floor_tile.entity.handle);
    let mut end = tidy(at + travel);
    let gap = line.height_of(end, -feet.reach);
    if gap < CLEARANCE / 2.0 && (gap != 0.0 || normal.x != 0.0) {
        end.y += (CLEARANCE - gap) / normal.y;
    }

    plan.clear();
    plan.end = end;
    plan.velocity = Vec2::X * table.velocity(entity.row).x;
    let own = around.own_box.moved(end);
    let mut widest = f64::NEG_INFINITY;
    // Going downhill, a mover is off the floor until the end of the tick.
    let lands = rise > 0.0;
    let mut stays_on_one = false;
    for floor_tile in &floor_tiles {
        let &FloorTile { entity: solid, rule, position, bounds, .. } = floor_tile;
        let was_under = floor_tile.is_under(feet.left, feet.right)?;
        let is_under = floor_tile.is_under(feet.left + travel.x, feet.right + travel.x)?;
        if lands && was_under != is_under {
            return None;
        }
        stays_on_one |= was_under && is_under;
        if was_under {
            let (time, own_position) = if lands { (1.0, end) } else { (0.0, at) };
            plan.impacts.push(Impact {
                solid,
                pairing: rule.pairing,
                time,
                normal,
                positions: [own_position, position],
            });
        }
        let width = own.max.x.min(bounds.max.x) - own.min.x.max(bounds.min.x);
        if is_under && width > widest {
            widest = width;
            plan.footing = Footing { standing_on: Some(solid.handle), ..Footing::default() };
        }
    }
    // Otherwise it may have crossed a gap that it fits.
    stays_on_one.then_some(())
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::{Game, Packs};

    thread_local!(static COMPARED: Cell<usize> = const { Cell::new(0) });

    /// In tests, every plan of the fast path is compared with the solver's.
    pub fn compare(floor_fast_path: &Plan, solver: &Plan) {
        COMPARED.set(COMPARED.get() + 1);
        let outline = |plan: &Plan| {
            let met: Vec<_> = plan.impacts.iter().map(|impact| (impact.solid.handle, impact.time)).collect();
            (plan.velocity, plan.footing.standing_on, plan.footing.wall, plan.footing.is_on_ceiling, met)
        };
        assert_eq!(outline(floor_fast_path), outline(solver), "at {:?}", solver.end);
        assert!(
            (floor_fast_path.end - solver.end).length() < 1e-7,
            "{:?} is not {:?}",
            floor_fast_path.end,
            solver.end
        );
    }

    #[test]
    fn the_fast_path_comes_to_the_same_as_the_solver() {
        let script = r#"
            local cells = { ["X"] = true, ["="] = "top", a = polygon { 0, 16, 16, 0, 16, 16 }, o = circle(8, 8, 8),
              b = polygon { 0, 0, 16, 16, 0, 16 }, l = polygon { 0, 16, 16, 8, 16, 16 },
              h = polygon { 0, 8, 16, 0, 16, 16, 0, 16 } }
            local legend = {}
            for key, solid in pairs(cells) do legend[key] = { solid = solid } end
            tilemap "m" { legend = legend, rows = {
              "X.............................X",
              "X....ab......==......lhXb..X..X",
              "X...aXXb...........aXXXXXb....X",
              "XXXXXXXXXXXoXX.XXXXXXXXXXXXXXXX",
              "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX" } }
            game { map = "m", on_start = function(world)
              for i = 1, 120 do world:spawn("w" .. i % 4, { x = math.random(20, 460), y = -12 }) end
            end }
            local shapes = { circle(0, 0, 5), capsule(0, 0, 0, 5, 4), polygon { 0, 9, 5, 0, 10, 9 }, [0] = box(0, 0, 10, 14) }
            for number, shape in pairs(shapes) do
              player("w" .. number) { hitboxes = shape, motion = { gravity = 0.3 }, on_tick = function(self)
                if math.random(40) == 1 then self.vx = math.random(-30, 30) / (math.random(2) == 1 and 10 or 7) end
                if math.random(200) == 1 then self.vy = -4 end
              end }
            end
            collide("player", "solid", { respond = "slide" })"#;
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", script)]), 1).unwrap();
        for _ in 0..1000 {
            game.step(0).unwrap();
        }
        assert!(COMPARED.get() > 30_000, "{}", COMPARED.get());
    }
}
