//! Sound in a browser: each frame mixes a little more, and the page queues it.

use crate::audio::mixer::Mixer;
use crate::system::page;

pub fn feed(mixer: &mut Mixer) {
    let Some(wanted @ 1..) = page::ask_for_json::<usize>("sound_wanted") else { return };
    let mut samples = vec![0.0; 2 * wanted];
    mixer.render(&mut samples);
    page::ask("sound", &Vec::from_iter(samples.into_iter().flat_map(f32::to_le_bytes)));
}
