//! Whatever a script does, the result is a game or an error with a place: never a panic, abort or hang.
//!
//! An error with a place is also what a slip in one of these tests would bring about. So each first runs its game with
//! nothing fuzzed, and at the end checks how far its cases got.

use crate::common::{Dir, Ran, repo};
use crate::for_all;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value as Json;
use std::cell::RefCell;
use std::path::PathBuf;

/// Enough for any honest tick of these small games.
const TIME_LIMIT_MS: u32 = 500;

const PLAIN_NUMBERS: &[&str] = &["0", "1", "-1", "2.5", "1e12", "-1e12"];
const ODD_NUMBERS: &[&str] = &["1e300", "1e-300", "0/0", "1/0", "math.mininteger", "math.maxinteger"];
const BOOLEANS: &[&str] = &["true", "false"];
const STRINGS: &[&str] =
    &["''", "'a'", "'enemy'", "'go'", "'#fff'", "'default'", "'\\255\\0'", "('é'):rep(300)", "'%'"];
const FUNCTIONS: &[&str] = &["print", "function() end", "function() return 0/0 end"];
const TABLES: &[&str] = &[
    "{}",
    "{ 1, 2 }",
    "{ x = 1e12, y = 'a' }",
    "{ count = 3, speed = 1e12, aim = 'a' }",
    "{ time = 0.5 }",
    "{ scale = 1024, width = 1e12, angle = 45 }",
    "{ { {} } }",
    "box(0, 0, 1e12, 1e12)",
    "polygon { 0, 0, 0, 0, 0, 0 }",
    "pixels()",
    "{ circle(0, 0, 1e12) }",
    "wait(1)",
    "range(1e12, -1e12)",
];
/// The locals of `PREAMBLE`: a table that holds itself, and in a callback an entity, the world and a removed entity.
const LOCALS: &[&str] = &["LOOP", "e", "world", "gone"];

/// Declares what the values above name.
const PREAMBLE: &str = "local LOOP, e, world, gone = {} LOOP[1] = LOOP
    sound 'go' {}
    sprite 'a' { pixels = '#' }
    spawner 's' { layer = 'enemy', limit = 3 }
    collide('enemy', 'enemy')";

/// The values that mean something in any script.
fn literals() -> Vec<&'static str> {
    [&["nil"], BOOLEANS, PLAIN_NUMBERS, ODD_NUMBERS, STRINGS, FUNCTIONS, TABLES].concat()
}

fn any_value() -> impl Strategy<Value = &'static str> {
    select([&literals(), LOCALS].concat())
}

/// A field in the editor's definitions. The names come from there, so that none is left out.
#[derive(Clone, Debug)]
struct Field {
    class: String,
    name: String,
    /// Begins with its type.
    description: String,
}

impl Field {
    /// Values that are likely to get past the check of its type.
    fn values_of_its_type(&self) -> Vec<&'static str> {
        let first_type = self.description.split([' ', '|', '(']).next().unwrap();
        match first_type {
            "number" | "integer" | "moonbox.Number" => [PLAIN_NUMBERS, ODD_NUMBERS].concat(),
            "boolean" => BOOLEANS.to_vec(),
            "string" | "moonbox.Color" => STRINGS.to_vec(),
            "fun" | "moonbox.OnPair" => FUNCTIONS.to_vec(),
            _ => TABLES.to_vec(),
        }
    }
}

fn definitions() -> String {
    std::fs::read_to_string(repo("src/script/moonbox.lua")).unwrap()
}

fn defined_fields() -> Vec<Field> {
    let mut fields = Vec::new();
    let mut class = String::new();
    for line in definitions().lines() {
        if let Some(rest) = line.strip_prefix("---@class moonbox.") {
            class = rest.split([' ', ':']).next().unwrap().to_owned();
        } else if let Some(rest) = line.strip_prefix("---@field ")
            && !rest.starts_with('[')
        {
            let (name, description) = rest.split_once(' ').unwrap();
            let name = name.trim_end_matches('?').to_owned();
            fields.push(Field { class: class.clone(), name, description: description.to_owned() });
        }
    }
    fields
}

/// The API's functions and methods, and those of the standard library that the sandbox replaces.
fn callable_names() -> Vec<String> {
    let library = "string.find string.gsub string.format string.rep table.sort table.concat table.unpack \
        math.random math.log next pairs rawset setmetatable require print utf8.char";
    let mut names: Vec<String> = library.split(' ').map(str::to_owned).collect();
    for line in definitions().lines() {
        let Some(signature) = line.strip_prefix("function ") else { continue };
        let name = signature.split('(').next().unwrap();
        if !name.starts_with("Test:") {
            names.push(name.replace("World:", "world:").replace("Entity:", "e:").replace("Draw:", "draw:"));
        }
    }
    names
}

