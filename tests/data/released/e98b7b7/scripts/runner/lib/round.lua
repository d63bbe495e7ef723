---To the nearest whole number, halves going up.
---@param value number
---@return integer
return function(value)
  return math.floor(value + 0.5)
end
