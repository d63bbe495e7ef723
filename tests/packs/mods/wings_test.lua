local function ticks_in_the_air(t, presses)
  local dino = t.world:first("dino")
  local start = t.world.tick
  repeat
    local flown = t.world.tick - start
    if flown % 20 == 0 and flown // 20 < presses then
      t:press("jump")
    elseif flown % 20 == 19 then
      t:release("jump")
    end
    t:step()
  until dino.pose == "running"
  t:release("jump")
  t:step()
  return t.world.tick - start
end

test("a second press jumps again, and a third does not, in every flight", function(t)
  local once = ticks_in_the_air(t, 1)
  local twice = ticks_in_the_air(t, 2)
  assert(twice > once + 10)
  assert(math.abs(ticks_in_the_air(t, 3) - twice) <= 1)
end)
