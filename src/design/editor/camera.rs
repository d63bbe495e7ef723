//! Which part of the art the editor shows, and how large.

use crate::collision::{Aabb, Vec2};
use crate::screens::{Ui, View};

const ZOOM_FOR_A_NOTCH: f64 = 1.25;
const MOST_ZOOM: f64 = 128.0;
/// As a share of the zoom that shows the whole.
const LEAST_ZOOM_SHARE: f64 = 0.125;

#[derive(Default)]
pub struct Camera {
    /// `None` while the whole is fitted to the window.
    chosen: Option<View>,
    /// The notches that keys and buttons have asked for since the last frame.
    notches: f64,
    /// Where the pointer was in the last frame, while it pans.
    grip: Option<Vec2>,
}

impl Camera {
    pub fn show_whole(&mut self) {
        *self = Self::default();
    }

    pub fn zoom_by(&mut self, notches: f64) {
        self.notches += notches;
    }

    /// The view follows the pointer until its buttons come up.
    pub fn grab(&mut self, at: Vec2) {
        self.grip = Some(at);
    }

    /// Follows the wheel and the pointer, and gives the view of this frame.
    pub fn operate(&mut self, ui: &mut Ui, whole: Aabb, room: Aabb) -> View {
        let fitted = View::fit(whole, room);
        let pointer = ui.pointer;
        let asked = std::mem::take(&mut self.notches);
        for (notches, center) in [(asked, room.center()), (ui.wheel_over(room), pointer.at)] {
            if notches != 0.0 {
                let view = self.chosen.unwrap_or(fitted);
                let zoom = view.zoom * ZOOM_FOR_A_NOTCH.powf(notches);
                let zoom = zoom.min(MOST_ZOOM.max(fitted.zoom)).max(fitted.zoom * LEAST_ZOOM_SHARE);
                self.chosen = Some(View { origin: center - view.to_world(center) * zoom, zoom });
            }
        }

        if let Some(from) = self.grip.filter(|&from| from != pointer.at) {
            let view = self.chosen.unwrap_or(fitted);
            self.chosen = Some(View { origin: view.origin + (pointer.at - from), ..view });
        }
        let pans = pointer.is_other_button_held || (self.grip.is_some() && pointer.held);
        self.grip = pans.then_some(pointer.at);
        self.chosen.unwrap_or(fitted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screens::Pointer;

    fn view_after(camera: &mut Camera, pointer: Pointer) -> View {
        let mut ui = Ui::new(Vec2::new(400.0, 400.0), pointer);
        let room = ui.screen();
        camera.operate(&mut ui, Aabb::new(0.0, 0.0, 40.0, 40.0), room)
    }

    #[test]
    fn the_wheel_zooms_about_the_pointer_and_a_drag_pans() {
        let mut camera = Camera::default();
        let at = Vec2::new(100.0, 300.0);
        let zoomed = view_after(&mut camera, Pointer { at, wheel: 1.0, ..Pointer::default() });
        assert_eq!((zoomed.zoom, zoomed.to_screen(Vec2::new(10.0, 30.0))), (12.5, at));

        let held = Pointer { at, is_other_button_held: true, ..Pointer::default() };
        view_after(&mut camera, held);
        let panned = view_after(&mut camera, Pointer { at: at + Vec2::X * 7.0, ..held });
        assert_eq!(panned.origin, zoomed.origin + Vec2::X * 7.0);

        camera.show_whole();
        assert_eq!(view_after(&mut camera, Pointer::default()).zoom, 10.0);
    }
}
