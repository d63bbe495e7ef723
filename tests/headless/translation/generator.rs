//! Makes up games in which several types read and write each other, with awkward values everywhere.

/// What follows this line makes the entities.
pub const SETUP_BEGINS: &str = "-- The setup.";

const HELPERS: &str = "
local LIMIT, drift, abs = 40, 0.5, math.abs
local tuning = setmetatable({ speed = 2, 10, 20.5, 30 }, { __index = { inherited = 7 } })
local RATES = { idle = 1, walk = 2.5 }
function clamp(x, low, high) if x < low then return low elseif x > high then return high end return x end
local function tame(x) if x == x and abs(x) < 1e6 then return x end return 1 end
local function both(a, b) return a + b, a - b end
local function or_two(x) return x or 2 end
local function nudge(it, by) it.vy = clamp(tame(it.vy + by), -3, 3) end
local MOVES = { idle = function(it) it.n = 0 end, walk = function(it) nudge(it, 1) return 1 end }
MOVES.run = function(it) it.flag = not it.flag end
local function swap_abs() abs = abs == math.abs and function(x) return x < 0 and -x or x end or math.abs end
";

const SETUP: &str = "
player 'hero' { edges = 'wrap', vx = 1.5, vy = 1, state = { n = 1, mode = 'idle' } }
local NUMBERS = { 0, 1, -1, 2, 7, -9, 100, 0.0, -0.0, 0.5, 3.0, -2.25, 1e9, 1 << 31, (1 << 52) - 1, 1 << 53, 1e308 }
local OTHERS = { true, false, 'idle', 'other', '12', {}, tuning, 0/0, 1/0, math.maxinteger, math.mininteger }
local function pick(list) return list[math.random(#list)] end
local function any() return pick(math.random(3) == 1 and OTHERS or NUMBERS) end
game {
  size = { 200, 200 },
  actions = { jump = 'space' },
  state = { wind = 1, mode = 'idle', list = { 1, 2.5, 3 }, chosen = false },
  on_start = function(world)
    local last = world:spawn('hero')
    for i = 1, COUNT do
      local kind = ({ 'a', 'b', 'c' })[(i // RUN + (math.random(9) == 1 and 1 or 0)) % 3 + 1]
      local it = world:spawn(i % 61 == 0 and 'meddler' or kind, { x = math.random(0, 199), y = math.random() * 199 })
      it.n, it.f, it.any = math.random(-9, 9), pick(NUMBERS), math.random(9) > 1 and any() or nil
      it.mode, it.flag, it.friend = pick { 'idle', 'walk', 'run' }, math.random(2) == 1, last
      if math.random(30) == 1 then last = it end
    end
    world.chosen = last
  end,
  on_tick = function(world)
    if world.tick == 4 then world:spawn('hero', { x = 150, y = 20 }) end
    if world.tick == 7 then world:first('hero'):remove() end
  end,
}
";

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "(0)", "(1)", "(2)", "(3)", "(3)", "(-1)", "(1000)", "(0.5)", "(-0.0)", "(2.0)", "(1e300)", "(1 << 30)", "(1 << 51)",
    "self.x", "self.y", "self.vx", "self.vy", "self.n", "self.n", "self.f", "self.f", "self.angle", "self.alpha",
    "self.age", "self.id", "self.hp", "self.width", "self.scale", "self.motion.speed", "self.motion.gravity",
    "self.motion.direction",
    "one", "two", "one", "two", "LIMIT", "drift", "math.pi", "tuning.speed", "tuning.inherited", "#tuning", "#self.mode",
    "tuning[self.id % 3 + 1]", "(RATES[self.mode] or 0)", "world.tick", "world.score", "world.wind", "world.width",
    "world.list[2]", "#world.list", "world.camera.x", "world:count('a')", "hero.x", "hero.n", "hero.motion.speed",
    "(leader and leader.x or 0)", "(self.friend.alive and self.friend.n or 0)", "(world.chosen.alive and world.chosen.x or 0)",
    "world:nearest(self.x, self.y, 'hero').y", "math.random()", "math.random(6)", "or_two(nil)", "(world:bounds())",
];

/// Each `N` stands for a number, and each `C` for a condition.
#[rustfmt::skip]
const CALCULATIONS: &[&str] = &[
    "(N + N)", "(N + N)", "(N - N)", "(N * N)", "(N * N)", "(N / N)", "(N // 3)", "(N // -2.0)", "(N % 7)", "(N % -2.5)",
    "(N ^ 2)", "(N ^ N)", "(- N)", "abs(N)", "math.floor(tame(N))", "math.ceil(N)", "math.min(N, N)", "math.max(N, N, N)",
    "math.sqrt(N)", "math.sin(N)", "math.atan(N, N)", "math.rad(N)", "math.max(both(N, N))", "clamp(N, -5, 5.0)",
    "(C and N or N)", "(self.id >> 1 & 5)",
];
#[rustfmt::skip]
const RISKY_CALCULATIONS: &[&str] = &[
    "(N // N)", "(N % N)", "(N & N)", "(N << N)", "self.any", "self.any", "self.friend.x", "math.random(N)", "self.any.speed",
    "math.maxinteger", "self.missing", "world.missing", "math.fmod(N, N)", "tuning[N]", "leader.n",
];

#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "(N < N)", "(N <= N)", "(N > N)", "(N >= 2)", "(N <= 1)", "(N == N)", "(N ~= 0)", "(self.n <= 2)", "(not C)", "(C and C)",
    "(C or C)", "self.flag", "self.any", "self.flip_x", "(self.any == nil)", "(self.any == self.f)", "(self.any == tuning)",
    "(self.mode == 'idle')", "(self.mode ~= world.mode)", "(self.mode == hero.mode)", "(self.type == 'a')",
    "(self == leader)", "(self.friend == world.chosen)", "self.friend.alive", "world:held('jump')", "world:pressed('jump')",
    "(self.phase == 'late')", "(self.pose == 'tall')", "(world:nearest(self.x, self.y, 'hero', 50) ~= nil)",
    "(world:nearest(self.x, self.y, 'b', nil, self) == leader)",
];

/// `S` stands for statements.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "self.n = N", "self.n = self.n + 1", "self.f = N", "self.f = N", "self.any = N", "self.any = C", "self.any = nil",
    "self.flag = C", "one = N", "two = N", "one, two = both(N, N)", "self.x = tame(N) % 200", "self.y = self.y + 1",
    "self.vx = clamp(tame(N), -2, 2)", "nudge(self, N)", "self.angle = tame(N)", "self.alpha = tame(N)", "self.flip_x = not C",
    "self.scale = abs(tame(N)) % 4", "self.motion.gravity = self.flag and 0.25", "self.motion.direction = tame(N)",
    "self.motion.speed = tame(N) % 3", "self.motion.direction = self.motion.direction + 2 one = self.motion.speed",
    "self.pose = 'flat' if C then self.pose = 'tall' end",
    "self.mode = C and 'walk' or 'run'", "self.mode = 'idle'", "self.any = self.mode", "self.friend = hero",
    "self.pose = C and 'tall' or 'flat'", "self.color = C and '#ff0000' or '#00ff00'", "self.hp = self.hp - 1",
    "MOVES[self.mode](self)", "if C then S end", "if C then S else S end", "if C then S elseif C then S else S end",
    "if C then S return end", "do local one = N self.f = one end", "if C then goto done end",
    "if (self.id + world.tick) % 23 == 0 then E end", "if (self.id + world.tick) % 23 == 0 then E end",
    "if math.random() < 0.05 then E end",
];
#[rustfmt::skip]
const RISKY_STATEMENTS: &[&str] =
    &["self.x = N", "self.hp = N", "self.flip_x = C", "self.pose = self.mode", "assert(C)", "self.any = abs", "self.age = 1"];

/// What only Lua can do. `E` stands for one of them.
#[rustfmt::skip]
const EFFECTS: &[&str] = &[
    "self:remove()", "world:spawn('a', { x = math.random(99), friend = self })", "world.score = world.score + 1",
    "world.wind = N", "world.mode = self.mode", "world.list[2] = N", "world.list[#world.list + 1] = 1", "world.chosen = self",
    "drift = N", "tuning.speed = N", "RATES.run = N", "swap_abs()", "hero.x = self.y", "hero.mode = self.mode",
    "hero:teleport(self.x, 9)", "world:spawn('hero', { x = self.x, y = self.y })", "world.camera.x = self.id",
    "if leader then leader:remove() end", "near(self, world).n = N", "near(self, world).x = 5", "near(self, world):remove()",
    "near(self, world).mode = 'walk'", "near(self, world).motion.speed = 1", "near(self, world):teleport(3, 4)",
    "for it in world:each('b') do it.f = self.id end", "for it in world:each('c') do it.phase = 'late' end",
];

struct Writer {
    state: u64,
    /// One in so many choices is of something that may raise an error.
    caution: usize,
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    fn pick(&mut self, usual: &[&'static str], risky: &[&'static str]) -> &'static str {
        let list = if !risky.is_empty() && self.below(self.caution) == 0 { risky } else { usual };
        list[self.below(list.len())]
    }

    fn one(&mut self, letter: &str, depth: usize) -> String {
        let pattern = match letter {
            "N" if depth > 4 || self.below(2) == 0 => self.pick(NUMBERS, &[]),
            "N" => self.pick(CALCULATIONS, RISKY_CALCULATIONS),
            "C" => self.pick(CONDITIONS, &[]),
            "E" => self.pick(EFFECTS, &[]),
            "S" if depth > 2 => "self.n = N",
            "S" if self.below(3) == 0 => "S S",
            "S" => self.pick(STATEMENTS, RISKY_STATEMENTS),
            _ => return letter.to_owned(),
        };
        self.filled(pattern, depth + 1)
    }

    /// Replaces the letters that stand alone.
    fn filled(&mut self, pattern: &str, depth: usize) -> String {
        let mut text = String::new();
        for piece in pattern.split_inclusive(|mark: char| !mark.is_alphanumeric()) {
            let word = piece.trim_end_matches(|mark: char| !mark.is_alphanumeric());
            text += &self.one(word, depth);
            text += &piece[word.len()..];
        }
        text
    }

    fn callback(&mut self, body: &str) -> String {
        let leader = ["a", "b", "c"][self.below(3)];
        format!(
            "function(self, world)
              local hero, leader, one, two = world:first('hero'), world:first('{leader}'), self.n, 1.5
              do {} end
              ::done::
            end",
            self.filled(body, 0)
        )
    }
}

