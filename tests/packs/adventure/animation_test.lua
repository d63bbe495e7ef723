entity "puppet" {
  sprite = {
    pixels = { "#", "#", "#" },
    animations = { walk = { frames = { 1, 2 }, ticks = 2 }, swing = { frames = { 2, 3 }, ticks = 2, loop = false } },
  },
}

local function watch(t, puppet, ticks)
  local seen = ""
  for _ = 1, ticks do
    seen = seen .. puppet.frame .. (puppet.animation_done and "!" or "")
    t:step()
  end
  return seen
end

test("an animation is done once its last frame has had its time, and `play` starts it again", function(t)
  local puppet = t.world:spawn("puppet")
  t:step(3)
  puppet:play("swing")
  assert(watch(t, puppet, 6) == "22333!3!")
  puppet.pose = "swing"
  assert(watch(t, puppet, 1) == "3!")
  puppet:play("swing")
  assert(watch(t, puppet, 3) == "223")
end)

test("one that loops is never done", function(t)
  assert(watch(t, t.world:spawn("puppet", { pose = "walk" }), 7) == "1122112")
end)
