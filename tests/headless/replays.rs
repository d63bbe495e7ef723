//! Replay files: old formats open, a newer file is played if it can be, and a hostile one is refused.
//!
//! Files are taken apart and put together here as docs/commands.md describes them, without the engine's reader.

use crate::common::{Dir, Ran, repo};
use crate::digest::Digest;
use crate::for_all;
use proptest::prelude::*;
use proptest::sample::Index;
use serde::{Deserialize, Serialize};

/// Both stored runs are of this game.
const GAME: &str = "@tests/data/format-1/game.lua";
const FIRST_LINE: &[u8] = b"moonbox replay 2\n";
const CHECKSUM_BYTES: usize = 8;
const DAY_OF_TICKS: u32 = 24 * 60 * 60 * 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Section {
    name: String,
    is_required: bool,
    body: Vec<u8>,
}

fn encoded(values: impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(&values).unwrap()
}

fn required(name: &str, values: impl Serialize) -> Section {
    Section { name: name.to_owned(), is_required: true, body: encoded(values) }
}

fn optional(name: &str, values: impl Serialize) -> Section {
    Section { is_required: false, ..required(name, values) }
}

fn sections_of(file: &[u8]) -> Vec<Section> {
    let mut rest = file[..file.len() - CHECKSUM_BYTES].strip_prefix(FIRST_LINE).unwrap();
    let mut sections = Vec::new();
    while !rest.is_empty() {
        let (section, after) = postcard::take_from_bytes(rest).unwrap();
        sections.push(section);
        rest = after;
    }
    sections
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(Digest::of(0, &bytes).to_le_bytes());
    bytes
}

fn file_of(sections: &[Section]) -> Vec<u8> {
    let mut bytes = FIRST_LINE.to_vec();
    for section in sections {
        bytes.extend(encoded(section));
    }
    with_checksum(bytes)
}

fn stored_file(format: u32) -> Vec<u8> {
    std::fs::read(repo(&format!("tests/data/format-{format}/run.replay"))).unwrap()
}

fn stored_sections() -> Vec<Section> {
    sections_of(&stored_file(2))
}

fn stored_without(name: &str) -> Vec<Section> {
    let mut sections = stored_sections();
    sections.retain(|section| section.name != name);
    sections
}

/// The stored file with one more section, or with this one in place of its namesake.
fn stored_with(section: Section) -> Vec<u8> {
    let mut sections = stored_without(&section.name);
    sections.insert(1, section);
    file_of(&sections)
}

fn play(file: &[u8]) -> Ran {
    let dir = Dir::new();
    dir.write("r.replay", file);
    dir.run(&format!("sim {GAME} --replay r.replay"))
}

#[track_caller]
fn assert_plays_as_stored(file: &[u8]) {
    let played = play(file).succeeded().json();
    assert!(played["differs_at"].is_null(), "{played}");
    assert_eq!(played["hash"], "b617c4c55cd6e6e0");
}

#[test]
fn a_replay_is_small_plays_alike_and_names_the_first_tick_that_differs() {
    let dir = Dir::new();
    let recorded = dir.sim("runner --mod boulder --seed 9 --press jump@100-130 --press duck@150-160 --record r.replay");
    let replayed = dir.sim("--replay r.replay");
    assert!(recorded["over"] == true && replayed["hash"] == recorded["hash"] && replayed["differs_at"].is_null());
    assert!(std::fs::metadata(dir.path("r.replay")).unwrap().len() < 500);
    dir.write("m.lua", "patch 'game' { on_tick = function(world) if world.tick == 77 then world.speed = 7 end end }");
    let changed = dir.run("sim --replay r.replay --mod m.lua").failed(0, &["packs have changed", "at tick 77"]);
    assert_eq!(changed.json()["differs_at"], 77);
}

#[test]
fn a_replay_of_format_1_plays_to_its_recorded_hashes() {
    let played = play(&stored_file(1)).succeeded().json();
    assert!(played["ticks"] == 300 && played["differs_at"].is_null() && played["score"] == 41, "{played}");
}

#[test]
fn a_replay_of_format_2_plays_to_its_recorded_hashes() {
    let names: Vec<String> = stored_sections().into_iter().map(|section| section.name).collect();
    assert_eq!(names, ["packs", "run", "buttons", "tools", "hashes"]);
    assert_plays_as_stored(&stored_file(2));
}

