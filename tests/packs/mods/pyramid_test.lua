test("the second wall is the pyramid, and a white brick frees a ball that costs no life", function(t)
  local world = t.world
  for brick in world:each("brick") do
    brick:remove()
  end
  t:step(2)
  assert(world.level == 2 and world:count("brick") == 30)

  local white
  for brick in world:each("brick") do
    white = brick.color == "#ffffff" and brick or white
  end
  world:spawn("ball", { x = white.x + 12, y = white.y + 14, vy = -2 })
  t:step(5)
  assert(world:count("ball") == 3)

  local spare
  for ball in world:each("ball") do
    spare = ball
  end
  local lives = world.lives
  spare:teleport(160, 400)
  t:step(2)
  assert(not spare.alive and world.lives == lives)
end)
