-- Uses each built-in field, step, option and method, in the combinations whose order matters.
sprite "dot" { pixels = { "##\n##", "#.\n.#" }, scale = 3, animations = { blink = { frames = { 1, 2 }, ticks = 3 } } }
sprite "bar" { pixels = "####", scale = 2, origin = "center", animations = { flat = { frames = { 1 } } } }
sound "hum" { pitch = 200 }

bullet "pellet" {
  lifetime = 70,
  damage = 1,
  state = { notes = false, speed = 0 },
  hitboxes = { circle(0, 0, 2, { tag = "tip" }) },
  on_remove = function(_, world, reason)
    world.exits[reason] = (world.exits[reason] or 0) + 1
  end,
}
bullet "dart" { extends = "pellet", motion = { speed = 2.5, direction = 30, accel = -0.05 }, pierce = true }
bullet "seeker" { extends = "pellet", vx = 1, motion = { homing = { layer = "enemy", turn = 4 }, max_speed = 3 } }
bullet "ray" { lifetime = 40, hitboxes = { point(0, 0) } }

enemy "blob" {
  hp = 6,
  edges = "bounce",
  sprite = "dot",
  hitboxes = { default = { box(0, 0, 6, 6) }, wide = { capsule(-4, 0, 8, 0, 4) } },
  state = { label = "", trail = { 0 } },
  spawn = { x = range(20, 300), y = { 30, 60.5, 90 } },
  motion = { speed = 1, direction = 45, wave = { amplitude = 3, period = 20 } },
  on_spawn = function(self, world)
    world:spawn("halo"):attach(self, 2, -3)
  end,
  on_death = function(self, world, killer)
    world.score = world.score + (killer and killer.id or 0.5) + #self.trail
  end,
  timeline = loop {
    wait(function(_, _, i)
      return 3 + i % 4
    end),
    set { pose = "wide", color = "#f80", alpha = 0.5, z = 2, label = "wide", trail = { 1, 2 } },
    set { vx = 2, motion = { speed = 1.5, turn = 3, spin = 2, wave = { period = 9 } } },
    wait(4),
    set { sprite = "bar", pose = "flat", flip_x = true, angle = 10.0, lifetime = 500 },
    wait(2),
    set { sprite = "dot", pose = "blink", motion = false, lifetime = false, visible = true },
    set {
      hp = function(self)
        return self.hp - 0.25
      end,
      label = function(self)
        return math.random(2) == 1 and self.pose .. self.color .. self.edges or nil
      end,
      motion = {
        direction = function()
          return math.random(360)
        end,
        gravity = 0.01,
        homing = function()
          return { layer = "gunner", turn = math.random() }
        end,
      },
    },
  },
}
spawner "blobs" { layer = "enemy", every = 25, limit = 8 }
entity "halo" { hitboxes = { obb(0, 0, 4, 2, 30) } }

player "gunner" {
  x = 160,
  y = 100,
  sprite = "dot",
  sprites = { flat = "bar" },
  hitboxes = { polygon { 0, 0, 6, 0, 3, 5 } },
  on_tick = function(self, world)
    if world:pressed("go") then
      self:fire("dart", { count = 3, spread = 40, vx = 1, vy = -2, notes = { world.tick } })
      self.pose = self.pose == "flat" and "default" or "flat"
      world:music("hum")
    elseif world:released("go") then
      self:fire("seeker", { aim = "enemy", direction = 10, motion = { turn = 1 }, damage = 2.5 })
      self:teleport(self.x // 1, 100.0)
      self.motion = { direction = 90, speed = 0 }
      world:music(false)
    end
    local hit, contact = world:raycast(0, 60, 320, 70, "enemy")
    world.seen = #world:query(circle(self.x, self.y, 50), "bullet") + (hit and contact.time + hit.motion.speed or 0)
  end,
  timeline = together {
    loop { move_to(60, 120, 40, "in_out"), move_to(260, 80, 50, "out") },
    loop {
      fire("pellet", { count = 5, spread = 360, notes = { "shared" }, x = 2, y = -1.5 }),
      wait(7),
      fire("dart"),
      fire("dart", { count = 2, spread = 20 }),
      fire("dart", { vx = 0, vy = 0 }),
      fire("pellet", { speed = 0, direction = 200, motion = { accel = 0.1 } }),
      fire("pellet", { aim = "blob", speed = 3, vy = 0.5, hp = 1 }),
      race { wait(9), wait_until(function(_, world)
        return world:held("go")
      end) },
      fire("ray", {
        count = function(_, _, i)
          return i % 3
        end,
        spread = 30,
        direction = 90,
        speed = function()
          return 4 + math.random()
        end,
      }),
      emit("pellet", { y = 10, vy = 2, speed = 4 }),
    },
  },
}

entity "floor" { y = 170, hitboxes = { segment(0, 0, 320, 0) } }
collide("bullet", "enemy")
collide("ray", "floor", {
  on_hit = function(ray, _, _, contact)
    ray:stop_at(contact)
    ray.vy = -ray.vy
  end,
})
collide("player", "enemy", {
  before = function(_, blob, _, contact)
    return contact.began or blob.age % 2 == 0
  end,
})

game {
  actions = { go = "space" },
  state = { exits = {}, seen = 0, round = "none" },
  on_start = function(world)
    world:spawn("gunner", { pose = "blink", motion = { spin = 1 } })
    world:spawn("floor")
  end,
  timeline = loop {
    wait(100),
    set {
      round = "next",
      score = function(world)
        return world.score + 1
      end,
    },
    emit("blob", { x = 100, y = 50, hp = 0 }),
    fire("pellet", { x = 10, y = 10, direction = 45 }),
  },
}
