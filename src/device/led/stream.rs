//! Hands pictures to a thread that sends them, so that no panel can hold the game up.

use crate::formats::image::Picture;
use std::error::Error;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long the last picture is given to go out.
const FAREWELL: Duration = Duration::from_secs(2);

pub struct Stream {
    /// A picture that has not gone out yet gives way to a newer one.
    newest: Arc<Mutex<Option<Picture>>>,
    /// Tells the sending thread of a picture. The thread ends when this is dropped.
    wake: Option<Sender<()>>,
    troubles: Receiver<String>,
    has_had_trouble: bool,
}

impl Stream {
    /// `send` runs on a thread of its own, and may take as long as it likes.
    pub fn sending_by(
        host: String,
        mut send: impl FnMut(&Picture) -> Result<(), Box<dyn Error>> + Send + 'static,
    ) -> Self {
        let newest = Arc::<Mutex<Option<Picture>>>::default();
        let (wake, woken) = channel();
        let (trouble_sender, troubles) = channel();
        let slot = newest.clone();
        std::thread::spawn(move || {
            let mut has_told = false;
            while woken.recv().is_ok() {
                let Some(picture) = slot.lock().unwrap_or_else(PoisonError::into_inner).take() else { continue };
                let Err(error) = send(&picture) else { continue };
                if !has_told {
                    _ = trouble_sender.send(format!("cannot reach the LED panel at {host}: {error}; still trying"));
                    has_told = true;
                }
                std::thread::sleep(RETRY_INTERVAL);
            }
        });
        Self { newest, wake: Some(wake), troubles, has_had_trouble: false }
    }

    pub fn show(&self, picture: Picture) {
        let unsent = self.newest.lock().unwrap_or_else(PoisonError::into_inner).replace(picture);
        if unsent.is_none()
            && let Some(wake) = &self.wake
        {
            _ = wake.send(());
        }
    }

    /// Gives the first failure, once.
    pub fn trouble(&mut self) -> Option<String> {
        let trouble = self.troubles.try_recv().ok();
        self.has_had_trouble |= trouble.is_some();
        trouble
    }
}

impl Drop for Stream {
    /// Waits for the last picture to go out, which the sending thread shows by ending.
    fn drop(&mut self) {
        self.wake = None;
        if !self.has_had_trouble {
            _ = self.troubles.recv_timeout(FAREWELL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only reached if the test fails.
    const PATIENCE: Duration = Duration::from_secs(60);

    fn picture(width: usize) -> Picture {
        Picture::filled(width, 1, [0; 4])
    }

    #[test]
    fn a_panel_that_hangs_does_not_hold_the_game_up_and_then_gets_the_newest_picture() {
        let (began, sending) = channel();
        let (release, released) = channel::<()>();
        let panel = Stream::sending_by("panel".to_owned(), move |picture| {
            began.send(picture.width)?;
            _ = released.recv_timeout(PATIENCE);
            Ok(())
        });
        panel.show(picture(1));
        assert_eq!(sending.recv_timeout(PATIENCE), Ok(1));
        for width in 2..=5 {
            panel.show(picture(width));
        }
        assert!(sending.try_recv().is_err(), "the game waited for the panel");
        drop(release);
        drop(panel);
        assert_eq!(sending.iter().collect::<Vec<_>>(), [5]);
    }

    #[test]
    fn a_panel_that_cannot_be_reached_is_reported_once_and_tried_again() {
        let (tried, tries) = channel();
        let panel = Stream::sending_by("panel".to_owned(), move |_| {
            tried.send(())?;
            Err("no route".into())
        });
        for _ in 0..3 {
            panel.show(picture(1));
            tries.recv_timeout(PATIENCE).unwrap();
        }
        let troubles: Vec<String> = panel.troubles.try_iter().collect();
        assert_eq!(troubles, ["cannot reach the LED panel at panel: no route; still trying"]);
    }
}
