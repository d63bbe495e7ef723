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
pub use decoded::Image;
pub use picture::Picture;
pub use sheet::Grid;

use crate::fault::Fault;

/// Decodes a file by the extension of its name. With a `grid`, it is a sheet, and is cut up.
pub fn load_image(name: &str, bytes: &[u8], grid: Option<Grid>) -> Result<Image, Fault> {
    let extension = name.trim().rsplit('.').next().unwrap_or_default().to_lowercase();
    let image = match extension.as_str() {
        "png" => png_file::decode(bytes).map_err(|refusal| refusal.into_fault(name, "PNG image"))?,
        "ase" | "aseprite" => aseprite::decode(bytes).map_err(|refusal| refusal.into_fault(name, "Aseprite file"))?,
        "gif" => other_files::decode_gif(bytes).map_err(|refusal| refusal.into_fault(name, "GIF image"))?,
        "jpg" | "jpeg" => other_files::decode_jpeg(bytes).map_err(|refusal| refusal.into_fault(name, "JPEG image"))?,
        "bmp" => other_files::decode_bmp(bytes).map_err(|refusal| refusal.into_fault(name, "BMP image"))?,
        _ => return Err(Fault::new(format!("`{name}` is not a .png, .aseprite, .jpg, .gif or .bmp file"))),
    };
    match grid {
        Some(grid) => grid.cut(name, image),
        None => Ok(image),
    }
}
