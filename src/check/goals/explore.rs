//! Goes back to a place that the player has got to, plays on at random for a second or two, and keeps what is new.

use super::Outcome;
use super::archive::{Inputs, Node, Place, Shelf};
use super::milestones::Milestones;
use super::picture::Ground;
use super::player::Player;
use super::tracker::{GoalStatus, GoalTracker, Progress, player_box};
use crate::check::play::inputs::step;
use crate::check::play::keys::Keys;
use crate::check::play::ways::top_scene;
use crate::collision::{Aabb, Vec2};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::system::uptime;
use crate::world::{Handle, Random};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::time::Duration;

/// How long the search plays on after it last found something new.
const OUTING: u32 = 60;
/// A title does not count toward `within`. It is waited in for this many ticks at least.
const LONGEST_TITLE: u32 = 3600;
/// While the player stays in one place, the world is looked at once in so many ticks.
const GLANCE: u32 = 10;
/// The search gives up after this many ticks without news, and this many more for each place.
const LEAST_PATIENCE: u64 = 60_000;
const PATIENCE_FOR_A_PLACE: u64 = 600;
/// A way must be this many ticks quicker to take the place of another.
const QUICKER: i64 = 20;
const MOST_BYTES: usize = 768 << 20;

/// How an outing has ended.
pub enum End {
    GoesOn,
    /// The run has reached the next thing that it is to go `via`.
    Stage(Inputs, Progress, Player),
    Search(Outcome),
}

/// The search for one of a goal's aims.
pub struct Explorer<'a> {
    tracker: &'a GoalTracker<'a>,
    pub stage: usize,
    random: Random,
    keys: Vec<u64>,
    /// For each place, how many outings have not got away from it.
    standstills: FxHashMap<Place, u32>,
    pub ticks: u64,
    deadline: Duration,
    /// The side of a cell, in pixels.
    cell: f64,
    /// The quickest way to each place.
    quickest: Shelf,
    /// Some later way there. It meets lifts and guards at other moments.
    latest: Shelf,
    /// For `reach_each`, the way with the most targets, by their weights.
    richest: Shelf,
    weights: Vec<i64>,
    /// The way with the most of the goal's own `progress`.
    furthest: Shelf,
    by_milestone: Vec<Shelf>,
    milestones: Milestones,
    passed: Vec<(usize, i64)>,
    /// What the entries take, if none shares its world with another.
    pub bytes: usize,
    /// Ticks played: in all, when there was last news, and when the weights last changed.
    work: u64,
    news_at: u64,
    weighed_at: u64,
    most_targets: usize,
    highest_score: f64,
}

