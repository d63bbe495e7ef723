//! The camera, as scripts and pictures show it.

use crate::common::{Dir, Image};
use serde_json::{Value as Json, json};

const RED: [u8; 3] = [255, 0, 0];

fn following(camera: &str, more: &str) -> Dir {
    let game = format!(
        "game {{ size = {{ 100, 60 }}, bounds = {{ 1000, 600 }}, background = '#000', camera = {{ follow = 'hero', {camera} }},
           on_start = function(world) world:spawn('hero') end }}
         player 'hero' {{ x = 300, y = 200, color = '#f00', hitboxes = {{ box(0, 0, 4, 4) }} }}
         {more}"
    );
    Dir::with(&[("g.lua", &game)])
}

fn camera_after(dir: &Dir, ticks: u32) -> Json {
    dir.sim(&format!("g.lua --ticks {ticks}"))["camera"].take()
}

fn picture_after(dir: &Dir, ticks: u32) -> Image {
    dir.sim(&format!("g.lua --ticks {ticks} --screenshot s.png"));
    Image::open(&dir.path("s.png"))
}

/// The top left pixel of a colour, and how many there are.
fn find(image: &Image, color: [u8; 3]) -> (usize, usize, usize) {
    let first = image.pixels.iter().position(|&pixel| pixel == color).expect("the colour shows");
    (first % image.width, first / image.width, image.pixels.iter().filter(|&&pixel| pixel == color).count())
}

#[test]
fn it_starts_on_its_target_follows_it_and_stays_in_bounds() {
    let dir = following("", "patch 'hero' { vx = 10, vy = -10 }");
    assert_eq!(camera_after(&dir, 0), json!({ "x": 250, "y": 170, "zoom": 1 }));
    assert_eq!(camera_after(&dir, 3), json!({ "x": 280, "y": 140, "zoom": 1 }));
    assert_eq!(camera_after(&dir, 100), json!({ "x": 900, "y": 0, "zoom": 1 }));
}

#[test]
fn ease_and_the_deadzone_hold_it_back() {
    let moving = "patch 'hero' { vx = 8 }";
    assert_eq!(camera_after(&following("ease = 0.25", moving), 2)["x"], 255.5);
    let slack = following("deadzone = { 40, 10 }", moving);
    assert_eq!([2, 3].map(|ticks| camera_after(&slack, ticks)["x"].take()), [250, 254]);
}

#[test]
fn a_script_moves_and_zooms_a_camera_that_follows_nothing() {
    let more = "patch 'game' { camera = false, on_tick = function(world)
        world.camera.zoom, world.camera.x, world.camera.y = 2, world.camera.x + 145, 195 end }";
    let dir = following("", more);
    assert_eq!(find(&picture_after(&dir, 2), RED), (20, 10, 64));
    assert_eq!(camera_after(&dir, 20)["x"], 950);
}

#[test]
fn parallax_and_spaces_say_how_much_it_moves_a_picture() {
    let more = "entity 'far' { x = 130, y = 90, parallax = 0.5, color = '#0f0', hitboxes = { box(0, 0, 2, 2) } }
        entity 'fixed' { x = 9, y = 1, parallax = 0, color = '#00f', hitboxes = { box(0, 0, 2, 2) } }
        patch 'hero' { on_draw = function(self, _, draw)
          draw:rect(self.x - 10, self.y, 1, 1, { color = '#111' })
          draw:rect(70, 2, 1, 1, { color = '#222', space = 'screen' }) end }
        patch 'game' { on_start = function(world) world:spawn('far') world:spawn('fixed') end,
          on_draw = function(_, draw)
            draw:rect(80, 3, 1, 1, { color = '#333' })
            draw:rect(260, 220, 1, 1, { color = '#444', space = 'world' }) end }";
    let picture = picture_after(&following("", more), 1);
    let found = [RED, [0, 255, 0], [0, 0, 255], [17; 3], [34; 3], [51; 3], [68; 3]].map(|color| find(&picture, color));
    assert_eq!(found, [(50, 30, 16), (5, 5, 4), (9, 1, 4), (40, 30, 1), (70, 2, 1), (80, 3, 1), (10, 50, 1)]);
}

#[test]
fn a_shake_moves_only_the_picture_and_ends() {
    let still = following("", "");
    let shaken = following("", "patch 'hero' { on_spawn = function(_, world) world.camera:shake(8, 10) end }");
    assert_eq!(shaken.sim("g.lua --ticks 2"), still.sim("g.lua --ticks 2"));
    assert_ne!(find(&picture_after(&shaken, 2), RED), (50, 30, 16));
    assert_eq!(find(&picture_after(&shaken, 10), RED), (50, 30, 16));
}

#[test]
fn no_seam_opens_between_tiles_at_any_position_or_zoom() {
    let more = "tilemap 'floor' { tile = 7, rows = (('#'):rep(200) .. '\\n'):rep(100),
          legend = { ['#'] = { sprite = { pixels = '#', scale = 7 } } } }
        patch 'game' { map = 'floor', on_tick = function(world) world.camera.zoom = 0.13 + world.tick * 0.377 end }
        patch 'hero' { visible = false, vx = 0.37, vy = 0.61 }";
    let dir = following("ease = 0.3", more);
    for ticks in 1..12 {
        assert!(picture_after(&dir, ticks).pixels.iter().all(|&pixel| pixel == [255; 3]), "{ticks}");
    }
}
