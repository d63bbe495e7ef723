//! Plays a timeline up to one of its phases, so that all the moves before that have been made.

use super::{Game, Tool};
use crate::fault::{Fault, FaultKind};
use crate::values::Scalar;
use crate::world::EntityRef;

/// A phase that has not ended by itself after so many ticks waits for the player, and is left by a jump.
const PATIENCE: u32 = 30 * 60;

#[derive(Clone, Copy)]
enum Owner {
    Game,
    /// The oldest of a type, which may be yet to be spawned.
    Oldest(usize),
    Entity(u64),
}

pub struct FastForward {
    owner: Owner,
    /// In the order of the text, up to the one that is wanted.
    phases: Vec<String>,
    /// How many of them have begun.
    begun: usize,
    since: u32,
    /// As it was before, once that has been changed.
    was_unhurtable: Option<bool>,
}

impl FastForward {
    /// For `--play-to`. `owner` is the name of a type, or `game`.
    pub fn of_type(game: &Game, owner: &str, phase: &str) -> Result<Self, Fault> {
        let as_usage =
            |fault: Fault| fault.of_kind(FaultKind::Usage).with_note(format!("in --play-to {owner}:{phase}"));
        let kind = if owner == "game" { None } else { Some(game.kind_named(owner).map_err(as_usage)?) };
        Self::new(game, kind.map_or(Owner::Game, Owner::Oldest), kind, phase).map_err(as_usage)
    }

    /// With `None`, it is the game's timeline.
    pub fn of_entity(game: &Game, entity: Option<EntityRef>, phase: &str) -> Result<Self, Fault> {
        let owner = entity.map_or(Owner::Game, |entity| Owner::Entity(entity.handle.id()));
        Self::new(game, owner, entity.map(EntityRef::kind), phase)
    }

    fn new(game: &Game, owner: Owner, kind: Option<usize>, phase: &str) -> Result<Self, Fault> {
        let layout = game.content.schema.layout(kind);
        let phases = layout.phase_names[..=layout.phase_named(Scalar::Text(phase))?].to_vec();
        Ok(Self { owner, phases, begun: 0, since: game.tick(), was_unhurtable: None })
    }

    pub fn phase(&self) -> &str {
        &self.phases[self.phases.len() - 1]
    }

    pub fn share_done(&self) -> f64 {
        self.begun as f64 / self.phases.len() as f64
    }

    /// What lets the player be hurt again, to be used once it has arrived or is given up.
    pub fn last_tool(&self) -> Option<Tool> {
        self.was_unhurtable.map(Tool::Unhurtable)
    }

    /// The tools to use before the next tick, in which nothing is pressed. `None` once the phase has begun.
    pub fn next(&mut self, game: &Game) -> Result<Option<Vec<Tool>>, Fault> {
        let is_first_call = self.was_unhurtable.is_none();
        self.was_unhurtable.get_or_insert(game.is_unhurtable());
        let mut tools = Vec::from_iter(is_first_call.then_some(Tool::Unhurtable(true)));
        let world = game.world();
        if let Owner::Oldest(kind) = self.owner {
            let table = &world.tables[kind];
            match table.living().next() {
                Some(row) => self.owner = Owner::Entity(table.ids[row].id()),
                None if is_first_call => {
                    tools.push(Tool::Spawn(table.layout.name.clone()));
                    return Ok(Some(tools));
                }
                None => {}
            }
        }
        let ended = |what: &str| Fault::new(format!("{what} before the phase `{}` began", self.phase()));
        let entity = match self.owner {
            _ if game.is_over() => return Err(ended("the game was over")),
            Owner::Game => None,
            Owner::Entity(id) => Some(world.living_with_id(id).ok_or_else(|| ended("the entity was gone"))?),
            Owner::Oldest(_) => return Err(ended("the entity was gone")),
        };

        let current = world.phase(entity).map(|current| self.phases.iter().position(|name| *name == current.name));
        let is_past_it = is_first_call && current == Some(None);
        if let Some(Some(index)) = current
            && index >= self.begun
        {
            self.begun = index + 1;
            self.since = game.tick();
        }
        if self.begun == self.phases.len() {
            return Ok(None);
        }
        if is_past_it || game.tick() - self.since >= PATIENCE {
            let phase = self.phases[self.begun].clone();
            tools.push(Tool::Jump { entity: entity.map(|entity| entity.handle.id()), phase });
            self.begun += 1;
            self.since = game.tick();
        }
        Ok(Some(tools))
    }
}
