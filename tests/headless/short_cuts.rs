//! What the engine does to save work changes no result.

use crate::common::Dir;
use crate::{for_all, play, report};
use moonbox::{Event, Packs, Session, Watch};
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use std::time::{Duration, SystemTime};

/// The `log` in the game's state, to which `note(world, value)` adds.
fn log_of(text: &str, ticks: u32) -> Json {
    let note = "local function note(world, value) world.log[#world.log + 1] = value end\n";
    let mut session = Session::open(Packs::from_files("g", [("game.lua", format!("{note}{text}"))]), 1);
    play(&mut session, ticks);
    report(&session)["state"]["log"].take()
}

#[test]
fn a_jump_wakes_a_waiting_entity_in_its_own_turn() {
    let game = "entity 'sleeper' { timeline = { phase('rest', { wait(1000) }),
          phase('up', { function(self, world) note(world, self.id .. '@' .. world.tick) end, wait(1000) }) } }
        entity 'waker' { on_tick = function(self, world)
          if world.tick == 3 then for it in world:each('sleeper') do it.phase = 'up' end note(world, 'woke') end
        end }
        entity 'last' { on_tick = function(self, world) if world.tick == 3 then note(world, 'last') end end }
        game { state = { log = {} }, on_start = function(world)
          for _, kind in ipairs { 'sleeper', 'waker', 'sleeper', 'sleeper', 'last' } do world:spawn(kind) end
        end }";
    assert_eq!(log_of(game, 9), json!(["woke", "3@3", "4@3", "last", "1@4"]));
}

#[test]
fn waits_end_on_time_while_others_come_and_go() {
    let game = "entity 'fuse' { timeline = { wait(function(self) return self.id % 7 + 0.5 end),
          together { { wait(2) }, { wait(5) } },
          function(self, world) if self.age ~= self.id % 7 + 7 then note(world, self.id) end world.score = world.score + 1 end,
          vanish() } }
        game { state = { log = { 'none late' } }, on_tick = function(world)
          for _ = 1, world.tick % 20 == 1 and world.tick < 50 and 100 or 0 do world:spawn('fuse') end
          if world.tick == 80 then note(world, world.score) end
        end }";
    assert_eq!(log_of(game, 80), json!(["none late", 300]));
}

#[test]
fn the_bullets_of_a_volley_do_what_each_would_do_alone() {
    let steps = prop::sample::select(vec![
        "set { vx = 1, heat = 3 }",
        "set { note = 2 }",
        "set { x = 7, scale = 2, motion = { speed = 1 } }",
        "set { y = 70, hp = 0 }",
        "set { vy = range(1, 4) }",
        "aim('enemy', { speed = 3 })",
        "wait(2)",
        "wait(range(1, 2))",
        "aim('ship', { speed = 2 })",
        "tween({ alpha = 0.5, heat = 9 }, 3)",
        "tween({ x = 50 }, 2)",
        "move_to(9, 9, 2)",
        "together { { wait(1), set { angle = 5 } }, { tween({ z = 4 }, 2) } }",
        "loop(2, { set { vx = -1 }, set { vy = 1 }, set { angle = 1 } })",
        "function(self) if self.id % 5 == 0 then self:remove() end end",
    ]);
    let timeline = prop::collection::vec(steps, 1..5).prop_map(|steps| steps.join(", "));
    for_all(200, prop::collection::vec(timeline, 1..6), |timelines| {
        // An entity with an `on_tick` always plays by itself.
        let entities_after_play = |hook: &str| {
            let mut game = format!(
                "player 'ship' {{ x = 99 }}
                game {{ state = {{ log = {{}} }}, on_start = function(world) world:spawn('ship') end,
                  on_tick = function(world)
                    for i = 1, 15 do world:spawn('dot' .. i % {}, {{ x = i // 3, y = i }}) end
                    if world.tick % 4 == 0 then world:nearest(0, 3, 'enemy'):remove() end
                  end }}",
                timelines.len()
            );
            for (number, steps) in timelines.iter().enumerate() {
                game += &format!(
                    "\nenemy 'dot{number}' {{ edges = 'none', hp = 1, state = {{ heat = 0, note = 'text' }},
                      on_death = function(self, world) table.insert(world.log, self.id) end,
                      timeline = loop {{ {steps} }}, {hook} }}"
                );
            }
            let mut session = Session::open(Packs::from_files("g", [("game.lua", game)]), 1);
            play(&mut session, 20);
            report(&session)
        };
        assert_eq!(entities_after_play(""), entities_after_play("on_tick = function() end"));
    });
}

#[test]
fn a_plain_set_lets_go_of_a_table() {
    let game = "entity 'a' { state = { bag = { 1 } }, timeline = { set { bag = 3, vx = 2 } } }
        game { state = { log = {} }, on_start = function(world) world:spawn('a') end,
          on_tick_end = function(world) note(world, world:first('a').bag + world:first('a').vx) end }";
    assert_eq!(log_of(game, 1), json!([5]));
}

#[test]
fn each_and_first_go_alike_over_one_type_and_many() {
    let game = |types: u32| {
        format!(
            "for i = 1, {types} do enemy('t' .. i) {{ edges = 'none' }} end
            local function add(world) world:spawn('t' .. (world.tick * 7 + world:count('enemy')) % {types} + 1) end
            game {{ state = {{ log = {{}} }}, on_tick = function(world)
              for _ = 1, 30 do add(world) end
              for outer in world:each('enemy') do
                note(world, outer.id)
                if math.random(4) == 1 then world:first('enemy'):remove() end
                if math.random(9) == 1 then add(world) end
                if math.random(9) == 1 then
                  for inner in world:each('enemy') do
                    note(world, inner.id)
                    if math.random(20) == 1 then inner:remove() end
                  end
                end
              end
            end }}"
        )
    };
    assert_eq!(log_of(&game(12), 10), log_of(&game(1), 10));
}

#[test]
fn a_contact_finds_its_own_pair_among_many() {
    let rule = (0..6usize, 0..6usize, any::<bool>());
    for_all(40, prop::collection::vec(rule, 1..25), |mut rules| {
        rules.sort_by_key(|&(a, b, _)| (a.min(b), a.max(b)));
        rules.dedup_by_key(|&mut (a, b, _)| (a.min(b), a.max(b)));
        let mut game = "for i = 0, 5 do entity('t' .. i) { hitboxes = { box(0, 0, 4, 4) } } end
            game { state = { log = {} }, on_start = function(w) for i = 0, 11 do w:spawn('t' .. i % 6) end end }"
            .to_owned();
        for (number, (a, b, swept)) in rules.iter().enumerate() {
            game += &format!(
                " collide('t{a}', 't{b}', {{ swept = {swept}, on_hit = function(a, b, world)
                    note(world, {{ {number}, a.id - 1, b.id - 1 }}) end }})"
            );
        }
        let mut wanted = Vec::new();
        for (number, &(a, b, swept)) in rules.iter().enumerate() {
            let meetings = [(a, b), (a, b + 6), (a + 6, b), (a + 6, b + 6)];
            wanted.extend(meetings.into_iter().filter(|(x, y)| a != b || x < y).map(|(x, y)| (swept, [number, x, y])));
        }
        wanted.sort_by_key(|&(swept, [_, x, y])| (!swept, x.min(y), x.max(y)));
        assert_eq!(log_of(&game, 1), wanted.iter().map(|(_, meeting)| json!(meeting)).collect::<Json>());
    });
}

