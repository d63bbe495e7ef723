//! What the window shows.

use crate::common::screen::{Rgb, TEXT};
use crate::common::{Dir, Image, eventually, png_of};
use crate::desk::{Desk, SCREEN_WIDTH, Setup};

const ORANGE: Rgb = [255, 136, 0];

#[test]
fn the_window_and_the_rasteriser_draw_alike_at_any_size_with_and_without_instancing() {
    let game = "sprite 's' { pixels = 'ab.\\n.ba\\naab', palette = { a = '#f80', b = '#08f8' }, \
        scale = 5, origin = 'center' }
      entity 'art' { sprite = 's' }
      entity 'lancer' { sprite = { pixels = '##..\\n####', scale = 3, origin = { 3, 6 }, flip_about = 'origin' } }
      entity 'shapes' { color = '#8f8', hitboxes = { circle(0, 0, 9), obb(20, 0, 14, 5, 30), \
      polygon { 30, 0, 50, 4, 36, 14 }, segment(0, 12, 30, 20) } }
      entity 'dust' { hitboxes = { point(0, 0) }, color = '#fff4' }
      game { size = { 160, 90 }, background = '#203040', on_start = function(w)
        for i = 0, 7 do w:spawn('art', { x = 10.3 + 19 * i, y = 12, angle = i * 15, flip_x = i \
        % 2 == 1, alpha = 1 - i / 10 }) end
        for i = 1, 3 do w:spawn('art', { x = 125 + 4 * i, y = 42, blend = 'add', scale_x = 0.6, flip_y = true }) end
        w:spawn('art', { x = 60, y = 56 }):flash('#0f0', 1e9)
        w:spawn('lancer', { x = 145, y = 58, flip_x = true })
        w:spawn('shapes', { x = 20, y = 40 }) w:spawn('shapes', { x = 100, y = 35, angle = 20 })
        for _ = 1, 20000 do w:spawn('dust', { x = math.random() * 160, y = 80 + math.random() * 10 }) end
      end, on_draw = function(_, draw)
        draw:text('Same, é?', 4, 66) draw:line(70, 60, 150, 75) draw:circle(80, 45, 9, { fill = false }) draw:invert()
      end }";
    for environment in [&[][..], &[("MOONBOX_NO_INSTANCING", "1")]] {
        let desk = Desk::open(
            Dir::with(&[("g.lua", game)]),
            "g.lua --start --seed 1",
            Setup { environment, ..Setup::default() },
        );
        desk.dir.sim("g.lua --ticks 1 --screenshot expected.png");
        let expected = Image::open(&desk.dir.path("expected.png"));
        for (width, height, scale) in [(1280, 720, 8), (640, 500, 4)] {
            desk.send(&format!("windowsize WINDOW {width} {height}"));
            eventually("they were alike", || {
                let shown = desk.shot();
                let at = |x: usize, y: usize| shown.at((width - 160 * scale) / 2 + x, (height - 90 * scale) / 2 + y);
                let cells = || (0..160 * 90).map(|i| (i % 160, i / 160));
                let is_near = |(x, y): &(usize, usize)| {
                    at(x * scale, y * scale).iter().zip(expected.at(*x, *y)).all(|(a, b)| a.abs_diff(b) <= 4)
                };
                let is_crisp = |(x, y): (usize, usize)| {
                    at(x * scale, y * scale) == at(x * scale + scale - 1, y * scale + scale - 1)
                };
                // A turned edge can fall either side of a pixel's centre.
                shown.width == width && cells().all(is_crisp) && cells().filter(|cell| !is_near(cell)).count() < 10
            });
        }
    }
}

#[test]
fn the_window_and_the_rasteriser_agree_on_every_blend_mode() {
    let modes =
        "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion add";
    let layer = |(index, mode): (usize, &str)| {
        let place = format!("offsetx='{}' offsety='{}'", index % 4 * 40, index / 4 * 30);
        let image =
            |more: &str, file: &str| format!("<imagelayer {place} {more}><image source='{file}'/></imagelayer>");
        image("", "below.png") + &image(&format!("mode='{mode}' opacity='0.8'"), "above.png")
    };
    let layers: String = modes.split(' ').enumerate().map(layer).collect();
    let map = format!("<map width='160' height='90' tilewidth='1' tileheight='1'>{layers}</map>");
    let game = "tilemap 'm' { file = 'm.tmx' } game { map = 'm', size = { 160, 90 } }";
    let dir = Dir::with(&[("g/game.lua", game), ("g/m.tmx", &map)]);
    dir.write("g/below.png", png_of(40, 30, |x, y| [(x * 255 / 39) as u8, 8 * y as u8, 90]));
    dir.write("g/above.png", png_of(40, 30, |x, y| [(y * 255 / 29) as u8, 200, 6 * x as u8]));
    until_shown_as(&Desk::open(dir, "g --start", Setup::default()), Image::at);
}

#[test]
fn full_screen_comes_and_goes_without_a_pause() {
    let desk = Desk::keys_under(Setup { has_window_manager: true, ..Setup::default() }, "--start");
    let usual_width = desk.shot().width;
    for width in [SCREEN_WIDTH, usual_width, SCREEN_WIDTH] {
        desk.act("key F11");
        eventually("the window changed its size", || desk.shot().width == width);
        let resized = desk.seen();
        desk.until("the game went on", |seen| seen.tick > resized.tick + 5);
    }
}

