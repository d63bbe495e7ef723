//! Runs the `on_draw` callbacks, and makes a frame or a picture of the game.

use super::Game;
use crate::collision::{Aabb, Vec2};
use crate::content::{Field, Hook, Picture};
use crate::fault::Fault;
use crate::render::{Canvas, DrawList, Frame, PaintBudget, Quad, rasterise};
use crate::script::{Arg, Drawing};
use crate::world::{EntityRef, Reason};

/// What `draw` can tell a script beyond the world.
#[derive(Clone, Copy, Default)]
pub struct Hud {
    pub high_score: f64,
    pub tick_ms: f64,
}

impl Game {
    /// Composes the frame that lies `blend` of the way from the last tick to this one. If an `on_draw` fails, the frame
    /// is complete but for what callbacks draw.
    pub(crate) fn draw(&mut self, frame: &mut Frame, blend: f64, hud: Hud) -> Result<(), Fault> {
        let (mut list, result) = match self.run_drawers(blend, hud) {
            Ok(list) => (list, Ok(())),
            Err(fault) => (DrawList::default(), Err(fault)),
        };
        frame.compose(&self.world(), &self.content, self.atlas(), &mut list, blend);
        result
    }

    /// Runs the `on_draw` callbacks quietly, only to see whether they fail.
    pub(crate) fn try_drawing(&mut self) -> Result<(), Fault> {
        self.quietly(|game| game.run_drawers(1.0, Hud::default()))?;
        Ok(())
    }

    /// What an entity's own `on_draw` draws, on the screen and for a screen's size around it.
    pub(crate) fn drawn_by(&mut self, entity: EntityRef) -> Result<Vec<Quad>, Fault> {
        let size = self.content.game.size;
        let clip = Aabb { min: -size, max: size * 2.0 };
        self.capture(clip, |game| game.draw_entity(entity, 1.0))
    }

    /// What the game's own `on_draw` draws, as the world is or as it would be `without` an entity.
    pub(crate) fn drawn_by_game(&mut self, without: Option<EntityRef>) -> Result<Vec<Quad>, Fault> {
        let clip = Aabb { min: Vec2::ZERO, max: self.content.game.size };
        self.trial(|game| {
            if let Some(entity) = without {
                game.world_mut().remove(&game.content, entity, Reason::Removed);
            }
            game.capture(clip, |game| game.script.call_all(&game.content.game.on_draw, &[Arg::World, Arg::Draw]))
        })
    }

    fn capture(&mut self, clip: Aabb, draw: impl FnOnce(&Self) -> Result<(), Fault>) -> Result<Vec<Quad>, Fault> {
        let list = DrawList { canvas: Canvas { quads: Vec::new(), clip }, ..DrawList::default() };
        let drawing = Drawing { list, shift: Vec2::ZERO, high_score: 0.0, tick_ms: 0.0 };
        let list = self.quietly(|game| game.script.draw(drawing, || draw(game)))?;
        Ok(list.canvas.quads)
    }

    /// The game's own pixels, from the software rasteriser. The pictures of a clip share one `budget`.
    pub(crate) fn picture(&mut self, hud: Hud, budget: &mut PaintBudget) -> Result<Picture, Fault> {
        let mut frame = Frame::default();
        self.draw(&mut frame, 1.0, hud)?;
        rasterise(&frame, self.atlas(), budget)
    }

    fn run_drawers(&self, blend: f64, hud: Hud) -> Result<DrawList, Fault> {
        let content = &self.content;
        let drawers = &mut self.scratch.borrow_mut().order;
        let kinds = (0..content.kinds.len()).filter(|&kind| content.kinds[kind].has_hook(Hook::Draw));
        self.world().in_order(kinds, drawers);
        let list = DrawList { canvas: Canvas::new(content.game.size), ..DrawList::default() };
        let drawing = Drawing { list, shift: Vec2::ZERO, high_score: hud.high_score, tick_ms: hud.tick_ms };
        self.script.draw(drawing, || {
            for &entity in drawers.iter() {
                self.draw_entity(entity, blend)?;
            }
            self.script.shift_drawing(Vec2::ZERO);
            self.script.call_all(&content.game.on_draw, &[Arg::World, Arg::Draw])
        })
    }

    fn draw_entity(&self, entity: EntityRef, blend: f64) -> Result<(), Fault> {
        let world = self.world();
        if world.get(entity, Field::Visible) == 0.0 {
            return Ok(());
        }
        let table = world.table(entity);
        self.script.shift_drawing((table.start(entity.row) - table.position(entity.row)) * (1.0 - blend));
        drop(world);
        self.script.hint(entity.row);
        let hooks = self.content.kinds[entity.kind()].hooks(Hook::Draw);
        self.script.call_all(hooks, &[Arg::Entity(entity.handle), Arg::World, Arg::Draw])
    }
}
