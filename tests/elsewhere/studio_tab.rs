//! The studio in Chromium, and the ways to work it and to watch it.
#![allow(dead_code, reason = "the benchmark uses a part")]

use crate::chromium::Chromium;
use serde_json::{Value as Json, json};
use std::path::Path;

const CTRL: u32 = 2;

pub struct StudioTab(pub Chromium);

impl StudioTab {
    /// In an empty profile.
    pub fn at(address: &str) -> Self {
        let mut studio = Self(Chromium::start());
        studio.open(address);
        studio
    }

    /// On what a laptop of 1366 x 768 leaves to a page.
    pub fn open(&mut self, address: &str) {
        let screen = json!({ "width": 1366, "height": 650, "deviceScaleFactor": 1, "mobile": false });
        self.0.call("Emulation.setDeviceMetricsOverride", screen);
        // The page asks whether to leave for as long as something is not stored.
        self.until("dispatchEvent(new Event('beforeunload', { cancelable: true }))");
        self.0.open(address);
        self.until("document.querySelector('#game')?.contentDocument?.querySelector('#cover')?.hidden");
        self.value("game.contentWindow.moonboxTestTexts = []");
    }

    #[track_caller]
    pub fn value(&mut self, code: &str) -> Json {
        self.0.outer_value(code)
    }

    #[track_caller]
    pub fn until(&mut self, code: &str) {
        self.0.until(code, |tab| tab.outer_value(&format!("Boolean({code})")) == true);
    }

    #[track_caller]
    pub fn until_shown(&mut self, selector: &str, words: &str) {
        self.until(&format!("document.querySelector({})?.innerText.includes({})", json!(selector), json!(words)));
    }

    /// Any time since the page was opened.
    #[track_caller]
    pub fn until_printed(&mut self, words: &str) -> String {
        let find = |tab: &mut Chromium| tab.console("info").into_iter().rfind(|line| line.contains(words));
        self.0.until(&format!("`{words}` was printed"), |tab| find(tab).is_some());
        find(&mut self.0).unwrap()
    }

    /// All that the editor has, which must fit on the screen.
    pub fn text(&mut self) -> String {
        let lines = self.value("[...document.querySelectorAll('.cm-line')].map(line => line.textContent).join('\\n')");
        lines.as_str().unwrap().to_owned()
    }

    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], is_held: bool) {
        let button = if is_held || kind == "mouseReleased" { "left" } else { "none" };
        let event =
            json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": u8::from(is_held), "clickCount": 1 });
        self.0.call("Input.dispatchMouseEvent", event);
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    pub fn click_at(&mut self, place: [f64; 2]) {
        self.mouse("mouseMoved", place, false);
        self.mouse("mousePressed", place, true);
        self.mouse("mouseReleased", place, false);
    }

    /// The button with the shortest text that begins so, in the dialog if there is one.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let button = format!(
            "[...(document.querySelector('dialog') ?? document).querySelectorAll('button, summary')]
               .filter(it => it.checkVisibility() && it.textContent.startsWith({}))
               .sort((a, b) => a.textContent.length - b.textContent.length)[0]",
            json!(label)
        );
        self.until(&button);
        let middle = self.value(&format!(
            "{{ const it = {button}; it.scrollIntoView({{ block: 'nearest' }}); const area = it.getBoundingClientRect();
               [area.x + area.width / 2, area.y + area.height / 2] }}"
        ));
        self.click_at(serde_json::from_value(middle).unwrap());
    }

    /// Where on the page the game's frame shows a text that begins so.
    #[track_caller]
    pub fn in_game(&mut self, text: &str) -> [f64; 2] {
        let found = format!("game.contentWindow.moonboxTestTexts.find(([text]) => text.startsWith({}))", json!(text));
        self.until(&found);
        let middle = self.value(&format!(
            "{{ const [left, top, right, bottom] = {found}[1]; const frame = game.getBoundingClientRect();
               [frame.x + (left + right) / 2, frame.y + (top + bottom) / 2] }}"
        ));
        serde_json::from_value(middle).unwrap()
    }

    #[track_caller]
    pub fn click_in_game(&mut self, text: &str) {
        let place = self.in_game(text);
        self.click_at(place);
    }

    /// A named key or a letter, with `^` before it for Ctrl.
    pub fn press(&mut self, name: &str) {
        let (modifiers, key) = name.strip_prefix('^').map_or((0, name), |key| (CTRL, key));
        let (code, number, text) = match key {
            "Enter" => (key.to_owned(), 13, "\r"),
            "Tab" => (key.to_owned(), 9, ""),
            "Escape" => (key.to_owned(), 27, ""),
            "End" => (key.to_owned(), 35, ""),
            "Home" => (key.to_owned(), 36, ""),
            "Backspace" => (key.to_owned(), 8, ""),
            letter => (format!("Key{}", letter.to_uppercase()), letter.to_uppercase().as_bytes()[0], ""),
        };
        for (kind, text) in [("keyDown", if modifiers == 0 { text } else { "" }), ("keyUp", "")] {
            let event = json!({
                "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers, "text": text,
            });
            self.0.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Key by key.
    pub fn type_in(&mut self, text: &str) {
        for character in text.chars() {
            if character == '\n' {
                self.press("Enter");
            } else {
                self.0
                    .call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": character, "text": character }));
            }
        }
    }

    /// In the place of all that the editor has.
    pub fn paste(&mut self, text: &str) {
        self.value("document.querySelector('.cm-content').focus()");
        self.press("^a");
        self.0.call("Input.insertText", json!({ "text": text }));
    }

    /// In the dialog that a button opens.
    pub fn give_name(&mut self, button: &str, name: &str) {
        self.click(button);
        self.press("^a");
        self.type_in(&format!("{name}\n"));
    }

    pub fn drop_file(&mut self, file: &Path, [x, y]: [f64; 2]) {
        let data = json!({ "items": [], "files": [file], "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.0.call("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data }));
        }
    }

    pub fn download_to(&mut self, folder: &Path) {
        self.0.call("Page.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": folder }));
    }

    /// Presses Check, and gives the verdict.
    #[track_caller]
    pub fn check(&mut self) -> String {
        self.click("Check");
        self.until("document.querySelector('#report progress') == null");
        self.value("document.querySelector('#report strong').textContent").as_str().unwrap().to_owned()
    }

    /// Into the folder that `MOONBOX_TEST_SHOTS` names, if it does.
    pub fn keep_shot(&mut self, name: &str) {
        use base64::prelude::{BASE64_STANDARD, Engine};
        if let Ok(folder) = std::env::var("MOONBOX_TEST_SHOTS") {
            let data = self.0.call("Page.captureScreenshot", json!({}))["data"].take();
            std::fs::write(format!("{folder}/{name}.png"), BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap())
                .unwrap();
        }
    }
}
