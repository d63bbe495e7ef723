//! What a designer or `check` can do to a run from outside. Replays store these, so they only grow.

use super::Game;
use crate::collision::Vec2;
use crate::content::{Field, RuleId};
use crate::fault::Fault;
use crate::script::Expression;
use crate::values::Scalar;
use crate::world::Random;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    /// Spawns a type as its spawner would, or else where it is declared to be.
    Spawn(String),
    Unhurtable(bool),
    /// From now on the spawner brings only these types, in this order, each when its rules allow.
    Script {
        spawner: String,
        types: Vec<String>,
        luck: Luck,
    },
    /// Writes a value, as it was typed, to a field of the entity with this id or with `None` of the world.
    Edit {
        entity: Option<u64>,
        field: String,
        value: String,
    },
    /// Goes to the start of a phase.
    Jump {
        entity: Option<u64>,
        phase: String,
    },
    /// Goes to a scene.
    Go(String),
    /// Runs a line of Lua.
    Console(Expression),
    /// Teleports an entity.
    Place {
        entity: u64,
        x: f64,
        y: f64,
    },
}

impl Tool {
    /// The id of the entity that it is about.
    pub fn entity(&self) -> Option<u64> {
        match *self {
            Self::Edit { entity, .. } | Self::Jump { entity, .. } | Self::Console(Expression { entity, .. }) => entity,
            Self::Place { entity, .. } => Some(entity),
            Self::Spawn(_) | Self::Unhurtable(_) | Self::Script { .. } | Self::Go(_) => None,
        }
    }
}

/// How a scripted spawner's random numbers fall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Luck {
    Seeded(u64),
    /// Its first draws are each the lowest or the highest, by these bits.
    Extreme(u32),
    /// Its first draws all fall in one of so many equal parts of their range, counted from 0.
    Part(u32, u32),
}

impl Luck {
    fn generator(self) -> Random {
        match self {
            Self::Seeded(seed) => Random::new(seed),
            Self::Extreme(highs) => Random::extreme(highs.into(), highs),
            Self::Part(part, of) => Random::in_part(part, of),
        }
    }
}

impl Game {
    /// Uses a tool between two ticks.
    pub(crate) fn apply(&mut self, tool: &Tool) -> Result<(), Fault> {
        let name = match tool {
            Tool::Console(_) => "a line of the console",
            Tool::Place { .. } => "a drag in design mode",
            _ => "a tool of design mode",
        };
        self.script.begin_rule(name, None);
        match tool {
            Tool::Unhurtable(is_on) => self.world_mut().overrides.is_unhurtable = *is_on,
            Tool::Script { spawner, types, luck } => {
                let spawner = Scalar::Text(spawner).one_of("spawner", &self.content.schema.spawners)?;
                let queue = types.iter().map(|name| self.kind_named(name)).collect::<Result<_, _>>()?;
                let mut world = self.world_mut();
                world.overrides.spawn_queues.insert(spawner, queue);
                world.spawners[spawner].random = luck.generator();
            }
            Tool::Edit { entity, field, value } => self.edit(*entity, field, value)?,
            Tool::Jump { entity, phase } => self.jump(*entity, phase),
            Tool::Go(scene) => self.jump_to_scene(scene)?,
            Tool::Console(line) => self.run_recorded_line(line)?,
            &Tool::Place { entity, x, y } => self.place(entity, [x, y])?,
            Tool::Spawn(name) => {
                // A reload may have taken the type away since.
                if let Ok(kind) = self.kind_named(name) {
                    self.spawn_by_hand(kind)?;
                }
            }
        }
        Ok(())
    }

    fn place(&self, id: u64, [x, y]: [f64; 2]) -> Result<(), Fault> {
        let Some(entity) = self.entity_with_id(id) else { return Ok(()) };
        let check = |field: Field, number: f64| {
            let is_whole = number.fract() == 0.0;
            field.check(if is_whole { Scalar::Int(number as i64) } else { Scalar::Float(number) }, &self.content.schema)
        };
        let mut world = self.world_mut();
        world.teleport(entity, [check(Field::X, x)?, check(Field::Y, y)?]);
        world.follow_parents(&self.content);
        Ok(())
    }

    fn spawn_by_hand(&self, kind: usize) -> Result<(), Fault> {
        let _scope = self.script.start_metered_scope();
        self.spawn_as_a_tool(kind)?;
        self.finish_removals()
    }

    pub(super) fn spawn_as_a_tool(&self, kind: usize) -> Result<(), Fault> {
        match self.rule_of(kind) {
            Some(rule) => self.spawn_by_rule(rule),
            None => self.spawn_in_view(kind),
        }
    }

    fn rule_of(&self, kind: usize) -> Option<RuleId> {
        self.content.spawners.iter().enumerate().find_map(|(index, spawner)| {
            let rule = spawner.rules.iter().position(|rule| rule.kind == kind)?;
            Some(RuleId { spawner: index, rule })
        })
    }

    /// A type that declares no position would appear in the corner, where it is hard to see.
    fn spawn_in_view(&self, kind: usize) -> Result<(), Fault> {
        let view = self.world().in_view(&self.content);
        self.script.spawn(kind, |entity| {
            let mut world = self.world_mut();
            let table = world.table_mut(entity);
            if table.position(entity.row) == Vec2::ZERO {
                table.set_position(entity.row, view.min + Vec2::new(view.size().x / 2.0, view.size().y / 3.0));
            }
            Ok(())
        })?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Tool;
    use crate::{Game, Packs};

    fn hits_while_unhurtable(roles: &str) -> f64 {
        let script = format!(
            "game {{ roles = {{ {roles} }}, on_start = function(world) world:spawn('me') world:spawn('thorn') end }}
             entity 'me' {{ layer = 'heroes', hitboxes = circle(0, 0, 5) }}
             entity 'thorn' {{ layer = 'spikes', hitboxes = circle(0, 0, 5) }}
             collide('heroes', 'spikes', {{ on_hit = function(_, _, world) world.score = world.score + 1 end }})"
        );
        let mut game = Game::load(&Packs::from_files("g", [("game.lua", script)]), 1).unwrap();
        game.apply(&Tool::Unhurtable(true)).unwrap();
        game.step(0).unwrap();
        game.score()
    }

    #[test]
    fn unhurtable_goes_by_the_roles_of_layers() {
        assert_eq!(hits_while_unhurtable("heroes = 'player', spikes = 'hazard'"), 0.0);
        assert_eq!(hits_while_unhurtable("heroes = 'player'"), 1.0);
        assert_eq!(hits_while_unhurtable("spikes = 'hazard'"), 1.0);
    }
}
