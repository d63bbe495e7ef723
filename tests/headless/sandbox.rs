//! What a pack cannot do, and what stops it when it runs away.

use crate::common::{Dir, Ran};
use moonbox::Packs;
use moonbox::Session;

/// It must end in an error at that line, not in a hang or a crash.
fn is_stopped(code: &str, cause: &str, time_limit: &str) {
    for place in ["game {}\n@", "game { on_tick = function(world)\n@\nend }"] {
        let dir = Dir::with(&[("g.lua", &place.replace('@', code))]);
        Ran::of(dir.command("sim g.lua --ticks 1").env("MOONBOX_TIME_LIMIT_MS", time_limit))
            .failed(1, &["g.lua:2", cause]);
    }
}

#[test]
fn endless_work_is_stopped_at_its_line() {
    let loops = [
        "while true do end",
        "::again:: goto again",
        "while true do pcall(function() while true do end end) end",
        "xpcall(error, function() while true do end end) while true do end",
        "local x = setmetatable({}, { __index = function() while true do end end }).x",
        "local function f() return f() end f()",
        "string.find(('a'):rep(1e4), '.-.-.-.-b$')",
        "local s = ('a'):rep(1e4):gsub('a*a*a*a*b', '')",
        "table.move({}, 1, 1 << 50, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 1)",
        "table.sort({ 3, 2, 1 }, function() while true do end end)",
        "for _ in ipairs(setmetatable({}, { __index = function() return 1 end })) do end",
        "do local x <close> = setmetatable({}, { __close = function() while true do end end }) end",
    ];
    loops.iter().for_each(|code| is_stopped(code, "script stopped", "60"));
    let dir = Dir::with(&[
        ("g.lua", "game { on_draw = function()\nwhile true do end\nend }"),
        ("t/a_test.lua", "test('a', function()\nwhile true do end\nend)"),
    ]);
    Ran::of(dir.command("sim g.lua --ticks 1 --screenshot s.png").env_remove("MOONBOX_TIME_LIMIT_MS"))
        .failed(1, &["g.lua:2", "750 ms"]);
    Ran::of(dir.command("test g.lua --mod t").env_remove("MOONBOX_TIME_LIMIT_MS"))
        .failed(1, &["a_test.lua:2", "750 ms"]);
}

#[test]
fn long_work_outside_lua_is_stopped_too() {
    let crowd =
        "game { on_start = function(world) for _ = 1, 1000 do world:spawn('a'):fire('b', { count = 100 }) end end }";
    let cases = [
        ("entity 'a' {} local steps = {} for i = 1, 5000 do steps[i] = set { x = i } end entity 'b' { timeline = steps }".to_owned(), "script stopped"),
        (format!("local a if a then {} end", "elseif a then a = 1 ".repeat(150_000)), "to compile"),
    ];
    for (code, cause) in cases {
        let dir = Dir::with(&[("g.lua", &format!("{crowd}\n{code}"))]);
        Ran::of(dir.command("sim g.lua --ticks 1").env_remove("MOONBOX_TIME_LIMIT_MS")).failed(1, &["g.lua", cause]);
    }
    let late_finaliser = "local meta = {} local t = setmetatable({}, meta) meta.__gc = function() while true do end end
        game { state = { t = t } }";
    Dir::with(&[("g.lua", late_finaliser)]).sim("g.lua --ticks 1");
}

#[test]
fn large_jobs_that_could_take_quadratic_time_end_within_the_limit() {
    let game = "enemy 'a' { on_draw = function(self) return self.path[1] end, state = { path = false } }
        enemy 'b' {} entity 'c' { motion = { homing = { layer = 'a' } } }
        game { on_start = function(world)
          local path = { ('x'):rep(3e4):byte(1, -1) }
          for i = 1, 3e4 do
            world:spawn('a', { x = 280 + i % 170 / 9, y = 140 + i / 999, path = path })
            world:spawn('b') world:spawn('c', { x = i % 31, y = i % 37 })
          end
        end, on_tick = function(world)
          while world:first('b') do world:first('b'):remove() end
          for _ in world:each('enemy') do end
        end }";
    let dir = Dir::with(&[("g.lua", game)]);
    // The longer limit is for slow machines.
    Ran::of(dir.command("sim g.lua --ticks 1 --screenshot s.png").env("MOONBOX_TIME_LIMIT_MS", "3000")).succeeded();
}

#[test]
fn bombs_are_stopped_at_their_line() {
    let bombs = [
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("local t = setmetatable({}, { __index = function(t, k) return t[k] end }) local x = t.x", "stack overflow"),
        ("local s = 'x' while true do s = s .. s end", "out of memory"),
        ("local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end", "out of memory"),
        ("local s = string.rep('x', 1 << 40)", "at most 64 MiB"),
        ("local s = ('x'):rep(1e6):gsub('.', ('y'):rep(1e6))", "at most 64 MiB"),
        ("setmetatable({}, { __gc = print })", "not available"),
    ];
    bombs.iter().for_each(|(code, cause)| is_stopped(code, cause, "60000"));
}

