//! Ways to see what a game makes of an image file.

use crate::common::{Dir, Image};

pub type Rgb = [u8; 3];
pub type Rgba = [u8; 4];

pub const RED: Rgba = [255, 0, 0, 255];
pub const GREEN: Rgba = [0, 255, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];
pub const WHITE: Rgba = [255; 4];
/// On black, it looks black.
pub const CLEAR: Rgba = [0; 4];

/// Colours as a screenshot has them.
pub fn seen(colors: &[Rgba]) -> Vec<Rgb> {
    colors.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect()
}

/// The pixels of the first `count` frames of a sprite, one frame after the other. `fields` are the sprite's others.
#[track_caller]
pub fn frames_on_black(name: &str, file: &[u8], fields: &str, [width, height]: [usize; 2], count: usize) -> Vec<Rgb> {
    let game = format!(
        "sprite 's' {{ image = '{name}', {fields} }}
         game {{ size = {{ {width}, {height} * {count} }}, background = '#000', on_draw = function(_, draw)
           for frame = 1, {count} do draw:sprite('s', 0, {height} * (frame - 1), {{ frame = frame }}) end
         end }}"
    );
    screenshot(&game, name, file, 1)
}

/// What a sprite of one pixel shows at each age from 1 to `ticks`. `fields` are the sprite's others.
#[track_caller]
pub fn colors_by_age(name: &str, file: &[u8], fields: &str, pose: &str, ticks: usize) -> Vec<Rgb> {
    // One is spawned on each tick, and all move right. So each stands in the column of its age.
    let game = format!(
        "entity 'dot' {{ sprite = {{ image = '{name}', {fields} }}, pose = '{pose}', edges = 'none',
           on_tick = function(self) self.x = self.age end }}
         game {{ size = {{ {ticks} + 1, 1 }}, background = '#000', on_tick = function(world) world:spawn('dot') end }}"
    );
    screenshot(&game, name, file, ticks + 2)[1..].to_vec()
}

#[track_caller]
fn screenshot(game: &str, name: &str, file: &[u8], ticks: usize) -> Vec<Rgb> {
    let dir = Dir::with(&[("g/game.lua", game)]);
    dir.write(&format!("g/{name}"), file);
    dir.sim(&format!("g --ticks {ticks} --screenshot out.png"));
    Image::open(&dir.path("out.png")).pixels
}

/// A sprite with this file and these other fields is refused, at its line and in these words.
#[track_caller]
pub fn assert_refused(name: &str, file: &[u8], fields: &str, words: &[&str]) {
    let dir = Dir::with(&[("g/game.lua", &format!("game {{}}\nsprite 's' {{ image = '{name}', {fields} }}"))]);
    dir.write(&format!("g/{name}"), file);
    dir.run_with_time_limit("sim g --ticks 0", 600_000).failed(1, &["game.lua:2"]).failed(1, words);
}