/// Keeps the order of numbers, whatever their scale.
fn as_merit(number: f64) -> i64 {
    let bits = (number + 0.0).to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl<'a> Explorer<'a> {
    /// The game must be where play begins, or where the stage does. `bytes` is what earlier stages hold.
    pub fn new(game: &Game, tracker: &'a GoalTracker<'a>, seed: u64, bytes: usize, deadline: Duration) -> Self {
        let size = player_box(game).map_or(Vec2::ZERO, |area| area.size());
        let milestones = Milestones::new(game);
        Self {
            tracker,
            stage: 0,
            random: Random::new(seed),
            keys: Keys::not_ignored(&game.content).each(),
            standstills: FxHashMap::default(),
            ticks: 0,
            deadline,
            cell: size.x.max(size.y).clamp(8.0, 64.0),
            quickest: Shelf::default(),
            latest: Shelf::default(),
            richest: Shelf::default(),
            furthest: Shelf::ranked(),
            weights: Vec::new(),
            by_milestone: (0..milestones.count()).map(|_| Shelf::default()).collect(),
            milestones,
            passed: Vec::new(),
            bytes,
            work: 0,
            news_at: 0,
            weighed_at: 0,
            most_targets: 0,
            highest_score: game.score(),
        }
    }

    /// Takes the world as it is for the first to go on from.
    pub fn begin(&mut self, game: &Game, inputs: &Inputs, progress: &Progress, player: Player) -> Result<(), Fault> {
        self.stage = progress.stage;
        self.keep_if_new(game, self.place(game, player_box(game), player), inputs, progress, player)
    }

    pub fn go_on(&mut self, game: &mut Game, ground: &mut Ground) -> Result<End, Fault> {
        self.reweigh_if_stuck();
        let node = self.choose();
        self.go_on_from(game, ground, &node)
    }

    pub fn places(&self) -> usize {
        self.quickest.len()
    }

    /// The input of the run that has come nearest.
    pub fn nearest(&self) -> Vec<u64> {
        let nearest = self.richest.best(true).or(self.furthest.best(true)).or(self.quickest.best(false));
        nearest.map(|node| node.inputs.by_tick()).unwrap_or_default()
    }

    /// For when the way that it has found has led nowhere.
    pub fn take_heart(&mut self) {
        self.news_at = self.work;
    }

    fn patience(&self) -> u64 {
        LEAST_PATIENCE + PATIENCE_FOR_A_PLACE * self.quickest.len() as u64
    }

    pub fn has_patience(&self) -> bool {
        let rounds = if self.tracker.takes_each(self.stage) { 3 } else { 1 };
        self.work - self.news_at < rounds * self.patience()
    }

    /// The richest run may have left a target behind for good. So what it lacks comes to count for more.
    fn reweigh_if_stuck(&mut self) {
        if self.work - self.news_at.max(self.weighed_at) < self.patience() / 8 {
            return;
        }
        self.weighed_at = self.work;
        let Some(best) = self.richest.best(true).cloned() else { return };
        self.weights.resize(self.weights.len().max(best.progress.target_count()), 1);
        let all: i64 = self.weights.len() as i64;
        for (_, weight) in self.weights.iter_mut().enumerate().filter(|&(target, _)| !best.progress.has(target)) {
            *weight += all;
        }
        let weights = &self.weights;
        self.richest.judge_again(|node| wealth(&node.progress, weights));
    }

    fn choose(&mut self) -> Rc<Node> {
        let random = &mut self.random;
        if self.richest.len() > 0 && random.index(3) > 0 {
            return self.richest.choose(random, true);
        }
        if self.furthest.len() > 0 && self.furthest.has_risen() && random.index(3) > 0 {
            return self.furthest.choose(random, true);
        }
        let mut in_use: Vec<&mut Shelf> = self.by_milestone.iter_mut().filter(|shelf| shelf.len() > 0).collect();
        match random.index(10) {
            0..4 if !in_use.is_empty() => in_use.swap_remove(random.index(in_use.len())).choose(random, true),
            4..6 => self.latest.choose(random, false),
            _ => self.quickest.choose(random, false),
        }
    }

    /// Far outside the bounds there is nothing to find, so all of that is the nearest place to them.
    fn place(&self, game: &Game, area: Option<Aabb>, player: Player) -> Place {
        let world = game.world();
        let bounds = world.bounds(&game.content).grown(4.0 * self.cell);
        let at = area.map_or(Vec2::ZERO, |area| area.center()).max(bounds.min).min(bounds.max);
        let oldest = world.next_after(game.content.players(), Handle::WORLD);
        Place {
            scene: world.globals.scene,
            top_scene: top_scene(game),
            choice: player.choice,
            cell: [at.x, at.y].map(|side| (side / self.cell).floor() as i32),
            is_standing: oldest.is_some_and(|player| world.standing_on(player).is_some()),
        }
    }

    fn go_on_from(&mut self, game: &mut Game, ground: &mut Ground, node: &Node) -> Result<End, Fault> {
        game.restore(&node.snapshot)?;
        let mut inputs = node.inputs.clone();
        let mut progress = node.progress.clone();
        let mut player = node.player;
        player.resume(&mut self.random, &self.keys);
        let mut last_place = None;
        let mut ticks_left = OUTING;
        // How long the player has been in one place, and whether the outing lasts for as long as that goes on.
        let mut ticks_here = 0;
        let mut sits_it_out = false;
        while ticks_left > 0 && ticks_here < self.tracker.goal.within.max(LONGEST_TITLE) {
            ticks_left -= u32::from(!player.is_waiting() && !sits_it_out);
            let held = player.next_input(game, &mut self.random, &self.keys);
            inputs.push(held);
            self.ticks += 1;
            self.work += if sits_it_out { 0 } else { 1 + game.world().population() as u64 / 200 };
            match step(game, held).and_then(|()| self.tracker.judge(game, &mut progress)) {
                Ok(GoalStatus::Open) if progress.stage > self.stage => return Ok(End::Stage(inputs, progress, player)),
                Ok(GoalStatus::Open) => {}
                Ok(GoalStatus::Lost) => break,
                Ok(GoalStatus::Reached) => return Ok(End::Search(Outcome::Way(inputs.by_tick()))),
                Err(fault) => return Ok(End::Search(Outcome::Failed(inputs.by_tick(), fault))),
            }
            let area = player_box(game);
            ground.note(game, area);
            let place = self.place(game, area, player);
            let last = last_place.replace(place);
            let has_moved = last.is_none_or(|last| Place { choice: place.choice, ..last } != place);
            ticks_here = if has_moved { 0 } else { ticks_here + 1 };
            sits_it_out &= !has_moved;
            if ticks_left == 0 && ticks_here >= OUTING / 2 && self.is_worth_sitting_out(place) {
                sits_it_out = true;
                ticks_left = OUTING;
            }
            if last != Some(place) || game.tick().is_multiple_of(GLANCE) {
                let news_before = self.news_at;
                self.keep_if_new(game, place, &inputs, &progress, player)?;
                if self.news_at != news_before {
                    ticks_left = OUTING;
                }
            }
        }
        Ok(End::GoesOn)
    }

    /// A player who does not get away may be held by a cut-scene or a fade. That is waited for, ever more seldom.
    fn is_worth_sitting_out(&mut self, place: Place) -> bool {
        let count = self.standstills.entry(place).or_default();
        *count += 1;
        count.is_power_of_two() && uptime() < self.deadline
    }

    /// Puts the world on each shelf on which it is the best for its place.
    fn keep_if_new(
        &mut self,
        game: &Game,
        place: Place,
        inputs: &Inputs,
        progress: &Progress,
        player: Player,
    ) -> Result<(), Fault> {
        let quickness = -i64::from(game.tick());
        let known = self.quickest.merit_at(place);
        let is_quicker = known.is_none_or(|known| quickness > known + QUICKER);
        let is_latest = known.is_none() || self.random.index(40) == 0;
        let wealth = if self.tracker.takes_each(self.stage) { wealth(progress, &self.weights) } else { 0 };
        let is_richer = wealth > self.richest.merit_at(place).unwrap_or(0);
        let further = self.tracker.measure(game)?.map(as_merit);
        let further = further.filter(|&merit| self.furthest.merit_at(place).is_none_or(|known| merit > known));
        self.milestones.passed(game, &mut self.passed);
        let is_full = self.bytes > MOST_BYTES;
        self.passed.retain(|&(milestone, merit)| {
            self.by_milestone[milestone].merit_at(place).map_or(!is_full, |known| merit > known)
        });
        if !(is_quicker || is_latest || is_richer || further.is_some() || !self.passed.is_empty())
            || (is_full && known.is_none())
        {
            return Ok(());
        }

        let at = player_box(game).unwrap_or_default().center();
        let distance = progress.distance_from(place.scene, at) / self.cell;
        let (inputs, progress) = (inputs.clone(), progress.clone());
        let node = Rc::new(Node { snapshot: game.snapshot()?, inputs, progress, player, distance });
        let is_first_milestone = self.passed.iter().any(|&(milestone, _)| self.by_milestone[milestone].len() == 0);
        if known.is_none()
            || further.is_some_and(|merit| self.furthest.is_a_record(merit))
            || is_first_milestone
            || node.progress.count() > self.most_targets
            || game.score() > self.highest_score
        {
            self.news_at = self.work;
            self.most_targets = self.most_targets.max(node.progress.count());
            self.highest_score = self.highest_score.max(game.score());
        }
        let mut has_grown = false;
        let mut put = |shelf: &mut Shelf, merit: i64, is_news: bool| {
            has_grown |= shelf.merit_at(place).is_none();
            shelf.put(place, node.clone(), merit, is_news);
        };
        if is_quicker {
            put(&mut self.quickest, quickness, known.is_none());
        }
        if is_latest {
            put(&mut self.latest, 0, known.is_none());
        }
        if is_richer {
            put(&mut self.richest, wealth, true);
        }
        if let Some(merit) = further {
            put(&mut self.furthest, merit, true);
        }
        for &(milestone, merit) in &self.passed {
            put(&mut self.by_milestone[milestone], merit, true);
        }
        if has_grown {
            self.bytes += node.snapshot.bytes() + node.inputs.bytes();
        }
        Ok(())
    }
}

fn wealth(progress: &Progress, weights: &[i64]) -> i64 {
    let touched = (0..progress.target_count()).filter(|&target| progress.has(target));
    touched.map(|target| weights.get(target).copied().unwrap_or(1)).sum()
}
