-- A mod for bench_storm.lua.
collide("bullet", "enemy", { swept = true })
