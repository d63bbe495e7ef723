//! Mods that meet: in a condition, in the choice of a spawner, and on the runner's track.

use crate::common::{Dir, Ran};

const GAME: &str = "game { state = { asked = '' } }
    function say(word, answer) return function(a, b) local world = b or a
      if type(a) ~= 'table' then world = a end
      world.asked = world.asked .. word return answer end end
    enemy 'bat' { spawn = { when = say('w', true) } }
    spawner 'cave' { layer = 'enemy', allow = say('a', true), ready = say('r', true) }
    return say";

fn with_mods(first: &str, second: &str) -> Ran {
    let [first, second] = [first, second].map(|code| format!("local say = require 'g:g' {code}"));
    Dir::with(&[("g.lua", GAME), ("a.lua", &first), ("b.lua", &second)])
        .run("sim g.lua --mod a.lua --mod b.lua --ticks 1")
}

#[test]
fn with_also_every_condition_must_agree() {
    let ran = with_mods(
        "patch 'spawner:cave' { ready = also(say('1', true)), allow = also(say('3', true)) }",
        "patch 'spawner:cave' { allow = also(say('4', false)) } patch 'bat' { spawn = { when = also(say('2', true)) } }",
    );
    assert_eq!(ran.err, "");
    assert_eq!((&ran.json()["state"]["asked"], ran.json()["counts"].get("bat")), (&"r1w2a34".into(), None));
}

#[test]
fn also_joins_what_a_type_inherits() {
    let ran = with_mods("enemy 'pup' { extends = 'bat' }", "patch 'pup' { spawn = { when = also(say('2', true)) } }");
    assert_eq!(ran.json()["state"]["asked"], "rwaw2a");
}

#[test]
fn a_bare_function_that_would_drop_a_condition_is_an_error() {
    for patch in [
        "patch 'spawner:cave' { allow = say('1', true) }",
        "patch 'spawner:cave' { ready = say('1', true) }",
        "patch 'bat' { spawn = { when = say('1', true) } }",
        "enemy 'pup' { extends = 'bat' } patch 'pup' { spawn = { when = say('1', true) } }",
    ] {
        with_mods(patch, "").failed(1, &["a.lua:1", "also(", "replace("]);
    }
    let first = "enemy 'owl' { spawn = {} } patch 'owl' { spawn = { when = say('1', false) } }";
    assert_eq!(with_mods(first, "").succeeded().json()["state"]["asked"], "rwa1");
    let meant = with_mods("patch 'spawner:cave' { allow = replace(say('1', true)) }", "");
    assert_eq!((&meant.json()["state"]["asked"], meant.err.as_str()), (&"rw1".into(), ""));
    // What another mod has added is not lost in silence either.
    with_mods(
        "patch 'spawner:cave' { allow = also(print) }",
        "patch 'spawner:cave' { allow = replace(say('1', true)) }",
    )
    .failed(0, &["`a` and `b` both patch `allow`"]);
}

#[test]
fn a_type_joins_its_own_packs_spawner_and_any_other_doubt_is_a_warning() {
    let coins = "pickup 'coin' { hitboxes = { circle(0, 0, 5) }, vx = -6, spawn = { x = 620, y = 60 },
          on_spawn = function(_, world) print('coin') end }
        spawner 'coins' { layer = 'pickup', every = 60 }";
    let dir = Dir::with(&[("coin.lua", coins), ("pearl.lua", "pickup 'pearl' { spawn = {} }")]);
    for mods in ["--mod coin.lua", "--mod shield --mod coin.lua", "--mod coin.lua --mod shield"] {
        assert_eq!(dir.run(&format!("sim runner {mods} --ticks 240")).succeeded().err, "coin\n".repeat(4));
    }
    dir.run("sim runner --mod shield --mod coin.lua --mod pearl.lua --ticks 1")
        .failed(0, &["pearl.lua:1", "joins the spawner `gifts`", "`coins`", "by = "]);
}

#[test]
fn formations_get_room_on_the_track() {
    let rows = "formation 'row' { spawn = { weight = 1e6 },
          members = { 'cactus_small', { 'cactus_small', x = 300 }, { 'cactus_small', x = 600 } } }
        patch 'spawner:track' { max_repeat = 99 }
        test('rows', function(t)
          local rows = 0
          for _ = 1, 3000 do
            t.world:first('dino').y = -500
            t:step()
            local last_x = -math.huge
            for cactus in t.world:each('obstacle') do
              assert(cactus.x - last_x >= 300 and cactus.y == 105)
              last_x = cactus.x
              rows = rows + (cactus.age == 0 and 1 / 3 or 0)
            end
          end
          assert(rows > 7)
        end)";
    Dir::with(&[("rows_test.lua", rows)]).run("test runner --mod rows_test.lua --pack rows_test.lua").passed();
}

#[test]
fn test_can_be_limited_to_one_pack() {
    let dir = Dir::with(&[("m/m_test.lua", "test('mine', function() end)")]);
    assert_eq!(dir.run("test runner --mod m --pack m").succeeded().out, "ok      mine\n1 passed, 0 failed\n");
    assert!(!dir.run("test runner --mod m --pack runner").succeeded().out.contains("mine"));
    dir.run("test runner --mod m --pack runer").failed(2, &["did you mean `runner`"]);
}
