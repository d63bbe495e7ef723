//! Runs the `on_draw` callbacks, and makes a frame or a picture of the game.

use super::Game;
use crate::collision::Vec2;
use crate::content::{Field, Hook, Picture};
use crate::fault::Fault;
use crate::render::{Canvas, DrawList, Frame, PaintBudget, rasterise};
use crate::script::{Arg, Drawing};
use crate::world::EntityRef;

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
