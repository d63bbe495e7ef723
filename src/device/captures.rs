//! Paints and writes screenshots and clips, on threads of their own so that the game does not stutter.

use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::render::{Gif, png};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

/// A tiny game is enlarged until its longer side is near this.
const VISIBLE_SIDE: usize = 400;
/// As much as the main thread has, so that a script nests as deeply in a clip as in play.
const STACK_BYTES: usize = 8 << 20;

const MOST_JOBS: usize = 4;

type Encoded = io::Result<Vec<u8>>;

/// What to tell the player of a file, or why there was no picture for it.
pub type Report = Result<String, Fault>;

/// The default has no folder, and saves nothing.
#[derive(Default)]
pub struct Captures {
    folder: Option<PathBuf>,
    /// Files that are still being made.
    jobs: Vec<JoinHandle<Report>>,
}

fn visible(picture: &Picture) -> Picture {
    picture.enlarged((VISIBLE_SIDE / picture.width.max(picture.height)).max(1))
}

fn gif(pictures: &[Picture]) -> Encoded {
    let mut gif = Gif::default();
    for picture in pictures {
        gif.add(visible(picture))?;
    }
    gif.finish()
}

/// Writes a file under the first name that is free, and gives that name.
fn write_numbered(folder: &Path, extension: &str, bytes: &[u8]) -> io::Result<String> {
    let mut number = 1;
    loop {
        let name = format!("moonbox-{number}.{extension}");
        match File::create_new(folder.join(&name)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return file?.write_all(bytes).map(|()| name),
        }
    }
}

impl Captures {
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), jobs: Vec::new() }
    }

    pub fn save_screenshot(&mut self, paint: impl FnOnce() -> Result<Picture, Fault> + Send + 'static) {
        self.save("png", move || Ok(png(&visible(&paint()?))));
    }

    pub fn save_clip(&mut self, paint: impl FnOnce() -> Result<Vec<Picture>, Fault> + Send + 'static) {
        self.save("gif", move || Ok(gif(&paint()?)));
    }

    fn save(&mut self, extension: &'static str, make: impl FnOnce() -> Result<Encoded, Fault> + Send + 'static) {
        let Some(folder) = self.folder.clone() else { return };
        let job = move || match make()?.and_then(|bytes| write_numbered(&folder, extension, &bytes)) {
            Ok(name) => Ok(format!("saved {name}")),
            Err(error) => Ok(format!("cannot save the .{extension} file here: {error}")),
        };
        self.jobs.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(job).expect("a thread starts"));
    }

    /// Whether so many files are being made that another should wait. Each may hold hundreds of megabytes.
    pub fn is_busy(&self) -> bool {
        self.jobs.len() >= MOST_JOBS
    }

    /// What became of the files that are done.
    pub fn take_reports(&mut self) -> Vec<Report> {
        self.jobs.extract_if(.., |job| job.is_finished()).flat_map(JoinHandle::join).collect()
    }

    /// Waits for every file, and says what became of each.
    pub fn finish(&mut self) -> Vec<Report> {
        self.jobs.drain(..).flat_map(JoinHandle::join).collect()
    }
}
