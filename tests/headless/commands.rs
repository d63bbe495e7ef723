//! What the commands print, write and exit with.

use crate::common::{Dir, Image, Ran};

#[test]
fn sim_prints_the_documented_fields() {
    let report = Dir::new().sim("runner --ticks 10 --press jump@1-5 --entities");
    let fields: Vec<_> = report.as_object().unwrap().keys().collect();
    let expected = [
        "camera", "contacts", "counts", "ending", "entities", "hash", "over", "saved", "scene", "score", "seed",
        "state", "ticks", "won",
    ];
    assert_eq!(fields, expected);
    let dino = report["entities"].as_array().unwrap().iter().find(|entity| entity["type"] == "dino").unwrap();
    assert!(report["seed"] == 1 && report["counts"]["dino"] == 1 && dino["pose"] == "jumping" && dino["x"] == 50);
}

#[test]
fn a_wrong_call_exits_with_2_and_a_fault_with_1() {
    let dir = Dir::with(&[("t/a_test.lua", "test('sums', function()\nassert(1 == 2, 'no')\nend)")]);
    for call in [
        "sim",
        "sim runner --ticks many",
        "sim runner --press jump",
        "sim runner --press jmup@1-2",
        "fit",
        "new game g --from runer",
        "play --led :",
    ] {
        dir.run(call).failed(2, &["error"]);
    }
    dir.run("sim runer").failed(2, &["did you mean `runner`"]);
    dir.run("play runner --mod bolder --no-window").failed(2, &["did you mean `boulder`"]);
    dir.write("mod.lua", "patch 'game' {}");
    dir.run("sim mod.lua").failed(1, &["error"]);
    dir.run("test runner --mod t").failed(1, &["FAILED  sums", "a_test.lua:2", "1 failed"]);
    dir.run("fit nothing.png").failed(2, &["nothing.png"]);
    dir.run("fit t/a_test.lua").failed(1, &["a_test.lua"]);
}

#[test]
fn a_wrong_command_is_named_with_the_call_that_was_meant() {
    let dir = Dir::with(&[("mine/game.lua", "game {}"), ("log.lua", "")]);
    let cases = [
        ("chekc runner", "chekc", "check runner"),
        ("chekc", "chekc", "check"),
        ("Check mine --json", "Check", "check mine --json"),
        ("smi runner --press jump@1-2", "smi", "sim runner --press jump@1-2"),
        ("tests mine", "tests", "test mine"),
        ("run runner", "run", "play runner"),
        ("run", "run", "play"),
        ("simulate runner --ticks 5", "simulate", "sim runner --ticks 5"),
        ("replay a.replay", "replay", "play --replay a.replay"),
        ("version", "version", "--version"),
        ("runner sim", "sim", "sim runner"),
        ("mine chekc --strict", "chekc", "check mine --strict"),
        ("runner --mod boulder test", "test", "test runner --mod boulder"),
        ("--seed 2 sim runner", "sim", "sim --seed 2 runner"),
        ("--check runner", "--check", "check runner"),
        ("runner --screenshot s.png", "--screenshot", "sim runner --screenshot s.png"),
        ("play sim runner", "sim", "sim runner"),
        ("play game runner", "game", "play runner"),
        ("runner boulder", "boulder", "runner --mod boulder"),
        ("check runner log.lua", "log.lua", "check runner --mod log.lua"),
        ("new gmae x", "gmae", "new game x"),
        ("new mdo x --for shooter", "mdo", "new mod x --for shooter"),
        ("new x", "x", "new game x"),
        ("new x --for shooter", "x", "new mod x --for shooter"),
        ("new x mod", "x", "new mod x"),
        ("new project x", "project", "new game x"),
        ("nwe game x", "nwe", "new game x"),
        ("init x", "init", "new game x"),
        ("game new x", "new", "new game x"),
        ("mod x", "mod", "new mod x"),
        ("help chekc", "chekc", "help check"),
    ];
    for (call, wrong, meant) in cases {
        let ran = dir.run(call).failed(2, &[&format!("did you mean `moonbox {meant}`?")]);
        assert!(ran.err.lines().next().unwrap().contains(&format!("`{wrong}`")), "{call}: {}", ran.err);
    }
    assert!(!dir.path("x").exists());
    dir.run("translate runner").failed(2, &["no command `translate`", "play, sim"]);
    dir.run("runer").failed(2, &["no game `runer`", "did you mean `runner`"]);
    dir.run("sim runer boulder").failed(2, &["no game `runer`", "did you mean `runner`"]);
    dir.run("elsewhere/g.lua").failed(2, &["no game `elsewhere/g.lua`"]);
    for call in ["sim runner --tiks 5", "sim --tiks 5 runner", "--tiks 5 runner"] {
        dir.run(call).failed(2, &["'--tiks'", "--ticks"]);
    }
}