#[test]
fn the_hashes_of_both_formats_are_really_compared() {
    let dir = Dir::with(&[("m.lua", "patch 'game' { on_tick = function(w) w.notes[1] = w.tick < 7 and 'a' end }")]);
    for format in [1, 2] {
        let played = dir.sim(&format!("{GAME} --mod m.lua --replay @tests/data/format-{format}/run.replay"));
        assert_eq!(played["differs_at"], 7, "format {format}");
    }
}

/// An older release can play a new recording for as long as this holds.
#[test]
fn a_run_that_uses_nothing_new_is_written_as_it_was() {
    let dir = Dir::new();
    let stored = "@tests/data/format-2/run.replay";
    let mut command = dir.command(&format!("sim --replay {stored} --record"));
    command.arg(dir.path("again.replay")).current_dir(repo("tests/data/format-1"));
    Ran::of(&mut command).succeeded();
    assert_eq!(std::fs::read(dir.path("again.replay")).unwrap(), stored_file(2));
}

#[test]
fn a_run_without_tools_has_no_section_for_them_and_only_hashes_are_optional() {
    let dir = Dir::new();
    dir.sim("runner --ticks 20 --record r.replay");
    let sections = sections_of(&std::fs::read(dir.path("r.replay")).unwrap());
    let marked: Vec<(&str, bool)> = sections.iter().map(|section| (&section.name[..], section.is_required)).collect();
    assert_eq!(marked, [("packs", true), ("run", true), ("buttons", true), ("hashes", false)]);
}

#[test]
fn an_unknown_section_is_skipped_if_optional_and_refused_by_name_if_required() {
    assert_plays_as_stored(&stored_with(optional("comment", "a fine run")));
    play(&stored_with(required("telepathy", 1))).failed(1, &["r.replay", "newer Moonbox", "`telepathy`"]);

    let refused = play(&stored_with(required(&"\x1b[2J".repeat(1000), 1))).failed(1, &["newer Moonbox"]);
    assert!(refused.err.len() < 300 && !refused.err.contains('\x1b'), "{}", refused.err);
}

#[test]
fn sections_may_come_in_any_order_and_the_hashes_may_be_left_out() {
    let mut reversed = stored_sections();
    reversed.reverse();
    assert_plays_as_stored(&file_of(&reversed));
    assert_plays_as_stored(&file_of(&stored_without("hashes")));
}

#[test]
fn a_cut_off_foreign_or_newer_replay_gets_a_clear_message() {
    for format in [1, 2] {
        let whole = stored_file(format);
        for length in (0..30).chain((30..whole.len()).step_by(23)) {
            play(&whole[..length]).failed(1, &["r.replay", "cut off"]);
        }
        let mut flipped = whole;
        flipped[200] ^= 1;
        play(&flipped).failed(1, &["r.replay", "damaged"]);
    }
    play(b"\x89PNG and so on, and so on").failed(1, &["r.replay", "not a Moonbox replay"]);
    play(b"moonbox replay 3\n...").failed(1, &["r.replay", "version 3", "versions 1 and 2"]);
}

#[test]
fn a_section_that_is_missing_repeated_or_senseless_is_refused() {
    for name in ["packs", "run"] {
        play(&file_of(&stored_without(name))).failed(1, &[&format!("lacks the section `{name}`")]);
    }
    play(&file_of(&[stored_sections(), stored_sections()].concat())).failed(1, &["damaged"]);

    let actions = vec![("tap", 1u32)];
    let one_value_too_many = required("run", (1u64, 300u32, 0u8));
    let too_few_ticks = required("buttons", (actions, vec![(1u64, 299u32)]));
    let unknown_tool = required("tools", vec![(5u32, 99u8)]);
    let out_of_order = optional("hashes", (vec![(120u32, 0u64), (60, 0)], Vec::<u8>::new()));
    for section in [one_value_too_many, too_few_ticks, unknown_tool, out_of_order] {
        let cause = format!("section `{}` is damaged", section.name);
        play(&stored_with(section)).failed(1, &[&cause]);
    }
}

