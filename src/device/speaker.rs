//! The audio device. Without one, the mixer is simply never heard.

use super::Mixer;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The default has no device and no thread.
#[derive(Default)]
pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Hears from the thread that opens the device if there is none.
    failed: Option<Receiver<()>>,
}

/// All but the silent stand-in. ALSA fills the terminal with complaints where there is no sound card.
fn backends() -> Vec<Backend> {
    let mut all = vec![Backend::Wasapi, Backend::DSound, Backend::CoreAudio, Backend::Sndio, Backend::PulseAudio];
    if std::path::Path::new("/dev/snd").exists() {
        all.push(Backend::Alsa);
    }
    all
}

impl Speaker {
    /// Opening a device can take longer than the rest of the launch, so it is done aside.
    pub fn open() -> Self {
        let mixer = Arc::<Mutex<Mixer>>::default();
        let (failure, failed) = channel();
        let shared = mixer.clone();
        std::thread::spawn(move || {
            let render = move |_, out: &mut [f32]| shared.lock().unwrap_or_else(PoisonError::into_inner).render(out);
            let context = ContextBuilder::new().preferred_backends(backends()).build();
            let device = context.and_then(|context| {
                DeviceBuilder::playback()
                    .f32()
                    .playback_channels(2)
                    .sample_rate(SampleRate::Sr44100)
                    .context(&context)
                    .with_callback(render)
            });
            match device.and_then(|mut device| device.device_start().map(|()| device)) {
                Ok(_playing) => loop {
                    std::thread::park();
                },
                Err(_) => _ = failure.send(()),
            }
        });
        Self { mixer, failed: Some(failed) }
    }

    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// True once, if there turns out to be no device.
    pub fn has_failed(&self) -> bool {
        self.failed.as_ref().is_some_and(|failed| failed.try_recv().is_ok())
    }
}
