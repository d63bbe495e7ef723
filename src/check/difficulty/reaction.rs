//! How long a player can see something before it hits.
//!
//! A stretch of play is played twice, with a player who cannot be hurt. The first time shows which entities meet a
//! player, and the second time only those are watched. So a crowd of bullets costs little.

use super::{timing, visibility};
use crate::check::Finding;
use crate::check::play::random_player::RandomPlayer;
use crate::check::play::roles;
use crate::check::play::route::Route;
use crate::check::play::workers::WorkerPool;
use crate::check::report::blame::{self, SHOWING};
use crate::check::report::words;
use crate::collision::Aabb;
use crate::content::{Content, Role};
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::{EntityRef, Handle};
use std::collections::{BTreeMap, BTreeSet};

/// How many ticks a person needs to react, for a game that does not say.
const USUAL_REACTION: u32 = 15;
/// What appears within this many pixels of something else is taken to come from it.
const BESIDE: f64 = 4.0;
/// No more entities than this are watched, of each type.
const MOST_WATCHED: usize = 100;

#[derive(Clone, Copy)]
pub struct Reaction {
    pub kind: usize,
    /// When it hit.
    pub tick: u32,
    /// For how long it had been visible by then.
    pub ticks: u32,
}

/// The play from the end of a route to the tick `end`.
pub struct PlayedSpan<'a> {
    pub route: &'a Route,
    pub end: u32,
    /// The seed of a random player. Without one, nothing is pressed.
    pub player: Option<u64>,
}

/// An entity that is going to meet a player.
#[derive(Default)]
struct Watched {
    /// The ticks in which the two meet.
    meetings: BTreeSet<u32>,
    /// The tick in which it is spawned.
    born: u32,
    visible_since: Option<u32>,
    /// Whether it has been on the screen without showing.
    was_hidden: bool,
    /// Whether it was spawned on the screen, and did not come in over an edge.
    popped_up: bool,
}

pub fn needed(content: &Content) -> u32 {
    content.game.check_reaction.unwrap_or(USUAL_REACTION)
}

