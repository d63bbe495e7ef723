-- Whatever a system's own library might round or write in its own way. Each kind has a field, so that a difference
-- between two systems can be told by its name.
local FORMATS = {
  "%g", "%.17g", "%#.3g", "%G", "%e", "%+.0e", "%.20E", "%f", "%.0f", "%012.2f", "%-9.1f|", "% .40f",
  "%a", "%A", "%.0a", "%#.3a", "%+030a", "%q", "%s",
}
local AWKWARD = { 0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 1e15, 1e100, 2 ^ 63, 2 ^ 53, 5e-324, 2.2250738585072014e-308,
  1.7976931348623157e308, 1 / 0, -1 / 0, 0 / 0, -(0 / 0), 1 / 3 }
local FUNCTIONS = { "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "sqrt", "deg", "rad", "abs" }

local function fold(world, kind, text)
  local sum = world[kind]
  for at = 1, #text do
    sum = (sum * 31 + text:byte(at)) % 1000000007
  end
  world[kind] = sum
end

-- The sign of not-a-number is the processor's.
local function bits(number)
  return number == number and string.pack("<d", number) or "nan"
end

local function try(world, x, y)
  fold(world, "powers", bits(x ^ y) .. bits(math.abs(x) ^ 0.37) .. bits(1.01 ^ y) .. bits(x ^ 3) .. bits(2 ^ 0.5))
  fold(world, "remainders", bits(x % y) .. bits(x // y) .. bits(math.fmod(x, y)) .. bits(select(2, math.modf(x))))
  for _, name in ipairs(FUNCTIONS) do
    fold(world, "functions", bits(math[name](x)))
  end
  fold(world, "functions", bits(math.atan(x, y)) .. bits(math.log(x, 3)) .. bits(math.max(x, y)))
  for _, format in ipairs(FORMATS) do
    fold(world, "formats", format:format(x))
  end
  fold(world, "joined", x .. " " .. table.concat({ x, y }, ",") .. tostring(y))
  for _, format in ipairs({ "%.17g", "%.5e", "%.25e", "%a" }) do
    fold(world, "parsed", bits(tonumber(format:format(x)) or 0))
  end
end

bullet "mote" { edges = "wrap", hitboxes = { circle(0, 0, 1) } }

game {
  state = { powers = 0, remainders = 0, functions = 0, formats = 0, joined = 0, parsed = 0, whole = 0, packed = 0 },
  on_start = function(world)
    for _, x in ipairs(AWKWARD) do
      for _, y in ipairs(AWKWARD) do
        try(world, x, y)
      end
    end
  end,
  on_tick = function(world)
    local x = (math.random() - 0.4) * 10 ^ math.random(-12, 12)
    try(world, x, math.random() * 8 - 4)
    local whole = math.random(0)
    fold(world, "whole", ("%d %x %o %5i %q %s"):format(whole, whole, whole, whole % 99, whole, whole // 3 << 2))
    local packed = string.pack("!lLTsjz", whole, whole, whole, "text", whole, "end")
    fold(world, "packed", packed .. string.packsize("!bTl") .. string.unpack("!l", packed))

    -- Scripts must tell many entities apart, and keep them in order as keys.
    local seen = {}
    for _ = 1, 50 do
      local mote = world:spawn("mote", { vx = math.abs(x) % 3, angle = whole % 360 })
      seen[mote] = mote.vx
    end
    for mote, vx in pairs(seen) do
      mote.vy = mote.vy + vx ^ 3 / 9
    end
  end,
}
