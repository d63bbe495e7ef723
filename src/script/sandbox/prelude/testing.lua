-- The `t` that each of a pack's tests is given. The test runs as a coroutine, and yields to ask for ticks.

---@class moonbox.Prelude
local prelude = ...
local native = prelude.native
local fail = native.fail

---@param world userdata
---@return table
function prelude.tester(world)
  ---@type table<string, any>
  local t = { world = world }
  ---@param name string
  ---@param act function
  local function method(name, act)
    t[name] = function(self, ...)
      if self ~= t then
        fail(("`%s` is a method, and is called with a colon"):format(name), ("write t:%s(...)"):format(name))
      end
      act(...)
    end
  end
  method("step", function(ticks)
    coroutine.yield(native.ticks(ticks or 1))
  end)
  method("press", function(action, player)
    native.hold(true, action, player)
  end)
  method("release", function(action, player)
    native.hold(false, action, player)
  end)
  method("point", function(x, y)
    native.point(x, y)
  end)
  method("tilt", function(axis, x, y, player)
    native.tilt(axis, x, y, player)
  end)
  return setmetatable(t, {
    __index = function(_, key)
      native.unknown("t", key, t)
    end,
  })
end
