//! Light and shadow, multiplying, clipping, sorting by y, outlines, panels and split screens.

use crate::common::{Dir, Image};

const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A white floor of 128 x 64. `fields` are the game's others.
#[track_caller]
fn picture(declarations: &str, fields: &str) -> Image {
    let game = format!("{declarations} game {{ size = {{ 128, 64 }}, background = 'white', {fields} }}");
    let dir = Dir::with(&[("g.lua", &game)]);
    dir.sim("g.lua --ticks 2 --screenshot s.png");
    Image::open(&dir.path("s.png"))
}

fn drawn(calls: &str) -> Image {
    picture("", &format!("on_draw = function(_, draw) {calls} end"))
}

const LAMP: &str = "entity 'lamp' { x = 32, y = 32, light = { radius = 60, shadows = 'solid' } }
    entity 'post' { layer = 'solid', x = 48, y = 28, hitboxes = { box(0, 0, 4, 8) } }";

#[test]
fn a_light_falls_off_evenly_from_full_to_the_ambient() {
    let lit = picture(LAMP, "ambient = '#123', on_start = function(w) w:spawn('lamp') end");
    let reds: Vec<u8> = (32..128).map(|x| lit.at(x, 32)[0]).collect();
    assert_eq!((lit.at(32, 32), lit.at(93, 32)), (WHITE, [0x11, 0x22, 0x33]));
    assert!(reds.windows(2).all(|pair| pair[0] >= pair[1] && pair[0] - pair[1] < 10), "{reds:?}");
    assert_eq!([lit.at(11, 32), lit.at(32, 11), lit.at(32, 52)], [lit.at(52, 32); 3]);
}

#[test]
fn a_shadow_begins_behind_what_casts_it_and_has_a_soft_edge() {
    let start = "ambient = 'black', on_start = function(w) w:spawn('lamp') w:spawn('post') end";
    let [shaded, open] = [LAMP.to_owned(), LAMP.replace(", shadows = 'solid'", "")].map(|lamp| picture(&lamp, start));
    assert_eq!(shaded.at(64, 32), [0; 3]);
    for (x, y) in [(50, 32), (40, 32), (64, 12), (10, 32)] {
        assert!(open.at(x, y)[0] > 50 && shaded.at(x, y) == open.at(x, y), "at {x}, {y}");
    }
    assert!((32..52).any(|y| (10..open.at(66, y)[0].saturating_sub(10)).contains(&shaded.at(66, y)[0])));
}

#[test]
fn tiles_cast_shadows_until_they_are_taken_away() {
    let map =
        format!("{LAMP} tilemap 'm' {{ rows = ('...#....\\n'):rep(4), legend = {{ ['#'] = {{ solid = true }} }} }}");
    let behind = |change: &str| {
        picture(&map, &format!("map = 'm', ambient = 'black', on_start = function(w) w:spawn('lamp') {change} end"))
            .at(68, 36)[0]
    };
    assert_eq!(behind(""), 0);
    assert!(behind("w:set_tile(50, 36, false)") > 50);
}

#[test]
fn the_dark_spares_the_screen_and_what_glows_and_scripts_can_change_it() {
    let shown = picture(
        "entity 'spark' { x = 40, blend = 'add', color = 'blue', hitboxes = { box(0, 0, 8, 8) } }",
        "on_start = function(w) w:spawn('spark') w.ambient = 'black' end,
         on_draw = function(_, draw)
           draw:rect(0, 0, 8, 8, { color = 'red' })
           draw:rect(20, 0, 8, 8, { color = 'red', space = 'world' })
         end",
    );
    assert_eq!([0, 20, 40, 60].map(|x| shown.at(x, 4)), [RED, [0; 3], BLUE, [0; 3]]);
}

#[test]
fn multiplying_darkens_and_a_clip_cuts() {
    let shown = drawn(
        "draw:rect(0, 0, 8, 8, { color = '#ff8000' })
         draw:rect(4, 0, 8, 8, { color = '#80ffff', blend = 'multiply' })
         draw:circle(60, 30, 25, { color = 'RED', clip = { 50, 20, 12, 7 } })",
    );
    assert_eq!([2, 6, 10].map(|x| shown.at(x, 2)), [[255, 128, 0], [128, 128, 0], [128, 255, 255]]);
    assert_eq!(shown.box_of(RED), [50, 20, 12, 7]);
}

