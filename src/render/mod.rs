//! From a world to a list of quads on one atlas, which the window and the software rasteriser both draw.

mod atlas;
mod budget;
mod canvas;
mod draw_list;
mod encode;
mod font;
mod footprint;
mod frame;
mod look;
mod occlusion;
mod packer;
mod raster;
mod stamp;

pub use atlas::{Atlas, Region};
pub use budget::PaintBudget;
pub use canvas::{Canvas, Quad, TextStyle, snap};
pub use draw_list::DrawList;
pub use encode::{Gif, png};
pub use font::Font;
pub use frame::Frame;
pub use look::{Placement, draw_look};
pub use raster::{draw_quads, rasterise};
