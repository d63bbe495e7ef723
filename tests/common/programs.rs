//! Makes up Lua programs with upvalues, closures, coroutines, metatables and classes, whose output is the same in any
//! Lua 5.4. Each defines `step(tick)`, which gives a line of text.

const HELPERS: &str = "
local a, b, c = 1, 2, 3
local list, bag, functions, threads, shapes = { 5, 6 }, {}, {}, {}, {}
local said, fuel = {}, 0
TOTAL = 0
local function note(x) said[#said + 1] = tostring(x) end
local function number(x) return math.type(x) == 'integer' and x % 1009 or 7 end
local function pause(x)
  if coroutine.isyieldable() and not rawequal(coroutine.running(), OUTERMOST) then return number(coroutine.yield(x)) end
  return x
end
local function call(f, ...)
  fuel = fuel - 1
  return number(fuel > 0 and f and f(...))
end
local function resume(thread, x)
  fuel = fuel - 1
  if not thread or fuel <= 0 then return 0 end
  local ok, result = coroutine.resume(thread, x)
  note(coroutine.status(thread))
  return ok and number(result) or -1
end
local function guarded(f, ...)
  local ok, result = pcall(f, ...)
  return ok and number(result) or type(result) == 'table' and result.code or -2
end
local function class(parent)
  local new = setmetatable({}, { __index = parent, __call = function(self, size) return setmetatable({ size = size }, self) end })
  new.__index = new
  new.__add = function(self, x) return self.size + pause(x) end
  new.__len = function(self) return self.size end
  new.__close = function(self) note('closed ' .. self.size) end
  return new
end
local Shape = class()
function Shape:grow(by) self.size = number(self.size + by) return self.size end
function Shape:area() return self.size end
local Square = class(Shape)
function Square:area() return Shape.area(self) * pause(self.size) end
local memo = setmetatable({}, { __index = function(self, key) self[key] = number(key * a) return self[key] end })
local function counter(n) return function(by) n = number(n + by) return n end, function() return n end end
local add, peek = counter(0)
local words = ('one two three '):rep(40):gmatch('%a+')
local ticker = coroutine.wrap(function() for i = 1, math.maxinteger do coroutine.yield(i) end end)
ticker()
for i = 0, 3 do shapes[i] = Shape(i) end
OUTERMOST = false
";

/// `E` is an expression, `V` a variable, `K` a key from 0 to 3, `B` a block, `F` a function, and `N` a new local.
const STATEMENTS: &[&str] = &[
    "note(E)",
    "note(E)",
    "V = E",
    "V = E",
    "V = pause(E)",
    "V, V = E, E",
    "TOTAL = number(TOTAL + E)",
    "table.insert(list, E)",
    "table.insert(list, 1, E)",
    "note(table.remove(list))",
    "note(table.remove(list, #list > 0 and 1 or 0))",
    "table.sort(list) note(table.concat(list, ','))",
    "for i = 1, 40 do bag[i * 3] = E end",
    "bag['k' .. K] = E",
    "bag[E] = nil",
    "bag[shapes[K]] = E",
    "do local sum = 0 for _, value in pairs(bag) do sum = sum + value end note(sum) end",
    "shapes[K] = Square(E)",
    "setmetatable(shapes[K], E % 2 == 0 and Shape or Square)",
    "Shape.bonus = E",
    "add, peek = counter(E)",
    "note(words())",
    "note(resume(threads[K], E))",
    "note(resume(threads[K], E))",
    "do local it = threads[K] if it and coroutine.status(it) == 'suspended' then note((coroutine.close(it))) end end",
];

const COMPOUNDS: &[&str] = &[
    "do local N = 4 B end",
    "if E % 2 == 0 then B else B end",
    "for N = 1, 3 do B end",
    "for _, N in ipairs { 7, 8 } do B end",
    "for _ in pairs { x = 1, y = 2 } do B end",
    "for word in ('ab cde'):gmatch('%a+') do local N = #word B end",
    "for N in coroutine.wrap(function() coroutine.yield(1) coroutine.yield(2) end) do B end",
    "do local N, rounds = 0, 0 repeat B rounds = rounds + 1 until rounds == 2 end",
    "do local _ <close> = Shape(E) B end",
    "functions[K] = F",
    "functions[K] = F",
    "threads[K] = coroutine.create(F)",
    "threads[K] = coroutine.create(function(N) while true do B pause(E) end end)",
    "threads[K] = coroutine.create(function(N) while true do B pause(E) end end)",
    "note(guarded(function(N) B error({ code = E }) end, 3))",
    "note(select(2, xpcall(function() B error('x', 0) end, function(text) return text .. a end)))",
    "note((function(...) B return select('#', ...) + (...) end)(E, nil, E))",
];

#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "number(E + E)", "number(E * E)", "(E ~ E)", "pause(E)", "pause(E)", "call(functions[K], E)", "shapes[K]:grow(E)",
    "number(shapes[K]:area())", "(shapes[K] + E)", "memo[K]", "add(E)", "(bag[E] or 0)", "(bag[shapes[K]] or 1)",
    "select(2, E, E, E)", "#{ E, E }", "#(E .. 'x' .. E)",
];

