//! However much a game draws, the software rasteriser gives a picture or refuses. Its work is counted, so a picture
//! that is given here shows that the hidden part of the work was skipped, on a machine of any speed.

use crate::common::{Dir, Image};
use std::net::UdpSocket;

const REFUSAL: &str = "is too much work";

/// A game of 1000 x 1000 pixels on black, whose `on_draw` runs `body` with `i` from 1 to `count`.
fn drawing(count: u32, body: &str) -> String {
    format!(
        "game {{ size = {{ 1000, 1000 }}, background = '#000000',
           on_draw = function(_, draw) for i = 1, {count} do {body} end end }}"
    )
}

/// A game of 320 x 180 pixels on black, with 100,000 entities that have these fields.
fn pile(fields: &str) -> String {
    format!(
        "entity 'a' {{ {fields} }}
         game {{ background = '#000000', on_start = function(world) for _ = 1, 100000 do world:spawn('a') end end }}"
    )
}

fn translucent_pile() -> String {
    pile("sprite = { pixels = '#', scale = 320 }, alpha = 0.5")
}

#[track_caller]
fn screenshot(game: &str) -> Image {
    let dir = Dir::with(&[("g.lua", game)]);
    dir.sim("g.lua --ticks 1 --screenshot s.png");
    Image::open(&dir.path("s.png"))
}

#[test]
fn what_lies_under_something_opaque_is_not_painted() {
    let games = [
        drawing(990, "draw:rect(0, 0, 1000, 1000)"),
        pile("sprite = { pixels = '#', scale = 320 }"),
        pile("sprite = { pixels = '#', scale = 900, origin = 'center' }, angle = 30"),
        translucent_pile()
            + "entity 'lid' { sprite = { pixels = '#', scale = 320 }, z = 1 }
               patch 'game' { on_start = function(world) world:spawn('lid') end }",
    ];
    for game in games {
        assert!(screenshot(&game).pixels.iter().all(|&pixel| pixel == [255; 3]), "{game}");
    }
}

#[test]
fn many_translucent_layers_are_all_blended() {
    let image = screenshot(&drawing(100, "draw:rect(0, 0, i * 10, 1000, { alpha = 1 / 255 })"));
    // Each of the first layers over a pixel adds 1 to it.
    assert_eq!([image.at(0, 0), image.at(500, 500), image.at(999, 999)], [[100; 3], [50; 3], [1; 3]]);
}

#[test]
fn a_picture_that_is_too_much_work_is_refused() {
    let games = [
        translucent_pile(),
        pile("sprite = { pixels = '#.\\n.#', scale = 160 }"),
        pile("sprite = { pixels = '#', scale = 320 }, alpha = 0.5, angle = 10"),
        drawing(900, "draw:text('W', 0, 0, { scale = 200 })"),
        drawing(100_000, "draw:line(0, 0, 999, 999, { width = 0.01, alpha = 0.5 })"),
        pile("hitboxes = { circle(0, 0, 4000) }") + "patch 'game' { size = { 8192, 8192 } }",
    ];
    for game in games {
        let dir = Dir::with(&[("g.lua", &game)]);
        dir.run("sim g.lua --ticks 1 --screenshot s.png").failed(1, &[REFUSAL, "300 million"]);
        assert!(!dir.path("s.png").exists(), "{game}");
    }
}

#[test]
fn the_pictures_of_a_clip_share_one_budget() {
    let dir = Dir::with(&[
        ("heavy.lua", &drawing(500, "draw:rect(0, 0, 1000, 1000, { alpha = 0.5 })")),
        ("hidden.lua", &drawing(990, "draw:rect(0, 0, 1000, 1000)")),
    ]);
    dir.run("sim heavy.lua --gif heavy.gif").failed(1, &["the clip is too much work at its picture 3"]);
    // These 401 pictures have more pixels than one picture may.
    dir.sim("hidden.lua --ticks 1200 --gif hidden.gif");
    let mut clip = gif::Decoder::new(std::fs::File::open(dir.path("hidden.gif")).unwrap()).unwrap();
    let mut pictures = 0;
    while clip.next_frame_info().unwrap().is_some() {
        pictures += 1;
    }
    assert_eq!(pictures, 401);
}

#[test]
fn a_finding_of_check_stands_without_its_picture() {
    let game = translucent_pile() + "patch 'game' { on_tick = function(world) world:game_over() end }";
    let dir = Dir::with(&[("g.lua", &game)]);
    dir.run("check g.lua --seeds 1 --ticks 2 --seconds 1000000").failed(1, &["impossible", "no picture", REFUSAL]);
}

#[test]
fn a_game_plays_on_with_one_warning_if_its_led_pictures_are_refused() {
    let receiver = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = receiver.local_addr().unwrap();
    let dir = Dir::with(&[("g.lua", &translucent_pile())]);
    let ran = dir.run(&format!("play g.lua --no-window --ticks 30 --record r.replay --led {address}")).succeeded();
    assert_eq!(ran.err.matches(REFUSAL).count(), 1, "{}", ran.err);
    assert_eq!(dir.sim("--replay r.replay")["ticks"], 30);
}
