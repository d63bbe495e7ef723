//! What a pack cannot do, and what stops it when it runs away.

use crate::common::{Dir, Ran};
use moonbox::Packs;
use moonbox::Session;

/// Far more than a small script needs to load, and little enough to wait for many times.
const SHORT_LIMIT_MS: u32 = 20;
/// For scripts that must reach another limit first.
const LONG_LIMIT_MS: u32 = 60_000;

/// The code must end in an error at its line, not in a hang or a crash, both while loading and in a tick.
fn is_stopped(code: &str, cause: &str, time_limit_ms: u32) {
    for place in ["game {}\n@", "game { on_tick = function(world)\n@\nend }"] {
        let dir = Dir::with(&[("g.lua", &place.replace('@', code))]);
        dir.run_with_time_limit("sim g.lua --ticks 1", time_limit_ms).failed(1, &["g.lua:2", cause]);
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
        "local s = ('a'):rep(1e7) while true do local _ = s .. 'b' end",
        "local t = {} for i = 1, 2e5 do t[i] = i end while true do pcall(table.unpack, t) end",
        "local function f(...) return f(...) end f(('a'):rep(9999):byte(1, -1))",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "while true do pcall(coroutine.wrap(function() xpcall(error, function() while true do end end) end)) end",
        "local go = coroutine.wrap(function() while true do coroutine.yield() end end) while true do go() end",
        "local a, b = ('a'):rep(1e7), ('a'):rep(1e7 - 1) .. 'a' while a == b do end",
        "local a, b = ('a'):rep(1e7), ('a'):rep(1e7) .. 'b' while a < b do end",
        "local s = ('a'):rep(1e7) while true do s:find('ab', 1, true) end",
        "local s = ('a'):rep(1e7) while true do utf8.len(s) end",
        "local s = ('1'):rep(1e7) while true do tonumber(s, 10) tonumber(s) end",
        "local t = {} for i = 1, 1e5 do t[i * 3] = i end while true do t.a = 1 t.a = nil pairs(t) end",
        "local t = {} for i = 1, 1e9 do t[i << 32] = 1 t[i * 0xffff] = 1 end",
        "while true do pcall(function() return math.flor end) end",
        "while true do coroutine.wrap(print) end",
        "while true do (''):rep(1 << 40) end",
    ];
    for code in loops {
        is_stopped(code, "script stopped", SHORT_LIMIT_MS);
    }
}

#[test]
fn drawing_and_tests_are_stopped_too_and_the_usual_limit_is_750_ms() {
    let dir = Dir::with(&[
        ("g.lua", "game { on_draw = function()\nwhile true do end\nend }"),
        ("t/a_test.lua", "test('a', function()\nwhile true do end\nend)"),
    ]);
    dir.run("sim g.lua --ticks 1 --screenshot s.png").failed(1, &["g.lua:2", "750 ms"]);
    dir.run("test g.lua --mod t").failed(1, &["a_test.lua:2", "750 ms"]);
}

#[test]
fn tasks_that_never_let_the_tick_end_are_stopped() {
    let bodies = [
        "world:start(function() while true do wait(0) end end)",
        "while true do world:after(1, print) end",
        "while true do world:tween({ score = 1 }, 5) end",
        "local function again() while true do pcall(world.start, world, again) end end again()",
        "world:start(function() wait(1) while true do wait_until(function() return true end) end end)",
    ];
    for body in bodies {
        let dir = Dir::with(&[("g.lua", &format!("game {{ on_tick = function(world)\n{body}\nend }}"))]);
        dir.run_with_time_limit("sim g.lua --ticks 2", SHORT_LIMIT_MS).failed(1, &["g.lua:2", "script stopped"]);
    }
}

#[test]
fn the_number_of_tasks_has_a_limit() {
    let dir = Dir::with(&[("g.lua", "game { on_tick = function(world)\nwhile true do world:tween({}, 9) end\nend }")]);
    dir.run_with_time_limit("sim g.lua --ticks 1", LONG_LIMIT_MS).failed(1, &["g.lua:2", "at most 1000000 tasks"]);
}