/// The two good ends of a run.
#[derive(Debug)]
enum Outcome {
    /// With what `sim` printed.
    Finished(Json),
    /// With the error, which has a place in a script.
    Refused(String),
}

impl Outcome {
    fn is_finished(&self) -> bool {
        matches!(self, Self::Finished(_))
    }

    fn is_refused_with(&self, words: &str) -> bool {
        matches!(self, Self::Refused(error) if error.contains(words))
    }
}

/// Runs `sim`, and fails the test at any end but an [`Outcome`].
#[track_caller]
fn ends_well(dir: &Dir, arguments: &str) -> Outcome {
    let ran = dir.run_with_time_limit(&format!("sim {arguments} --screenshot s.png"), TIME_LIMIT_MS);
    judge(&ran).unwrap_or_else(|| panic!("it ended with {:?}\n{}", ran.status, ran.err))
}

fn judge(ran: &Ran) -> Option<Outcome> {
    if ran.err.contains("panicked") || ran.err.contains("internal error") {
        return None;
    }
    match ran.status {
        Some(0) => serde_json::from_str(&ran.out).ok().map(Outcome::Finished),
        Some(1) => {
            // A warning before the error has a place too, and must not stand in for it.
            let mut from_error = ran.err.lines().skip_while(|line| !line.starts_with("error"));
            let is_placed = from_error.any(|line| line.contains("-->") && line.contains(".lua"));
            is_placed.then(|| Outcome::Refused(ran.err.clone()))
        }
        _ => None,
    }
}

#[test]
fn only_a_result_or_an_error_with_a_place_is_a_good_end() {
    let is_good = |status, out: &str, err: &str| judge(&Ran { status, out: out.into(), err: err.into() }).is_some();
    assert!(is_good(Some(0), "{}", ""));
    assert!(is_good(Some(1), "", "error: no\n --> g.lua:1"));
    assert!(!is_good(Some(0), "", ""));
    assert!(!is_good(None, "", "error: no\n --> g.lua:1"));
    assert!(!is_good(Some(1), "", "warning: hm\n --> g.lua:1\nerror: no"));
    assert!(!is_good(Some(1), "", "error: internal error\n --> g.lua:1"));
}

#[test]
fn a_run_that_does_not_end_is_killed() {
    let dir = Dir::with(&[("g.lua", "while true do end")]);
    assert!(Ran::within(&mut dir.command("sim g.lua"), std::time::Duration::from_millis(100)).is_none());
}

/// Runs the cases, and gives what each came to.
#[track_caller]
fn outcomes_of<S: Strategy>(cases: u32, strategy: S, run: impl Fn(S::Value) -> Outcome) -> Vec<Outcome> {
    let outcomes = RefCell::new(Vec::new());
    for_all(cases, strategy, |case| {
        let outcome = run(case);
        outcomes.borrow_mut().push(outcome);
    });
    outcomes.into_inner()
}

#[track_caller]
fn assert_share(outcomes: &[Outcome], least_percent: usize, what: &str, counts: impl Fn(&Outcome) -> bool) {
    let count = outcomes.iter().filter(|outcome| counts(outcome)).count();
    let summary = format!("{count} of {} cases {what}", outcomes.len());
    println!("{summary}");
    // `MOONBOX_TEST_SCALE` can leave so few cases that their shares say nothing.
    if outcomes.len() >= 50 {
        assert!(100 * count >= least_percent * outcomes.len(), "only {summary}");
    }
}

/// A call or an assignment.
fn statement() -> impl Strategy<Value = String> {
    let call = |name: String, arguments: Vec<&str>| format!("{name}({})", arguments.join(", "));
    let any_call = (select(callable_names()), prop::collection::vec(any_value(), 0..4))
        .prop_map(move |(name, arguments)| call(name, arguments));

    // Many functions take a name, some numbers and a table of options.
    let mostly_numbers = prop::collection::vec(prop_oneof![3 => select(PLAIN_NUMBERS), 1 => any_value()], 0..5);
    let plausible_call = (select(callable_names()), any_value(), mostly_numbers, any_value())
        .prop_map(move |(name, first, middle, last)| call(name, [vec![first], middle, vec![last]].concat()));

    let owners = select(&["e", "world", "e.motion", "e.motion.wave", "gone"][..]);
    let assignment = (owners, select(defined_fields()), any_value())
        .prop_map(|(owner, field, value)| format!("{owner}.{} = {value}", field.name));

    prop_oneof![any_call, plausible_call, assignment]
}

