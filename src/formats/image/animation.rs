//! Which frame shows when.

/// Lengths are in thousandths of a tick, so that an image file's milliseconds are exact and rounding never adds up.
pub const TICK: u64 = 1000;
pub const MILLISECOND: u64 = 60;

#[derive(Clone)]
pub struct Animation {
    /// One round: each frame, with the time at which it ends.
    steps: Vec<(usize, u64)>,
    /// When the animation comes to rest on the frame that it is showing.
    end: u64,
}

impl Animation {
    /// From frames and their lengths. There must be one frame at least, and no length may be zero.
    pub fn looping(frames: impl Iterator<Item = (usize, u64)>) -> Self {
        let mut steps = Vec::new();
        let mut time = 0;
        for (frame, length) in frames {
            time += length;
            steps.push((frame, time));
        }
        Self { steps, end: u64::MAX }
    }

    /// Rests once this many steps have been shown, which is one at least and may be more than a round has.
    pub fn stopping_after(self, step_count: u64) -> Self {
        let steps_in_round = self.steps.len() as u64;
        let whole_rounds = (step_count - 1) / steps_in_round;
        let last_step = (step_count - 1) % steps_in_round;
        let (_, end_in_round) = self.steps[last_step as usize];
        let end = whole_rounds.saturating_mul(self.round_length()).saturating_add(end_in_round);
        Self { end, ..self }
    }

    /// For when each frame has been cut into `pieces`: the animation then shows the first piece of each.
    pub fn skip_pieces(&mut self, pieces: usize) {
        for (frame, _) in &mut self.steps {
            *frame *= pieces;
        }
    }

    /// The frames of one round.
    pub fn frames(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(|&(frame, _)| frame)
    }

    /// Looking just short of the middle of the tick makes each frame end on the tick nearest to its time.
    fn time_after(ticks: u32) -> u64 {
        u64::from(ticks) * TICK + (TICK / 2 - 1)
    }

    /// Whether its last frame has had all its time.
    pub fn is_done(&self, ticks: u32) -> bool {
        Self::time_after(ticks) >= self.end
    }

    pub fn frame(&self, ticks: u32) -> usize {
        let time = Self::time_after(ticks);
        let time_in_round = time.min(self.end - 1) % self.round_length();
        let step = self.steps.partition_point(|&(_, end)| end <= time_in_round);
        self.steps[step].0
    }

    fn round_length(&self) -> u64 {
        self.steps[self.steps.len() - 1].1
    }
}