#[test]
fn a_replay_past_a_limit_is_refused_in_both_formats() {
    let no_actions = Vec::<(&str, u32)>::new();
    let endless_runs = vec![(1u64, DAY_OF_TICKS); 1000];
    let empty_names = vec![""; 3 << 20];
    let unhurtable_uses = vec![(1u32, 1u8, true); 1 << 20];
    let cases = [
        (required("run", (1u64, DAY_OF_TICKS + 1)), "longer than the limit"),
        (required("buttons", (&no_actions, &endless_runs)), "longer than the limit"),
        (required("buttons", vec![("tap", 1u32); 65]), "more than a replay may"),
        (required("packs", ("game.lua", &empty_names, 0u64)), "more than a replay may"),
        (required("tools", unhurtable_uses), "more than a replay may"),
        (required("tools", u64::MAX), "damaged"),
    ];
    for (section, cause) in cases {
        play(&stored_with(section)).failed(1, &[cause]);
    }

    let format_1 = |values: Vec<u8>| with_checksum([b"moonbox replay 1\n".to_vec(), values].concat());
    let endless = encoded(("game.lua", Vec::<&str>::new(), 0u64, 1u64, &no_actions, &endless_runs));
    play(&format_1(endless)).failed(1, &["longer than the limit"]);
    play(&format_1(encoded(("game.lua", &empty_names)))).failed(1, &["more than a replay may"]);
}

#[test]
fn the_longest_replay_opens() {
    let hashes: Vec<(u32, u64)> = (1..=DAY_OF_TICKS / 60).map(|second| (60 * second, u64::MAX)).collect();
    let changes: Vec<(u64, u32)> = (0..u64::from(DAY_OF_TICKS)).map(|tick| (tick % 2, 1)).collect();
    let dir = Dir::new();
    let sections = [
        required("packs", ("game.lua", Vec::<&str>::new(), 0u64)),
        required("run", (1u64, DAY_OF_TICKS)),
        required("buttons", (vec![("tap", 1u32)], changes)),
        optional("hashes", (hashes, vec![0u8; DAY_OF_TICKS as usize])),
    ];
    dir.write("r.replay", file_of(&sections));
    let played = dir.sim(&format!("{GAME} --replay r.replay --ticks 60"));
    assert!(played["score"] == 30 && played["differs_at"] == 60, "{played}");
}

#[test]
fn any_bytes_behind_a_right_checksum_play_or_are_refused() {
    // The end of each file is short hashes, where any byte is as good as another.
    const STRUCTURED_BYTES: usize = 120;
    let changes = prop::collection::vec((any::<Index>(), any::<u8>()), 1..4);
    for_all(100, (1..=2u32, changes), |(format, changes)| {
        let mut bytes = stored_file(format);
        bytes.truncate(bytes.len() - CHECKSUM_BYTES);
        for (place, byte) in changes {
            bytes[FIRST_LINE.len() + place.index(STRUCTURED_BYTES)] = byte;
        }
        let dir = Dir::new();
        dir.write("r.replay", with_checksum(bytes));
        let ran = dir.run(&format!("sim {GAME} --replay r.replay --ticks 300"));
        let is_refused = ran.status == Some(1) && ran.err.contains("error: ");
        assert!(ran.status == Some(0) || is_refused, "{:?}\n{}", ran.status, ran.err);
    });
}

#[test]
fn a_stored_run_with_a_scene_saved_data_the_pointer_and_an_axis_still_plays() {
    let dir = Dir::new();
    let mut command = dir.command("sim --replay aimed.replay");
    let end = Ran::of(command.current_dir(repo("tests/data/format-2"))).succeeded().json();
    assert!(end["differs_at"].is_null() && end["scene"] == "range" && end["saved"]["level"] == 3);
    assert!(end["state"]["x"] == 70 && end["state"]["tilt"] == -4, "{end}");
}

#[test]
fn a_replay_names_no_folder_of_its_author_and_still_finds_its_packs() {
    let dir =
        Dir::with(&[("alice/g/game.lua", "game { check = { ticks = 5 } }"), ("alice/m.lua", ""), ("work/.keep", "")]);
    let packs = format!("{} --mod {}", dir.path("alice/g").display(), dir.path("alice/m.lua").display());
    dir.run("play alice/g --mod alice/m.lua --no-window --ticks 3").succeeded();
    dir.sim(&format!("{packs} --ticks 3 --record sim.replay"));
    dir.run(&format!("check {packs} --seeds 1")).succeeded();
    for name in [".data/last-run.replay", "sim.replay", "moonbox-check/survivable-1.replay"] {
        let bytes = std::fs::read(dir.path(name)).unwrap();
        assert!(memchr::memmem::find(&bytes, b"alice").is_none(), "{name}");
        let mut elsewhere = dir.command(&format!("sim --replay ../{name}"));
        assert_eq!(crate::common::Ran::of(elsewhere.current_dir(dir.path("work"))).succeeded().err, "");
    }
}
