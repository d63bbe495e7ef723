//! The application's modes, keys, menu and records.

use crate::common::Dir;
use crate::player::{GAME, Player, SCREEN, from_text, key};
use moonbox::app::{Config, FrameInput, Host, InputEvent, Mode, Storage};
use moonbox::collision::Vec2;
use moonbox::{Clock, Game, Packs, Watch};
use std::time::Duration;

#[test]
fn the_start_screen_waits_for_enter_or_one_of_the_games_keys() {
    for starter in ["enter", "space", "mouse_left"] {
        let mut player = Player::at_start_screen(from_text(GAME));
        for other in ["x", "m", "f1", "escape", "escape", "f10", "space"] {
            player.tap(other);
        }
        player.wait(10);
        assert_eq!(player.state(), (Mode::Start, 0));
        player.tap(starter);
        player.wait(10);
        assert_eq!(player.state(), (Mode::Playing, 10), "{starter}");
    }
}

#[test]
fn the_menu_and_the_help_stop_time_and_their_keys_do_not_reach_the_game() {
    for (opener, mode) in [("escape", Mode::Menu), ("p", Mode::Menu), ("pad_start", Mode::Menu), ("f10", Mode::Help)] {
        let mut player = Player::playing();
        player.wait(5);
        player.tap(opener);
        player.wait(30);
        assert_eq!(player.state(), (mode, 5), "{opener}");
        player.tap("escape");
        player.wait(5);
        assert_eq!(player.state(), (Mode::Playing, 10), "{opener}");
    }
    let mut player = Player::playing();
    player.tap("escape");
    player.move_to("Volume");
    player.tap("space");
    player.tap("escape");
    player.wait(5);
    assert_eq!(player.game().score(), 0.0);
}

#[test]
fn a_game_that_binds_one_of_our_keys_gets_it() {
    let mut player = Player::at_start_screen(from_text(&GAME.replace("'space'", "'p'")));
    player.hold("p", 4);
    assert_eq!((player.state(), player.game().score()), ((Mode::Playing, 4), 4.0));
}

#[test]
fn losing_the_focus_pauses_with_no_menu_and_lets_go_of_the_keys() {
    let mut player = Player::playing();
    player.send(&[key("space", true)]);
    player.wait(3);
    player.send(&[InputEvent::LostFocus]);
    player.wait(10);
    player.send(&[key("left_alt", true), key("tab", true), key("tab", false), key("left_alt", false)]);
    assert_eq!(player.state(), (Mode::Away, 3));
    player.tap("q");
    player.wait(10);
    assert_eq!((player.tick(), player.game().score()), (13, 3.0));

    player.send(&[InputEvent::LostFocus]);
    player.finish_run_with(4);
    assert_eq!(player.app.high_score(), 7.0, "the key that goes on counts, and so does the run");
}

#[test]
fn a_key_that_repeats_is_held_even_if_its_press_was_not_seen() {
    let mut player = Player::playing();
    player.send(&[InputEvent::Repeat("space")]);
    player.wait(4);
    player.send(&[key("space", false)]);
    player.wait(4);
    assert_eq!(player.game().score(), 4.0);
}

#[test]
fn with_alt_held_the_game_gets_its_keys_and_the_tools_get_none() {
    let mut player = Player::playing();
    player.wait(10);
    player.send(&[key("left_alt", true)]);
    for name in ["f4", "f5", "f8", "escape", "comma"] {
        player.tap(name);
    }
    player.hold("backspace", 5);
    assert_eq!(player.state(), (Mode::Playing, 15));
    player.finish_run_with(7);
    assert_eq!(player.app.high_score(), 7.0);
    player.send(&[InputEvent::Button { name: "pad_start", pad: 1, down: true }]);
    assert_eq!(player.app.mode(), Mode::Menu);
}

#[test]
fn a_key_in_the_settings_is_the_key_with_that_mark() {
    let storage = Storage::in_memory();
    let mut first = Player::storing_in(&storage);
    first.tap("escape");
    first.choose("Keys");
    first.choose("Go");
    first.tap("z");

    let mut french = Player::storing_in(&storage);
    french.send(&[("w", 'z'), ("z", 'w')].map(|(name, label)| InputEvent::KeyLabel { name, label: Some(label) }));
    french.hold("z", 5);
    french.hold("w", 3);
    assert_eq!(french.game().score(), 3.0);
}

