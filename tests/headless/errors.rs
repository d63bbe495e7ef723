//! Each mistake is named, with its file, its line and what to do.

use crate::common::Dir;

/// Each case is the second line of a game.
fn check(cases: &[(&str, &[&str])], wrap: impl Fn(&str) -> String) {
    for (line, words) in cases {
        let first = "game { actions = { jump = 'space' } } enemy 'rock' { state = { fuse = 1 }, \
            hitboxes = { default = { point(0, 0) }, open = {} } }";
        let dir = Dir::with(&[("g.lua", &format!("{first}\n{}", wrap(line)))]);
        dir.run("sim g.lua --ticks 3 --screenshot s.png").failed(1, words).failed(1, &["g.lua:2", line]);
    }
}

#[test]
fn in_declarations() {
    let cases: &[(&str, &[&str])] = &[
        ("enemy 'a' { hitboxs = {} }", &["did you mean `hitboxes`"]),
        ("enemy 'a' { fuel = 3 }", &["state = { fuel"]),
        ("enemy 'a' { hp = '3' }", &["`hp`", "expected a finite number"]),
        ("enemy 'a' { x = 0/0 }", &["`x`", "NaN"]),
        ("enemy 'a' { hitboxes = { box(0, 0, -1, 2) } }", &["box.w", "at least 0"]),
        ("enemy 'a' { hitboxes = { circle(0, 0) } }", &["write circle(x, y, r)"]),
        ("enemy 'a' { hitboxes = { polygon { 0, 0, 4, 4, 4, 0, 0, 4 } } }", &["crosses itself"]),
        ("enemy 'a' { color = 'reddish' }", &["a colour such as"]),
        ("enemy 'a' { extends = 'rok' }", &["did you mean `rock`"]),
        ("enemy 'a' { extends = 'a' }", &["circle"]),
        ("entity 'a' { layer = 'enemey' }", &["did you mean `enemy`"]),
        ("enemy 'a' { spawn = {} }", &["no spawner"]),
        ("enemy 'a' { sprite = { image = 'a.png' } }", &["no file `a.png`"]),
        ("enemy 'a' { sprite = { pixels = '#x' } }", &["not in the palette"]),
        ("enemy 'a' { timeline = { fire('rock', { sprad = 3 }) } }", &["did you mean `spread`"]),
        ("enemy 'rock' {}", &["declared twice", "g.lua:1"]),
        ("enemy 'a'", &["needs a table"]),
        ("enemey 'a' {}", &["did you mean `enemy`"]),
        ("patch 'game' { actions = { duck = 'dwon' } }", &["did you mean `down`"]),
        ("patch 'rokc' {}", &["did you mean `rock`"]),
        ("collide('player', 'enemies')", &["unknown layer `enemies`"]),
        ("sound 's' { notes = 'H4' }", &["not a note"]),
        ("local x = 1 x += 1", &["syntax error", "no +="]),
        ("love.graphics.print('hi')", &["not LÖVE"]),
        ("enemy 'a' { gravity = 1 }", &["motion = { gravity"]),
        ("enemy 'a' { sprite = 'frog.png' }", &["sprite = { image = \"frog.png\" }"]),
        ("enemy 'a' { timeline = { set { phase = 2 } } }", &["state = { phase"]),
        ("enemy 'a' { timeline = { move_to('far', 1, 1) } }", &["`move_to`: expected", "a function"]),
        ("enemy 'a' { timeline = loop(fire('rock'), wait(5)) }", &["`loop`: expected", "loop(times, steps)"]),
        ("enemy 'a' { timeline = { wait(1), fire } }", &["`fire` is named here, but not called"]),
        ("patch 'game' { on_tick = math.sin }", &["`sin`: expected a number"]),
        (
            "sprite 's' { pixels = '#' } enemy 'a' { sprite = 's' } patch 'a' { sprite = { scale = 2 } }",
            &["sprite:name"],
        ),
        ("require 'nothing'", &["no module `nothing`"]),
    ];
    check(cases, str::to_owned);
}

