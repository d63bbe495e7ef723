-- A boss of three phases, with a shot, grazing and a bomb: moonbox play storm --mod witch.lua
-- Z shoots and X bombs. To work on one phase, add --play-to witch:starfall
local PHASE_HP = 400
local PHASE_TICKS = 1200
local GRAZE_POINTS = 5

sound "zap" { wave = "square", pitch = 1400, to = 900, ticks = 3, volume = 0.05 }
sound "graze" { wave = "noise", pitch = 6000, ticks = 3, volume = 0.12 }
sound "bomb" { wave = "noise", pitch = 1200, to = 40, ticks = 60 }
sound "spell" { wave = "triangle", notes = "D5 F5 A5 D6", ticks = 5, volume = 0.4 }

-- Her bullets. Each has a white core and a bright rim, and is larger than its hitbox. ----------------

local ORB = [[
  ..#####..
  .##ooo##.
  ##ooooo##
  #ooooooo#
  #ooooooo#
  #ooooooo#
  ##ooooo##
  .##ooo##.
  ..#####..
]]

local NEEDLE = [[
  ..########...
  ###oooooo###.
  #ooooooooooo#
  ###oooooo###.
  ..########...
]]

local STAR = [[
  ....#....
  ...#o#...
  ####o####
  #ooooooo#
  .#ooooo#.
  ..#ooo#..
  .#oo#oo#.
  .###.###.
]]

---@param pixels string
---@param rim moonbox.Color
---@param scale? number
---@return moonbox.SpriteFields
local function glowing(pixels, rim, scale)
  return { pixels = pixels, scale = scale, origin = "center", palette = { ["#"] = rim, o = "#ffffff" } }
end

bullet "petal" { z = 3, sprite = glowing(ORB, "#ff4f9a"), hitboxes = { circle(0, 0, 3.5) } }

bullet "dart" {
  z = 3,
  sprite = glowing(NEEDLE, "#ff9e4f"),
  hitboxes = { capsule(-3, 0, 3, 0, 2) },
  motion = { face = true },
}

-- It stops, takes aim, and flies on.
bullet "needle" {
  extends = "dart",
  sprite = glowing(NEEDLE, "#38c8ff"),
  timeline = {
    wait(45),
    set { motion = { speed = 0 } },
    wait(range(20, 50)),
    aim("player", { speed = 0, direction = range(-12, 12) }),
    wait(20),
    set { motion = { speed = 2.4 } },
  },
}

bullet "shard" { z = 3, sprite = glowing(STAR, "#ffd21e"), hitboxes = { circle(0, 0, 3) }, motion = { spin = 6 } }

-- It slows down, and splits.
bullet "star" {
  z = 4,
  sprite = glowing(STAR, "#ffd21e", 2),
  hitboxes = { circle(0, 0, 6) },
  motion = { drag = 0.025, spin = 3 },
  timeline = {
    wait(range(60, 90)),
    fire("shard", { count = 10, spread = 360, direction = range(0, 36), speed = 1.1 }),
    vanish(),
  },
}

-- A laser that curls outward. All of its ribbon hits.
bullet "witch_lash" {
  z = 3,
  color = "#e06bff",
  blend = "add",
  hitboxes = { circle(0, 0, 2.5) },
  trail = { ticks = 36, width = 4 },
  motion = { speed = 2.4 },
  timeline = tween({ motion = { turn = 0 } }, 120),
}

---@param turn number
---@return moonbox.Step
local function lashes(turn)
  return fire("witch_lash", { count = 4, spread = 360, direction = range(0, 90), motion = { turn = turn } })
end

-- The witch -------------------------------------------------------------------------------------------

entity "sparkle" {
  z = 1,
  color = "#7dffb0",
  blend = "add",
  lifetime = 20,
  hitboxes = { box(-1, -1, 2, 2) },
  motion = { drag = 0.08 },
}

---@param world moonbox.World
local function clear_bullets(world)
  for each in world:each("bullet") do
    world:spawn("sparkle", { x = each.x, y = each.y, vy = -1 })
    each:remove()
  end
end

---The steps with which a phase opens.
---@param phases_left integer
---@return moonbox.Steps
local function gather(phases_left)
  return {
    function(_, world)
      clear_bullets(world)
      world:play("spell")
    end,
    set { hp = phases_left * PHASE_HP, is_guarded = true },
    move_to(320, 80, 70, "out"),
    set { is_guarded = false },
  }
end

---A step that waits until only so many phases' worth of her strength is left.
---@param phases_left integer
---@return moonbox.Step
local function until_down_to(phases_left)
  return wait_until(function(self)
    return self.hp <= phases_left * PHASE_HP
  end)
end