#[test]
fn losing_the_focus_freezes_design_mode_and_leaves_a_loop_running() {
    let mut player = Player::playing();
    player.tap("f2");
    player.send(&[InputEvent::LostFocus]);
    player.wait(10);
    assert_eq!(player.state(), (Mode::Playing, 0));

    player.tap("f8");
    player.wait(20);
    player.tap("f6");
    player.wait(10);
    player.tap("f6");
    player.send(&[InputEvent::LostFocus]);
    let mut ticks = Vec::new();
    for _ in 0..22 {
        player.wait(1);
        ticks.push(player.tick());
    }
    let round: Vec<u32> = (21..=30).chain([20]).collect();
    assert_eq!(ticks, round.repeat(2));
}

#[test]
fn backspace_rewinds_at_twice_the_speed_and_play_goes_on_from_there() {
    let mut player = Player::playing();
    player.finish_run_with(100);
    // The press itself takes one step.
    player.hold("backspace", 19);
    assert_eq!((player.tick(), player.game().score(), player.game().is_over()), (60, 60.0, false));
    player.wait(40);
    assert_eq!((player.tick(), player.game().score(), player.game().is_over()), (100, 60.0, true));
}

#[test]
fn time_can_be_slowed_frozen_and_stepped() {
    let mut player = Player::playing();
    player.tap("f7");
    player.wait(40);
    assert_eq!(player.tick(), 10);
    player.tap("comma");
    player.wait(40);
    assert_eq!(player.tick(), 9);
    player.send(&[InputEvent::Repeat("period"); 3]);
    assert_eq!(player.tick(), 12);
}

#[test]
fn a_tools_key_leads_from_the_menu_to_the_frozen_moment() {
    let mut player = Player::playing();
    player.wait(7);
    player.tap("escape");
    player.tap("f3");
    player.tap("f10");
    assert_eq!(player.state(), (Mode::Help, 7));
    player.tap("escape");
    player.tap("f5");
    player.hold("backspace", 2);
    assert_eq!(player.state(), (Mode::Editor, 7));
    player.tap("escape");
    player.wait(5);
    assert_eq!(player.state(), (Mode::Playing, 7));
}

#[test]
fn f5_and_the_menu_restart() {
    let mut player = Player::playing();
    player.hold("space", 10);
    player.tap("f8");
    player.tap("f5");
    player.wait(4);
    assert_eq!((player.tick(), player.game().score()), (4, 0.0));
    player.tap("escape");
    player.choose_and_confirm("Restart");
    assert_eq!(player.state(), (Mode::Playing, 0));
}

#[test]
fn no_single_slip_in_the_menu_ends_a_run() {
    for item in ["Restart", "Quit"] {
        let mut player = Player::playing();
        player.wait(5);
        player.choose_all(&[item]);
        player.sees("End this run?");
        player.tap("enter");
        player.choose("Resume");
        assert_eq!((player.state(), player.has_quit), ((Mode::Playing, 5), false));
    }

    let mut player = Player::playing();
    player.wait(5);
    player.choose_all(&["Restart"]);
    player.point_at("End it and restart");
    player.tap("mouse_left");
    assert_eq!(player.state(), (Mode::Menu, 5), "the second half of a double click answers nothing");
    player.wait(40);
    player.hold("mouse_left", 3);
    assert_eq!((player.state(), player.game().score()), ((Mode::Playing, 3), 0.0), "nor does a click reach the game");
}

#[test]
fn the_volumes_buttons_change_it_and_do_not_mute() {
    let mut player = Player::playing();
    player.tap("escape");
    for (button, shown) in [("-", "60%"), ("-", "50%"), ("+", "60%")] {
        player.point_at(button);
        player.tap("mouse_left");
        player.sees(shown);
    }
}

