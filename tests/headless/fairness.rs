//! What `moonbox check` says beyond survival: how hard a game is for a person, what was not seen, and whose fault it is.

use crate::check::{NO_HURRY, check, codes, with_small_runner};
use crate::common::{Dir, repo};
use serde_json::Value as Json;

/// A bar that appears on the dino's head.
const ZAP: &str = "obstacle 'zap' { y = 96, hitboxes = { box(0, 0, 40, 6) }, spawn = { x = 60 } }";

/// It shows only when it is so many ticks from the dino's nose.
fn lurker(ticks: u32, more: &str) -> String {
    format!(
        "obstacle 'lurker' {{ y = 110, visible = false, hitboxes = {{ box(0, 0, 20, 30) }}, spawn = {{}}, {more}
           on_tick = function(self, world) self.visible = self.x < 94 + {ticks} * world.speed end }}"
    )
}

fn runner_with(code: &str, arguments: &str) -> Json {
    check(&with_small_runner(&[("m.lua", code)]), &format!("./runner {arguments} --mod m.lua --seeds 1"))
}

fn whole_runner_with(code: &str, arguments: &str) -> Json {
    check(&Dir::with(&[("m.lua", code)]), &format!("runner {arguments} --mod m.lua --seeds 1"))
}

fn game(code: &str, arguments: &str) -> Json {
    check(&Dir::with(&[("g.lua", code)]), &format!("g.lua {arguments}"))
}

#[track_caller]
fn timing_of<'a>(report: &'a Json, name: &str) -> &'a Json {
    let mut timings = report["timing"].as_array().unwrap().iter();
    timings.find(|timing| timing["type"] == name).unwrap_or_else(|| panic!("`{name}` was not timed: {report}"))
}

fn says_it_skipped(report: &Json, words: &str) -> bool {
    report["skipped"].as_array().unwrap().iter().any(|sentence| sentence.as_str().unwrap().contains(words))
}

#[test]
fn what_hits_before_a_person_can_react_is_an_ambush() {
    let report = runner_with(&lurker(3, ""), "--ticks 600");
    assert_eq!(codes(&report), ["ambush"]);
    assert!(timing_of(&report, "lurker")["reaction"].as_u64().unwrap() <= 6, "{report}");
    assert!(timing_of(&report, "cactus_small")["reaction"].as_u64().unwrap() > 30, "{report}");

    let never_shown = "obstacle 'air' { y = 110, alpha = 0, hitboxes = { box(0, 0, 20, 30) }, spawn = {} }";
    let report = runner_with(never_shown, "--ticks 600");
    assert!(report["findings"][0]["message"].as_str().unwrap().contains("before it can be seen"), "{report}");
}

#[test]
fn an_ambush_can_be_announced_accepted_or_allowed_by_the_game() {
    let marked = " patch 'game' { on_draw = function(world, draw)
        local lurker = world:first('lurker')
        if lurker then draw:rect(lurker.x, 100, 20, 4, { color = '#f00' }) end end }";
    let cases = [
        lurker(25, ""),
        lurker(3, "") + marked,
        lurker(3, "accept = { 'ambush' },"),
        lurker(8, "") + " patch 'game' { check = { reaction = 5 } }",
    ];
    for code in cases {
        let report = runner_with(&code, "--ticks 600");
        assert!(codes(&report).is_empty(), "{code}: {report}");
    }
}

#[test]
fn a_strike_is_no_ambush_if_a_sign_stood_in_its_place_for_long_enough() {
    let strike = "obstacle 'strike' { y = 110, hitboxes = { box(0, 0, 20, 30) } }";
    let on_the_player = |ticks: u32| {
        format!(
            "{strike} patch 'game' {{ timeline = {{ wait(30), emit('sign', {{ x = 70, y = 110 }}) }} }}
             entity 'sign' {{ hitboxes = {{ box(0, 0, 20, 30) }}, timeline = {{ wait({ticks}), emit('strike'), vanish() }} }}"
        )
    };
    let from_the_track = format!(
        "{strike} entity 'sign' {{ y = 110, hitboxes = {{ box(0, 0, 20, 30) }}, spawn = {{ by = 'track', weight = 3 }},
           on_tick = function(self, world) self.vx = -6
             if self.x < 130 then world:spawn('strike', {{ x = self.x }}) self:remove() end end }}"
    );
    for (code, is_ambush) in [(on_the_player(60), false), (on_the_player(5), true), (from_the_track, false)] {
        let report = runner_with(&code, "--ticks 600");
        assert_eq!(codes(&report).contains(&"ambush"), is_ambush, "{code}: {report}");
    }
}