#[test]
fn an_outline_is_one_pixel_all_round_and_even_when_it_fades() {
    let plain = drawn("draw:text('Hé!', 10, 10, { color = 'red' })");
    let outlined = drawn("draw:text('Hé!', 10, 10, { color = 'red', outline = '#0000ff80' })");
    for (x, y) in (1..40).flat_map(|x| (1..30).map(move |y| (x, y))) {
        let is_beside = (0..9).any(|near| plain.at(x + near % 3 - 1, y + near / 3 - 1) == RED);
        let expected = if plain.at(x, y) == WHITE && is_beside { [127, 127, 255] } else { plain.at(x, y) };
        assert_eq!(outlined.at(x, y), expected, "at {x}, {y}");
    }
}

#[test]
fn revealed_letters_stand_where_they_will_in_the_whole_text() {
    let text =
        |words: &str, more: &str| drawn(&format!("draw:text('{words}', 4, 4, {{ color = 'red', {more} }})")).pixels;
    assert!(text("añb cdefg", "wrap = 40, reveal = 5") == text("añb\\nc", ""));
    assert!(text("añb cdefg", "reveal = 0") == text("", ""));
}

#[test]
fn a_panel_keeps_the_size_of_its_border() {
    let shown = picture(
        "sprite 'p' { pixels = 'aaa\\naba\\naaa', scale = 2, palette = { a = 'red', b = 'blue' } }",
        "on_draw = function(_, draw) draw:panel('p', 10, 5, 50, 30) end",
    );
    assert_eq!([RED, BLUE].map(|color| shown.box_of(color)), [[10, 5, 50, 30], [12, 7, 46, 26]]);
}

#[test]
fn sorted_by_y_the_lower_is_in_front_unless_z_says_otherwise() {
    let front = |sort: &str, z: u32| {
        let start = format!("w:spawn('a', {{ y = 4, color = 'red' }}) w:spawn('b', {{ color = 'blue', z = {z} }})");
        let types = "entity 'a' { hitboxes = { box(0, 0, 8, 8) } } entity 'b' { extends = 'a' }";
        picture(types, &format!("sort = {sort}, on_start = function(w) {start} end")).at(4, 6)
    };
    assert_eq!([front("false", 0), front("'y'", 0), front("'y'", 1)], [BLUE, RED, BLUE]);
}

#[test]
fn each_camera_keeps_its_own_in_the_middle_of_its_viewport_and_draws_nowhere_else() {
    let shown = picture(
        "entity 'a' { x = 200, y = 200, color = 'red', hitboxes = { box(-100, -2, 200, 4) } }
         entity 'b' { x = 700, y = 500, color = 'blue', hitboxes = { box(-2, -2, 4, 4) } }",
        "bounds = { 1000, 1000 }, on_start = function(w) w:spawn('a') w.cameras[2].follow = w:spawn('b') end,
         cameras = { { follow = 'a', viewport = { 0, 0, 64, 64 } }, { viewport = { 64, 0, 64, 32 }, zoom = 2 } }",
    );
    assert_eq!([RED, BLUE].map(|color| shown.box_of(color)), [[0, 30, 64, 4], [92, 12, 8, 8]]);
}

#[test]
fn a_legend_varies_its_frames_by_place() {
    let map =
        "tilemap 'm' { tile = 1, rows = (('g'):rep(128) .. '\\n'):rep(64), legend = { g = { frames = { 1, 1, 1, 2 },
        sprite = { pixels = { 'a', 'b' }, palette = { a = 'red', b = 'blue' } } } } }";
    let blues = picture(map, "map = 'm'").pixels.iter().filter(|&&pixel| pixel == BLUE).count();
    assert!((1900..2200).contains(&blues), "{blues} of 8192");
}

#[test]
fn mistakes_are_named() {
    for (script, words) in [
        ("game { ambient = 'nigth' }", "nigth"),
        ("game { sort = 'x' }", "`x`"),
        ("game { cameras = { { viewport = { 0, 0 } } } }", "x, y, width and height"),
        ("game { effects = { 'blur' } }", "`blur`"),
        ("game {} effect 'blur' { file = 'gone.frag' }", "gone.frag"),
        ("game {} entity 'a' { light = { radius = 9, shadows = 'soild' } }", "solid"),
        ("game {} entity 'a' { motion = { seek = { target = 'b' } } }", "`b`"),
        ("game {} entity 'a' { remember = 'always' }", "true or \"saved\""),
        ("game {} entity 'a' {} tilemap 'm' { rows = 'a', legend = { a = { 'a', anchor = 'foot' } } }", "\"center\""),
        ("game { labels = { jump = 'Hop' } }", "`jump`"),
        ("game {} sound 's' { voices = { { voices = {} } } }", "none of which has voices"),
    ] {
        Dir::with(&[("g.lua", script)]).run("sim g.lua").failed(1, &["g.lua:1", words]);
    }
}