#[test]
fn a_new_key_leaves_the_mouse_button_and_a_click_can_be_bound() {
    let mut player = Player::playing();
    player.choose_all(&["Keys", "Go"]);
    player.tap("j");
    player.choose("Back");
    player.choose("Resume");
    player.hold("mouse_left", 2);
    assert_eq!(player.game().score(), 2.0);

    player.choose_all(&["Keys", "Go"]);
    player.tap("mouse_right");
    player.choose("Back");
    player.choose("Resume");
    for (button, ticks) in [("mouse_left", 9), ("mouse_right", 3), ("j", 1)] {
        player.wait(1);
        player.hold(button, ticks);
    }
    assert_eq!(player.game().score(), 6.0);
}

#[test]
fn a_game_names_the_key_that_the_player_has_for_the_device_in_hand() {
    let telling =
        "patch 'game' { on_draw = function(world, draw) assert(world.tick < 5, draw:key_name('go') .. ';') end }";
    let named_after = |act: fn(&mut Player)| {
        let mut player = Player::at_start_screen(from_text(&format!("{GAME} {telling}")));
        player.sees("Space go");
        player.tap("enter");
        act(&mut player);
        player.wait(10);
        player.app.session().faults().unwrap().0[0].message().to_owned()
    };
    let rebind = |player: &mut Player| {
        player.choose_all(&["Keys", "Go"]);
        ["j", "escape", "escape"].into_iter().for_each(|key| player.tap(key));
    };
    assert_eq!(named_after(|_| {}), "Space;");
    assert_eq!(named_after(rebind), "J;");
    assert_eq!(named_after(|player| player.send(&[InputEvent::Button { name: "pad_x", pad: 1, down: true }])), "A;");
    assert_eq!(named_after(|player| player.tap("touch")), ";");
}

#[test]
fn a_click_that_was_meant_to_fire_chooses_nothing_in_a_menu_that_has_just_come() {
    let game = "scene 'ask' { menu = { { 'Take it', function(world) world.score = 1 end } } }
      game { size = { 64, 36 }, pointer = true, actions = { fire = { 'mouse_left', 'space' } },
        on_tick = function(world) if world.tick == 5 then world:push('ask') end end }";
    let mut player = Player::at_start_screen(from_text(game));
    player.tap("enter");
    for _ in 0..20 {
        player.hold("space", 2);
        player.wait(4);
    }
    assert_eq!(player.game().score(), 0.0);
    player.wait(30);
    player.hold("space", 2);
    assert_eq!(player.game().score(), 1.0);
}

#[test]
fn the_shelf_offers_every_game_and_starts_the_one_that_is_chosen() {
    let mut config = Config::new(Packs::new("runner"));
    config.shows_shelf = true;
    let mut player = Player::with(config, Host::in_memory());
    for title in ["Breakout", "Cavern", "Ember", "Runner", "Shooter", "Storm"] {
        player.sees(title);
    }
    player.move_to("Runner");
    player.tap("down");
    player.sees("Swarm");
    player.point_at("Storm");
    player.tap("mouse_left");
    assert_eq!((player.app.mode(), player.count_of("moth")), (Mode::Start, 1.into()));
}

#[test]
fn after_game_over_enter_restarts_at_once_and_the_games_keys_only_after_a_moment() {
    let mut player = Player::playing();
    player.finish_run_with(1);
    player.tap("enter");
    assert_eq!(player.tick(), 0);

    player.finish_run_with(1);
    player.wait(44);
    player.tap("space");
    assert_eq!(player.tick(), 100);
    player.wait(2);
    player.tap("space");
    assert_eq!(player.tick(), 0);
}

#[test]
fn the_menu_switches_a_mod_and_the_game_and_leads_back() {
    let mut player = Player::at_start_screen(from_text(GAME));
    player.choose_all(&["Games", "Runner"]);
    assert_eq!((player.app.mode(), player.count_of("dino")), (Mode::Start, 1.into()));

    player.tap("enter");
    player.wait(5);
    player.tap("escape");
    player.choose("Mods");
    player.choose_and_confirm("shield");
    assert_eq!(player.state(), (Mode::Menu, 0));
    let mut with_mod = Game::load(&Packs::new("runner").with_mod("shield"), 1).unwrap();
    player.choose("Back");
    player.choose("Resume");
    player.tap("enter");
    player.wait(60);
    for _ in 0..60 {
        with_mod.step(0).unwrap();
    }
    assert_eq!(player.game().hash(), with_mod.hash());

    player.choose_all(&["Games"]);
    player.choose_and_confirm("g");
    assert_eq!(player.count_of("hero"), 1);
    player.tap("escape");
    assert!(!player.has_quit);
    player.choose("Quit");
    assert!(player.has_quit);
}

