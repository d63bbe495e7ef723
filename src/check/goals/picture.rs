//! A picture of a level, with everywhere that the player got to.

use crate::collision::{Aabb, Vec2};
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::render::{DrawList, DrawMode, Frame, FreeView, Layering, PaintBudget, Projection, rasterise, snap};
use crate::runtime::Game;
use crate::values::Color;
use crate::world::Snapshot;
use rustc_hash::FxHashSet;

/// The picture is no larger than this.
const MOST: Vec2 = Vec2::new(2400.0, 1600.0);
/// A small level is enlarged until it has about this many pixels along its longer side.
const LEAST_SIDE: f64 = 900.0;
/// The player's positions are kept to this many pixels.
const GRAIN: f64 = 2.0;
const REACHED: Color = [60, 255, 140, 255];
const MISSED: Color = [255, 40, 80, 255];

/// Where the player has been, in the scene in which play begins, or the furthest stage does.
pub struct Ground {
    world: Snapshot,
    scene: Option<usize>,
    bounds: Aabb,
    /// The middle of the player, in grains.
    spots: FxHashSet<[i32; 2]>,
    player_size: Vec2,
}

impl Ground {
    pub fn new(game: &Game) -> Result<Self, Fault> {
        let snapshot = game.snapshot()?;
        let world = game.world();
        let bounds = world.bounds(&game.content);
        Ok(Self {
            world: snapshot,
            scene: world.globals.scene,
            bounds,
            spots: FxHashSet::default(),
            player_size: Vec2::ZERO,
        })
    }

    #[inline]
    pub fn note(&mut self, game: &Game, player: Option<Aabb>) {
        if let Some(area) = player.filter(|area| area.meets(&self.bounds) && game.world().globals.scene == self.scene) {
            let middle = snap(area.center() * (1.0 / GRAIN));
            self.spots.insert([middle.x as i32, middle.y as i32]);
            self.player_size = area.size();
        }
    }

    fn areas(&self) -> impl Iterator<Item = Aabb> {
        let half = self.player_size.max(Vec2::new(GRAIN, GRAIN)) * 0.5;
        let middles = self.spots.iter().map(|&[x, y]| Vec2::new(x.into(), y.into()) * GRAIN);
        middles.map(move |middle| Aabb { min: middle - half, max: middle + half })
    }

    /// The `missed` targets are ringed.
    pub fn picture(&self, game: &mut Game, missed: &[Aabb]) -> Result<Picture, Fault> {
        game.restore(&self.world)?;
        // Of a large world, only the part that matters is shown.
        let near = self.areas().chain(missed.iter().copied()).reduce(Aabb::union).unwrap_or(self.bounds);
        let near = near.grown(game.content.game.size.x.max(game.content.game.size.y));
        let shown = Aabb { min: near.min.max(self.bounds.min), max: near.max.min(self.bounds.max) };
        let size = shown.size().max(Vec2::new(1.0, 1.0));
        let fitting = (MOST.x / size.x).min(MOST.y / size.y);
        let scale = if fitting < 1.0 { fitting } else { (LEAST_SIDE / size.x.max(size.y)).ceil().min(fitting.floor()) };
        let world = Projection { scale, shift: snap(shown.min * scale) };
        let size = snap(size * scale).max(Vec2::new(1.0, 1.0));

        let mut rings = DrawList::default();
        rings.canvas.clip = Aabb { min: Vec2::ZERO, max: size };
        rings.draw(Layering::on_screen(f64::INFINITY), DrawMode::default(), |canvas| {
            for area in missed.iter().map(|&area| world.area(area)) {
                let radius = area.size().length() / 2.0 + 6.0;
                canvas.ring(area.center(), radius + 3.0, radius, MISSED);
            }
        });
        let mut frame = Frame::default();
        game.compose(&mut frame, &rings, FreeView { size, world });
        let mut picture = rasterise(&frame, game.atlas(), &mut PaintBudget::default())?;
        self.tint(&mut picture, world);
        Ok(picture)
    }

    fn tint(&self, picture: &mut Picture, projection: Projection) {
        let mut is_reached = vec![false; picture.pixels.len()];
        for area in self.areas().map(|area| projection.area(area)) {
            let span = |low: f64, high: f64, most: usize| (low as usize).min(most)..(high.ceil() as usize).min(most);
            for row in span(area.min.y, area.max.y, picture.height) {
                is_reached[row * picture.width..][span(area.min.x, area.max.x, picture.width)].fill(true);
            }
        }
        for (pixel, _) in picture.pixels.iter_mut().zip(is_reached).filter(|&(_, is_reached)| is_reached) {
            *pixel = std::array::from_fn(|channel| {
                ((u16::from(pixel[channel]) * 5 + u16::from(REACHED[channel]) * 3) / 8) as u8
            });
        }
    }
}
