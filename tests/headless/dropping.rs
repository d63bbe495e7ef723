//! A mod on its way to a friend: dropped on the window, kept, and switched on and off.

use crate::common::{Dir, png_of};
use crate::player::{GAME, Player, from_text};
use moonbox::Packs;
use moonbox::app::{Config, Host, Mode, Storage};
use std::io::Write;

const FLAG: &str = "entity 'flag' {} patch 'game' { on_start = function(world) world:spawn('flag') end }";

fn write_zip(dir: &Dir, name: &str, files: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(dir.path(name)).unwrap());
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

fn launch(dir: &Dir) -> Player {
    Player::storing_in(&Storage::in_folder(dir.path(".data")))
}

fn files_in(dir: &Dir, folder: &str) -> Vec<String> {
    let entries = dir.path(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn flags(player: &Player) -> u64 {
    player.count_of("flag").as_u64().unwrap_or(0)
}

#[test]
fn a_zip_a_script_and_a_folder_are_each_kept_and_on_at_the_next_launch() {
    for name in ["Größe 2.ZIP", "flag.lua", "folder"] {
        let dir = Dir::with(&[("flag.lua", FLAG), ("folder/main.lua", FLAG)]);
        write_zip(&dir, "Größe 2.ZIP", &[("flag/main.lua", FLAG.as_bytes())]);
        let mut player = launch(&dir);
        player.app.drop_file(&dir.path(name));
        assert_eq!(flags(&player), 1, "{name}");
        player.app.finish().unwrap();

        std::fs::rename(dir.path(name), dir.path("gone")).unwrap();
        assert_eq!(flags(&launch(&dir)), 1, "{name}");
        assert_eq!(files_in(&dir, ".data/mods").len(), 1);
    }
}

#[test]
fn what_the_menu_switches_stays_so_but_only_for_play() {
    let dir = Dir::with(&[(".data/mods/flag.lua", FLAG), ("g.lua", GAME)]);
    let launch = |packs: Packs| {
        let mut host = Host::in_memory();
        host.storage = Storage::in_folder(dir.path(".data"));
        Player::with(Config::new(packs), host)
    };
    let game = || Packs::new(dir.path("g.lua"));
    launch(game()).choose_all(&["Mods", "flag"]);
    assert_eq!(flags(&launch(game())), 1);
    assert!(dir.sim("g.lua --ticks 1")["counts"]["flag"].is_null());
    launch(game()).choose_all(&["Mods", "flag"]);
    assert_eq!(flags(&launch(game())), 0);

    let mut given = launch(game().with_mod(dir.path(".data/mods/flag.lua")));
    given.choose_all(&["Volume"]);
    assert_eq!((flags(&given), flags(&launch(game()))), (1, 0), "`--mod` is for one launch");
}

#[test]
fn a_file_that_is_no_working_mod_says_why_and_leaves_the_run_and_the_folder_as_they_were() {
    let dir = Dir::with(&[
        ("broken.lua", "\nenemy 'x' {"),
        ("fails.lua", "patch 'game' { on_start = function() error('at once') end }"),
        ("needy/pack.toml", "requires = { nowhere = '1' }"),
        ("needy/a.lua", ""),
        ("notes.txt", "hello"),
        ("torn.zip", "PK"),
    ]);
    let cases = [
        ("broken.lua", "broken.lua, line 2"),
        ("fails.lua", "at once"),
        ("needy", "needs “nowhere”"),
        ("notes.txt", "cannot be opened as a mod"),
        ("torn.zip", "cannot be opened as a mod"),
    ];
    for (name, why) in cases {
        let mut player = launch(&dir);
        player.hold("space", 5);
        player.app.drop_file(&dir.path(name));
        player.sees(why);
        player.choose("OK");
        player.wait(5);
        assert_eq!((player.state(), player.game().score()), ((Mode::Playing, 10), 5.0), "{name}");
        player.tap("f5");
        player.wait(5);
        assert_eq!(player.state(), (Mode::Playing, 5), "{name}");
    }
    assert_eq!(files_in(&dir, ".data/mods"), [""; 0]);
}

#[test]
fn a_refusal_is_not_hidden_by_a_good_file_of_the_same_drop() {
    let dir = Dir::with(&[("broken.lua", "enemy 'x' {"), ("flag.lua", FLAG)]);
    let mut player = launch(&dir);
    player.app.drop_file(&dir.path("broken.lua"));
    player.app.drop_file(&dir.path("flag.lua"));
    player.sees("broken.lua, line 1");
    assert_eq!(flags(&player), 1);
}

#[test]
fn a_mod_that_fails_later_is_switched_off_and_the_run_that_it_interrupted_goes_on() {
    let late = "patch 'game' { on_tick = function(world) if world.tick == 20 then error('late') end end }";
    let dir = Dir::new();
    write_zip(&dir, "late.zip", &[("late/late.lua", late.as_bytes())]);
    let mut player = launch(&dir);
    player.hold("space", 7);
    player.app.drop_file(&dir.path("late.zip"));
    player.tap("enter");
    player.wait(60);
    player.sees("“late” has run into an error.");
    player.choose("Go on without it");
    player.tap("q");
    player.wait(43);
    assert_eq!((player.state(), player.game().score()), ((Mode::Playing, 50), 7.0));

    let mut next = launch(&dir);
    next.wait(50);
    assert_eq!(next.state(), (Mode::Playing, 50));
}

#[test]
fn a_mod_that_has_broken_since_the_last_launch_does_not_cost_the_game() {
    let dir = Dir::with(&[("flag.lua", FLAG)]);
    launch(&dir).app.drop_file(&dir.path("flag.lua"));
    dir.write(".data/mods/flag.lua", "entity 'flag' {");
    let mut player = launch(&dir);
    player.sees("“flag” does not work with this game");
    assert_eq!(player.count_of("hero"), 1);
}

#[test]
fn a_mod_that_is_dropped_at_game_over_gets_neither_the_score_nor_another_volume() {
    let dir = Dir::with(&[("flag.lua", FLAG)]);
    let mut player = launch(&dir);
    player.tap("m");
    player.finish_run_with(9);
    player.app.drop_file(&dir.path("flag.lua"));
    assert_eq!(player.app.high_score(), 0.0);
    player.choose_all(&[]);
    player.sees("muted");
    player.choose("Mods");
    player.choose("flag");
    assert_eq!(player.app.high_score(), 9.0);
}

#[test]
fn a_mod_for_another_bundled_game_starts_that_game() {
    let dir = Dir::with(&[("flag/pack.toml", "requires = { storm = '1' }"), ("flag/a.lua", FLAG)]);
    let mut player = launch(&dir);
    player.app.drop_file(&dir.path("flag"));
    assert_eq!([player.count_of("moth"), player.count_of("flag")], [1, 1]);
}

#[test]
fn a_newer_version_takes_the_place_of_the_older_and_a_removed_mod_is_only_set_aside() {
    let dir = Dir::new();
    let twice = FLAG.replace("end", "world:spawn('flag') end");
    write_zip(&dir, "flag-1.zip", &[("flag/a.lua", FLAG.as_bytes()), ("flag/pack.toml", b"name = 'flag'")]);
    write_zip(&dir, "flag-2.zip", &[("flag/a.lua", twice.as_bytes()), ("flag/pack.toml", b"name = 'flag'")]);
    let mut player = launch(&dir);
    player.app.drop_file(&dir.path("flag-1.zip"));
    player.app.drop_file(&dir.path("flag-2.zip"));
    assert_eq!((flags(&player), files_in(&dir, ".data/mods")), (2, vec!["flag-2.zip".to_owned()]));

    player.choose_all(&["Mods", "Remove a mod"]);
    player.choose_and_confirm("flag");
    assert_eq!((flags(&player), flags(&launch(&dir))), (0, 0));
    assert_eq!(files_in(&dir, ".data/mods"), [""; 0]);
    assert_eq!(files_in(&dir, ".data/removed-mods"), ["flag-1.zip", "flag-2.zip"]);
}

#[test]
fn a_strangers_zip_writes_nothing_but_its_own_copy() {
    let dir = Dir::new();
    let manifest = b"name = 'flag'\ntitle = \"<b>%s \\u001b[31m../../x\"\npicture = '../../../secret.png'";
    write_zip(&dir, "a.zip", &[("a/a.lua", FLAG.as_bytes()), ("a/pack.toml", manifest)]);
    write_zip(&dir, "b.zip", &[("b.lua", b""), ("../../out.lua", b""), ("/tmp/out.lua", b"")]);
    let mut player = launch(&dir);
    for name in ["a.zip", "b.zip"] {
        player.app.drop_file(&dir.path(name));
    }
    assert_eq!(files_in(&dir, ""), [".data", "a.zip", "b.zip"]);
    assert!(files_in(&dir, ".data/mods").iter().all(|name| name == "a.zip" || name == "b.zip"));
    assert!(player.log.take().iter().all(|line| !line.contains('\u{1b}')));
}

#[test]
fn the_mods_page_tells_of_each_mod_and_of_two_that_change_one_thing() {
    let dir = Dir::with(&[
        (
            ".data/mods/a/pack.toml",
            "title = 'Big hero'\nauthor = 'Zoë'\ndescription = 'He is larger.'\npicture = 'a.png'",
        ),
        (".data/mods/a/a.lua", "patch 'hero' { scale = 2 }"),
        (".data/mods/b/pack.toml", "title = 'Tiny hero'"),
        (".data/mods/b/b.lua", "patch 'hero' { scale = 0.5 }"),
    ]);
    dir.write(".data/mods/a/a.png", png_of(16, 9, |_, _| [1, 2, 3]));
    let mut host = Host::in_memory();
    host.storage = Storage::in_folder(dir.path(".data"));
    let mut player = Player::with(Config::new(from_text(GAME)), host);
    player.choose_all(&["Mods", "Big hero", "Tiny hero"]);
    player.sees("It overrules “Big hero” on the scale of the hero.");
    player.move_to("Big hero");
    player.sees("by Zoë “Tiny hero” changes the scale of the hero too, and wins. He is larger.");
    player.move_to("Open the mods folder");
    player.sees("Your mods live in");
}
