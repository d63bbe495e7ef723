//! What the profile says of each `on_tick`.

use crate::common::{Dir, Ran};
use serde_json::{Value as Json, json};

/// The callback's body is on line 4.
fn folder(body: &str, count: u32) -> Dir {
    let game = format!(
        "local count, tuning, winds = 0, {{ speed = 2 }}, {{ 1, 2, 3, 4, 5, 6 }} player 'hero' {{}}
        local function note(self) self.text = 'at ' .. self.x end
        entity 'dot' {{ edges = 'none', state = {{ text = '' }}, on_tick = function(self, world)
          {body}
        end }}
        game {{ on_start = function(world) for i = 1, {count} do world:spawn('dot', {{ y = i }}) end end }}"
    );
    Dir::with(&[("g.lua", &game)])
}

fn on_tick(body: &str, count: u32) -> Json {
    let dir = folder(body, count);
    let mut command = dir.command("sim g.lua --ticks 10 --profile");
    Ran::of(command.env_remove("MOONBOX_TEST_TRANSLATE_ALL")).succeeded().json()["profile"]["on_tick"][0].take()
}

#[test]
fn it_names_what_is_translated_and_charges_its_time() {
    let profile = folder("self.x = self.x + tuning.speed", 100).sim("g.lua --ticks 10 --profile")["profile"].take();
    let expected = json!([{ "type": "dot", "at": "g.lua:3", "verdict": "translated", "share": 1.0, "obstacle": null }]);
    assert_eq!(profile["on_tick"], expected);
    assert_eq!(profile["callbacks"][0]["at"], "g.lua:3");
    assert!(profile["callbacks"][0]["microseconds"].as_f64().unwrap() > 0.0);
    assert_eq!(profile["phases"].as_object().unwrap().len(), 7);
    assert_eq!(on_tick("self.x = 1", 3)["verdict"], "too few");
}

#[test]
fn it_gives_the_line_that_prevents_a_translation() {
    for (body, line, reason) in [
        ("for _ = 1, 200 do self.x = 1 end", 4, "a long loop"),
        ("for _ in pairs(tuning) do self.x = 1 end", 4, "a loop that is not over `ipairs` or `world:each`"),
        ("self.x = 0 while self.x < 50 do self.x = self.x + 1 end", 4, "a long loop"),
        ("count = count + 1", 4, "a write to an outer variable"),
        ("world.score = 1", 4, "a write to a table, the world or another entity"),
        ("self:flash()", 4, "a call of `flash`"),
        ("world:raycast(0, 0, 1, 1, 'dot')", 4, "`raycast` among translated entities"),
        ("self.text = tostring(self.x)", 4, "a call of `tostring`"),
        ("local list = { 1 }", 4, "a new list"),
        ("note(self)", 2, "`..`"),
    ] {
        let on_tick = on_tick(body, 100);
        assert_eq!(on_tick["share"], 0.0, "{body}");
        assert_eq!(on_tick["obstacle"], json!({ "at": format!("g.lua:{line}"), "reason": reason }), "{body}");
    }
}

#[test]
fn a_rare_branch_costs_only_the_rows_that_take_it() {
    let on_tick = on_tick("self.x = self.x + 1 if self.id % 50 == 0 then note(self) end", 1000);
    assert_eq!((&on_tick["verdict"], &on_tick["share"]), (&json!("translated"), &json!(0.98)));
    assert_eq!(on_tick["obstacle"], json!({ "at": "g.lua:2", "reason": "`..`" }));
}

#[test]
fn everyday_idioms_stay_translated() {
    for body in [
        "self.motion.direction = self.motion.direction + 2 self.motion.speed = math.min(self.motion.speed + 0.1, 3)",
        "if self.y < 0 then return end self.x = self.x + math.random(-1, 1)",
        "if self.id % 50 ~= 0 then return end self.x = self.x + math.random(-1, 1)",
        "if self.age == 3 then self:flash() end self.x = self.x + 1",
        "self:fire('hero', { direction = self.y, speed = self.id % 2 == 0 and 1 or 2 })",
        "for i = 1, tuning.speed do self.x = self.x + i end",
        "for _, wind in ipairs(winds) do self.vx = self.vx + wind end",
        "for hero in world:each('player') do self.vx = hero.x - self.x end",
        "if world:raycast(self.x, self.y, self.x + 9, self.y, 'solid') then self.vx = -1 end",
    ] {
        let on_tick = on_tick(body, 1000);
        assert!(on_tick["verdict"] == "translated" && on_tick["share"].as_f64().unwrap() > 0.75, "{body}: {on_tick}");
    }
}