impl PlayedSpan<'_> {
    /// For each type that hits a player, its shortest reaction time.
    pub fn reactions(&self, pool: &WorkerPool, game: &mut Game) -> Vec<Reaction> {
        let mut shortest = BTreeMap::new();
        // A script's error is for the search to find, which plays by the rules.
        _ = self.watch(pool, game, &mut shortest);
        shortest.into_values().collect()
    }

    fn inputs(&self, pool: &WorkerPool) -> impl FnMut() -> u64 + use<> {
        let mut player = self.player.map(|seed| RandomPlayer::new(seed, pool.keys));
        move || player.as_mut().map_or(0, RandomPlayer::next_input)
    }

    fn find_meetings(&self, pool: &WorkerPool, game: &mut Game) -> BTreeMap<Handle, Watched> {
        let content = game.content.clone();
        let is_harmful: Vec<bool> = (0..content.kinds.len()).map(|kind| roles::is_harmful(&content, kind)).collect();
        let mut counts = vec![0; content.kinds.len()];
        let mut watched = BTreeMap::<Handle, Watched>::new();
        let mut next_input = self.inputs(pool);
        while game.played() < self.end && !game.is_over() && !pool.is_late() {
            let held = next_input();
            if self.route.try_tick(game, held).is_err() {
                break;
            }
            for (player, other) in game.meetings().into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                if !is_harmful[other.kind()] || !content.players().contains(&player.kind()) {
                    continue;
                }
                if !watched.contains_key(&other) {
                    counts[other.kind()] += 1;
                    if counts[other.kind()] > MOST_WATCHED {
                        continue;
                    }
                }
                let world = game.world();
                let entity = watched.entry(other).or_default();
                entity.meetings.insert(game.played());
                if let Some(found) = world.find(other) {
                    entity.born = game.played().saturating_sub(world.age(other.kind(), found.row));
                }
            }
        }
        watched
    }

    fn watch(&self, pool: &WorkerPool, game: &mut Game, shortest: &mut BTreeMap<usize, Reaction>) -> Result<(), Fault> {
        self.route.go_to(game, self.route.end())?;
        game.apply(&Tool::Unhurtable(true))?;
        let start = game.snapshot()?;
        let mut watched = self.find_meetings(pool, game);
        game.restore(&start)?;
        let mut next_input = self.inputs(pool);
        while !watched.is_empty() && !game.is_over() && !pool.is_late() {
            let tick = game.played() + 1;
            let held = next_input();
            self.look_for_heralds(game, held, &mut watched)?;
            for (&handle, entity) in &mut watched {
                entity.look_at(game, handle, start.played());
                let ticks = entity.visible_since.map_or(0, |since| tick - since);
                let is_shorter = shortest.get(&handle.kind()).is_none_or(|known| ticks < known.ticks);
                let meets = entity.meetings.remove(&tick);
                if meets && is_shorter && self.counts(pool, &game.content, entity) && self.hurts(game, handle, held)? {
                    shortest.insert(handle.kind(), Reaction { kind: handle.kind(), tick, ticks });
                }
            }
            watched.retain(|_, entity| !entity.meetings.is_empty());
            self.route.try_tick(game, held)?;
        }
        Ok(())
    }

    /// Looks for the heralds of the watched entities that the next tick spawns. That must be done before the tick: a
    /// shell is gone once it has burst, and what it brings may hit at once.
    fn look_for_heralds(
        &self,
        game: &mut Game,
        held: u64,
        watched: &mut BTreeMap<Handle, Watched>,
    ) -> Result<(), Fault> {
        let tick = game.played() + 1;
        let mut newcomers: Vec<_> = watched.iter_mut().filter(|(_, entity)| entity.born == tick).collect();
        if newcomers.is_empty() {
            return Ok(());
        }
        let mut areas = BTreeMap::new();
        let scenery = game.trial(|game| {
            self.route.try_tick(game, held)?;
            for (handle, newcomer) in &mut newcomers {
                let Some(entity) = game.world().find(**handle) else { continue };
                areas.insert(**handle, visibility::area_of(game, entity));
                newcomer.popped_up = visibility::is_wholly_on_screen(game, entity);
            }
            Ok(scenery(game))
        })?;
        for (handle, newcomer) in newcomers {
            if let Some(&area) = areas.get(handle) {
                newcomer.visible_since = herald_since(game, handle.kind(), area, &scenery);
            }
        }
        Ok(())
    }

    /// A player who moves may go to the very place where things come from, which is no fault of theirs.
    fn counts(&self, pool: &WorkerPool, content: &Content, entity: &Watched) -> bool {
        self.player.is_none() || entity.was_hidden || (entity.popped_up && timing::is_timed(content, pool.keys))
    }

    /// Whether the next tick's contact with a player is delivered in earnest. A `before` may cancel it.
    fn hurts(&self, game: &mut Game, entity: Handle, held: u64) -> Result<bool, Fault> {
        game.trial(|game| {
            game.apply(&Tool::Unhurtable(false))?;
            self.route.try_tick(game, held)?;
            let world = game.world();
            let is_player = |handle: Handle| game.content.players().contains(&handle.kind());
            let is_it = |&&(a, b): &&(Handle, Handle)| (a == entity && is_player(b)) || (b == entity && is_player(a));
            Ok(world.touching_at_any_depth().filter(is_it).any(|pair| !world.cancelled.contains(pair)))
        })
    }
}

impl Watched {
    /// Takes note of how the entity shows after the tick that has just been played.
    fn look_at(&mut self, game: &mut Game, handle: Handle, first_tick: u32) {
        let Some(entity) = game.world().find_living(handle) else { return };
        let age = game.world().age(entity.kind(), entity.row);
        let born = game.played().saturating_sub(age);
        // An entity that hides itself in its first `on_tick` has shown for one frame, which is no warning.
        if age == 1 && self.visible_since == Some(born) && !is_visible(game, entity) {
            self.visible_since = None;
        }
        if self.visible_since.is_some() {
            return;
        }
        if is_visible(game, entity) {
            // What was there before the watch began may have been visible all its life.
            self.visible_since = Some(if game.played() == first_tick { born } else { game.played() });
        } else if visibility::is_on_screen(game, entity) {
            self.was_hidden = true;
        }
    }
}

