//! Makes a frame of what each camera shows, of two scenes during a transition, and of the effects over it all.

use super::{Game, Hud};
use crate::collision::{Aabb, Vec2};
use crate::content::UniformSource;
use crate::fault::Fault;
use crate::limits::EFFECT_VALUES;
use crate::render::{DrawList, EffectPass, Frame, FrameSource, FreeView, Lens, snap};
use crate::script::Drawing;
use crate::values::Color;
use crate::world::{Transition, TransitionStyle};

const BLACK: Color = [0, 0, 0, 255];

impl Game {
    /// Composes the frame that lies `blend` of the way from the last tick to this one. If an `on_draw` fails, the frame
    /// is complete but for what callbacks draw.
    pub(crate) fn draw(&mut self, frame: &mut Frame, blend: f64, hud: Hud) -> Result<(), Fault> {
        self.begin_frame(frame, hud.free_view);
        let transition = self.world().globals.transition.clone().filter(|_| hud.free_view.is_none());
        match transition {
            Some(transition) => self.add_transition(frame, &transition, blend, hud)?,
            None => self.add_scene(frame, Vec2::ZERO, blend, hud)?,
        }
        if hud.free_view.is_none() {
            frame.effects = self.effect_passes(blend)?;
        }
        Ok(())
    }

    /// Makes a frame of the world in daylight and of what has been `drawn`, without calling any script.
    pub(crate) fn compose(&mut self, frame: &mut Frame, drawn: &DrawList, view: FreeView) {
        self.begin_frame(frame, Some(view));
        let ambient = self.world_mut().globals.ambient.replace(crate::content::DAYLIGHT);
        self.add_view(frame, self.lens(1.0, Some(view)), 1.0, drawn);
        self.world_mut().globals.ambient = ambient;
    }

    pub(crate) fn draw_without_callbacks(&self, frame: &mut Frame, free_view: Option<FreeView>) {
        self.begin_frame(frame, free_view);
        for lens in self.shown_lenses(1.0, Vec2::ZERO, free_view) {
            self.add_view(frame, lens, 1.0, &DrawList::default());
        }
    }

    fn shown_lenses(&self, blend: f64, offset: Vec2, free_view: Option<FreeView>) -> Vec<Lens> {
        if free_view.is_some() { vec![self.lens(blend, free_view)] } else { self.lenses(blend, offset) }
    }

    /// That of the first camera.
    pub(crate) fn lens(&self, blend: f64, free_view: Option<FreeView>) -> Lens {
        Lens::new(self.world().rig(&self.content, 0).shot(blend), self.content.game.size, free_view)
    }

    /// One for each camera, with the viewports moved by `offset`.
    pub(crate) fn lenses(&self, blend: f64, offset: Vec2) -> Vec<Lens> {
        let world = self.world();
        let mut shots: Vec<_> = world.rigs(&self.content).map(|rig| rig.shot(blend)).collect();
        for shot in &mut shots {
            shot.viewport = shot.viewport.moved(offset);
        }
        shots.into_iter().map(|shot| Lens::new(shot, self.content.game.size, None)).collect()
    }

    fn begin_frame(&self, frame: &mut Frame, free_view: Option<FreeView>) {
        let size = free_view.map_or(self.content.game.size, |view| view.size);
        frame.begin(size, self.world().play_area(&self.content).background);
    }

    fn add_view(&self, frame: &mut Frame, lens: Lens, blend: f64, drawn: &DrawList) {
        let world = &self.world();
        frame.add_view(FrameSource { world, content: &self.content, atlas: self.atlas(), lens, blend }, drawn);
    }

    fn add_scene(&mut self, frame: &mut Frame, offset: Vec2, blend: f64, hud: Hud) -> Result<(), Fault> {
        let lenses = self.shown_lenses(blend, offset, hud.free_view);
        let screen = frame.canvas.clip.moved(offset);
        let mut result = Ok(());
        for (index, &lens) in lenses.iter().enumerate() {
            // What a callback prints is wanted once.
            let drawn = match index {
                0 => self.run_drawers(lens, blend, hud),
                _ => self.quietly(|game| game.run_drawers(lens, blend, hud)),
            };
            let drawn = drawn.unwrap_or_else(|fault| {
                result = Err(fault);
                DrawList::default()
            });
            if index == 0 && lens.area != screen {
                frame.add_screen(screen, self.world().play_area(&self.content).background, &drawn);
            }
            self.add_view(frame, lens, blend, &drawn);
        }
        result
    }

    fn add_transition(
        &mut self,
        frame: &mut Frame,
        transition: &Transition,
        blend: f64,
        hud: Hud,
    ) -> Result<(), Fault> {
        let share = transition.share(self.tick(), blend);
        let screen = frame.canvas.clip;
        let add_old_scene = |game: &mut Self, frame: &mut Frame, offset: Vec2| {
            let Some(from) = &transition.from else {
                frame.cover(screen.moved(offset), BLACK);
                return Ok(());
            };
            game.trial(|game| {
                game.put_in_place(from)?;
                game.add_scene(frame, offset, 1.0, hud)
            })
        };
        match transition.passage.style {
            TransitionStyle::Fade => {
                let drawn = if share < 0.5 {
                    add_old_scene(self, frame, Vec2::ZERO)
                } else {
                    self.add_scene(frame, Vec2::ZERO, blend, hud)
                };
                let darkness = 1.0 - (2.0 * share - 1.0).abs();
                frame.cover(screen, [0, 0, 0, (255.0 * darkness + 0.5) as u8]);
                drawn
            }
            TransitionStyle::Slide(way) => {
                let Aabb { max: size, .. } = screen;
                let whole_way = Vec2::new(way.x * size.x, way.y * size.y);
                let gone = snap(whole_way * (share * share * (3.0 - 2.0 * share)));
                let old = add_old_scene(self, frame, -gone);
                self.add_scene(frame, whole_way - gone, blend, hud).and(old)
            }
        }
    }

    pub(super) fn effect_passes(&self, blend: f64) -> Result<Vec<EffectPass>, Fault> {
        let chosen = self.world().effects(&self.content);
        let mut passes = Vec::new();
        if chosen.is_empty() {
            return Ok(passes);
        }
        let size = self.content.game.size;
        let seconds = (f64::from(self.world().tick_of_run()) - 1.0 + blend).max(0.0) / 60.0;
        self.script.draw(Drawing::default(), || {
            for effect in chosen.iter().map(|&index| &self.content.effects[index]) {
                let mut values = [[0.0; 4]; EFFECT_VALUES + 1];
                for (value, source) in values.iter_mut().zip(&effect.values) {
                    *value = match *source {
                        UniformSource::Fixed(fixed) => fixed,
                        UniformSource::Computed(callback) => [self.script.ask_for_number(callback)? as f32; 4],
                    };
                }
                values[EFFECT_VALUES] = [size.x as f32, size.y as f32, seconds as f32, 0.0];
                passes.push(EffectPass { shader: effect.shader.clone(), values });
            }
            Ok(())
        })?;
        Ok(passes)
    }
}
