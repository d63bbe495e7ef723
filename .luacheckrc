-- The globals of the API are read from its definitions, so that the two cannot differ.
local api = {}
for line in io.lines("src/script/moonbox.lua") do
  api[#api + 1] = line:match("^function ([%w_]+)%(")
end

std = "lua54"
read_globals = api
max_line_length = 120
exclude_files = { "target", ".ci/tools" }

files["benches/peers"] = { std = "luajit", globals = { "love" } }
-- Definitions are functions without bodies.
files["src/script/moonbox.lua"] = { globals = api, unused = false, max_line_length = false, ignore = { "241" } }