fn is_visible(game: &mut Game, entity: EntityRef) -> bool {
    visibility::is_shown(game, entity) || visibility::is_drawn_by_game(game, entity)
}

/// The living entities that a spawner has brought for show, such as clouds.
fn scenery(game: &Game) -> BTreeSet<Handle> {
    let world = game.world();
    let mut scenery = BTreeSet::new();
    for (index, kind) in game.content.kinds.iter().enumerate() {
        if kind.role == Role::None && kind.timeline.is_none() && roles::has_rule(&game.content, index) {
            let table = &world.tables[index];
            scenery.extend(table.living().map(|row| table.ids[row]));
        }
    }
    scenery
}

/// A new entity is no surprise if it comes out of something that shows: a gun, a shell that bursts or a warning sign.
/// This gives the tick on which the oldest such thing was spawned. `scenery` is that of the next tick, so
/// a sign that gives way to the newcomer is not among it.
fn herald_since(game: &mut Game, newcomer: usize, area: Aabb, scenery: &BTreeSet<Handle>) -> Option<u32> {
    let content = game.content.clone();
    let beside = area.grown(BESIDE);
    let mut oldest = None;
    for (index, kind) in content.kinds.iter().enumerate() {
        if index == newcomer || matches!(kind.role, Role::Player | Role::Pickup) {
            continue;
        }
        let acts = kind.role == Role::Hazard || kind.timeline.is_some();
        let rows: Vec<usize> = game.world().tables[index].living().collect();
        for row in rows {
            let entity = game.world().tables[index].entity(row);
            let born = game.played().saturating_sub(game.world().age(index, row));
            // What has stood there since the start, such as the ground, announces nothing.
            let may_announce = (acts || born > 0) && born < oldest.unwrap_or(game.played());
            if may_announce
                && !scenery.contains(&entity.handle)
                && visibility::area_of(game, entity).meets(&beside)
                && visibility::shown_area(game, entity).is_some()
            {
                oldest = Some(born);
            }
        }
    }
    oldest
}

/// A warning for each type that can hit sooner than a person reacts.
pub fn findings(game: &Game, reactions: &[Reaction]) -> Vec<Finding> {
    let needed = needed(&game.content);
    let mut too_short: Vec<&Reaction> = reactions.iter().filter(|reaction| reaction.ticks < needed).collect();
    too_short.sort_by_key(|reaction| (reaction.kind, reaction.ticks, reaction.tick));
    too_short.dedup_by_key(|reaction| reaction.kind);
    too_short.retain(|reaction| !blame::is_accepted(game, "ambush", reaction.kind, None));
    too_short.into_iter().map(|reaction| ambush(game, reaction, needed)).collect()
}

fn ambush(game: &Game, reaction: &Reaction, needed: u32) -> Finding {
    let when = match reaction.ticks {
        0 => "before it can be seen".to_owned(),
        ticks => format!("{} after it becomes visible", words::ticks(ticks)),
    };
    let name = &game.content.kinds[reaction.kind].name;
    let fault = Fault::new(format!("`{name}` can hit {when}, and a person needs {} to react", words::ticks(needed)))
        .with_note(format!("it did so at tick {}", reaction.tick))
        .with_help("show it sooner or from further away; if it is meant, add accept = { \"ambush\" }".to_owned());
    // Of several mods that patch the type, one that changes how it shows is the likeliest cause.
    let patches = &game.content.kinds[reaction.kind].patches;
    let is_restyled = patches.latest(|field| SHOWING.contains(&field)).is_some();
    let fields: &[&str] = if is_restyled { &SHOWING } else { &[] };
    Finding::warning("ambush", blame::on_type(game, fault, reaction.kind, fields))
}
