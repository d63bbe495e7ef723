//! The game between the panels: what is drawn over it, and what the pointer does in it.

use super::action::Action;
use super::free_look::{FreeLook, Picture};
use super::gui::{color, to_area, to_pixels, to_points};
use super::layout::Tab;
use super::trails::{Start, Trails};
use super::{Designer, Surroundings, overlay};
use crate::collision::{Aabb, Vec2};
use crate::content::Field;
use crate::runtime::{Game, Session, Tool};
use crate::screens::ui::{ACCENT, PANEL};
use crate::screens::{Placement, Ui, View};
use crate::values::Color;
use crate::world::EntityRef;
use egui::{Align2, CursorIcon, PointerButton, Pos2, Rect, Response, Sense, TextStyle, vec2};

/// How near to an entity a click must be, in the window's pixels.
const PICK_REACH: f64 = 6.0;
/// A whole zoom keeps the pixels sharp, so it is taken if it is at least this share of the largest.
const WHOLE_ZOOM_SHARE: f64 = 0.85;
/// Around a label, in points.
const MARGIN: f32 = 6.0;
const MARGIN_COLOR: Color = [13, 13, 18, 255];

/// An entity that is being dragged.
struct Placing {
    entity: u64,
    /// Where it was, and where in the window the drag began.
    from: Vec2,
    grip: Vec2,
    /// The window's pixels to one of the entity's.
    zoom: f64,
    /// The tool whose effect the world shows.
    shown: Option<Tool>,
}

#[derive(Default)]
pub struct Viewport {
    pub free_look: FreeLook,
    trails: Trails,
    placing: Option<Placing>,
}

impl Viewport {
    pub fn is_placing(&self) -> bool {
        self.placing.is_some()
    }

    pub fn close(&mut self) {
        self.free_look = FreeLook::default();
        self.placing = None;
    }
}

/// The smallest entity near a point of the window, so that a backdrop never hides what is in front of it.
fn pick(game: &Game, picture: Picture, point: Vec2) -> Option<EntityRef> {
    let picture = picture.under(game, point);
    let world = game.world();
    let mut picked = None;
    let mut picked_size = f64::INFINITY;
    for (kind, table) in world.tables.iter().enumerate() {
        // A formation has no look, and would hide the member that stands at its position.
        if game.content.kinds[kind].formation.is_some() {
            continue;
        }
        for row in table.living() {
            let view = picture.view(table.get(Field::Parallax, row));
            let area = view.area(world.visible_box(&game.content, kind, row));
            let size = area.size().squared();
            if area.grown(PICK_REACH).meets(&Aabb::at(point)) && (picked.is_none() || size < picked_size) {
                picked = Some(table.entity(row));
                picked_size = size;
            }
        }
    }
    picked
}

/// The pointer is kept from the game while a panel or a menu has it.
pub fn mask_pointer(under: &mut Ui, response: &Response) {
    if !response.hovered() && !response.is_pointer_button_down_on() {
        under.pointer.click = None;
        under.pointer.wheel = 0.0;
        under.pointer.is_other_button_held = false;
    }
}

/// Outlines of what is partly on screen reach beyond the game's picture.
fn cover_margins(under: &mut Ui, picture: Aabb, room: Aabb) {
    let margins = [
        Aabb { max: Vec2::new(picture.min.x, room.max.y), ..room },
        Aabb { max: Vec2::new(room.max.x, picture.min.y), ..room },
        Aabb { min: Vec2::new(picture.max.x, room.min.y), ..room },
        Aabb { min: Vec2::new(room.min.x, picture.max.y), ..room },
    ];
    for margin in margins {
        under.canvas.rect(margin, MARGIN_COLOR);
    }
}

/// Text on a backing of its own, moved into `room` if need be. Gives its area.
fn label(ui: &egui::Ui, text: &str, (anchor, at): (Align2, Pos2), ink: Color, room: Rect) -> Rect {
    let font = TextStyle::Body.resolve(ui.style());
    let galley = ui.painter().layout(text.to_owned(), font, color(ink), room.width() - 4.0 * MARGIN);
    let padding = vec2(MARGIN, 2.0);
    let wanted = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    let area = Rect::from_min_size(wanted.min.min(room.max - wanted.size()).max(room.min), wanted.size());
    ui.painter().rect_filled(area, 3.0, color(PANEL));
    ui.painter().galley(area.min + padding, galley, color(ink));
    area
}

