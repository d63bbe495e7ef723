---Large, centred text with a shadow.
---@param draw moonbox.Draw
---@param text string
---@param y number
---@param look { scale: number, color?: moonbox.Color, alpha?: number }
return function(draw, text, y, look)
  draw:text(text, 161, y + 1, { align = "center", scale = look.scale, color = "#14101f", alpha = look.alpha })
  draw:text(text, 160, y, { align = "center", scale = look.scale, color = look.color, alpha = look.alpha })
end
