//! The audio device. Without one, the mixer is simply never heard.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_arch = "wasm32", path = "page.rs")]
mod output;

use super::mixer::Mixer;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The default has no device and no thread.
#[derive(Default)]
pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Hears from the thread that opens the device if there is none.
    failed: Option<Receiver<()>>,
}

impl Speaker {
    /// Opening a device can take longer than the rest of the launch, so it is done aside.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn open() -> Self {
        let mixer = Arc::<Mutex<Mixer>>::default();
        let (failure, failed) = channel();
        let shared = mixer.clone();
        std::thread::spawn(move || {
            let render = move |out: &mut [f32]| shared.lock().unwrap_or_else(PoisonError::into_inner).render(out);
            match output::start(render) {
                Some(_playing) => loop {
                    std::thread::park();
                },
                None => _ = failure.send(()),
            }
        });
        Self { mixer, failed: Some(failed) }
    }

    /// A page has no thread to ask for sound, so it is [fed](Self::feed).
    #[cfg(target_arch = "wasm32")]
    pub fn open() -> Self {
        Self::default()
    }

    /// Call once a frame, when the mixer has been told what to play.
    pub fn feed(&self) {
        #[cfg(target_arch = "wasm32")]
        output::feed(&mut self.mixer());
    }

    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// True once, if there turns out to be no device.
    pub fn has_failed(&self) -> bool {
        self.failed.as_ref().is_some_and(|failed| failed.try_recv().is_ok())
    }
}
