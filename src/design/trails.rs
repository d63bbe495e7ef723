//! Where the players and the selected entity will go under the current code, and where they will hit.

use super::overlay::HIT;
use crate::collision::{Aabb, Shape, Vec2};
use crate::content::Role;
use crate::fault::Fault;
use crate::runtime::{Game, Past, Session, Tool};
use crate::screens::ui::{BAD, GOOD};
use crate::screens::{Ui, View};
use crate::values::Color;
use crate::world::{Handle, Snapshot};
use rustc_hash::FxHashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

/// How far ahead a trail is drawn.
const TICKS: u32 = 120;
/// In one frame. The trail of a large world grows over several.
const LONGEST_WORK: Duration = Duration::from_millis(8);
const PLAYERS_OF_A_TYPE: usize = 4;
const TICKS_BETWEEN_OUTLINES: u32 = 10;

/// All that the trails depend on.
#[derive(Clone, PartialEq)]
pub struct Start {
    /// Of the scripts, and of the recorded past.
    versions: [u64; 2],
    ticks: RangeInclusive<u32>,
    /// Those whose effect the world shows.
    tools: Vec<Tool>,
    selected: Option<u64>,
}

impl Start {
    /// Every round of a loop is the same, so one trail serves all of it.
    pub fn new(session: &Session, looped: Option<RangeInclusive<u32>>, rewrites: u64, selected: Option<u64>) -> Self {
        let ticks = looped.filter(|_| !session.has_tools()).unwrap_or(session.tick()..=session.tick() + TICKS);
        Self { versions: [session.version(), rewrites], ticks, tools: session.waiting_tools().to_vec(), selected }
    }
}

/// An entity's hitboxes at one tick.
struct Outline {
    shapes: Vec<Shape>,
    /// Where in the world its origin is, and where one pixel to the right and one down from that.
    corners: [Vec2; 3],
    area: Aabb,
}

impl Outline {
    /// Without `with_shapes`, only its box is wanted.
    fn of(game: &Game, handle: Handle, with_shapes: bool) -> Option<Self> {
        let world = game.world();
        let row = world.living_row(handle)?;
        let look = world.look(&game.content, handle.kind(), row);
        let declared = look.set.iter().filter(|_| with_shapes).flat_map(|set| &set.shapes);
        Some(Self {
            shapes: declared.map(|declared| declared.shape.clone()).collect(),
            corners: [Vec2::ZERO, Vec2::X, Vec2::Y].map(|point| world.to_world(&look, handle.kind(), row, point)),
            area: world.outer_box(&game.content, handle.kind(), row),
        })
    }

    fn draw(&self, ui: &mut Ui, view: View, width: f64, color: Color) {
        let [origin, right, below] = self.corners;
        let to_screen = |point: Vec2| view.to_screen(origin + (right - origin) * point.x + (below - origin) * point.y);
        for shape in &self.shapes {
            ui.canvas.shape(shape, to_screen, width, color);
        }
    }
}

struct Footprint {
    tick: u32,
    outline: Outline,
    is_player: bool,
}

/// The first time that a followed entity touches something new. A pickup counts only if it is selected.
struct Hit {
    tick: u32,
    /// Of those of the two that are still there.
    outlines: Vec<Outline>,
}

/// What the trails come to, in words.
pub struct Verdict {
    pub text: String,
    pub ink: Color,
    /// The point of the window that it is about.
    pub above: Option<Vec2>,
}

#[derive(Default)]
pub struct Trails {
    start: Option<Start>,
    touching_at_start: FxHashSet<(Handle, Handle)>,
    /// Where the next frame goes on from.
    reached: Option<Snapshot>,
    has_ended: bool,
    /// Whether the game is over, or has failed, before the end of the trail.
    is_cut_short: bool,
    footprints: Vec<Footprint>,
    hit: Option<Hit>,
}