/// Tries each statement in every tick and in the drawing. `accepted` counts those of the ticks that raised no error.
fn run_statements(statements: &[String]) -> Outcome {
    let attempts: Vec<String> = statements.iter().map(|statement| format!("try(function() {statement} end)")).collect();
    let attempts = attempts.join("\n");
    let game = format!(
        "{PREAMBLE}
        enemy 'a' {{ hitboxes = {{ box(0, 0, 4, 4) }}, state = {{ file = false }} }}
        local function try_all(world, draw)
          local e, gone, accepted = world:first('a'), world.removed, 0
          local function try(statement) if pcall(statement) then accepted = accepted + 1 end end
          {attempts}
          return accepted
        end
        game {{
          actions = {{ go = 'a' }},
          state = {{ title = false, size = false, removed = false }}, saved = {{ accepted = 0 }},
          on_start = function(world) world:spawn('a') world.removed = world:spawn('a') world.removed:remove() end,
          on_tick = function(world) world:spawn('a') world.saved.accepted = world.saved.accepted + try_all(world) end,
          on_draw = function(world, draw) try_all(world, draw) end,
        }}"
    );
    ends_well(&Dir::with(&[("g.lua", &game)]), "g.lua --ticks 4 --entities --record r.replay")
}

fn accepted_statements(outcome: &Outcome) -> u64 {
    match outcome {
        Outcome::Finished(result) => result["saved"]["accepted"].as_u64().unwrap(),
        Outcome::Refused(_) => 0,
    }
}

#[test]
fn any_values_to_any_function_or_field() {
    let harmless = ["e.x = 1", "world:spawn('a')", "assert(not gone.alive)", "error('no')"].map(str::to_owned);
    let outcome = run_statements(&harmless);
    assert_eq!(accepted_statements(&outcome), 3 * 4, "{outcome:?}");

    let outcomes = outcomes_of(60, prop::collection::vec(statement(), 150), |statements| run_statements(&statements));
    assert_share(&outcomes, 75, "ran to the end with statements accepted", |outcome| accepted_statements(outcome) > 0);
}

/// A table of a declaration.
#[derive(Clone, Debug)]
struct Table {
    /// The class of the definitions that lists its fields.
    class: &'static str,
    /// Has `@` where a field goes.
    code: &'static str,
}

const DECLARED_TABLES: [Table; 10] = [
    Table { class: "GameFields", code: "patch 'game' { @ }" },
    Table { class: "EntityFields", code: "patch 'a' { @ }" },
    Table { class: "Motion", code: "patch 'a' { motion = { @ } }" },
    Table { class: "Rule", code: "patch 'a' { spawn = { @ } }" },
    Table { class: "FireOptions", code: "patch 'a' { timeline = { fire('b', { @ }) } }" },
    Table { class: "Entity", code: "patch 'a' { timeline = { set { @ } } }" },
    Table { class: "SpriteFields", code: "patch 'sprite:a' { @ }" },
    Table { class: "SoundFields", code: "patch 'sound:go' { @ }" },
    Table { class: "SpawnerFields", code: "patch 'spawner:s' { @ }" },
    Table { class: "CollideFields", code: "collide('a', 'b', { @ })" },
];

/// A declaration that gives a value to one of its own fields.
fn declaration() -> impl Strategy<Value = String> {
    let all_fields = defined_fields();
    let mut places = Vec::new();
    for table in DECLARED_TABLES {
        let fields: Vec<&Field> = all_fields.iter().filter(|field| field.class == table.class).collect();
        assert!(!fields.is_empty(), "the definitions have no class `{}`", table.class);
        for field in fields {
            places.push((table.code, field.clone()));
        }
    }
    let in_a_field = select(places).prop_flat_map(|(code, field)| {
        let value = prop_oneof![select(field.values_of_its_type()), any_value()];
        value.prop_map(move |value| code.replace('@', &format!("{} = {value}", field.name)))
    });
    // The keys of `hitboxes` are poses, which a pack names as it likes.
    let in_a_pose = any_value().prop_map(|value| format!("patch 'a' {{ hitboxes = {{ default = {value} }} }}"));
    prop_oneof![19 => in_a_field, 1 => in_a_pose]
}

fn run_declaration(declaration: &str) -> Outcome {
    let game = format!(
        "{PREAMBLE}
        game {{ on_start = function(world) world:spawn('a') world:spawn('b') world:play('go') end }}
        enemy 'a' {{ sprite = 'a', hitboxes = {{ point(0, 0) }}, spawn = {{}} }}
        entity 'b' {{ hitboxes = {{ circle(0, 0, 2) }} }}
        {declaration}"
    );
    ends_well(&Dir::with(&[("g.lua", &game)]), "g.lua --ticks 4")
}