#[test]
fn in_play() {
    let cases: &[(&str, &[&str])] = &[
        ("e.fuel = 1", &["add `state = { fuel = 0 }`"]),
        ("e.fues = 1", &["did you mean `fuse`"]),
        ("e.x = 1 / 0", &["`x`", "infinite"]),
        ("e.vy = 0 / 0", &["`vy`", "NaN"]),
        ("e.x = nil", &["found nil"]),
        ("e.pose = 'opne'", &["did you mean `open`"]),
        ("fire('rock')", &["does nothing in a callback", "self:fire"]),
        ("wait(10)", &["works only in a task"]),
        ("set { x = 1 }", &["does nothing in a callback"]),
        ("e:destroy()", &["self:remove()"]),
        ("print(e.tick)", &["`world.tick`"]),
        ("e.speed = 2", &["`motion.speed`"]),
        ("error(setmetatable({}, { __tostring = function() return 'my words' end }))", &["error: my words"]),
        ("error(setmetatable({}, { __tostring = error }))", &["raised with a table"]),
        ("e.id = 4", &["read-only"]),
        ("e.remove()", &["colon"]),
        ("e:attach(e)", &["circle"]),
        ("world:spawn('rok')", &["did you mean `rock`"]),
        ("world:held('jmup')", &["did you mean `jump`"]),
        ("world:play('boom')", &["unknown sound"]),
        ("world.scroe = 1", &["did you mean `score`"]),
        ("counter = 1", &["cannot set the global `counter`", "write `local`"]),
        ("enemy 'late' {}", &["only be made while a file loads"]),
    ];
    check(cases, |line| {
        format!("patch 'game' {{ on_tick = function(world) local e = world:spawn('rock') {line} end }}")
    });
    let cases: &[(&str, &[&str])] = &[
        ("world.score = 1", &["cannot change the world"]),
        ("draw:text('a', 0, 0, { colour = '#fff' })", &["did you mean `color`"]),
    ];
    check(cases, |line| format!("patch 'game' {{ on_draw = function(world, draw) {line} end }}"));
}

#[test]
fn what_is_lacking_is_not_answered_with_state() {
    let in_play = |line: &str| {
        format!("entity 'a' {{}} game {{ on_tick = function(world) local e = world:spawn('a') {line} end }}")
    };
    let cases = [
        (in_play("world.zoom = 2"), "world.camera.zoom"),
        (in_play("local x, y = world:mouse()"), "world:pointer()"),
        (in_play("e.x = world.dt"), "1/60"),
        (in_play("world.saved.level = 2"), "saved = {"),
        (in_play("e.rotation = 2"), "`angle`"),
        (in_play("world:explode(1)"), "known here: after, axis, bounds"),
        (in_play("e:jump()"), "known here: after, attach"),
        (in_play("e:spawn('a')"), "`world:spawn`"),
        (in_play("world:spawn('a', { velocity = 3 })"), "`vx`"),
        (in_play("io.write('a')"), "print"),
        ("game { zoom = 2 }".to_owned(), "camera"),
        ("game { update = function() end }".to_owned(), "`on_tick`"),
        ("game {} entity 'a' { on_land = function() end }".to_owned(), "on_spawn, "),
        ("game {} entity 'a' { timeline = { set { opacity = 0 } } }".to_owned(), "`alpha`"),
        ("game {} tileset 'a' {}".to_owned(), "`tilemap`"),
    ];
    for (game, help) in cases {
        let ran = Dir::with(&[("g.lua", &game)]).run("sim g.lua --ticks 1").failed(1, &["g.lua:1", help]);
        assert!(!ran.err.contains("state"), "{}", ran.err);
    }
}

