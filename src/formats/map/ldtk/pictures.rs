//! The seven ways in which LDtk fills an entity with its tile.

use super::format::EntityDefinition;
use crate::collision::{Aabb, Vec2};
use crate::fault::{Fault, shorten};
use crate::formats::map::art::{Art, ArtSource, Cut, Flips, Placing};
use crate::formats::map::draft::white_with_opacity;
use crate::formats::map::files::{FilePosition, MapFiles};

/// Along one axis: a stretch of the tile, and where in the entity it goes.
#[derive(Clone, Copy)]
struct Strip {
    from: usize,
    length: usize,
    at: f64,
    size: f64,
}

/// One axis of a tile and an entity.
#[derive(Clone, Copy)]
struct Axis {
    tile: usize,
    entity: f64,
    pivot: f64,
    /// Of nine slices, at the start and at the end.
    borders: [usize; 2],
}

impl Axis {
    /// So much of the tile, at this scale, held by the pivot.
    fn part(self, length: f64, scale: f64) -> Vec<Strip> {
        let size = length * scale;
        let length = (length.round() as usize).clamp(1, self.tile);
        let from = ((self.tile - length) as f64 * self.pivot) as usize;
        vec![Strip { from, length, at: (self.entity - size) * self.pivot, size }]
    }

    /// The borders at their ends, and copies of the rest between them.
    fn repeated(self, [first, last]: [usize; 2], files: &mut MapFiles) -> Result<Vec<Strip>, Fault> {
        let middle = self.tile.saturating_sub(first + last);
        let room = (self.entity as usize).saturating_sub(first + last);
        files.count_details(room / middle.max(1))?;
        let strip = |from: usize, length: usize, at: usize| Strip { from, length, at: at as f64, size: length as f64 };
        let copies = (0..room).step_by(middle.max(1)).map(|done| strip(first, middle.min(room - done), first + done));
        let ends = [strip(0, first, 0), strip(self.tile.saturating_sub(last), last, first + room)];
        Ok(copies.chain(ends).filter(|strip| strip.length > 0).collect())
    }
}

pub fn of_entity(
    tile: Cut,
    area: Aabb,
    pivot: Vec2,
    definition: &EntityDefinition,
    spot: &FilePosition,
    files: &mut MapFiles,
) -> Result<Vec<Art>, Fault> {
    let border = |side: usize| definition.nine_slice_borders.get(side).map_or(0, |&border| border.into());
    let axes = [
        Axis { tile: tile.width.into(), entity: area.size().x, pivot: pivot.x, borders: [border(3), border(1)] },
        Axis { tile: tile.height.into(), entity: area.size().y, pivot: pivot.y, borders: [border(0), border(2)] },
    ];
    let [across, down] = axes.map(|axis| axis.entity / axis.tile as f64);
    let mode = definition.tile_render_mode.as_deref().unwrap_or("FitInside");
    let mut strips_of = |axis: Axis| {
        let whole = axis.tile as f64;
        Ok(match mode {
            "Stretch" => axis.part(whole, axis.entity / whole),
            "Cover" => axis.part(axis.entity / across.max(down).max(f64::EPSILON), across.max(down)),
            "FullSizeCropped" | "Crop" => axis.part(whole.min(axis.entity), 1.0),
            "FullSizeUncropped" => axis.part(whole, 1.0),
            "Repeat" => axis.repeated([0, 0], files)?,
            "NineSlice" => axis.repeated(axis.borders, files)?,
            other => {
                if other != "FitInside" {
                    let message = format!("the mode `{}` is unknown, so the tile is fitted inside", shorten(other, 40));
                    files.warnings.add(spot, Fault::with_a_file(message));
                }
                axis.part(whole, across.min(down))
            }
        })
    };
    let [columns, rows]: [Result<Vec<Strip>, Fault>; 2] = axes.map(&mut strips_of);
    let (columns, rows) = (columns?, rows?);
    files.count_details(columns.len() * rows.len())?;

    let color = white_with_opacity(definition.tile_opacity.unwrap_or(1.0).into());
    let piece = |column: &Strip, row: &Strip| {
        let cut = tile.part([column.from, row.from], [column.length, row.length])?;
        let place = Aabb::new(column.at, row.at, column.size, row.size).moved(area.min);
        Some(Art { color, ..Art::new(ArtSource::Still(cut), Placing::filling(place, Flips::default())) })
    };
    Ok(rows.iter().flat_map(|row| columns.iter().filter_map(move |column| piece(column, row))).collect())
}
