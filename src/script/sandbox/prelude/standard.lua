-- The rest of the standard library: what is taken from Lua's own, `print` and `pause`.

---@type moonbox.Prelude
local prelude = ...
local api = prelude.api
local libraries = prelude.libraries
local native = prelude.native
local pick = prelude.pick

pick(_G, "_VERSION assert error getmetatable ipairs pcall rawequal rawget rawlen rawset select setmetatable", api)
pick(_G, "next pairs tonumber tostring type xpcall", api)

---@param ... any
function api.print(...)
  local parts = table.pack(...)
  for i = 1, parts.n do
    parts[i] = native.as_lua(parts[i]) or tostring(parts[i])
  end
  native.print(table.concat(parts, "\t"))
end

api.pause = native.pause

libraries.coroutine = pick(coroutine, "close create isyieldable resume running status wrap yield", {})

libraries.math = pick(math, "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger", {})
pick(math, "type ult", libraries.math)
pick(native, "acos asin atan cos exp log random sin tan", libraries.math)

libraries.string = pick(string, "byte char find format gmatch gsub len lower match rep reverse sub upper", {})
pick(string, "pack packsize unpack", libraries.string)

libraries.utf8 = pick(utf8, "char charpattern codepoint codes len offset", {})
