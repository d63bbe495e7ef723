//! `font` declarations.

use super::problems::{Fields, Problems};
use crate::fault::Fault;
use crate::formats::font::{Face, FontFile};
use crate::limits;
use crate::values::{Checked, Data};

pub const FIELDS: [&str; 5] = ["file", "size", "smooth", "weight", "face"];
pub const BUILT_IN: [&str; 2] = ["normal", "small"];

const USUAL_SIZE: f64 = 16.0;
/// Regular. The default of a variable font may be its thinnest.
const USUAL_WEIGHT: f64 = 400.0;
pub fn read(data: &Data, problems: &Problems) -> Checked<FontFile> {
    let fields = problems.fields(data, &FIELDS);
    let size = fields.read("size", |size| size.within(4.0, limits::FONT_SIZE)).unwrap_or(USUAL_SIZE);
    let file = fields.get("file").ok_or_else(|| data.error("a font needs a `file`"))?;
    let face = with_weight(open(file, &fields)?, &fields)?;
    let is_smooth = fields.flag("smooth").unwrap_or(true);
    FontFile::new(face, size, is_smooth).ok_or_else(|| file.problem(unreadable(file)))
}

fn unreadable(file: &Data) -> Fault {
    let name = file.text().unwrap_or_default();
    let help = "a web font (WOFF) must be converted to TTF or OTF first".to_owned();
    Fault::with_a_file(format!("`{name}` is not a whole TrueType or OpenType font")).with_help(help)
}

fn open(file: &Data, fields: &Fields) -> Checked<Face> {
    let name = file.text()?;
    let sources = fields.problems.sources;
    let found = sources.asset_with_memo(sources.pack_at(file.place.pos), name);
    let (bytes, memo) = found.map_err(|fault| file.problem(fault))?;
    let open_face = |index: u32| memo.get_or_make(index, || Face::open(bytes.clone(), index).ok_or(())).ok();
    let mut face = open_face(0).ok_or_else(|| file.problem(unreadable(file)))?;
    if let Some(given) = fields.get("face") {
        let number = given.whole(1, u16::MAX.into())?;
        face = open_face(number as u32 - 1).ok_or_else(|| given.error(format!("`{name}` has no face {number}")))?;
    }
    if face.has_outlines() {
        return Ok(face);
    }
    if !face.has_bitmaps() {
        return Err(file.problem(unreadable(file)));
    }
    let fault = Fault::with_a_file(format!("`{name}` has its letters only as bitmaps, and no outlines"));
    Err(file.problem(fault.with_help("export it as a TrueType font with outlines".to_owned())))
}

fn with_weight(face: Face, fields: &Fields) -> Checked<Face> {
    let weight = match (face.weights(), fields.get("weight")) {
        (None, None) => return Ok(face),
        (None, Some(weight)) => return Err(weight.error("this font has only one weight; name the file of another")),
        (Some([lightest, boldest]), Some(weight)) => weight.within(lightest, boldest)?,
        // Some old fonts count their weights otherwise.
        (Some([_, boldest]), None) if boldest < USUAL_WEIGHT => return Ok(face),
        (Some(_), None) => USUAL_WEIGHT,
    };
    Ok(face.with_weight(weight))
}
