//! The studio as a static site: from a first obstacle to a link and a zip.

use crate::common::{Dir, eventually, png_of, repo};
use crate::static_host::{StaticHost, unzip};
use crate::studio_tab::StudioTab;
use serde_json::json;

/// Its own check is over in a moment.
pub const SMALL_GAME: &str = "scene 'play' {}
game { size = { 200, 100 }, first = 'play', actions = { up = { 'up' } }, check = { ticks = 200 },
  on_start = function(world) world:spawn('hero') end }
player 'hero' { x = 20, y = 50, hitboxes = { box(0, 0, 8, 8) } }
collide('player', 'obstacle', { on_hit = function(_, _, world) world:game_over() end })";

/// Gives the address of the studio.
pub fn host_studio(dir: &Dir, game: &str) -> String {
    let ran = dir.run(&format!("export {game} --for studio --out zips")).succeeded();
    unzip(&dir.path(ran.out.split(' ').nth(1).unwrap()), &dir.path("site"));
    StaticHost::of(dir.path("site")).address("index.html")
}

pub fn small_studio() -> (Dir, String, StudioTab) {
    let dir = Dir::with(&[("g/game.lua", SMALL_GAME), ("g/pack.toml", "id = 'small'\nversion = '1.0'")]);
    let address = host_studio(&dir, "g");
    let studio = StudioTab::at(&address);
    (dir, address, studio)
}

fn link_of(studio: &mut StudioTab) -> String {
    studio.click("Share");
    studio.until("document.querySelector('dialog textarea')");
    let link = studio.value("document.querySelector('dialog textarea').value");
    studio.click("Close");
    link.as_str().unwrap().to_owned()
}

#[test]
fn the_readmes_obstacle_is_typed_mended_tuned_checked_kept_shared_and_downloaded() {
    let readme = std::fs::read_to_string(repo("README.md")).unwrap();
    let log = readme.split("```lua runner\n").nth(1).unwrap().split("```").next().unwrap();
    let probe = "patch 'spawner:track' { start = 5 }
      for _, name in ipairs { 'cactus_small', 'cactus_large', 'pterodactyl' } do patch(name) { spawn = false } end
      patch 'game' { check = { ticks = 400 }, on_tick = function(world)
        local log = world:first('obstacle')
        if log and log.type == 'log' and log.age == 2 then print('a log at y ' .. log.y) end
      end }";
    let dir = Dir::with(&[("probe.lua", probe)]);
    let address = host_studio(&dir, "runner --mod probe.lua");
    let mut studio = StudioTab::at(&address);
    assert!(studio.text().contains("obstacle \"crate\""));
    studio.keep_shot("studio-1-first");

    studio.press("^a");
    studio.type_in(&log.lines().map(|line| format!("{}\n", line.trim_start())).collect::<String>());
    assert_eq!(studio.text(), log);
    studio.until_printed("reloaded crate.lua");
    studio.until("problems.childElementCount == 0");
    studio.press("^Enter");
    studio.until_printed("a log at y 116");

    studio.press("^Enter");
    studio.type_in("enemy 'x' { hitboxs = {} }");
    studio.until_shown("#problems", "crate.lua:11 unknown field `hitboxs`");
    studio.until_shown(".cm-lintRange-error", "hitboxs");
    studio.keep_shot("studio-2-mistake");
    studio.paste(log);
    studio.until("problems.childElementCount == 0 && !document.querySelector('.cm-lintRange')");

    studio.click("Design mode");
    studio.click_in_game("log");
    studio.click_in_game("Tune");
    let [x, y] = studio.in_game("116");
    studio.mouse("mouseMoved", [x, y], false);
    studio.mouse("mousePressed", [x, y], true);
    for step in 1..=4 {
        studio.mouse("mouseMoved", [x - 3.0 * f64::from(step), y], true);
    }
    studio.mouse("mouseReleased", [x - 12.0, y], false);
    studio.0.until("the editor had the number", |tab| tab.outer_value("editor.innerText.includes('y = 116')") == false);
    let tuned = studio.text();
    let height = tuned.split("  y = ").nth(1).unwrap().split(',').next().unwrap().to_owned();
    assert_eq!(tuned, log.replace("116", &height));
    studio.keep_shot("studio-3-tuned");
    studio.click("Design mode");

    studio.click("crate_test.lua");
    studio.click("Delete");
    assert!(studio.check().starts_with("survivable"));
    studio.keep_shot("studio-4-checked");

    studio.open(&address);
    assert_eq!(studio.text(), tuned);
    let link = link_of(&mut studio);
    studio.download_to(&dir.path("downloads"));
    studio.click("Download");
    eventually("the zip came", || dir.path("downloads/my-mod-0.1.zip").exists());
    dir.run("check downloads/my-mod-0.1.zip --seeds 1 --ticks 600").succeeded();
    dir.write("my-mod/crate.lua", &tuned);
    unzip(&dir.path("downloads/my-mod-0.1.zip"), &dir.path("unzipped"));
    dir.write("my-mod/pack.toml", dir.read("unzipped/my-mod/pack.toml"));
    dir.run("pack my-mod").succeeded();
    assert_eq!(
        std::fs::read(dir.path("my-mod-0.1.zip")).unwrap(),
        std::fs::read(dir.path("downloads/my-mod-0.1.zip")).unwrap()
    );

    let asked = studio.0.events("Network.requestWillBeSent");
    let is_own = |url: &str| url.starts_with(address.trim_end_matches("index.html")) || !url.starts_with("http");
    assert!(asked.iter().all(|it| is_own(it["request"]["url"].as_str().unwrap())));
    assert_eq!(studio.0.console("error"), [""; 0]);
    drop(studio);

    let mut friend = StudioTab::at(&link);
    friend.in_game("Press Enter to start");
    friend.keep_shot("studio-5-link");
    friend.press("Enter");
    friend.until_printed(&format!("a log at y {height}"));
    friend.click("Edit");
    friend.until("location.hash == '' && mods.value == 'my-mod'");
    assert_eq!(friend.text(), tuned);
    assert!(dir.path("zips/runner-studio.zip").metadata().unwrap().len() < 4_000_000);
}

