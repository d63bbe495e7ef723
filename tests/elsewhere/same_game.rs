//! A run that is recorded on Linux ends with the same hash under Wine and in Chromium.

use crate::chromium::Chromium;
use crate::common::Dir;
use crate::static_host::StaticHost;
use crate::visit::export_site;
use crate::wine::{output_of, wine};

/// `play` is what `sim` is told.
#[track_caller]
fn plays_alike(name: &str, packs: &str, play: &str) {
    let dir = Dir::new();
    dir.sim(&format!("{packs} {play} --record run.replay"));
    verifies_alike(&dir, name, packs);
}

#[track_caller]
fn verifies_alike(dir: &Dir, name: &str, packs: &str) {
    let on_linux = dir.sim(&format!("{packs} --replay run.replay"));
    assert!(on_linux["differs_at"].is_null() && on_linux["ticks"].as_u64() >= Some(200), "{on_linux}");

    dir.run(&format!("export {packs} --for windows --out .")).succeeded();
    let under_wine = output_of(&mut wine(dir, &format!("{name}.exe --verify run.replay")), dir);
    assert_eq!(under_wine.json(), on_linux, "under Wine");
    assert_eq!(under_wine.succeeded().err, "");

    export_site(dir, packs);
    std::fs::copy(dir.path("run.replay"), dir.path("site/run.replay")).unwrap();
    let host = StaticHost::of(dir.path("site"));
    let mut tab = Chromium::start();
    assert_eq!(tab.verify(&host.address("index.html"), "run.replay"), on_linux, "in Chromium");
    assert_eq!(tab.console("info"), [""; 0]);
}

/// The inputs of a long run that a release recorded, played on the game of today.
#[track_caller]
fn plays_alike_with_inputs_of(replay: &str, name: &str, packs: &str) {
    plays_alike(name, packs, &format!("--replay @tests/data/released/e98b7b7/replays/{replay}.replay"));
}

#[test]
fn the_runner_with_a_mod() {
    plays_alike_with_inputs_of("runner-boulder", "runner", "runner --mod boulder");
}

#[test]
fn the_shooter() {
    plays_alike_with_inputs_of("shooter", "shooter", "shooter");
}

#[test]
fn storm() {
    plays_alike_with_inputs_of("storm", "storm", "storm");
}

#[test]
fn breakout() {
    plays_alike_with_inputs_of("breakout", "breakout", "breakout");
}

#[test]
fn every_level_of_cavern() {
    let jumps: String = (1..30).map(|jump| format!(" --press jump@{}-{}", jump * 47, jump * 47 + 20)).collect();
    for scene in ["cave", "mine", "well"] {
        let walk = "--press right@1-600 --press left@700-900 --press right@950-1500";
        plays_alike("cavern", "cavern", &format!("--scene {scene} --ticks 1500 {walk}{jumps}"));
    }
}

#[test]
fn swarm() {
    let play = "--ticks 1500 --press menu_select@2-3 --press fire@10-1500 --point 200,40@1-700 \
        --tilt move=0.7,-0.3@10-400 --tilt move=-1,0.5@401-900 --tilt aim=-0.3,0.9@701-1500";
    plays_alike("swarm", "swarm", play);
}

#[test]
fn ember() {
    let swings: String = (1..30).map(|swing| format!(" --press use@{0}-{0}", swing * 23)).collect();
    let start = r#"--scene wood --saved {"sword":true,"hearts":9} --set health=9"#;
    plays_alike(
        "ember",
        "ember",
        &format!("{start} --ticks 700 --tilt move=1,0.1@1-200 --tilt move=0.4,-0.6@201-400{swings}"),
    );
}

#[test]
fn powers_trigonometry_and_formatting() {
    plays_alike("arithmetic", "@tests/packs/arithmetic.lua", "--ticks 400");
}

#[test]
fn every_built_in_field_and_step_of_the_release() {
    plays_alike_with_inputs_of("everything", "everything", "@tests/data/released/e98b7b7/extra/everything.lua");
}

#[test]
fn translated_callbacks() {
    let profile = &Dir::new().sim("@tests/packs/translated.lua --ticks 300 --profile")["profile"];
    assert!(profile["on_tick"][0]["share"].as_f64().unwrap() > 0.9, "{profile}");
    plays_alike("translated", "@tests/packs/translated.lua", "--ticks 300");
}

#[test]
fn closures_coroutines_and_classes() {
    for seed in 1..=3 {
        // The hash holds only the last line, so all that came before goes into the score.
        let tally = "patch 'game' { on_tick = function(world)
            for _, byte in ipairs { world.line:byte(1, -1) } do world.score = (world.score * 31 + byte) % 1000003 end
          end }";
        let dir = Dir::with(&[("made_up.lua", &(crate::common::programs::game(seed) + tally))]);
        dir.sim("made_up.lua --ticks 200 --record run.replay");
        verifies_alike(&dir, "made_up", "made_up.lua");
    }
}
