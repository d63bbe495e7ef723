//! `require`, and the folders that `libraries` names.

use crate::common::{Dir, Ran};

fn sim(files: &[(&str, &str)]) -> Ran {
    let dir = Dir::with(&[("g/pack.toml", "libraries = [\"lib\"]"), ("g/lib/README", "")]);
    for (name, text) in files {
        dir.write(&format!("g/{name}"), text);
    }
    dir.run("sim g --ticks 2")
}

/// A game that shows one value.
fn showing(expression: &str) -> String {
    format!("game {{ state = {{ shown = {expression} }} }}")
}

#[track_caller]
fn shown(ran: Ran) -> serde_json::Value {
    assert_eq!(ran.err, "");
    ran.json()["state"]["shown"].clone()
}

#[test]
fn a_file_gets_its_name_whether_it_runs_early_or_late() {
    let game = showing("{ require 'a.where', require 'z.where', require 'a.kit', require 'lib/where' }");
    let dots = "return table.concat({ ... }, ' ')";
    let files = ["a/where.lua", "z/where.lua", "a/kit/init.lua", "lib/where.lua"].map(|path| (path, dots));
    let expected =
        ["a.where ./a/where.lua", "z.where ./z/where.lua", "a.kit ./a/kit/init.lua", "lib/where ./lib/where.lua"];
    assert_eq!(shown(sim(&[&files[..], &[("game.lua", &game)]].concat())), serde_json::json!(expected));
}

#[test]
fn a_first_line_for_the_shell_is_skipped_and_still_counts() {
    sim(&[("game.lua", "#!/usr/bin/env lua\ngame {}\nerror('third')")]).failed(1, &["game.lua:3", "third"]);
}

#[test]
fn a_librarys_files_do_nothing_until_they_are_required() {
    let dir = Dir::with(&[
        ("g/pack.toml", "libraries = [' ./LIB/ ', 'single.lua']"),
        ("g/game.lua", &format!("{} test('mine', function() end)", showing("require 'lib.half.half'(4)"))),
        ("g/lib/half/half.lua", "return function(n) return n / 2 end"),
        ("g/lib/half/examples/demo.lua", "print(require 'elsewhere')"),
        ("g/lib/half/half_test.lua", "describe('half', function() end)"),
        ("g/lib/half/broken.lua", "this is no Lua"),
        ("g/single.lua", "error('never')"),
    ]);
    dir.write("g/lib/half/latin.lua", b"-- caf\xe9");
    assert_eq!(shown(dir.run("sim g")), 2.0);
    dir.run("test g").passed();

    for (module, cause) in [("broken", "syntax error"), ("latin", "not UTF-8")] {
        dir.write("g/more.lua", format!("require 'lib.half.{module}'"));
        dir.run("sim g").failed(1, &[&format!("lib/half/{module}.lua:1"), cause]);
    }
}

#[test]
fn a_library_is_found_by_its_short_name_too() {
    let game = showing(
        "{ require 'codec', require 'lib.codec', require 'lib.codec.lua.codec', require 'kit', require 'own' }",
    );
    let ran = sim(&[
        ("game.lua", &game),
        ("lib/codec.lua/codec.lua", "RUNS = (RUNS or 0) + 1 return RUNS"),
        ("lib/kit/init.lua", "return require(... .. '.part') + require 'kit.part'"),
        ("lib/kit/part.lua", "return 10"),
        ("lib/own.lua", "return 'theirs'"),
        ("own.lua", "return 'ours'"),
    ]);
    assert_eq!(shown(ran), serde_json::json!([1, 1, 1, 20, "ours"]));
}

#[test]
fn what_portable_libraries_do_works() {
    let library = "local unpack, loadstring, setfenv = unpack, loadstring, setfenv
        local has_bits = pcall(require, 'bit')
        local kit = { now = os.time, angle = math.atan2(0, 1), hooks = undeclared }
        if debug and debug.getinfo then error('there is no such thing') end
        kit.cache = setmetatable({}, { __mode = 'k' })
        function kit.lambda(body) return (loadstring or load)('return function(x) return ' .. body .. ' end')() end
        function kit.export()
          for name, value in pairs { twice = function(s) return s .. s end } do
            if _G[name] == nil then _G[name] = value end
            string[name] = value
          end
          table.push, table.insert, math.pow = table.insert, table.insert, function() return 'own' end
        end
        assert(not (unpack or setfenv or has_bits))
        return kit";
    let game = format!(
        "local kit = require 'lib.kit' kit.export() {}",
        showing("{ kit.lambda('x * 2')(4), twice('a'), ('b'):twice(), math.pow(), select(2, pcall(kit.now)) }")
    );
    let expected = serde_json::json!([8, "aa", "bb", "own", "unknown global `os`"]);
    assert_eq!(shown(sim(&[("game.lua", &game), ("lib/kit.lua", library)])), expected);
}

