//! Whatever a script does, the result is a game or an error with a place: never a panic, abort or hang.

use crate::common::{Dir, Ran, repo};
use crate::for_all;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const VALUES: [&str; 44] = [
    "nil",
    "true",
    "false",
    "0",
    "1",
    "-1",
    "2.5",
    "1e12",
    "-1e12",
    "1e300",
    "1e-300",
    "0/0",
    "1/0",
    "math.mininteger",
    "math.maxinteger",
    "''",
    "'a'",
    "'enemy'",
    "'go'",
    "'#fff'",
    "'default'",
    "'\\255\\0'",
    "('é'):rep(300)",
    "'%'",
    "print",
    "function() end",
    "function() return 0/0 end",
    "{}",
    "{ 1, 2 }",
    "{ x = 1e12, y = 'a' }",
    "{ count = 3, speed = 1e12, aim = 'a' }",
    "{ time = 0.5 }",
    "{ scale = 1024, width = 1e12, angle = 45 }",
    "{ { {} } }",
    "LOOP",
    "box(0, 0, 1e12, 1e12)",
    "polygon { 0, 0, 0, 0, 0, 0 }",
    "pixels()",
    "{ circle(0, 0, 1e12) }",
    "wait(1)",
    "range(1e12, -1e12)",
    "e",
    "world",
    "gone",
];

/// The functions and fields that the definitions file declares, so that none is left out.
fn api() -> (Vec<String>, Vec<String>) {
    let definitions = std::fs::read_to_string(repo("src/script/moonbox.lua")).unwrap();
    let after = |prefix| {
        definitions
            .lines()
            .filter_map(move |line: &str| line.strip_prefix::<&str>(prefix))
            .map(|rest| rest.split(['(', '?', ' ']).next().unwrap())
    };
    let own = after("function ")
        .filter(|name| !name.starts_with("Test"))
        .map(|name| name.replace("World", "world").replace("Entity", "e").replace("Draw", "draw"));
    let library = "string.find string.gsub string.format string.rep table.sort table.concat \
        table.unpack math.random math.log next pairs rawset setmetatable require print utf8.char";
    (
        own.chain(library.split(' ').map(str::to_owned)).collect(),
        after("---@field ").filter(|name| !name.starts_with('[')).map(str::to_owned).collect(),
    )
}

fn statement() -> impl Strategy<Value = String> {
    let ((functions, fields), value) = (api(), || select(&VALUES[..]));
    let plausible = prop_oneof![3 => select(&VALUES[3..9]), 1 => value()];
    prop_oneof![
        (select(functions.clone()), prop::collection::vec(value(), 0..4))
            .prop_map(|(name, values)| format!("{name}({})", values.join(", "))),
        (select(functions), value(), prop::collection::vec(plausible, 0..5), value()).prop_map(
            |(name, first, numbers, last)| format!(
                "{name}({})",
                [vec![first], numbers, vec![last]].concat().join(", ")
            )
        ),
        (select(&["e", "world", "e.motion", "e.motion.wave", "gone"][..]), select(fields), value())
            .prop_map(|(owner, field, value)| format!("{owner}.{field} = {value}")),
    ]
}

#[track_caller]
fn ends_well(dir: &Dir, arguments: &str) {
    let ran = Ran::of(dir.command(arguments).env("MOONBOX_TIME_LIMIT_MS", "200"));
    let is_placed = ran.status == Some(1) && ran.err.contains("-->");
    assert!(
        (ran.status == Some(0) || is_placed) && !ran.err.contains("panicked") && !ran.err.contains("internal error"),
        "{:?}\n{}",
        ran.status,
        ran.err
    );
}

const START: &str = "local LOOP, e, world, gone = {} LOOP[1] = LOOP\nsound 'go' {} sprite 'a' { \
    pixels = '#' } collide('enemy', 'enemy') spawner 's' { layer = 'enemy', limit = 3 }\n";

#[test]
fn any_values_to_any_function_or_field() {
    let cases = prop::collection::vec(statement(), 150);
    for_all(60, cases, |statements| {
        let tried: String = statements.iter().map(|statement| format!("pcall(function() {statement} end)\n")).collect();
        let game = format!(
            "{START} enemy 'a' {{ hitboxes = {{ box(0, 0, 4, 4) }}, state = {{ file = false }} }}
             local function try(world, draw) local e, gone = world:first('a'), world.title\n{tried} end
             game {{ actions = {{ go = 'a' }}, state = {{ title = false, size = false }}, on_draw = try,
               on_start = function(w) w:spawn('a') w.title = w:spawn('a') w.title:remove() end, \
               on_tick = function(w) w:spawn('a') try(w) end }}"
        );
        ends_well(
            &Dir::with(&[("g.lua", &game)]),
            "sim g.lua --ticks 4 --entities --screenshot s.png --record r.replay",
        );
    });
}

#[test]
fn any_value_in_any_declaration() {
    let cases = (
        select(
            &[
                "patch 'a' { @ }",
                "patch 'game' { @ }",
                "patch 'sprite:a' { @ }",
                "patch 'sound:go' { @ }",
                "patch 'spawner:s' { @ }",
                "patch 'a' { motion = { @ } }",
                "patch 'a' { spawn = { @ } }",
                "patch 'a' { timeline = { fire('a', { @ }) } }",
                "patch 'a' { hitboxes = { @ } }",
            ][..],
        ),
        select(api().1),
        select(&VALUES[..]),
    );
    for_all(400, cases, |(table, field, value)| {
        let game = format!(
            "{START} game {{}} enemy 'a' {{ sprite = 'a', hitboxes = {{ point(0, 0) }}, spawn = {{}} }}\n{}",
            table.replace('@', &format!("{field} = {value}"))
        );
        ends_well(&Dir::with(&[("g.lua", &game)]), "sim g.lua --ticks 4 --screenshot s.png");
    });
}

#[test]
fn any_mutation_of_a_bundled_script() {
    let cases = (
        select(&["runner", "shooter", "breakout", "storm"][..]),
        any::<Index>(),
        prop::collection::vec((any::<Index>(), select(&VALUES[..VALUES.len() - 3]), 0..6), 1..3),
    );
    for_all(200, cases, |(game, file, changes)| {
        let dir = Dir::new();
        dir.run(&format!("new game g --from {game}")).succeeded();
        let all = walkdir::WalkDir::new(dir.path("g"))
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path());
        let scripts: Vec<_> = all
            .filter(|path| {
                path.to_str().is_some_and(|path| {
                    path.ends_with(".lua") && !path.ends_with("_test.lua") && !path.ends_with("moonbox.lua")
                })
            })
            .collect();
        let text = std::fs::read_to_string(file.get(&scripts)).unwrap();
        let mut words: Vec<&str> = text
            .split_inclusive(|c: char| !c.is_alphanumeric() && c != '.')
            .flat_map(|word| <[&str; 2]>::from(word.split_at(word.len() - 1)))
            .collect();
        for (at, value, how) in changes {
            // Mostly numbers, because those still compile.
            let places: Vec<usize> =
                (0..words.len()).filter(|&at| how < 2 || words[at].parse::<f64>().is_ok()).collect();
            words[places.get(at.index(places.len().max(1))).copied().unwrap_or(0)] = if how == 0 { "" } else { value };
        }
        std::fs::write(file.get(&scripts), words.concat()).unwrap();
        ends_well(&dir, "sim g --ticks 300 --screenshot s.png");
    });
}
