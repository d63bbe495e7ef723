//! From a world to a list of quads on one atlas, which the window and the software rasteriser both draw.

mod atlas;
mod canvas;
mod encode;
mod font;
mod raster;
mod scene;

pub use atlas::Atlas;
pub use canvas::{Canvas, DrawList, Quad};
pub use encode::{Gif, png};
pub use font::Font;
pub use raster::{draw_quads, rasterise};
pub use scene::{Frame, draw_look};
