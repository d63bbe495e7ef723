//! [`Script`]: what the runtime can ask of a loaded version of the scripts.

mod callbacks;
mod expressions;
mod rooms;
mod saved;
mod snapshots;
mod steps;
mod tasks;
mod testing;
mod tracing;
mod turns;

pub use callbacks::Arg;
pub use expressions::Expression;
pub use tracing::{Culprit, Findings, Pass};

use super::context::{Access, Context, Drawer, Drawing, Printed, Stack, Stream, Test};
use super::lua::{MeteredScope, Vm};
use super::translate::Translator;
use super::{load, mirror};
use crate::content::{Content, Cue};
use crate::fault::{Fault, Faults};
use crate::heap::{Id, Program};
use crate::pack::{Pos, Sources};
use crate::render::{Atlas, Canvas, DrawList, DrawMode, Layering, Projection};
use crate::script::HostRequest;
use crate::values::{Callback, Place};
use crate::world::{Navigation, Random, World};
use std::cell::{OnceCell, RefCell, RefMut};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub struct Script {
    vm: Vm<Context>,
    pub tests: Vec<Test>,
    program: Arc<Program>,
    /// By the label of the file, and the name.
    file_locals: OnceCell<BTreeMap<(String, String), Id>>,
    translator: RefCell<Translator>,
    /// Time spent in each callback, while that is being measured.
    pub costs: RefCell<Option<BTreeMap<Callback, Duration>>>,
}

impl Script {
    /// Runs the scripts. Their callbacks will work on `world`, so nobody may have it borrowed while one is called.
    pub fn load(sources: &Arc<Sources>, world: &Rc<RefCell<World>>, is_quiet: bool) -> Result<Self, Faults> {
        let context = Context::new(sources.clone(), world.clone());
        context.output.is_quiet.set(is_quiet);
        let vm = Vm::new(context);
        let found = load::load(&vm)?;
        Ok(Self {
            vm,
            tests: found.tests,
            program: found.program,
            file_locals: OnceCell::new(),
            translator: RefCell::default(),
            costs: RefCell::new(None),
        })
    }

