//! Loops and rays, while turns in Lua change what they go over.

use super::agree;
use crate::for_all;
use proptest::prelude::*;
use proptest::sample::select;

const LIMITS: [&str; 14] = [
    "3",
    "0",
    "-2",
    "2.5",
    "0.5",
    "-1.5",
    "#list",
    "count",
    "self.n",
    "self.n / 2",
    "20",
    "0 / 0",
    "'2'",
    "self.id % 7",
];

fn game(body: &str) -> String {
    format!(
        "local list, count = {{ 1, 2.5, 4 }}, 3
        local lists = {{ {{}}, {{ 7 }}, {{ 1, false, 3 }}, setmetatable({{}}, {{ __index = {{ 5, 6 }} }}) }}
        tilemap 'm' {{ rows = {{ '#..#..', '......', '.##..#' }}, legend = {{ ['#'] = {{ solid = true }} }} }}
        entity 'post' {{ layer = 'solid', hitboxes = {{ circle(0, 0, 6) }}, vx = 1, trail = {{ 5, 2 }} }}
        entity 'dot' {{ edges = 'none', hitboxes = {{ point(0, 0) }}, state = {{ n = 0, sum = 0, seen = false }},
          on_tick = function(self, world)
            {body}
          end }}
        entity 'meddler' {{ on_tick = function(self, world)
          local turn = (world.tick + self.id) % 7
          if turn == 0 then list[#list + 1] = world.tick end
          if turn == 1 then list[1], count = list[1] + 1, (count + 2) % 6 end
          if turn == 2 then world:set_tile(8 + 16 * (world.tick % 6), 24, world.tick % 2 == 0 and '#') end
          if turn == 3 then world:spawn('post', {{ x = 9 * world.tick, y = 20 }}) end
          if turn == 4 and world:first('post') then world:first('post').y = 3 * world.tick end
          if turn == 5 and world:count('post') > 2 then world:first('post'):remove() end
        end }}
        game {{ map = 'm', on_start = function(world)
          world:spawn('post', {{ x = 40, y = 30 }})
          for i = 1, 70 do
            world:spawn(i % 30 == 0 and 'meddler' or 'dot', {{ x = i * 8 % 96, y = i * 4 % 48 }})
          end
          for dot in world:each('dot') do dot.n = dot.id % 5 - 1 end
        end }}"
    )
}

fn loop_around(body: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    let counted = (select(vec!["1", "3", "1.0", "self.n"]), select(LIMITS.to_vec()), select(vec!["", ", -1", ", 2"]));
    let head = prop_oneof![
        4 => counted.prop_map(|(first, last, step)| format!("for i = {first}, {last}{step} do")),
        2 => select(vec!["list", "lists[self.id % 4 + 1]", "self.seen"]).prop_map(|it| format!("for k, i in ipairs({it}) do")),
        2 => select(vec!["post", "solid", "meddler", "dot"]).prop_map(|it| format!("for e in world:each('{it}') do local i = e.y")),
        1 => Just("local j = 0 while j < self.n do j = j + 1 local i = j".to_owned()),
    ];
    (head, body.clone(), body).prop_map(|(head, first, second)| format!("{head} {first} {second} end"))
}

#[test]
fn generated_loops_give_the_same_hashes_and_errors() {
    let statement = select(vec![
        "self.sum = (self.sum * 3 + (i or 9)) % 1000",
        "self.y = self.y + (list[i] or 0.25)",
        "if i == self.n then break end",
        "if i == 2 and self.id % 3 == 0 then return end",
        "self.sum = self.sum + math.random(9)",
        "i = 1",
        "if self.id % 31 == 0 then list[1] = self.sum end",
    ]);
    let statement = statement.prop_map(str::to_owned).boxed();
    let nested = prop_oneof![4 => statement.clone(), 1 => loop_around(statement)].boxed();
    let translated = std::cell::Cell::new(0);
    for_all(200, loop_around(nested), |body| {
        let agreed = agree(&game(&format!("{body} self.x = self.x + 1")), 10);
        translated.update(|count| count + usize::from(agreed.shares.iter().any(|&share| share > 0.5)));
    });
    assert!(translated.get() > 0);
}

#[test]
fn a_ray_sees_what_earlier_turns_have_done() {
    for ray in ["self.x, self.y, self.x + 30, self.y", "self.x, self.y, 48, 20.5", "self.x, self.y, self.x, self.y"] {
        for (usage, is_translated) in [
            ("self.seen = world:raycast(RAY, 'solid') or false", true),
            ("local _, at = world:raycast(RAY, 'solid') self.seen = at ~= nil", true),
            ("local _, at = world:raycast(RAY, 'solid') self.sum = at and at.x + #at or 0", false),
            ("local _, at = world:raycast(RAY, 'solid') self.seen = at", false),
            ("self.sum = select('#', world:raycast(RAY, 'solid'))", false),
            ("self.seen = world:raycast(RAY, 'dot') self.x = self.x + 1", false),
        ] {
            let agreed = agree(&game(&usage.replace("RAY", ray)), 16);
            assert_eq!(agreed.error, None);
            assert!(!is_translated || agreed.shares[0] > 0.9, "{usage}: {agreed:?}");
        }
    }
}

#[test]
fn a_look_at_a_tile_sees_what_earlier_turns_have_done() {
    for usage in [
        "self.seen = world:tile(self.x, self.y) or false",
        "local ahead = world:tile(self.x + 8, 20) self.seen = ahead and ahead.layer or false",
    ] {
        let agreed = agree(&game(&format!("{usage} self.x = self.x + 3")), 16);
        assert_eq!(agreed.error, None);
        assert!(agreed.shares[0] > 0.9, "{usage}: {agreed:?}");
    }
    for wrong in ["'a', 1", "0 / 0, 1", "1, 1e300"] {
        assert!(agree(&game(&format!("self.seen = world:tile({wrong})")), 2).error.is_some(), "{wrong}");
    }
}