#[test]
fn a_finding_shows_its_picture_its_line_and_its_replay_and_a_check_can_be_stopped() {
    let (_dir, _, mut studio) = small_studio();
    studio.paste(
        "\nobstacle 'wall' { x = 150, vx = -1, hitboxes = { box(0, 0, 8, 100) }, spawn = {} }
        spawner 'walls' { layer = 'obstacle', every = 1000 }
        patch 'game' { on_draw = function(world) if world.over then print('over at ' .. world.tick) end end }",
    );
    let verdict = studio.check();
    assert!(verdict.starts_with("impossible"), "{verdict}");
    studio.until_shown("#report", "Tests: 0 passed, 1 failed");
    studio.until("report.querySelector('img').naturalWidth > 0");
    studio.click("confetti.lua:2");
    studio.until_shown(".cm-activeLine", "obstacle 'wall'");
    studio.click("Watch");
    studio.until_printed(&format!("over at {}", verdict.rsplit(' ').next().unwrap()));
    studio.click("Stop the replay");
    studio.until_shown("#restart", "Restart");

    studio.paste("patch 'game' { check = { ticks = 100000 }, on_tick = function() for _ = 1, 1e5 do end end }");
    studio.click("Check");
    studio.until_shown("#report strong", "Checking: ");
    studio.click("Stop");
    studio.until_shown("#report strong", "Stopped.");
}