#[test]
fn the_menu_offers_the_users_own_mods_and_each_game_keeps_its_own() {
    let spawning =
        |name| format!("entity '{name}' {{}} patch 'game' {{ on_start = function(w) w:spawn('{name}') end }}");
    let dir = Dir::with(&[
        ("mods/flag/pack.toml", "requires = { runner = '1' }"),
        ("mods/flag/flag.lua", &spawning("flag")),
        ("given.lua", &spawning("given")),
    ]);
    let mut host = Host::in_memory();
    host.storage = Storage::in_folder(dir.path(""));
    let mut player = Player::with(Config::new(Packs::new("runner").with_mod(dir.path("given.lua"))), host);
    player.tap("escape");
    player.choose("Mods");
    player.choose("flag");
    player.choose("Back");
    player.choose("Games");
    player.choose("Storm");
    player.tap("escape");
    player.choose("Mods");
    assert_eq!(player.app.menu_selection().unwrap(), "lull", "a mod for another game is not offered");
    player.choose("Back");
    player.choose("Games");
    player.choose("Runner");
    assert_eq!([player.count_of("flag"), player.count_of("given")], [1, 1]);

    player.tap("escape");
    player.choose("Mods");
    player.choose("given");
    assert!(player.count_of("flag") == 1 && player.count_of("given").is_null());
}

#[test]
fn a_mod_that_does_not_load_is_refused_by_the_menu_and_the_run_goes_on() {
    let dir = Dir::with(&[("mods/broken.lua", "patch 'nothing' {}")]);
    let mut player = Player::storing_in(&Storage::in_folder(dir.path("")));
    player.wait(5);
    player.choose_all(&["Mods"]);
    player.choose_and_confirm("broken");
    for item in ["OK", "Back", "Resume"] {
        player.choose(item);
    }
    player.wait(5);
    assert_eq!(player.state(), (Mode::Playing, 10));
    assert!(player.log.take()[1].contains("broken.lua:1"));
}

#[test]
fn f4_outlasts_a_restart_until_it_is_pressed_again() {
    let mut player = Player::playing();
    player.tap("f4");
    player.wait(5);
    player.tap("f5");
    player.wait(120);
    assert_eq!((player.tick(), player.game().is_over()), (120, false));
    player.tap("f4");
    player.tap("f5");
    player.finish_run_with(3);
    assert_eq!(player.app.high_score(), 3.0);
}

#[test]
fn a_key_that_is_chosen_in_the_menu_works_at_once_and_after_a_launch() {
    let storage = Storage::in_memory();
    let mut first = Player::storing_in(&storage);
    first.tap("escape");
    first.choose("Keys");
    first.choose("Go");
    for key in ["f5", "j", "escape", "escape"] {
        first.tap(key);
    }
    for mut player in [first, Player::storing_in(&storage)] {
        player.hold("space", 5);
        player.hold("j", 3);
        // A release takes a tick of its own.
        player.wait(1);
        player.hold("pad_a", 1);
        assert_eq!(player.game().score(), 4.0);
    }
}

#[test]
fn the_frame_rate_changes_nothing() {
    let hash_at = |rate: u32| {
        let mut config = Config::new(Packs::new("runner"));
        config.seed = Some(3);
        config.shows_start_screen = false;
        let mut player = Player::with(config, Host::in_memory());
        // Changes fall on half seconds, which every rate has a frame for.
        for half_second in 0..8 {
            player.send(&[key("space", half_second % 3 == 1)]);
            for _ in 0..rate / 2 {
                player.frame(Duration::from_secs(1) / rate, &[]);
            }
        }
        assert_eq!(player.tick(), 240, "at {rate}");
        format!("{:016x}", player.game().hash().unwrap())
    };
    let simulated =
        Dir::new().sim("runner --seed 3 --ticks 240 --press jump@31-60 --press jump@121-150 --press jump@211-240");
    for rate in [30, 60, 144] {
        assert_eq!(hash_at(rate), simulated["hash"], "at {rate}");
    }
}