#[test]
fn sprites_that_are_too_much_for_the_graphics_card_lose_detail_and_the_menu_does_not() {
    const VIOLET: Rgb = [136, 0, 255];
    let game = "sprite 's' { pixels = (('ab'):rep(1500) .. '\\n'):rep(8), palette = { a = '#f80', b = '#80f' } }
      game { size = { 160, 90 }, on_draw = function(_, draw) draw:sprite('s', 0, 0) end }";
    let open = |environment| {
        Desk::open(Dir::with(&[("g.lua", game)]), "g.lua --start", Setup { environment, ..Setup::default() })
    };

    let desk = open(&[]);
    desk.until_shown(ORANGE, true);
    desk.until_shown(VIOLET, true);
    assert!(!desk.dir.read("log").contains("graphics card"));
    drop(desk);

    let desk = open(&[("MOONBOX_TEXTURE_SIDE", "2048")]);
    desk.until_shown(ORANGE, true);
    desk.until_shown(VIOLET, false);
    assert!(desk.dir.read("log").contains("which this graphics card does not take"));
    desk.send("key Escape");
    desk.find_text("Restart", TEXT);
}

#[test]
fn a_game_that_is_wider_than_the_cards_textures_is_shown() {
    let game = "game { size = { 4000, 2000 }, on_draw = function(_, draw) draw:rect(3000, 0, 1000, 2000, { color = '#f80' }) end }";
    let setup = Setup { environment: &[("MOONBOX_TEXTURE_SIDE", "2048")], ..Setup::default() };
    Desk::open(Dir::with(&[("g.lua", game)]), "g.lua --start", setup).until_shown(ORANGE, true);
}

/// Waits until a game of 160 x 90 looks in the window as `expected` makes of what the rasteriser draws.
#[track_caller]
fn until_shown_as(desk: &Desk, expected: impl Fn(&Image, usize, usize) -> Rgb) {
    desk.dir.sim("g --ticks 1 --screenshot expected.png");
    let drawn = Image::open(&desk.dir.path("expected.png"));
    desk.send("windowsize WINDOW 640 360");
    eventually("they were alike", || {
        let shown = desk.shot();
        let is_near = |x, y| shown.at(4 * x, 4 * y).iter().zip(expected(&drawn, x, y)).all(|(a, b)| a.abs_diff(b) <= 4);
        shown.width == 640 && (0..160 * 90).all(|index| is_near(index % 160, index / 160))
    });
}

#[test]
fn the_window_and_the_rasteriser_agree_on_lit_and_split_pictures() {
    let game =
        "entity 'lamp' { light = { radius = 70, color = '#fc8', shadows = 'solid' }, hitboxes = { circle(0, 0, 2) } }
      entity 'post' { layer = 'solid', color = 'teal', hitboxes = { circle(0, 0, 5), box(20, 10, 9, 4) } }
      entity 'glow' { blend = 'add', color = '#0408', hitboxes = { box(0, 0, 30, 9) } }
      game { size = { 160, 90 }, bounds = { 400, 400 }, background = '#cdb', ambient = '#224',
        cameras = { { viewport = { 0, 0, 79, 90 } }, { viewport = { 81, 0, 79, 70 }, follow = 'post', zoom = 2 } },
        on_start = function(w)
          w:spawn('lamp', { x = 20, y = 20 })
          w:spawn('lamp', { x = 66, y = 70, light = { radius = 45, color = '#48f8' } })
          w:spawn('post', { x = 40, y = 35 })
          w:spawn('glow', { x = 10, y = 60 })
        end,
        on_draw = function(_, draw)
          draw:rect(5, 5, 40, 30, { color = '#f88', blend = 'multiply' })
          draw:text('Lit', 4, 76, { outline = 'black', clip = { 0, 0, 17, 90 } })
        end }";
    for environment in [&[][..], &[("MOONBOX_NO_INSTANCING", "1")]] {
        let desk =
            Desk::open(Dir::with(&[("g/game.lua", game)]), "g --start", Setup { environment, ..Setup::default() });
        until_shown_as(&desk, Image::at);
    }
}

#[test]
fn an_effect_changes_the_picture_reloads_and_has_its_mistake_shown_at_its_line() {
    let game = "effect 'shift' { file = 'shift.frag', values = { by = function() return 3 end, tint = '#ff0' } }
      game { size = { 160, 90 }, background = '#468', effects = 'shift',
        on_draw = function(_, draw) draw:circle(50, 30, 20, { color = '#f80' }) end }";
    let shader = "vec4 effect(vec2 at) {\n  return pixel(at + vec2(0.0, by));\n}";
    let desk = Desk::open(Dir::with(&[("g/game.lua", game), ("g/shift.frag", shader)]), "g --start", Setup::default());
    let shifted = |drawn: &Image, x: usize, y: usize| drawn.at(x, (y + 3).min(89));
    until_shown_as(&desk, shifted);

    desk.dir.write("g/shift.frag", shader.replace("by", "bye"));
    eventually("the mistake was told", || desk.dir.read("log").contains("shift.frag:2"));
    desk.dir.write("g/shift.frag", shader.replace("return", "return tint *"));
    until_shown_as(&desk, |drawn, x, y| {
        let [red, green, _] = shifted(drawn, x, y);
        [red, green, 0]
    });
}
