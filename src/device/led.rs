//! Streams pictures to an LED panel by DDP, as WLED receives it. Nothing here can hold the game up.

use crate::content::Picture;
use ddp_rs::connection::DDPConnection;
use ddp_rs::protocol::{ID, PixelConfig};
use std::error::Error;
use std::net::{ToSocketAddrs, UdpSocket};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long the last picture is given to go out.
const FAREWELL: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct PanelAddress {
    pub host: String,
    pub port: u16,
}

impl PanelAddress {
    pub const USUAL_PORT: u16 = 4048;

    fn connect(&self) -> Result<DDPConnection, Box<dyn Error>> {
        let addresses = (self.host.as_str(), self.port).to_socket_addrs()?;
        let address = addresses.min_by_key(|address| address.is_ipv6()).ok_or("no such host")?;
        let socket = UdpSocket::bind(if address.is_ipv6() { "[::]:0" } else { "0.0.0.0:0" })?;
        Ok(DDPConnection::try_new(address, PixelConfig::default(), ID::Default, socket)?)
    }
}

/// How the strip runs through the panel.
#[derive(Clone, Copy)]
pub struct Wiring {
    /// Every second row runs backward.
    pub serpentine: bool,
    /// The picture is turned clockwise by this many degrees first.
    pub rotation: u16,
    /// In percent.
    pub brightness: u8,
}

impl Wiring {
    /// Red, green and blue for each LED, in the order of the strip.
    fn bytes(self, picture: &Picture) -> Vec<u8> {
        let right = picture.width - 1;
        let bottom = picture.height - 1;
        let columns = if self.rotation.is_multiple_of(180) { picture.width } else { picture.height };
        let led = |index: usize| {
            let row = index / columns;
            let step = index % columns;
            let column = if self.serpentine && row % 2 == 1 { columns - 1 - step } else { step };
            let [red, green, blue, _] = match self.rotation {
                90 => picture.at(row, bottom - column),
                180 => picture.at(right - column, bottom - row),
                270 => picture.at(right - row, column),
                _ => picture.at(column, row),
            };
            [red, green, blue].map(|channel| ((u16::from(channel) * u16::from(self.brightness) + 50) / 100) as u8)
        };
        (0..picture.pixels.len()).flat_map(led).collect()
    }
}

pub struct Panel {
    /// A picture that has not gone out yet gives way to a newer one.
    newest: Arc<Mutex<Option<Picture>>>,
    /// Tells the sending thread of a picture. The thread ends when this is dropped.
    wake: Option<Sender<()>>,
    troubles: Receiver<String>,
    has_had_trouble: bool,
}

impl Panel {
    pub fn open(address: PanelAddress, wiring: Wiring) -> Self {
        let mut connection = None;
        let host = address.host.clone();
        Self::sending_by(host, move |picture| {
            let mut open = connection.take().map_or_else(|| address.connect(), Ok)?;
            open.write(&wiring.bytes(picture))?;
            connection = Some(open);
            Ok(())
        })
    }

    /// `send` runs on a thread of its own, and may take as long as it likes.
    fn sending_by(host: String, mut send: impl FnMut(&Picture) -> Result<(), Box<dyn Error>> + Send + 'static) -> Self {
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

impl Drop for Panel {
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
        let panel = Panel::sending_by("panel".to_owned(), move |picture| {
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
        let panel = Panel::sending_by("panel".to_owned(), move |_| {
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
