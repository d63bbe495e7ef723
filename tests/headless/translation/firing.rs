//! Bullets come in the same order and with the same fields, whoever fires or looks for them.

use super::agree;
use crate::for_all;
use proptest::prelude::*;
use proptest::sample::select;

const STATEMENTS: [&str; 24] = [
    "self:fire('spark')",
    "self:fire('spark', { direction = self.id * 7, speed = 2 })",
    "self:fire('spark', { count = self.id % 4, spread = 90, x = 3, y = self.y / 7 })",
    "self:fire('spark', { count = self.id % 40 })",
    "self:fire('dart', { aim = 'hero', direction = math.random(-9, 9) })",
    "self:fire('dart', { aim = 'spark' })",
    "self:fire('dart', { aim = 'gun' })",
    "self:fire('dart', { vx = 1, vy = 2.0, count = 2, spread = 10, color = '#f00', power = self.id })",
    "self:fire('dart', { power = self.id % 9 == 0 and 'much' or nil, hp = self.id % 3 })",
    "self:fire('dart', { motion = { turn = 1 } })",
    "self:fire('dart', { speed = self.id == 77 and world.tick == 4 and 'fast' or 1 })",
    "self:fire('loud')",
    "self:fire('gun', { lifetime = 1, count = self.id < 9 and 1 or 0 })",
    "self.x = self.x + 0.3",
    "self.n = world:count('spark')",
    "self.n = world:first('bullet') and 1 or 0",
    "for dart in world:each('dart') do self.n = dart.id break end",
    "if (self.id + world.tick) % 11 == 0 then world.score = world.score * 2 % 1001 + world:count('bullet') end",
    "if self.id % 3 == 0 then return end",
    "for i = 1, 3 do self:fire('spark', { direction = 120 * i }) end",
    "local o = { speed = 1 } if self.id % 2 == 0 then o.speed = 3 end self:fire('spark', o)",
    "local o = { speed = 1 } local p = o p.speed = 4 self:fire('spark', o)",
    "local o = { speed = 1 } self:fire('spark', o) o.speed = 5 self:fire('spark', o)",
    "local o = options(self) hurry(o) self:fire('spark', o) self:fire('spark', options(self))",
];

#[test]
fn generated_shots_give_the_same_hashes_and_errors() {
    let body = || {
        prop::collection::vec(select(STATEMENTS.to_vec()), 1..4)
            .prop_map(|all| format!("do {} end", all.join(" end do ")))
    };
    let translated = std::cell::Cell::new(0);
    for_all(200, (body(), body()), |(first, second)| {
        let game = format!(
            "local function options(self) return {{ direction = self.y }} end
            local function hurry(o) o.speed = 9 end
            bullet 'spark' {{ lifetime = 2 }}
            bullet 'dart' {{ lifetime = 2, hp = 5, state = {{ power = 0, list = {{}} }}, on_tick = function(self) self.angle = self.id end }}
            bullet 'loud' {{ lifetime = 1, on_spawn = function(self, world) world.score = self.id end }}
            player 'hero' {{ x = 100, vy = 3 }}
            enemy 'gun' {{ state = {{ n = 0 }}, on_tick = function(self, world) {first} end }}
            enemy 'tower' {{ state = {{ n = 0 }}, on_tick = function(self, world) {second} end }}
            game {{ on_start = function(world)
              world:spawn('hero')
              for i = 1, 110 do world:spawn(i % 3 == 0 and 'tower' or 'gun', {{ x = i, y = i * 13 % 90 }}) end
            end }}"
        );
        let agreed = agree(&game, 5);
        translated.update(|count| count + agreed.shares.iter().filter(|&&share| share > 0.5).count());
    });
    assert!(translated.get() > 0);
}
