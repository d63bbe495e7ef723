//! The camera: where it is, how it follows, and on which whole pixel its picture begins.

use crate::collision::{Aabb, Vec2};
use crate::content::{CameraDef, Content};
use crate::world::{EntityRef, Handle, Random, World};

/// An eased camera arrives once it is this near, or it would creep for ever.
const ARRIVED: f64 = 1.0 / 256.0;

/// The camera at the end of a tick.
#[derive(Clone, Copy, PartialEq)]
pub struct Framing {
    /// The top left of the view, in the world.
    pub position: Vec2,
    pub zoom: f64,
    /// The same point in whole pixels of the screen. It is only for the picture.
    pub shown: Vec2,
}

#[derive(Clone, Copy, Default)]
struct Shake {
    pixels: f64,
    ticks: u32,
    ticks_left: u32,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub now: Framing,
    before: Framing,
    shake: Shake,
    /// What it followed in the last tick, and where that was.
    target: Option<(Handle, Vec2)>,
    /// A new camera goes straight to its target.
    is_new: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let now = Framing { position: Vec2::ZERO, zoom: 1.0, shown: Vec2::ZERO };
        Self { now, before: now, shake: Shake::default(), target: None, is_new: true }
    }
}

/// What a frame shows: a point of the world is on the screen at `point * zoom - shift`.
#[derive(Clone, Copy)]
pub struct CameraView {
    pub zoom: f64,
    /// In whole pixels.
    pub shift: Vec2,
}

/// To the nearest pixel, halves going right and down.
#[inline]
pub fn snap(at: Vec2) -> Vec2 {
    Vec2::new((at.x + 0.5).floor(), (at.y + 0.5).floor())
}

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

impl Camera {
    pub(in crate::world) fn new(declared: &CameraDef) -> Self {
        let mut camera = Self::default();
        camera.now.zoom = declared.zoom;
        camera
    }

    /// A weaker shake does not cut a stronger one short.
    pub fn shake(&mut self, pixels: f64, ticks: u32) {
        if pixels >= self.shake.strength() {
            self.shake = Shake { pixels, ticks, ticks_left: ticks };
        }
    }

    pub(in crate::world) fn begin_tick(&mut self) {
        self.before = self.now;
        self.shake.ticks_left = self.shake.ticks_left.saturating_sub(1);
    }

    /// In another version of the scripts, handles are others. A zoom that is as it was declared follows the new one.
    pub(in crate::world) fn carried(mut self, old_zoom: f64, declared: &CameraDef) -> Self {
        self.target = None;
        if self.now.zoom == old_zoom {
            self.now.zoom = declared.zoom;
            self.is_new |= declared.zoom != old_zoom;
        }
        self
    }
}

impl Shake {
    fn strength(self) -> f64 {
        self.pixels * f64::from(self.ticks_left) / f64::from(self.ticks.max(1))
    }

    fn offset(self, tick: u32) -> Vec2 {
        if self.ticks_left == 0 {
            return Vec2::ZERO;
        }
        // Going to the other side on each tick makes even a weak shake plain to see.
        let degrees = 180.0 * f64::from(tick % 2) + Random::new(tick.into()).index(150) as f64 - 75.0;
        Vec2::from_degrees(degrees) * self.strength()
    }
}

impl World {
    /// The part of the world that is on the screen.
    pub fn in_view(&self, content: &Content) -> Aabb {
        let Framing { position, zoom, .. } = self.globals.camera.now;
        Aabb { min: position, max: position + content.game.size * (1.0 / zoom) }
    }

    /// Where the pointer is in the world.
    pub fn pointer(&self, content: &Content) -> Vec2 {
        let Framing { position, zoom, .. } = self.globals.camera.now;
        position + self.globals.input.pointer_on(content.game.size) * (1.0 / zoom)
    }

    fn followed(&self, content: &Content) -> Option<EntityRef> {
        self.next_after(&content.selectors[self.play_area(content).camera.follow?], Handle::WORLD)
    }

    /// Moves the camera toward what it follows.
    pub fn follow_with_camera(&mut self, content: &Content) {
        let Some(target) = self.followed(content).filter(|_| self.depth() == 0) else { return };
        let declared = self.play_area(content).camera;
        let view = self.in_view(content);
        let mut off_center = self.table(target).position(target.row) - view.center();
        let is_new = self.globals.camera.is_new;
        if !is_new {
            let slack = declared.deadzone * 0.5;
            off_center = off_center - off_center.max(-slack).min(slack);
        }
        let wanted = self.kept_in_bounds(content, view.min + off_center);
        let ease = if is_new { 1.0 } else { declared.ease };
        self.globals.camera.now.position = by_axis([view.min, wanted], |[now, wanted]| {
            if ease == 1.0 || (wanted - now).abs() < ARRIVED { wanted } else { now + (wanted - now) * ease }
        });
    }

