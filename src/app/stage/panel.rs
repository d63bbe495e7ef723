//! Sends the game's picture to an LED panel.

use super::{Moment, Stage};
use std::time::Duration;

/// WLED goes back to its own effects if it hears nothing, so a still picture is sent again after this long.
const PANEL_REFRESH: Duration = Duration::from_millis(500);
/// What the panel shows, and for how long it has.
#[derive(Default)]
pub struct OnPanel {
    moment: Option<Moment>,
    since: Duration,
}

impl Stage {
    pub(super) fn light_panel(&mut self, elapsed: Duration) {
        let now = Some(self.moment());
        let hud = self.hud();
        let Some(panel) = &mut self.host.panel else { return };
        let shown = &mut self.followed.on_panel;
        shown.since = shown.since.saturating_add(elapsed);
        let mut announcement = None;
        if shown.moment != now || shown.since > PANEL_REFRESH {
            shown.moment = now;
            shown.since = Duration::ZERO;
            if let Some(picture) = self.session.picture(hud) {
                announcement = panel.show(picture);
            }
        }
        let trouble = panel.trouble();
        if let Some(announcement) = announcement {
            self.log(announcement.line);
            if let Some(warning) = announcement.warning {
                self.warn(&warning);
            }
        }
        if let Some(trouble) = trouble {
            self.announce(trouble);
        }
    }
}
