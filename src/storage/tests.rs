use super::{SettingsFile, Storage};
use crate::pack::{Packs, Sources};
use std::path::Path;

fn store(folder: &Path, packs: Packs) -> SettingsFile {
    let sources = Sources::read(&packs).unwrap();
    SettingsFile::open(&Storage::in_folder(folder), sources.identity(), sources.game_name())
}

fn only_file(folder: &Path, extension: &str) -> std::path::PathBuf {
    let mut files = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|found| found == extension));
    files.next().filter(|_| files.next().is_none()).unwrap()
}

#[test]
fn scores_are_kept_per_set_of_mods_and_running_copies_lose_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let runner = || Packs::new("runner");
    let mods = || ["boulder", "trap"].map(str::to_owned);
    std::thread::scope(|scope| {
        for copy in 0..4 {
            let mut store = store(dir.path(), runner().with_mod("trap").with_mod("boulder"));
            scope.spawn(move || {
                for round in 0..10 {
                    store.update(|settings| settings.raise_high_score(&mods(), f64::from(4 * round + copy + 1)));
                    store.update(|settings| _ = settings.keys.insert(format!("action{copy}-{round}"), Vec::new()));
                }
                // On a busy machine, a copy may have run out of patience with the lock.
                for _ in 0..60_000 {
                    if store.has_unsaved_changes() {
                        std::thread::sleep(std::time::Duration::from_millis(1));
                        store.retry();
                    }
                }
            });
        }
    });
    let settings = store(dir.path(), runner().with_mod("boulder").with_mod("trap")).settings;
    assert_eq!((settings.high_score(&mods()), settings.keys.len()), (40.0, 40));
    assert_eq!(store(dir.path(), runner()).settings.high_score(&[]), 0.0);
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    for damage in [&b"high_score = 12\nversi"[..], b"", b"\xff\x00\x01", b"version = 1\n[keys]\njump = ['spcae']"] {
        let dir = tempfile::tempdir().unwrap();
        store(dir.path(), Packs::new("runner")).update(|settings| settings.raise_high_score(&[], 5.0));
        std::fs::write(only_file(dir.path(), "toml"), damage).unwrap();
        let mut opened = store(dir.path(), Packs::new("runner"));
        opened.update(|settings| settings.raise_high_score(&[], 7.0));
        let warnings = opened.take_warnings();
        assert!(warnings.len() == 1 && warnings[0].to_string().contains("set aside"));
        assert_eq!(std::fs::read(only_file(dir.path(), "damaged-1")).unwrap(), damage);
        assert_eq!(store(dir.path(), Packs::new("runner")).settings.high_score(&[]), 7.0);

        std::fs::write(only_file(dir.path(), "toml"), "version = 4\nmedals = 3").unwrap();
        opened.update(|settings| settings.raise_high_score(&[], 9.0));
        assert!(opened.take_warnings()[0].message().contains("newer"));
        assert_eq!(std::fs::read_to_string(only_file(dir.path(), "toml")).unwrap(), "version = 4\nmedals = 3");
    }
}

#[test]
fn settings_of_format_1_open_whole() {
    let dir = tempfile::tempdir().unwrap();
    let stored = only_file(Path::new("tests/data/format-1"), "toml");
    std::fs::copy(&stored, dir.path().join(stored.file_name().unwrap())).unwrap();
    let settings = store(dir.path(), Packs::new("runner")).settings;
    assert_eq!(
        (settings.high_score(&[]), settings.volume, settings.muted, &settings.keys["jump"][..]),
        (1234.0, 40, true, &["j".to_owned()][..])
    );
}

#[test]
fn what_could_not_be_written_is_merged_later_with_what_another_copy_wrote() {
    let dir = tempfile::tempdir().unwrap();
    let lock = dir.path().join("lock");
    let mut ours = store(dir.path(), Packs::new("runner"));
    std::fs::create_dir(&lock).unwrap();
    ours.update(|settings| settings.raise_high_score(&[], 5.0));
    ours.update(|settings| settings.volume = 20);
    ours.update(|settings| _ = settings.keys.insert("jump".to_owned(), vec!["j".to_owned()]));
    ours.retry();
    assert_eq!(ours.take_warnings().len(), 1);

    std::fs::remove_dir(&lock).unwrap();
    store(dir.path(), Packs::new("runner")).update(|settings| {
        settings.raise_high_score(&[], 9.0);
        settings.muted = true;
        settings.keys.insert("duck".to_owned(), vec!["k".to_owned()]);
    });
    ours.retry();
    let settings = store(dir.path(), Packs::new("runner")).settings;
    assert_eq!((settings.high_score(&[]), settings.volume, settings.muted, settings.keys.len()), (9.0, 20, true, 2));
    assert_eq!(ours.settings, settings);
}

#[test]
fn settings_of_format_3_open_whole() {
    let text = std::fs::read_to_string("tests/data/settings-3.toml").unwrap();
    let settings = super::Settings::parse(&text, "").ok().unwrap();
    assert_eq!(settings.high_score(&["boulder", "trap"].map(str::to_owned)), 56.0);
    assert_eq!(settings.to_text("runner").unwrap(), text);
}
