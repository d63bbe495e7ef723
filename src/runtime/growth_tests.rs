//! What a later release may not break. Test builds have built-ins that no release has: the entity field `charge`, the
//! method `world:later`, the global `later` and the layer `scenery`.

use crate::{Game, Packs};
use serde_json::{Value as Json, json};

fn load(script: &str) -> Game {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("game.lua"), script).unwrap();
    Game::load(&Packs::new(dir.path()), 1).unwrap()
}

fn after_a_tick(script: &str) -> Json {
    let mut game = load(script);
    game.step(0).unwrap();
    game.summary(true).unwrap()
}

#[test]
fn built_ins_that_a_game_leaves_alone_do_not_change_its_hash() {
    // As release e98b7b7 gives them for `sim --seed 7 --ticks 300`.
    let released = [("extra/everything.lua", 0xd4ab_6063_eb18_e422), ("scripts/shooter", 0x1ef1_fb1d_dbdf_a997)];
    for (pack, hash) in released {
        let mut game = Game::load(&Packs::new(format!("tests/data/released/e98b7b7/{pack}")), 7).unwrap();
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
            "entity 'a' {{ {default} }} entity 'b' {{ timeline = {{ set {{ charge = 5 }} }} }}
            game {{ on_start = function(world) world:spawn('a') world:spawn('a', {{ charge = 3 }}) world:spawn('b') end,
              on_tick = function(world) world.score = world:first('a').charge end }}"
        )
    };
    let charges = |game: &Game| -> Json {
        game.summary(true).unwrap()["entities"].as_array().unwrap().iter().map(|each| each["charge"].clone()).collect()
    };
    let mut game = load(&script(""));
    game.step(0).unwrap();
    assert_eq!(charges(&game), json!([1, 3, 5]));
    assert_eq!(game.score(), 1.0);

    let mut edited = load(&script("charge = 2"));
    edited.restore(&game.snapshot().unwrap()).unwrap();
    assert_eq!(charges(&edited), json!([2, 3, 5]), "only the one that had the old default takes the new");
    assert_ne!(edited.hash().unwrap(), game.hash().unwrap());
    assert!(crate::script::definitions().contains("---@field charge? number"));
}

#[test]
fn a_packs_own_field_wins_over_a_later_one() {
    let report = after_a_tick(
        "entity 'own' { state = { charge = 'full' }, timeline = { set { charge = 'low' } } }
        entity 'other' {}
        entity 'asking' { charge = 4 }
        game { state = { seen = {} }, on_tick = function(world)
          local own, other, asking = world:spawn('own', { charge = 'half' }), world:spawn('other'), world:spawn('asking')
          world.seen = { own.charge, other.charge == nil, asking.charge }
        end }",
    );
    assert_eq!(report["state"]["seen"], json!(["half", true, 4]));
    let charges: Vec<_> = report["entities"].as_array().unwrap().iter().map(|each| each.get("charge")).collect();
    assert_eq!(charges, [Some(&json!("half")), None, Some(&json!(4))]);
}

#[test]
fn a_packs_own_method_name_global_and_type_win_over_later_ones() {
    let built_in = "game { layers = { 'scenery' }, on_tick = function(world) later() world.score = world:later() end }";
    assert_eq!(after_a_tick(built_in)["score"], 7);

    let own = after_a_tick(
        "function later() return 20 end
        entity 'scenery' {}
        game { state = { later = 1 }, on_tick = function(world)
          world:spawn('scenery')
          world.score = world.later + later() + world:count('scenery')
        end }",
    );
    assert_eq!(own["score"], 22);
}
