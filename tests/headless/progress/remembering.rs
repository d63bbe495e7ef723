//! `remember = "saved"`.

use super::{file, open, pack, play, saved, tap};
use crate::common::{Dir, repo};
use crate::report;
use serde_json::{Value as Json, json};

const GAME: &str = "
tilemap 'vault' { rows = 'ccc', legend = { c = 'chest' } }
entity 'chest' { remember = 'saved', state = { coins = 5 } }
game { map = 'vault', actions = { smash = 's', open = 'o' }, on_tick = function(world)
  local chest = world:first('chest')
  if world:pressed('smash') then chest:remove() end
  if world:pressed('open') then chest.coins, chest.flip_x = 0, true end
end }";

fn chests(dir: &Dir) -> Json {
    let listed = |chest: &Json| json!([chest["x"], chest["coins"], chest["flip_x"]]);
    report(open(dir).session())["entities"].as_array().unwrap().iter().map(listed).collect()
}

#[test]
fn it_outlasts_the_program_without_a_change_of_scene() {
    let dir = pack(GAME);
    play(&dir, &["s", "o"]);
    assert_eq!(chests(&dir), json!([[16, 0, true], [32, 5, false]]));
}

#[test]
fn a_rewind_takes_it_back() {
    let dir = pack(GAME);
    let mut app = open(&dir);
    tap(&mut app, &["x", "s"]);
    assert_eq!(saved(&app)["remembered"]["game"], json!({ "chest 0 0": false }));
    tap(&mut app, &["backspace"; 3]);
    app.finish().unwrap();
    assert_eq!(chests(&dir).as_array().unwrap().len(), 3);
}

#[test]
fn the_stored_file_opens_also_after_the_type_has_changed() {
    let dir = pack(GAME);
    play(&dir, &["o"]);
    std::fs::copy(repo("tests/data/saved-2-remembered.json"), file(&dir)).unwrap();
    assert_eq!(chests(&dir), json!([[16, 0, true], [32, 5, false]]));
    dir.write("g/game.lua", GAME.replace("coins", "gems"));
    assert_eq!(chests(&dir), json!([[16, null, true], [32, null, false]]));
}

#[test]
fn what_play_has_not_changed_is_not_stored_and_follows_the_scripts() {
    let game = GAME.replace("coins = 5", "coins = 5, lock = 'brass', loot = { 'gem' }, talk = print");
    let dir = pack(&game);
    let mut app = open(&dir);
    dir.write("g/game.lua", game.replace("'ccc'", "'cccc'").replace("brass", "iron"));
    tap(&mut app, &["x", "o"]);
    let entry = json!({ "at_rest": true, "cleared": [], "fields": { "flip_x": true }, "state": { "coins": 0 } });
    assert_eq!(
        saved(&app)["remembered"].to_string().replace("{}", "[]"),
        json!({ "game": { "chest 0 0": entry } }).to_string()
    );
}
