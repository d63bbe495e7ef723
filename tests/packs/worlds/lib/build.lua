-- Puts rows of tiles into the room, from its top left.
return function(world, rows)
  for row, text in ipairs(rows) do
    for column = 1, #text do
      local key = text:sub(column, column)
      world:set_tile(16 * column - 8, 16 * row - 8, key ~= "." and key)
    end
  end
end
