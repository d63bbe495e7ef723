//! `moonbox.exe` and exported games, under Wine.

use crate::common::{Dir, Ran, Running, eventually, repo};
use crate::wine::{output_of, prefix, wine, wine_in};
use editpe::Image;
use editpe::constants::{IMAGE_SUBSYSTEM_WINDOWS_CUI, IMAGE_SUBSYSTEM_WINDOWS_GUI};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

fn game(word: &str) -> String {
    format!(
        "game {{ title = 'Höhle', actions = {{ go = {{ 'g' }} }},
          on_tick = function(w) if w:pressed('go') then w.score = w.score + 7 end end,
          on_draw = function(w) print(('{word} %d;'):format(w.score)) end }}"
    )
}

#[test]
fn an_export_opens_no_console_and_has_the_games_icon() {
    let dir = Dir::new();
    dir.run("export runner --for windows --out .").succeeded();
    let moonbox = Image::parse_file(repo("target/players/windows/moonbox.exe")).unwrap();
    let exported = Image::parse_file(dir.path("runner.exe")).unwrap();
    assert_eq!([moonbox.subsystem(), exported.subsystem()], [IMAGE_SUBSYSTEM_WINDOWS_CUI, IMAGE_SUBSYSTEM_WINDOWS_GUI]);
    let icon = exported.resource_directory().unwrap().get_main_icon().unwrap().unwrap();
    assert!(icon.starts_with(b"\x89PNG"));
}

#[test]
fn moonbox_itself_makes_tests_checks_and_exports_a_game() {
    let dir = Dir::new();
    let run = |arguments: &str| output_of(&mut wine(&dir, arguments), &dir);
    run("MOONBOX new game Größe").succeeded();
    run("MOONBOX test Größe").passed();
    run("MOONBOX check Größe --seeds 1 --ticks 200 --seconds 100000").succeeded();
    let recorded = run("MOONBOX sim Größe --ticks 100 --record run.replay").succeeded().json();
    run("MOONBOX export Größe").succeeded();
    assert_eq!(run("export/Größe.exe --verify run.replay").succeeded().json()["hash"], recorded["hash"]);

    dir.write("loop.lua", "game { on_tick = function()\n  while true do end\nend }");
    let mut endless = wine(&dir, "MOONBOX sim loop.lua");
    output_of(endless.env("MOONBOX_TIME_LIMIT_MS", "200"), &dir).failed(1, &["loop.lua:2"]);
}

#[test]
fn the_window_takes_keys_and_saves_and_an_export_keeps_its_score() {
    let dir = Dir::with(&[("g/game.lua", &game("first"))]);
    let mut server = Command::new("Xvfb");
    server.args("-displayfd 1 -noreset -screen 0 1400x900x24".split(' ')).stdout(Stdio::piped());
    let mut server = Running(server.spawn().expect("this test needs Xvfb"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    // A prefix keeps to the display that it first met, so this test has its own.
    let prefix = prefix("wine-with-display");
    let start = |arguments: &str| {
        let mut command = wine_in(&prefix, &dir, arguments);
        command.env("DISPLAY", &display).stdout(Stdio::null()).stderr(File::create(dir.path("log")).unwrap());
        Running(command.spawn().unwrap())
    };
    let send = |arguments: &str| Ran::of(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &display));
    let until_logged = |words: &str| eventually(words, || dir.read("log").contains(words));
    let score_once = |word: &str| {
        until_logged(&format!("{word} 0;"));
        send("search --sync --onlyvisible --name H.*hle windowfocus --sync").succeeded();
        // Without the focus the game has paused, and F5 leads into play from there as from the start screen.
        send("sleep 0.5 key F5 sleep 0.5 key g").succeeded();
        until_logged(&format!("{word} 7;"));
    };
    let quit = |mut program: Running| {
        send("key Escape sleep 0.2 key Up sleep 0.2 key Return").succeeded();
        // In a run, the menu asks whether that is meant.
        send("sleep 0.2 key Down sleep 0.2 key Return").succeeded();
        eventually("it quit", || program.0.try_wait().unwrap().is_some());
        assert!(program.0.wait().unwrap().success());
    };

    let moonbox = start("MOONBOX play g");
    score_once("first");
    dir.write("g/game.lua", game("second"));
    until_logged("second 7;");
    quit(moonbox);

    std::fs::remove_dir_all(dir.path(".data")).unwrap();
    dir.run("export g --for windows --out .").succeeded();
    let exported = start("g.exe");
    score_once("second");
    quit(exported);
    let files = dir.path(".data").read_dir().unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    assert!(files.into_iter().any(|file| String::from_utf8_lossy(&file).contains("high_score = 7.0")));
}
