//! What it takes to reach one goal, and how far a run has got with that.

use crate::check::play::ways::top_scene;
use crate::collision::{Aabb, Vec2};
use crate::content::{Aim, Goal};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::values::Callback;
use crate::world::Handle;
use smallvec::SmallVec;
use std::rc::Rc;

/// Steering looks at no more of the targets than this.
const MOST_BEACONS: usize = 256;
/// How far a run is from its targets while it has none, in pixels.
const FAR: f64 = 1e6;

#[derive(Clone, Copy, PartialEq)]
pub enum GoalStatus {
    Open,
    Reached,
    Lost,
}

/// What is to be touched, in the first scene that began with any of it.
struct Targets {
    scene: Option<usize>,
    /// Each with where it was then, sorted.
    all: Vec<(Handle, Aabb)>,
}

/// How far one run has got.
#[derive(Clone, Default)]
pub struct Progress {
    /// How many of the goal's aims it has reached. The rest is about the next.
    pub stage: usize,
    targets: Option<Rc<Targets>>,
    /// A bit for each target.
    touched: Touched,
}

pub type Touched = SmallVec<[u64; 2]>;

impl Progress {
    pub fn has(&self, target: usize) -> bool {
        self.touched.get(target / 64).is_some_and(|word| word >> (target % 64) & 1 == 1)
    }

    fn add(&mut self, target: usize) {
        self.touched.resize(self.touched.len().max(target / 64 + 1), 0);
        self.touched[target / 64] |= 1 << (target % 64);
    }

    pub fn count(&self) -> usize {
        self.touched.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn touched(&self) -> &Touched {
        &self.touched
    }

    fn targets(&self) -> &[(Handle, Aabb)] {
        self.targets.as_ref().map_or(&[], |targets| &targets.all)
    }

    pub fn target_count(&self) -> usize {
        self.targets().len()
    }

    /// Where the targets were at first, but for those that have been touched.
    pub fn missed(&self) -> impl Iterator<Item = Aabb> {
        self.targets().iter().enumerate().filter(|&(target, _)| !self.has(target)).map(|(_, &(_, area))| area)
    }

    /// In a straight line, to the nearest of those.
    pub fn distance_from(&self, scene: Option<usize>, at: Vec2) -> f64 {
        if self.targets.as_ref().is_some_and(|targets| targets.scene != scene) {
            return FAR;
        }
        let squared = self.missed().take(MOST_BEACONS).map(|area| area.squared_distance_to(at));
        squared.reduce(f64::min).map_or(FAR, f64::sqrt)
    }
}

pub struct GoalTracker<'a> {
    pub goal: &'a Goal,
    stages: Vec<Stage>,
}

/// One of a goal's aims.
struct Stage {
    aim: Aim,
    /// The types that are to be touched.
    kinds: Vec<usize>,
    /// Those of them that some player has no `collide` with, and whose touching is therefore no contact.
    unpaired: Vec<usize>,
}

/// The box around the oldest player.
pub fn player_box(game: &Game) -> Option<Aabb> {
    let world = game.world();
    let player = world.next_after(game.content.players(), Handle::WORLD)?;
    Some(world.outer_box(&game.content, player.kind(), player.row))
}

/// A condition may take for granted that there is a player, so an error in a title means no.
fn ask(game: &Game, condition: Callback) -> Result<bool, Fault> {
    let is_before_play = || game.played() == 0 && player_box(game).is_none();
    game.judge(condition).or_else(|fault| if is_before_play() { Ok(false) } else { Err(fault) })
}

/// The ticks that count toward a goal's `within`. Those of a title do not.
pub fn elapsed(game: &Game) -> u32 {
    game.tick() - game.world().overrides.check_state.before_play
}

impl Stage {
    fn new(game: &Game, aim: Aim) -> Self {
        let content = &game.content;
        let kinds = match aim {
            Aim::Any(selector) | Aim::Each(selector) => content.selectors[selector].clone(),
            Aim::Condition(_) | Aim::Scene(_) => Vec::new(),
        };
        let is_paired = |kind: usize| {
            content
                .players()
                .iter()
                .all(|&player| crate::check::play::roles::partners(content, player).any(|it| it == kind))
        };
        let unpaired = kinds.iter().copied().filter(|&kind| !is_paired(kind)).collect();
        Self { aim, kinds, unpaired }
    }

