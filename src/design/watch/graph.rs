//! Draws the changes of one expression over the ticks of a run. Its cost does not depend on the zoom.

use crate::design::gui::color;
use crate::fault::shorten;
use crate::runtime::{Change, Watched};
use crate::screens::ui::{ACCENT, DIM, GOOD, RAISED};
use crate::values::Shown;
use egui::{Align2, Painter, Rangef, Rect, Response, Sense, Stroke, TextStyle, pos2, vec2};

const HEIGHT: f32 = 56.0;
const LOW_HEIGHT: f32 = 22.0;
const PADDING: f32 = 5.0;
const FEWEST_TICKS: f64 = 20.0;

/// The ticks that all graphs show, unless that is the whole run.
#[derive(Default)]
pub struct Zoom(Option<[f64; 2]>);

impl Zoom {
    /// Follows the wheel, and gives the first tick and the end of the last.
    fn operate(&mut self, response: &Response, ticks: f64) -> [f64; 2] {
        let [first, end] = self.0.unwrap_or([0.0, ticks]);
        let factor = f64::from(response.ctx.input(|input| input.zoom_delta()));
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let share = f64::from((pointer.x - response.rect.left()) / response.rect.width());
            let length = ((end - first) / factor).max(FEWEST_TICKS).min(ticks);
            let first = (first + (end - first - length) * share).clamp(0.0, ticks - length);
            self.0 = (length < ticks).then_some([first, first + length]);
        }
        self.0.take_if(|[first, _]| *first >= ticks);
        self.0.unwrap_or([0.0, ticks])
    }
}

/// A value, and the points between which it holds.
struct Stretch<'a> {
    columns: Rangef,
    value: &'a Shown,
}

/// Many changes in one column of pixels are one upright line.
fn draw_numbers<'a>(painter: &Painter, area: Rect, stretches: impl Iterator<Item = Stretch<'a>> + Clone) {
    let numbers = stretches.filter_map(|stretch| Some((stretch.columns, stretch.value.number()?)));
    let (least, most) =
        numbers.clone().fold((f64::MAX, f64::MIN), |(least, most), (_, it)| (least.min(it), most.max(it)));
    let share = |number: f64| if most > least { (number - least) / (most - least) } else { 0.5 };
    let y_of = |number| area.bottom() - PADDING - (area.height() - 2.0 * PADDING) * share(number) as f32;
    let fill = |columns: Rangef, rows: Rangef| {
        painter.rect_filled(Rect::from_x_y_ranges(columns, rows).expand(0.7), 0.0, color(GOOD));
    };
    let mut upright: Option<(f32, Rangef)> = None;
    for (columns, number) in numbers {
        let y = y_of(number);
        let (x, rows) = upright.filter(|&(x, _)| columns.min - x <= 1.0).unwrap_or((columns.min, Rangef::point(y)));
        let rows = Rangef::new(rows.min.min(y), rows.max.max(y));
        upright = Some((x, rows));
        if columns.max - x >= 1.0 {
            fill(Rangef::point(x), rows);
            fill(Rangef::new(x, columns.max), Rangef::point(y));
            upright = Some((columns.max, Rangef::point(y)));
        }
    }
    if let Some((x, rows)) = upright {
        fill(Rangef::point(x), rows);
    }
    if area.height() >= HEIGHT && most > least {
        let font = TextStyle::Small.resolve(&painter.ctx().global_style());
        for (number, anchor) in [(most, Align2::LEFT_TOP), (least, Align2::LEFT_BOTTOM)] {
            let text = ((number * 1000.0).round() / 1000.0).to_string();
            painter.text(anchor.pos_in_rect(&area.shrink(2.0)), anchor, text, font.clone(), color(DIM));
        }
    }
}

/// Values that have no height are written where there is room.
fn draw_words<'a>(painter: &Painter, area: Rect, stretches: impl Iterator<Item = Stretch<'a>>) {
    let font = TextStyle::Monospace.resolve(&painter.ctx().global_style());
    let mut drawn_until = f32::MIN;
    for Stretch { columns, value } in stretches.filter(|stretch| stretch.value.is_true()) {
        if columns.max - drawn_until < 2.0 {
            continue;
        }
        drawn_until = columns.max;
        let block = Rect::from_x_y_ranges(columns.min..=(columns.max - 1.0).max(columns.min + 1.0), area.y_range());
        let is_a_flag = matches!(value, Shown::Bool(_));
        painter.rect_filled(block.shrink2(vec2(0.0, 2.0)), 0.0, color(if is_a_flag { GOOD } else { RAISED }));
        if block.width() > 4.0 * PADDING && !is_a_flag {
            let at = pos2(block.left() + 3.0, block.center().y);
            painter.with_clip_rect(block).text(at, Align2::LEFT_CENTER, value, font.clone(), color(GOOD));
        }
    }
}

/// Gives the tick that the pointer asks for.
pub fn show(ui: &mut egui::Ui, watched: &Watched, now: u32, last_tick: u32, zoom: &mut Zoom) -> Option<u32> {
    let changes = &watched.changes;
    let has_numbers = changes.iter().any(|change| matches!(change.value, Some(Shown::Int(_) | Shown::Float(_))));
    let size = vec2(ui.available_width(), if has_numbers { HEIGHT } else { LOW_HEIGHT });
    let (area, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    if !ui.is_rect_visible(area) {
        return None;
    }
    let [first, end] = zoom.operate(&response, f64::from(last_tick) + 1.0);
    let x_of = |tick: f64| area.left() + area.width() * ((tick - first) / (end - first)).clamp(0.0, 1.0) as f32;
    let tick_at =
        |x: f32| ((first + (end - first) * f64::from((x - area.left()) / area.width())) as u32).min(last_tick);
    let change_at = |tick: u32| changes.partition_point(|change| change.tick <= tick).checked_sub(1);

    let shown = change_at(first as u32).unwrap_or(0)..change_at(end as u32).map_or(0, |last| last + 1);
    let stretches = shown.filter_map(|index| {
        let until = changes.get(index + 1).map_or(watched.known_until(), |next| next.tick);
        let columns = Rangef::new(x_of(changes[index].tick.into()), x_of(until.into()));
        Some(Stretch { columns, value: changes[index].value.as_ref()? })
    });
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
    if has_numbers {
        draw_numbers(&painter, area, stretches);
    } else {
        draw_words(&painter, area, stretches);
    }
    painter.vline(x_of(f64::from(now) + 0.5), area.y_range(), Stroke::new(1.5, color(ACCENT)));

    let clicked = response.interact_pointer_pos().map(|pointer| tick_at(pointer.x));
    if let Some(tick) =
        response.hover_pos().map(|pointer| tick_at(pointer.x)).filter(|&tick| tick < watched.known_until())
        && let Some(Change { value: Some(value), .. }) = change_at(tick).map(|index| &changes[index])
    {
        response.on_hover_text_at_pointer(format!("tick {tick}: {}", shorten(&value.to_string(), 200)));
    }
    clicked
}
