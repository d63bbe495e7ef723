//! LDtk's layers. Its tiles may be stacked, and need not lie on the grid, so they are drawn as pieces. The cells hold an
//! int grid's values, or else the topmost tile.

use super::entities::{self, Holder};
use super::format::{Definitions, EntityDefinition, Layer, LayerDefinition, Tile, Tileset};
use super::{color_of, image};
use crate::collision::{Aabb, Vec2};
use crate::fault::{Fault, shorten};
use crate::formats::map::art::{Art, ArtSource, Cut, Flips, Placing};
use crate::formats::map::draft::{Draft, DraftLayer, DraftTile, EMPTY, Properties, data, white_with_opacity};
use crate::formats::map::files::{FilePosition, MapFile, MapFiles};
use crate::formats::map::layer::{Grid, LayerLook, Parallax, Piece};
use crate::values::DataValue;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

pub struct LayerReader<'a, 'f> {
    definitions: &'a Definitions,
    project_file: &'a Rc<MapFile>,
    level_file: &'a Rc<MapFile>,
    files: &'a mut MapFiles<'f>,
    pub draft: Draft,
}

/// A tileset with its image.
#[derive(Clone, Copy)]
struct Sheet<'a> {
    set: &'a Tileset,
    /// The editor's own icons are not in the project.
    image: Option<Cut>,
}

impl<'a, 'f> LayerReader<'a, 'f> {
    pub fn new(
        definitions: &'a Definitions,
        project_file: &'a Rc<MapFile>,
        level_file: &'a Rc<MapFile>,
        files: &'a mut MapFiles<'f>,
        draft: Draft,
    ) -> Self {
        Self { definitions, project_file, level_file, files, draft }
    }