#[test]
fn half_a_line_costs_no_entity_and_the_tools_jump_to_a_line() {
    let (_dir, _, mut studio) = small_studio();
    let rock = "entity 'rock' { on_tick = function(self)\n print('rock ' .. self.id) end }
      patch 'game' { on_tick = function(world) if world.tick == 1 then world:spawn('rock') end end }";
    studio.paste(rock);
    studio.until_printed("reloaded");
    studio.click("Restart");
    let line = studio.until_printed("rock ");
    // A version that loses the rock is held back for 0.7 s. With the game's clock stopped, those never pass.
    studio.value("{ const clock = game.contentWindow.performance; const now = clock.now(); clock.now = () => now; 0 }");
    studio.paste("-- nothing");
    studio.until("performance.getEntriesByName('save').length && !performance.getEntriesByName('status').length");
    studio.paste(&format!("{rock} print('whole again')"));
    studio.until_printed("whole again");
    studio.value("delete game.contentWindow.performance.now");
    studio.paste("entity 'rock' { on_ti");
    studio.until_shown("#problems", "confetti.lua:1");
    studio.paste(&rock.replace("'rock ' ..", "'same rock ' .."));
    studio.until("problems.childElementCount == 0");
    studio.click("Play");
    studio.until_printed(&format!("same {line}"));

    studio.click("pack.toml");
    studio.click("Design mode");
    studio.click_in_game("Freeze");
    studio.click_in_game("Log");
    studio.click_in_game("confetti.lua:2");
    studio.until_shown(".cm-activeLine", "print('same rock");
    studio.until("document.activeElement.classList.contains('cm-content')");
    assert_eq!(studio.0.console("error"), [""; 0]);

    // As "Try again" does.
    studio.paste("print('once more')");
    studio.value("game.contentWindow.marked = true; game.contentWindow.location.reload()");
    studio.until("!game.contentWindow.marked && game.contentDocument.querySelector('#cover')?.hidden");
    studio.until_printed("once more");
}

#[test]
fn a_key_without_a_name_types_and_the_hitbox_editor_hears_its_keys() {
    let (_dir, _, mut studio) = small_studio();
    studio.click("Design mode");
    studio.in_game("Freeze");
    studio.value("game.contentDocument.addEventListener('keydown', event => window.heard = event.key)");
    studio.press("^s");
    assert_eq!(studio.value("heard"), "s");

    studio.click_in_game("Console");
    for (code, key) in [("Numpad6", "6"), ("NumpadMultiply", "*"), ("Numpad7", "7")] {
        for kind in ["keyDown", "keyUp"] {
            studio.0.call("Input.dispatchKeyEvent", json!({ "type": kind, "code": code, "key": key, "text": key }));
        }
    }
    studio.in_game("6*7");
}

#[test]
fn completion_and_help_know_the_place() {
    let (_dir, _, mut studio) = small_studio();
    let cases = [
        ("obsta", "obstacle"),
        ("enemy 'a' { hitb", "hitboxes = "),
        ("enemy 'a' { motion = { grav", "gravity = "),
        ("enemy 'a' { hitboxes = { circ", "circle"),
        ("game { on_tick = function(world) if x then world:game_o", "game_over"),
        ("enemy 'a' { on_tick = function(self) end, on_dea", "on_death = "),
        ("world.camera:sha", "shake"),
        ("draw:text('--', 1, 2, { ali", "align = "),
    ];
    for (typed, completed) in cases {
        studio.paste(" ");
        studio.type_in(typed);
        studio.until_shown(".cm-tooltip-autocomplete", completed.trim_end_matches(" = "));
        // CodeMirror takes no choice from a list that has only just opened.
        std::thread::sleep(std::time::Duration::from_millis(150));
        studio.press("Tab");
        assert!(studio.text().ends_with(completed), "{}", studio.text());
    }
    studio.paste("collide('a', 'b')");
    let word = studio.value(
        "{ const area = document.querySelector('.cm-line').getBoundingClientRect(); [area.x + 20, area.y + 8] }",
    );
    studio.mouse("mouseMoved", serde_json::from_value(word).unwrap(), false);
    studio.until_shown(".cm-tooltip-hover", "Makes two layers or types collide.");
}

