//! Screenshots and clips from the window, in the current folder.

use super::stage::Stage;
use crate::content::Picture;
use crate::render::{Gif, png};
use std::io;
use std::thread::JoinHandle;

const CLIP_TICKS: u32 = 360;
/// A clip of a very large game is shorter.
const CLIP_PIXELS: f64 = 64e6;

/// Files that are still being encoded. Each gives what to tell the player.
#[derive(Default)]
pub struct Captures(Vec<JoinHandle<String>>);

/// A tiny game is enlarged until it can be seen.
fn visible(picture: &Picture) -> Picture {
    picture.enlarged((400 / picture.width.max(picture.height)).max(1))
}

impl Captures {
    fn save(&mut self, extension: &'static str, encode: impl FnOnce() -> io::Result<Vec<u8>> + Send + 'static) {
        let write = move || {
            let bytes = encode()?;
            for name in (1..).map(|number| format!("moonbox-{number}.{extension}")) {
                match std::fs::File::create_new(&name) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                    file => return io::Write::write_all(&mut file?, &bytes).map(|()| format!("saved {name}")),
                }
            }
            unreachable!("some name is free")
        };
        self.0.push(std::thread::spawn(move || {
            write().unwrap_or_else(|error| format!("cannot save the .{extension} file here: {error}"))
        }));
    }

    pub fn screenshot(&mut self, stage: &mut Stage) {
        if let Some(picture) = stage.session.picture(stage.hud()) {
            self.save("png", move || png(&visible(&picture)));
        }
    }

    pub fn clip(&mut self, stage: &mut Stage) {
        let Some(size) = stage.session.game().map(|game| game.content.game.size) else { return };
        let ticks = CLIP_TICKS.min((CLIP_PIXELS / (size.x * size.y)) as u32 * Gif::TICKS_PER_FRAME);
        match stage.session.clip(ticks, Gif::TICKS_PER_FRAME, stage.hud()) {
            Err(fault) => stage.warn(&fault.warning()),
            Ok(pictures) => self.save("gif", move || {
                let mut gif = Gif::default();
                pictures.iter().try_for_each(|picture| gif.add(visible(picture))).and_then(|()| gif.finish())
            }),
        }
    }

    /// Tells of those that are done, or with `wait` of all.
    pub fn report(&mut self, stage: &mut Stage, wait: bool) {
        self.0
            .extract_if(.., |job| wait || job.is_finished())
            .flat_map(JoinHandle::join)
            .for_each(|text| stage.say(text));
    }
}