#[test]
fn a_stall_brings_no_burst_and_no_tap_is_lost() {
    let mut player = Player::playing();
    player.frame(Duration::from_secs(5), &[]);
    player.frame(Duration::MAX, &[]);
    assert_eq!(player.tick(), 2);

    player.tap("space");
    player.wait(3);
    assert_eq!(player.game().score(), 1.0, "a tap between two ticks is held for one");

    player.send(&[key("space", true)]);
    player.wait(1);
    player.send(&[key("space", false), key("space", true)]);
    player.wait(2);
    assert_eq!(player.game().score(), 3.0, "and so is a release");
}

#[test]
fn the_best_score_is_kept_at_game_over_at_a_restart_and_on_quitting() {
    let storage = Storage::in_memory();
    let stored = || Player::storing_in(&storage).app.high_score();
    let mut player = Player::storing_in(&storage);
    player.finish_run_with(5);
    assert_eq!(stored(), 5.0);
    player.tap("enter");
    player.finish_run_with(3);
    assert_eq!(stored(), 5.0);

    player.tap("enter");
    player.hold("space", 7);
    player.tap("f5");
    assert_eq!(stored(), 7.0);

    player.hold("space", 9);
    player.send(&[InputEvent::Quit]);
    assert!(player.has_quit);
    player.app.finish().unwrap();
    assert_eq!(stored(), 9.0);
}

#[test]
fn a_run_that_was_helped_sets_no_score_but_the_next_does() {
    for tool in ["backspace", "f4", "f7", "f8"] {
        let mut player = Player::playing();
        player.wait(4);
        for _ in 0..2 {
            player.tap(tool);
            player.wait(4);
        }
        player.finish_run_with(20);
        assert_eq!(player.app.high_score(), 0.0, "{tool}");
        player.tap("enter");
        player.finish_run_with(10);
        assert_eq!(player.app.high_score(), 10.0, "{tool}");
    }
}

/// A data folder that can be made unwritable even for root, by a folder in the place of its lock.
struct DataFolder(Dir);

impl DataFolder {
    fn player(&self) -> Player {
        Player::storing_in(&Storage::in_folder(self.0.path("")))
    }

    fn block(&self) {
        _ = std::fs::remove_file(self.0.path("lock"));
        std::fs::create_dir(self.0.path("lock")).unwrap();
    }

    fn unblock(&self) {
        std::fs::remove_dir(self.0.path("lock")).unwrap();
    }
}

#[test]
fn a_score_that_could_not_be_written_is_written_later() {
    type Later = fn(&mut Player);
    let ways: [Later; 3] = [|player| player.wait(301), |player| player.tap("m"), |player| player.app.finish().unwrap()];
    for later in ways {
        let folder = DataFolder(Dir::new());
        let mut player = folder.player();
        folder.block();
        player.finish_run_with(5);
        player.wait(700);
        let log = player.log.take();
        assert!(log.len() == 1 && log[0].contains("not being kept"), "{log:?}");
        assert_eq!((player.app.high_score(), folder.player().app.high_score()), (5.0, 0.0));
        folder.unblock();
        later(&mut player);
        assert_eq!(folder.player().app.high_score(), 5.0);
    }
}

#[test]
fn an_unsaved_score_outlasts_a_switch_to_another_game() {
    let folder = DataFolder(Dir::new());
    let mut player = folder.player();
    folder.block();
    player.finish_run_with(5);
    player.choose_all(&["Games", "Runner"]);
    assert_eq!(player.app.high_score(), 0.0);
    folder.unblock();
    player.app.finish().unwrap();
    assert_eq!(folder.player().app.high_score(), 5.0);
}

#[test]
fn a_folder_that_cannot_be_written_still_shows_its_scores() {
    let folder = DataFolder(Dir::new());
    folder.player().finish_run_with(8);
    folder.block();
    let player = folder.player();
    assert_eq!((player.app.high_score(), player.log.take()), (8.0, Vec::new()));
}

