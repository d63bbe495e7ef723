-- Jobs whose time should grow no faster than their size.
local SIZE = 2000
local JOB = "spawner"

entity "link" {
  edges = "none",
  state = { following = false },
  on_remove = function(self)
    if self.following then
      self.following:remove()
    end
  end,
}
entity "part" { edges = "none" }
entity "carrier" { edges = "none", vx = 1 }

local jobs = {}

-- It brings one in each tick, and none ever goes.
function jobs.spawner() end
if JOB == "spawner" then
  spawner "stream" { layer = "enemy", every = 1 }
  enemy "drop" { edges = "none", spawn = {} }
end

-- Each link takes the next one with it, and has a part attached.
function jobs.chain(world)
  ---@type moonbox.Entity|false
  local head = false
  for _ = 1, SIZE do
    head = world:spawn("link", { following = head })
    world:spawn("part"):attach(head, 1, 1)
  end
  if head then
    head:remove()
  end
end

function jobs.attachments(world)
  for _ = 1, world.tick == 1 and SIZE or 0 do
    local parent = world:spawn("carrier")
    for _ = 1, 4 do
      local part = world:spawn("part")
      part:attach(parent, 1, 1)
      parent = part
    end
  end
end

function jobs.next()
  local keys = {}
  for i = 1, SIZE do
    keys[i] = true
  end
  local key = next(keys)
  while key do
    keys[key] = nil
    key = next(keys)
  end
end

game { on_tick = jobs[JOB] }