    fn sheet(&mut self, uid: i64) -> Result<Sheet<'a>, Fault> {
        let set = self.definitions.tilesets.iter().find(|set| set.uid == uid);
        let set = set.ok_or_else(|| Fault::with_a_file(format!("the project has no tileset with the uid {uid}")))?;
        let image = set.rel_path.as_ref().map(|path| image(self.project_file, path, self.files)).transpose()?;
        Ok(Sheet { set, image })
    }

    pub fn read(&mut self, mut layer: Layer, spot: &FilePosition) -> Result<(), Fault> {
        let unknown = LayerDefinition::default();
        let definition = self.definitions.layers.iter().find(|known| Some(known.uid) == layer.layer_def_uid);
        let definition = definition.unwrap_or(&unknown);
        let side = f64::from(layer.cell.get());
        let grid = Grid {
            origin: Vec2::new(layer.offset_x.into(), layer.offset_y.into()),
            cell: Vec2::new(side, side),
            columns: layer.columns as usize,
            rows: layer.rows as usize,
        };
        let parallax =
            [definition.parallax_factor_x, definition.parallax_factor_y].map(|factor| factor.clamp(-1.0, 1.0));
        let parallax_rule = match definition.parallax_scaling {
            true => {
                Parallax { origin: Vec2::ZERO, scale: (1.0 - f64::from(parallax[0])).max(0.01), corner: grid.origin }
            }
            false => Parallax::from(self.draft.bounds.center()),
        };
        let look = LayerLook {
            parallax_rule: Some(parallax_rule),
            is_visible: layer.visible.unwrap_or(true),
            parallax: Vec2::new(1.0 - f64::from(parallax[0]), 1.0 - f64::from(parallax[1])),
            color: white_with_opacity(layer.opacity.unwrap_or(1.0).into()),
            ..LayerLook::default()
        };
        let mut draft = DraftLayer { spot: Some(spot.clone()), ..DraftLayer::new(&layer.name, look) };
        if !["Entities", "IntGrid", "Tiles", "AutoLayer"].contains(&layer.kind.as_str()) {
            let message = format!("the type `{}` is unknown, so this layer is read as tiles", shorten(&layer.kind, 40));
            self.files.warnings.add(spot, Fault::with_a_file(message));
        }
        if layer.kind == "Entities" {
            self.read_entities(&layer, &grid)?;
        } else {
            self.files.count_cells(grid.columns, grid.rows)?;
            let mut cells = vec![EMPTY; grid.columns * grid.rows];
            let is_int_grid = layer.kind == "IntGrid";
            if let Some(sheet) = layer.tileset.map(|uid| self.sheet(uid)).transpose()? {
                if sheet.image.is_none() && layer.auto_layer_tiles.len() + layer.grid_tiles.len() > 0 {
                    let message = "this layer is painted with the editor's own icons, so its tiles are not drawn";
                    self.files.warnings.add(spot, Fault::with_a_file(message));
                }
                let cells = (!is_int_grid).then_some(&mut cells[..]);
                draft.pieces = self.read_tiles(&layer, definition, sheet, &grid, cells)?;
                draft.look.is_shown_by_pieces = !draft.pieces.is_empty();
            }
            if is_int_grid {
                renew_values(&mut layer, cells.len());
                self.read_values(&layer, definition, &grid, &mut cells)?;
            }
            draft = draft.with_grid(grid, cells);
        }
        self.draft.layers.push(draft);
        Ok(())
    }

    fn read_entities(&mut self, layer: &Layer, grid: &Grid) -> Result<(), Fault> {
        let unknown = EntityDefinition::default();
        let holder = Holder { layer: self.draft.layers.len(), grid, file: self.level_file };
        for entity in &layer.entity_instances {
            let mut tile = None;
            if let Some(area) = &entity.picture {
                let [x, y, width, height] = area.src_rect.unwrap_or([area.x, area.y, area.w, area.h]).map(usize::from);
                tile =
                    self.sheet(area.tileset_uid)?.image.and_then(|image| image.clipped_part([x, y], [width, height]));
            }
            let definition = self.definitions.entities.iter().find(|known| Some(known.uid) == entity.def_uid);
            let object = entities::as_object(entity, definition.unwrap_or(&unknown), tile, &holder, self.files)?;
            self.draft.objects.push(object);
        }
        Ok(())
    }

    fn add_tile(&mut self, tile: DraftTile) -> u32 {
        self.draft.tiles.push(tile);
        self.draft.tiles.len() as u32
    }

    fn read_values(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        grid: &Grid,
        cells: &mut [u32],
    ) -> Result<(), Fault> {
        if layer.int_grid_csv.len() != cells.len() {
            let (needed, found) = (cells.len(), layer.int_grid_csv.len());
            return Err(Fault::with_a_file(format!("the size of this layer needs {needed} cells, but it has {found}")));
        }
        let placing = Placing::filling(Aabb { min: Vec2::ZERO, max: grid.cell }, Flips::default());
        let tile_of = |value: u32| DraftTile { number: Some(value.into()), size: grid.cell, ..DraftTile::default() };
        let mut numbers = FxHashMap::default();
        for (place, value) in (1..).zip(&definition.int_grid_values) {
            let number = value.value.unwrap_or(place);
            let art =
                color_of(value.color.as_deref()).map(|color| Art { color, ..Art::new(ArtSource::Plain, placing) });
            let tile = DraftTile { name: value.identifier.clone(), art, ..tile_of(number) };
            numbers.insert(number, self.add_tile(tile));
        }
        for (cell, &value) in cells.iter_mut().zip(&layer.int_grid_csv).filter(|(_, value)| **value != 0) {
            *cell = *numbers.entry(value).or_insert_with(|| self.add_tile(tile_of(value)));
        }
        Ok(())
    }

    /// Puts the tiles in `cells` too, if those are given.
    fn read_tiles(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        sheet: Sheet,
        grid: &Grid,
        mut cells: Option<&mut [u32]>,
    ) -> Result<Vec<Piece>, Fault> {
        let side = usize::from(sheet.set.tile_grid_size);
        let spare = grid.cell.x - side as f64;
        let pivot = [definition.tile_pivot_x, definition.tile_pivot_y].map(|share| f64::from(share.clamp(0.0, 1.0)));
        let in_cell = Aabb::new(spare * pivot[0], spare * pivot[1], side as f64, side as f64);
        let mut numbers = FxHashMap::default();
        let mut pieces = Vec::new();
        for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
            let cut = sheet.cut(tile)?;
            // The last column and row of a sheet may be narrower than the others.
            let art = |area: Aabb, flips: Flips| {
                let cut = cut?;
                let Placing { corner, across, down } = Placing::filling(area, flips);
                let shares = cut.size() * (1.0 / side as f64);
                Some(Art::new(
                    ArtSource::Still(cut),
                    Placing { corner, across: across * shares.x, down: down * shares.y },
                ))
            };
            let flips = Flips { x: tile.flips & 1 != 0, y: tile.flips & 2 != 0, diagonal: false };
            let corner = grid.origin + Vec2::new(tile.px[0].into(), tile.px[1].into());
            let cell = grid.index_at(corner + grid.cell * 0.5);
            if let (Some(cells), Some(cell)) = (&mut cells, cell) {
                let plain = || sheet.tile(tile, art(in_cell, Flips::default()), grid);
                let number = *numbers.entry((tile.src, 0)).or_insert_with(|| self.add_tile(plain()));
                let flipped = || DraftTile { flips, same_as: Some(number), ..plain() };
                cells[cell] = *numbers.entry((tile.src, tile.flips & 3)).or_insert_with(|| self.add_tile(flipped()));
            }
            let color = white_with_opacity(tile.opacity.unwrap_or(1.0).into());
            let cell = cell.map(|cell| cell as u32);
            pieces.extend(art(in_cell.moved(corner), flips).map(|art| Piece { art: Art { color, ..art }, cell }));
        }
        Ok(pieces)
    }
}

