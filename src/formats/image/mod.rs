//! From an image file to frames and animations.

mod animation;
mod aseprite;
mod blend;
mod decoded;
mod other_files;
mod picture;
mod png_file;
mod sheet;

pub use animation::{Animation, MILLISECOND, TICK};
pub use blend::{BlendMode, blend};
pub use decoded::{Image, Slice};
pub use picture::Picture;
pub use sheet::Grid;

use crate::fault::Fault;
use file_format::{FileFormat, Kind};

/// Decodes a file by the extension of its name. With a `grid`, it is a sheet, and is cut up.
pub fn load_image(name: &str, bytes: &[u8], grid: Option<Grid>) -> Result<Image, Fault> {
    let extension = name.trim().rsplit('.').next().unwrap_or_default().to_lowercase();
    let (decoded, what) = match extension.as_str() {
        "png" => (png_file::decode(bytes), "PNG image"),
        "ase" | "aseprite" => (aseprite::decode(bytes), "Aseprite file"),
        "gif" => (other_files::decode_gif(bytes), "GIF image"),
        "jpg" | "jpeg" => (other_files::decode_jpeg(bytes), "JPEG image"),
        "bmp" => (other_files::decode_bmp(bytes), "BMP image"),
        _ => return Err(Fault::new(format!("`{name}` is not a .png, .aseprite, .jpg, .gif or .bmp file"))),
    };
    let image =
        decoded.map_err(|refusal| misnamed(name, bytes, what).unwrap_or_else(|| refusal.into_fault(name, what)))?;
    match grid {
        Some(grid) => grid.cut(name, image),
        None => Ok(image),
    }
}

/// The fault for a picture of another format than its name says, as a download often is.
fn misnamed(name: &str, bytes: &[u8], what: &str) -> Option<Fault> {
    let format = Some(FileFormat::from_bytes(bytes)).filter(|format| format.kind() == Kind::Image)?;
    // An animated PNG is an APNG.
    let real = format.short_name().filter(|real| !what.starts_with(if *real == "APNG" { "PNG" } else { real }))?;
    let help = match format.extension() {
        ending @ ("png" | "gif" | "jpg" | "bmp") => format!("give it the ending .{ending}"),
        _ => "save it as a PNG in a paint program; a new name does not change a file's format".to_owned(),
    };
    Some(Fault::new(format!("`{name}` is really a {real} image, and no {what}")).with_help(help))
}
