//! An exported game in its window.

use crate::common::screen::{ACCENT, OUTLINE, Point, TEXT};
use crate::common::{Dir, eventually, repo};
use crate::desk::{Desk, EXPORTED, Setup};

/// It tests for a global that looks like a slip, which gets a designer a warning.
fn exported(release: &str) -> Desk {
    let game = format!(
        "sprite 'logo' {{ pixels = '#', palette = {{ ['#'] = '#123456' }} }}
         obstacle 'rock' {{ x = 50, y = 50, hitboxes = {{ box(0, 0, 20, 20) }} }}
         game {{ title = 'Quest', icon = 'logo', release = {{ {release} }}, state = {{ word = 'plain' }},
           on_start = function(w) w:spawn('rock') end,
           on_tick = function(w) if tick then return end w.score = w.tick end,
           on_draw = function(w) print(('at %d %s %d 0;'):format(w.tick, w.word, w.score)) end }}"
    );
    let dir = Dir::with(&[("g/game.lua", &game), ("g/pack.toml", "name = 'quest'")]);
    dir.run("export g").succeeded();
    let desk = Desk::open(dir, &format!("{EXPORTED}quest"), Setup::default());
    desk.act("key Return");
    desk.until("a second went by", |seen| seen.tick > 70);
    desk
}

#[test]
fn it_has_its_own_title_icon_and_data_and_nothing_for_designers() {
    let mut desk = exported("");
    assert_eq!(desk.tool("xdotool", "getwindowname WINDOW").out, "Quest\n");
    let icon = desk.tool("xprop", "-id WINDOW -len 64 32x _NET_WM_ICON").out;
    assert!(icon.contains("0x10, 0x10, 0xff123456"), "{icon}");

    let first = desk.frames().len();
    desk.act("key F1 F2 F8 comma keydown BackSpace");
    let from = desk.seen().tick;
    desk.until("time went on", |seen| seen.tick > from + 20);
    desk.act("keyup BackSpace");
    assert!(desk.frames()[first..].is_sorted_by_key(|seen| seen.tick));
    assert!(desk.shot().points_of(OUTLINE).is_empty());
    assert!(!desk.dir.read("log").contains("warning"));

    desk.point_at(Point { x: 0, y: 0 }, "key Escape Down");
    desk.find_text("Volume", ACCENT);
    desk.find_text("Quit", TEXT);
    desk.act("key Down Down Down Down Down Return Down Down");
    desk.find_text("Lua 5.4 (MIT)", ACCENT);
    desk.act("key Escape");
    desk.quit();
    let folder = desk.dir.path("data/moonbox-games").read_dir().unwrap().next().unwrap().unwrap().path();
    let files = folder.read_dir().unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    let score = format!("high_score = {}.0", desk.seen().score);
    assert!(files.into_iter().any(|file| String::from_utf8_lossy(&file).contains(&score)));
    assert!(!desk.dir.path("data/moonbox").exists());
}

#[test]
fn release_turns_on_rewind_tools_and_a_folder_of_mods() {
    let desk = exported("rewind = true, tools = true, mods = true");
    desk.act("key F1");
    desk.until_shown(OUTLINE, true);
    eventually("the warning came", || desk.dir.read("log").contains("warning"));

    desk.dir.write("export/mods/word.lua", "patch 'game' { state = { word = 'modded' } }");
    desk.until("the mod was loaded", |seen| seen.pose == "modded" && seen.tick > 70);
    desk.act("keydown BackSpace");
    desk.until("time went back", |seen| seen.tick < 70);
}

#[test]
fn it_takes_over_what_the_last_releases_export_stored() {
    let released = std::path::PathBuf::from(repo("tests/data/released/6fb5084"));
    for (game, pack, folder) in [("diary", "diary", "diary"), ("note", "note.lua", "note-217785c9")] {
        let dir = Dir::new();
        for name in ["diary/game.lua", "diary/pack.toml", "note.lua"] {
            dir.write(name, std::fs::read(released.join("extra").join(name)).unwrap());
        }
        for entry in released.join("stored/moonbox-games").join(folder).read_dir().unwrap().map(Result::unwrap) {
            let name = format!("data/moonbox-games/{folder}/{}", entry.file_name().display());
            dir.write(&name, std::fs::read(entry.path()).unwrap());
        }
        dir.write("drawn.lua", "patch 'game' { on_draw = function(w) print(('at %d plain 0 0;'):format(w.tick)) end }");
        dir.run(&format!("export {pack} --mod drawn.lua")).succeeded();
        let desk = Desk::open(dir, &format!("{EXPORTED}{game}"), Setup::default());
        desk.act("key Return");
        eventually("the earlier run was counted", || desk.dir.read("log").contains("runs 1;"));
    }
}