#[test]
fn a_boss_that_only_shoots_is_not_harmless_and_its_unreached_phase_is_named() {
    let boss = "bullet 'dot' { hitboxes = { circle(0, 0, 3) } }
        enemy 'gun' { x = 320, y = 60, hitboxes = { circle(0, 0, 12) }, timeline = {
          phase('one', { wait(9) }),
          phase('two', loop { fire('dot', { aim = 'player', speed = 2 }), wait(60) }),
          phase('three', { wait(9) }) } }
        patch 'game' { on_start = function(w) w:first('eye'):remove() w:spawn('gun') end }";
    let report = check(&Dir::with(&[("m.lua", boss)]), "storm --mod m.lua --seeds 1");
    assert!(codes(&report).is_empty(), "{report}");
    let is_named = ["one", "two", "three"].map(|phase| says_it_skipped(&report, &format!("--at gun:{phase}")));
    assert_eq!(is_named, [false, false, true]);
}

#[test]
fn of_several_mods_the_one_that_causes_a_finding_gets_it() {
    let cases = [
        ("patch 'cactus_small' { visible = false }", "patch 'cactus_small' { spawn = { weight = 2 } }"),
        (
            "patch 'game' { on_tick = function(w) for e in w:each('cactus_small') do e.visible = false end end }",
            "patch 'dino' { z = 5 }",
        ),
    ];
    for (guilty, innocent) in cases {
        let dir = with_small_runner(&[("guilty.lua", guilty), ("innocent.lua", innocent)]);
        for mods in ["--mod guilty.lua --mod innocent.lua", "--mod innocent.lua --mod guilty.lua"] {
            let report = check(&dir, &format!("./runner {mods} --seeds 1 --ticks 400"));
            assert!(codes(&report) == ["ambush"] && report["findings"][0]["file"] == "guilty.lua", "{mods}: {report}");
        }
    }
}

#[test]
fn a_power_up_hides_no_tight_window() {
    let alone = whole_runner_with(ZAP, "");
    let shielded = whole_runner_with(ZAP, "--mod shield");
    assert!(codes(&alone).contains(&"tight"), "{alone}");
    assert_eq!(codes(&shielded), codes(&alone));
    for name in ["zap", "cactus_large"] {
        assert_eq!(timing_of(&shielded, name)["worst"]["window"], timing_of(&alone, name)["worst"]["window"]);
    }
}

#[test]
fn the_worst_window_may_lie_between_the_first_speed_and_the_last() {
    let gate =
        "obstacle 'gate' { y = -70, spawn = { gap = 300 }, hitboxes = { box(0, 0, 20, 85), box(0, 175, 20, 85) },
        on_tick = function(self) self.y = -70 + math.sin(self.age / 10.5) * 27 end }";
    let report = runner_with(gate, "");
    let window = |when: &str| timing_of(&report, "gate")[when]["window"].as_u64().unwrap();
    assert!(window("earliest") > 4 && window("latest") > 4 && window("worst") <= 4, "{report}");
}

#[test]
fn a_danger_that_never_came_is_named() {
    let wall = |score: u32, more: &str| {
        format!(
            "obstacle 'wall' {{ x = 620, hitboxes = {{ box(0, 0, 20, 150) }}, {more} }}
             patch 'game' {{ state = {{ came = false }}, on_tick = function(w)
               if w.score >= {score} and not w.came then w.came = true w:spawn('wall') end end }}"
        )
    };
    let report = runner_with(&wall(20_000, ""), "");
    assert!(codes(&report) == ["never-seen"] && report["findings"][0]["file"] == "m.lua", "{report}");

    let accepted = runner_with(&wall(20_000, "accept = { 'never-seen' }"), "");
    assert!(codes(&accepted).is_empty() && says_it_skipped(&accepted, "`wall`, which never appeared"), "{accepted}");
    assert_eq!(codes(&runner_with(&wall(5, ""), "--ticks 600")), ["impossible"]);
}

#[test]
fn an_obstacle_out_of_every_players_reach_is_harmless() {
    let at = |y: i32| format!("obstacle 'slab' {{ y = {y}, hitboxes = {{ box(0, 0, 50, 13) }}, spawn = {{}} }}");
    for y in [137, -100] {
        assert_eq!(codes(&runner_with(&at(y), "--ticks 600")), ["harmless"], "{y}");
    }
    // Only a dino that jumps gets up there.
    assert_eq!(codes(&runner_with(&at(10), "--ticks 600")), [""; 0]);
}

