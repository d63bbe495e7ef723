//! What a designer or `check` can do to a run from outside. Replays store these, so they only grow.

use super::{Game, spawners};
use crate::collision::Vec2;
use crate::content::{Field, Scalar};
use crate::fault::Fault;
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

impl Game {
    /// Uses a tool between two ticks.
    pub(crate) fn apply(&mut self, tool: &Tool) -> Result<(), Fault> {
        let (script, content) = (&self.script, &*self.content);
        match tool {
            Tool::Unhurtable(on) => script.world_mut().globals.unhurtable = *on,
            Tool::Script { spawner, types, luck } => {
                let index = Scalar::Text(spawner).one_of("spawner", &content.schema.spawners)?;
                let kinds = types.iter().map(|name| self.kind_named(name)).collect::<Result<_, _>>()?;
                let state = &mut script.world_mut().spawners[index];
                state.script = Some(kinds);
                state.random = match *luck {
                    Luck::Seeded(seed) => Random::new(seed),
                    Luck::Extreme(ends) => Random::extreme(ends.into(), ends),
                    Luck::Part(part, of) => Random::in_part(part, of),
                };
            }
            // A reload may have taken the type away since.
            Tool::Spawn(name) => {
                let (Ok(kind), _watch) = (self.kind_named(name), script.watch()) else { return Ok(()) };
                let rule_of = |(index, spawner): (usize, &crate::content::Spawner)| {
                    Some((index, spawner.rules.iter().position(|rule| rule.kind == kind)?))
                };
                match content.spawners.iter().enumerate().find_map(rule_of) {
                    Some((index, number)) => spawners::spawn_by_rule(script, content, index, number)?,
                    None => drop(script.spawn(kind, |_, row| {
                        let table = &mut script.world_mut().tables[kind];
                        if table.get(Field::X, row) == 0.0 && table.get(Field::Y, row) == 0.0 {
                            table.set_position(row, Vec2::new(content.game.size.x / 2.0, content.game.size.y / 3.0));
                        }
                        Ok(())
                    })?),
                }
                Self::finish_removals(script, content)?;
            }
        }
        Ok(())
    }
}
