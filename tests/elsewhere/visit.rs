//! A web export in a frame of another origin's page, as on itch.io, and the ways to work it and to watch it.

use crate::chromium::Chromium;
use crate::common::screen::{Area, Rgb};
use crate::common::{Dir, Image};
use crate::static_host::{StaticHost, unzip};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

/// The frame lies at the top left of a page that is long enough to scroll.
pub const FRAME: [f64; 2] = [600.0, 300.0];
pub const OUTSIDE: [f64; 2] = [700.0, 350.0];

pub struct Visit {
    pub tab: Chromium,
    pub dir: Dir,
    pub game_host: StaticHost,
    pub outer_host: StaticHost,
}

/// Exports into `site` in the folder.
pub fn export_site(dir: &Dir, packs: &str) {
    let ran = dir.run(&format!("export {packs} --for web --out zips")).succeeded();
    let zip = ran.out.split(' ').nth(1).unwrap();
    unzip(&dir.path(zip), &dir.path("site"));
}

impl Visit {
    /// `script` runs in each page before its own.
    pub fn prepared(dir: Dir, packs: &str, script: &str) -> Self {
        let mut visit = Self::not_yet_open(dir, packs, script);
        visit.load();
        visit
    }

    pub fn not_yet_open(dir: Dir, packs: &str, script: &str) -> Self {
        export_site(&dir, packs);
        let game_host = StaticHost::of(dir.path("site"));
        let [width, height] = FRAME;
        let page = format!(
            "<link rel=icon href=data:,><body style='margin:0;height:3000px'>\
             <iframe src='{}' width={width} height={height} style='border:0' \
             allow='autoplay; fullscreen; gamepad'></iframe><input id=after>",
            game_host.address("index.html")
        );
        dir.write("outer/index.html", page);
        let outer_host = StaticHost::of(dir.path("outer"));
        let mut visit = Self { tab: Chromium::start(), dir, game_host, outer_host };
        let screen = json!({ "width": 800, "height": 400, "deviceScaleFactor": 1, "mobile": false });
        visit.tab.call("Emulation.setDeviceMetricsOverride", screen);
        visit.tab.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script }));
        visit
    }

    pub fn of(dir: Dir, packs: &str) -> Self {
        Self::prepared(dir, packs, "")
    }

    /// A game of one file, which must print something as it draws.
    pub fn of_script(game: &str) -> Self {
        Self::of(Dir::with(&[("g.lua", game)]), "g.lua")
    }

    pub fn open(&mut self, address: &str) {
        self.tab.open(address);
        self.tab.until("a frame was drawn", |tab| !tab.console("info").is_empty());
    }

    /// Opens the outer page, and gives the game the keyboard.
    pub fn load(&mut self) {
        self.open(&self.outer_host.address("index.html"));
        self.click([300.0, 150.0]);
        self.soon_printed();
    }

    /// Waits for the game to print a line from now on.
    #[track_caller]
    pub fn until_printed(&mut self, words: &str) -> String {
        let earlier = self.tab.console("info").len();
        self.until_printed_after(earlier, words)
    }

    /// Does something, and waits for the game to print a line after the start of that.
    #[track_caller]
    pub fn prints_after(&mut self, words: &str, act: impl FnOnce(&mut Self)) -> String {
        let earlier = self.tab.console("info").len();
        act(self);
        self.until_printed_after(earlier, words)
    }

    #[track_caller]
    fn until_printed_after(&mut self, earlier: usize, words: &str) -> String {
        let find = |tab: &mut Chromium| tab.console("info").into_iter().skip(earlier).find(|line| line.contains(words));
        self.tab.until(&format!("`{words}` was printed"), |tab| find(tab).is_some());
        find(&mut self.tab).unwrap()
    }

    /// What the game prints some frames from now.
    pub fn soon_printed(&mut self) -> String {
        self.frames_pass(10);
        self.tab.console("info").pop().unwrap()
    }

    pub fn frames_pass(&mut self, count: usize) {
        let wanted = self.tab.console("info").len() + count;
        self.tab.until("frames went by", |tab| tab.console("info").len() >= wanted);
    }

    /// `code` is a keyboard event's, such as `Space`.
    pub fn key(&mut self, code: &str, is_down: bool) {
        let (key, number) = match code {
            "Space" => (" ", 32),
            "Tab" => (code, 9),
            "ArrowDown" => (code, 40),
            _ => (code, 0),
        };
        let kind = if is_down { "keyDown" } else { "keyUp" };
        let event = json!({ "type": kind, "code": code, "key": key, "windowsVirtualKeyCode": number });
        self.tab.call("Input.dispatchKeyEvent", event);
    }

    pub fn press(&mut self, code: &str) {
        self.key(code, true);
        self.key(code, false);
    }

    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2]) {
        let buttons = i32::from(kind != "mouseReleased");
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": 1 });
        self.tab.call("Input.dispatchMouseEvent", event);
    }

    pub fn click(&mut self, at: [f64; 2]) {
        self.mouse("mousePressed", at);
        self.mouse("mouseReleased", at);
    }

    /// Lifts every finger if there are no `points`.
    pub fn touch(&mut self, points: &[[f64; 2]]) {
        let kind = if points.is_empty() { "touchEnd" } else { "touchStart" };
        let points: Vec<Json> = (0..).zip(points).map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y })).collect();
        self.tab.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }

    pub fn slide(&mut self, [x, y]: [f64; 2]) {
        let event = json!({ "type": "touchMove", "touchPoints": [{ "id": 0, "x": x, "y": y }] });
        self.tab.call("Input.dispatchTouchEvent", event);
    }

    pub fn tap(&mut self, at: [f64; 2]) {
        self.touch(&[at]);
        self.frames_pass(3);
        self.touch(&[]);
        self.frames_pass(3);
    }

    /// Waits for a text to be on the canvas, and says where.
    #[track_caller]
    pub fn find_text(&mut self, text: &str, color: Rgb) -> Area {
        let lettering = Image::lettering(text);
        let mut found = None;
        crate::common::eventually(&format!("`{text}` was shown"), || {
            found = self.shot().find(&lettering, color);
            found.is_some()
        });
        found.unwrap()
    }

    #[track_caller]
    pub fn middle_of_text(&mut self, text: &str, color: Rgb) -> [f64; 2] {
        let middle = self.find_text(text, color).center();
        [middle.x as f64, middle.y as f64]
    }

    /// Drags a file of the folder onto the game.
    pub fn drop_file(&mut self, name: &str) {
        let data = json!({ "items": [], "files": [self.dir.path(name)], "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.tab.call("Input.dispatchDragEvent", json!({ "type": kind, "x": 100, "y": 100, "data": data }));
        }
    }

    /// The middle of the first element that has this selector and this text.
    pub fn middle_of(&mut self, selector: &str, text: &str) -> [f64; 2] {
        let code = format!(
            "{{ const found = [...document.querySelectorAll('{selector}')].find(it => it.textContent == '{text}');
               const area = found.getBoundingClientRect();
               [area.x + area.width / 2, area.y + area.height / 2] }}"
        );
        serde_json::from_value(self.tab.value(&code)).unwrap()
    }

    pub fn shot(&mut self) -> Image {
        let data = self.tab.call("Page.captureScreenshot", json!({}))["data"].take();
        self.dir.write("shot.png", BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap());
        Image::open(&self.dir.path("shot.png"))
    }

    /// How far the page around the frame has scrolled.
    pub fn scrolled(&mut self) -> Json {
        self.tab.call("Page.getLayoutMetrics", json!({}))["cssLayoutViewport"]["pageY"].take()
    }
}
