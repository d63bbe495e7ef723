//! What a new built-in may not break. Those that are used here came after the first release.

use crate::common::{Dir, repo};
use moonbox::{Game, Packs};
use serde_json::{Value as Json, json};

fn load(script: &str) -> Game {
    let dir = Dir::with(&[("game.lua", script)]);
    Game::load(&Packs::new(dir.path("")), 1).unwrap()
}

fn report(game: &Game) -> Json {
    serde_json::from_str(&game.report(true).unwrap()).unwrap()
}

fn after_a_tick(script: &str) -> Json {
    let mut game = load(script);
    game.step(0).unwrap();
    report(&game)
}

fn scales(report: &Json) -> Json {
    report["entities"].as_array().unwrap().iter().map(|entity| entity["scale"].clone()).collect()
}

#[test]
fn built_ins_that_a_game_leaves_alone_do_not_change_its_hash() {
    // As release e98b7b7 gives them for `sim --seed 7 --ticks 300`.
    let released = [("extra/everything.lua", 0xd4ab_6063_eb18_e422), ("scripts/shooter", 0x1ef1_fb1d_dbdf_a997)];
    for (pack, hash) in released {
        let mut game = Game::load(&Packs::new(repo(&format!("tests/data/released/e98b7b7/{pack}"))), 7).unwrap();
        for _ in 0..300 {
            game.step(0).unwrap();
        }
        assert_eq!(game.hash().unwrap(), hash, "{pack}");
    }
}

#[test]
fn one_row_in_the_table_gives_a_field_to_lua_json_the_hash_and_a_reload() {
    let script = |default: &str| {
        format!(
            "entity 'a' {{ {default} }} entity 'b' {{ timeline = {{ set {{ scale = 5 }} }} }}
            game {{ on_start = function(world) world:spawn('a') world:spawn('a', {{ scale = 3 }}) world:spawn('b') end,
              on_tick = function(world) world.score = world:first('a').scale end }}"
        )
    };
    let mut game = load(&script(""));
    game.step(0).unwrap();
    assert_eq!(scales(&report(&game)), json!([1, 3, 5]));
    assert_eq!(game.score(), 1.0);

    let mut edited = load(&script("scale = 2"));
    edited.restore(&game.snapshot().unwrap()).unwrap();
    assert_eq!(scales(&report(&edited)), json!([2, 3, 5]), "only the one that had the old default takes the new");
    assert_ne!(edited.hash().unwrap(), game.hash().unwrap());
    assert!(std::fs::read_to_string(repo("src/script/moonbox.lua")).unwrap().contains("---@field scale? number"));
}

#[test]
fn a_types_own_field_takes_the_place_of_a_built_in_on_that_type_alone() {
    let report = after_a_tick(
        "entity 'own' { state = { scale = 'minor' }, timeline = { set { scale = 'dorian' } } }
        entity 'other' {}
        entity 'asking' { scale = 4 }
        game { state = { seen = {} }, on_tick = function(world)
          local own, other, asking = world:spawn('own', { scale = 'major' }), world:spawn('other'), world:spawn('asking')
          world.seen = { own.scale, other.scale, asking.scale }
          other.scale = 2
        end }",
    );
    assert_eq!(report["state"]["seen"], json!(["major", 1, 4]));
    assert_eq!(scales(&report), json!(["major", 2, 4]));
}

#[test]
fn a_packs_own_method_name_global_and_type_take_the_place_of_built_ins() {
    let built_in = "entity 'wall' { layer = 'solid' }
        game { timeline = { tween({ score = 7 }, 0) }, on_tick = function(world) assert(not world:nearest(0, 0, 'solid')) end }";
    assert_eq!(after_a_tick(built_in)["score"].as_f64(), Some(7.0));

    let own = after_a_tick(
        "function tween() return 20 end
        entity 'solid' {}
        game { state = { nearest = 1 }, on_tick = function(world)
          world:spawn('solid')
          world.score = world.nearest + tween() + world:count('solid')
        end }",
    );
    assert_eq!(own["score"], 22);
}
