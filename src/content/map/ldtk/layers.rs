//! LDtk's layers. Its tiles may be stacked, and need not lie on the grid, so they are drawn as pieces. The cells hold an
//! int grid's values, or else the topmost tile.

use super::format::{Definitions, Layer, LayerDefinition, Tile, Tileset};
use super::{color_of, entities, image};
use crate::collision::{Aabb, Vec2};
use crate::content::DataValue;
use crate::content::map::art::{Flips, Placing};
use crate::content::map::draft::{Draft, DraftLayer, DraftTile, data, white_with_opacity};
use crate::content::map::files::{MapFile, MapFiles};
use crate::content::map::layer::{LayerLook, Piece};
use crate::content::map::{Art, ArtSource, Cut, EMPTY, Grid, Properties};
use crate::fault::Fault;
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
    image: Cut,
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

    /// `None` for the editor's own icons, which are not in the project.
    fn sheet(&mut self, uid: i64) -> Result<Option<Sheet<'a>>, Fault> {
        let set = self.definitions.tilesets.iter().find(|set| set.uid == uid);
        let set = set.ok_or_else(|| Fault::with_a_file(format!("the project has no tileset with the uid {uid}")))?;
        let Some(path) = &set.rel_path else { return Ok(None) };
        Ok(Some(Sheet { set, image: image(self.project_file, path, self.files)? }))
    }

    pub fn read(&mut self, layer: Layer) -> Result<(), Fault> {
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
        let look = LayerLook {
            is_visible: layer.visible.unwrap_or(true),
            parallax: Vec2::new(1.0 - f64::from(parallax[0]), 1.0 - f64::from(parallax[1])),
            color: white_with_opacity(layer.opacity.unwrap_or(1.0).into()),
            ..LayerLook::default()
        };
        let mut draft = DraftLayer::new(&layer.name, look);
        if layer.kind == "Entities" {
            self.read_entities(&layer, &grid)?;
        } else {
            self.files.count_cells(grid.columns, grid.rows)?;
            let mut cells = vec![EMPTY; grid.columns * grid.rows];
            let is_int_grid = layer.kind == "IntGrid";
            if let Some(sheet) = layer.tileset.map(|uid| self.sheet(uid)).transpose()?.flatten() {
                let cells = (!is_int_grid).then_some(&mut cells[..]);
                draft.pieces = self.read_tiles(&layer, definition, sheet, &grid, cells)?;
                draft.look.is_shown_by_pieces = !draft.pieces.is_empty();
            }
            if is_int_grid {
                self.read_values(&layer, definition, &grid, &mut cells)?;
            }
            draft = draft.with_grid(grid, cells);
        }
        self.draft.layers.push(draft);
        Ok(())
    }

    fn read_entities(&mut self, layer: &Layer, grid: &Grid) -> Result<(), Fault> {
        for entity in &layer.entity_instances {
            let mut picture = None;
            if let Some(area) = &entity.picture
                && let Some(sheet) = self.sheet(area.tileset_uid)?
            {
                picture = sheet.image.part([area.x.into(), area.y.into()], [area.w.into(), area.h.into()]);
            }
            let object = entities::as_object(entity, picture, self.draft.layers.len(), grid, self.level_file);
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
        for value in &definition.int_grid_values {
            let art =
                color_of(value.color.as_deref()).map(|color| Art { color, ..Art::new(ArtSource::Plain, placing) });
            let tile = DraftTile { name: value.identifier.clone(), art, ..tile_of(value.value) };
            numbers.insert(value.value, self.add_tile(tile));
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
            let [x, y] = tile.src;
            let outside = || Fault::with_a_file(format!("the tile at {x}, {y} is outside the image of its tileset"));
            let source = ArtSource::Still(sheet.image.part([x.into(), y.into()], [side; 2]).ok_or_else(outside)?);
            let flips = Flips { x: tile.flips & 1 != 0, y: tile.flips & 2 != 0, diagonal: false };
            let corner = grid.origin + Vec2::new(tile.px[0].into(), tile.px[1].into());
            let cell = grid.index_at(corner + grid.cell * 0.5);
            if let (Some(cells), Some(cell)) = (&mut cells, cell) {
                let art = || Art::new(source.clone(), Placing::filling(in_cell, Flips::default()));
                cells[cell] = *numbers.entry(tile.src).or_insert_with(|| self.add_tile(sheet.tile(tile, art(), grid)));
            }
            let color = white_with_opacity(tile.opacity.unwrap_or(1.0).into());
            let art = Art { source, placing: Placing::filling(in_cell.moved(corner), flips), color };
            pieces.push(Piece { art, cell: cell.map(|cell| cell as u32) });
        }
        Ok(pieces)
    }
}

impl Sheet<'_> {
    /// Its first tag is its name. Each tag is a property that is true, and its custom data is the property `data`.
    fn tile(self, placed: &Tile, art: Art, grid: &Grid) -> DraftTile {
        let Tileset { tile_grid_size, padding, spacing, enum_tags, custom_data, .. } = self.set;
        let stride = u32::from(*tile_grid_size) + u32::from(*spacing);
        let [column, row] = placed.src.map(|start| u32::from(start.saturating_sub(*padding)) / stride);
        let columns = u32::from(self.image.width).saturating_sub(2 * u32::from(*padding)).div_ceil(stride);
        let number = row * columns + column;

        let tags =
            || enum_tags.iter().filter(|tag| tag.tile_ids.contains(&number)).map(|tag| tag.enum_value_id.clone());
        let mut properties: Properties = tags().map(|tag| (tag, data(DataValue::Bool(true)))).collect();
        if let Some(custom) = custom_data.iter().find(|custom| custom.tile_id == number) {
            properties.insert("data".to_owned(), data(DataValue::Text(custom.data.as_str().into())));
        }
        DraftTile {
            name: tags().next(),
            number: Some(number.into()),
            size: grid.cell,
            art: Some(art),
            shapes: Vec::new(),
            properties: Arc::new(properties),
        }
    }
}
