//! A sound file once it is decoded.

#[derive(Default)]
pub struct Recording {
    pub rate: u32,
    /// Left and right.
    pub frames: Vec<[i16; 2]>,
    /// Part of the file was missing or could not be decoded.
    pub is_damaged: bool,
}

impl Recording {
    /// Left and right at a position that may lie between two frames. `None` past the end.
    pub fn at(&self, position: f64) -> Option<[f64; 2]> {
        let before = self.frames.get(position as usize)?;
        let after = self.frames.get(position as usize + 1).unwrap_or(before);
        let share = position.fract();
        Some([0, 1].map(|side| f64::from(before[side]) * (1.0 - share) + f64::from(after[side]) * share))
    }

    /// Adds another recording to the end, at this one's rate.
    pub(super) fn append(&mut self, mut other: Self) {
        if other.rate != self.rate {
            other.frames = other.frames_at_rate(self.rate);
        }
        if self.frames.is_empty() {
            self.frames = other.frames;
        } else {
            self.frames.append(&mut other.frames);
        }
    }

    fn frames_at_rate(&self, rate: u32) -> Vec<[i16; 2]> {
        let mut frames = Vec::new();
        while let Some(frame) = self.at(frames.len() as f64 * f64::from(self.rate) / f64::from(rate)) {
            frames.push(frame.map(|level| level as i16));
        }
        frames
    }
}
