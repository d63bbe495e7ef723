//! Reads the files of maps, and the files that those name, within the limits for all maps together.

use super::art::Cut;
use super::warnings::Warnings;
use crate::fault::Fault;
use crate::formats::image::{Picture, load_image};
use crate::limits;
use crate::pack::{Sources, decode};
use crate::values::Color;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

pub struct MapFile {
    /// Inside its pack.
    path: String,
    pack: usize,
    /// As messages show it.
    label: String,
    pub text: String,
}

/// A place in a map's file. The line is worked out only for a fault.
#[derive(Clone)]
pub enum FilePosition {
    Bytes(Rc<MapFile>, std::ops::Range<usize>),
    /// Where this text first stands.
    Text(Rc<MapFile>, String),
}

impl FilePosition {
    /// Where an object in JSON first has this text under this key. LDtk leaves the space out only if it minifies.
    pub fn entry(file: &Rc<MapFile>, key: &str, value: &str) -> Self {
        let space = if file.text.starts_with("{\"") { "" } else { " " };
        Self::Text(file.clone(), format!("\"{key}\":{space}\"{value}\""))
    }

    /// Gives a fault this place, unless it has one.
    pub fn blame(&self, fault: Fault) -> Fault {
        if fault.file().is_some() {
            return fault;
        }
        let (file, span) = match self {
            Self::Bytes(file, span) => (file, Some(span.clone())),
            Self::Text(file, text) => (file, file.text.find(text).map(|at| at..at + text.len())),
        };
        let fault = fault.in_file(&file.label);
        match span {
            Some(span) => fault.at_bytes(&file.text, span),
            None => fault,
        }
    }
}

impl MapFile {
    /// Lines and columns count from 1.
    pub fn fault_at(&self, line: usize, column: usize, message: String) -> Fault {
        let span = column.saturating_sub(1)..column;
        Fault::with_a_file(message).in_file(&self.label).at_line(&self.text, line as u32, Some(span))
    }

    /// A path that this file has written, as a script of its pack would write it.
    fn resolve(&self, path: &str) -> String {
        let is_absolute = path.starts_with(['/', '\\']) || path.contains(':');
        let folder = self.path.rfind(['/', '\\', ':']).filter(|_| !is_absolute).map_or("", |end| &self.path[..=end]);
        format!("{folder}{path}")
    }
}

pub struct MapFiles<'a> {
    sources: &'a Sources,
    pub images: Vec<Arc<Picture>>,
    /// By their bytes' address, and the colour that is made clear.
    known_images: BTreeMap<(usize, Option<Color>), Cut>,
    pixels: usize,
    cells: usize,
    details: usize,
    pub warnings: Warnings,
}

impl<'a> MapFiles<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            images: Vec::new(),
            known_images: BTreeMap::new(),
            pixels: 0,
            cells: 0,
            details: 0,
            warnings: Warnings::default(),
        }
    }

    pub fn open(&self, pack: usize, path: &str) -> Result<Rc<MapFile>, Fault> {
        let bytes = self.sources.asset(pack, path)?;
        let label = self.sources.asset_label(pack, path);
        Ok(Rc::new(MapFile { path: path.to_owned(), pack, text: decode(&bytes, &label)?, label }))
    }

    /// Opens a file that another one names.
    pub fn open_from(&self, from: &MapFile, path: &str) -> Result<Rc<MapFile>, Fault> {
        self.open(from.pack, &from.resolve(path))
    }

    /// Those with this ending in the folder of a file, or else in the nearest folder above it that has any.
    pub fn open_nearest(&self, from: &MapFile, ending: &str) -> Result<Vec<Rc<MapFile>>, Fault> {
        let paths = self.sources.assets_near(from.pack, &from.path, ending);
        paths.iter().map(|path| self.open(from.pack, path)).collect()
    }

    /// The whole of an image that a file names. Pixels of the colour `clear` become clear.
    pub fn image(&mut self, from: &MapFile, path: &str, clear: Option<Color>) -> Result<Cut, Fault> {
        let path = from.resolve(path);
        let (bytes, memo) = self.sources.asset_with_memo(from.pack, &path)?;
        let key = (bytes.as_ptr() as usize, clear);
        if let Some(&known) = self.known_images.get(&key) {
            return Ok(known);
        }
        let picture = memo.get_or_make(clear, || -> Result<_, Fault> {
            let mut picture = load_image(&path, &bytes, None)?.frames.swap_remove(0);
            for pixel in picture.pixels.iter_mut().filter(|pixel| Some(**pixel) == clear) {
                *pixel = [0; 4];
            }
            Ok(Arc::new(picture))
        })?;
        self.pixels += picture.pixels.len();
        if self.pixels > limits::MAP_PIXELS {
            let message = format!("the images of the maps add up to more than {} pixels", limits::MAP_PIXELS);
            return Err(Fault::past_limit(message));
        }
        let image = self.images.len() as u32;
        let whole = Cut { image, x: 0, y: 0, width: picture.width as u16, height: picture.height as u16 };
        self.images.push(picture);
        self.known_images.insert(key, whole);
        Ok(whole)
    }

    /// For properties and pieces of pictures, of which a small file can ask for very many.
    pub fn count_details(&mut self, count: usize) -> Result<(), Fault> {
        self.details = self.details.saturating_add(count);
        if self.details > limits::MAP_DETAILS {
            let limit = limits::MAP_DETAILS;
            return Err(Fault::past_limit(format!(
                "the maps have more than {limit} properties and pieces of pictures"
            )));
        }
        Ok(())
    }

    /// Call with what a file claims, before any memory is taken for it.
    pub fn count_cells(&mut self, columns: usize, rows: usize) -> Result<(), Fault> {
        self.cells = self.cells.saturating_add(columns.saturating_mul(rows));
        if self.cells > limits::MAP_CELLS {
            let limit = limits::MAP_CELLS;
            return Err(Fault::past_limit(format!(
                "with this layer of {columns} x {rows}, the maps have more than {limit} cells"
            )));
        }
        Ok(())
    }
}

impl Cut {
    /// As much of a rectangle as lies inside this one.
    pub(super) fn clipped_part(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Option<Self> {
        let room = |start: usize, side: u16| usize::from(side).saturating_sub(start);
        self.part([x, y], [width.min(room(x, self.width)), height.min(room(y, self.height))])
    }

    /// A rectangle of this one, if it lies inside.
    pub(super) fn part(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Option<Self> {
        let fits = |start: usize, length: usize, side: u16| length > 0 && start.saturating_add(length) <= side.into();
        let is_inside = fits(x, width, self.width) && fits(y, height, self.height);
        is_inside.then(|| Self {
            image: self.image,
            x: self.x + x as u16,
            y: self.y + y as u16,
            width: width as u16,
            height: height as u16,
        })
    }
}
