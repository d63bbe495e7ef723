//! The macroquad window.

use super::gpu::Gpu;
use super::input::Collector;
use super::pads::Pads;
use super::{Input, Scene};
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::render::{Atlas, Canvas};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{conf::Conf, window};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind, set_hook, take_hook};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Where the driver does not wait for the display, this keeps the loop from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub struct Window {
    gpu: Gpu,
    pads: Pads,
    subscriber: usize,
    fullscreen: bool,
}

impl Window {
    /// Calls `frame` until it returns false. On some systems the process ends there.
    pub fn run(mut frame: impl FnMut(&mut Self) -> bool + 'static) -> Result<(), Fault> {
        static OPEN: AtomicBool = AtomicBool::new(false);
        let (window_title, usual_hook) = ("Moonbox".to_owned(), take_hook());
        let conf = Conf {
            window_title,
            window_width: 1280,
            window_height: 720,
            high_dpi: true,
            icon: None,
            ..Conf::default()
        };
        let frames = async move {
            OPEN.store(true, Relaxed);
            macroquad::input::prevent_quit();
            let subscriber = register_input_subscriber();
            let mut window = Self { gpu: Gpu::new(), pads: Pads::open(), subscriber, fullscreen: false };
            let mut began = Instant::now();
            while frame(&mut window) {
                macroquad::window::next_frame().await;
                std::thread::sleep(SHORTEST_FRAME.saturating_sub(began.elapsed()));
                began = Instant::now();
            }
        };
        // A panic is macroquad's only way to say that there is no display, or no OpenGL on it.
        set_hook(Box::new(move |panic| {
            if OPEN.load(Relaxed) {
                usual_hook(panic)
            }
        }));
        catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))).map_err(|panic| {
            if OPEN.load(Relaxed) {
                resume_unwind(panic);
            }
            let help = "without one, use `moonbox sim GAME`, or `moonbox play GAME --no-window`";
            Fault::new("cannot open a window: there is no display, or it has no OpenGL").with_help(help.to_owned())
        })
    }

    /// What has happened since the last frame, in order.
    pub fn inputs(&mut self) -> Vec<Input> {
        let mut collector = Collector::default();
        repeat_all_miniquad_input(&mut collector, self.subscriber);
        self.pads.poll(&mut collector.0);
        collector.0
    }

    pub fn is_closing(&self) -> bool {
        macroquad::input::is_quit_requested()
    }

    /// In the display's own pixels.
    pub fn size(&self) -> Vec2 {
        let (width, height) = window::screen_size();
        Vec2::new(width.into(), height.into())
    }

    /// Draws the game, and `overlay` on top at the window's resolution. Says how many draw calls that took.
    pub fn show(&mut self, scene: Option<Scene>, overlay: &Canvas, atlas: &Arc<Atlas>) -> usize {
        self.gpu.show(scene, overlay, atlas)
    }

    pub fn toggle_fullscreen(&mut self) {
        self.fullscreen ^= true;
        window::set_fullscreen(self.fullscreen);
    }

    pub fn copy(&self, text: &str) {
        window::clipboard_set(text);
    }
}
