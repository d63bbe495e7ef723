//! Looking for a name that may be missing gives nil, and a misspelt name is reported all the same.

use crate::common::Dir;

#[test]
fn looking_for_an_optional_name_works() {
    let programs = [
        "local spread = unpack or table.unpack; result = spread { 'ok' }",
        "local spread = unpack\n\n  or table.unpack; result = spread { 'ok' }",
        "local x = 1; X = X or {}; X.word = 'ok'; result = X.word",
        "local settings = {}; if not Settings then Settings = 'ok' end result = Settings",
        "local json = json or 'ok'; result = json",
        "_G.Shared = _G.Shared or 'ok'; result = Shared",
        "result = type(jit) == 'nil' and 'ok'",
        "if love and love.graphics then error() end result = 'ok'",
        "if DEBUG then print(DEBUG) end result = 'ok'",
        "local unrelated = { DEBUG = 1 }; if DEBUG then error() end result = 'ok'",
        "if (DEBUG) then error() elseif not VERBOSE then result = 'ok' end",
        "result = MyLibrary == nil and nil == Another and 'ok'",
        "local bits = bit32 or bit; result = bits or 'ok'",
        "local setfenv = setfenv; result = setfenv or 'ok'",
        "result = os and os.time() or 'ok'",
        "if class_commons ~= false and not common then result = 'ok' end",
        "result = rawget(_G, 'pirnt') or _G.nothing or _G['no' .. 'thing'] or 'ok'",
        "local sign = math.sign or function() return 'ok' end result = sign()",
        "if not table.clear then function table.clear() return 'ok' end end result = table.clear()",
        "local item = 'text'; result = item.kind == 'gem' and 'gem' or 'ok'",
        "local list = setmetatable({}, { __index = table }); local name = list.name; result = name or 'ok'",
    ];
    for program in programs {
        let dir = Dir::with(&[("g.lua", &format!("{program}\n\n\ngame {{ state = {{ word = result }} }}"))]);
        let ran = dir.run("sim g.lua --ticks 1");
        assert_eq!(ran.err, "", "{program}");
        assert_eq!(ran.json()["state"]["word"], "ok", "{program}");
    }
}

#[test]
fn it_works_during_play_too() {
    let game = "game { on_tick = function(world) if not CHEATS then world.score = world.score + (BONUS or 2) end end }";
    assert_eq!(Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 5")["score"], 10);
}

#[test]
fn a_tested_name_that_looks_like_a_slip_is_nil_with_a_warning() {
    let programs = [
        ("local speed = 1; assert((sped or 2) == 2)", "did you mean `speed`"),
        ("local speed = 1; assert((nil or sped) == nil)", "did you mean `speed`"),
        ("local paused = true; if pasued then error() end", "did you mean `paused`"),
        ("local function f(enemy_hit) return enemy_hti and 1 end assert(not f(true))", "did you mean `enemy_hit`"),
        ("LIMIT = 3; assert(not LIMTI)", "did you mean `LIMIT`"),
        ("if pirnt then error() end", "did you mean `print`"),
        ("local hero = {}; hero.on_ground = true; if on_ground then error() end", "a field or a local `on_ground`"),
        ("if later then error() end local later = 1; later = 2", "a field or a local `later`"),
        ("if world and world.tick then error() end", "callbacks get it as an argument"),
        ("patch 'game' { on_tick = function(w) if score then w.score = 1 end end }", "a field or a local `score`"),
    ];
    for (program, help) in programs {
        let ran = Dir::with(&[("g.lua", &format!("game {{}} {program}"))]).run("sim g.lua --ticks 3").succeeded();
        assert!(ran.err.contains(help) && ran.err.contains("g.lua:1"), "{program}: {}", ran.err);
        assert_eq!(ran.err.matches("warning").count(), 1, "{program}: {}", ran.err);
    }
}

#[test]
fn a_misspelt_name_that_is_not_tested_is_an_error() {
    let programs = [
        ("print(scroe)", "unknown global `scroe`"),
        ("local speed = 1; local x = sped * 2", "did you mean `speed`"),
        ("if 1 < limit and true then end", "unknown global `limit`"),
        ("local floor = math.flor", "did you mean `floor`"),
        ("local m = math; m.flor(1)", "did you mean `floor`"),
        ("local x = ('a'):uper()", "did you mean `upper`"),
        ("unpack { 1 }", "use table.unpack"),
        ("local x = {\n  nothing\n  ,\n}", "unknown global `nothing`"),
    ];
    for (program, help) in programs {
        Dir::with(&[("g.lua", &format!("game {{}} {program}"))]).run("sim g.lua").failed(1, &["g.lua:", help]);
    }
}
