//! Transitions and the memory of rooms, with a rewind and a save.

use crate::common::{Dir, Image};
use crate::{play, report};
use moonbox::{Packs, Session};
use serde_json::json;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn leaving(options: &str, tick: u32) -> Image {
    let game = format!(
        "game {{ size = {{ 40, 20 }}, first = 'a' }}
         scene 'a' {{ background = 'red', on_tick = function(w) w:go('b', {{ ticks = 20, {options} }}) end }}
         scene 'b' {{ background = 'blue' }}"
    );
    let dir = Dir::with(&[("g.lua", &game)]);
    dir.sim(&format!("g.lua --ticks {tick} --screenshot s.png"));
    Image::open(&dir.path("s.png"))
}

#[test]
fn a_fade_goes_through_black() {
    let colors = [1, 6, 11, 16, 21].map(|tick| leaving("transition = 'fade'", tick).at(5, 5));
    assert_eq!([colors[0], colors[2], colors[4]], [RED, [0; 3], BLUE]);
    assert!(matches!([colors[1], colors[3]], [[100..156, 0, 0], [0, 0, 100..156]]), "{colors:?}");
}

#[test]
fn a_slide_brings_the_new_scene_in_from_its_direction() {
    for (direction, blue) in [("right", [20, 0, 20, 20]), ("up", [0, 0, 40, 10])] {
        let half_way = leaving(&format!("transition = 'slide', direction = '{direction}'"), 11);
        assert_eq!(half_way.box_of(BLUE), blue);
        assert!(half_way.pixels.iter().all(|pixel| [RED, BLUE].contains(pixel)));
    }
}

/// The first pot is broken at tick 5. The shed is left at 10, and entered again at 30.
const SHED: &str = "game { first = 'shed', on_tick = function(w)
      if w.tick == 5 then w:first('pot'):remove() w:first('pot').hp = 1 end
      if w.tick == 10 then w:go('lane', { transition = 'slide', ticks = 8 }) end
      if w.tick == 30 then w:go('shed') end
      if w.tick == 40 then w:restart() end
    end }
    entity 'pot' { remember = true, hp = 3 }
    tilemap 'shed' { rows = 'pp.', legend = { p = 'pot' } }
    scene 'shed' { map = 'shed' } scene 'lane' {}";

fn pots(session: &Session) -> serde_json::Value {
    report(session)["entities"].as_array().unwrap().iter().map(|pot| json!([pot["x"], pot["hp"]])).collect()
}

#[test]
fn memory_rewinds_outlasts_a_save_in_mid_transition_and_ends_with_the_run() {
    let dir = Dir::with(&[("g.lua", SHED)]);
    let mut session = Session::open(Packs::new(dir.path("g.lua")), 1);
    play(&mut session, 31);
    assert_eq!(pots(&session), json!([[16, 1]]));
    session.seek(4);
    assert_eq!(pots(&session), json!([[0, 3], [16, 3]]));

    play(&mut session, 9);
    dir.write("g.lua", SHED.replace("'pp.'", "'ppp'").replace("hp = 3", "hp = 4"));
    session.reload();
    play(&mut session, 18);
    assert_eq!(pots(&session), json!([[16, 1], [32, 4]]));
    play(&mut session, 10);
    assert_eq!(pots(&session), json!([[0, 4], [16, 4], [32, 4]]));
}
