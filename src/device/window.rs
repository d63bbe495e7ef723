//! The macroquad window.

use super::collector::Collector;
use super::desktop::{self, Desktop};
use super::display_loss::{forget_display_loss, on_display_loss};
use super::gpu::Gpu;
use super::tracker::{MOUSE_BUTTONS, Tracker};
use super::{Cursor, FrameTimer, InputEvent, Layers, Pads};
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::limits;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::conf::{Conf, Icon};
use macroquad::miniquad::{CursorIcon, window};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind, set_hook, take_hook};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Where the driver does not wait for the display, this keeps the loop from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

static HAS_OPENED: AtomicBool = AtomicBool::new(false);

pub struct Window {
    gpu: Gpu,
    /// The one that `gpu` was made in.
    graphics_context: Option<u32>,
    pads: Pads,
    desktop: Box<dyn Desktop>,
    tracker: Tracker,
    input_subscriber: usize,
    is_fullscreen: bool,
    cursor: Cursor,
}

fn no_window() -> Fault {
    let has = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let cause = if cfg!(target_os = "linux") && has("WAYLAND_DISPLAY") && !has("DISPLAY") {
        "under Wayland, Moonbox needs XWayland, and DISPLAY is not set"
    } else {
        "there is no display, or it has no OpenGL"
    };
    let help = "without one, use `moonbox sim GAME`, or `moonbox play GAME --no-window`";
    Fault::new(format!("cannot open a window: {cause}")).with_help(help.to_owned())
}

fn in_three_sizes(picture: &Picture) -> Icon {
    let mut icon = Icon { small: [0; _], medium: [0; _], big: [0; _] };
    for (side, bytes) in [(16, &mut icon.small[..]), (32, &mut icon.medium), (64, &mut icon.big)] {
        bytes.copy_from_slice(picture.as_icon(side).pixels.as_flattened());
    }
    icon
}

impl Window {
    /// Calls `frame`, with the time since the frame before, until it returns false. On some systems the process ends
    /// there. If the display goes away, `display_lost` is called, perhaps from inside a method of the window, and then
    /// the process exits.
    pub fn run(
        title: Option<String>,
        icon: Option<Picture>,
        mut frame: impl FnMut(&mut Self, Duration) -> bool + 'static,
        display_lost: impl FnOnce() + 'static,
    ) -> Result<(), Fault> {
        let desktop = desktop::open();
        let conf = Conf {
            window_title: desktop.first_title(title.as_deref().unwrap_or(desktop::TITLE)),
            window_width: 1280,
            window_height: 720,
            high_dpi: true,
            icon: icon.as_ref().map(in_three_sizes),
            ..Conf::default()
        };
        let frames = async move {
            HAS_OPENED.store(true, Relaxed);
            on_display_loss(display_lost);
            let mut window = Self::new(desktop);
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
            Err(_) => Err(no_window()),
        }
    }

    fn new(mut desktop: Box<dyn Desktop>) -> Self {
        macroquad::input::prevent_quit();
        macroquad::input::simulate_mouse_with_touch(false);
        let input_subscriber = register_input_subscriber();
        let mut tracker = Tracker::default();
        desktop.attach(&mut tracker);
        Self {
            gpu: Gpu::new(),
            graphics_context: desktop.graphics_context(),
            pads: Pads::open(),
            desktop,
            tracker,
            input_subscriber,
            is_fullscreen: false,
            cursor: Cursor::Arrow,
        }
    }

    /// What has happened since the last frame. Each device's events are in order.
    pub fn events(&mut self) -> Vec<InputEvent> {
        let mut collector = Collector {
            tracker: &mut self.tracker,
            takes_keys: !self.desktop.reports_keys(),
            takes_releases: !self.desktop.has_mouse(),
        };
        repeat_all_miniquad_input(&mut collector, self.input_subscriber);
        if self.desktop.has_mouse() && self.tracker.holds_a_button() {
            self.follow_mouse();
        }
        self.desktop.poll(&mut self.tracker);
        self.follow_graphics();

        let mut events = self.tracker.take_events();
        self.pads.poll(&mut events);
        if macroquad::input::is_quit_requested() {
            events.push(InputEvent::Quit);
        }
        events
    }

    fn follow_graphics(&mut self) {
        let context = self.desktop.graphics_context();
        if std::mem::replace(&mut self.graphics_context, context) != context && context.is_some() {
            self.gpu = Gpu::new();
            self.tracker.push(InputEvent::GraphicsReset);
        }
    }

    /// Since the last frame. Call it after [`events`](Self::events).
    pub fn dropped_files(&mut self) -> Vec<PathBuf> {
        self.tracker.add_dropped_files(macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path));
        self.tracker.take_dropped_files()
    }

    /// A drag goes on outside the window, and ends wherever the button comes up.
    fn follow_mouse(&mut self) {
        let mouse = self.desktop.mouse();
        if let Some(at) = mouse.at {
            self.tracker.push(InputEvent::Pointer(at));
        }
        for (name, is_down) in MOUSE_BUTTONS.into_iter().zip(mouse.is_down) {
            if !is_down {
                self.tracker.button_up(name);
            }
        }
    }

    /// In the display's own pixels.
    pub fn size(&self) -> Vec2 {
        let (width, height) = window::screen_size();
        Vec2::new(width.into(), height.into())
    }

    /// The display's pixels to one point of the desktop.
    pub fn scale(&self) -> f64 {
        window::dpi_scale().into()
    }

    /// Says how many draw calls that took.
    pub fn show(&mut self, layers: &Layers) -> usize {
        self.graphics_context.map_or(0, |_| self.gpu.show(layers))
    }

    pub fn toggle_fullscreen(&mut self) {
        self.is_fullscreen = !self.is_fullscreen;
        self.desktop.set_fullscreen(self.is_fullscreen);
    }

    pub fn set_title(&self, title: &str) {
        self.desktop.set_title(title);
    }

    pub fn copy(&self, text: &str) {
        self.desktop.copy(text);
    }

    /// The clipboard's text comes with the next events, as if it were typed on one line.
    pub fn paste(&mut self) {
        let text = window::clipboard_get().unwrap_or_default();
        for character in text.trim_end_matches(['\r', '\n']).chars().take(limits::TYPED_BYTES) {
            self.tracker.push(InputEvent::Text(if character.is_control() { ' ' } else { character }));
        }
    }

    pub fn set_cursor(&mut self, cursor: Cursor) {
        if std::mem::replace(&mut self.cursor, cursor) == cursor {
            return;
        }
        window::set_mouse_cursor(match cursor {
            Cursor::Arrow => CursorIcon::Default,
            Cursor::Text => CursorIcon::Text,
            Cursor::Hand => CursorIcon::Pointer,
            Cursor::Move => CursorIcon::Move,
            Cursor::Crosshair => CursorIcon::Crosshair,
            Cursor::Sideways => CursorIcon::EWResize,
            Cursor::UpAndDown => CursorIcon::NSResize,
        });
    }
}
