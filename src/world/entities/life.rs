//! How entities come and go: spawning, damage, dying and removal.

use super::removal::Reason;
use crate::content::{Content, Field, Hook, NONE};
use crate::fault::Fault;
use crate::limits;
use crate::world::{EntityRef, Handle, PlacedTile, World};

impl World {
    /// Adds an entity with its type's defaults.
    #[inline]
    pub fn spawn(&mut self, kind: usize) -> Result<EntityRef, Fault> {
        let globals = &mut self.globals;
        let table = &mut self.tables[kind];
        if globals.rows >= limits::ENTITIES || globals.values + table.values_per_row() > limits::ENTITY_VALUES {
            return Err(too_many(globals.rows, &table.layout.name));
        }
        globals.rows += 1;
        globals.values += table.values_per_row();
        globals.spawned += 1;
        let handle = Handle::new(globals.spawned, kind);
        let entity = EntityRef { handle, row: table.push(handle, globals.tick) };
        self.notice_hp(entity);
        Ok(entity)
    }

    /// Whether half of either limit on entities is used.
    pub fn is_half_full(&self) -> bool {
        self.globals.rows > limits::ENTITIES / 2 || self.globals.values > limits::ENTITY_VALUES / 2
    }

    /// The entity leaves queries at once, and keeps its row until the end of the tick.
    pub fn remove(&mut self, content: &Content, entity: EntityRef, reason: Reason) {
        if !self.table_mut(entity).kill(entity.row) {
            return;
        }
        self.globals.removed += 1;
        self.tasks.note_removal(entity.handle);
        self.family.note_removal(entity.handle, &self.tables[entity.kind()]);
        if content.kinds[entity.kind()].has_hook(Hook::Remove) {
            self.leaving.push((entity.handle, reason));
        }
    }

    /// One side's share of a contact. `began` is whether the two were apart before. Says whether the attacker is spent.
    #[inline]
    pub fn strike(&mut self, content: &Content, attacker: EntityRef, victim: EntityRef, began: bool) -> bool {
        let damage = self.damage(content, attacker);
        if damage == NONE {
            return false;
        }
        let pierces = self.strikes_only_at_first(attacker);
        if pierces && !began {
            return false;
        }
        if !victim.handle.is_tile() {
            let left = self.get(victim, Field::Hp) - damage;
            self.table_mut(victim).set(Field::Hp, victim.row, left);
            self.notice_hp(victim);
        }
        !pierces
    }

    /// Whether an entity or tile does its damage only as a contact begins, and is not spent.
    #[inline]
    pub fn strikes_only_at_first(&self, attacker: EntityRef) -> bool {
        attacker.handle.is_tile() || self.get(attacker, Field::Pierce) != 0.0
    }

    /// That of an entity or a tile, or [`NONE`].
    #[inline]
    pub(in crate::world) fn damage(&self, content: &Content, attacker: EntityRef) -> f64 {
        if !attacker.handle.is_tile() {
            return self.get(attacker, Field::Damage);
        }
        PlacedTile::of(content, attacker.handle).and_then(|(placed, _)| placed.tile.damage).unwrap_or(NONE)
    }

    #[inline(always)]
    fn is_used_up(&self, entity: EntityRef) -> bool {
        self.get(entity, Field::Hp) <= 0.0
    }

    /// Call after any change of hit points. Death waits for [`die`](Self::die), since a script may still heal.
    #[inline(always)]
    pub(super) fn notice_hp(&mut self, entity: EntityRef) {
        if self.is_used_up(entity) && self.dying.last() != Some(&entity.handle) {
            self.dying.push(entity.handle);
        }
    }

    /// The entities whose hit points have been used up since the last call.
    pub fn take_dying(&mut self) -> Vec<Handle> {
        std::mem::take(&mut self.dying)
    }

    /// Removes one of the dying, unless it has been healed or removed meanwhile. Says whether it died.
    pub fn die(&mut self, content: &Content, handle: Handle) -> bool {
        let Some(entity) = self.find_living(handle).filter(|&entity| self.is_used_up(entity)) else { return false };
        self.remove(content, entity, Reason::Died);
        true
    }

    /// The removed entities whose `on_remove` is still to run.
    pub fn take_leaving(&mut self) -> Vec<(Handle, Reason)> {
        std::mem::take(&mut self.leaving)
    }

    /// Removes the entities of a type that have reached their lifetime.
    pub(in crate::world) fn expire(&mut self, content: &Content, kind: usize) {
        if self.tables[kind].is_unused(Field::Lifetime) {
            return;
        }
        let mut from = self.sleepers(kind);
        while let Some(row) = self.next_expired(kind, from) {
            self.remove(content, self.tables[kind].entity(row), Reason::Lifetime);
            from = row + 1;
        }
    }

    /// Kept apart from the removing, so that the walk over the many that live on is a tight loop.
    fn next_expired(&self, kind: usize, from: usize) -> Option<usize> {
        let table = &self.tables[kind];
        let now = self.globals.tick;
        let mut ages = table.born[from..table.settled].iter().map(|born| f64::from(now - born));
        let offset = match table.column(Field::Lifetime) {
            Some(lifetimes) => ages.zip(&lifetimes[from..]).position(|(age, &lifetime)| age >= lifetime),
            None => {
                let lifetime = table.layout.default_of(Field::Lifetime);
                ages.position(|age| age >= lifetime)
            }
        };
        Some(from + offset?)
    }
}

#[cold]
fn too_many(rows: usize, name: &str) -> Fault {
    let limit = if rows >= limits::ENTITIES {
        format!("{} entities", limits::ENTITIES)
    } else {
        format!("{} state fields and timeline positions", limits::ENTITY_VALUES)
    };
    Fault::past_limit(format!("cannot spawn `{name}`: the world has reached its limit of {limit}"))
        .about(name)
        .with_help("does something spawn without end, or never get removed?".to_owned())
}