#[test]
fn a_game_may_have_a_name_that_is_like_a_command() {
    let dir = Dir::with(&[("run/game.lua", "game { on_start = function() print('began') end }")]);
    assert!(dir.run("run --no-window --ticks 1").succeeded().err.contains("began"));
}

#[cfg(target_os = "linux")]
#[test]
fn play_under_wayland_alone_names_xwayland() {
    Ran::of(Dir::new().command("").env_remove("DISPLAY").env("WAYLAND_DISPLAY", "none")).failed(1, &["XWayland"]);
}

#[cfg(target_os = "linux")]
#[test]
fn play_without_a_display_says_so_and_names_sim() {
    let ran = Ran::of(Dir::new().command("").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
        .failed(1, &["no display", "moonbox sim"]);
    assert!(!ran.err.contains("panicked"));
}

#[test]
fn drawing_is_ordered_by_z_and_then_by_spawning() {
    let game = "entity 'a' { hitboxes = { box(0, 0, 1, 1) } }
      game { size = { 5, 1 }, background = '#000', on_start = function(w)
        w:spawn('a', { color = '#f00', z = 1 }) w:spawn('a', { color = '#0f0' })
        w:spawn('a', { color = '#f00', x = 1 }) w:spawn('a', { color = '#0f0', x = 1 })
        w:spawn('a', { x = 2, alpha = 0.5 }) w:spawn('a', { x = 3, visible = false }) w:spawn('a', { x = 4 })
      end, on_draw = function(_, draw) draw:rect(3, 0, 2, 1, { color = '#00f', z = -1 }) draw:invert() end }";
    let dir = Dir::with(&[("g.lua", game)]);
    dir.sim("g.lua --ticks 0 --screenshot s.png");
    assert_eq!(Image::open(&dir.path("s.png")).pixels, [[0, 255, 255], [255, 0, 255], [127; 3], [255, 255, 0], [0; 3]]);
}

#[test]
fn a_clip_has_a_frame_for_every_third_tick() {
    let dir = Dir::new();
    dir.sim("shooter --ticks 60 --gif c.gif --gif-from 30 --scale 2");
    let frames: Vec<_> = gif::Decoder::new(std::fs::File::open(dir.path("c.gif")).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert!(frames.len() == 11 && frames.iter().all(|frame| (frame.width, frame.height, frame.delay) == (64, 128, 5)));
}

#[test]
fn what_new_writes_passes_its_tests_and_the_check() {
    let cases = [
        ("game g", "g"),
        ("game g --from Shooter", "g"),
        ("mod m", "runner --mod m"),
        ("mod shooter2 --for shooter", "shooter --mod shooter2"),
        ("mod m --for cavern", "cavern --mod m"),
        ("game g --from cavern", "g"),
        ("mod m --for breakout", "breakout --mod m"),
        ("mod m --for storm", "storm --mod m"),
    ];
    for (what, packs) in cases {
        let dir = Dir::new();
        dir.run(&format!("new {what}")).failed(0, &["moonbox play", packs.split(' ').next_back().unwrap()]);
        dir.run(&format!("test {packs}")).passed();
        dir.run(&format!("check {packs} --strict --seeds 1 --ticks 900 {}", crate::check::NO_HURRY)).succeeded();
        let folder = packs.split(' ').next_back().unwrap();
        assert!(
            dir.read(&format!("{folder}/.luarc.json")).contains(".moonbox")
                && dir.read(&format!("{folder}/.moonbox/moonbox.lua")).starts_with("---@meta")
        );
    }
}

#[test]
fn new_never_overwrites() {
    let dir = Dir::with(&[("g/pack.toml", "mine")]);
    dir.run("new game g").failed(1, &["pack.toml is there already"]);
    assert!(dir.read("g/pack.toml") == "mine" && dir.path("g").read_dir().unwrap().count() == 1);
}

#[test]
fn the_last_run_is_kept_after_an_error_and_shows_the_error_again() {
    let dir = Dir::with(&[(
        "g.lua",
        "game { on_tick = function(world) print('tick ' .. world.tick) assert(world.tick < 5, 'broken') end }",
    )]);
    let ran = dir.run("play g.lua --no-window --ticks 99").failed(1, &["broken", "last-run.replay"]);
    assert_eq!(
        ran.err.lines().filter(|line| line.starts_with("tick ")).count(),
        5,
        "ticks that are run again print nothing"
    );
    dir.run("sim --replay .data/last-run.replay").failed(1, &["broken", "in tick 5"]);
}

#[test]
fn a_high_score_reaches_the_next_run_of_that_game_unless_the_autopilot_set_it() {
    let game = "game { on_tick = function(world) world.score = world.tick end, on_draw = \
        function(_, draw) print('best ' .. draw.high_score // 1) end }";
    let dir = Dir::with(&[("g.lua", game), ("other/g.lua", game)]);
    let best = |arguments| dir.run(&format!("play --no-window {arguments}")).succeeded().err;
    for arguments in ["g.lua --ticks 6", "g.lua --ticks 3", "g.lua --ticks 9 --autopilot"] {
        best(arguments);
    }
    assert!(best("./g.lua --ticks 1").contains("best 6") && best("other/g.lua --ticks 1").contains("best 0"));
}

#[test]
fn drawing_sees_shared_tables_as_shared_and_cannot_change_them() {
    let game = "game { state = { items = { { n = 1 }, { n = 2 } }, chosen = false },
        on_start = function(w) w.chosen = w.items[2] w.chosen.all = w.items end,
        on_draw = function(w) assert(w.chosen == w.items[2] and w.chosen.all == w.items) w.chosen.n = 9 end }";
    assert_eq!(Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 1 --screenshot s.png")["state"]["chosen"]["n"], 2);
}

#[test]
fn a_copy_under_a_bundled_name_is_not_passed_over_in_silence() {
    let dir = Dir::new();
    dir.run("new game runner --from runner").failed(0, &["moonbox play ./runner"]);
    dir.run("sim runner --ticks 0").failed(0, &["write ./runner"]);
}

#[test]
fn the_last_run_plays_from_any_folder_and_a_recording_keeps_the_names_as_given() {
    let dir = Dir::with(&[("m.lua", "patch 'game' { on_tick = function(world) world.speed = 8 end }")]);
    dir.run("new game scripts/runner --from runner").succeeded();
    dir.write("scripts/runner/edit.lua", "patch 'dino' { x = 77 }");
    dir.run("play runner --mod m.lua --mod shield --no-window --ticks 5 --record r.replay").succeeded();
    let here = dir.sim("--replay r.replay");

    let elsewhere = Dir::new();
    for name in [".data/last-run.replay", ".data/replay-packs.index", "r.replay"] {
        elsewhere.write(name, std::fs::read(dir.path(name)).unwrap());
    }
    let played = elsewhere.run("sim --replay .data/last-run.replay").succeeded();
    assert_eq!((played.json(), played.err.as_str()), (here, ""));
    elsewhere.run("sim --replay r.replay").failed(2, &["there is no mod `m.lua`"]);
}

#[test]
fn a_replay_without_a_window_stops_at_its_end_and_leaves_the_last_run_alone() {
    let dir = Dir::new();
    let recorded = dir.sim("runner --ticks 12 --press jump@3-5 --record r.replay");
    let played = dir.run("play --no-window --replay r.replay --record again.replay").succeeded();
    assert!(!played.err.contains("differs"), "{}", played.err);
    assert_eq!(dir.sim("--replay again.replay")["hash"], recorded["hash"]);
    assert!(!dir.path(".data/last-run.replay").exists());
}

/// Each prints a result, and succeeds if that can be written.
const PRINTING: [&str; 6] = [
    "sim runner --ticks 1",
    "test runner",
    "check breakout --seeds 1 --ticks 5",
    "check breakout --seeds 1 --ticks 5 --json",
    "fit @assets/runner/cloud.png",
    "new game g",
];

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_cannot_be_written_is_a_failure() {
    for arguments in PRINTING {
        for (redirection, status) in [(">/dev/full", 1), ("1<>/dev/null", 0)] {
            let dir = Dir::new();
            let direct = dir.command(arguments);
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &format!("exec \"$0\" \"$@\" {redirection}")]);
            shell.arg(direct.get_program()).args(direct.get_args()).current_dir(dir.path(""));
            shell.envs(direct.get_envs().filter_map(|(name, value)| Some((name, value?))));
            let ran = Ran::of(&mut shell);
            assert_eq!(ran.status, Some(status), "{arguments} {redirection}: {}", ran.err);
            assert_eq!(ran.err.contains("cannot write the result"), status == 1, "{arguments} {redirection}");
        }
    }
    for command in ["sim runner", "play runner --no-window"] {
        for path in ["/dev/full", "no/such/folder"] {
            Dir::new().run(&format!("{command} --ticks 2 --record {path}")).failed(1, &["cannot write the replay"]);
        }
    }
}

#[test]
fn a_reader_that_stops_early_changes_neither_the_status_nor_the_messages() {
    let failing = ("test runner --mod t", 1);
    for (arguments, status) in PRINTING.map(|arguments| (arguments, 0)).into_iter().chain([failing]) {
        let dir = Dir::with(&[("t/a_test.lua", "test('fails', function() error('no') end)")]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(dir.command(arguments).stdout(writer));
        assert_eq!((ran.status, ran.err.as_str()), (Some(status), ""), "{arguments}");
    }
}
