-- Builds and submits 100,000 sprites a frame through a SpriteBatch, and prints the median milliseconds.
-- Usage: love love_sprites FRAMES
local COUNT, SIZE = 100000, 2048
local bullets, times = {}, {}
local batch, canvas, frames

function love.load(arguments)
  frames = tonumber(arguments[1])
  love.window.setMode(1280, 720, { vsync = 0 })
  batch = love.graphics.newSpriteBatch(love.graphics.newImage(love.image.newImageData(4, 4)), COUNT, "stream")
  canvas = love.graphics.newCanvas(SIZE, SIZE)
  for i = 1, frames > 1 and COUNT or 0 do
    bullets[i] = { x = math.random() * SIZE, y = math.random() * SIZE }
  end
end

function love.draw()
  local started = love.timer.getTime()
  batch:clear()
  for i = 1, #bullets do
    local bullet = bullets[i]
    batch:add(bullet.x, bullet.y)
  end
  love.graphics.setCanvas(canvas)
  love.graphics.clear()
  love.graphics.draw(batch)
  love.graphics.setCanvas()
  love.graphics.draw(canvas, 0, 0, 0, 1280 / SIZE, 720 / SIZE)
  love.graphics.flushBatch()
  times[#times + 1] = (love.timer.getTime() - started) * 1000
  if #times == frames then
    table.sort(times)
    print("sprites", times[math.ceil(frames / 2)], 0)
    love.event.quit()
  end
end
