//! A view that the wheel zooms and a drag pans.

use crate::collision::{Aabb, Vec2};
use crate::screens::{Ui, View};

const ZOOM_FOR_A_NOTCH: f64 = 1.25;
const MOST_ZOOM: f64 = 128.0;

#[derive(Default)]
pub struct PanZoom {
    /// `None` while the usual view is shown.
    chosen: Option<View>,
    /// The notches that keys and buttons have asked for since the last frame.
    notches: f64,
    /// Where the pointer was in the last frame, while it pans.
    grip: Option<Vec2>,
}

impl PanZoom {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn chosen(&self) -> Option<View> {
        self.chosen
    }

    pub fn zoom_by(&mut self, notches: f64) {
        self.notches += notches;
    }

    /// The view follows the pointer until its buttons come up.
    pub fn grab(&mut self, at: Vec2) {
        self.grip = Some(at);
    }

    /// Follows the wheel and the pointer, and gives the view of this frame.
    pub fn operate(&mut self, ui: &mut Ui, usual: View, least_zoom: f64, room: Aabb) -> View {
        let pointer = ui.pointer;
        let asked = std::mem::take(&mut self.notches);
        for (notches, center) in [(asked, room.center()), (ui.wheel_over(room), pointer.at)] {
            if notches != 0.0 {
                let view = self.chosen.unwrap_or(usual);
                let zoom = view.zoom * ZOOM_FOR_A_NOTCH.powf(notches);
                let zoom = zoom.min(MOST_ZOOM.max(usual.zoom)).max(least_zoom);
                self.chosen = Some(View { origin: center - view.to_world(center) * zoom, zoom });
            }
        }

        if let Some(from) = self.grip.filter(|&from| from != pointer.at) {
            let view = self.chosen.unwrap_or(usual);
            self.chosen = Some(View { origin: view.origin + (pointer.at - from), ..view });
        }
        let pans = pointer.is_other_button_held || (self.grip.is_some() && pointer.held);
        self.grip = pans.then_some(pointer.at);
        self.chosen.unwrap_or(usual)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screens::{Display, Pointer};

    fn view_after(pan_zoom: &mut PanZoom, pointer: Pointer) -> View {
        let mut ui =
            Ui::new(Display { size: Vec2::new(400.0, 400.0), density: 1.0, device: Default::default() }, pointer);
        let room = ui.screen();
        pan_zoom.operate(&mut ui, View::fit(Aabb::new(0.0, 0.0, 40.0, 40.0), room), 1.0, room)
    }

    #[test]
    fn the_wheel_zooms_about_the_pointer_and_a_drag_pans() {
        let mut pan_zoom = PanZoom::default();
        let at = Vec2::new(100.0, 300.0);
        let zoomed = view_after(&mut pan_zoom, Pointer { at, wheel: 1.0, ..Pointer::default() });
        assert_eq!((zoomed.zoom, zoomed.to_screen(Vec2::new(10.0, 30.0))), (12.5, at));

        let held = Pointer { at, is_other_button_held: true, ..Pointer::default() };
        view_after(&mut pan_zoom, held);
        let panned = view_after(&mut pan_zoom, Pointer { at: at + Vec2::X * 7.0, ..held });
        assert_eq!(panned.origin, zoomed.origin + Vec2::X * 7.0);

        pan_zoom.reset();
        assert_eq!(view_after(&mut pan_zoom, Pointer::default()).zoom, 10.0);
    }
}
