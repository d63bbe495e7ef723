//! Shows how far a long job is, in the terminal or on the page.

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
    pub fn start(title: &str, steps: usize) -> Self {
        super::page::tell(&format!("progress_begins {steps}"), title);
        Self {}
    }

    fn open_ended(title: &str) -> Self {
        Self::start(title, 0)
    }

    pub fn advance(&self) {
        super::page::tell("progress_advances", "");
    }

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
