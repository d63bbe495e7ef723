//! Runs the `on_draw` callbacks.

use super::Game;
use crate::collision::{Aabb, Vec2};
use crate::content::{Field, Hook};
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::render::{Canvas, DrawList, Frame, FreeView, Lens, PaintBudget, Projection, Quad, rasterise};
use crate::script::{Arg, Drawer, Drawing};
use crate::world::{EntityRef, Reason};

/// What `draw` can tell a script beyond the world.
#[derive(Clone, Copy, Default)]
pub struct Hud {
    pub high_score: f64,
    pub tick_ms: f64,
    /// Design mode's own look at the world.
    pub free_view: Option<FreeView>,
}

impl Game {
    /// Runs the `on_draw` callbacks quietly, only to see whether they fail.
    pub(crate) fn try_drawing(&mut self) -> Result<(), Fault> {
        self.quietly(|game| {
            game.run_drawers(game.lens(1.0, None), 1.0, Hud::default())?;
            game.effect_passes(1.0).map(drop)
        })
    }

    /// What an entity's own `on_draw` draws, in the world's pixels, for a screen's size around what is in view.
    pub(crate) fn drawn_by(&mut self, entity: EntityRef) -> Result<Vec<Quad>, Fault> {
        let size = self.content.game.size;
        let in_view = self.world().rigs(&self.content).map(|rig| rig.in_view()).reduce(Aabb::union).unwrap_or_default();
        let clip = Aabb { min: in_view.min - size, max: in_view.max + size };
        self.capture(clip, |game| game.draw_entity(entity, 1.0))
    }

    /// The same in a pose, relative to the entity, and as its hitboxes are written: neither turned, flipped nor scaled.
    pub(crate) fn drawn_upright(&mut self, entity: EntityRef, pose: usize) -> Result<Vec<Quad>, Fault> {
        self.trial(|game| {
            let mut world = game.world_mut();
            let table = world.table_mut(entity);
            for field in
                [Field::Angle, Field::FlipX, Field::FlipY, Field::Scale, Field::ScaleX, Field::ScaleY, Field::Visible]
            {
                table.set(field, entity.row, field.default());
            }
            table.set(Field::Pose, entity.row, pose as f64);
            let position = table.position(entity.row);
            drop(world);
            let clip = Aabb::at(position).grown(game.content.game.size.length());
            let quads = game.capture(clip, |game| game.draw_entity(entity, 1.0))?;
            Ok(quads.iter().map(|quad| quad.placed(-position, 1.0)).collect())
        })
    }

    /// The same for the game's own `on_draw` and what is in view, as the world is or as it would be `without` an entity.
    pub(crate) fn drawn_by_game(&mut self, without: Option<EntityRef>) -> Result<Vec<Quad>, Fault> {
        let clip = self.world().in_view(&self.content);
        self.trial(|game| {
            if let Some(entity) = without {
                game.world_mut().remove(&game.content, entity, Reason::Removed);
            }
            game.capture(clip, Self::draw_game)
        })
    }

    fn capture(&mut self, clip: Aabb, draw: impl FnOnce(&Self) -> Result<(), Fault>) -> Result<Vec<Quad>, Fault> {
        let list = DrawList { canvas: Canvas::within(clip), ..DrawList::default() };
        let lens = self.lens(1.0, Some(FreeView { size: clip.size(), world: Projection::default() }));
        let drawing = Drawing { list, lens, ..Drawing::default() };
        let list = self.quietly(|game| game.script.draw(drawing, || draw(game)))?;
        Ok(list.canvas.quads)
    }

    /// The game's own pixels, from the software rasteriser. The pictures of a clip share one `budget`.
    pub(crate) fn picture(&mut self, hud: Hud, budget: &mut PaintBudget) -> Result<Picture, Fault> {
        let mut frame = Frame::default();
        self.draw(&mut frame, 1.0, hud)?;
        rasterise(&frame, self.atlas(), budget)
    }

    pub(super) fn run_drawers(&self, lens: Lens, blend: f64, hud: Hud) -> Result<DrawList, Fault> {
        let content = &self.content;
        let drawers = &mut self.scratch.borrow_mut().drawers;
        let kinds = (0..content.kinds.len()).filter(|&kind| content.kinds[kind].has_hook(Hook::Draw));
        self.world().in_order(kinds, drawers);

        let list = DrawList { canvas: Canvas::new(lens.size), ..DrawList::default() };
        let drawing = Drawing { list, lens, drawer: Drawer::Game, high_score: hud.high_score, tick_ms: hud.tick_ms };
        self.script.draw(drawing, || {
            let mut drawers = drawers.iter().peekable();
            let top = self.world().depth();
            for depth in 0..=top {
                let stopped_at = self.world().globals.flow.pushed.get(depth).map(|pushed| pushed.tick);
                self.script.begin_drawing_scene(depth, stopped_at.unwrap_or(self.world().tick_of_run()));
                while let Some(&entity) = drawers.next_if(|entity| self.world().depth_of(entity.handle) == depth) {
                    self.draw_entity(entity, blend)?;
                }
                if depth == 0 { self.draw_game()? } else { self.draw_pushed(depth)? }
            }
            self.draw_menu()
        })
    }

    fn draw_pushed(&self, depth: usize) -> Result<(), Fault> {
        let scene = &self.content.scenes[self.world().globals.flow.pushed[depth - 1].scene];
        if let Some(veil) = scene.veil {
            let whole = Aabb { min: Vec2::ZERO, max: self.content.game.size };
            self.script.paint(f64::NEG_INFINITY, |canvas, screen| canvas.rect(screen.area(whole), veil));
        }
        self.script.set_drawer(Drawer::Game);
        self.script.call_all(&scene.on_draw, &[Arg::World, Arg::Draw])
    }

    fn draw_game(&self) -> Result<(), Fault> {
        self.script.set_drawer(Drawer::Game);
        self.script.call_all(&self.content.game.on_draw, &[Arg::World, Arg::Draw])?;
        let scene = self.world().globals.scene;
        self.script.call_all(scene.map_or(&[], |scene| &self.content.scenes[scene].on_draw), &[Arg::World, Arg::Draw])
    }

    fn draw_entity(&self, entity: EntityRef, blend: f64) -> Result<(), Fault> {
        let world = self.world();
        if world.get(entity, Field::Visible) == 0.0 {
            return Ok(());
        }
        let table = world.table(entity);
        let shift = (table.start(entity.row) - table.position(entity.row)) * (1.0 - blend);
        let sorts_by_y = world.play_area(&self.content).sorts_by_y;
        let y = if sorts_by_y { table.shown_position(entity.row, blend).y } else { f64::INFINITY };
        self.script.set_drawer(Drawer::Entity { shift, parallax: table.get(Field::Parallax, entity.row), y });
        drop(world);
        self.script.hint(entity);
        let hooks = self.content.kinds[entity.kind()].hooks(Hook::Draw);
        self.script.call_all(hooks, &[Arg::Entity(entity.handle), Arg::World, Arg::Draw])
    }
}
