-- 10,000 calls of one method of `draw` in each frame. peers/love_calls makes the same ones.
local JOB = "rect"
local COLORS = { "#ff8000", "#40a0ff", "#80ff80" }

sprite "dot" { pixels = { ("########\n"):rep(8), ("#.#.#.#.\n"):rep(8) } }

local jobs = {}

function jobs.sprite(draw, i, x, y)
  draw:sprite("dot", x, y, { color = COLORS[i % 3 + 1], frame = i % 2 + 1, angle = i })
end

function jobs.rect(draw, i, x, y)
  draw:rect(x, y, 8, 6, { color = COLORS[i % 3 + 1], alpha = 0.5 })
end

function jobs.circle(draw, i, x, y)
  draw:circle(x, y, 6, { color = COLORS[i % 3 + 1], alpha = 0.5 })
end

function jobs.text(draw, i, x, y)
  draw:text("Score 120", x, y, { color = COLORS[i % 3 + 1], align = "center" })
end

game {
  size = { 640, 360 },
  on_draw = function(_, draw)
    local job = jobs[JOB]
    for i = 1, 10000 do
      job(draw, i, i * 7 % 640, i * 13 % 360)
    end
  end,
}
