-- Runs one of a pack's tests as a coroutine, with the `t` that it is given.

---@class moonbox.Prelude
local prelude = ...
local native = prelude.native
local fail = native.fail

---@type thread
local running

---@param body function
---@param world userdata
function prelude.begin_test(body, world)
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
  setmetatable(t, {
    __index = function(_, key)
      native.unknown("t", key, t)
    end,
  })
  running = coroutine.create(function()
    native.watch_coroutine()
    return (xpcall(body, native.catch, t))
  end)
end

-- The ticks that the test asks for, or whether it passed.
---@return integer|boolean
function prelude.resume_test()
  local resumed, result = coroutine.resume(running)
  return resumed and result
end
