//! Whether a player can see an entity: by its own look, or by what some `on_draw` draws for it.

use crate::collision::{Aabb, Vec2};
use crate::content::{Content, Field, Hook, NONE};
use crate::render::Quad;
use crate::runtime::Game;
use crate::world::{EntityRef, Handle, World};

/// What is less opaque than this goes unnoticed.
const FAINT: f64 = 0.05;
/// What the game draws for an entity must be within this many pixels of it, or of where it will enter the screen.
const NEAR: f64 = 16.0;

/// The parts of the world in which an entity with this parallax would be on the screen.
fn views(game: &Game, parallax: f64) -> impl Iterator<Item = Aabb> {
    game.lenses(1.0, Vec2::ZERO).into_iter().map(move |lens| lens.of_entity(parallax).area_back(lens.area))
}

/// Whether an area shows on the screen. A point covers the pixel to its right and below it.
fn shows(screen: Aabb, area: Aabb) -> bool {
    let size = screen.size();
    let area = area.moved(-screen.min);
    let is_inside = |low: f64, high: f64, side: f64| low < side && (high > 0.0 || low >= 0.0);
    is_inside(area.min.x, area.max.x, size.x) && is_inside(area.min.y, area.max.y, size.y)
}

fn can_be_noticed(quad: &Quad) -> bool {
    f64::from(quad.color[3]) / 255.0 >= FAINT
}

/// Whether something with these fields would show.
pub fn is_opaque_enough(field: impl Fn(Field) -> f64) -> bool {
    let [.., alpha] = (field(Field::Color) as u32).to_le_bytes();
    field(Field::Visible) != 0.0 && f64::from(alpha) / 255.0 * field(Field::Alpha) >= FAINT
}

/// Whether an entity's sprite, or else its shapes, would show if it were on the screen.
pub fn has_own_look(content: &Content, world: &World, entity: EntityRef) -> bool {
    if !is_opaque_enough(|field| world.get(entity, field)) {
        return false;
    }
    let look = world.look(content, entity.kind(), entity.row);
    match look.sprite {
        Some((_, sprite)) => sprite.frames[look.frame].pixels.iter().any(|pixel| pixel[3] > 0),
        None => look.set.is_some(),
    }
}

pub fn area_of(game: &Game, entity: EntityRef) -> Aabb {
    game.world().visible_box(&game.content, entity.kind(), entity.row)
}

pub fn is_on_screen(game: &Game, entity: EntityRef) -> bool {
    views(game, game.world().get(entity, Field::Parallax)).any(|view| shows(view, area_of(game, entity)))
}

pub fn is_wholly_on_screen(game: &Game, entity: EntityRef) -> bool {
    views(game, game.world().get(entity, Field::Parallax)).any(|view| view.union(area_of(game, entity)) == view)
}

/// The box around what shows of an entity's look and of what its own `on_draw` draws.
pub fn shown_area(game: &mut Game, entity: EntityRef) -> Option<Aabb> {
    let mut areas = Vec::new();
    if is_on_screen(game, entity) && has_own_look(&game.content, &game.world(), entity) {
        areas.push(area_of(game, entity));
    }
    if game.content.kinds[entity.kind()].has_hook(Hook::Draw) {
        // An error in drawing is reported by the run that draws.
        let quads = game.drawn_by(entity).unwrap_or_default();
        let drawn = quads.iter().filter(|quad| can_be_noticed(quad)).map(Quad::bounds);
        let world = game.world();
        areas.extend(drawn.filter(|&area| world.rigs(&game.content).any(|rig| shows(rig.in_view(), area))));
    }
    areas.into_iter().reduce(Aabb::union)
}

/// Whether an entity shows, or is attached to one that does.
pub fn is_shown(game: &mut Game, entity: EntityRef) -> bool {
    if shown_area(game, entity).is_some() {
        return true;
    }
    let parent = game.world().get(entity, Field::Parent);
    if parent == NONE {
        return false;
    }
    let parent = game.world().find_living(Handle(parent as u64));
    parent.is_some_and(|parent| is_shown(game, parent))
}

/// Whether the game's `on_draw` draws something near an entity that it would not draw without it.
pub fn is_drawn_by_game(game: &mut Game, entity: EntityRef) -> bool {
    if game.content.game.on_draw.is_empty() && game.content.scenes.iter().all(|scene| scene.on_draw.is_empty()) {
        return false;
    }
    let area = area_of(game, entity);
    let in_view = game.world().in_view(&game.content);
    let onto_screen = |point: Vec2| point.max(in_view.min).min(in_view.max);
    let near = Aabb { min: onto_screen(area.min), max: onto_screen(area.max) }.grown(NEAR);
    let mut drawn_near = |without| {
        let mut quads = game.drawn_by_game(without).unwrap_or_default();
        quads.retain(|quad| can_be_noticed(quad) && quad.bounds().meets(&near));
        quads
    };
    let with_it = drawn_near(None);
    !with_it.is_empty() && with_it != drawn_near(Some(entity))
}