#[test]
fn it_says_why_a_translation_gains_nothing() {
    let dir = Dir::with(&[(
        "g.lua",
        "entity 'link' { state = { ahead = false }, on_tick = function(self) self.x = (self.ahead or self).x + 1 end }
        entity 'glider' { timeline = { tween({ x = 99 }, 99) }, on_tick = function(self) self.y = 1 end }
        game { on_start = function(world)
          local behind = world:spawn('link')
          for _ = 1, 300 do
            behind.ahead = world:spawn('link')
            behind = behind.ahead
          end
          for _ = 1, 200 do world:spawn('glider') end
        end }",
    )]);
    let mut command = dir.command("sim g.lua --ticks 20 --profile");
    let on_ticks =
        Ran::of(command.env_remove("MOONBOX_TEST_TRANSLATE_ALL")).succeeded().json()["profile"]["on_tick"].take();
    for (index, reason) in [(0, "entities that other `on_tick`s read"), (1, "a timeline that is not waiting")] {
        assert_eq!(on_ticks[index]["verdict"], "no gain");
        assert_eq!(on_ticks[index]["obstacle"], json!({ "at": format!("g.lua:{}", index + 1), "reason": reason }));
    }
}

#[test]
fn the_environment_can_turn_it_off() {
    let dir = folder("self.x = self.x + 1", 100);
    let off =
        Ran::of(dir.command("sim g.lua --ticks 9 --profile").env("MOONBOX_NO_TRANSLATION", "1")).succeeded().json();
    assert_eq!(off["profile"]["on_tick"][0]["verdict"], "turned off");
    assert_eq!(off["profile"]["on_tick"][0]["share"], 0.0);
    assert_eq!(off["hash"], dir.sim("g.lua --ticks 9")["hash"]);
}

#[test]
fn a_callback_of_any_size_or_depth_is_refused_quickly() {
    let long = "self.x = self.x + 1 ".repeat(5000);
    assert_eq!(on_tick(&long, 10)["obstacle"]["reason"], "too much code");
    let dir = Dir::with(&[(
        "g.lua",
        "local function tree(depth) if depth == 0 then return 1 end return tree(depth - 1) + tree(depth - 1) + tree(depth - 1) end
        entity 'dot' { on_tick = function(self) self.x = tree(self.id % 3) end }
        game { on_start = function(world) for _ = 1, 99 do world:spawn('dot') end end }",
    )]);
    let result = dir.sim("g.lua --ticks 2 --profile --entities");
    assert_eq!([0, 1, 2].map(|row| result["entities"][row]["x"].as_i64().unwrap()), [3, 9, 1]);
}

#[test]
fn it_covers_drawing_and_leaves_out_what_costs_nothing() {
    let game = "entity 'idle' { on_tick = function() end }
        game { on_start = function(world) world:spawn('idle') end,
          on_draw = function(_, draw) for x = 1, 200 do draw:rect(x, 0, 1, 1) end end }";
    let profile = Dir::with(&[("g.lua", game)]).sim("g.lua --ticks 600 --profile")["profile"].take();
    assert_eq!(profile["callbacks"][0]["at"], "g.lua:3");
    assert!(profile["phases"]["drawing"].as_f64() >= profile["callbacks"][0]["microseconds"].as_f64());
    // A busy machine can make anything take long.
    let callbacks = profile["callbacks"].as_array().unwrap();
    assert!(callbacks[1..].iter().all(|callback| callback["microseconds"].as_f64() >= Some(2.0)));
    assert_eq!(profile["on_tick"].as_array().unwrap().len(), callbacks.len() - 1);
}

#[test]
fn of_several_obstacles_it_names_the_same_on_every_run() {
    let game = "local modes = {
          a = function(self) self:flash() end, b = function(self) self:drop() end, c = function(self) self:detach() end,
          d = function(self) self.x = 1 end }
        entity 'dot' { state = { mode = 'd' }, on_tick = function(self) modes[self.mode](self) end }
        game { on_start = function(world)
          for i = 1, 300 do world:spawn('dot', { mode = ({ 'a', 'b', 'c' })[i] }) end
        end }";
    let dir = Dir::with(&[("g.lua", game)]);
    let obstacles = [(); 8].map(|()| dir.sim("g.lua --ticks 3 --profile")["profile"]["on_tick"][0]["obstacle"].take());
    assert!(obstacles.iter().all(|obstacle| obstacle["reason"] == "a call of `detach`"), "{obstacles:?}");
}