/// Old files list only the cells that have a value.
fn renew_values(layer: &mut Layer, count: usize) {
    let Some(cells) = layer.int_grid.take().filter(|_| layer.int_grid_csv.is_empty()) else { return };
    layer.int_grid_csv = vec![0; count];
    for cell in cells.into_iter().filter(|cell| cell.coord_id < count) {
        layer.int_grid_csv[cell.coord_id] = cell.v.saturating_add(1);
    }
}

impl Sheet<'_> {
    fn cut(self, tile: &Tile) -> Result<Option<Cut>, Fault> {
        let [x, y] = tile.src;
        let outside = || Fault::with_a_file(format!("the tile at {x}, {y} is outside the image of its tileset"));
        let part = |image: Cut| image.clipped_part([x.into(), y.into()], [self.set.tile_grid_size.into(); 2]);
        self.image.map(|image| part(image).ok_or_else(outside)).transpose()
    }

    /// Its key is its first tag, or else its number in the set. Each tag is a property that is true, and its custom
    /// data is the property `data`.
    fn tile(self, placed: &Tile, art: Option<Art>, grid: &Grid) -> DraftTile {
        let Tileset { tile_grid_size, padding, spacing, enum_tags, custom_data, .. } = self.set;
        let stride = (u32::from(*tile_grid_size) + u32::from(*spacing)).max(1);
        let [column, row] = placed.src.map(|start| u32::from(start.saturating_sub(*padding)) / stride);
        let width = self.image.map_or(self.set.px_wid, |image| image.width);
        let number = row * u32::from(width).saturating_sub(2 * u32::from(*padding)).div_ceil(stride) + column;

        let tags =
            || enum_tags.iter().filter(|tag| tag.tile_ids.contains(&number)).map(|tag| tag.enum_value_id.clone());
        let mut properties: Properties = tags().map(|tag| (tag, data(DataValue::Bool(true)))).collect();
        if let Some(custom) = custom_data.iter().find(|custom| custom.tile_id == number) {
            properties.insert("data".to_owned(), data(DataValue::Text(custom.data.as_str().into())));
        }
        let (name, number) = (tags().next(), Some(number.into()));
        DraftTile { name, number, size: grid.cell, art, properties: Arc::new(properties), ..DraftTile::default() }
    }
}
