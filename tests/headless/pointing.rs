//! The pointer and the sticks: from the window to the script, into replays, and under `check`.

use crate::common::Dir;
use crate::report;
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host, InputEvent};
use moonbox::collision::Vec2;
use moonbox::{Clock, Packs};
use serde_json::{Value as Json, json};

const GAME: &str = "
game { pointer = true, players = { {}, { fire = 'k' } }, state = { at = {}, move = {}, second = {}, sum = 0 },
  axes = { move = { keys = { { 'a', 'pad_left' }, 'd', 'w', 's' }, stick = 'left' } },
  on_tick = function(world)
    world.at, world.move, world.second = { world:pointer() }, { world:axis('move') }, { world:axis('move', 2) }
    world.sum = world.sum + world.at[1] + world.move[2] + world.second[1]
  end }";

fn app() -> App {
    let mut config = Config::new(Packs::from_files("g", [("game.lua", GAME)]));
    config.shows_start_screen = false;
    App::new(config, Host::in_memory())
}

fn state_after(app: &mut App, window: [f64; 2], events: &[InputEvent]) -> Json {
    for events in [events, &[]] {
        let input = FrameInput::new(Clock::TICK, events).on_screen(Vec2::new(window[0], window[1]));
        app.frame(input, &mut FrameOutput::default());
    }
    report(app.session())["state"].take()
}

#[test]
fn the_pointer_is_on_the_pixel_under_it_at_any_size_of_window() {
    let mut app = app();
    assert_eq!(state_after(&mut app, [1280.0, 720.0], &[])["at"], json!([160, 90]));
    for (window, pointer, pixel) in [
        ([1280.0, 720.0], [403.0, 203.0], [100, 50]),
        ([800.0, 800.0], [251.0, 301.0], [100, 50]),
        ([3000.0, 900.0], [1201.0, 251.0], [100, 50]),
        ([160.0, 90.0], [50.0, 25.0], [100, 50]),
        ([800.0, 800.0], [-40.0, 790.0], [0, 179]),
    ] {
        let moved = InputEvent::Pointer(Vec2::new(pointer[0], pointer[1]));
        assert_eq!(state_after(&mut app, window, &[moved])["at"], json!(pixel), "{window:?}");
    }
}

#[test]
fn keys_and_each_players_stick_tilt_an_axis() {
    let mut app = app();
    let mut after = |events: &[InputEvent]| state_after(&mut app, [1280.0, 720.0], events);
    let key = |name, pad, down| InputEvent::Button { name, pad, down };
    let stick = |pad, x, y| InputEvent::Stick { pad, stick: 0, tilt: Vec2::new(x, y) };
    let diagonal = 7071.0 / 10_000.0;
    assert_eq!(after(&[key("d", 0, true), key("w", 0, true)])["move"], json!([diagonal, -diagonal]));
    assert_eq!(after(&[key("d", 0, false), key("w", 0, false), stick(1, 0.1, 0.1)])["move"], json!([0, 0]));
    let tilted = after(&[stick(1, -0.6, 0.0), key("pad_left", 1, true), stick(2, 0.0, 1.0)]);
    assert_eq!((&tilted["move"], &tilted["second"]), (&json!([-0.5, 0]), &json!([0, 1])));
}

#[test]
fn a_replay_holds_them() {
    let dir = Dir::with(&[("g.lua", GAME)]);
    let run =
        dir.sim("g.lua --ticks 10 --point 20,30@3-4 --tilt move=0,0.5@1-4 --tilt move:2=-1,0@10 --record r.replay");
    assert_eq!(run["state"]["sum"], 2.0 * 160.0 + 8.0 * 20.0 + 4.0 * 0.5 - 1.0);
    assert_eq!(dir.sim("--replay r.replay")["hash"], run["hash"]);
    dir.write("g.lua", GAME.replace("axes = { ", "axes = { aim = { stick = 'right' }, "));
    assert_eq!(dir.sim("--replay r.replay")["state"], run["state"]);
    dir.run("sim g.lua --tilt mvoe=1,0@1").failed(2, &["did you mean `move`"]);
    dir.run("sim g.lua --point 1@1").failed(2, &["X,Y@FROM-TO"]);
    dir.run("sim runner --point 1,1@1").failed(2, &["pointer = true"]);
}

#[test]
fn check_samples_them_and_proves_nothing_by_that() {
    let verdict = |is_safe: &str| {
        let game = format!(
            "game {{ pointer = true, axes = {{ move = {{ stick = 'left' }} }}, on_tick = function(w)
               if w.tick == 30 and not ({is_safe}) then w:game_over() end end }}"
        );
        let check = "check g.lua --seeds 1 --ticks 60 --seconds 100000 --json";
        Dir::with(&[("g.lua", &game)]).run(check).json()["survival"]["verdict"].take()
    };
    assert_eq!(verdict("w:axis('move') < -0.5"), "survivable");
    assert_eq!(verdict("w:pointer() > 200"), "survivable");
    assert_eq!(verdict("w:axis('move') == 0.3"), "unknown");
}
