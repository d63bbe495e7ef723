//! Every operator and every function of `math`, on every two of some awkward values.

use super::agree;

/// Of them, `state` is given those for which an expression raises no error.
const VALUES: &str = "0, 1, -1, 2, 3, -7, 63, 64, -64, 0.0, -0.0, 1.0, 2.0, 0.5, -0.5, 2.5, -2.5, 3.0, 0.1, 10, 360.0, 359.99,
    540.0, 1e15, -1e300, 5e-324, 1/0, -1/0, 0/0, 1 << 26, (1 << 52) - 1, 1 << 52, -(1 << 52), (1 << 52) + 1, (1 << 53) + 1,
    2.0 ^ 52, 2.0 ^ 53, 2.0 ^ 63, math.maxinteger, math.mininteger, true, false, '3', 'text', {}";

fn agree_on(expression: &str) {
    let agreed = agree(
        &format!(
            "local VALUES = {{ {VALUES} }}
            local function work(a, b) return {expression} end
            entity 'pair' {{ state = {{ a = 0, b = 0, first = 0, second = 0, is_nan = false }}, on_tick = function(self)
              local first, second = work(self.a, self.b)
              self.is_nan = first ~= first
              self.first, self.second = not self.is_nan and first, second
            end }}
            game {{ on_start = function(world)
              for i = 0, #VALUES do
                for j = 0, #VALUES do
                  if pcall(work, VALUES[i], VALUES[j]) then
                    local pair = world:spawn('pair')
                    pair.a, pair.b = VALUES[i], VALUES[j]
                  end
                end
              end
            end }}"
        ),
        2,
    );
    assert!(agreed.error.is_none() && agreed.shares[0] > 0.15, "{expression}: {agreed:?}");
}

#[test]
fn operators_agree() {
    for operator in "+ - * / // % ^ & | ~ << >> < <= > >= == ~= and or".split(' ') {
        for [a, b] in [["a", "b"], ["a", "3"], ["a", "-2.0"], ["2", "a"], ["a", "1000"], ["a", "2"]] {
            agree_on(&format!("{a} {operator} {b}"));
        }
    }
    for expression in ["-a", "~a", "not a", "#a", "a - 0", "a == nil", "a == 'text'", "assert(a, b)"] {
        agree_on(expression);
    }
}

#[test]
fn the_functions_of_math_agree() {
    let of_one =
        "abs ceil floor sqrt deg rad modf tointeger type sin cos tan asin acos atan atan2 sinh cosh tanh exp log log10";
    for name in of_one.split(' ') {
        agree_on(&format!("math.{name}(a)"));
    }
    for name in "min max fmod atan atan2 log pow".split(' ') {
        agree_on(&format!("math.{name}(a, b)"));
    }
    agree_on("math.min(a, 1, b), math.max(1.0, b, a)");
}

#[test]
fn random_numbers_agree() {
    for expression in ["math.random()", "math.random(a)", "math.random(a, b), math.random()"] {
        agree_on(expression);
    }
}

#[test]
fn every_field_takes_and_gives_back_the_same() {
    let fields =
        "x y vx vy angle flip_x flip_y scale scale_x z visible color parallax alpha blend hp damage pierce lifetime
        edges one_way persistent sprite pose motion.speed motion.direction motion.accel motion.max_speed motion.turn
        motion.drag motion.max_fall motion.face motion.wave.period motion.homing.layer motion.homing.turn";
    for field in fields.split_whitespace() {
        let agreed = agree(
            &format!(
                "local VALUES = {{ {VALUES}, '#ff8000', 'add', 'wrap', 'box', 'tall', 'dot' }}
                sprite 'box' {{ palette = {{ x = '#ffffff' }}, pixels = 'xx' }}
                local function write(self, value) self.{field} = value end
                entity 'dot' {{ edges = 'none', hitboxes = {{ flat = {{ box(0, 0, 4, 1) }}, tall = {{ box(0, 0, 1, 4) }} }},
                  pose = 'flat', state = {{ value = 0, before = 0, after = 0, size = 0 }},
                  on_tick = function(self)
                    self.before = self.{field}
                    write(self, self.value)
                    if self.id % 3 == 0 then self.after = self.{field} end
                    if self.id % 5 == 0 then self.size = self.width + self.height + self.vx + self.motion.speed end
                  end }}
                game {{ on_start = function(world)
                  local trial = world:spawn('dot')
                  for _ = 1, 70 do
                    for i = 0, #VALUES do
                      if pcall(write, trial, VALUES[i]) then world:spawn('dot').value = VALUES[i] end
                    end
                  end
                  trial:remove()
                end }}"
            ),
            3,
        );
        assert!(agreed.error.is_none() && agreed.shares[0] > 0.2, "{field}: {agreed:?}");
    }
}
