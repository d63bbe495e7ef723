-- Sways and fires fans. At half its hit points it turns angry, takes the middle and fires spirals.

---@param self moonbox.Entity
---@return boolean
local function is_wounded(self)
  return self.hp <= self.full_hp / 2
end

---@param _ moonbox.Entity
---@param world moonbox.World
---@return integer
local function fan_size(_, world)
  return math.min(2 + world.round, 7)
end

sound "roar" { wave = "saw", pitch = 70, to = 220, ticks = 40, volume = 0.4 }

---@param _ moonbox.Entity
---@param world moonbox.World
local function roar(_, world)
  world:play("roar")
end

enemy "boss" {
  hp = 1600,
  edges = "none",
  sprite = {
    origin = "center",
    palette = { o = "#ff8020", d = "#903810", w = "#ffffff", r = "#ff1030", y = "#ffff40" },
    pixels = {
      [[
        ...ddd...
        d.dwowd.d
        ooooooooo
        ..doood..
        ...d.d...
      ]],
      [[
        ...rrr...
        r.ryryr.r
        rrrrrrrrr
        ..rwwwr..
        ...r.r...
      ]],
    },
    animations = { default = { frames = { 1 } }, angry = { frames = { 2 } } },
  },
  hitboxes = { circle(0, 0, 2.8, { tag = "core" }), segment(-5, 0, 5, 0, { tag = "wing" }) },
  state = { points = 500, full_hp = 0 },

  timeline = {
    roar,
    wait(40),
    move_to(16, 13, 90, "out"),
    race {
      { wait_until(is_wounded) },
      loop { move_to(6, 13, 110, "in_out"), move_to(26, 13, 110, "in_out") },
      loop { wait(55), fire("bolt", { y = 2, count = fan_size, spread = 60, direction = 90, speed = 0.35 }) },
    },
    roar,
    set { pose = "angry" },
    move_to(16, 18, 50, "in_out"),
    loop {
      loop(14, {
        fire("bolt", {
          count = fan_size,
          spread = 360,
          speed = 0.28,
          direction = function(_, _, i)
            return i * 19
          end,
        }),
        wait(13),
      }),
      fire("bolt", { count = 3, spread = 20, speed = 0.5, aim = "player" }),
      wait(60),
    },
  },

  on_spawn = function(self)
    self.full_hp = self.hp
  end,

  on_death = function(self, world)
    for bolt in world:each("enemy_bullet") do
      bolt:remove()
    end
    world:spawn("explosion", { x = self.x - 4, y = self.y + 1 })
    world:spawn("explosion", { x = self.x + 4, y = self.y - 1 })
  end,

  on_draw = function(self, world, draw)
    -- What an entity draws moves with it between ticks, so the bar rides above the boss.
    local width = math.ceil(9 * math.max(self.hp, 0) / self.full_hp)
    local blink = self.pose == "angry" and world.tick % 20 < 10
    draw:rect(self.x - 4.5, self.y - 4.5, width, 1, { color = blink and "#ffff40" or "#40c040", alpha = 0.7 })
  end,
}
