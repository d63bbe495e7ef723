-- A mod for bench_scripted.lua: the same sway with no Lua. A velocity of 2 sin(t / 10) sways 20 pixels.
patch "drifter" { on_tick = false, motion = { wave = { amplitude = 20, period = 20 * math.pi } } }