#[test]
fn entities_that_multiply_without_end_leave_the_game_at_its_last_good_tick() {
    let kinds = [
        "on_spawn = function(_, world) if world.tick > 0 then world:spawn('a') end end, on_tick \
            = function(_, world) world:spawn('a') end",
        "on_tick = function(self) self:fire('a', { count = 100, speed = 0 }) end",
        "lifetime = 2, on_remove = function(_, world) world:spawn('a'):remove() end",
        "timeline = { wait(2), loop(1e9, { emit('a') }) }",
        "layer = 'enemy', hitboxes = { circle(0, 0, 1) }, timeline = { wait(1), fire('a', { \
            count = 3000, speed = 0 }) }",
    ];
    for fields in kinds {
        let dir = Dir::with(&[(
            "g.lua",
            &format!(
                "game {{ on_start = function(world) world:spawn('a') end }}\nentity 'a' {{ \
                    {fields} }} collide('enemy', 'enemy')"
            ),
        )]);
        let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
        let played = (0..50).take_while(|_| session.step(0)).count();
        assert_eq!((session.faults().unwrap().0[0].line(), session.tick()), (Some(2), played as u32), "{fields}");
    }
}

#[test]
fn a_million_entities_fit() {
    let dir = Dir::with(&[(
        "g.lua",
        "game { timeline = loop(20, { fire('a', { count = 50000, speed = 0.001 }), wait(1) }) } entity 'a' {}",
    )]);
    assert_eq!(dir.sim("g.lua --ticks 25")["counts"]["a"], 1_000_000);
}

#[test]
fn a_pack_reaches_nothing_outside() {
    let dir = Dir::with(&[
        ("secret.lua", "return 'hunter2'"),
        ("secret.txt", "hunter2"),
        ("other.lua", "game {} shared = 1"),
    ]);
    std::fs::copy(crate::common::repo("assets/runner/cloud.png"), dir.path("secret.png")).unwrap();
    let absolute = format!("sprite 's' {{ image = [[{}]] }}", dir.path("secret.png").display());
    let names = [
        "io",
        "os",
        "debug",
        "package",
        "load",
        "loadfile",
        "dofile",
        "collectgarbage",
        "string.dump",
        "('').dump",
        "shared",
    ]
    .map(|name| format!("local x = {name}"));
    let attempts = [
        "require '../secret'",
        "require 'secret'",
        "sprite 's' { image = '../secret.png' }",
        "sprite 's' { image = '..\\\\secret.png' }",
        &absolute,
        "\x1bLuaT",
    ];
    let changes = [
        "string.rep = nil",
        "rawset(math, 'pi', 3)",
        "getmetatable('').__index.rep = nil",
        "setmetatable(_G, {})",
        "setmetatable(math, nil)",
    ];
    for code in names.iter().map(String::as_str).chain(attempts).chain(changes) {
        dir.write("m/m.lua", code);
        assert!(!dir.run("sim other.lua --mod m").failed(1, &["m.lua:1"]).err.contains("hunter2"));
    }
    #[cfg(unix)]
    for (link, target, code) in [("a.lua", "secret.txt", ""), ("out", "", "sprite 's' { image = 'out/secret.png' }")] {
        let linked = Dir::with(&[("m/m.lua", code)]);
        let hidden = Dir::with(&[("secret.txt", "hunter2 is no Lua")]);
        std::fs::copy(dir.path("secret.png"), hidden.path("secret.png")).unwrap();
        std::os::unix::fs::symlink(hidden.path(target), linked.path(&format!("m/{link}"))).unwrap();
        assert!(!linked.run("sim runner --mod m").failed(1, &[]).err.contains("hunter2"));
    }
}

#[test]
fn a_global_belongs_to_its_pack() {
    let game = "pace = 1 game { on_tick = function(world) world.score = pace + math.floor(tonumber('1')) end }";
    let dir = Dir::with(&[("g.lua", game), ("m.lua", "pace = 100 tonumber = nil math = {} _G.pace = 5")]);
    assert_eq!(dir.sim("g.lua --mod m.lua --ticks 1")["score"], 2);
}

#[test]
fn input_past_a_limit_is_refused() {
    let mut huge = Vec::new();
    png::Encoder::new(&mut huge, 60_000, 60_000).write_header().unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
    let cases = [
        (format!("-- {}", "x".repeat(5 << 20)), "limit of 4 MiB"),
        (format!("local t = {}{}", "{".repeat(5000), "}".repeat(5000)), "nests too deeply"),
        ("local t = {} t.t = t entity 'a' { state = t }".to_owned(), "holds itself"),
        (
            "local t = {} for _ = 1, 40 do t = { t, t } end entity 'a' { state = { t = t } }".to_owned(),
            "more than 1000000 values",
        ),
        ("for i = 1, 3000 do entity('a' .. i) {} end".to_owned(), "more than 2000"),
        ("entity 'a' { state = { t = { ('x'):rep(1e5):byte(1, -1) } } } for i = 1, 99 do entity('a' .. i) { extends = 'a' } end".to_owned(), "with what they inherit"),
 ("sprite 's' { image = 'huge.png' }".to_owned(), "4096 a side"),
    ];
    for (code, cause) in cases {
        let dir = Dir::with(&[("g/g.lua", &format!("game {{}} {code}"))]);
        dir.write("g/huge.png", &huge);
        Ran::of(dir.command("sim g").env("MOONBOX_TIME_LIMIT_MS", "60000")).failed(1, &["g.lua", cause]);
    }
}

#[test]
fn a_script_cannot_steer_the_terminal() {
    let ran = Dir::with(&[("g.lua", "print('\\27[2J') game { on_start = function() error('\\27]0;title\\7') end }")])
        .run("sim g.lua");
    assert!(ran.err.contains("[2J") && !ran.err.contains(['\x1b', '\x07']));
}