impl Designer {
    pub(super) fn show_game(
        &mut self,
        ui: &mut egui::Ui,
        under: &mut Ui,
        session: &mut Session,
        around: &Surroundings,
    ) -> Placement {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let scale = ui.pixels_per_point();
        let room = to_area(area, scale);
        let size = session.game().map_or(Vec2::new(1.0, 1.0), |game| game.content.game.size);
        let placement = Placement { view: View::filling(size, room, WHOLE_ZOOM_SHARE), room };
        mask_pointer(under, &response);

        if let Some(game) = session.game() {
            let free_look = &mut self.viewport.free_look;
            free_look.operate(under, game, placement, around.blend);
            if free_look.drawn().is_some() {
                let corner = Rect::from_min_size(area.right_top() + vec2(-150.0 - MARGIN, MARGIN), vec2(150.0, 22.0));
                if ui.put(corner, egui::Button::new("Back to the camera")).clicked() {
                    *free_look = FreeLook::default();
                }
            }
            let picture = free_look.picture(game, placement.view, around.blend);
            if self.layout.shows(Tab::Map) && self.painting.has_brush(game) {
                let response = response.on_hover_cursor(CursorIcon::Crosshair);
                let picture = response.hover_pos().map_or(picture, |at| picture.under(game, to_pixels(at, scale)));
                self.painting.paint(under, &response, game, picture.view(1.0), &mut self.actions);
            } else {
                self.follow_pointer(&response, session, picture);
            }
            self.act(session);
            self.draw_over_game(ui, under, session, placement, around);
        }

        let mut top = area.min + vec2(MARGIN, MARGIN);
        let progress = session.describe_progress().map(|text| (text + ", Esc stays here", ACCENT));
        let notices = around.notices.lines().map(|line| (line.text.clone(), line.color));
        for (text, ink) in progress.into_iter().chain(notices) {
            top.y = label(ui, &text, (Align2::LEFT_TOP, top), ink, area).max.y + 2.0;
        }
        placement
    }

    /// A click selects an entity, and a drag moves it.
    fn follow_pointer(&mut self, response: &Response, session: &mut Session, picture: Picture) {
        let Some(game) = session.game() else { return };
        let scale = response.ctx.pixels_per_point();
        let at = response.interact_pointer_pos().map(|at| to_pixels(at, scale));
        if let Some(at) = at.filter(|_| response.clicked()) {
            self.actions.push(Action::Select(pick(game, picture, at).map(|entity| entity.handle.id())));
        }
        if response.drag_started_by(PointerButton::Primary)
            && let Some(grip) = response.ctx.input(|input| input.pointer.press_origin()).map(|at| to_pixels(at, scale))
            && let Some(entity) = pick(game, picture, grip)
        {
            let world = game.world();
            let zoom = picture.under(game, grip).view(world.get(entity, Field::Parallax)).zoom;
            let from = world.table(entity).position(entity.row);
            self.selected = Some(entity.handle.id());
            self.viewport.placing = Some(Placing { entity: entity.handle.id(), from, grip, zoom, shown: None });
        }

        let Some(placing) = &mut self.viewport.placing else { return };
        let to = at.map(|at| placing.from + (at - placing.grip) * (1.0 / placing.zoom));
        let tool = to.map(|to| Tool::Place { entity: placing.entity, x: to.x.round(), y: to.y.round() });
        let tool = tool.or(placing.shown.clone());
        let is_held = response.dragged_by(PointerButton::Primary);
        if is_held && tool == placing.shown {
            return;
        }
        if placing.shown.take().is_some_and(|shown| session.waiting_tools().last() == Some(&shown)) {
            session.take_back_tool();
        }
        match tool {
            Some(tool) if is_held => {
                session.preview_tool(tool.clone());
                placing.shown = Some(tool);
            }
            _ => {
                self.viewport.placing = None;
                self.actions.0.extend(tool.map(Action::Use));
            }
        }
    }

    fn draw_over_game(
        &mut self,
        ui: &egui::Ui,
        under: &mut Ui,
        session: &mut Session,
        placement: Placement,
        around: &Surroundings,
    ) {
        // Only a moment that has been played has inputs to look ahead with.
        let has_trails = self.time.is_frozen || self.time.is_looping();
        let trails = &mut self.viewport.trails;
        if has_trails {
            let start = Start::new(session, self.time.looped_ticks(), self.followed.rewrites, self.selected);
            trails.update(session, start, around.stopwatch);
        }
        let Some(game) = session.game() else { return };
        let picture = self.viewport.free_look.picture(game, placement.view, around.blend);
        overlay::outlines(under, game, picture);
        let screen = std::mem::replace(&mut under.canvas.clip, picture.area());
        self.viewport.free_look.draw_camera(under, game, picture);
        if let Some(verdict) = has_trails.then(|| trails.draw(under, picture.view(1.0), game.tick())).flatten() {
            let room = ui.max_rect();
            let above = verdict.above.map(|at| (Align2::CENTER_BOTTOM, to_points(at, ui.pixels_per_point())));
            let corner = (Align2::LEFT_BOTTOM, room.left_bottom() + vec2(MARGIN, -MARGIN));
            label(ui, &verdict.text, above.unwrap_or(corner), verdict.ink, room);
        }
        if let Some(selected) = self.selected.and_then(|id| game.entity_with_id(id)) {
            for picture in picture.by_camera(game) {
                under.canvas.clip = picture.viewport();
                overlay::selection(under, game, picture, selected.handle);
            }
        }
        under.canvas.clip = screen;
        cover_margins(under, picture.area(), placement.room);
    }
}