#[test]
fn a_recording_that_could_not_be_written_fails_the_end_unless_it_can_be_by_then() {
    let dir = Dir::with(&[("g.lua", GAME)]);
    let mut config = Config::new(Packs::new(dir.path("g.lua")));
    config.record = Some(dir.path("later/r.replay"));
    let mut player = Player::with(config, Host::in_memory());
    player.finish_run_with(5);
    player.tap("enter");
    assert!(player.app.finish().unwrap_err().message().contains("cannot write the replay"));
    std::fs::create_dir(dir.path("later")).unwrap();
    player.app.finish().unwrap();
    assert_eq!(dir.sim("--replay later/r.replay")["score"], 5);
}

#[test]
fn a_game_that_is_broken_at_launch_waits_and_then_takes_up_every_save() {
    let dir = Dir::with(&[("g.lua", "game {")]);
    let mut host = Host::in_memory();
    host.watch = Watch::EveryFrame;
    let mut player = Player::with(Config::new(Packs::new(dir.path("g.lua"))), host);
    for key in ["enter", "f2", "f3", "f4", "f5", "f6", "f9", "f12", "backspace", "period", "f2", "f5"] {
        player.tap(key);
    }
    assert!(player.log.take()[0].contains("g.lua:1"));
    dir.write("g.lua", GAME);
    player.wait(5);
    assert_eq!(player.state(), (Mode::Start, 0));

    player.hold("space", 2);
    dir.write("g.lua", GAME.replace("'space'", "'j'").replace("+ 1", "+ 10"));
    player.wait(1);
    player.hold("j", 2);
    assert_eq!(player.game().score(), 22.0);
    assert_eq!(player.log.take().last().unwrap(), "reloaded g.lua");
}

#[test]
fn with_nobody_there_the_game_starts_again_after_three_seconds_and_has_no_menu() {
    let mut config = Config::new(from_text(GAME));
    config.is_unattended = true;
    let mut player = Player::with(config, Host::in_memory());
    player.tap("pad_start");
    player.finish_run_with(2);
    player.wait(179);
    assert_eq!(player.tick(), 100);
    player.wait(12);
    assert_eq!(player.tick(), 10);
    assert_eq!(player.log.take(), ["game over: score 2, a new best!"]);
    assert!(!player.has_quit);
}

#[test]
fn a_limit_of_ticks_is_kept_within_a_long_frame() {
    let mut config = Config::new(from_text(GAME));
    config.shows_start_screen = false;
    config.ticks = Some(2);
    let mut player = Player::with(config, Host::in_memory());
    player.frame(5 * Clock::TICK, &[]);
    assert!(player.has_quit && player.tick() == 2);
}

#[test]
fn no_run_of_keys_clicks_and_screen_sizes_panics() {
    use proptest::prelude::*;
    #[rustfmt::skip]
    const KEYS: &[&str] = &[
        "escape", "enter", "space", "up", "down", "left", "tab", "delete", "backspace", "comma", "period", "m",
        "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f10", "f12", "mouse_left", "mouse_left", "no such key",
    ];
    let event = prop_oneof![
        8 => (prop::sample::select(KEYS), any::<bool>()).prop_map(|(name, down)| key(name, down)),
        2 => (-50.0..1400.0, -50.0..800.0).prop_map(|(x, y)| InputEvent::Pointer(Vec2::new(x, y))),
        1 => Just(InputEvent::LostFocus),
        1 => (-9.0..9.0).prop_map(InputEvent::Wheel),
        1 => prop::sample::select(vec!['7', '-', '"', 'é']).prop_map(InputEvent::Text),
    ];
    let screen = prop::sample::select(vec![SCREEN, Vec2::new(300.0, 900.0), Vec2::new(40.0, 30.0), Vec2::ZERO]);
    crate::for_all(30, (screen, prop::collection::vec(event, 400)), |(screen, events)| {
        let mut player = Player::at_start_screen(from_text(GAME));
        for events in events.chunks(2) {
            player.app.frame(FrameInput::new(3 * Clock::TICK, events).on_screen(screen), &mut player.output);
        }
        assert_eq!(player.app.session().faults(), None);
    });
}
