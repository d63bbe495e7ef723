---Removes an obstacle once its picture has left. The engine's own rule goes by the outer box, which is
---a pixel smaller, and that pixel can decide on which tick the next obstacle comes.
---@param self moonbox.Entity
return function(self)
  if self.x + self.width <= 0 then
    self:remove()
  end
end
