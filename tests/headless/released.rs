//! What users made with a release keeps working: its packs play as they did, and its replays verify.

use crate::common::{Dir, Ran, repo};

/// A replay's name, with the ticks and the hash that its release reported for it.
type Recorded = (&'static str, u32, &'static str);

const OF_E98B7B7: &[Recorded] = &[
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

const OF_6FB5084: &[Recorded] = &[
    ("breakout", 2400, "a815457d0c09ee6b"),
    ("cavern-cave", 1206, "e102fc24ca95bbe9"),
    ("cavern-mine", 2725, "a53a12653581c48c"),
    ("cavern-well", 1579, "788d8ce54edd8557"),
    ("cavern", 1500, "0dcdbb297d5bd104"),
    ("runner-boulder", 3000, "d95614c2bf0a9d62"),
    ("runner-chasm", 3000, "72107de1d9b506df"),
    ("runner-gems", 3000, "cc67bf15861b13d9"),
    ("runner-ledge", 3000, "b316a4213498edd6"),
    ("runner-oasis", 3000, "8f41f17b72c38683"),
    ("runner-shield", 3000, "0433599a64989673"),
    ("runner-trap", 3000, "44828f406f31a2be"),
    ("runner-wings", 3000, "e188acb5430c0260"),
    ("runner", 3000, "5dec0680739bd65d"),
    ("shooter-spinner", 2400, "92dfdd4ed08833f6"),
    ("shooter", 2400, "296f01d65b1c56a5"),
    ("storm-witch", 1224, "ac93d7d04a30e484"),
    ("storm", 1149, "5354b17cc7054575"),
    ("swarm", 2400, "8e493c7ef0711952"),
];

/// Cavern's hero is now on the floor in his first tick, as CHANGELOG.md says. Each run still ends in this scene with
/// this score.
const MENDED: [(&str, &str, u32); 4] = [
    ("cavern-cave", "mine", 270),
    ("cavern-mine", "well", 330),
    ("cavern-well", "ending", 280),
    ("cavern", "mine", 50),
];

/// By their folders in `tests/data/released`.
const RELEASES: [(&str, &[Recorded]); 2] = [("e98b7b7", OF_E98B7B7), ("6fb5084", OF_6FB5084)];

#[test]
fn every_released_replay_verifies_on_its_released_packs() {
    let dir = Dir::new();
    for (release, replays) in RELEASES {
        let folder = repo(&format!("tests/data/released/{release}"));
        assert_eq!(std::fs::read_dir(format!("{folder}/replays")).unwrap().count(), replays.len());
        for &(name, ticks, hash) in replays {
            let mut command = dir.command(&format!("sim --replay replays/{name}.replay"));
            let ran = Ran::of(command.current_dir(&folder)).succeeded();
            let result = ran.json();
            assert_eq!(result["ticks"], ticks, "{release} {name}");
            if let Some((_, scene, score)) = MENDED.into_iter().find(|&(mended, ..)| mended == name) {
                assert_eq!((&result["scene"], &result["score"]), (&scene.into(), &score.into()), "{name}");
                continue;
            }
            assert_eq!(ran.err, "", "{release} {name}");
            assert!(result["differs_at"].is_null(), "{release} {name}: {result}");
            assert_eq!(result["hash"], hash, "{release} {name}");
        }
    }
}

#[track_caller]
fn verifies(release: &str, (name, _, hash): Recorded, packs: &str) {
    let result = Dir::new().sim(&format!("{packs} --replay @tests/data/released/{release}/replays/{name}.replay"));
    assert_eq!((result["hash"].as_str(), result["differs_at"].is_null()), (Some(hash), true), "{release} {packs}");
}

/// The runner has gained offers for mods, and plays as it did.
#[test]
fn the_first_releases_replays_and_mods_verify_on_the_runner_of_today() {
    let named = |name: &str| *OF_E98B7B7.iter().find(|recorded| recorded.0 == name).unwrap();
    verifies("e98b7b7", named("runner"), "runner");
    for example in ["boulder", "shield", "trap"] {
        let recorded = named(&format!("runner-{example}"));
        verifies("e98b7b7", recorded, &format!("runner --mod {example}"));
        verifies("e98b7b7", recorded, &format!("runner --mod @tests/data/released/e98b7b7/scripts/mods/{example}.lua"));
    }
}

/// CHANGELOG.md names the games that are left out here.
#[test]
fn the_second_releases_replays_and_mods_verify_on_the_games_of_today() {
    for &recorded in OF_6FB5084.iter().filter(|(name, ..)| !name.starts_with("cavern")) {
        let packs = match recorded.0.split_once('-') {
            Some((game, example)) => format!("{game} --mod @tests/data/released/6fb5084/scripts/mods/{example}.lua"),
            None => recorded.0.to_owned(),
        };
        verifies("6fb5084", recorded, &packs);
    }
}
