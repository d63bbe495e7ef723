//! The macroquad window.

use super::display_loss::{forget_display_loss, on_display_loss};
use super::gpu::Gpu;
use super::input::Collector;
use super::{FrameTimer, InputEvent, Layers, Pads};
use crate::collision::Vec2;
use crate::fault::Fault;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{conf::Conf, window};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind, set_hook, take_hook};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Where the driver does not wait for the display, this keeps the loop from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

static HAS_OPENED: AtomicBool = AtomicBool::new(false);

pub struct Window {
    gpu: Gpu,
    pads: Pads,
    input_subscriber: usize,
    is_fullscreen: bool,
}

impl Window {
    /// Calls `frame`, with the time since the frame before, until it returns false. On some systems the process ends
    /// there. If the display goes away, `display_lost` is called, perhaps from inside a method of the window, and then
    /// the process exits.
    pub fn run(
        mut frame: impl FnMut(&mut Self, Duration) -> bool + 'static,
        display_lost: impl FnOnce() + 'static,
    ) -> Result<(), Fault> {
        let conf = Conf {
            window_title: "Moonbox".to_owned(),
            window_width: 1280,
            window_height: 720,
            high_dpi: true,
            icon: None,
            ..Conf::default()
        };
        let frames = async move {
            HAS_OPENED.store(true, Relaxed);
            on_display_loss(display_lost);
            let mut window = Self::new();
            let mut timer = FrameTimer::start();
            while frame(&mut window, timer.begin_frame()) {
                macroquad::window::next_frame().await;
                timer.fill_frame(SHORTEST_FRAME);
            }
            forget_display_loss();
        };
        // A panic is macroquad's only way to say that there is no display, or no OpenGL on it.
        let usual_hook = take_hook();
        set_hook(Box::new(move |panic| {
            if HAS_OPENED.load(Relaxed) {
                usual_hook(panic);
            }
        }));
        match catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))) {
            Ok(()) => Ok(()),
            Err(panic) if HAS_OPENED.load(Relaxed) => resume_unwind(panic),
            Err(_) => {
                let help = "without one, use `moonbox sim GAME`, or `moonbox play GAME --no-window`";
                Err(Fault::new("cannot open a window: there is no display, or it has no OpenGL")
                    .with_help(help.to_owned()))
            }
        }
    }

    fn new() -> Self {
        macroquad::input::prevent_quit();
        let input_subscriber = register_input_subscriber();
        Self { gpu: Gpu::new(), pads: Pads::open(), input_subscriber, is_fullscreen: false }
    }

    /// What has happened since the last frame, in order.
    pub fn events(&mut self) -> Vec<InputEvent> {
        let mut collector = Collector::default();
        repeat_all_miniquad_input(&mut collector, self.input_subscriber);
        let mut events = collector.events;
        self.pads.poll(&mut events);
        if macroquad::input::is_quit_requested() {
            events.push(InputEvent::Quit);
        }
        events
    }

    /// In the display's own pixels.
    pub fn size(&self) -> Vec2 {
        let (width, height) = window::screen_size();
        Vec2::new(width.into(), height.into())
    }

    /// Says how many draw calls that took.
    pub fn show(&mut self, layers: &Layers) -> usize {
        self.gpu.show(layers)
    }

    pub fn toggle_fullscreen(&mut self) {
        self.is_fullscreen = !self.is_fullscreen;
        window::set_fullscreen(self.is_fullscreen);
    }

    pub fn copy(&self, text: &str) {
        window::clipboard_set(text);
    }
}
