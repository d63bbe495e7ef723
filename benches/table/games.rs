//! The bundled games as a benchmark plays them: at their usual size, and some with ten times the enemies.

/// A run in which nothing much is pressed.
pub struct Playing {
    pub name: &'static str,
    /// A bundled game or a path.
    pub game: String,
    pub mods: &'static [&'static str],
    /// What `sim` is told.
    pub start: &'static str,
    /// Lua for each tick, which keeps the run going or fills it.
    pub on_tick: String,
}

const TEN_TIMES_THE_ENEMIES: &str = "if w.tick == 2 then
  local all = {}
  for it in w:each('enemy') do all[#all + 1] = it end
  for _, it in ipairs(all) do
    for i = 1, 9 do w:spawn(it.type, { x = it.x + i / 3, y = it.y }) end
  end
end";

pub fn all() -> Vec<Playing> {
    let clear_the_track = "for it in w:each('obstacle') do if it.x < 150 then it:remove() end end";
    let through_the_cave = "--scene cave --press right@1-2100";
    let keep_safe = "hero.safe_until = hero.age + 9";
    let usual = |name: &'static str, game: &str, start: &'static str, on_tick: &str| Playing {
        name,
        game: game.to_owned(),
        mods: &[],
        start,
        on_tick: on_tick.to_owned(),
    };
    let tenfold =
        |name, game, start, on_tick: &str| usual(name, game, start, &format!("{on_tick} {TEN_TIMES_THE_ENEMIES}"));
    vec![
        usual("storm", &crate::ticks::scene("bench_storm"), "", ""),
        usual("`runner`", "runner", "", clear_the_track),
        usual("`shooter`", "shooter", "", "hero.lives = 3"),
        usual("`breakout`", "breakout", "--press serve@1-1", "w.lives = 3"),
        usual("`storm`", "storm", "", "hero.lives = 5"),
        Playing { mods: &["witch"], ..usual("the witch", "storm", "", "hero.lives = 5") },
        Playing { mods: &["witch"], ..tenfold("ten witches", "storm", "", "hero.lives = 5") },
        usual("`cavern`", "cavern", through_the_cave, ""),
        tenfold("`cavern`, tenfold", "cavern", through_the_cave, ""),
        usual("`swarm`, 200 enemies", "swarm", "--set wave=2", keep_safe),
        usual("`swarm`, 2,000 enemies", "swarm", "--set wave=5", keep_safe),
        usual("`ember`", "ember", "--scene cave", "w.health = 3"),
        tenfold("`ember`, tenfold", "ember", "--scene cave", "w.health = 3"),
    ]
}

impl Playing {
    /// The text of a mod.
    pub fn probe(&self) -> String {
        format!("patch 'game' {{ on_tick = function(w) local hero = w:first('player') {} end }}", self.on_tick)
    }

    /// The arguments that name the game and its mods, with the probe last.
    pub fn packs(&self) -> Vec<&str> {
        let mods = self.mods.iter().chain(&["probe.lua"]).flat_map(|name| ["--mod", name]);
        [self.game.as_str()].into_iter().chain(mods).collect()
    }
}