#[test]
fn a_game_that_waits_at_its_title_is_idle() {
    let title = "game { actions = { ok = 'space' }, state = { playing = false }, check = { ticks = 200 },
        on_tick = function(w) w.playing = w.playing or w:pressed('ok') if w.playing then w:game_over() end end }";
    assert_eq!(codes(&game(title, "")), ["idle"]);
    assert_eq!(codes(&game(title, "--set playing=true")), ["impossible"]);
    assert_eq!(codes(&game(&title.replace("ticks = 200", "ticks = 200, accept = { 'idle' }"), "")), [""; 0]);
    let strict = format!("check g.lua --strict {NO_HURRY}");
    Dir::with(&[("g.lua", title)]).run(&strict).failed(1, &["warning[idle]", "200 ticks with no input"]);
}

#[test]
fn a_local_that_changes_in_any_callback_is_no_finding() {
    for hook in ["on_draw", "on_tick_end"] {
        let code =
            format!("local calls = 0 game {{ check = {{ ticks = 99 }}, {hook} = function() calls = calls + 1 end }}");
        let report = game(&code, "");
        assert!(report["survival"]["verdict"] == "survivable" && codes(&report).is_empty(), "{hook}: {report}");
    }
}

#[test]
fn what_on_draw_draws_is_the_picture_that_a_hitbox_must_fit() {
    let with_art = |size: u32, hitbox: &str| {
        let code = format!(
            "obstacle 'drawn' {{ y = 100, visible = true, color = '#0000', hitboxes = {{ {hitbox} }}, spawn = {{}},
               on_draw = function(self, _, draw) draw:rect(self.x, self.y, {size}, {size}, {{ color = '#f00' }}) end }}"
        );
        runner_with(&code, "--ticks 600")
    };
    assert_eq!(codes(&with_art(36, "box(1, 1, 34, 34)")), [""; 0]);
    assert!(codes(&with_art(36, "box(16, 32, 4, 4)")).contains(&"missed-hit"));
    assert!(codes(&with_art(6, "box(0, 0, 36, 36)")).contains(&"phantom-hit"));
    assert!(codes(&with_art(20, "box(60, 20, 20, 20)")).contains(&"phantom-hit"));
}

#[test]
fn a_finding_is_blamed_on_the_mod_that_brought_it_about() {
    let cases = [
        ("\npatch 'cactus_small' { alpha = 0 }", "ambush"),
        ("\npatch 'game' { on_tick = function(w) w:first('dino').y = 93 end }", "impossible"),
    ];
    for (code, expected) in cases {
        let report = runner_with(code, "--ticks 600");
        assert!(codes(&report).contains(&expected), "{code}: {report}");
        for finding in report["findings"].as_array().unwrap() {
            assert!(finding["file"] == "m.lua" && finding["line"] == 2, "{code}: {finding}");
        }
    }
}

#[test]
fn a_formation_is_searched_and_timed_as_one_obstacle() {
    let row = |step: u32| {
        format!(
            "formation 'row' {{ layer = 'obstacle', spawn = {{ gap = 300, when = function(w) return w.speed < 7 end }},
               members = {{ {{ 'post', x = 0 }}, {{ 'post', x = {step} }}, {{ 'post', x = 2 * {step} }} }} }}
             obstacle 'post' {{ y = 60, hitboxes = {{ box(0, 10, 8, 70) }} }}"
        )
    };
    let wide = runner_with(&row(400), "--ticks 600");
    assert!(codes(&wide).is_empty() && timing_of(&wide, "row")["worst"]["each_press"].is_u64(), "{wide}");
    assert_eq!(runner_with(&row(75), "--ticks 600")["survival"]["obstacles"][0], "row");
}

#[test]
fn what_was_left_out_is_said() {
    let cut = check(&with_small_runner(&[]), "./runner --seeds 1 --ticks 300");
    assert!(says_it_skipped(&cut, "Runs were cut to 300 ticks"), "{cut}");
    let steered = Dir::new().run(&format!("check storm --seeds 1 --ticks 600 {NO_HURRY}")).succeeded();
    assert!(steered.out.contains("Timing was not judged"), "{}", steered.out);
}

fn messages_of<'a>(report: &'a Json, code: &str) -> Vec<&'a str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["code"] == code).map(|finding| finding["message"].as_str().unwrap()).collect()
}

