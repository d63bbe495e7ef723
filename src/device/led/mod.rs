//! Streams pictures to an LED panel.

mod ddp;
mod stream;
mod wiring;

pub use ddp::PanelAddress;
pub use wiring::Wiring;

use crate::fault::Fault;
use crate::formats::image::Picture;
use ddp::send_frame;
use stream::Stream;

/// The most LEDs that any build of WLED drives.
const MOST_LEDS: usize = 16_384;

/// What there is to say when the stream begins, or changes its size.
pub struct Announcement {
    pub line: String,
    pub warning: Option<Fault>,
}

pub struct Panel {
    address: PanelAddress,
    wiring: Wiring,
    announced_size: Option<(usize, usize)>,
    stream: Stream,
}

impl Panel {
    pub fn open(address: PanelAddress, wiring: Wiring) -> Self {
        let mut socket = None;
        let target = address.clone();
        let stream = Stream::sending_by(address.to_string(), move |picture| {
            let connected = socket.take().map_or_else(|| target.connect(), Ok)?;
            send_frame(&connected, &wiring.bytes(picture))?;
            socket = Some(connected);
            Ok(())
        });
        Self { address, wiring, announced_size: None, stream }
    }

    pub fn show(&mut self, picture: Picture) -> Option<Announcement> {
        let size = self.wiring.size(&picture);
        self.stream.show(picture);
        let is_new_size = self.announced_size.replace(size) != Some(size);
        is_new_size.then(|| self.announcement(size))
    }

    fn announcement(&self, (columns, rows): (usize, usize)) -> Announcement {
        let line = format!("sending {columns} x {rows} pixels to {} by DDP", self.address);
        let leds = columns * rows;
        let warning = (leds > MOST_LEDS).then(|| {
            let message = format!("{columns} x {rows} is {leds} pixels, and no WLED panel takes more than {MOST_LEDS}");
            let help =
                "the picture is not scaled: play a game whose `size` is the panel's, such as `shooter` (32 x 64)";
            Fault::new(message).with_help(help.to_owned()).warning()
        });
        Announcement { line, warning }
    }

    /// Gives the first failure, once.
    pub fn trouble(&mut self) -> Option<String> {
        self.stream.trouble()
    }
}
