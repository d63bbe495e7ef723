-- What Swarm offers a mod: local swarm = require "swarm:offers"
local offers = {}

-- The menu is declared before any mod has loaded, so it keeps this many places for theirs.
local MOST_UPGRADES = 16

---@class swarm.Enemy
---@field name string
---@field counts integer[] How many come in each wave.

---@type swarm.Enemy[]
local enemies = {}

---@class swarm.Upgrade
---@field text string
---@field apply fun(ship: moonbox.Entity, world: moonbox.World)

---@type swarm.Upgrade[]
local upgrades = {}

---Costs the ship a life, and kills the enemies around it. It is then safe for a while.
---@param ship moonbox.Entity
---@param world moonbox.World
function offers.hurt(ship, world)
  if ship.age < ship.safe_until then
    return
  end
  ship.lives, ship.safe_until = ship.lives - 1, ship.age + 90
  for _, chaser in ipairs(world:query(circle(ship.x, ship.y, 60), "chaser")) do
    chaser.hp = 0
  end
  ship:flash("#fff", 6)
  world:freeze(6)
  world.camera:shake(5, 20)
  world:play("hurt")
  if ship.lives == 0 then
    world:game_over()
  end
end

---Has a type come with the waves. Shots hurt it, its touch hurts the ship, and a wave lasts until none is left.
---@param name string As its declaration gives it.
---@param counts integer[] How many come in each wave.
function offers.add_enemy(name, counts)
  enemies[#enemies + 1] = { name = name, counts = counts }
  collide("shot", name)
  collide(name, name, { respond = "push" })
  collide("ship", name, {
    on_hit = function(ship, _, world)
      offers.hurt(ship, world)
    end,
  })
end

---Adds a choice to the menu between the waves.
---@param text string
---@param apply fun(ship: moonbox.Entity, world: moonbox.World)
function offers.add_upgrade(text, apply)
  if #upgrades == MOST_UPGRADES then
    error(("the mods may add %d upgrades in all"):format(MOST_UPGRADES), 2)
  end
  upgrades[#upgrades + 1] = { text = text, apply = apply }
end

---Spawns something just out of the ship's sight.
---@param world moonbox.World
---@param name string
function offers.send(world, name)
  local ship = world:first("ship")
  local angle, distance = 2 * math.pi * math.random(), math.random(300, 520)
  world:spawn(name, { x = ship.x + distance * math.cos(angle), y = ship.y + distance * math.sin(angle) })
end

-- The rest is for Swarm's own files.

---@param world moonbox.World
function offers.send_added_enemies(world)
  for _, enemy in ipairs(enemies) do
    for _ = 1, enemy.counts[world.wave] or 0 do
      offers.send(world, enemy.name)
    end
  end
end

---@param world moonbox.World
---@return integer
function offers.enemies_left(world)
  local count = world:count("chaser")
  for _, enemy in ipairs(enemies) do
    count = count + world:count(enemy.name)
  end
  return count
end

---@param items moonbox.MenuItem[]
---@return moonbox.MenuItem[]
function offers.with_added_upgrades(items)
  for index = 1, MOST_UPGRADES do
    local function text()
      return upgrades[index].text
    end
    local function choose(world)
      upgrades[index].apply(world:first("ship"), world)
      world:pop()
    end
    local function is_there()
      return upgrades[index] ~= nil
    end
    items[#items + 1] = { text, choose, when = is_there }
  end
  return items
end

return offers
