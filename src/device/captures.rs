//! Writes screenshots and clips, on threads of their own so that the game does not stutter.

use crate::content::Picture;
use crate::render::{Gif, png};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

/// A tiny game is enlarged until its longer side is near this.
const VISIBLE_SIDE: usize = 400;

/// The default has no folder, and saves nothing.
#[derive(Default)]
pub struct Captures {
    folder: Option<PathBuf>,
    /// Files that are still being encoded. Each job gives what to tell the player.
    jobs: Vec<JoinHandle<String>>,
}

fn visible(picture: &Picture) -> Picture {
    picture.enlarged((VISIBLE_SIDE / picture.width.max(picture.height)).max(1))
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

    pub fn save_screenshot(&mut self, picture: Picture) {
        self.save("png", move || png(&visible(&picture)));
    }

    pub fn save_clip(&mut self, pictures: Vec<Picture>) {
        self.save("gif", move || {
            let mut gif = Gif::default();
            for picture in &pictures {
                gif.add(visible(picture))?;
            }
            gif.finish()
        });
    }

    fn save(&mut self, extension: &'static str, encode: impl FnOnce() -> io::Result<Vec<u8>> + Send + 'static) {
        let Some(folder) = self.folder.clone() else { return };
        let job = move || match encode().and_then(|bytes| write_numbered(&folder, extension, &bytes)) {
            Ok(name) => format!("saved {name}"),
            Err(error) => format!("cannot save the .{extension} file here: {error}"),
        };
        self.jobs.push(std::thread::spawn(job));
    }

    /// What became of the files that are done.
    pub fn take_reports(&mut self) -> Vec<String> {
        self.jobs.extract_if(.., |job| job.is_finished()).flat_map(JoinHandle::join).collect()
    }

    /// Waits for every file, and says what became of each.
    pub fn finish(&mut self) -> Vec<String> {
        self.jobs.drain(..).flat_map(JoinHandle::join).collect()
    }
}