/// Each job is a billion steps or more, which no machine takes within the limit.
#[test]
fn long_work_outside_lua_is_stopped_too() {
    let long_loop = "game { timeline = loop(1e9, { loop(1e9, { set { score = 1 } }) }) }";
    let many_timelines = "local steps = {} for i = 1, 5000 do steps[i] = set { x = i } end
        entity 'a' {} entity 'b' { timeline = steps }
        game { on_start = function(world) world:spawn('a'):fire('b', { count = 100000 }) end,
          on_tick = function(world) world:spawn('a'):fire('b', { count = 100000 }) end }";
    // For each branch, Lua's compiler walks over all the branches before it.
    let many_branches = format!("game {{}} local a if a then {} end", "elseif a then a = 1 ".repeat(150_000));
    let jobs = [(long_loop, "script stopped"), (many_timelines, "script stopped"), (&many_branches, "to compile")];
    for (game, cause) in jobs {
        let dir = Dir::with(&[("g.lua", game)]);
        dir.run_with_time_limit("sim g.lua --ticks 2", SHORT_LIMIT_MS).failed(1, &["g.lua", cause]);
    }
}

#[test]
fn a_finaliser_that_is_set_late_never_runs() {
    let game = "local meta = {} local t = setmetatable({}, meta) meta.__gc = function() while true do end end
        game { state = { t = t } }";
    Dir::with(&[("g.lua", game)]).run_with_time_limit("sim g.lua --ticks 1", LONG_LIMIT_MS).succeeded();
}