#[test]
fn one_load_reports_all_of_its_errors_and_points_at_the_field() {
    let dir = Dir::with(&[
        ("g/a.lua", "game {}\nenemy 'a' {\n  hp = 1,\n  motion = {\n    sped = 3,\n  },\n  edges = 'warp',\n}"),
        ("g/b.lua", "enemy 'b' { z = {} }"),
    ]);
    let expected = "error: unknown field `sped`\n --> g/a.lua:5:5\n  |\n5 |     sped = 3,\n  \
        |     ^^^^\n  |\n  = help: did you mean `speed`?";
    dir.run("sim g").failed(1, &[expected, "g/a.lua:7:3", "g/b.lua:1"]);
}

#[test]
fn a_misspelt_field_of_a_rule_is_named() {
    let game = "game {} enemy 'a' { spawn = {} } spawner 's' { layer = 'enemy', rule = { flies = false },
        allow = function(rule) return rule.x or rule.flise end }";
    Dir::with(&[("g.lua", game)]).run("sim g.lua").failed(1, &["g.lua:2", "did you mean `flies`"]);
}

#[test]
fn no_command_is_silent_about_a_mistake_in_drawing() {
    let game = "game { on_draw = function(_, draw) draw:txt('a', 0, 0) end } test('t', function() end)";
    let dir = Dir::with(&[("g.lua", game)]);
    for (call, status) in [("sim --ticks 9", 0), ("test", 1), ("check", 1), ("play --no-window --ticks 9", 1)] {
        dir.run(&format!("{call} g.lua")).failed(status, &["g.lua:1", "did you mean `text`"]);
    }
}

#[test]
fn an_heir_that_leaves_its_parents_layer_by_accident_is_warned() {
    let warnings = |heir: &str| Dir::with(&[("m.lua", heir)]).run("sim shooter --mod m.lua --ticks 1").succeeded().err;
    assert!(warnings("bullet 'big' { extends = 'bolt' }").contains("not in `enemy_bullet` as `bolt` is"));
    assert_eq!(warnings("entity 'a' { extends = 'bolt' } bullet 'b' { extends = 'bolt', layer = 'bullet' }"), "");
    assert_eq!(warnings("pickup 'c' { extends = 'scout', spawn = false }"), "");
}

#[test]
fn a_missing_end_is_found_by_its_indentation() {
    let script =
        "game {}\nobstacle 'a' {\n  on_tick = function(self)\n    if self.x < 9 then\n      self.y = 1\n  end,\n}\n";
    let dir = Dir::with(&[("g.lua", script), ("other.lua", &script.replace("  end,", "    end end,,"))]);
    dir.run("sim g.lua").failed(1, &["g.lua:6", "is the `end` of the `if` on line 4 missing?"]);
    assert!(!dir.run("sim other.lua").err.contains("missing?"));
}

#[test]
fn a_moved_picture_a_copied_script_and_a_mod_of_one_file_are_named_as_they_are() {
    let barrel = "obstacle 'barrel' { sprite = { image = 'art/barrel.png' } } obstacle 'keg' {}";
    let dir = Dir::with(&[("m/barrel.lua", barrel), ("m/art/tunnel.png", ""), ("m/barrel.png", "")]);
    dir.run("sim runner --mod m").failed(1, &["did you mean `barrel.png`?"]);

    dir.write("m/barrel - Copy.lua", barrel);
    let errors = dir
        .run("sim runner --mod m")
        .failed(1, &["--> m/barrel - Copy.lua:1", "looks like a copy of m/barrel.lua"])
        .err;
    assert!(errors.matches("declared twice").count() == 1 && !errors.contains("patch"), "{errors}");

    dir.write("mylog.lua", "print(select(2, pcall(function() error('x') end)))");
    assert_eq!(dir.run("sim runner --mod mylog.lua --ticks 1").err, "mylog.lua:1: x\n");
}

#[test]
fn a_jpeg_that_is_named_png_is_called_a_jpeg() {
    let dir = Dir::with(&[("g/game.lua", "game {} sprite 'a' { image = 'a.png' }")]);
    dir.write("g/a.png", std::fs::read(crate::common::repo("tests/data/orange.jpg")).unwrap());
    dir.run("sim g").failed(1, &["`a.png` is really a JPEG image", "give it the ending .jpg"]);
}
