//! Each bundled game by touch alone. `MOONBOX_TEST_SHOTS` names a folder for the screenshots.

use crate::common::Dir;
use crate::common::screen::{GOOD, TEXT};
use crate::visit::Visit;
use serde_json::json;

const SCREENS: [[u32; 2]; 2] = [[360, 640], [844, 390]];
/// In CSS pixels.
const SMALLEST_TARGET: usize = 44;

/// Nothing hurts until the action has been pressed twice, and the next hit is then the last.
const PROBE: &str = "local presses, is_mortal, is_playing = 0, false, false
patch 'game' {
  on_tick = function(w)
    local hero = w:first('player')
    is_playing = w.scene ~= 'title'
    if is_playing and w:pressed('ACTION') then presses = presses + 1 end
    if presses < 2 then
      SAFE
    elseif not is_mortal then
      is_mortal = true
      MORTAL
    end
  end,
  on_draw = function(w)
    print(('%d presses, over %s, playing %s, at %d'):format(presses, w.over, is_playing, w.tick))
  end,
}";

const FAULTS_OF_THE_CONTROLS: &str = "{
  const room = document.querySelector('.room').getBoundingClientRect();
  const faults = [];
  for (const control of touch.querySelectorAll('.control, .arm')) {
    const it = control.getBoundingClientRect();
    const covers = it.left < room.right && it.right > room.left && it.top < room.bottom && it.bottom > room.top;
    const is_outside = it.left < 0 || it.top < 0 || it.right > innerWidth || it.bottom > innerHeight;
    if (Math.min(it.width, it.height) < 44 || covers || is_outside) faults.push(control.textContent);
  }
  faults }";

struct Phone {
    visit: Visit,
    name: String,
}

impl Phone {
    fn tap_control(&mut self, label: &str) {
        let middle = self.visit.middle_of(".control, .arm", label);
        self.visit.tap(middle);
    }

    fn tap_text(&mut self, text: &str) {
        let middle = self.visit.middle_of_text(text, TEXT);
        self.visit.tap(middle);
    }

    fn tap_picture(&mut self) {
        let middle = self.visit.middle_of(".room", "");
        self.visit.tap(middle);
    }

    fn keep_shot(&mut self, moment: &str) {
        if let Ok(folder) = std::env::var("MOONBOX_TEST_SHOTS") {
            self.visit.shot();
            std::fs::copy(self.visit.dir.path("shot.png"), format!("{folder}/{}-{moment}.png", self.name)).unwrap();
        }
    }

    fn is_running(&mut self) -> bool {
        self.visit.soon_printed() != self.visit.soon_printed()
    }

    fn pause_and_turn_the_volume_down(&mut self, to: &str) {
        self.tap_control("Menu");
        assert!(!self.is_running());
        let rows = ["Volume", "Full screen"].map(|text| self.visit.find_text(text, TEXT));
        assert!(rows[1].min.y - rows[0].min.y >= SMALLEST_TARGET && rows[0].width() >= 60, "{rows:?}");
        self.keep_shot("3-menu");
        let [x, y] = self.visit.middle_of_text(if to == "60%" { "70%" } else { "60%" }, TEXT);
        self.visit.tap([x - 58.0, y]);
        self.visit.find_text(to, TEXT);
        self.tap_text("Resume");
        assert!(self.is_running());
    }
}

/// `control` is the label of `action`. A game that cannot be lost has no `mortal`.
fn play(game: &str, [action, control]: [&str; 2], safe: &str, mortal: &str) {
    let probe = PROBE.replace("ACTION", action).replace("SAFE", safe).replace("MORTAL", mortal);
    let visit = Visit::not_yet_open(Dir::with(&[("probe.lua", &probe)]), &format!("{game} --mod probe.lua"), "");
    let mut phone = Phone { visit, name: String::new() };
    for ([width, height], volume) in SCREENS.into_iter().zip(["60%", "50%"]) {
        phone.name = format!("{game}-{width}");
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        phone.visit.tab.call("Emulation.setDeviceMetricsOverride", screen);
        phone.visit.tab.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 }));
        phone.visit.open(&phone.visit.game_host.address("index.html"));
        phone.visit.frames_pass(5);
        assert_eq!(phone.visit.tab.value(FAULTS_OF_THE_CONTROLS), json!([]), "{}", phone.name);
        phone.keep_shot("1-start");

        if mortal.is_empty() {
            phone.tap_control("choose");
            // A scene stands still while it fades in.
            phone.visit.until_printed("playing true");
        }
        phone.tap_control(control);
        phone.visit.until_printed("1 presses");
        phone.visit.frames_pass(40);
        phone.keep_shot("2-play");
        phone.pause_and_turn_the_volume_down(volume);

        if mortal.is_empty() {
            phone.tap_control("Menu");
            phone.tap_text("Restart");
            phone.visit.frames_pass(40);
            phone.keep_shot("4-over");
            phone.tap_text("End it and restart");
        } else {
            phone.tap_control(control);
            phone.visit.until_printed("over true");
            phone.visit.find_text("Tap to play again", GOOD);
            phone.visit.frames_pass(60);
            phone.keep_shot("4-over");
            phone.tap_picture();
        }
        assert!(phone.visit.soon_printed().contains("over false") && phone.is_running());
        assert_eq!(phone.visit.tab.console("error"), [""; 0]);
    }
}

#[test]
fn runner() {
    play(
        "runner",
        ["duck", "duck"],
        "for it in w:each('obstacle') do it:remove() end",
        "w:spawn('cactus_large', { x = 200 })",
    );
}

#[test]
fn shooter() {
    play(
        "shooter",
        ["fire", "fire"],
        "hero.lives = 3",
        "hero.lives, hero.safe = 1, 0 w:spawn('bolt', { x = hero.x, y = 40, vy = 1 })",
    );
}

#[test]
fn storm() {
    play("storm", ["slow", "slow"], "hero.lives = 5", "hero.lives, hero.safe = 1, 0 hero:teleport(320, 152)");
}

#[test]
fn breakout() {
    play("breakout", ["serve", "serve"], "w.lives = 3", "w.lives = 1 w:spawn('ball', { x = 20, y = 150, vy = 3 })");
}

#[test]
fn swarm() {
    play("swarm", ["fire", "fire"], "hero.safe_until = hero.age + 9", "hero.lives = 1");
}

#[test]
fn cavern() {
    play("cavern", ["jump", "jump"], "", "");
}

#[test]
fn ember() {
    play("ember", ["use", "swing"], "", "");
}
