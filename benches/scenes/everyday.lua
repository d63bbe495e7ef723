-- 10,000 entities that each run one everyday callback. peers/everyday.lua runs this very file in LuaJIT.
local JOB = "weave"
local SIZE = 2048
local SIGHT = 300
local GRAVITY = 0.2

local function distance(x1, y1, x2, y2)
  local dx, dy = x2 - x1, y2 - y1
  return math.sqrt(dx * dx + dy * dy)
end

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

local jobs = {}

function jobs.weave(self)
  self.t = self.t + 1
  self.vy = math.sin(self.t * 0.1) * 2
  if self.x < 100 then
    self.vx = 1
  elseif self.x > SIZE - 100 then
    self.vx = -1
  end
end

function jobs.circle(self)
  self.t = self.t + 1
  local angle = self.t * 0.05
  self.x = self.home_x + math.cos(angle) * 40
  self.y = self.home_y + math.sin(angle) * 40
end

function jobs.flee(self, world)
  local hero = world:first("hero")
  local dx, dy = self.x - hero.x, self.y - hero.y
  local length = math.sqrt(dx * dx + dy * dy)
  if length > 0 and length < 2 * SIGHT then
    self.vx = dx / length * 2
    self.vy = dy / length * 2
  else
    self.vx = self.vx * 0.98
    self.vy = self.vy * 0.98
  end
end

function jobs.guard(self, world)
  local hero = world:first("hero")
  local gap = distance(self.x, self.y, hero.x, hero.y)
  if self.mode == "patrol" then
    if math.abs(self.x - self.home_x) > 50 then
      self.vx = self.x > self.home_x and -1 or 1
    end
    self.vy = 0
    if gap < SIGHT then
      self.mode = "chase"
    end
  else
    self.vx = clamp(hero.x - self.x, -1.5, 1.5)
    self.vy = clamp(hero.y - self.y, -1.5, 1.5)
    if gap > 1.2 * SIGHT then
      self.mode = "patrol"
    end
  end
end

-- About one turn in 500 takes the branch that only Lua can.
function jobs.bounce(self, world)
  self.t = self.t + 1
  self.vy = self.vy + GRAVITY
  if self.y > SIZE and self.vy > 0 then
    self.vy = -self.vy * 0.9
  end
  if self.t % 500 == 0 then
    world.score = world.score + 1
  end
end

function jobs.wander(self)
  self.vx = clamp(self.vx + math.random() - 0.5, -2, 2)
  self.vy = clamp(self.vy + math.random() - 0.5, -2, 2)
end

function jobs.home(self, world)
  local hero = world:first("hero")
  local wanted = math.deg(math.atan(hero.y - self.y, hero.x - self.x))
  local turn = (wanted - self.angle + 540) % 360 - 180
  self.angle = (self.angle + clamp(turn, -3, 3)) % 360
  self.vx = math.cos(math.rad(self.angle)) * 2
  self.vy = math.sin(math.rad(self.angle)) * 2
end

local WELLS = { { x = 300, y = 400 }, { x = 1700, y = 300 }, { x = 900, y = 1100 }, { x = 500, y = 1800 } }

function jobs.loop(self)
  for _, well in ipairs(WELLS) do
    local dx, dy = well.x - self.x, well.y - self.y
    local pull = 20 / (dx * dx + dy * dy + 900)
    self.vx, self.vy = self.vx + dx * pull, self.vy + dy * pull
  end
end

function jobs.look(self, world)
  if world:raycast(self.x, self.y, self.x + 20 * self.vx, self.y + 20 * self.vy, "solid") then
    self.vx, self.vy = -self.vy, self.vx
  end
end

function jobs.fire(self)
  self.t = self.t + 1
  if self.t % 4 > 0 then
    self:fire("spark", { direction = self.t * 7, speed = 2 })
  end
end

if JOB == "look" then
  local rows = {}
  for row = 1, SIZE / 16 do
    rows[row] = (row % 5 == 0 and "..##...." or "........"):rep(SIZE / 128)
  end
  tilemap "walls" { rows = rows, legend = { ["#"] = { solid = true } } }
end

bullet "spark" { edges = "none", lifetime = 3 }
enemy "dot" { edges = "none", state = { t = 0, home_x = 0, home_y = 0, mode = "patrol" }, on_tick = jobs[JOB] }
player "hero" { edges = "none" }

game {
  size = { SIZE, SIZE },
  map = JOB == "look" and "walls",
  on_start = function(world)
    world:spawn("hero", { x = 500, y = 600, vx = 3, vy = 2 })
    local seed = 1
    local function draw()
      seed = seed * 16807 % 2147483647
      return seed / 2147483647
    end
    for _ = 1, 10000 do
      local x, y = draw() * SIZE, draw() * SIZE
      local vx, vy = draw() * 4 - 2, draw() * 4 - 2
      local t = math.floor(draw() * 1000)
      world:spawn("dot", { x = x, y = y, vx = vx, vy = vy, home_x = x, home_y = y, t = t })
    end
  end,
}
