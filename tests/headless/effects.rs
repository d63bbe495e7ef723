//! Glow, flashes, particles, polygons, and how what is scaled is drawn.

use crate::common::{Dir, Image};
use crate::for_all;
use moonbox::{Game, Packs};
use proptest::prelude::*;

fn picture(script: &str, ticks: u32) -> Image {
    let dir = Dir::with(&[("g.lua", script)]);
    dir.sim(&format!("g.lua --ticks {ticks} --screenshot s.png"));
    Image::open(&dir.path("s.png"))
}

#[test]
fn glow_adds_and_a_flash_is_one_colour_for_its_ticks() {
    let game = "game { size = { 4, 1 }, background = '#102030', on_start = function(w)
          w:spawn('light') w:spawn('light') w:spawn('imp', { x = 1 }):flash('#0ff', 2) end }
        entity 'light' { blend = 'add', color = '#90100080', hitboxes = box(0, 0, 1, 1) }
        entity 'imp' { sprite = { pixels = 'a.b', palette = { a = '#f00', b = '#000' } } }";
    assert_eq!(picture(game, 1).pixels, [[160, 48, 48], [0, 255, 255], [16, 32, 48], [0, 255, 255]]);
    assert_eq!(picture(game, 2).pixels[1], [255, 0, 0]);
}

#[test]
fn particles_fly_as_declared_and_die_away() {
    let game = "game { size = { 40, 40 }, background = '#000', on_start = function(w) w:burst('p', 10, 10) end }
        particles 'p' { count = 1, speed = 2, direction = 90, spread = 0, gravity = 0.2, lifetime = 11, size = 1,
          fade = false, color = '#f00' }";
    let lit = |ticks| picture(game, ticks).pixels.iter().position(|&pixel| pixel == [255, 0, 0]);
    assert_eq!([0, 6, 11].map(lit), [Some(10 * 40 + 10), Some(25 * 40 + 10), None]);
}

#[test]
fn effects_change_no_hash_and_no_random_number() {
    let hash = |effects: &str| {
        let game = format!(
            "particles 'p' {{ count = range(1, 50) }} entity 'a' {{}}
             game {{ on_tick = function(w) local a = w:spawn('a') {effects} w.score = math.random(1000) end }}"
        );
        Dir::with(&[("g.lua", &game)]).sim("g.lua --ticks 20")["hash"].take()
    };
    assert_eq!(hash("w:burst('p', 5, 5) a:flash()"), hash(""));
}

#[test]
fn a_polygon_is_filled_whether_or_not_it_is_convex() {
    let game = "game { size = { 3, 2 }, background = '#000',
        on_draw = function(_, draw) draw:polygon { 0, 0, 1, 0, 1, 1, 2, 1, 2, 0, 3, 0, 3, 2, 0, 2 } end }";
    assert_eq!(Vec::from_iter(picture(game, 0).pixels.iter().map(|pixel| pixel[0] / 255)), [1, 0, 1, 1, 1, 1]);
}

#[test]
fn no_gap_opens_under_a_hero_at_a_zoom_that_is_not_whole() {
    for zoom in [1.1, 1.66, 2.3] {
        let game = format!(
            "tilemap 'm' {{ rows = '.\\n.\\nP\\n#\\n#', legend = {{ ['#'] = {{ solid = true, color = '#00f' }}, P = 'hero' }} }}
             game {{ size = {{ 40, 80 }}, map = 'm', background = '#000', camera = {{ follow = 'hero', zoom = {zoom} }} }}
             player 'hero' {{ color = '#0f0', motion = {{ gravity = 0.3 }}, hitboxes = box(0, 0, 10, 14) }}
             collide('hero', 'solid', {{ respond = 'slide' }})"
        );
        let picture = picture(&game, 30);
        let feet = (0..80).rfind(|&y| picture.at(18, y) == [0, 255, 0]).unwrap();
        assert_eq!(picture.at(18, feet + 1), [0, 0, 255], "{zoom}");
    }
}

#[test]
fn the_picture_and_the_hitboxes_are_scaled_alike() {
    let scale = || prop::sample::select(vec![-2, -1, 1, 2, 3]);
    for_all(25, (scale(), scale(), any::<[bool; 2]>(), 0..4), |(scale_x, scale_y, [flip_x, flip_y], quarters)| {
        let game = format!(
            "entity 'a' {{ x = 16, y = 16, hitboxes = pixels(), sprite = {{ pixels = '###.\\n#...\\n##..', origin = {{ 1, 0 }} }},
               scale_x = {scale_x}, scale_y = {scale_y}, flip_x = {flip_x}, flip_y = {flip_y}, angle = {quarters} * 90 }}
             game {{ size = {{ 32, 32 }}, background = '#000', state = {{ hit = '' }}, on_start = function(w)
               w:spawn('a')
               for i = 0, 1023 do w.hit = w.hit .. #w:query(point(i % 32 + 0.5, i // 32 + 0.5), 'a') end
             end }}"
        );
        let drawn: String = picture(&game, 0).pixels.iter().map(|pixel| if pixel[0] > 0 { '1' } else { '0' }).collect();
        let report = Game::load(&Packs::from_files("g", [("game.lua", game)]), 1).unwrap().report(false).unwrap();
        assert!(drawn.contains('1') && report.contains(&drawn));
    });
}

#[test]
fn a_burst_drifts_with_its_own_speed() {
    let game =
        "game { size = { 40, 1 }, background = '#000', on_start = function(w) w:burst('p', 30, 0, { vx = -2 }) end }
        particles 'p' { count = 1, speed = 0, lifetime = 11, size = 1, fade = false, color = '#f00' }";
    assert_eq!(picture(game, 5).pixels.iter().position(|&pixel| pixel == [255, 0, 0]), Some(20));
}

#[test]
fn a_skin_is_only_drawn_and_gives_way_to_a_mod_that_has_shapes_or_a_colour_of_its_own() {
    let plain = "game { size = { 2, 1 }, background = '#000', on_start = function(w) w:spawn('imp') end }
        entity 'imp' { color = '#f00', hitboxes = { box(0, 0, 1, 1) }, SKIN }";
    let skinned = plain.replace("SKIN", "skin = { pixels = 'aa', palette = { a = '#0f0' } }");
    assert_eq!(picture(&skinned, 1).pixels, [[0, 255, 0]; 2]);
    let hash = |game: &str| Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 3 --seed 1")["hash"].take();
    assert_eq!(hash(&skinned), hash(&plain.replace("SKIN", "")));

    let patched = |fields: &str| picture(&format!("{skinned} patch 'imp' {{ {fields} }}"), 1).pixels;
    assert_eq!(patched("color = '#00f'"), [[0, 0, 255], [0; 3]]);
    assert_eq!(patched("hitboxes = { box(1, 0, 1, 1) }"), [[0; 3], [255, 0, 0]]);
}
