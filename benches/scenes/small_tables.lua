-- Particles as a LÖVE game keeps them: 2,000 small tables in a local, which all change in every tick.
local particles = {}

game {
  on_tick = function()
    for _ = 1, 50 do
      particles[#particles + 1] = { x = 0, y = 0, vx = math.random(), vy = math.random(), life = 40 }
    end
    for i = #particles, 1, -1 do
      local it = particles[i]
      it.x, it.y, it.life = it.x + it.vx, it.y + it.vy, it.life - 1
      if it.life == 0 then
        particles[i] = particles[#particles]
        particles[#particles] = nil
      end
    end
  end,
}
