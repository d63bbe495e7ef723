//! What it takes to reach one goal, and how far a run has got with that.

use crate::collision::{Aabb, Vec2};
use crate::content::{Aim, Goal};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::Handle;
use smallvec::SmallVec;

/// Steering looks at no more of the targets than this.
const MOST_BEACONS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Open,
    Reached,
    Lost,
}

/// The targets that a run has touched, a bit for each.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Progress(SmallVec<[u64; 2]>);

impl Progress {
    pub fn has(&self, target: usize) -> bool {
        self.0.get(target / 64).is_some_and(|word| word >> (target % 64) & 1 == 1)
    }

    fn add(&mut self, target: usize) {
        self.0.resize(self.0.len().max(target / 64 + 1), 0);
        self.0[target / 64] |= 1 << (target % 64);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

pub struct Quest<'a> {
    pub goal: &'a Goal,
    /// The types that are to be touched.
    kinds: Vec<usize>,
    /// Those of them that some player has no `collide` with, and whose touching is therefore no contact.
    unpaired: Vec<usize>,
    /// Those that are there at the start, and where, sorted.
    targets: Vec<(Handle, Aabb)>,
    scene: Option<usize>,
}

/// The box around the oldest player.
pub fn player_box(game: &Game) -> Option<Aabb> {
    let world = game.world();
    let player = world.next_after(game.content.players(), Handle::WORLD)?;
    Some(world.outer_box(&game.content, player.kind(), player.row))
}

impl<'a> Quest<'a> {
    /// The game must be at its start.
    pub fn new(game: &Game, goal: &'a Goal) -> Self {
        let content = &game.content;
        let world = game.world();
        let kinds = match goal.aim {
            Aim::Any(selector) | Aim::Each(selector) => content.selectors[selector].clone(),
            Aim::Condition(_) => Vec::new(),
        };
        let mut targets = Vec::new();
        for &kind in &kinds {
            let table = &world.tables[kind];
            targets.extend(table.living().map(|row| (table.ids[row], world.outer_box(content, kind, row))));
        }
        if let Some(map) = world.map_among(content, &kinds) {
            world.tiles_along(map, map.bounds, Vec2::ZERO, &1.0.into(), |placed, body| {
                targets.extend(kinds.contains(&placed.tile.kind).then(|| (placed.handle, body.bounds())));
            });
        }
        targets.sort_by_key(|&(handle, _)| handle);
        let is_paired = |kind: usize| {
            content.players().iter().all(|&player| crate::check::roles::partners(content, player).any(|it| it == kind))
        };
        let unpaired = kinds.iter().copied().filter(|&kind| !is_paired(kind)).collect();
        Self { goal, kinds, unpaired, targets, scene: world.globals.scene }
    }

    /// How many must be touched one by one.
    pub fn target_count(&self) -> usize {
        if matches!(self.goal.aim, Aim::Each(_)) { self.targets.len() } else { 0 }
    }

    /// What is plainly wrong with the goal, as help for its finding.
    pub fn flaw(&self, game: &Game) -> Option<String> {
        let (Aim::Any(selector) | Aim::Each(selector)) = self.goal.aim else { return None };
        let name = &game.content.schema.selectors[selector];
        if player_box(game).is_none() {
            Some("there is no player at the start; does the goal need a `scene`?".to_owned())
        } else if self.targets.is_empty() {
            Some(format!("there is no `{name}` at the start"))
        } else if self
            .kinds
            .iter()
            .all(|&kind| !game.content.kinds[kind].is_tile && game.content.kinds[kind].sets.is_empty())
        {
            Some(format!("`{name}` has no hitbox to touch"))
        } else {
            None
        }
    }

    /// Call after each tick.
    pub fn judge(&self, game: &Game, progress: &mut Progress) -> Result<Standing, Fault> {
        let is_reached = match self.goal.aim {
            Aim::Condition(condition) => game.judge(condition)?,
            Aim::Any(_) => !self.touched(game).is_empty(),
            Aim::Each(_) => {
                for handle in self.touched(game) {
                    if let Ok(target) = self.targets.binary_search_by_key(&handle, |&(handle, _)| handle) {
                        progress.add(target);
                    }
                }
                !self.targets.is_empty() && progress.count() == self.targets.len()
            }
        };
        if is_reached {
            return Ok(Standing::Reached);
        }
        let has_left_the_targets = self.target_count() > 0 && game.world().globals.scene != self.scene;
        let is_over = game.is_over() || game.tick() >= self.goal.within || has_left_the_targets;
        let has_failed = is_over || self.goal.fail.map(|fail| game.judge(fail)).transpose()? == Some(true);
        Ok(if has_failed { Standing::Lost } else { Standing::Open })
    }

    /// What players have touched in the last tick, of the types that count.
    fn touched(&self, game: &Game) -> Vec<Handle> {
        let players = game.content.players();
        let mut touched = Vec::new();
        for &(a, b) in game.world().touching_at_any_depth() {
            for (own, other) in [(a, b), (b, a)] {
                if self.kinds.contains(&other.kind()) && players.contains(&own.kind()) {
                    touched.push(other);
                }
            }
        }
        if !self.unpaired.is_empty() {
            let mut living = Vec::new();
            game.world().in_order(players.iter().copied(), &mut living);
            for player in living {
                let overlapped = game.overlapped_by(player.handle, &self.unpaired);
                touched.extend(overlapped.into_iter().filter(|&other| other != player.handle));
            }
        }
        touched
    }

    /// Where the targets were at the start, but for those that have been touched.
    pub fn missed(&self, progress: &Progress) -> Vec<Aabb> {
        self.untouched(progress).collect()
    }

    fn untouched(&self, progress: &Progress) -> impl Iterator<Item = Aabb> {
        self.targets.iter().enumerate().filter(|&(target, _)| !progress.has(target)).map(|(_, &(_, area))| area)
    }

    /// In a straight line, to where the nearest target that is left was at the start.
    pub fn distance_from(&self, at: Vec2, progress: &Progress) -> f64 {
        let squared = self.untouched(progress).take(MOST_BEACONS).map(|area| area.squared_distance_to(at));
        squared.reduce(f64::min).map_or(0.0, f64::sqrt)
    }
}
