-- The rest of the standard library: what is taken from Lua's own, and `print` and `xpcall`.

---@type moonbox.Prelude
local prelude = ...
local api = prelude.api
local libraries = prelude.libraries
local native = prelude.native
local need = prelude.need
local pick = prelude.pick

pick(_G, "_VERSION assert error getmetatable ipairs pcall rawequal rawget rawlen rawset select setmetatable", api)
pick(_G, "tonumber tostring type", api)

---@param ... any
function api.print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    parts[i] = tostring(parts[i])
  end
  native.print(table.concat(parts, "\t"))
end

-- Lua runs a real handler with hooks off, so this one runs after the error has been caught.
---@param body function
---@param handler function
---@param ... any
---@return boolean, any ...
function api.xpcall(body, handler, ...)
  need(handler, "function", 2, "xpcall")
  local results = table.pack(pcall(body, ...))
  if results[1] then
    return table.unpack(results, 1, results.n)
  end
  return false, select(2, pcall(handler, results[2]))
end

libraries.math = pick(math, "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger", {})
pick(math, "type ult", libraries.math)
pick(native, "acos asin atan cos exp log random sin tan", libraries.math)

libraries.string = pick(string, "byte char find format gmatch gsub len lower match rep reverse sub upper", {})
pick(string, "pack packsize unpack", libraries.string)

libraries.utf8 = pick(utf8, "char charpattern codepoint codes len offset", {})
