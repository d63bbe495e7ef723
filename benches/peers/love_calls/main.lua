-- Makes the calls of scenes/draw_calls.lua, and prints the median milliseconds of a frame.
-- Usage: love love_calls FRAMES JOB
local COLORS = { { 1, 0.5, 0 }, { 0.25, 0.63, 1 }, { 0.5, 1, 0.5 } }
local graphics = love.graphics
local times, jobs = {}, {}
local frames, job, image, quads

---@param i integer
---@param alpha number
local function set_color(i, alpha)
  local color = COLORS[i % 3 + 1]
  graphics.setColor(color[1], color[2], color[3], alpha)
end

function jobs.sprite(i, x, y)
  set_color(i, 1)
  graphics.draw(image, quads[i % 2 + 1], x, y, math.rad(i))
end

function jobs.rect(i, x, y)
  set_color(i, 0.5)
  graphics.rectangle("fill", x, y, 8, 6)
end

function jobs.circle(i, x, y)
  set_color(i, 0.5)
  graphics.circle("fill", x, y, 6)
end

function jobs.text(i, x, y)
  set_color(i, 1)
  graphics.printf("Score 120", x - 100, y, 200, "center")
end

function love.load(arguments)
  frames, job = tonumber(arguments[1]), jobs[arguments[2]]
  love.window.setMode(1280, 720, { vsync = 0 })
  image = graphics.newImage(love.image.newImageData(16, 8))
  quads = { graphics.newQuad(0, 0, 8, 8, 16, 8), graphics.newQuad(8, 0, 8, 8, 16, 8) }
end

function love.draw()
  local started = love.timer.getTime()
  for i = 1, 10000 do
    job(i, i * 7 % 640, i * 13 % 360)
  end
  graphics.flushBatch()
  times[#times + 1] = (love.timer.getTime() - started) * 1000
  if #times == frames then
    table.sort(times)
    print("calls", times[math.ceil(frames / 2)], 0)
    love.event.quit()
  end
end