pub fn game(seed: u64) -> String {
    let mut writer = Writer { state: seed, caution: 1 };
    writer.caution = [6, 40, 1000][writer.below(3)];
    let mut text = HELPERS.to_owned();
    text += "local function near(it, world) return world:nearest(it.y, it.x, 'enemy') or it end\n";
    for kind in ["a", "b", "c", "meddler"] {
        let on_tick = writer.callback(if kind == "meddler" { "E\nE" } else { "S\nS\nS\nS" });
        let timeline = match kind {
            "c" => {
                "timeline = { phase('early', { wait(range(1, 30)), set { n = 5 } }), phase('late', { set { f = 1 }, wait(99) }) },"
            }
            _ => "",
        };
        text += &format!(
            "enemy '{kind}' {{ edges = 'wrap', hp = 9, pose = 'flat', {timeline}
              hitboxes = {{ flat = {{ box(0, 0, 4, 1) }}, tall = {{ box(0, 0, 1, 4) }} }},
              state = {{ n = 0, f = 0.5, any = false, mode = 'idle', flag = false, friend = false }},
              on_tick = {on_tick} }}\n"
        );
    }
    if writer.below(4) == 0 {
        text += &format!("patch 'b' {{ on_tick = {} }}\n", writer.callback("S"));
    }
    let count = [20, 130, 400][writer.below(3)];
    let run = [1, 10, 150][writer.below(3)];
    format!("{text}{SETUP_BEGINS}\nlocal COUNT, RUN = {count}, {run}{SETUP}")
}

