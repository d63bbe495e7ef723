//! The changes to a large table are noted one by one once a snapshot holds it. No script may be able to tell.

use crate::common::Dir;
use crate::{for_all, play};
use moonbox::app::{App, Config, FrameInput, FrameOutput, Host};
use moonbox::{Clock, Game, Packs, Session};
use proptest::prelude::*;

/// Each is something that a script does with the table `t`. What it sees goes through `note`.
const USES: &[&str] = &[
    "note(t[2], t.name, t.missing, t[2.0], t[0.5], t[true], t[world:first('dot')])",
    "note(rawget(t, 1), rawget(t, 'name'))",
    "note(getmetatable(t) == nil)",
    "note(next(t))",
    "note(select(2, pcall(function() t[nil] = 1 end)) ~= nil)",
    "for key, value in pairs(t) do note(key, value) end",
    "for i, value in ipairs(t) do note(i, value) end",
    "for i = 1, 300 do note(t[i % 3]) end",
    "note(#t, rawlen(t), table.unpack(t, 1, 3))",
    "table.insert(t, world.tick)",
    "note(table.remove(t))",
    "if t[1] ~= nil then t[1] = world.tick end",
    "if t[1] ~= nil then t[1] = -0.0 end",
    "if t[1] ~= nil then t[1] = 1.0 end",
    "if t[2] ~= nil then t[2] = world.tick % 2 == 0 end",
    "if t[2] ~= nil then t[2] = world:spawn('dot') end",
    "if t[2] ~= nil then t[2] = { world.tick } end",
    "t.name = 'n' .. world.tick",
    "t.name = nil",
    "t.link = world.grid[3]",
    "t[world.things[1]] = world.tick",
    "rawset(t, 'raw', world.tick)",
    "setmetatable(t, Class)",
    "setmetatable(t, nil)",
    "setmetatable(t, world.prototype)",
    "world.prototype.__index = { inherited = world.tick }",
    "note(t.inherited, t.kind and t:kind())",
    "world.kept = t",
    "world.grid[2] = { 7, 8, 9 }",
    "world:first('dot').bag = t",
    "note(world:spawn('dot', world.fields).x)",
    "note(('name'):gsub('.+', world.names))",
];

const TABLES: &[&str] = &[
    "world.grid[1]",
    "world.grid[2]",
    "world.grid[3]",
    "world.things[1]",
    "world.things[2]",
    "world.set",
    "world.kept",
    "world:first('dot').bag",
];

/// Does one of `steps` in each tick. `on_draw` spoils all that it can reach, which must come to nothing.
fn game(steps: &[(usize, usize)]) -> Packs {
    let step = |&(table, using): &(usize, usize)| {
        format!("function(world, note) local t = {} {} end,", TABLES[table], USES[using])
    };
    let text = format!(
        "Class = {{}} Class.__index = Class function Class:kind() return self.name end
        local steps = {{ {} }}
        entity 'dot' {{ state = {{ bag = {{ 1, 2, 3 }} }} }}
        game {{
          state = {{ grid = {{}}, things = {{}}, set = {{}}, kept = {{}}, prototype = {{ other = 1 }}, seen = 0,
            fields = {{ x = 5 }}, names = {{ name = 'found' }} }},
          on_start = function(world)
            world:spawn('dot')
            for y = 1, 20 do
              world.grid[y] = {{}}
              for x = 1, 20 do world.grid[y][x] = x % 3 == 0 and 'wall' or x * y end
              world.things[y] = setmetatable({{ 1, 2, name = 'thing' }}, Class)
              world.set[y * 7] = true
            end
          end,
          on_tick = function(world)
            steps[(world.tick - 1) % #steps + 1](world, function(...)
              for _, value in ipairs {{ select('#', ...), ... }} do
                local text = type(value) == 'table' and 'table' or tostring(value)
                for _, byte in ipairs {{ text:byte(1, -1) }} do world.seen = world.seen * 31 + byte end
              end
            end)
          end,
          on_draw = function(world)
            assert(world.grid[4][1] == 4 and world.things[3].name == 'thing' and rawequal(world.set, world.set))
            for _, t in ipairs {{ {} }} do t[1], t.spoilt = 'spoilt', true assert(t[1] == 'spoilt') end
            for _, row in pairs(world.grid) do row[1] = 0 end
            world.things[3].name = nil
          end,
        }}",
        steps.iter().map(step).collect::<String>(),
        TABLES.join(", "),
    );
    Packs::from_files("g", [("game.lua", text)])
}

fn steps() -> impl Strategy<Value = Vec<(usize, usize)>> {
    prop::collection::vec((0..TABLES.len(), 0..USES.len()), 10..30)
}

/// In a game that nothing has copied.
fn hash_after(packs: &Packs, ticks: u32) -> u64 {
    let mut game = Game::load(packs, 1).unwrap();
    for _ in 0..ticks {
        game.step(0).unwrap();
    }
    game.hash().unwrap()
}

#[test]
fn history_and_drawing_change_nothing_that_a_script_sees() {
    for_all(60, steps(), |steps| {
        let mut config = Config::new(game(&steps));
        config.shows_start_screen = false;
        let mut app = App::new(config, Host::in_memory());
        for _ in 0..50 {
            app.frame(FrameInput::new(Clock::TICK, &[]), &mut FrameOutput::default());
        }
        assert_eq!(app.session().faults(), None);
        assert_eq!(app.session().game().unwrap().hash().unwrap(), hash_after(&game(&steps), 50));
    });
}

#[test]
fn every_snapshot_comes_back_in_its_own_game_and_in_another() {
    for_all(60, (steps(), prop::collection::vec(0..40usize, 6)), |(steps, jumps)| {
        let packs = game(&steps);
        let wanted = hash_after(&packs, 40);
        let mut games = [(); 2].map(|()| Game::load(&packs, 1).unwrap());
        let mut snapshots = Vec::new();
        for _ in 0..40 {
            snapshots.push(games[0].snapshot().unwrap());
            games[0].step(0).unwrap();
        }
        for (turn, tick) in jumps.into_iter().enumerate() {
            let game = &mut games[turn % 2];
            game.restore(&snapshots[tick]).unwrap();
            while game.tick() < 40 {
                game.step(0).unwrap();
            }
            assert_eq!(game.hash().unwrap(), wanted, "from tick {tick}");
        }
    });
}

const GRID: &str = include_str!("../../benches/scenes/grid.lua");

#[test]
fn history_holds_a_grid_once() {
    let mut session = Session::open(Packs::from_files("g", [("game.lua", GRID)]), 1);
    play(&mut session, 3000);
    let one_copy = session.game().unwrap().snapshot().unwrap().bytes();
    assert!(one_copy > 1_000_000 && session.history_bytes() < 2 * one_copy, "{}", session.history_bytes());
}

#[test]
fn check_sees_through_a_grid_and_notices_a_cell_that_matters() {
    let deadly = GRID.replace("is_deadly = false", "is_deadly = true");
    // Only a cell tells the world in which the key was pressed in time from the one in which it was not.
    let lever = "patch 'game' { actions = { pull = 'x' }, on_tick = function(world)
          if world.tick == 20 and world:held('pull') then world.map[9][9] = 1 end
          if world.tick == 26 and world.map[9][9] == 0 then world:game_over() end
        end }";
    let dir = Dir::with(&[("g.lua", &deadly), ("lever.lua", lever)]);
    let report = dir.run("check g.lua --mod lever.lua --json --ticks 300 --seeds 1").json();
    assert_eq!(report["survival"]["verdict"], "survivable", "{report}");
}
