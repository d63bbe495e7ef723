//! Paints the tiles and objects of a text map.

mod rows;

use super::action::{Action, Actions};
use super::file_edits::FileEdits;
use super::gui::{dim, scrolling, to_pixels};
use crate::collision::Vec2;
use crate::content::Content;
use crate::content::map::{Rows, Tilemap};
use crate::formats::image::Picture;
use crate::formats::map::ArtSource;
use crate::runtime::Game;
use crate::screens::ui::ACCENT;
use crate::screens::{Ui, View};
use crate::values::Key;
use egui::{Button, ColorImage, Image, Response, RichText, TextureHandle, TextureOptions, vec2};
use rows::{Cells, WrittenRows};
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

const ERASER: char = '.';
/// In pixels, and in points.
const ICON_SIDE: usize = 32;

/// What the pointer has painted since its button went down.
struct Stroke {
    /// `None` if the rows cannot be written back.
    rows: Option<WrittenRows>,
    cells: Cells,
    /// In the world.
    last_point: Vec2,
}

#[derive(Default)]
pub struct Painting {
    brush: Option<char>,
    stroke: Option<Stroke>,
    icons: BTreeMap<char, TextureHandle>,
    /// The version and the name of the map that they are of.
    icons_of: (Weak<Content>, String),
}

/// What a character of the legend looks like.
fn picture_of(game: &Game, map: &Tilemap, symbol: char, spawned: Option<&str>) -> Option<Picture> {
    let content = &game.content;
    if let Some(name) = spawned {
        let kind = game.kind_named(name).ok()?;
        let sprite = content.schema.kinds[kind].default_of(crate::content::Field::Sprite);
        return Some(content.sprites.get(sprite as usize).filter(|_| sprite >= 0.0)?.frames[0].as_icon(ICON_SIDE));
    }
    let tile = map.tile_with_key(map.layers.first()?, &Key::Text(symbol.to_string()))?;
    let art = map.tiles[tile as usize].art.as_ref()?;
    Some(match art.source {
        ArtSource::Varied { sprite, ref frames, has_edges } => {
            content.sprites[sprite].frames[frames[0] + usize::from(has_edges)].as_icon(ICON_SIDE)
        }
        ArtSource::Sprite { sprite, frame } => content.sprites[sprite].frames[frame.unwrap_or(0)].as_icon(ICON_SIDE),
        _ => Picture::filled(ICON_SIDE, ICON_SIDE, art.color),
    })
}

impl Painting {
    pub fn let_go(&mut self) {
        self.stroke = None;
    }

    pub fn has_brush(&self, game: &Game) -> bool {
        let Some(map) = game.world().map(&game.content).and_then(|map| map.text.as_ref()) else { return false };
        self.brush.is_some_and(|brush| brush == ERASER || map.symbols.iter().any(|&(symbol, _)| symbol == brush))
    }