    fn find_targets(&self, game: &Game) -> Option<Rc<Targets>> {
        let content = &game.content;
        let world = game.world();
        let mut all = Vec::new();
        for &kind in &self.kinds {
            let table = &world.tables[kind];
            all.extend(table.living().map(|row| (table.ids[row], world.outer_box(content, kind, row))));
        }
        if let Some(map) = world.map_among(content, &self.kinds) {
            world.tiles_along(map, map.bounds, Vec2::ZERO, &1.0.into(), |placed, body| {
                all.extend(self.kinds.contains(&placed.tile.kind).then(|| (placed.handle, body.bounds())));
            });
        }
        all.sort_by_key(|&(handle, _)| handle);
        let scene = world.globals.scene;
        // A title may show some, which are not meant.
        let is_title = scene.is_some_and(|scene| content.scenes[scene].menu.is_some());
        (!all.is_empty() && !is_title).then(|| Rc::new(Targets { scene, all }))
    }

    /// What is plainly wrong with the goal, as help for its finding. The game must be where play begins.
    fn flaw(&self, game: &Game) -> Option<String> {
        let (Aim::Any(selector) | Aim::Each(selector)) = self.aim else { return None };
        let name = &game.content.schema.selectors[selector];
        if player_box(game).is_none() {
            Some("there is no player at the start; does the goal need a `scene`?".to_owned())
        } else if self.find_targets(game).is_none() {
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

    fn is_reached(&self, game: &Game, progress: &mut Progress) -> Result<bool, Fault> {
        let has_just_entered = game.world().play_area_began() == game.world().play_area_clock();
        if progress.targets.is_none() && has_just_entered {
            progress.targets = self.find_targets(game);
        }
        Ok(match self.aim {
            Aim::Scene(scene) => top_scene(game) == Some(scene),
            Aim::Condition(condition) => ask(game, condition)?,
            Aim::Any(_) => !self.touched(game).is_empty(),
            Aim::Each(_) => {
                for handle in self.touched(game) {
                    if let Ok(target) = progress.targets().binary_search_by_key(&handle, |&(handle, _)| handle) {
                        progress.add(target);
                    }
                }
                progress.targets.is_some() && progress.count() == progress.target_count()
            }
        })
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
}

impl<'a> GoalTracker<'a> {
    pub fn new(game: &Game, goal: &'a Goal) -> Self {
        Self { goal, stages: goal.aims.iter().map(|&aim| Stage::new(game, aim)).collect() }
    }

    /// For a run that is at its start.
    pub fn begin(&self, game: &Game) -> Progress {
        self.begin_stage(game, 0)
    }

    fn begin_stage(&self, game: &Game, stage: usize) -> Progress {
        Progress { stage, targets: self.stages[stage].find_targets(game), ..Progress::default() }
    }

    /// Whether the targets must be touched one by one.
    pub fn takes_each(&self, stage: usize) -> bool {
        matches!(self.stages[stage].aim, Aim::Each(_))
    }

    /// As help for its finding. The game must be where play begins.
    pub fn flaw(&self, game: &Game) -> Option<String> {
        let [only] = &self.stages[..] else { return None };
        only.flaw(game)
    }

    /// What the goal's own `progress` says. Like a condition, it may fail in a title.
    pub fn measure(&self, game: &Game) -> Result<Option<f64>, Fault> {
        let is_before_play = || game.played() == 0 && player_box(game).is_none();
        let measured = self.goal.progress.map(|function| game.measure(function)).transpose();
        measured.or_else(|fault| if is_before_play() { Ok(None) } else { Err(fault) })
    }

    /// Call after each tick.
    pub fn judge(&self, game: &Game, progress: &mut Progress) -> Result<GoalStatus, Fault> {
        while self.stages[progress.stage].is_reached(game, progress)? {
            if progress.stage + 1 == self.stages.len() {
                return Ok(GoalStatus::Reached);
            }
            *progress = self.begin_stage(game, progress.stage + 1);
        }
        let is_elsewhere = progress.targets.as_ref().is_some_and(|targets| targets.scene != game.world().globals.scene);
        let has_left_the_targets = self.takes_each(progress.stage) && is_elsewhere;
        let is_over = game.is_over() || elapsed(game) >= self.goal.within || has_left_the_targets;
        let has_failed = is_over || self.goal.fail.map_or(Ok(false), |fail| ask(game, fail))?;
        Ok(if has_failed { GoalStatus::Lost } else { GoalStatus::Open })
    }
}
