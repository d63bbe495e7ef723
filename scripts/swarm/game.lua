-- Swarm: a twin-stick shooter. Five waves, with an upgrade after each but the last.
local offers = require "offers"

local WAVES = { 60, 200, 500, 1000, 2000 }
local SIDE = 960

sound "shot" { wave = "square", pitch = 900, to = 500, ticks = 3, volume = 0.06 }
sound "pop" { wave = "noise", pitch = 1500, to = 300, ticks = 5, volume = 0.15 }
sound "hurt" { wave = "saw", pitch = 220, to = 50, ticks = 24 }
particles "sparks" { count = 7, speed = range(0.4, 2), drag = 0.08, color = { "#fff", "#ff5d73" }, blend = "add" }

player "ship" {
  x = SIDE / 2,
  y = SIDE / 2,
  z = 2,
  edges = "clamp",
  color = "#7df9ff",
  skin = "ship_skin",
  accept = { "missed-hit" }, -- Its wings and its flame are only for show.
  hitboxes = { polygon { 8, 0, -6, 6, -3, 0, -6, -6 } },
  trail = { ticks = 10, width = 3, color = "#7df9ff60", hits = false },
  state = { lives = 5, safe_until = 0, speed = 2, shots = 2, delay = 8, pierces = false },
  on_tick = function(self, world)
    local x, y = world:axis("move")
    self.vx, self.vy = x * self.speed, y * self.speed
    -- The right stick aims and fires at once. Without it, the pointer aims.
    local aim_x, aim_y = world:axis("aim")
    local has_stick = aim_x ~= 0 or aim_y ~= 0
    if not has_stick then
      local pointer_x, pointer_y = world:pointer()
      aim_x, aim_y = pointer_x - self.x, pointer_y - self.y
    end
    self.angle = math.deg(math.atan(aim_y, aim_x))
    if (has_stick or world:held("fire")) and self.age % self.delay == 0 then
      self:fire("shot", { count = self.shots, spread = 5 * self.shots, direction = self.angle, pierce = self.pierces })
      world:play("shot", { pitch = 0.9 + 0.2 * math.random() })
    end
    self.alpha = self.age < self.safe_until and 0.4 or 1
  end,
}

bullet "shot" {
  color = "#ffe36e",
  skin = "shot_skin",
  blend = "add",
  damage = 1,
  lifetime = 45,
  hitboxes = { capsule(-4, 0, 4, 0, 1.5) },
  motion = { speed = 6, face = true },
}

enemy "chaser" {
  color = "#ff5d73",
  skin = "chaser_skin",
  accept = { "missed-hit" }, -- Nor do its legs hurt.
  hp = 1,
  edges = "none",
  hitboxes = { circle(0, 0, 4) },
  motion = { speed = 0.9, homing = { layer = "ship", turn = 6 } },
  on_death = function(self, world)
    world.score = world.score + 1
    world:burst("sparks", self.x, self.y)
    world:play("pop")
  end,
}

collide("shot", "chaser")
collide("chaser", "chaser", { respond = "push" })
collide("ship", "chaser", {
  on_hit = function(ship, _, world)
    offers.hurt(ship, world)
  end,
})

---An item of the menu, which changes a field of the ship.
---@param text string
---@param field string
---@param better fun(old: any): any
---@return moonbox.MenuItem
local function upgrade(text, field, better)
  local function choose(world)
    local ship = world:first("ship")
    ship[field] = better(ship[field])
    world:pop()
  end
  local function would_help(world)
    local old = world:first("ship")[field]
    return better(old) ~= old
  end
  return { text, choose, when = would_help }
end

scene "upgrade" {
  background = "#0b0e1cc8",
  menu = offers.with_added_upgrades {
    upgrade("Three more shots", "shots", function(shots) return shots + 3 end),
    upgrade("Fire twice as fast", "delay", function(delay) return math.max(delay // 2, 2) end),
    upgrade("Shots go through", "pierces", function() return true end),
    upgrade("A faster ship", "speed", function(speed) return speed + 0.6 end),
    upgrade("Two more lives", "lives", function(lives) return lives + 2 end),
  },
  on_draw = function(world, draw)
    draw:text(("Wave %d is over"):format(world.wave - 1), 240, 76, { align = "center", scale = 3 })
    draw:text(("Choose one. %d are coming."):format(WAVES[world.wave]), 240, 110, { align = "center", scale = 2 })
  end,
}

game {
  title = "Swarm",
  size = { 480, 270 },
  map = "arena",
  camera = { follow = "ship", ease = 0.15 },
  axes = { move = { keys = { "a", "d", "w", "s" }, stick = "left" }, aim = { stick = "right" } },
  actions = { fire = { "mouse_left", "space", "touch" } },
  pointer = true,
  state = { wave = 1, sent = 0 },
  -- The first wave forgives a player who does nothing.
  check = { ticks = 900, ignore = { "score" }, accept = { "idle" } },

  on_start = function(world)
    world:spawn("ship")
  end,

  on_tick = function(world)
    -- They come from all around, a whole wave in at most two seconds.
    if world.sent == 0 then
      offers.send_added_enemies(world)
    end
    for _ = 1, math.min(WAVES[world.wave] - world.sent, 20) do
      offers.send(world, "chaser")
      world.sent = world.sent + 1
    end
    if offers.enemies_left(world) > 0 then
      return
    elseif world.wave == #WAVES then
      world:win("The swarm is gone!")
    else
      world.wave, world.sent = world.wave + 1, 0
      world:push("upgrade")
    end
  end,

  on_draw = function(world, draw)
    local left = ("Wave %d · %d"):format(world.wave, offers.enemies_left(world))
    draw:rect(0, 0, 480, 20, { color = "#0b0e1cb0" })
    draw:text(("♥"):rep(world:first("ship").lives), 6, 3, { scale = 2, color = "#7df9ff" })
    draw:text(left, 240, 3, { scale = 2, align = "center" })
    draw:text(world.score, 474, 3, { scale = 2, align = "right", color = "#ffe36e" })
    if draw:key_name("fire") ~= "" then
      local x, y = world:pointer("screen")
      draw:sprite("crosshair", x, y)
    end
  end,
}
