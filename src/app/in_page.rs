//! What the web player does to an application between two frames.

use super::App;
use crate::device::TouchControls;
use crate::fault::Fault;
use crate::pack::Packs;

impl App {
    /// Takes up other packs as it would a save. Says whether they are the ones that run now.
    pub(crate) fn take_up(&mut self, packs: Packs, changed: Vec<String>) -> bool {
        let version = self.stage.session.version();
        self.stage.session.take_up(packs, changed);
        self.stage.session.version() != version
    }

    pub(crate) fn warn(&mut self, fault: &Fault) {
        self.stage.warn(fault);
    }

    pub(crate) fn store_now(&mut self) {
        self.stage.store_now();
    }

    pub(crate) fn touch_controls(&self) -> TouchControls {
        self.stage.controls.for_touch(self.stage.config.allowed().rewind)
    }
}
