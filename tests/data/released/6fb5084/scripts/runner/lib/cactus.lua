-- What both kinds of cactus share: a group of one to three is one entity.
local cactus = {}

local POSES = { "one", "two", "three" }

---Declares a sprite for each size of group, and gives those of the larger ones by pose.
---@param name string
---@return table<string, string>
function cactus.sprites(name)
  for size = 1, #POSES do
    sprite(name .. "_" .. size) { image = name .. "_" .. size .. ".png" }
  end
  return { two = name .. "_2", three = name .. "_3" }
end

---Takes the picture and the hitboxes of its `size`.
---@param self moonbox.Entity
function cactus.grow(self)
  self.pose = POSES[self.size] or error("a cactus has `size` 1, 2 or 3")
end

return cactus