#[test]
fn a_hook_that_takes_any_arguments_gets_the_contact() {
    let game = "entity 'a' { hitboxes = { box(0, 0, 4, 4) } }
        collide('a', 'a', { on_hit = function(_, _, world) note(world, 'plain') end })
        collide('a', 'a', { on_hit = function(...) note(select(3, ...), select(4, ...).began) end })
        game { state = { log = {} }, on_start = function(world) world:spawn('a') world:spawn('a') end }";
    assert_eq!(log_of(game, 2), json!(["plain", true, "plain", false]));
}

#[test]
fn a_long_chain_of_removals_takes_its_attachments_round_by_round() {
    let game = "local function told(self, world, reason) note(world, self.id .. reason) end
        entity 'part' { on_remove = told }
        entity 'link' { state = { following = false }, on_remove = function(self, world)
          if self.following then self.following:remove() end
          if self.id == 4 then world:spawn('part'):attach(self) end
        end }
        game { state = { log = {} }, on_tick = function(world)
          local head = false
          for _ = 1, 9 do
            head = world:spawn('link', { following = head })
            local part = world:spawn('part')
            part:attach(head)
            world:spawn('part'):attach(part)
          end
          head:remove()
        end }";
    let mut wanted: Vec<u32> = (0..9).rev().flat_map(|link| [3 * link + 2, 3 * link + 3]).collect();
    wanted.push(28);
    assert_eq!(log_of(game, 1), wanted.iter().map(|id| json!(format!("{id}parent"))).collect::<Json>());
}

#[test]
fn a_spawner_knows_its_newest_and_keeps_its_limit_whoever_dies() {
    let game = "enemy 'a' { edges = 'none', spawn = {} }
        spawner 's' { layer = 'enemy', every = 1, limit = 20, ready = function(world, last)
          local newest
          for it in world:each('a') do newest = it end
          assert(last == newest)
          return true
        end }
        game { state = { log = {}, before = 0 },
          on_tick = function(world)
            for it in world:each('a') do if math.random(world.tick % 100 < 70 and 200 or 4) == 1 then it:remove() end end
            world.before = world:count('a')
          end,
          on_tick_end = function(world)
            assert(world:count('a') == math.min(world.before + 1, 20))
            if world:count('a') == 20 then world.log[1] = 'was full' end
          end }";
    assert_eq!(log_of(game, 600), json!(["was full"]));
}

fn png(red: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, if red == 0 { 1 } else { 2 }, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&vec![red; if red == 0 { 4 } else { 8 }]).unwrap();
    bytes.resize(200, 0);
    bytes
}

#[test]
#[cfg(unix)]
fn an_image_that_is_replaced_with_its_old_size_and_date_is_read_again() {
    let game = "entity 'a' { sprite = { image = 'a.png' } }
        game { on_start = function(w) w:spawn('a') end, on_tick = function(w) w.score = w:first('a').width end }";
    let dir = Dir::with(&[("g/game.lua", game)]);
    let save = |red| {
        dir.write("new.png", png(red));
        let date = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        std::fs::File::options().write(true).open(dir.path("new.png")).unwrap().set_modified(date).unwrap();
        std::fs::rename(dir.path("new.png"), dir.path("g/a.png")).unwrap();
    };
    save(0);
    let mut session = Session::open(Packs::new(dir.path("g")), 1);
    session.watch(Watch::EveryFrame);
    session.poll(Duration::ZERO);
    play(&mut session, 1);
    assert_eq!((session.take_events(), session.game().unwrap().score()), (vec![], 1.0));

    save(9);
    session.poll(Duration::ZERO);
    play(&mut session, 1);
    assert_eq!(session.take_events(), [Event::Reloaded(vec!["a.png".to_owned()])]);
    assert_eq!(session.game().unwrap().score(), 2.0);
}