impl Trails {
    pub fn update(&mut self, session: &mut Session, start: Start, stopwatch: fn() -> Duration) {
        if self.start.as_ref() != Some(&start) {
            *self = Self { start: Some(start.clone()), ..Self::default() };
        }
        let Some(Past { game, history, .. }) = session.past().filter(|_| !self.has_ended) else { return };
        let deadline = stopwatch() + LONGEST_WORK;
        let play_ahead = |game: &mut Game| -> Result<(), Fault> {
            if let Some(reached) = self.reached.take() {
                game.restore(&reached)?;
            } else {
                if game.tick() != *start.ticks.start() {
                    game.restore(history.start_for(*start.ticks.start()))?;
                }
                self.touching_at_start = game.world().touching.iter().copied().collect();
            }
            while game.tick() < *start.ticks.end() && !game.is_over() {
                history.replay.play_tick(game)?;
                self.note_tick(game, start.selected);
                if stopwatch() > deadline {
                    self.reached = Some(game.snapshot()?);
                    break;
                }
            }
            self.is_cut_short = game.is_over();
            Ok(())
        };
        // If a script fails, the trail ends there; the game reports the error on getting there itself.
        let played = game.unprofiled(|game| game.trial(play_ahead));
        self.is_cut_short |= played.is_err();
        self.has_ended = self.reached.is_none();
    }

    fn note_tick(&mut self, game: &Game, selected: Option<u64>) {
        let world = game.world();
        let tick = game.tick();
        let selected = selected.and_then(|id| world.living_with_id(id)).map(|entity| entity.handle);
        let player_kinds = game.content.players();
        let is_player = |handle: Handle| player_kinds.contains(&handle.kind());

        let players = player_kinds.iter().flat_map(|&kind| world.tables[kind].ids.iter().take(PLAYERS_OF_A_TYPE));
        for handle in players.copied().chain(selected.filter(|&selected| !is_player(selected))) {
            if let Some(outline) = Outline::of(game, handle, tick.is_multiple_of(TICKS_BETWEEN_OUTLINES)) {
                self.footprints.push(Footprint { tick, outline, is_player: is_player(handle) });
            }
        }

        let is_followed = |handle: Handle| is_player(handle) || Some(handle) == selected;
        for &(a, b) in &world.touching {
            // Each tile of a floor is a new contact, and none is a hit.
            let is_ground = b.is_tile() && game.content.kinds[b.kind()].role == Role::None;
            let is_pickup =
                |handle: Handle| game.content.kinds[handle.kind()].role == Role::Pickup && Some(handle) != selected;
            let is_new = !is_ground && !is_pickup(a) && !is_pickup(b) && !self.touching_at_start.contains(&(a, b));
            if self.hit.is_none() && (is_followed(a) || is_followed(b)) && is_new {
                let outlines = [a, b].into_iter().filter_map(|handle| Outline::of(game, handle, true)).collect();
                self.hit = Some(Hit { tick, outlines });
            }
        }
    }

    pub fn draw(&self, ui: &mut Ui, view: View, now: u32) -> Option<Verdict> {
        let first = self.footprints.partition_point(|footprint| footprint.tick <= now);
        let to_come = self.footprints[first..].iter().take_while(|footprint| footprint.tick <= now + TICKS);
        for Footprint { outline, is_player, .. } in to_come {
            let [red, green, blue] = if *is_player { [0, 170, 80] } else { [200, 60, 230] };
            ui.canvas.rect(Aabb::at(view.to_screen(outline.area.center())).grown(1.5), [red, green, blue, 255]);
            outline.draw(ui, view, 1.0, [red, green, blue, 130]);
        }
        let Some(hit) = &self.hit else {
            let is_clear = self.has_ended && !self.is_cut_short && !self.footprints.is_empty();
            return is_clear.then(|| Verdict { text: "no hit".to_owned(), ink: GOOD, above: None });
        };
        for outline in &hit.outlines {
            outline.draw(ui, view, 3.0, HIT);
        }
        let both = hit.outlines.iter().map(|outline| view.area(outline.area)).reduce(Aabb::union);
        let text = if hit.tick > now { format!("hit in {}", hit.tick - now) } else { format!("hit at {}", hit.tick) };
        Some(Verdict { text, ink: BAD, above: both.map(|both| Vec2::new(both.center().x, both.min.y - 4.0)) })
    }
}
