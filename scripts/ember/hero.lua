-- The hero, and the sword.
local SPEED = 1.3
local SAFE_TICKS = 70
local REACH = 13

---@param hero moonbox.Entity
---@param x number
---@param y number
local function face(hero, x, y)
  if math.abs(x) >= math.abs(y) then
    hero.facing, hero.aim = "side", x < 0 and 180 or 0
  else
    hero.facing, hero.aim = y < 0 and "up" or "down", y < 0 and 270 or 90
  end
  hero.flip_x = hero.aim == 180
end

---Talks to what is in front of the hero, or else swings.
---@param hero moonbox.Entity
---@param world moonbox.World
local function use(hero, world)
  local radians = math.rad(hero.aim)
  local ahead = circle(hero.x + REACH * math.cos(radians), hero.y + REACH * math.sin(radians), 6)
  for _, thing in ipairs(world:query(ahead, "solid")) do
    if thing.talk then
      thing.talk(thing, world)
      return
    end
  end
  if world.saved.sword then
    hero:play("swing_" .. hero.facing)
    world:spawn("sword", { angle = hero.aim }):attach(hero, 0, -3)
    world:play("swing")
  end
end

player "hero" {
  sprite = "hero",
  pose = "stand_down",
  hitboxes = { circle(0, -1, 4.5, { tag = "feet" }), box(-4, -9, 8, 11, { tag = "hurt" }) },
  light = { radius = 30, color = "#ffd9a0", shadows = "solid" },
  edges = "clamp",
  accept = { "missed-hit", "phantom-hit" },
  state = { facing = "down", aim = 90, safe_until = 0, is_held = false },
  on_tick = function(self, world)
    self.alpha = self.age < self.safe_until and self.age % 8 < 4 and 0.4 or 1
    if self.is_held then
      return
    end
    self.vx, self.vy = 0, 0
    if self.pose:find("swing") and not self.animation_done then
      return
    end
    local x, y = world:axis("move")
    if x ~= 0 or y ~= 0 then
      face(self, x, y)
    end
    self.pose = ((x ~= 0 or y ~= 0) and "walk_" or "stand_") .. self.facing
    self.vx, self.vy = x * SPEED, y * SPEED
    if world:pressed("use") then
      use(self, world)
    end
  end,
}

entity "sword" {
  sprite = {
    image = "slash.png",
    frame = { 26, 40 },
    origin = { 2, 20 },
    animations = { default = { frames = { 1, 2, 3 }, ticks = 3, loop = false } },
  },
  hitboxes = { polygon({ 2, -8, 10, -17, 18, -9, 20, 0, 18, 9, 10, 17, 2, 8 }, { tag = "hit" }) },
  z = 1,
  damage = 1,
  pierce = true,
  lifetime = 9,
  accept = { "missed-hit", "phantom-hit" },
}

---@param attacker moonbox.Entity
---@param hero moonbox.Entity
---@param world moonbox.World
local function hurt(attacker, hero, world)
  if hero.age < hero.safe_until or hero.is_held then
    return
  end
  hero.safe_until = hero.age + SAFE_TICKS
  world.health = world.health - 1
  world:play("ouch")
  world.camera:shake(3, 12)
  world:freeze(5)
  if world.health <= 0 then
    world:game_over()
  end
  local away = math.atan(hero.y - attacker.y, hero.x - attacker.x)
  hero.vx, hero.vy, hero.is_held = 2.5 * math.cos(away), 2.5 * math.sin(away), true
  hero:after(7, function()
    hero.is_held = false
  end)
end

collide("hero", "solid", { respond = "slide", max_slope = 0, tags = { "feet", false } })
collide("enemy", "hero", { tags = { "hurt", "hurt" }, on_hit = hurt })
collide("bullet", "hero", { tags = { false, "hurt" }, on_hit = hurt })
