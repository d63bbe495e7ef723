//! What `flip_x` mirrors about.

use crate::common::{Dir, Image};

/// A body on the position and a lance to its right, at x = 5 of 10. `draw:sprite` draws a second one below it.
fn knight(flip_about: &str, flip_x: bool) -> Dir {
    let game = format!(
        "sprite 's' {{ pixels = '##.#', origin = {{ 1, 0 }}, {flip_about} }}
         entity 'boxes' {{ sprite = 's', x = 5, flip_x = {flip_x}, hitboxes = {{ box(-1, 0, 2, 1), box(2, 0, 1, 1) }} }}
         entity 'mask' {{ extends = 'boxes', hitboxes = {{ pixels() }} }}
         game {{ size = {{ 10, 2 }}, background = '#000',
           on_start = function(world)
             world:spawn('boxes') world:spawn('mask')
             for _, name in ipairs {{ 'boxes', 'mask' }} do
               local row = ''
               for x = 0.5, 10 do row = row .. (#world:query(point(x, 0.5), name) > 0 and '#' or '.') end
               print(row)
             end
           end,
           on_draw = function(_, draw) draw:sprite('s', 5, 1, {{ flip_x = {flip_x} }}) end }}"
    );
    Dir::with(&[("g.lua", &game)])
}

#[test]
fn the_picture_and_the_hitboxes_flip_about_the_same_line() {
    let cases = [
        ("flip_about = 'origin'", false, "....##.#.."),
        ("flip_about = 'origin'", true, "..#.##...."),
        ("flip_about = 'center'", true, "....#.##.."),
        ("", true, "....#.##.."),
    ];
    for (flip_about, flip_x, expected) in cases {
        let dir = knight(flip_about, flip_x);
        let hit = dir.run("sim g.lua --ticks 1 --screenshot s.png").succeeded().err;
        assert_eq!(hit.lines().collect::<Vec<_>>(), [expected; 2], "{flip_about}");
        let pixels = Image::open(&dir.path("s.png")).pixels;
        let drawn: String = pixels.iter().map(|pixel| if pixel[0] > 0 { '#' } else { '.' }).collect();
        assert_eq!(drawn, expected.repeat(2), "{flip_about}");
    }
}

#[test]
fn another_word_is_a_mistake() {
    knight("flip_about = 'orign'", true).run("sim g.lua").failed(1, &["g.lua:1", "did you mean `origin`"]);
}
