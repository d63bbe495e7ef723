local util = require "util"
local same, note = util.same, util.note

entity "base" { hp = 1, state = { a = 1, deep = { b = 2, c = 3 } }, lifetime = 9, on_spawn = note("base") }
patch "base" { hp = 2, state = { deep = { b = 20 } }, on_spawn = note("patch") }
entity "heir" { extends = "base", lifetime = false, state = { a = 10 } }
entity "rebel" { extends = "base" }
patch "rebel" { on_spawn = replace(note("rebel")) }

test("patches and extends merge tables and chain callbacks", function(t)
  local heir = t.world:spawn("heir")
  assert(heir.hp == 2 and heir.a == 10 and heir.deep.b == 20 and heir.deep.c == 3 and heir.lifetime == nil)
  t.world:spawn("rebel")
  same(t.world.log, "base patch rebel ")
end)

local old, new = box(0, 0, 4, 4), box(10, 0, 4, 4)
local forms = {
  list = { old },
  poses = { default = { old } },
  frames = { frames = { { old } } },
  both = { default = { frames = { { old } } } },
}
-- What is laid over each form, and whether the old and the new place are solid then.
local changes = {
  { { new }, false, true },
  { { frames = { { new } } }, false, true },
  { { default = { new } }, false, true },
  { { default = { frames = { { new } } } }, false, true },
  { {}, false, false },
  { { open = { new } }, true, false },
  { { bounds = new }, false, false },
}
for form, hitboxes in pairs(forms) do
  entity("form_" .. form) { hitboxes = hitboxes }
  for number, change in ipairs(changes) do
    local patched, heir = "patched_" .. form .. number, "heir_" .. form .. number
    entity(patched) { hitboxes = hitboxes }
    patch(patched) { hitboxes = change[1] }
    entity(heir) { extends = "form_" .. form, hitboxes = change[1] }
    test(("hitboxes as %s take change %d"):format(form, number), function(t)
      for _, name in ipairs { patched, heir } do
        t.world:spawn(name)
        same(#t.world:query(point(2, 2), name) == 1, change[2])
        same(#t.world:query(point(12, 2), name) == 1, change[3])
      end
    end)
  end
end

entity "dart" { motion = { speed = 2, direction = 180, spin = 1 } }
entity "diver" { extends = "dart", vy = 7 }
entity "racer" { extends = "diver", vx = 0, motion = { speed = 9 } }

test("the later of a velocity and its speed and direction wins", function(t)
  local diver, racer = t.world:spawn("diver"), t.world:spawn("racer")
  assert(diver.vx == -2 and diver.vy == 7 and diver.motion.spin == 1 and racer.vx == 0 and racer.vy == 9)
end)
