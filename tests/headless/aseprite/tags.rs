//! Which frame shows when.

use super::writer::*;
use crate::common::Dir;
use crate::images::{CLEAR, RED, colors_by_age, frames_on_black};

const FORWARD: u8 = 0;
const REVERSE: u8 = 1;
const PING_PONG: u8 = 2;
const PING_PONG_REVERSE: u8 = 3;

/// A frame for each duration. Each is one pixel, whose red is the frame's number.
fn numbered(durations: &[u16], tag_list: &[Tag]) -> File {
    let mut file = File::rgba(1, 1);
    for (number, &milliseconds) in (1..).zip(durations) {
        file.frames.push((milliseconds, vec![cel(0).row(&[[number, 0, 0, 255]])]));
    }
    file.frames[0].1.splice(0..0, [IMAGE.chunk(), tags(tag_list)]);
    file
}

/// The number of the frame at each age from 1 to `ticks`.
#[track_caller]
fn by_tick(file: &File, fields: &str, pose: &str, ticks: usize) -> String {
    colors_by_age("a.ase", &file.bytes(), fields, pose, ticks).iter().map(|color| color[0].to_string()).collect()
}

/// The first nine steps of a file whose frames last 50 ms, which is three ticks.
#[track_caller]
fn by_step(file: &File, fields: &str, pose: &str) -> String {
    by_tick(file, fields, pose, 27).chars().step_by(3).collect()
}

#[test]
fn every_direction_with_every_kind_of_repeat() {
    let cases = [
        (FORWARD, 0, "234234234"),
        (FORWARD, 1, "234444444"),
        (FORWARD, 2, "234234444"),
        (FORWARD, u16::MAX, "234234234"),
        (REVERSE, 0, "432432432"),
        (REVERSE, 2, "432432222"),
        (PING_PONG, 0, "234323432"),
        (PING_PONG, 1, "234444444"),
        (PING_PONG, 2, "234322222"),
        (PING_PONG, 3, "234323444"),
        (PING_PONG_REVERSE, 0, "432343234"),
        (PING_PONG_REVERSE, 1, "432222222"),
        (PING_PONG_REVERSE, 2, "432344444"),
    ];
    for (direction, repeat, expected) in cases {
        let file = numbered(&[50; 5], &[Tag { direction, repeat, ..tag("go", 1, 3) }]);
        assert_eq!(by_step(&file, "", "go"), expected, "direction {direction}, repeat {repeat}");
    }
}

#[test]
fn ping_pong_over_one_frame_and_over_two() {
    for (last, repeat, expected) in [(1, 0, "222222222"), (1, 3, "222222222"), (2, 0, "232323232"), (2, 3, "232333333")]
    {
        let file = numbered(&[50; 3], &[Tag { direction: PING_PONG, repeat, ..tag("go", 1, last) }]);
        assert_eq!(by_step(&file, "", "go"), expected);
    }
}

#[test]
fn frames_end_on_the_tick_nearest_to_their_running_sum() {
    // They end at 1.5, 3 and 4.5 ticks, and in the second round at 6, 7.5 and 9.
    assert_eq!(by_tick(&numbered(&[25; 3], &[]), "", "default", 18), "123312231123312231");
    assert_eq!(by_tick(&numbered(&[50, 1, 49], &[]), "", "default", 6), "113331");
    let by_the_header = File { milliseconds: 50, ..numbered(&[0, 100], &[]) };
    assert_eq!(by_step(&by_the_header, "", "default"), "122122122");
}

#[test]
fn what_plays_without_a_pose() {
    let playing = |tags: &[Tag], fields| by_step(&numbered(&[50; 3], tags), fields, "default");
    assert_eq!(playing(&[], ""), "123123123");
    assert_eq!(playing(&[tag("idle", 0, 1)], ""), "121212121");
    assert_eq!(playing(&[tag("idle", 0, 0), tag("default", 1, 2)], ""), "232323232");
    assert_eq!(playing(&[tag("blink", 1, 2)], ""), "111111111");
    assert_eq!(playing(&[tag("idle", 0, 1), tag("run", 2, 2)], ""), "111111111");
    assert_eq!(playing(&[], "animations = { run = { frames = { 2, 3 } } }"), "111111111");
    assert_eq!(playing(&[], "animations = { default = { frames = { 2 } } }"), "222222222");
}

#[test]
fn the_tags_of_a_file_that_is_cut_up_keep_to_its_frames() {
    let file = File::rgba(2, 1)
        .frame(&[IMAGE.chunk(), tags(&[tag("go", 1, 1)]), cel(0).row(&[[1, 0, 0, 255], [2, 0, 0, 255]])])
        .frame(&[cel(0).row(&[[3, 0, 0, 255], [4, 0, 0, 255]])]);
    let pieces = frames_on_black("a.ase", &file.bytes(), "frame = { 1, 1 }", [1, 1], 4);
    assert_eq!(pieces, [[1, 0, 0], [2, 0, 0], [3, 0, 0], [4, 0, 0]]);
    assert_eq!(by_tick(&file, "frame = { 1, 1 }", "go", 3), "333");
}

#[test]
fn hitboxes_follow_a_file_that_plays_by_itself() {
    let game = "game {} sprite 's' { image = 'a.ase' }
      entity 'by_pixels' { sprite = 's', hitboxes = { pixels() } }
      entity 'by_one_set' { sprite = 's', hitboxes = { frames = { { box(0, 0, 1, 1) } } } }
      test('the second frame', function(t)
        t.world:spawn('by_pixels') t.world:spawn('by_one_set')
        assert(#t.world:query(point(1.5, 0.5), 'by_pixels') == 0)
        t:step(8)
        assert(#t.world:query(point(1.5, 0.5), 'by_pixels') == 1)
        assert(#t.world:query(point(0.5, 0.5), 'by_one_set') == 1)
      end)";
    let file = File::rgba(2, 1).frame(&[IMAGE.chunk(), cel(0).row(&[RED, CLEAR])]).frame(&[cel(0).row(&[CLEAR, RED])]);
    let dir = Dir::with(&[("g/game.lua", game)]);
    dir.write("g/a.ase", file.bytes());
    dir.run("test g").passed();
}