#[test]
fn a_library_reaches_nothing_outside_either() {
    let attempts = [
        ("os.execute('true')", "no clock or environment"),
        ("io.open('pack.toml')", "cannot read or write files"),
        ("debug.getregistry()", "cannot look into the interpreter"),
        ("assert(load('\\27Lua'))", "binary chunk"),
        ("load('return io.open')()", "a nil value"),
        ("dofile('game.lua')", "use require"),
        ("string.rep = print", "cannot be replaced"),
    ];
    for (code, cause) in attempts {
        sim(&[("game.lua", "game {} require 'lib.kit'"), ("lib/kit.lua", code)]).failed(1, &["kit.lua:1", cause]);
    }
}

#[test]
fn what_a_pack_adds_to_the_standard_library_is_its_own() {
    let game = "function string.shout(text) return text:upper() end
        game { state = { said = '' }, on_tick = function(world) world.said = ('a'):shout() end }";
    let dir = Dir::with(&[("g.lua", game), ("m.lua", "function string.shout() return 'mod' end math.pow = nil")]);
    assert_eq!(dir.sim("g.lua --mod m.lua --ticks 1")["state"]["said"], "A");
    dir.write("m.lua", "local _ = ('a'):shout()");
    dir.run("sim g.lua --mod m.lua").failed(1, &["m.lua:1", "`shout` is not in `string`"]);
    dir.write("m.lua", "patch 'game' { on_tick = function() math.late = 1 end }");
    dir.run("sim g.lua --mod m.lua").failed(1, &["m.lua:1", "read-only once the pack has loaded"]);
}

#[test]
fn a_library_that_is_first_required_during_play_works_as_one_that_is_required_at_the_top() {
    let game = "game { on_tick = function(world)\n  world.score = require('lib.dice').sides + math.random(1000) end }";
    let late = sim(&[("game.lua", game), ("lib/dice.lua", "return { sides = 6, roll = math.random() }")]);
    let late = late.succeeded();
    let early = sim(&[("game.lua", &format!("require 'lib.dice' {game}")), ("lib/dice.lua", "return { sides = 6 }")]);
    assert_eq!((late.json(), late.err.as_str()), (early.json(), ""));
}

#[test]
fn an_error_in_what_looks_like_a_library_suggests_the_setting() {
    let cases = [
        (&[("g/Vendor/kit/spec/a.lua", "describe()")][..], Some("Vendor")),
        (&[("g/kit/spec/a.lua", "this is no Lua"), ("g/kit/LICENSE", "")], Some("kit")),
        (&[("g/kit.lua", "-- Copyright (c) somebody\nlocal now = os.time")], Some("kit.lua")),
        (&[("g/enemies/bat.lua", "describe()"), ("g/LICENSE", "")], None),
    ];
    for (files, folder) in cases {
        let dir = Dir::with(&[files, &[("g/game.lua", "game {}")]].concat());
        let err = dir.run("sim g").failed(1, &[]).err;
        let Some(folder) = folder else {
            assert!(!err.contains("libraries"), "{err}");
            continue;
        };
        let setting = format!("libraries = [\"{folder}\"]");
        assert!(err.contains(&setting), "{err}");
        dir.write("g/pack.toml", setting);
        dir.run("sim g").succeeded();
    }
}

#[test]
fn a_folder_that_is_not_there_is_named() {
    for (setting, cause) in [("['libs']", "did you mean `lib`"), ("['..']", "inside this pack"), ("'lib'", "sequence")]
    {
        let manifest = format!("\nlibraries = {setting}");
        sim(&[("pack.toml", &manifest), ("game.lua", "game {}"), ("lib/a.lua", "")]).failed(1, &["pack.toml:2", cause]);
    }
}

#[test]
fn a_library_may_call_the_unpack_of_older_versions() {
    let files = [
        ("pack.toml", "libraries = ['lib']"),
        ("lib/old.lua", "return function(list) return math.max(unpack(list)) end"),
        ("game.lua", "local most = require 'old' game { on_tick = function(w) w.score = most { 3, 9, 4 } end }"),
    ];
    assert_eq!(sim(&files).succeeded().json()["score"], 9);
}
