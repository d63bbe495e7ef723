//! Runs a pack's tests.

use super::Game;
use crate::content::Declare;
use crate::fault::Fault;
use crate::limits::TEST_TICKS;
use crate::values::{Place, Scalar};

impl Game {
    /// Runs one test on a freshly started game.
    pub(crate) fn run_test(&mut self, index: usize, seed: u64) -> Result<(), Fault> {
        let place = Place::at(self.tests()[index].pos);
        self.drive_test(index, seed).map_err(|fault| self.script.blame(fault, &place))
    }

    fn drive_test(&mut self, index: usize, seed: u64) -> Result<(), Fault> {
        let test = &self.tests()[index];
        let scene = test
            .scene
            .as_deref()
            .map(|name| self.content.schema.find(Declare::Scene, Scalar::Text(name), &Place::at(test.pos)));
        let scene = scene.transpose()?.or(self.content.game.first_scene);
        let saved = test.saved.clone().unwrap_or_default();
        self.check_saved_names(&saved)?;
        self.saved_at_start = saved;
        self.restart_in(scene, seed)?;
        self.script.begin_test(&self.tests()[index])?;
        let mut asked = 0;
        while let Some(ticks) = self.script.resume_test()? {
            asked += ticks.max(1);
            if asked > TEST_TICKS {
                return Err(Fault::past_limit(format!("this test asks for more than {TEST_TICKS} ticks"))
                    .with_help("after game over, t:step() changes nothing".to_owned()));
            }
            for _ in 0..ticks {
                self.step_with(self.script.test_input())?;
            }
        }
        // What a test leaves behind must also be fit to copy and to draw.
        self.hash()?;
        self.try_drawing()
    }
}
