//! Sound through DirectSound. maudio does not compile with the GNU tools for Windows.

use tinyaudio::{OutputDeviceParameters, run_output_device};

/// About 23 ms. A shorter buffer crackles.
const SAMPLES_AT_A_TIME: usize = 1024;

/// Plays for as long as the result is kept.
pub fn start(render: impl FnMut(&mut [f32]) + Send + 'static) -> Option<impl Sized> {
    let format =
        OutputDeviceParameters { sample_rate: 44_100, channels_count: 2, channel_sample_count: SAMPLES_AT_A_TIME };
    run_output_device(format, render).ok()
}