    fn update_icons(&mut self, ui: &egui::Ui, game: &Game, map: &Tilemap) {
        let is_current = self.icons_of.0.as_ptr() == Arc::as_ptr(&game.content) && self.icons_of.1 == map.name;
        if is_current || self.stroke.is_some() {
            return;
        }
        self.icons_of = (Arc::downgrade(&game.content), map.name.clone());
        self.icons.clear();
        for (symbol, spawned) in map.text.iter().flat_map(|text| &text.symbols) {
            let Some(picture) = picture_of(game, map, *symbol, spawned.as_deref()) else { continue };
            let image =
                ColorImage::from_rgba_unmultiplied([picture.width, picture.height], picture.pixels.as_flattened());
            self.icons.insert(*symbol, ui.ctx().load_texture("legend", image, TextureOptions::NEAREST));
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, game: &Game, edits: &FileEdits, actions: &mut Actions) {
        let Some(map) = game.world().map(&game.content) else {
            ui.label(dim("No map is in play. Drag an entity to move it in this run."));
            return;
        };
        let Some(text) = &map.text else {
            ui.label(dim(format!(
                "`{}` is from Tiled or LDtk. Edit it there: each save shows here at once.",
                map.name
            )));
            return;
        };
        self.update_icons(ui, game, map);
        ui.horizontal_wrapped(|ui| {
            ui.heading(&map.name);
            if let Rows::InScript(pos, _) = text.rows {
                actions.link(ui, &game.sources().line_at(pos));
            }
            edits.buttons(ui, actions);
        });
        edits.show_refusal(ui);
        scrolling("legend").show(ui, |ui| {
            ui.horizontal(|ui| {
                for (brush, name) in [(None, "Select"), (Some(ERASER), "Erase")] {
                    if ui.add(Button::new(name).selected(self.brush == brush)).clicked() {
                        self.brush = brush;
                    }
                }
            });
            for (heading, is_for_objects) in [("Tiles", false), ("Objects", true)] {
                ui.label(dim(heading));
                let symbols = text.symbols.iter().filter(|(_, spawned)| spawned.is_some() == is_for_objects);
                ui.horizontal_wrapped(|ui| {
                    symbols.for_each(|(symbol, spawned)| self.brush_button(ui, *symbol, spawned))
                });
            }
            ui.label(dim("Choose one, and paint in the game. Letting go writes the rows back."));
        });
    }

    fn brush_button(&mut self, ui: &mut egui::Ui, symbol: char, spawned: &Option<String>) {
        let name = spawned.as_ref().map_or(symbol.to_string(), |name| format!("{symbol} {name}"));
        let side = ICON_SIDE as f32;
        let icon = self.icons.get(&symbol).map(|icon| Image::new(icon).fit_to_exact_size(vec2(side, side)));
        let button = match icon {
            Some(icon) => Button::new((icon, RichText::new(name).monospace())),
            None => Button::new(RichText::new(name).monospace()),
        };
        if ui.add(button.min_size(vec2(0.0, side + 4.0)).selected(self.brush == Some(symbol))).clicked() {
            self.brush = Some(symbol);
        }
    }

    /// Outlines the cell under the pointer, and paints while the button is down. `view` is from the world to the window.
    pub fn paint(&mut self, under: &mut Ui, response: &Response, game: &Game, view: View, actions: &mut Actions) {
        let Some(map) = game.world().map(&game.content) else { return };
        let grid = map.layers.first().and_then(|layer| layer.cells.grid());
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let (Some(brush), Some(text), Some(grid), Some(pointer)) = (self.brush, &map.text, grid, pointer) else {
            return;
        };
        let point = view.to_world(to_pixels(pointer, response.ctx.pixels_per_point()));
        if let Some(index) = grid.index_at(point) {
            under.canvas.outline(&view.area(grid.area_of(index)).corners(), 2.0, ACCENT);
        }
        let is_down = response.is_pointer_button_down_on() && response.ctx.input(|input| input.pointer.primary_down());
        if !is_down && !response.clicked() {
            return;
        }
        let stroke = self.stroke.get_or_insert_with(|| Stroke {
            rows: WrittenRows::find(&text.rows, game.sources()),
            cells: Cells::new(),
            last_point: point,
        });
        // A quick pointer passes over several cells in one frame.
        let from = std::mem::replace(&mut stroke.last_point, point);
        let steps = ((point - from).length() / grid.cell.x.min(grid.cell.y) * 2.0).ceil().clamp(1.0, 10_000.0);
        let painted_before = stroke.cells.len();
        for step in 1..=steps as u32 {
            let index = grid.index_at(from.lerp(point, f64::from(step) / steps));
            stroke.cells.extend(index.map(|index| ((index / grid.columns, index % grid.columns), brush)));
        }
        if stroke.cells.len() == painted_before {
            return;
        }
        actions.push(match stroke.rows.as_ref().map(|rows| (rows, rows.painted(&stroke.cells))) {
            Some((rows, Some(edited))) => Action::TryOut { original: rows.file.clone(), edited },
            Some((rows, None)) => Action::Notice(format!("`{brush}` cannot be written there in {}", rows.file.label)),
            None => Action::Notice(
                "these rows are computed, or not written as plain text, so they cannot be painted".to_owned(),
            ),
        });
    }
}
