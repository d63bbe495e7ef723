//! Sound through miniaudio, which loads the system's audio at run time.

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

/// All but the silent stand-in. ALSA fills the terminal with complaints where there is no sound card.
fn backends() -> Vec<Backend> {
    let mut all = vec![Backend::CoreAudio, Backend::Sndio, Backend::PulseAudio];
    if std::path::Path::new("/dev/snd").exists() {
        all.push(Backend::Alsa);
    }
    all
}

/// Plays for as long as the result is kept.
pub fn start(mut render: impl FnMut(&mut [f32]) + Send + 'static) -> Option<impl Sized> {
    let context = ContextBuilder::new().preferred_backends(backends()).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .context(&context)
        .with_callback(move |_, out: &mut [f32]| render(out))
        .ok()?;
    device.device_start().ok()?;
    Some((device, context))
}
