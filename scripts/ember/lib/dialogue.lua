-- Talk as plain Lua. The game stands still while it lasts:
--
--   dialogue.run(world, function()
--     dialogue.say(world, "Elder", "The fire is out.")
--     if dialogue.ask(world, "Elder", "Will you go?", { "Yes", "No" }) == 1 then ... end
--   end)
--
-- To copy it, give your game an action `use`, a sprite "panel", a sound "letter" and `saved.text_speed`.
local dialogue = {}

local MOST_ANSWERS = 3
local box = { speaker = "", text = "", letters = 0, answers = {}, chosen = 1 }

---@param world moonbox.World
---@param script fun() It may wait, and call `say` and `ask`.
function dialogue.run(world, script)
  world:push("dialogue", { with = script })
end

---Shows a text letter by letter. A press shows the rest.
---@param world moonbox.World
---@param speaker string
---@param text string
local function spell_out(world, speaker, text)
  box.speaker, box.text, box.letters = speaker, text, 0
  while box.letters < #text do
    world:play("letter", { pitch = 1 + box.letters % 3 / 8 })
    for _ = 1, 4 do
      wait(1)
      box.letters = world:pressed("use") and #text or box.letters + world.saved.text_speed / 2
    end
  end
end

---@param world moonbox.World
---@param speaker string
---@param text string
function dialogue.say(world, speaker, text)
  spell_out(world, speaker, text)
  repeat
    wait(1)
  until world:pressed("use")
end

---@param world moonbox.World
---@param speaker string
---@param text string
---@param answers string[] Up to three.
---@return integer # The place of the one that is chosen.
function dialogue.ask(world, speaker, text, answers)
  spell_out(world, speaker, text)
  box.answers = answers
  world:push("answers")
  wait(1)
  return box.chosen
end

scene "dialogue" {
  on_enter = function(world, script)
    world:start(function()
      script()
      world:pop()
    end)
  end,
  on_draw = function(world, draw)
    local top = world.height - 52
    draw:panel("panel", 8, top, world.width - 16, 46)
    draw:text(box.speaker, 16, top - 4, { color = "gold", outline = "#2a1c2e" })
    draw:text(box.text, 16, top + 9, { wrap = world.width - 32, reveal = box.letters, spacing = 1, color = "cornsilk" })
    if box.letters >= #box.text and world.scene == "dialogue" then
      local y = top + 38 + world.tick // 20 % 2
      draw:polygon({ world.width - 22, y, world.width - 15, y, world.width - 18.5, y + 4 }, { color = "gold" })
    end
  end,
}

local menu = { x = 232, y = 92 }
for place = 1, MOST_ANSWERS do
  menu[place] = {
    function()
      return box.answers[place]
    end,
    function(world)
      box.chosen = place
      world:pop()
    end,
    when = function()
      return box.answers[place]
    end,
  }
end

scene "answers" {
  menu = menu,
  on_draw = function(_, draw)
    draw:panel("panel", menu.x, menu.y - 6, 160, 13 * #box.answers + 12, { align = "center" })
  end,
}

return dialogue