    #[inline]
    fn stack(&self) -> Stack<'_> {
        self.vm.stack()
    }

    #[inline]
    pub fn navigation(&self) -> RefMut<'_, Navigation> {
        self.context().navigation.borrow_mut()
    }

    fn context(&self) -> &Context {
        self.stack().context()
    }

    /// What the scripts declared.
    pub fn content(&self) -> &Arc<Content> {
        &self.context().loaded().content
    }

    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.context().loaded().atlas
    }

    /// Begins one start, tick or draw, with a fresh allowance of work and of printed lines.
    pub fn start_metered_scope(&self) -> MeteredScope<'_> {
        self.context().output.begin_scope();
        self.stack().set_top(0);
        self.vm.start_metered_scope()
    }

    /// Fails once the work or memory is used up.
    #[inline]
    pub fn check_limits(&self) -> Result<(), Fault> {
        self.stack().check()
    }

    /// Gives a fault a place, unless it has one.
    #[cold]
    pub fn blame(&self, fault: Fault, place: &Place) -> Fault {
        if fault.file().is_some() { fault } else { self.context().sources.place(fault, place.pos, &place.path) }
    }

    /// While quiet, scripts print nothing and make no sound. Gives the former setting.
    pub fn set_quiet(&self, is_quiet: bool) -> bool {
        self.context().output.is_quiet.replace(is_quiet)
    }

    pub fn take_cues(&self) -> Vec<Cue> {
        self.context().output.take_cues()
    }

    pub fn take_printed(&self) -> VecDeque<Printed> {
        self.context().output.take_printed()
    }

    /// Where `pause()` has been called since the last call.
    pub fn take_pause(&self) -> Option<Pos> {
        self.context().output.pause.take()
    }

    pub fn take_host_request(&self) -> Option<HostRequest> {
        self.context().output.host_request.take()
    }

    pub fn use_stream(&self, stream: Stream) {
        self.context().stream.set(stream);
    }

    /// Draws from the stream that `math.random` uses just now.
    pub fn random<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        self.context().random(draw)
    }

    /// Runs `callbacks` with the world read-only, and gives what they drew. What they change in Lua is put back.
    pub fn draw(&self, drawing: Drawing, callbacks: impl FnOnce() -> Result<(), Fault>) -> Result<DrawList, Fault> {
        self.run_read_only(Access::Drawing, drawing, callbacks)
    }

    fn run_read_only(
        &self,
        access: Access,
        drawing: Drawing,
        callbacks: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<DrawList, Fault> {
        let context = self.context();
        self.heap();
        let scope = self.start_metered_scope();
        let tick = context.world.borrow().tick_of_run();
        context.drawing.replace(drawing);
        context.access.set(access);
        self.use_stream(Stream::Throwaway(Random::new(tick.into())));
        let result = callbacks();
        self.use_stream(Stream::World);
        context.access.set(Access::Play);
        context.shown_tick.set(None);
        drop(scope);
        mirror::undo(self.stack());
        let drawing = context.drawing.take();
        result.map(|()| drawing.list)
    }

    /// Asks a condition about the world, which it cannot change.
    pub fn judge(&self, condition: Callback) -> Result<bool, Fault> {
        let mut answer = false;
        let ask = || self.ask(condition, &[Arg::World]).map(|given| answer = given);
        self.run_read_only(Access::Goal, Drawing::default(), ask)?;
        Ok(answer)
    }

    /// The same for a function that gives a number.
    pub fn measure(&self, function: Callback) -> Result<f64, Fault> {
        let mut answer = 0.0;
        let ask = || self.ask_for_number(function).map(|given| answer = given);
        self.run_read_only(Access::Goal, Drawing::default(), ask)?;
        Ok(answer)
    }

    /// Whether any script has read `tick` or `age`, and whether any has read the camera, since the last call.
    pub fn take_what_was_read(&self) -> (bool, bool) {
        (self.context().observed.clock.take(), self.context().observed.camera.take())
    }

    /// Whether any script has read `world.tick` since the last call.
    pub fn take_tick_read(&self) -> bool {
        self.context().observed.tick.take()
    }

    /// The input bits of the actions that scripts have asked for since the last call.
    pub fn take_actions_read(&self) -> u64 {
        self.context().observed.actions.take()
    }

    /// For the actions that the engine asks for in the scripts' stead.
    pub fn note_actions_read(&self, bits: u64) {
        self.context().observed.actions.update(|known| known | bits);
    }

    /// What is drawn from now on belongs to the scene at this depth, for which it is this tick.
    pub fn begin_drawing_scene(&self, depth: usize, tick: u32) {
        self.context().drawing.borrow_mut().list.depth = depth;
        self.context().shown_tick.set(Some(tick));
        self.use_stream(Stream::Throwaway(Random::new(tick.into())));
    }

    /// Adds to what the scripts draw. `paint` is told how the screen lies on the canvas.
    pub fn paint(&self, z: f64, paint: impl FnOnce(&mut Canvas, Projection)) {
        let Drawing { list, lens, .. } = &mut *self.context().drawing.borrow_mut();
        list.draw(Layering::on_screen(z), DrawMode::default(), |canvas| paint(canvas, lens.screen()));
    }

    pub fn note_missing_glyph(&self, font: Option<usize>, character: char, place: &Place) {
        self.context().note_missing_glyph(font, character, || place.pos);
    }

    /// What the scripts have done so far that is doubtful, but no error.
    pub fn play_warnings(&self) -> Vec<Fault> {
        let optional_names = self.context().optional_names.borrow();
        let slips =
            optional_names.iter().filter_map(|((pos, _), slip)| Some(self.blame(slip.clone()?, &Place::at(*pos))));
        slips.chain(self.glyph_warnings()).collect()
    }

    /// One for each font that has been asked for a character that it lacks.
    fn glyph_warnings(&self) -> Vec<Fault> {
        let warning = |(font, &(character, pos)): (&Option<usize>, &(char, _))| {
            let name = font.map_or("the built-in font".to_owned(), |font| {
                format!("the font `{}`", self.content().schema.fonts[font])
            });
            let shown = character.escape_debug();
            let message = format!("{name} has no `{shown}` (U+{:04X}), so it is drawn as a box", u32::from(character));
            let help = match character {
                char::REPLACEMENT_CHARACTER => {
                    "was a letter cut in half? `sub` counts bytes; utf8.offset finds a letter"
                }
                _ => "declare one that has it, as in font \"name\" { file = \"name.ttf\", size = 12 }",
            };
            self.blame(Fault::new(message).with_help(help.to_owned()).warning(), &Place::at(pos))
        };
        self.context().missing_glyphs.borrow().iter().map(warning).collect()
    }

    pub fn set_drawer(&self, drawer: Drawer) {
        self.context().drawing.borrow_mut().drawer = drawer;
    }

    /// For each script, whether it has run.
    pub fn scripts_run(&self) -> Vec<bool> {
        self.context().modules.borrow().iter().map(|module| !matches!(module, super::context::Module::Unused)).collect()
    }
}
