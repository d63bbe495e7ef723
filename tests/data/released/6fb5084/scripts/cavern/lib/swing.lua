---The fields of a type that goes to and fro: `dx` and `dy` from where it starts and back, once in `period` ticks.
---@param fields moonbox.EntityFields
---@param period integer
---@return moonbox.EntityFields
return function(fields, period)
  fields.edges = "none"
  fields.state = { dx = 0, dy = 0, period = period, start_x = 0, start_y = 0 }
  ---@param self moonbox.Entity
  fields.on_spawn = function(self)
    self.start_x, self.start_y = self.x, self.y
  end
  ---@param self moonbox.Entity
  fields.on_tick = function(self)
    local share = (1 - math.cos(2 * math.pi * self.age / self.period)) / 2
    self.x, self.y = self.start_x + self.dx * share, self.start_y + self.dy * share
  end
  return fields
end