#[test]
fn what_a_timeline_throws_is_timed_and_blamed_alone() {
    let code = "local runner = require 'runner:offers'
        obstacle 'wall' { y = 140, hitboxes = { box(0, -80, 55, 80) } }
        patch 'game' { timeline = { function(_, world) runner.quiet(world, 400) end, wait(200),
          emit('wall', { x = 620, y = 140 }) } }";
    let report = runner_with(code, "--ticks 1500");
    let tight = messages_of(&report, "tight");
    assert!(tight.len() == 1 && tight[0].contains("`wall`"), "{report}");
    assert!(timing_of(&report, "cactus_small")["worst"]["window"].as_u64() >= Some(15), "{report}");
}

#[test]
fn a_boss_with_its_own_spawner_leaves_the_timing_of_other_obstacles_alone() {
    let code = "local runner = require 'runner:offers'
        obstacle 'rock' { y = 120, hitboxes = { box(0, 0, 20, 20) } }
        entity 'ogre' { layer = 'boss', x = 560, y = 120, hitboxes = { box(0, 0, 20, 20) }, spawn = { after = 1200 },
          on_tick = function(_, world) runner.quiet(world, 60) end,
          timeline = { wait(200), loop(6, { emit('rock'), wait(65) }), vanish() } }
        spawner 'bosses' { layer = 'boss', every = 3000 }";
    let (alone, with_boss) = (whole_runner_with("", "--ticks 1800"), whole_runner_with(code, "--ticks 1800"));
    for name in ["cactus_small", "cactus_large"] {
        assert_eq!(timing_of(&alone, name)["earliest"], timing_of(&with_boss, name)["earliest"]);
        assert!(timing_of(&with_boss, name)["worst"]["window"].as_u64() >= Some(10), "{with_boss}");
    }
    assert!(timing_of(&with_boss, "rock")["worst"]["window"].as_u64() >= Some(10), "{with_boss}");
}

#[test]
fn a_sequence_that_needs_an_exact_press_is_tight_though_each_obstacle_is_easy() {
    let code = "obstacle 'post' { y = 140, hitboxes = { box(0, -62, 20, 62) },
        spawn = { gap = -120, when = function(w) return w.speed < 6.9 end } }";
    let report = runner_with(code, "--ticks 900 --seed 5");
    assert!(timing_of(&report, "post")["worst"]["window"].as_u64() >= Some(10), "{report}");
    assert!(messages_of(&report, "tight").iter().any(|message| message.contains("`post` followed by")), "{report}");
}

#[test]
fn what_the_game_has_accepted_is_not_charged_to_a_mod() {
    let report =
        runner_with("obstacle 'pebble' { y = 130, hitboxes = { circle(0, 0, 8) }, spawn = {} }", "--ticks 600");
    assert!(codes(&report).is_empty(), "{report}");

    let thorn = std::fs::read_to_string(repo("tests/packs/check/thorn.lua")).unwrap();
    assert_eq!(messages_of(&runner_with(&thorn, "--ticks 600"), "missed-hit").len(), 1);
    let report = runner_with(&thorn.replace("accept = {}", ""), "--ticks 600");
    assert!(messages_of(&report, "missed-hit").is_empty(), "{report}");
}

#[test]
fn a_sprite_that_cannot_be_seen_misses_no_hit() {
    let code = "game { check = { ticks = 60 }, on_start = function(w) w:spawn('ghost') w:spawn('p') end }
        entity 'ghost' { x = 90, y = 90, sprite = { pixels = '#', scale = 30 }, color = '#0000', hitboxes = { box(26, 0, 4, 4) } }
        player 'p' { x = 20, y = 90, vx = 2, flip_x = true, sprite = { pixels = '#', scale = 16 }, hitboxes = { box(0, 0, 16, 16) } }
        collide('ghost', 'p')";
    assert!(codes(&game(code, "")).is_empty());
    assert_eq!(codes(&game(&code.replace("#0000", "#fff"), "")), ["missed-hit"]);
}

#[test]
fn a_pose_that_never_came_is_listed() {
    let barrel = |condition: &str| {
        format!(
            "obstacle 'barrel' {{ y = 125, spawn = {{}},
               hitboxes = {{ default = {{ circle(0, 0, 14) }}, broken = {{ box(-18, 0, 36, 15) }} }},
               on_tick = function(self) if {condition} then self.pose = 'broken' end end }}"
        )
    };
    assert!(says_it_skipped(&runner_with(&barrel("self.x == 259.51"), "--ticks 600"), "`broken`"));
    assert!(!says_it_skipped(&runner_with(&barrel("self.x < 259.51"), "--ticks 600"), "`broken`"));
}