#[test]
fn files_are_added_renamed_and_dropped_in_and_an_example_is_a_click_away() {
    let dir = Dir::new();
    dir.write("Größe 2.PNG", png_of(7, 3, |_, _| [9, 9, 9]));
    let mut studio = StudioTab::at(&host_studio(&dir, "runner"));
    studio.drop_file(&dir.path("Größe 2.PNG"), [300.0, 300.0]);
    studio.until("preview.querySelector('img')?.naturalWidth == 7");
    studio.give_name("Rename…", "art/idol.png");
    studio.give_name("New…", "CRATE");
    studio.until_shown("dialog", "That name is taken.");
    studio.press("^a");
    studio.type_in("../x\n");
    studio.until_shown("dialog", "A name cannot begin");
    studio.press("^a");
    studio.type_in("idol\n");
    studio.type_in("entity 'idol' { sprite = { image = 'art/idol.png' } } print('loaded')");
    studio.until_printed("reloaded idol.lua");
    studio.until("problems.childElementCount == 0");

    studio.click("New or example");
    studio.keep_shot("studio-6-examples");
    studio.click("boulder");
    studio.until_shown("#file-name", "boulder/boulder.lua");
    studio.give_name("Rename mod", "Ada's rocks");
    assert_eq!(studio.value("[...mods.options].map(it => it.value)"), json!(["Ada's rocks", "my-mod"]));
    studio.until("problems.childElementCount == 0");
}

#[test]
fn a_links_names_stay_text_and_a_bad_link_or_a_large_mod_is_refused_with_the_reason() {
    let (dir, address, mut studio) = small_studio();
    let markup = "<img src=x onerror=alert(1)>";
    studio.paste(&format!("patch 'game' {{ on_tick = function(w) assert(w.tick < 9, '{markup}') end }}"));
    studio.click("pack.toml");
    studio.paste(&format!("name = '{markup}'\ntitle = '{markup}'"));
    let link = link_of(&mut studio);
    studio.open(&link);
    studio.until_shown("#guest-name", "img src=x");
    studio.click("Edit");
    studio.click("Play");
    studio.until_shown("#problems", markup);
    assert_eq!(studio.value("document.images.length"), 1);

    let cases = [
        (link[..link.len() - 40].to_owned(), "cut short"),
        (format!("{address}#mod=1.<b>"), "cut short or damaged"),
        (format!("{address}#mod=2.AAAA"), "a newer studio"),
        (format!("{address}#mod=1.{}", "A".repeat(500_000)), "longer than the limit"),
    ];
    for (bad, why) in cases {
        studio.open(&bad);
        studio.until_shown("dialog", why);
        assert_eq!(studio.value("mods.options.length"), 2);
    }

    studio.click("Close");
    studio.click("New or example");
    studio.click("A new mod");
    let noise = |x: u32, y: u32| (x * 131 + y * 7919).wrapping_mul(2_654_435_761).rotate_left(x % 31).to_le_bytes();
    dir.write("noise.png", png_of(200, 200, |x, y| [noise(x, y)[1], noise(x, y)[2], noise(x, y)[3]]));
    studio.paste("sprite 'noise' { image = 'noise.png' }");
    studio.drop_file(&dir.path("noise.png"), [900.0, 300.0]);
    studio.until("preview.querySelector('img')");
    studio.download_to(&dir.path("downloads"));
    studio.click("Share");
    studio.until_shown("dialog", "Too large for a link");
    studio.click("Download my-mod-2-0.1.zip");
    eventually("the zip came", || dir.path("downloads/my-mod-2-0.1.zip").exists());

    studio.drop_file(&dir.path("downloads/my-mod-2-0.1.zip"), [900.0, 300.0]);
    studio.until("mods.value == 'my-mod-2-2' && files.innerText.includes('noise.png')");
}

#[test]
fn every_button_is_reached_by_the_keyboard_alone() {
    let (_dir, _, mut studio) = small_studio();
    let mut reached = Vec::new();
    for _ in 0..25 {
        if studio.value("document.activeElement.classList.contains('cm-content')") == true {
            studio.press("Escape");
        }
        studio.press("Tab");
        reached.push(studio.value("document.activeElement.id || document.activeElement.textContent"));
    }
    let wanted = studio.value("[...document.querySelectorAll('button:enabled, select, iframe')].filter(it => it.checkVisibility()).map(it => it.id || it.textContent)");
    let missed: Vec<_> = wanted.as_array().unwrap().iter().filter(|it| !reached.contains(it)).collect();
    assert!(missed.is_empty() && wanted.as_array().unwrap().len() > 15, "{missed:?}");
    assert_eq!(studio.value("[document.body.scrollWidth, document.body.scrollHeight]"), json!([1366, 650]));
}