/// The processor time that some runs of a game take together, with its global `N` set to `size`.
#[cfg(unix)]
fn processor_seconds(game: &str, size: u32, runs: u32) -> f64 {
    let dir = Dir::with(&[("g.lua", &format!("N = {size} {game}"))]);
    let mut sim = dir.command("sim g.lua --ticks 1 --screenshot s.png");
    sim.env("MOONBOX_TIME_LIMIT_MS", "600000");
    let script = format!("{} times", r#""$@" >/dev/null && "#.repeat(runs as usize));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, "sh"]).arg(sim.get_program()).args(sim.get_args()).current_dir(dir.path(""));
    shell.envs(sim.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let printed = Ran::of(shell.env("LC_ALL", "C")).succeeded().out;

    // The last line of `times` has the children's time in their own code and in the system's: `0m1.25s 0m0.02s`.
    let seconds_of = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
    };
    printed.lines().last().unwrap().split(' ').map(seconds_of).sum()
}

/// How many times as long one large job takes as the same job in 32 parts: about 1 if its time is linear in `N`, and
/// up to 32 if it is quadratic. The machine's speed cancels out, and other programs add no processor time.
#[cfg(unix)]
fn cost_of_size(game: &str, size: u32) -> f64 {
    const PARTS: u32 = 32;
    let cost = processor_seconds(game, size, 1) / processor_seconds(game, size / PARTS, PARTS);
    println!("{cost:.2} for {game}");
    cost
}

#[cfg(unix)]
#[test]
fn large_jobs_do_not_take_quadratic_time() {
    let drawing_from_one_shared_table = "enemy 'a' { state = { path = false },
          on_draw = function(self) return self.path[1] end }
        game { on_start = function(world)
          local path = {} for i = 1, N do path[i] = i end
          for _ = 1, N do world:spawn('a', { path = path }) end
        end }";
    let homing_on_a_far_crowd = "enemy 'a' {} entity 'c' { motion = { homing = { layer = 'a' } } }
        game { on_start = function(world)
          for i = 1, N do
            world:spawn('a', { x = 280 + i % 170 / 9, y = 140 + 30 * i / N })
            world:spawn('c', { x = i % 31, y = i % 37 })
          end
        end }";
    let walking_past_the_removed = "enemy 'a' {} enemy 'b' {}
        game { on_start = function(world) for _ = 1, N do world:spawn('a') world:spawn('b') end end,
          on_tick = function(world)
            while world:first('b') do world:first('b'):remove() end
            for _ in world:each('enemy') do end
          end }";
    let emptying_a_set = "game { on_tick = function()
          local set = {} for i = 1, N do set[2 * i] = true end
          while next(set) do
            local key = next(set)
            set[key] = nil
            if key % 4 == 0 then set[key - 1] = true end
          end
        end }";
    const QUADRATIC: f64 = 3.0;
    for game in [drawing_from_one_shared_table, homing_on_a_far_crowd, walking_past_the_removed, emptying_a_set] {
        assert!(cost_of_size(game, 128_000) < QUADRATIC, "{game}");
    }

    // The measure can fail. The first size that shows it will do, since the largest takes a minute.
    let really_quadratic = "game { on_tick = function() for _ = 1, N do for _ = 1, N do end end end }";
    let sizes = [20_000, 40_000, 128_000];
    assert!(sizes.into_iter().any(|size| cost_of_size(really_quadratic, size) > QUADRATIC));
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
        ("local s = string.pack('c2000000000', '')", "at most 64 MiB"),
        ("setmetatable({}, { __gc = print })", "not available"),
    ];
    for (code, cause) in bombs {
        is_stopped(code, cause, LONG_LIMIT_MS);
    }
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
    let names =
        ["io", "os", "debug", "package", "load", "loadfile", "dofile", "collectgarbage", "string.dump", "shared"]
            .map(|name| format!("local x = {name}"));
    let attempts = [
        "require '../secret'",
        "require 'secret'",
        "('').dump(function() end)",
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
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_a_pack() {
    let outside = Dir::with(&[("secret.txt", "hunter2 is no Lua")]);
    std::fs::copy(crate::common::repo("assets/runner/cloud.png"), outside.path("secret.png")).unwrap();
    let cases = [
        ("a.lua", "secret.txt", "", "a link to something that is not a .lua file"),
        ("a.png", "secret.txt", "sprite 's' { image = 'a.png' }", "a link to something that is not a .png file"),
        ("out", "", "sprite 's' { image = 'out/secret.png' }", "`out/secret.png` leads outside the pack"),
    ];
    for (link, target, code, cause) in cases {
        let dir = Dir::with(&[("m/m.lua", code)]);
        std::os::unix::fs::symlink(outside.path(target), dir.path("m").join(link)).unwrap();
        let refused = dir.run("sim runner --mod m").failed(1, &[link, cause]);
        assert!(!refused.err.contains("hunter2"));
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
        dir.run_with_time_limit("sim g", LONG_LIMIT_MS).failed(1, &["g.lua", cause]);
    }
}

#[test]
fn a_script_cannot_steer_the_terminal() {
    let ran = Dir::with(&[("g.lua", "print('\\27[2J') game { on_start = function() error('\\27]0;title\\7') end }")])
        .run("sim g.lua");
    assert!(ran.err.contains("[2J") && !ran.err.contains(['\x1b', '\x07']));
}

/// Proves that the step of `.ci/run` which checks memory can fail.
#[test]
#[ignore = "needs valgrind, and MOONBOX_TEST_VALGRIND=1"]
#[should_panic(expected = "valgrind found a memory error")]
fn a_memory_error_fails_a_test_that_expects_a_failing_exit() {
    let code =
        "#include <stdlib.h>\nint main(void) { volatile char *p = malloc(1); free((void *)p); *p = 0; return 1; }";
    let dir = Dir::with(&[("freed.c", code)]);
    assert_eq!(dir.command("sim").get_program(), "valgrind");
    Ran::of(std::process::Command::new("cc").args(["freed.c", "-o", "freed"]).current_dir(dir.path(""))).succeeded();
    Ran::of(&mut crate::common::under_valgrind(dir.path("freed"))).failed(1, &[]);
}