const ATOMS: &[&str] =
    &["V", "V", "V", "V", "5", "TOTAL", "#list", "#shapes[K]", "peek()", "ticker()", "(shapes[K].bonus or 2)"];

struct Writer {
    state: u64,
    /// Those in scope.
    variables: Vec<String>,
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    fn one_of(&mut self, patterns: &[&str], depth: usize) -> String {
        let pattern = patterns[self.below(patterns.len())];
        self.fill(pattern, depth)
    }

    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let outer = self.variables.len();
        let mut text = String::new();
        for piece in pattern.split_inclusive(|letter: char| !letter.is_ascii_alphabetic()) {
            let word = piece.trim_end_matches(|letter: char| !letter.is_ascii_alphabetic());
            text += &self.word(word, depth);
            text += &piece[word.len()..];
        }
        self.variables.truncate(outer);
        text
    }

    fn word(&mut self, word: &str, depth: usize) -> String {
        match word {
            "E" if self.below(5) < 2 => format!("({})", self.one_of(EXPRESSIONS, depth)),
            "E" => self.one_of(ATOMS, depth),
            "K" => self.below(4).to_string(),
            "V" => {
                let index = self.below(self.variables.len());
                self.variables[index].clone()
            }
            "N" => {
                self.variables.push(format!("v{}", self.variables.len()));
                self.variables[self.variables.len() - 1].clone()
            }
            "F" => self.fill("function(N) B return E end", depth),
            "B" => (0..1 + self.below(3)).map(|_| self.statement(depth + 1)).collect(),
            _ => word.to_owned(),
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let patterns = if self.below(2 + 2 * depth) < 1 && depth < 4 { COMPOUNDS } else { STATEMENTS };
        format!("\n{};", self.one_of(patterns, depth))
    }
}

pub fn program(seed: u64) -> String {
    let mut writer = Writer { state: seed, variables: ["a", "b", "c"].map(str::to_owned).into() };
    let mut part = |_| format!("function() {} end,\n", (0..8).map(|_| writer.statement(0)).collect::<String>());
    let parts: String = (0..5).map(&mut part).collect();
    format!(
        "{HELPERS}
        local parts = {{ {parts} }}
        local function step(tick)
          said, fuel = {{}}, 30
          OUTERMOST = coroutine.running()
          parts[tick % 5 + 1]()
          for key = 0, 3 do note(resume(threads[key], tick)) end
          while #list > 50 do table.remove(list) end
          return table.concat(said, ' ')
        end\n"
    )
}

/// A game that keeps each tick's line in `world.line`.
pub fn game(seed: u64) -> String {
    let game = "game { state = { line = '' }, on_tick = function(world) world.line = step(world.tick) end }";
    program(seed) + game
}
