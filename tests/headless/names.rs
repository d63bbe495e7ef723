//! Mods that do not know each other may use the same names.

use crate::common::Dir;
use crate::{play, report};
use moonbox::{Packs, Session};

/// Each mod has a `crate`, a sprite, a sound, particles and a spawner of the same names as the other's.
fn two_mods() -> Dir {
    let script = |hp: u32| {
        format!(
            "sprite 'wood' {{ pixels = '{pixels}', palette = {{ ['#'] = '#fff' }} }}
             sound 'knock' {{ wave = 'noise', ticks = {hp} }}
             particles 'chips' {{ count = {hp} }}
             entity 'crate' {{ hp = {hp}, sprite = 'wood', state = {{ is_own = false }},
               spawn = {{ by = 'crates' }},
               on_tick = function(self, world)
                 self.is_own = self.type == 'crate' and world:first('crate').hp == {hp}
                 world:play('knock')
                 world:burst('chips', 0, 0)
               end }}
             spawner 'crates' {{ every = 1000 }}",
            pixels = "#".repeat(hp as usize)
        )
    };
    Dir::with(&[
        ("g/game.lua", "game {} entity 'rock' {}"),
        ("a/a.lua", &script(1)),
        ("a/pack.toml", "version = '1.0'"),
        ("b/b.lua", &script(2)),
    ])
}

#[test]
fn each_mod_means_its_own_and_the_tools_tell_them_apart() {
    let report = two_mods().sim("g --mod a --mod b --ticks 5 --entities");
    let seen = |entity: &serde_json::Value| format!("{} {} {}", entity["type"], entity["hp"], entity["is_own"]);
    let entities: Vec<String> = report["entities"].as_array().unwrap().iter().map(seen).collect();
    assert_eq!(entities, [r#""a:crate" 1 true"#, r#""b:crate" 2 true"#]);
}

#[test]
fn a_third_mod_gets_the_one_that_it_requires_or_names_and_must_otherwise_say_whose() {
    let dir = two_mods();
    dir.write("c/c.lua", "patch 'crate' { hp = 7 }");
    dir.run("sim g --mod a --mod b --mod c")
        .failed(1, &["c.lua:1", "several mods declare `crate`", "`a:crate` or `b:crate`"]);

    let hit_points = || {
        let report = dir.sim("g --mod a --mod b --mod c --ticks 5 --entities");
        [0, 1].map(|index| report["entities"][index]["hp"].as_u64().unwrap())
    };
    dir.write("c/pack.toml", "requires = { a = '1' }");
    assert_eq!(hit_points(), [7, 2]);
    dir.write("c/c.lua", "patch 'b:crate' { hp = 8 }");
    assert_eq!(hit_points(), [1, 8]);
}

#[test]
fn a_name_of_the_game_cannot_be_declared_again() {
    let dir = two_mods();
    dir.write("a/rock.lua", "entity 'rock' {}");
    dir.run("sim g --mod a --mod b").failed(1, &["a/rock.lua:1", "`rock`"]);
}

#[test]
fn a_save_that_makes_a_name_shared_or_ends_that_costs_no_entity() {
    let dir = two_mods();
    let other = dir.read("b/b.lua");
    dir.write("b/b.lua", "");
    let packs = Packs::new(dir.path("g")).with_mod(dir.path("a")).with_mod(dir.path("b"));
    let mut session = Session::open(packs, 1);
    play(&mut session, 5);
    let first = |session: &Session| {
        let entity = &report(session)["entities"][0];
        format!("{} {} {}", entity["id"], entity["type"], entity["age"])
    };
    let before = first(&session);

    dir.write("b/b.lua", &other);
    session.reload();
    assert_eq!(first(&session), before.replace("crate", "a:crate"));
    dir.write("b/b.lua", other.replace("crate'", "box'"));
    session.reload();
    assert_eq!(first(&session), before);
}

#[test]
fn twenty_five_mods_from_the_template_load_and_spawn_together() {
    let dir = Dir::with(&[("safe.lua", "patch 'dino' { hitboxes = false }")]);
    let mut arguments = "runner --mod safe.lua".to_owned();
    for number in 1..=25 {
        dir.run(&format!("new mod m{number}")).succeeded();
        let file = format!("m{number}/crate.lua");
        let own = format!("y = {}, on_spawn = function() print('crate {number};') end,", 90 + number);
        dir.write(&file, dir.read(&file).replace("y = 116,", &own));
        arguments += &format!(" --mod m{number}");
    }
    let printed = dir.run(&format!("sim {arguments} --ticks 20000 --seed 1")).succeeded().err;
    let missing: Vec<u32> = (1..=25).filter(|number| !printed.contains(&format!("crate {number};"))).collect();
    assert_eq!(missing, [0; 0]);
    assert!(!printed.contains("warning"), "{printed}");
}

#[test]
fn two_levels_and_two_stages_with_the_same_names_are_all_played() {
    let example =
        |name: &str| std::fs::read_to_string(crate::common::repo(&format!("scripts/mods/{name}.lua"))).unwrap();
    let dir = Dir::with(&[
        ("one.lua", &example("grotto")),
        ("two.lua", &example("bridges").replace("\"bridges\"", "\"grotto\"")),
        (
            "doors_test.lua",
            "test('doors', { scene = 'cave' }, function(t)
           local seen = {}
           while t.world.scene ~= 'ending' do
             seen[#seen + 1] = t.world.scene
             local door = t.world:first('door')
             t.world:first('hero'):teleport(door.x, door.y)
             t:step()
           end
           assert(table.concat(seen, ' ') == 'cave mine well one:grotto two:grotto')
         end)",
        ),
        ("three.lua", &example("meteors")),
        ("four.lua", &example("meteors").replace("120", "121")),
        (
            "rocks_test.lua",
            "test('rocks', function(t)
           local seen = {}
           while t.world.round == 1 do
             for it in t.world:each('enemy') do
               seen[it.type] = it.hp
               it:remove()
             end
             for it in t.world:each('enemy_bullet') do it:remove() end
             t:step()
           end
           assert(seen['three:rock'] == 120 and seen['four:rock'] == 121)
         end)",
        ),
    ]);
    dir.run("test cavern --mod one.lua --mod two.lua --mod doors_test.lua --pack doors_test").passed();
    dir.run("test shooter --mod three.lua --mod four.lua --mod rocks_test.lua --pack rocks_test").passed();
}
