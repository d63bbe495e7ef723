//! From a world to a list of quads on one atlas, which the window and the software rasteriser both draw.

mod atlas;
mod budget;
mod canvas;
mod draw_list;
mod encode;
mod entities;
mod font;
mod footprint;
mod frame;
mod icon;
mod lens;
mod look;
mod map;
mod occlusion;
mod packer;
mod particles;
mod raster;
mod stamp;
mod text;
mod trail;

pub use crate::world::snap;
pub use atlas::{Atlas, Region};
pub use budget::PaintBudget;
pub use canvas::{Canvas, Manner, Quad};
pub use draw_list::DrawList;
pub use encode::{Gif, png};
pub use font::Font;
pub use frame::{Frame, Subject};
pub use lens::{FreeView, Lens, Projection};
pub use look::{Placement, draw_look};
pub use raster::{draw_quads, rasterise};
pub use text::{TextStyle, Typeface, clusters, composed};
