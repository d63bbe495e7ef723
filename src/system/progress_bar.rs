//! Shows in the terminal how far a long job is. A browser has no terminal.

pub struct ProgressBar {
    #[cfg(not(target_arch = "wasm32"))]
    bar: indicatif::ProgressBar,
}

#[cfg(not(target_arch = "wasm32"))]
impl ProgressBar {
    pub fn start(title: &str, steps: usize) -> Self {
        Self::with_template(title, steps, "{msg:24} {bar:30} {pos}/{len} {elapsed}")
    }

    /// For a job whose length is not known.
    fn open_ended(title: &str) -> Self {
        Self::with_template(title, 0, "{msg:24} {spinner} {elapsed}")
    }

    fn with_template(title: &str, steps: usize, template: &str) -> Self {
        let style = indicatif::ProgressStyle::with_template(template).expect("the template is valid");
        let bar = indicatif::ProgressBar::new(steps as u64).with_style(style).with_message(title.to_owned());
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        Self { bar }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
    }
}

#[cfg(target_arch = "wasm32")]
impl ProgressBar {
    pub fn start(_title: &str, _steps: usize) -> Self {
        Self {}
    }

    fn open_ended(_title: &str) -> Self {
        Self {}
    }

    pub fn advance(&self) {}

    pub fn finish(self) {}
}

impl ProgressBar {
    /// Shows that a job is going on, and for how long it has.
    pub fn during<T>(title: &str, job: impl FnOnce() -> T) -> T {
        let bar = Self::open_ended(title);
        let result = job();
        bar.finish();
        result
    }
}
