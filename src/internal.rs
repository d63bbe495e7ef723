pub use crate::cli::main;
pub use crate::world::Latch;

use crate::device::{Scene, Window};
use crate::render::{Canvas, Frame};
use crate::runtime::Hud;
use crate::{Fault, Game};
use std::time::{Duration, Instant};

/// Plays a game in a window. `each` hears how long a frame took to build and submit, and its draw calls,
/// until it returns false.
pub fn time_frames(mut game: Game, mut each: impl FnMut(Duration, usize) -> bool + 'static) -> Result<(), Fault> {
    let mut frame = Frame::default();
    Window::run(move |window| {
        let (stepped, overlay, started) = (game.step(0), Canvas::new(window.size()), Instant::now());
        let drawn = stepped.and_then(|()| game.draw(&mut frame, 0.5, Hud::default()));
        let calls = window.show(Some(Scene { frame: &frame, area: overlay.clip, led: false }), &overlay, game.atlas());
        drawn.is_ok() && each(started.elapsed(), calls)
    })
}

/// Every name of the Lua API by class, as the engine itself knows them. The game needs one type.
pub fn api_names(game: &Game) -> Vec<(&'static str, Vec<String>)> {
    let classes = crate::content::field_names().into_iter().chain(game.member_names());
    classes.map(|(class, names)| (class, names.into_iter().map(str::to_owned).collect())).collect()
}
