//! Streams pictures to an LED panel by DDP, as WLED receives it. Nothing here can hold the game up.

use crate::content::Picture;
use ddp_rs::connection::DDPConnection;
use ddp_rs::protocol::{ID, PixelConfig};
use std::cell::Cell;
use std::net::{ToSocketAddrs, UdpSocket};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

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
    fn bytes(self, picture: &Picture) -> Vec<u8> {
        let (right, bottom) = (picture.width - 1, picture.height - 1);
        let across = if self.rotation.is_multiple_of(180) { picture.width } else { picture.height };
        let led = |index: usize| {
            let (column, row) = (index % across, index / across);
            let column = if self.serpentine && row % 2 == 1 { across - 1 - column } else { column };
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
    wake: Option<Sender<()>>,
    troubles: Receiver<String>,
    last_shown: Cell<Instant>,
}

fn connect(host: &str, port: u16) -> Result<DDPConnection, Box<dyn std::error::Error>> {
    let address = (host, port).to_socket_addrs()?.min_by_key(|address| address.is_ipv6()).ok_or("no such host")?;
    let socket = UdpSocket::bind(if address.is_ipv6() { "[::]:0" } else { "0.0.0.0:0" })?;
    Ok(DDPConnection::try_new(address, PixelConfig::default(), ID::Default, socket)?)
}

impl Panel {
    pub const PORT: u16 = 4048;

    pub fn open((host, port): (String, u16), wiring: Wiring) -> Self {
        let (newest, (wake, woken), (trouble, troubles)) =
            (Arc::<Mutex<Option<Picture>>>::default(), channel(), channel());
        let slot = newest.clone();
        std::thread::spawn(move || {
            let (mut connection, mut told) = (None, false);
            while woken.recv().is_ok() {
                let Some(picture) = slot.lock().unwrap_or_else(PoisonError::into_inner).take() else { continue };
                let sent = connection.take().map_or_else(|| connect(&host, port), Ok).and_then(|mut open| {
                    open.write(&wiring.bytes(&picture))?;
                    Ok(open)
                });
                match sent {
                    Ok(open) => connection = Some(open),
                    Err(error) => {
                        if !std::mem::replace(&mut told, true) {
                            _ = trouble.send(format!("cannot reach the LED panel at {host}: {error}; still trying"));
                        }
                        std::thread::sleep(Duration::from_secs(1));
                    }
                }
            }
        });
        Self { newest, wake: Some(wake), troubles, last_shown: Cell::new(Instant::now()) }
    }

    /// Whether it has had no picture for a while.
    pub fn is_idle(&self) -> bool {
        self.last_shown.get().elapsed() > Duration::from_millis(500)
    }

    pub fn show(&self, picture: Picture) {
        self.last_shown.set(Instant::now());
        if self.newest.lock().unwrap_or_else(PoisonError::into_inner).replace(picture).is_none() {
            self.wake.iter().for_each(|wake| _ = wake.send(()));
        }
    }

    pub fn trouble(&self) -> Option<String> {
        self.troubles.try_recv().ok()
    }
}

impl Drop for Panel {
    /// Gives the last picture a moment to go out.
    fn drop(&mut self) {
        self.wake = None;
        _ = self.troubles.recv_timeout(Duration::from_millis(300));
    }
}
