//! How the window is shared between the game and the panels of design mode.

use crate::collision::{Aabb, Vec2};
use crate::screens::View;

/// The least room for a list, in characters.
pub const LIST_COLUMNS: f64 = 34.0;
/// The least height of the panel in lines of text, with the inspector in it and without.
const ROWS_WITH_INSPECTOR: f64 = 16.0;
const ROWS_WITHOUT_INSPECTOR: f64 = 10.0;
/// A whole zoom keeps the pixels sharp, so it is taken if it is at least this share of the largest.
const WHOLE_ZOOM_SHARE: f64 = 0.85;

#[derive(Clone, Copy)]
pub struct Split {
    pub game: View,
    /// The game, and the margins around it.
    pub game_room: Aabb,
    /// For the time controls and the lists.
    pub panel: Aabb,
    /// For the inspector, unless that is in the panel.
    pub sidebar: Option<Aabb>,
}

fn largest_zoom(size: Vec2, room: Vec2) -> f64 {
    let most = (room.x / size.x).min(room.y / size.y).max(1e-6);
    if most.floor() >= WHOLE_ZOOM_SHARE * most { most.floor() } else { most }
}

fn centered(size: Vec2, zoom: f64, room: Aabb) -> View {
    let origin = room.center() - size * (zoom / 2.0);
    View { origin: Vec2::new(origin.x.floor(), origin.y.floor()), zoom }
}

impl Split {
    pub fn without_panel(screen: Aabb, game_size: Vec2, is_whole: bool) -> Self {
        let filling = (screen.size().x / game_size.x).min(screen.size().y / game_size.y).max(1e-6);
        let game = centered(game_size, if is_whole && filling >= 1.0 { filling.floor() } else { filling }, screen);
        Self { game, game_room: screen, panel: Aabb::default(), sidebar: None }
    }

    /// Takes the arrangement that leaves the game largest. `cell` is the room of one character.
    pub fn with_panel(screen: Aabb, game_size: Vec2, cell: Vec2) -> Self {
        let list_width = (LIST_COLUMNS + 1.0) * cell.x;
        let mut best = Self::panel_below(screen, game_size, ROWS_WITH_INSPECTOR * cell.y);

        let left = Aabb { max: Vec2::new((screen.max.x - list_width).max(0.0), screen.max.y), ..screen };
        let in_corner = Self {
            sidebar: Some(Aabb { min: Vec2::X * left.max.x, max: screen.max }),
            ..Self::panel_below(left, game_size, ROWS_WITHOUT_INSPECTOR * cell.y)
        };
        for other in [in_corner, Self::panel_beside(screen, game_size, 2.0 * list_width)] {
            if other.game.zoom > best.game.zoom {
                best = other;
            }
        }
        best
    }

    fn panel_below(room: Aabb, game_size: Vec2, least_height: f64) -> Self {
        let zoom = largest_zoom(game_size, room.max - Vec2::Y * least_height);
        let edge = (game_size.y * zoom).ceil();
        let game_room = Aabb { max: Vec2::new(room.max.x, edge), ..room };
        let panel = Aabb { min: Vec2::Y * edge, ..room };
        Self { game: centered(game_size, zoom, game_room), game_room, panel, sidebar: None }
    }

    fn panel_beside(room: Aabb, game_size: Vec2, least_width: f64) -> Self {
        let zoom = largest_zoom(game_size, room.max - Vec2::X * least_width);
        let edge = (game_size.x * zoom).ceil();
        let game_room = Aabb { max: Vec2::new(edge, room.max.y), ..room };
        let panel = Aabb { min: Vec2::X * edge, ..room };
        Self { game: centered(game_size, zoom, game_room), game_room, panel, sidebar: None }
    }
}