enemy "witch" {
  x = 320,
  y = -30,
  z = 2,
  hp = 3 * PHASE_HP,
  edges = "none",
  sprite = {
    scale = 2,
    origin = "center",
    palette = {
      h = "#8f5bff",
      d = "#4a2a99",
      y = "#ffd21e",
      s = "#ffe0c0",
      e = "#2a1040",
      r = "#ff6a3d",
      b = "#b9803c",
    },
    pixels = [[
      ...........hh........
      ..........hhh........
      .........hhhd........
      ........hhhhd........
      ........yyyyy........
      .....hhhhhhhhhdd.....
      .......rsssssr.......
      .......rsesesr.......
      ......rrsssssrr......
      ......r.hhhhh.r......
      .......hhhyhhd.......
      yy....shhhhhhds......
      yyybbbbhhhhhddbbbbbbb
      yy....hhhhhhddd......
      .....hhhhhhhdddd.....
      ........s...s........
    ]],
  },
  hitboxes = { circle(0, 2, 14), box(-21, 6, 42, 6) },
  state = { is_guarded = true },

  timeline = {
    phase("petals", {
      gather(3),
      race {
        wait(PHASE_TICKS),
        until_down_to(2),
        loop { fire("petal", { count = 30, spread = 360, direction = range(0, 12), speed = 1.2 }), wait(36) },
        loop { wait(70), loop(3, { fire("dart", { aim = "player", speed = 2.6 }), wait(7) }) },
        loop { wait(110), lashes(2), wait(110), lashes(-2) },
        loop { wait(120), move_to(range(200, 440), range(60, 100), 90, "in_out") },
      },
    }),
    phase("needles", {
      gather(2),
      race {
        wait(PHASE_TICKS),
        until_down_to(1),
        loop {
          fire("needle", { count = 20, spread = 360, direction = range(0, 18), speed = 2.2 }),
          wait(20),
          fire("needle", { count = 12, spread = 360, direction = range(0, 30), speed = 1.2 }),
          wait(50),
          move_to(range(180, 460), range(70, 110), 50, "in_out"),
        },
        loop { wait(90), fire("petal", { count = 22, spread = 360, direction = range(0, 16), speed = 0.8 }) },
      },
    }),
    phase("starfall", {
      gather(1),
      race {
        wait(2 * PHASE_TICKS),
        loop {
          fire("star", { count = 5, spread = 160, direction = range(75, 105), speed = range(3.0, 4.5) }),
          wait(80),
        },
        loop { wait(150), fire("needle", { count = 10, spread = 360, speed = 1.6 }) },
        loop { move_to(range(160, 480), range(55, 85), 110, "in_out"), wait(40) },
      },
    }),
    move_to(320, -40, 60, "in"),
    vanish(),
  },

  on_death = function(self, world)
    clear_bullets(world)
    self:fire("sparkle", { count = 60, spread = 360, speed = 9, lifetime = 50 })
    world.witch_points = world.witch_points + 5000
    world:play("bomb")
  end,

  -- Beaten or not, she leaves the sky to the storm.
  on_remove = function(_, world)
    world:spawn("eye")
  end,

  on_draw = function(self, world, draw)
    local width = world.width - 12
    draw:rect(6, 17, width, 3, { color = "#2a2050" })
    draw:rect(6, 17, width * math.max(self.hp, 0) / (3 * PHASE_HP), 3, { color = "#c79bff" })
    draw:text((self.phase or ""):upper(), world.width - 6, 23, { align = "right", color = "#c79bff" })
    for ring = 1, 4 do
      draw:circle(self.x, self.y, 14 + 6 * ring, { color = "#8f5bff14", blend = "add", z = 1 })
    end
    if self.age > 20 and self.age < 200 then
      local line = "“A moth, at this hour? Then let’s see you dance.”"
      draw:text(line, 16, 48, { wrap = 130, color = "#e9d8ff", alpha = (200 - self.age) / 30 })
    end
    if self.is_guarded then
      draw:circle(self.x, self.y, 26, { color = "#c79bff", fill = false, alpha = 0.6 })
    end
  end,
}

-- The moth's shot, graze and bomb ---------------------------------------------------------------------

-- Dim and green, so that it is never taken for one of hers.
entity "dust" { layer = "shot", color = "#7dffb0", alpha = 0.45, vy = -9, hitboxes = { box(-1, -5, 2, 10) } }

collide("shot", "witch", {
  on_hit = function(dust, witch, world)
    dust:remove()
    if not witch.is_guarded then
      witch.hp = witch.hp - 1
      witch:flash("#e9d8ff", 1)
      world.witch_points = world.witch_points + 1
    end
  end,
})

-- The reach within which a bullet grazes.
entity "halo" { visible = false, edges = "none", hitboxes = { circle(0, 0, 11) } }

collide("halo", "bullet", {
  on_hit = function(halo, _, world, contact)
    if contact.began then
      world.grazes = world.grazes + 1
      world.witch_points = world.witch_points + GRAZE_POINTS
      halo:fire("sparkle", { direction = math.random(360), speed = 2.5 })
      world:play("graze")
    end
  end,
})

entity "blast" {
  lifetime = 40,
  edges = "none",
  on_draw = function(self, _, draw)
    local alpha = 1 - self.age / 40
    draw:circle(self.x, self.y, 14 * self.age, { color = "#7dffb0", fill = false, width = 5, alpha = alpha })
  end,
}

patch "moth" {
  on_spawn = function(self, world)
    world:spawn("halo"):attach(self, 0, 0)
  end,

  on_tick = function(self, world)
    if world:held("shoot") and world.tick % 5 == 0 then
      self:fire("dust", { y = -6, count = 3, spread = world:held("slow") and 3 or 12 })
      world:play("zap")
    end
    if world:pressed("bomb") and world.bombs > 0 then
      world.bombs = world.bombs - 1
      self.safe = 120
      clear_bullets(world)
      world:spawn("blast", { x = self.x, y = self.y })
      world:play("bomb")
    end
  end,
}

patch "game" {
  layers = { "shot" },
  actions = { shoot = { "z", "j", "pad_b" }, bomb = { "x", "k", "pad_x" } },
  state = { bombs = 3, grazes = 0, witch_points = 0 },
  check = { ticks = 3000, ignore = { "score", "grazes", "witch_points", "sparkle" } },

  on_start = function(world)
    world:first("eye"):remove()
    world:spawn("witch")
  end,

  -- The game has just set the score from the time.
  on_tick = function(world)
    world.score = world.score + world.witch_points
  end,

  on_draw = function(world, draw)
    draw:text(("BOMBS %d   GRAZES %d"):format(world.bombs, world.grazes), 6, 23, { color = "#7dffb0" })
  end,
}
