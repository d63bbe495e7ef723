-- One job on ordinary tables in each tick. peers/everyday.lua runs this very file in Lua 5.4.
local JOB = "walk"

local list, set, small = {}, {}, { x = 1, y = 2, hp = 3, name = "imp" }
for i = 1, 2000 do
  set["key" .. i] = i
end

local jobs = {}

function jobs.walk()
  local sum = 0
  for _ = 1, 10 do
    for _, value in pairs(set) do
      sum = sum + value
    end
  end
  return sum
end

function jobs.walk_small()
  local count = 0
  for _ = 1, 5000 do
    for _ in pairs(small) do
      count = count + 1
    end
  end
  return count
end

function jobs.walk_new()
  local sum = 0
  for i = 1, 2000 do
    for _, value in pairs { x = i, y = 2, hp = 3, speed = 4 } do
      sum = sum + value
    end
  end
  return sum
end

function jobs.first_key()
  local count = 0
  for _ = 1, 5000 do
    for _ in pairs(set) do -- luacheck: ignore 512
      count = count + 1
      break
    end
  end
  return count
end

function jobs.stack()
  for i = 1, 5000 do
    table.insert(list, i)
  end
  local sum = 0
  for _ = 1, 5000 do
    sum = sum + table.remove(list)
  end
  return sum
end

function jobs.queue()
  for i = 1, 200 do
    table.insert(list, 1, i)
  end
  local sum = 0
  for _ = 1, 200 do
    sum = sum + table.remove(list, 1)
  end
  return sum
end

enemy "dot" {
  edges = "none",
  on_tick = function(self)
    self.x = jobs[JOB]()
  end,
}
player "hero" {}

game {
  on_start = function(world)
    world:spawn("dot", { x = 0, y = 0, vx = 0, vy = 0 })
  end,
}
