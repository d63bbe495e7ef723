//! The two ways to call [`App::frame`] in real time: from a window, and from a timer.

use super::frame::Request;
use super::{App, FrameInput, FrameOutput};
use crate::device::{FrameTimer, Pads, Window};
use crate::fault::Fault;
use crate::runtime::Clock;
use crate::system::{IS_BROWSER, tell_test, uptime};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// What one frame of the window cost.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FrameReport {
    /// How many ticks the frame played.
    pub ticks: u32,
    /// The time to build the frame, by the [host's stopwatch](super::Host::stopwatch), and to submit it.
    pub drawing_time: Duration,
    /// How many OpenGL draw calls the frame took.
    pub draw_calls: usize,
}

/// Hands a frame's output to the window.
fn present(window: &mut Window, output: &FrameOutput) -> FrameReport {
    for request in &output.requests {
        match request {
            Request::ToggleFullscreen => window.toggle_fullscreen(),
            Request::Copy(text) => window.copy(text),
            Request::Paste => window.paste(),
            Request::Title(title) => window.set_title(title),
        }
    }
    window.set_cursor(output.cursor);
    let started = uptime();
    let draw_calls = output.layers.as_ref().map_or(0, |layers| window.show(layers));
    FrameReport { ticks: output.ticks, drawing_time: output.drawing_time + (uptime() - started), draw_calls }
}

/// Tells a test of the real window where to click.
fn write_texts(output: &FrameOutput) {
    let texts = output.texts().iter().map(|(text, area)| (text, [area.min.x, area.min.y, area.max.x, area.max.y]));
    tell_test(|| serde_json::json!(texts.collect::<Vec<_>>()).to_string());
}

impl App {
    /// Plays in a window until the player quits or `after_frame` returns false, and then [finishes](Self::finish).
    ///
    /// A process can open only one window, on its main thread. On some systems the process ends when the window
    /// closes, and it does if the display is lost; the score and the replay are stored first.
    pub fn run_in_window(self, after_frame: impl FnMut(FrameReport) -> bool + 'static) -> Result<(), Fault> {
        self.run_in_window_with(|_| {}, after_frame)
    }

    /// In a browser this returns at once, and the frames go on.
    pub(crate) fn run_in_window_with(
        self,
        mut before_frame: impl FnMut(&mut Self) + 'static,
        mut after_frame: impl FnMut(FrameReport) -> bool + 'static,
    ) -> Result<(), Fault> {
        // The application is never borrowed during a call to the window, since any such call may find the display gone.
        let title = self.session().game().map(|game| game.content.game.title.clone());
        let icon = self.session().game().and_then(|game| game.content.icon().cloned());
        let app = Rc::new(RefCell::new(self));
        let display_lost = {
            let app = app.clone();
            move || app.borrow_mut().finish_without_display()
        };
        let (outcome_sender, outcome) = std::sync::mpsc::channel();
        let mut output = FrameOutput::default();
        let frame = move |window: &mut Window, elapsed| {
            before_frame(&mut app.borrow_mut());
            let events = window.events();
            if !IS_BROWSER {
                window.dropped_files().iter().for_each(|path| app.borrow_mut().drop_file(path));
            }
            let input =
                FrameInput { scale: window.scale(), ..FrameInput::new(elapsed, &events).on_screen(window.size()) };
            let app_goes_on = app.borrow_mut().frame(input, &mut output);
            let goes_on = after_frame(present(window, &output)) && app_goes_on;
            write_texts(&output);
            if !goes_on {
                _ = outcome_sender.send(app.borrow_mut().finish());
            }
            goes_on
        };
        Window::run(title, icon, frame, display_lost)?;
        outcome.try_recv().unwrap_or(Ok(()))
    }

    fn finish_without_display(&mut self) {
        if let Err(fault) = self.finish() {
            self.stage.log(fault);
        }
        self.stage.log(Fault::new("the display was lost"));
    }

    /// Plays in real time with only the pads for input, until the run ends or `goes_on` says no, and then finishes.
    pub(crate) fn run_without_window(&mut self, goes_on: impl Fn() -> bool) -> Result<(), Fault> {
        let mut pads = Pads::open();
        let mut timer = FrameTimer::start();
        let mut output = FrameOutput::default();
        while goes_on() {
            let mut events = Vec::new();
            pads.poll(&mut events);
            if !self.frame(FrameInput::new(timer.begin_frame(), &events), &mut output) {
                break;
            }
            timer.fill_frame(Clock::TICK.mul_f64(1.0 - self.clock.blend()));
        }
        self.finish()
    }
}