#[test]
fn any_value_in_any_declaration() {
    for table in DECLARED_TABLES {
        let outcome = run_declaration(&table.code.replace('@', ""));
        assert!(outcome.is_finished(), "{}: {outcome:?}", table.code);
    }
    assert!(run_declaration("patch 'a' { no_such_thing = 1 }").is_refused_with("unknown field"));

    let outcomes = outcomes_of(400, declaration(), |declaration| run_declaration(&declaration));
    assert_share(&outcomes, 80, "got past `unknown field`", |outcome| !outcome.is_refused_with("unknown field"));
    assert_share(&outcomes, 15, "ran to the end", Outcome::is_finished);
}

/// A change to one word of a script.
#[derive(Clone, Debug)]
enum Mutation {
    Delete(Index),
    Replace(Index, &'static str),
    ReplaceNumber(Index, &'static str),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let place_and_value = || (any::<Index>(), select(literals()));
    let place_and_number = (any::<Index>(), select([PLAIN_NUMBERS, ODD_NUMBERS].concat()));
    // Mostly in place of numbers, because the script then still compiles.
    prop_oneof![
        1 => any::<Index>().prop_map(Mutation::Delete),
        1 => place_and_value().prop_map(|(place, value)| Mutation::Replace(place, value)),
        2 => place_and_value().prop_map(|(place, value)| Mutation::ReplaceNumber(place, value)),
        4 => place_and_number.prop_map(|(place, number)| Mutation::ReplaceNumber(place, number)),
    ]
}

/// Names and numbers, and each character between them.
fn words_of(script: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    for (at, separator) in script.match_indices(|c: char| !c.is_alphanumeric() && c != '.') {
        words.push(&script[start..at]);
        words.push(separator);
        start = at + separator.len();
    }
    words.push(&script[start..]);
    words.retain(|word| !word.is_empty());
    words
}

fn mutated(script: &str, mutations: &[Mutation]) -> String {
    let mut words = words_of(script);
    let anywhere: Vec<usize> = (0..words.len()).collect();
    let numbers: Vec<usize> = (0..words.len()).filter(|&at| words[at].parse::<f64>().is_ok()).collect();
    for mutation in mutations {
        match mutation {
            Mutation::Delete(place) => words[*place.get(&anywhere)] = "",
            Mutation::ReplaceNumber(place, value) if !numbers.is_empty() => words[*place.get(&numbers)] = value,
            Mutation::Replace(place, value) | Mutation::ReplaceNumber(place, value) => {
                words[*place.get(&anywhere)] = value;
            }
        }
    }
    words.concat()
}

/// A bundled game, copied into the folder `g`.
struct CopiedGame {
    dir: Dir,
    scripts: Vec<PathBuf>,
}

impl CopiedGame {
    fn of(game: &str) -> Self {
        let dir = Dir::new();
        dir.run(&format!("new game g --from {game}")).succeeded();
        let mut scripts = Vec::new();
        for entry in walkdir::WalkDir::new(dir.path("g")).sort_by_file_name() {
            let entry = entry.unwrap();
            let name = entry.file_name().to_string_lossy();
            if name.ends_with(".lua") && !name.ends_with("_test.lua") && name != "moonbox.lua" {
                scripts.push(entry.into_path());
            }
        }
        Self { dir, scripts }
    }

    fn run(&self) -> Outcome {
        ends_well(&self.dir, "g --ticks 300")
    }

    fn run_mutated(&self, script: Index, mutations: &[Mutation]) -> Outcome {
        let path = script.get(&self.scripts);
        let original = std::fs::read_to_string(path).unwrap();
        std::fs::write(path, mutated(&original, mutations)).unwrap();
        // A failing case is run again while it shrinks, so the script is put back even then.
        let outcome = std::panic::catch_unwind(|| self.run());
        std::fs::write(path, original).unwrap();
        outcome.unwrap_or_else(|failure| std::panic::resume_unwind(failure))
    }
}

#[test]
fn any_mutation_of_a_bundled_script() {
    let games = ["runner", "shooter", "breakout", "storm", "cavern", "swarm", "ember"].map(CopiedGame::of);
    for game in &games {
        let outcome = game.run();
        assert!(outcome.is_finished(), "{outcome:?}");
    }

    let cases = (any::<Index>(), any::<Index>(), prop::collection::vec(mutation(), 1..3));
    let outcomes =
        outcomes_of(200, cases, |(game, script, mutations)| game.get(&games).run_mutated(script, &mutations));
    assert_share(&outcomes, 10, "ran to the end", Outcome::is_finished);
    assert_share(&outcomes, 10, "were refused", |outcome| !outcome.is_finished());
}
