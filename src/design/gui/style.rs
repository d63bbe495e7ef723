//! How the tools look, in the colours of the player's menus.

use crate::collision::{Aabb, Vec2};
use crate::fault::SourceLine;
use crate::screens::ui::{ACCENT, BAD, DIM, OPAQUE_PANEL, RAISED, TEXT};
use crate::values::Color;
use egui::{Color32, FontId, Pos2, Rect, RichText, Stroke, TextStyle, Theme};

const FIELD: Color = [12, 13, 22, 255];
const STRIPE: Color = [29, 32, 50, 255];
const HOVERED: Color = [80, 88, 130, 255];
const CHOSEN: Color = [62, 92, 176, 255];
const LINK: Color = [130, 185, 255, 255];

pub fn color([red, green, blue, alpha]: Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn to_points(pixels: Vec2, scale: f32) -> Pos2 {
    Pos2::new(pixels.x as f32 / scale, pixels.y as f32 / scale)
}

pub fn to_pixels(point: Pos2, scale: f32) -> Vec2 {
    Vec2::new((point.x * scale).into(), (point.y * scale).into())
}

pub fn to_area(points: Rect, scale: f32) -> Aabb {
    Aabb { min: to_pixels(points.min, scale), max: to_pixels(points.max, scale) }
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(color(DIM))
}

pub fn code(text: impl Into<String>, ink: Color) -> RichText {
    RichText::new(text).monospace().color(color(ink))
}

/// A place in a script, without its folders. Says whether it was clicked.
pub fn link(ui: &mut egui::Ui, place: &SourceLine) -> bool {
    let name = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
    ui.link(format!("{name}:{}", place.line)).on_hover_text(format!("Open {place} in your editor")).clicked()
}

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(13.0)),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, FontId::monospace(14.0)),
        ]
        .into();
        style.drag_value_text_style = TextStyle::Monospace;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = color(OPAQUE_PANEL);
        visuals.window_fill = color(OPAQUE_PANEL);
        visuals.extreme_bg_color = color(FIELD);
        visuals.faint_bg_color = color(STRIPE);
        visuals.weak_text_color = Some(color(DIM));
        visuals.hyperlink_color = color(LINK);
        visuals.error_fg_color = color(BAD);
        visuals.warn_fg_color = color(ACCENT);
        visuals.selection.bg_fill = color(CHOSEN);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = color(RAISED);
        widgets.noninteractive.fg_stroke.color = color(TEXT);
        widgets.inactive.fg_stroke.color = color(TEXT);
        for (state, fill) in
            [(&mut widgets.inactive, RAISED), (&mut widgets.hovered, HOVERED), (&mut widgets.active, CHOSEN)]
        {
            state.bg_fill = color(fill);
            state.weak_bg_fill = color(fill);
        }
    });
}

/// A list that scrolls, and takes all the room that is left.
pub fn scrolling(name: &str) -> egui::ScrollArea {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false)
}
