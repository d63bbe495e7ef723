//! What users made with a release keeps working: its packs play as they did, and its replays verify.

use crate::common::{Dir, Ran, repo};

/// Each replay in `tests/data/released/replays`, with the ticks and the hash that release e98b7b7 reported for it.
const RECORDED: [(&str, u32, &str); 12] = [
    ("breakout", 1800, "056d7e5fb656bd92"),
    ("breakout-lost", 497, "5516078c35e18d12"),
    ("everything", 1500, "512c1e43b7b9f911"),
    ("runner", 7600, "7b060795596b74dc"),
    ("runner-boulder", 7600, "92a778d324748e78"),
    ("runner-shield", 7600, "4ccfb1cc31215616"),
    ("runner-trap", 7600, "6559328b6211debc"),
    ("runner-wall-by-check", 270, "d47955d08c8fdef5"),
    ("shooter", 4000, "e57d8c66df0a15fe"),
    ("shooter-spinner", 3000, "44ff3fd093ec0cce"),
    ("shooter-unhurtable", 700, "0855e28502a13d62"),
    ("storm", 2400, "fd851f2c8b858862"),
];

#[test]
fn every_released_replay_verifies_on_its_released_packs() {
    let dir = Dir::new();
    for (name, ticks, hash) in RECORDED {
        let mut command = dir.command(&format!("sim --replay replays/{name}.replay"));
        let ran = Ran::of(command.current_dir(repo("tests/data/released"))).succeeded();
        let result = ran.json();
        assert_eq!(ran.err, "", "{name}");
        assert!(result["differs_at"].is_null(), "{name}: {result}");
        assert_eq!(result["ticks"], ticks, "{name}");
        assert_eq!(result["hash"], hash, "{name}");
    }
}

/// The runner has gained offers for mods, and plays as it did.
#[test]
fn released_replays_and_mods_verify_on_the_runner_of_today() {
    let dir = Dir::new();
    let released = "@tests/data/released";
    let mut runs = vec![("runner".to_owned(), "runner".to_owned())];
    for example in ["boulder", "shield", "trap"] {
        runs.push((format!("runner-{example}"), format!("runner --mod {example}")));
        runs.push((format!("runner-{example}"), format!("runner --mod {released}/scripts/mods/{example}.lua")));
    }
    for (replay, packs) in runs {
        let (_, _, hash) = RECORDED.into_iter().find(|(name, _, _)| *name == replay).unwrap();
        let result = dir.sim(&format!("{packs} --replay {released}/replays/{replay}.replay"));
        assert_eq!((result["hash"].as_str(), result["differs_at"].is_null()), (Some(hash), true), "{packs}");
    }
}

#[test]
fn no_released_replay_is_left_out() {
    let folder = std::fs::read_dir(repo("tests/data/released/replays")).unwrap();
    assert_eq!(folder.count(), RECORDED.len());
}
