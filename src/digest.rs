//! The hash of worlds and packs. Replays store it, so unlike a library's it must never change.

#[derive(Clone, Copy)]
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0x6d6f_6f6e_626f_7831)
    }
}

impl Digest {
    #[inline]
    pub fn word(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product as u64 ^ (product >> 64) as u64).wrapping_add(self.0.rotate_left(23));
    }

    #[inline]
    pub fn number(&mut self, number: f64) {
        self.word(number.to_bits());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u64);
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.word(u64::from_le_bytes(word));
        }
    }

    /// The hash of `bytes`, carrying on from an earlier hash.
    pub fn of(earlier: u64, bytes: &[u8]) -> u64 {
        let mut digest = Self::default();
        digest.word(earlier);
        digest.bytes(bytes);
        digest.finish()
    }

    pub fn finish(mut self) -> u64 {
        self.word(0);
        self.0
    }
}
