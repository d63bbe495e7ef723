//! Zooming, small worlds, and menus that are longer than the screen.

use crate::common::{Dir, Image};

const WHITE: [u8; 3] = [255; 3];

fn picture(game: &str, arguments: &str) -> Image {
    let dir = Dir::with(&[("g.lua", game)]);
    dir.sim(&format!("g.lua {arguments} --screenshot s.png"));
    Image::open(&dir.path("s.png"))
}

#[test]
fn zooming_keeps_what_is_followed_in_its_place() {
    for (hook, zoom) in [("on_tick", 3.0), ("on_tick_end", 3.0), ("on_tick", 0.5)] {
        let game = format!(
            "game {{ bounds = {{ 2000, 2000 }}, camera = {{ follow = 'hero', ease = 0.1, deadzone = {{ 300, 0 }} }},
               on_start = function(w) w:spawn('hero') end,
               {hook} = function(w)
                 if w.tick == 1 then w:first('hero').x = 1020 end
                 if w.tick == 5 then w.camera.zoom = {zoom} end
               end }}
             player 'hero' {{ x = 1000, y = 1000, hitboxes = {{ box(-4, -4, 8, 8) }} }}"
        );
        let [left, top, width, height] = picture(&game, "--ticks 5").box_of(WHITE);
        assert_eq!([left + width / 2, top + height / 2, width], [180, 90, (8.0 * zoom) as usize], "{hook}");
    }
}

#[test]
fn bounds_that_are_smaller_than_the_view_lie_in_its_middle() {
    let game = "tilemap 'm' { rows = { ('#'):rep(4), '#', '#' }, legend = { ['#'] = { color = '#fff' } } }
        game { map = 'm', pointer = true, on_tick = function(w) w.score = w:pointer() end }";
    assert_eq!(picture(game, "--ticks 0").box_of(WHITE), [128, 66, 64, 48]);
    assert_eq!(Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 1 --point 130,70@1-1")["score"], 2);
    assert_eq!(picture(&game.replace("rep(4)", "rep(40)"), "--ticks 1").box_of(WHITE), [0, 66, 320, 48]);
}

#[test]
fn particles_show_at_any_zoom() {
    let game = "particles 'sparks' { count = 30, fade = false }
        game { camera = { zoom = 0.1 }, on_start = function(w) w:burst('sparks', 100, 100) end }";
    assert!(picture(game, "--ticks 5").pixels.contains(&WHITE));
}

const LONG_MENU: &str = "game { first = 'levels', state = { chosen = 0 } }
    local menu = {}
    for number = 1, 30 do menu[number] = { 'Level ' .. number, function(w) w.chosen = number end } end
    scene 'levels' { menu = menu }
    local function tap(t, action) t:press(action) t:step() t:release(action) t:step() end
    local function click(t, y) t:point(160, y) t:step() tap(t, 'menu_click') return t.world.chosen end";

#[test]
fn a_long_menu_holds_still_under_the_pointer_and_turns_its_pages_by_clicks() {
    let tests = "
      test('hovering scrolls nothing', function(t)
        for _ = 1, 24 do tap(t, 'menu_down') end
        local first = click(t, 84)
        for y = 20, 150, 5 do t:point(160, y) t:step() end
        assert(first == 20 and click(t, 84) == first)
        tap(t, 'menu_select')
        assert(t.world.chosen == first)
      end)
      test('the pointer alone reaches every item', function(t)
        local seen = {}
        for _ = 1, 3 do
          for y = 19, 150, 13 do seen[click(t, y)] = true end
          local before = t.world.chosen
          assert(click(t, 162) == before)
        end
        assert(#seen == 30)
        click(t, 6) click(t, 6)
        assert(click(t, 19) == 1)
      end)";
    Dir::with(&[("g.lua", &format!("{LONG_MENU}{tests}"))]).run("test g.lua").passed();
}
