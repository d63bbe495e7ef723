//! The window. It uses only macroquad's lower layer, miniquad: the upper one would load a font, a GUI and a batcher that
//! nothing here needs, and be a thirtieth of the web player.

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

use macroquad::miniquad::conf::{Conf, Icon};
use macroquad::miniquad::{CursorIcon, EventHandler, window};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind, set_hook, take_hook};
use std::path::PathBuf;
use std::rc::Rc;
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
    tracker: Rc<RefCell<Tracker>>,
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
        let opened = move || -> Box<dyn EventHandler> {
            let mut window = Self::new(desktop);
            HAS_OPENED.store(true, Relaxed);
            on_display_loss(display_lost);
            let tracker = window.tracker.clone();
            let takes_keys = !window.desktop.reports_keys();
            let takes_releases = !window.desktop.has_mouse();
            let mut timer = FrameTimer::start();
            let paced_frame = move || {
                timer.fill_frame(SHORTEST_FRAME);
                let goes_on = frame(&mut window, timer.begin_frame());
                if !goes_on {
                    forget_display_loss();
                }
                goes_on
            };
            Box::new(Collector { tracker, frame: Some(Box::new(paced_frame)), takes_keys, takes_releases })
        };
        // A panic is miniquad's only way to say that there is no display, or no OpenGL on it.
        let usual_hook = take_hook();
        set_hook(Box::new(move |panic| {
            if HAS_OPENED.load(Relaxed) {
                usual_hook(panic);
            }
        }));
        match catch_unwind(AssertUnwindSafe(|| macroquad::miniquad::start(conf, opened))) {
            Ok(()) => Ok(()),
            Err(panic) if HAS_OPENED.load(Relaxed) => resume_unwind(panic),
            Err(_) => Err(no_window()),
        }
    }

    fn new(mut desktop: Box<dyn Desktop>) -> Self {
        let mut tracker = Tracker::default();
        desktop.attach(&mut tracker);
        Self {
            gpu: Gpu::new(),
            graphics_context: desktop.graphics_context(),
            pads: Pads::open(),
            desktop,
            tracker: Rc::new(RefCell::new(tracker)),
            is_fullscreen: false,
            cursor: Cursor::Arrow,
        }
    }

    /// What has happened since the last frame. Each device's events are in order.
    pub fn events(&mut self) -> Vec<InputEvent> {
        if self.desktop.has_mouse() && self.tracker.borrow().holds_a_button() {
            self.follow_mouse();
        }
        self.desktop.poll(&mut self.tracker.borrow_mut());
        self.follow_graphics();

        let mut events = self.tracker.borrow_mut().take_events();
        self.pads.poll(&mut events);

        events
    }

    fn follow_graphics(&mut self) {
        let context = self.desktop.graphics_context();
        if std::mem::replace(&mut self.graphics_context, context) != context && context.is_some() {
            self.gpu = Gpu::new();
            self.tracker.borrow_mut().push(InputEvent::GraphicsReset);
        }
    }

    /// Since the last frame. Call it after [`events`](Self::events).
    pub fn dropped_files(&mut self) -> Vec<PathBuf> {
        self.tracker.borrow_mut().take_dropped_files()
    }

    /// A drag goes on outside the window, and ends wherever the button comes up.
    fn follow_mouse(&mut self) {
        let mouse = self.desktop.mouse();
        if let Some(at) = mouse.at {
            self.tracker.borrow_mut().push(InputEvent::Pointer(at));
        }
        for (name, is_down) in MOUSE_BUTTONS.into_iter().zip(mouse.is_down) {
            if !is_down {
                self.tracker.borrow_mut().button_up(name);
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
            self.tracker.borrow_mut().push(InputEvent::Text(if character.is_control() { ' ' } else { character }));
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
