//! How a camera follows, and on which whole pixel its picture begins.

use super::camera::{Camera, CameraView, Follow, Framing, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::{CameraDef, Content};
use crate::world::{EntityRef, Handle, World};

/// An eased camera arrives once it is this near, or it would creep for ever.
const ARRIVED: f64 = 1.0 / 256.0;

/// Applies a function to the x of some vectors, and then to their y.
fn by_axis<const N: usize>(vectors: [Vec2; N], of: impl Fn([f64; N]) -> f64) -> Vec2 {
    Vec2::new(of(vectors.map(|vector| vector.x)), of(vectors.map(|vector| vector.y)))
}

/// A camera that lags behind its target takes its share of each pixel that the target moves. Thus neither of them
/// steps back within a tick.
fn in_step([moved, whole_move, from, to, otherwise]: [f64; 5]) -> f64 {
    let share = (to - from) / whole_move;
    if share > 0.0 && share <= 1.0 { from + (moved * share).round() } else { otherwise }
}

/// A copy of one camera, with all that it looks at.
pub struct Rig<'a> {
    world: &'a World,
    content: &'a Content,
    declared: &'a CameraDef,
    camera: Camera,
}

impl World {
    pub fn rig<'a>(&'a self, content: &'a Content, index: usize) -> Rig<'a> {
        let declared = &self.play_area(content).cameras[index];
        Rig { world: self, content, declared, camera: self.globals.cameras.0[index] }
    }

    pub fn rigs<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Rig<'a>> {
        (0..self.globals.cameras.0.len()).map(|index| self.rig(content, index))
    }

    /// The part of the world that the first camera shows.
    pub fn in_view(&self, content: &Content) -> Aabb {
        self.rig(content, 0).in_view()
    }

    /// Where the pointer is in the world, as the camera under it shows that.
    pub fn pointer(&self, content: &Content) -> Vec2 {
        let at = self.globals.input.pointer_on(content.game.size);
        let is_under = |rig: &Rig| rig.viewport().meets(&Aabb::at(at + Vec2::new(0.5, 0.5)));
        let rig = self.rigs(content).filter(is_under).last().unwrap_or_else(|| self.rig(content, 0));
        let Framing { position, zoom, .. } = rig.camera.now;
        position + (at - rig.viewport().min) * (1.0 / zoom)
    }

    #[inline]
    fn move_camera(&mut self, content: &Content, index: usize, change: impl FnOnce(&mut Rig)) {
        let mut rig = self.rig(content, index);
        change(&mut rig);
        self.globals.cameras.0[index] = rig.camera;
    }

    /// Moves each camera toward what it follows.
    pub fn follow_with_cameras(&mut self, content: &Content) {
        for index in 0..self.globals.cameras.0.len() {
            self.move_camera(content, index, |rig| rig.follow());
        }
    }

    /// Call once scripts have had their last say about the cameras in a tick.
    pub fn settle_cameras(&mut self, content: &Content) {
        for index in 0..self.globals.cameras.0.len() {
            self.move_camera(content, index, |rig| rig.settle());
        }
    }

    pub fn zoom_camera(&mut self, content: &Content, index: usize, zoom: f64) {
        self.move_camera(content, index, |rig| rig.zoom(zoom));
    }
}