    /// What the camera follows stays where it is on the screen.
    pub fn zoom_camera(&mut self, content: &Content, zoom: f64) {
        let followed = self.followed(content).map(|target| self.table(target).position(target.row));
        let now = &mut self.globals.camera.now;
        if let Some(followed) = followed.filter(|_| zoom != now.zoom) {
            now.position = followed - (followed - now.position) * (now.zoom / zoom);
        }
        now.zoom = zoom;
    }

    /// Bounds that are smaller than the view lie in its middle.
    fn kept_in_bounds(&self, content: &Content, position: Vec2) -> Vec2 {
        let bounds = self.bounds(content);
        let zoom = self.globals.camera.now.zoom;
        let last = bounds.max - self.in_view(content).size();
        by_axis([position, bounds.min, last], |[at, first, last]| {
            // The margin is in whole pixels of the screen. Adding zero turns a negative zero into a plain one.
            let margin = ((first - last) * zoom / 2.0).floor() / zoom;
            0.0 + if last < first { first - margin } else { at.min(last).max(first) }
        })
    }

    /// Call once scripts have had their last say about the camera in a tick.
    pub fn settle_camera(&mut self, content: &Content) {
        let mut camera = self.globals.camera;
        let before = camera.before;
        camera.now.position = self.kept_in_bounds(content, camera.now.position);
        let target = self.followed(content);
        let has_target_jumped = target.zip(camera.target).is_some_and(|(target, (handle, was_at))| {
            target.handle == handle && self.table(target).start(target.row) != was_at
        });
        let travel = (camera.now.position - before.position) * camera.now.zoom;
        let is_far = travel.x.abs() > content.game.size.x / 2.0 || travel.y.abs() > content.game.size.y / 2.0;
        let is_a_cut = camera.is_new || has_target_jumped || is_far;

        let anchored = self.anchored(content, target, camera.now, 1.0);
        // The picture never moves against the camera, nor while the camera is still.
        let onward = |[travel, old, new]: [f64; 3]| if (new - old) * travel > 0.0 { new } else { old };
        let goes_on = !is_a_cut && camera.now.zoom == before.zoom;
        let shown = if goes_on { by_axis([travel, before.shown, anchored], onward) } else { anchored };
        camera.now.shown = self.shown_in_bounds(content, shown, camera.now);
        if is_a_cut {
            camera.before = camera.now;
        }
        camera.target = target.map(|target| (target.handle, self.table(target).position(target.row)));
        camera.is_new = false;
        self.globals.camera = camera;
    }

    /// At an edge of the bounds, the picture ends exactly there.
    fn shown_in_bounds(&self, content: &Content, shown: Vec2, framing: Framing) -> Vec2 {
        let ends = [f64::NEG_INFINITY, f64::INFINITY].map(|end| self.kept_in_bounds(content, Vec2::new(end, end)));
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
    fn anchored(&self, content: &Content, target: Option<EntityRef>, framing: Framing, blend: f64) -> Vec2 {
        let Some(target) = target else { return snap(framing.position * framing.zoom) };
        let corner = self.corner(content, target, blend);
        // A steady distance is often exactly a half, where the last bits would decide.
        let on_screen = (corner - framing.position) * framing.zoom + Vec2::new(1e-3, 1e-3);
        snap(corner * framing.zoom) - snap(on_screen)
    }

    /// The top left of what is seen of an entity, `blend` of the way through the tick.
    fn corner(&self, content: &Content, entity: EntityRef, blend: f64) -> Vec2 {
        let table = self.table(entity);
        let offset = self.visible_box(content, entity.kind(), entity.row).min - table.position(entity.row);
        table.start(entity.row).lerp(table.position(entity.row), blend) + offset
    }

    /// For the frame that lies `blend` of the way from the last tick to this one.
    pub fn shot(&self, content: &Content, blend: f64) -> CameraView {
        let Camera { now, before, shake, .. } = self.globals.camera;
        let mut between = now;
        if blend < 1.0 && before != now {
            between.position = before.position.lerp(now.position, blend);
            if before.zoom != now.zoom {
                // It is the size of the view that changes evenly, as its position does.
                between.zoom = 1.0 / ((1.0 - blend) / before.zoom + blend / now.zoom);
            }
            let target = self.followed(content);
            let anchored = self.anchored(content, target, between, blend);
            between.shown = anchored.max(before.shown.min(now.shown)).min(before.shown.max(now.shown));
            if let Some(target) = target.filter(|_| before.zoom == now.zoom) {
                let [start, at, end] =
                    [0.0, blend, 1.0].map(|blend| snap(self.corner(content, target, blend) * now.zoom));
                between.shown = by_axis([at - start, end - start, before.shown, now.shown, between.shown], in_step);
            }
        }
        CameraView { zoom: between.zoom, shift: between.shown + snap(shake.offset(self.globals.tick)) }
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
                let shot = world.shot(&game.content, blend);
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
