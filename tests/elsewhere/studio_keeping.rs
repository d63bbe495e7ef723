//! Nothing loses the work in a studio: not a second tab, full storage, a deletion or a later release.

use crate::common::{eventually, repo};
use crate::studio::small_studio;
use crate::studio_tab::StudioTab;
use serde_json::json;

const LINES: &str = "-- one\n-- two\n-- three\n-- four";

/// Has the page's own writes fail, as they do when the storage is full.
fn fill_storage(studio: &mut StudioTab) {
    studio.value(
        "window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }; 0",
    );
}

fn free_storage(studio: &mut StudioTab) {
    studio.value("IDBObjectStore.prototype.put = put; 0");
    studio.until("trouble.hidden");
}

#[test]
fn two_tabs_follow_each_other_and_neither_overwrites_the_other() {
    let (_dir, address, mut studio) = small_studio();
    studio.paste(LINES);
    let first = studio.0.new_tab();
    studio.open(&address);
    assert_eq!(studio.text(), LINES);

    fill_storage(&mut studio);
    studio.paste(&LINES.replace("one", "second tab"));
    studio.until_shown("#trouble", "confetti.lua is not being kept");
    let second = studio.0.turn_to(first);
    studio.paste(&LINES.replace("four", "first tab"));
    let first = studio.0.turn_to(second);
    studio.until_shown("#editor", "first tab");
    free_storage(&mut studio);
    let both = LINES.replace("one", "second tab").replace("four", "first tab");
    assert_eq!(studio.text(), both);

    fill_storage(&mut studio);
    studio.paste(&both.replace("two", "mine"));
    let second = studio.0.turn_to(first);
    studio.until_shown("#editor", "second tab");
    studio.paste(&both.replace("two", "theirs"));
    studio.0.turn_to(second);
    studio.until_shown("#editor", "theirs");
    free_storage(&mut studio);
    studio.open(&address);
    studio.click("confetti (conflicted copy 1).lua");
    assert_eq!(studio.text(), both.replace("two", "mine"));
    studio.click("confetti.lua");
    assert_eq!(studio.text(), both.replace("two", "theirs"));
}

#[test]
fn with_full_storage_a_moved_file_stays_stored_and_a_broken_mod_can_still_be_downloaded() {
    let (dir, address, mut studio) = small_studio();
    studio.paste("half a line");
    studio.until_shown("#problems", "confetti.lua:1");
    studio.click("pack.toml");
    studio.paste("name = ");
    studio.until_shown("#problems", "pack.toml:1");
    studio.click("confetti.lua");
    fill_storage(&mut studio);
    studio.give_name("Rename…", "moved");
    studio.until_shown("#trouble", "Download your mod");
    studio.download_to(&dir.path("downloads"));
    studio.click("Download");
    studio.click("Download all its files");
    eventually("the zip came", || dir.path("downloads/my-mod-all.zip").exists());

    studio.0.new_tab();
    studio.open(&address);
    assert_eq!(studio.text(), "half a line");
    studio.drop_file(&dir.path("downloads/my-mod-all.zip"), [900.0, 300.0]);
    studio.until_shown("#file-name", "my-mod-2/moved.lua");
    assert_eq!(studio.text(), "half a line");
}

#[test]
fn a_deleted_file_and_a_deleted_mod_come_back_also_after_a_reload() {
    let (_dir, address, mut studio) = small_studio();
    studio.paste(LINES);
    studio.click("Delete");
    studio.click("Delete mod");
    studio.until("mods.value == 'my-mod-2'");
    studio.open(&address);
    for _ in 0..2 {
        studio.click("Undo delete");
    }
    studio.until_shown("#file-name", "my-mod/confetti.lua");
    assert_eq!(
        (studio.text(), studio.value("files.querySelectorAll('[open] button').length")),
        (LINES.to_owned(), json!(3))
    );
}

#[test]
fn what_two_tabs_delete_comes_back_to_the_mod_under_its_new_name() {
    let (_dir, address, mut studio) = small_studio();
    studio.give_name("New…", "crate v1.2");
    let first = studio.0.new_tab();
    studio.open(&address);
    studio.click("confetti.lua");
    studio.click("Delete");
    let second = studio.0.turn_to(first);
    studio.until("!files.textContent.includes('confetti.lua')");
    studio.click("Delete");
    studio.give_name("Rename mod", "renamed");
    studio.0.turn_to(second);
    studio.until("[...mods.options].map(it => it.value) == 'renamed'");

    studio.open(&address);
    for file in ["renamed/crate v1.2.lua", "renamed/confetti.lua"] {
        studio.click("Undo delete");
        studio.until_shown("#file-name", file);
    }
}

#[test]
fn a_link_and_a_database_of_format_1_open() {
    let (_dir, address, mut studio) = small_studio();
    studio.value(&std::fs::read_to_string(repo("tests/data/studio/database-1.txt")).unwrap());
    let fragment = std::fs::read_to_string(repo("tests/data/studio/link-1.txt")).unwrap();
    studio.open(&format!("{address}{}", fragment.trim()));
    studio.until_printed("from a link");
    studio.click("Edit");
    studio.until("[...mods.options].map(it => it.value) == 'kept,linked,my-mod'");
    studio.click("Undo delete");
    studio.until_printed("was deleted");
    studio.until_printed("was kept");
}
