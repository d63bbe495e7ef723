//! What the menu says of the game or the mod under the cursor.

use super::items::{Item, Situation};
use crate::collision::{Aabb, Vec2};
use crate::screens::Ui;
use crate::screens::catalog::{Offer, Origin};
use crate::screens::ui::{ACCENT, DIM, Line, RAISED, TEXT, clip, wrap};

/// In the font's pixels.
pub const PICTURE: Vec2 = Vec2::new(160.0, 90.0);
/// Under a game's picture.
pub const SHELF_ROWS: f64 = 3.5;

/// As many as fit.
fn write(ui: &mut Ui, lines: &[Line], room: Aabb) {
    let mut at = room.min;
    for line in lines {
        for part in wrap(&line.text, ui.columns(room.size().x)) {
            if at.y + ui.cell().y <= room.max.y + 0.5 {
                ui.text(&part, at, line.color);
                at.y += ui.cell().y;
            }
        }
    }
}

/// Where two mods that are on change the same thing.
fn conflicts_of(offer: &Offer, Situation { loaded, catalog, .. }: Situation) -> Vec<Line> {
    let Some((sources, conflicts)) = loaded else { return Vec::new() };
    let title_of =
        |pack| catalog.mod_named(sources.pack_name(pack)).map_or(sources.pack_name(pack), |offer| offer.found.title());
    let mut lines: Vec<Line> = Vec::new();
    for conflict in conflicts {
        let [loser, winner] = conflict.packs;
        let words = |name: &str| name.rsplit(':').next().unwrap_or_default().replace(['_', '.'], " ");
        let thing = format!("the {} of the {}", words(&conflict.field), words(&conflict.subject));
        let text = match &offer.found.name {
            name if name == sources.pack_name(loser) => {
                format!("“{}” changes {thing} too, and wins.", title_of(winner))
            }
            name if name == sources.pack_name(winner) => format!("It overrules “{}” on {thing}.", title_of(loser)),
            _ => continue,
        };
        lines.push(Line::new(text, ACCENT));
    }
    lines
}

fn lines_about(offer: &Offer, situation: Situation) -> Vec<Line> {
    let mut lines = vec![Line::new(offer.found.title(), ACCENT)];
    lines.extend(offer.about.author.iter().map(|author| Line::new(format!("by {author}"), DIM)));
    lines.extend(conflicts_of(offer, situation));
    lines.extend(offer.about.description.iter().map(|text| Line::new(text, TEXT)));
    let origin = match offer.origin {
        Origin::CommandLine => "From the command line.",
        Origin::CurrentFolder => "From ./mods.",
        Origin::Bundled => "An example.",
        Origin::Kept | Origin::Unknown => return lines,
    };
    lines.push(Line::new(origin, DIM));
    lines
}

/// Beside the list of mods.
pub fn of_mod(ui: &mut Ui, item: &Item, situation: Situation, mut room: Aabb) {
    let Some(offer) = item.offer else {
        let place = match situation.catalog.storage.mods_folder() {
            Some(folder) => format!("Your mods live in {}", folder.display()),
            None => "Your mods are kept in this browser.".to_owned(),
        };
        write(ui, &[Line::new("To add a mod, drop its zip on the game.", TEXT), Line::new(place, DIM)], room);
        return;
    };
    if let Some(picture) = offer.picture() {
        let height = (PICTURE.y * ui.scale).min(room.size().y * 0.45).floor();
        ui.picture(picture, Aabb::new(room.min.x, room.min.y, room.size().x, height));
        room.min.y += height + ui.cell().y / 2.0;
    }
    write(ui, &lines_about(offer, situation), room);
}

/// A game's place on the shelf.
pub fn of_game(ui: &mut Ui, item: &Item, area: Aabb, is_selected: bool) {
    let Some(offer) = item.offer else { return };
    let cell = ui.cell();
    let size = PICTURE * ui.scale;
    let picture = Aabb::new((area.center().x - size.x / 2.0).floor(), area.min.y + cell.x, size.x, size.y);
    let card = Aabb { min: picture.min, max: picture.max + Vec2::Y * (SHELF_ROWS * cell.y) }.grown(cell.x - ui.scale);
    if is_selected {
        ui.canvas.rect(card, RAISED);
        ui.canvas.frame(card, ui.scale, ACCENT);
    }
    let columns = ui.columns(size.x);
    match offer.picture() {
        Some(cover) => ui.picture(cover, picture),
        None => {
            ui.canvas.frame(picture, ui.scale, DIM);
            ui.large(&clip(&item.name, columns / 2), picture.center() - Vec2::Y * cell.y, 0.5, 2.0, DIM);
        }
    }
    let title = Line::new(clip(&item.name, columns), if is_selected { ACCENT } else { TEXT });
    let lines: Vec<Line> =
        [title].into_iter().chain(offer.about.description.iter().map(|text| Line::new(text, DIM))).collect();
    write(ui, &lines, Aabb::new(picture.min.x, picture.max.y + cell.y / 2.0, size.x, 3.0 * cell.y));
}