impl Rig<'_> {
    /// Its part of the screen.
    pub fn viewport(&self) -> Aabb {
        self.declared.viewport.unwrap_or(Aabb { min: Vec2::ZERO, max: self.content.game.size })
    }

    pub fn follows(&self) -> Follow {
        self.camera.follow.or(self.declared.follow.map(Follow::Selector)).unwrap_or(Follow::Nothing)
    }

    /// The part of the world that it shows.
    pub fn in_view(&self) -> Aabb {
        let Framing { position, zoom, .. } = self.camera.now;
        Aabb { min: position, max: position + self.viewport().size() * (1.0 / zoom) }
    }

    fn followed(&self) -> Option<EntityRef> {
        match self.follows() {
            Follow::Nothing => None,
            Follow::Selector(selector) => self.world.next_after(&self.content.selectors[selector], Handle::WORLD),
            Follow::Entity(handle) => self.world.find_living(handle),
        }
    }

    fn follow(&mut self) {
        let Some(target) = self.followed().filter(|_| self.world.depth() == 0) else { return };
        let declared = self.declared;
        let view = self.in_view();
        let mut off_center = self.world.table(target).position(target.row) - view.center();
        let is_new = self.camera.is_new;
        if !is_new {
            let slack = declared.deadzone * 0.5;
            off_center = off_center - off_center.max(-slack).min(slack);
        }
        let wanted = self.kept_in_bounds(view.min + off_center);
        let ease = if is_new { 1.0 } else { declared.ease };
        self.camera.now.position = by_axis([view.min, wanted], |[now, wanted]| {
            if ease == 1.0 || (wanted - now).abs() < ARRIVED { wanted } else { now + (wanted - now) * ease }
        });
    }

    /// What the camera follows stays where it is on the screen.
    fn zoom(&mut self, zoom: f64) {
        let followed = self.followed().map(|target| self.world.table(target).position(target.row));
        let now = &mut self.camera.now;
        if let Some(followed) = followed.filter(|_| zoom != now.zoom) {
            now.position = followed - (followed - now.position) * (now.zoom / zoom);
        }
        now.zoom = zoom;
    }

    /// Bounds that are smaller than the view lie in its middle.
    fn kept_in_bounds(&self, position: Vec2) -> Vec2 {
        let bounds = self.world.bounds(self.content);
        let zoom = self.camera.now.zoom;
        let last = bounds.max - self.in_view().size();
        by_axis([position, bounds.min, last], |[at, first, last]| {
            // The margin is in whole pixels of the screen. Adding zero turns a negative zero into a plain one.
            let margin = ((first - last) * zoom / 2.0).floor() / zoom;
            0.0 + if last < first { first - margin } else { at.min(last).max(first) }
        })
    }

    fn settle(&mut self) {
        let mut camera = self.camera;
        let before = camera.before;
        camera.now.position = self.kept_in_bounds(camera.now.position);
        let target = self.followed();
        let has_target_jumped = target.zip(camera.target).is_some_and(|(target, (handle, was_at))| {
            target.handle == handle && self.world.table(target).start(target.row) != was_at
        });
        let travel = (camera.now.position - before.position) * camera.now.zoom;
        let is_far = travel.x.abs() > self.viewport().size().x / 2.0 || travel.y.abs() > self.viewport().size().y / 2.0;
        let is_a_cut = camera.is_new || has_target_jumped || is_far;

        let anchored = self.anchored(target, camera.now, 1.0);
        // The picture never moves against the camera, nor while the camera is still.
        let onward = |[travel, old, new]: [f64; 3]| if (new - old) * travel > 0.0 { new } else { old };
        let goes_on = !is_a_cut && camera.now.zoom == before.zoom;
        let shown = if goes_on { by_axis([travel, before.shown, anchored], onward) } else { anchored };
        camera.now.shown = self.shown_in_bounds(shown, camera.now);
        if is_a_cut {
            camera.before = camera.now;
        }
        camera.target = target.map(|target| (target.handle, self.world.table(target).position(target.row)));
        camera.is_new = false;
        self.camera = camera;
    }

    /// At an edge of the bounds, the picture ends exactly there.
    fn shown_in_bounds(&self, shown: Vec2, framing: Framing) -> Vec2 {
        let ends = [f64::NEG_INFINITY, f64::INFINITY].map(|end| self.kept_in_bounds(Vec2::new(end, end)));
        let [first, last] = ends.map(|end| snap(end * framing.zoom));
        let inside = shown.min(last).max(first);
        by_axis([framing.position, ends[0], ends[1], first, last, inside], |[at, low, high, first, last, inside]| {
            match at {
                _ if at == low => first,
                _ if at == high => last,
                _ => inside,
            }
        })
    }

    /// Rounding the camera and its target apart would make the target hop between two pixels of the screen. So the
    /// target's place on the screen is rounded, and the camera goes where that puts it.
    fn anchored(&self, target: Option<EntityRef>, framing: Framing, blend: f64) -> Vec2 {
        let Some(target) = target else { return snap(framing.position * framing.zoom) };
        let corner = self.corner(target, blend);
        // A steady distance is often exactly a half, where the last bits would decide.
        let on_screen = (corner - framing.position) * framing.zoom + Vec2::new(1e-3, 1e-3);
        snap(corner * framing.zoom) - snap(on_screen)
    }

    /// The top left of what is seen of an entity, `blend` of the way through the tick.
    fn corner(&self, entity: EntityRef, blend: f64) -> Vec2 {
        let table = self.world.table(entity);
        let offset = self.world.visible_box(self.content, entity.kind(), entity.row).min - table.position(entity.row);
        table.start(entity.row).lerp(table.position(entity.row), blend) + offset
    }

    /// For the frame that lies `blend` of the way from the last tick to this one.
    pub fn shot(&self, blend: f64) -> CameraView {
        let Camera { now, before, shake, .. } = self.camera;
        let mut between = now;
        if blend < 1.0 && before != now {
            between.position = before.position.lerp(now.position, blend);
            if before.zoom != now.zoom {
                // It is the size of the view that changes evenly, as its position does.
                between.zoom = 1.0 / ((1.0 - blend) / before.zoom + blend / now.zoom);
            }
            let target = self.followed();
            let anchored = self.anchored(target, between, blend);
            between.shown = anchored.max(before.shown.min(now.shown)).min(before.shown.max(now.shown));
            if let Some(target) = target.filter(|_| before.zoom == now.zoom) {
                let [start, at, end] = [0.0, blend, 1.0].map(|blend| snap(self.corner(target, blend) * now.zoom));
                between.shown = by_axis([at - start, end - start, before.shown, now.shown, between.shown], in_step);
            }
        }
        CameraView {
            viewport: self.viewport(),
            zoom: between.zoom,
            shift: between.shown + snap(shake.offset(self.world.globals.tick)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Packs};

    /// For each of four frames a tick: where the hero is on the screen, and where the picture begins.
    fn frames(camera: &str, speed: f64) -> Vec<[f64; 2]> {
        let script = format!(
            "game {{ bounds = {{ 9000, 180 }}, camera = {{ follow = 'hero', {camera} }},
               on_start = function(world) world:spawn('hero') end }}
             player 'hero' {{ x = 500.3, vx = {speed}, hitboxes = {{ box(-2.5, 0, 5, 5) }} }}"
        );
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", script)]), 1).unwrap();
        let mut frames = Vec::new();
        for _ in 0..400 {
            game.step(0).unwrap();
            let world = game.world();
            for blend in [0.25, 0.5, 0.75, 1.0] {
                let shot = world.rig(&game.content, 0).shot(blend);
                let corner = world.tables[0].start(0).lerp(world.tables[0].position(0), blend) - Vec2::X * 2.5;
                frames.push([snap(corner * shot.zoom).x - shot.shift.x, shot.shift.x]);
            }
        }
        frames
    }

    #[test]
    fn a_followed_sprite_holds_still_while_the_ground_scrolls_evenly() {
        for camera in ["", "ease = 0.15", "ease = 0.1, deadzone = { 25, 9 }", "zoom = 1.5, ease = 0.3"] {
            for speed in [0.3, 1.0, 1.7, 4.4] {
                let frames = frames(camera, speed);
                let steady = &frames[1000..];
                assert!(steady.iter().all(|frame| frame[0] == steady[0][0]), "{camera} at {speed}");
                let is_even = |[a, b]: &[[f64; 2]; 2]| (0.0..=(1.5 * speed / 4.0).ceil()).contains(&(b[1] - a[1]));
                assert!(steady.array_windows().all(is_even), "{camera} at {speed}");
                assert!(frames.array_windows().all(|[a, b]| b[1] >= a[1]), "{camera} at {speed}");
            }
        }
    }
}
