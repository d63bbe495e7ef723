//! The licences of Moonbox and of all that is built into it. `tools/licenses` writes them from `Cargo.lock`.

#[cfg(not(target_arch = "wasm32"))]
pub const TEXT: &str = include_str!("../LICENSES.txt");

/// A web export has the file beside its page, so every visitor need not download it.
#[cfg(target_arch = "wasm32")]
pub const TEXT: &str = "========
Moonbox (MIT) and its libraries

Their licences are in the file LICENSES.txt, beside this page.";

/// One licence text, under the names of all that it covers.
pub struct Notice {
    pub title: &'static str,
    pub text: &'static str,
}

pub fn notices() -> impl Iterator<Item = Notice> {
    let sections = TEXT.split("========").skip(1).map(str::trim);
    sections.map(|text| Notice { title: text.lines().next().unwrap_or_default(), text })
}
