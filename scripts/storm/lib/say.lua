local SHOWN_TICKS = 210

---A line of dialogue at the side, where it hides no bullet near the moth. It is typed out, and then fades.
---@param draw moonbox.Draw
---@param speaker string
---@param line string
---@param ticks integer Since it began.
return function(draw, speaker, line, ticks)
  if ticks < 0 or ticks >= SHOWN_TICKS then
    return
  end
  local alpha = math.min((SHOWN_TICKS - ticks) / 30, 1)
  local _, height = draw:measure(line, { wrap = 240, scale = 2 })
  local typed = line:sub(1, (utf8.offset(line, math.min(ticks, utf8.len(line) or 0) + 1) or 1) - 1)
  draw:rect(10, 44, 252, height + 34, { space = "screen", color = "#1a1438", alpha = 0.85 * alpha })
  draw:text(speaker, 16, 49, { space = "screen", scale = 2, color = "#c79bff", alpha = alpha })
  draw:text(typed, 16, 72, { space = "screen", wrap = 240, scale = 2, alpha = alpha })
end
