//! Spawns the objects of the map in play, and keeps them in step with the map when that is saved.

use super::Game;
use crate::fault::Fault;
use crate::world::{MapObject, Reason};
use rustc_hash::FxHashMap;

impl Game {
    pub(super) fn spawn_map_objects(&self) -> Result<(), Fault> {
        self.world_mut().globals.map_objects = Default::default();
        self.follow_map(false).map(drop)
    }

    /// Adds the objects that the map has gained since they were spawned, and removes those that it has lost. One that
    /// has moved or has other fields is both. Says so in words. Under a pushed scene, that waits for the pop.
    pub(super) fn follow_saved_map(&self) -> Result<Option<String>, Fault> {
        if self.world().depth() > 0 {
            return Ok(None);
        }
        let [added, removed] = self.follow_map(true)?;
        if added + removed == 0 {
            return Ok(None);
        }
        self.finish_removals()?;
        Ok(Some(format!("objects of the map: {added} added, {removed} removed")))
    }

    /// Gives how many were added, and how many removed.
    fn follow_map(&self, keeps_players: bool) -> Result<[usize; 2], Fault> {
        let content = &self.content;
        let Some(spawns) = self.world().map(content).map(|map| &map.spawns) else { return Ok([0, 0]) };
        let old = self.world().globals.map_objects.clone();
        if spawns.keys().eq(old.iter().map(|object| object.key)) {
            return Ok([0, 0]);
        }
        let mut unclaimed: FxHashMap<u64, Vec<&MapObject>> = FxHashMap::default();
        for object in old.iter().rev() {
            unclaimed.entry(object.key).or_default().push(object);
        }
        let kept: Vec<Option<&MapObject>> = spawns.keys().map(|key| unclaimed.get_mut(&key)?.pop()).collect();

        let mut lost: Vec<u64> = unclaimed.into_values().flatten().map(|object| object.entity).collect();
        lost.sort_unstable();
        let kind_at = |index: usize| spawns.members[spawns.placed[index].0].kind;
        let is_one_too_many = |kind: usize| {
            let places = || (0..kept.len()).filter(|&index| kind_at(index) == kind);
            places().next().is_some() && places().all(|index| kept[index].is_some())
        };
        let is_player = |kind: usize| keeps_players && content.players().contains(&kind) && !is_one_too_many(kind);
        let lost = lost.into_iter().filter_map(|id| self.entity_with_id(id));
        // A player stays where the designer is testing, and takes the first new object of its type.
        let (mut players, gone): (Vec<_>, Vec<_>) = lost.partition(|entity| is_player(entity.kind()));
        for &entity in &gone {
            self.world_mut().remove(content, entity, Reason::Scene);
        }

        let mut objects = Vec::new();
        let mut added = 0;
        for (index, (key, kept)) in spawns.keys().zip(kept).enumerate() {
            let kind = kind_at(index);
            let mut player = || players.extract_if(.., |player| player.kind() == kind).next();
            objects.push(
                match kept.cloned().or_else(|| player().map(|player| MapObject::new(key, player.handle.id()))) {
                    Some(object) => object,
                    None => {
                        added += 1;
                        self.script.spawn_unless_gone(spawns, index, key)?
                    }
                },
            );
        }
        objects.extend(players.iter().map(|player| MapObject::new(0, player.handle.id())));
        self.world_mut().globals.map_objects = objects.into();
        Ok([added, gone.len()])
    }
}
