-- moonbox test breakout
test("at any speed the ball never passes through a brick, sticks in one or leaves by a wall", function(t)
  local world = t.world
  world.lives = 1e6
  for _, speed in ipairs { 2, 7, 23, 90, 400 } do
    for direction = -170, -10, 8 do
      world:first("ball"):remove()
      local velocity = { speed = speed, direction = direction }
      local ball = world:spawn("ball", { x = 160, y = 120, motion = velocity })
      for _ = 1, 150 do
        local x, y = ball.x, ball.y
        t:step()
        if not ball.alive then
          break
        end
        assert(not world:raycast(x, y, ball.x, ball.y, "solid"), "passed through")
        assert(#world:query(circle(ball.x, ball.y, 2.99), "solid") == 0, "stuck")
        assert(ball.x > 8 and ball.x < 312 and ball.y > 16, "left by a wall")
      end
    end
  end
  assert(world.score > 1000)
end)

test("three lost balls end the game", function(t)
  for _ = 1, 3 do
    assert(not t.world.over)
    local ball = t.world:first("ball")
    ball:detach()
    ball.x, ball.vy = 20, 5
    t:step(10)
  end
  assert(t.world.over)
end)

test("the paddle follows the pointer, until a key takes over", function(t)
  local paddle = t.world:first("paddle")
  t:point(61, 90)
  t:step(40)
  assert(paddle.x == 61)
  t:press("right")
  t:step(10)
  t:release("right")
  t:step(10)
  assert(paddle.x == 101)
end)
