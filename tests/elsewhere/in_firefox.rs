//! The page in a second browser.

use crate::common::screen::RUNNER_SKY;
use crate::common::{Dir, Image};
use crate::firefox::Firefox;
use crate::static_host::StaticHost;
use crate::studio::{SMALL_GAME, host_studio};
use crate::visit::export_site;

#[test]
fn the_runner_plays_and_verifies_its_replay() {
    let probe = "patch 'game' { on_draw = function(w) print(w:first('dino').pose, w.over) end }";
    let dir = Dir::with(&[("probe.lua", probe)]);
    export_site(&dir, "runner --mod probe.lua");
    let native = dir.sim("runner --mod probe.lua --press jump@250-270 --record site/run.replay");
    let host = StaticHost::of(dir.path("site"));
    let mut tab = Firefox::start();

    tab.open(&host.address("index.html"));
    tab.value("window.printed = '', window.console.info = (line) => { window.printed += line }, 0");
    tab.until("window.printed != ''");
    tab.press(" ");
    tab.until("window.printed.includes('jumping')");
    tab.until("window.printed.includes('true')");
    tab.write_shot(&dir, "shot.png");
    assert!(Image::open(&dir.path("shot.png")).points_of(RUNNER_SKY).len() > 100_000);

    tab.open(&host.address("index.html?verify=run.replay"));
    tab.until("!document.querySelector('#notice').hidden");
    let verified = tab.value("JSON.parse(document.querySelector('#message').textContent)");
    assert_eq!([&verified["hash"], &verified["ticks"]], [&native["hash"], &native["ticks"]]);
    assert!(verified["differs_at"].is_null());
}

#[test]
fn the_studio_takes_what_is_typed_and_checks_it() {
    let dir = Dir::with(&[("g/game.lua", SMALL_GAME)]);
    let address = host_studio(&dir, "g");
    let mut tab = Firefox::start();
    tab.open(&address);
    tab.until("document.querySelector('#game').contentDocument?.querySelector('#cover')?.hidden === true");
    tab.value("document.querySelector('.cm-content').focus()");
    "slip ".chars().for_each(|letter| tab.press(&letter.to_string()));
    tab.until("document.querySelector('#problems').innerText.includes('confetti.lua:')");
    tab.open(&address);
    tab.until("document.querySelector('.cm-line')?.innerText.startsWith('slip --') === true");

    const DELETE: &str = "\u{e017}";
    (0..5).for_each(|_| tab.press(DELETE));
    tab.value("document.querySelector('#check').click()");
    tab.until("document.querySelector('#report').innerText.includes('survivable')");
    if let Ok(folder) = std::env::var("MOONBOX_TEST_SHOTS") {
        tab.write_shot(&dir, &format!("{folder}/studio-in-firefox.png"));
    }
}
