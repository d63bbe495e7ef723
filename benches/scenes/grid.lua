-- A small jumping game, with a grid in its state. One cell is read in each tick and frame, and one changes each second.
local SIDE = 200

player "hero" {
  x = 20,
  y = 100,
  hitboxes = { box(0, 0, 8, 8) },
  on_tick = function(self, world)
    if world:pressed("jump") and self.y >= 100 then
      self.vy = -4
    end
    self.vy = self.vy + 0.2
    if self.y + self.vy > 100 then
      self.y, self.vy = 100, 0
    end
  end,
}
obstacle "rock" { vx = -2, y = 100, hitboxes = { box(0, 0, 8, 8) }, spawn = { x = 320 } }
spawner "rocks" { layer = "obstacle", every = 90 }
collide("player", "obstacle", {
  on_hit = function(_, _, world)
    if world.is_deadly then
      world:game_over()
    end
  end,
})

game {
  actions = { jump = "space" },
  check = { ticks = 1800 },
  state = { map = {}, is_deadly = false },
  on_start = function(world)
    world:spawn("hero")
    for y = 1, SIDE do
      local row = {}
      for x = 1, SIDE do
        row[x] = 0
      end
      world.map[y] = row
    end
  end,
  on_tick = function(world)
    local row = world.map[world.tick % SIDE + 1]
    world.score = world.score + row[1]
    if world.tick % 60 == 0 then
      row[SIDE] = world.tick
    end
  end,
  on_draw = function(world, draw)
    draw:text(world.map[1][1], 1, 1)
  end,
}
