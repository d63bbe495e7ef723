//! The page in a second browser.

use crate::common::screen::RUNNER_SKY;
use crate::common::{Dir, Image};
use crate::firefox::Firefox;
use crate::static_host::StaticHost;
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
    tab.value("window.printed = ''; console.info = (line) => { printed += line }; 0");
    tab.until("printed != ''");
    tab.press(" ");
    tab.until("printed.includes('jumping')");
    tab.until("printed.includes('true')");
    tab.write_shot(&dir, "shot.png");
    assert!(Image::open(&dir.path("shot.png")).points_of(RUNNER_SKY).len() > 100_000);

    tab.open(&host.address("index.html?verify=run.replay"));
    tab.until("!document.querySelector('#notice').hidden");
    let verified = tab.value("JSON.parse(document.querySelector('#message').textContent)");
    assert_eq!([&verified["hash"], &verified["ticks"]], [&native["hash"], &native["ticks"]]);
    assert!(verified["differs_at"].is_null());
}