#[rustfmt::skip]
const STEPS: &[&str] = &[
    "set { x = 150 }", "set { y = 3, n = 4 }", "set { x = 9, y = 190 }", "set { vx = 2 }", "set { mode = 'run' }", "set { hp = 0 }",
    "aim('hero', { speed = 3 })", "tween({ x = 20 }, 2)", "move_to(100, 100, 2)", "wait(1)", "wait(2)", "wait(range(1, 2))",
];

/// `V` stands for a type that comes in volleys.
#[rustfmt::skip]
const LOOKS_AT_VOLLEYS: &[&str] = &[
    "self.n = world:nearest(self.x, self.y, 'V').id", "self.f = world:nearest(0, 0, 'V').x", "self.n = world:count('V')",
    "self.f = world:first('V').y", "self.mode = world:first('V').mode", "self.n = world.grid[self.id % 400 + 1]",
    "self.f = world:nearest(self.y, 0, 'bullet').n", "if self.id % 9 == 0 then world.grid[world.tick] = self.id end",
];

/// The same with volleys of several types between the others' turns, and a large table.
pub fn game_with_volleys(seed: u64) -> String {
    let mut writer = Writer { state: !seed, caution: 1 };
    let mut text = game(seed);
    for kind in ["p", "q", "r"] {
        let steps: Vec<&str> = (0..=writer.below(4)).map(|_| writer.pick(STEPS, &[])).collect();
        text += &format!(
            "bullet '{kind}' {{ edges = 'wrap', hp = 1, state = {{ n = 0, mode = 'idle' }}, timeline = loop {{ {} }} }}\n",
            steps.join(", ")
        );
    }
    let mut look = || writer.pick(LOOKS_AT_VOLLEYS, &[]).replace('V', ["p", "q", "r"][writer.below(3)]);
    let looks = [look(), look()].join("\n");
    text + &format!(
        "entity 'watcher' {{ state = {{ n = 0, f = 0, mode = 'idle' }}, on_tick = function(self, world) {looks} end }}
        patch 'game' {{ state = {{ grid = {{}} }},
          on_start = function(world) for i = 1, 400 do world.grid[i] = i end end,
          on_tick = function(world)
            for i = 1, world.tick % 3 == 1 and 10 or 1 do
              for _, kind in ipairs {{ 'p', 'q', 'r', 'p', 'q', 'r', 'watcher' }} do world:spawn(kind, {{ x = i, y = world.tick }}) end
            end
          end }}"
    )
}
