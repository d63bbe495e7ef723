-- Just under the limit on declared values.
local list = {}
for i = 1, 999000 do list[i] = i end
game { state = { list = list } }
