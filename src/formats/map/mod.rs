//! Tile maps. `text`, `tiled` and `ldtk` each read one format into a [`Draft`].

mod art;
mod draft;
mod files;
mod layer;
pub mod ldtk;
mod shapes;
pub mod text;
pub mod tiled;
mod warnings;

pub use art::{Art, ArtSource, Cut, Flips, Placing};
pub use draft::{
    Draft, DraftLayer, DraftObject, DraftTile, EMPTY, Properties, list_data, number_data, table_data, text_data,
};
pub use files::{FilePosition, MapFiles};
pub use layer::{Cells, Grid, LayerLook, Parallax, Piece};
pub use shapes::can_collide;
pub use text::is_empty;
pub use warnings::Warnings;
