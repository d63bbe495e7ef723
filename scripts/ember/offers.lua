-- What Ember offers a mod: local ember = require "ember:offers"
local dialogue = require "lib.dialogue"
local room = require "lib.room"

local offers = { dialogue = dialogue, room = room.declare, on = room.on }

---@class ember.Door
---@field to string What `room` gave.
---@field x number
---@field y number
---@field back number[] Where the hero stands who comes back through it.

---Puts a door into a room that is there already.
---@param name string
---@param door ember.Door
function offers.add_door(name, door)
  patch("scene:" .. name) {
    on_enter = function(world)
      world:spawn("door", { to = door.to, x = door.x, y = door.y, transition = "fade" })
      if world.saved.from == door.to then
        world:first("hero"):teleport(door.back[1], door.back[2])
      end
    end,
  }
end

return offers
