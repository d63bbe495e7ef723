//! The web player as a visitor meets it.

use crate::chromium::Chromium;
use crate::common::{Dir, Image, repo};
use crate::static_host::StaticHost;
use crate::visit::{OUTSIDE, Visit, export_site};

/// Says what each frame of the runner shows.
const PROBE: &str = "patch 'game' { on_draw = function(w, draw)
  print(('tick %d, %s, over %s, score %d, best %d;'):format(w.tick, w:first('dino').pose, w.over, w.score, draw.high_score))
end }";

const ERROR_PANEL_RED: [u8; 3] = [255, 96, 110];

fn number_after(line: &str, word: &str) -> u32 {
    line.split(word).nth(1).unwrap().trim().split([',', ';']).next().unwrap().parse().unwrap()
}

#[test]
fn in_a_frame_the_runner_is_played_by_keyboard_and_keeps_its_high_score() {
    let mut visit = Visit::of(Dir::with(&[("probe.lua", PROBE)]), "runner --mod probe.lua");
    assert!(visit.soon_printed().starts_with("tick 0,"));
    visit.press("Enter");
    visit.until_printed("running");
    visit.prints_after("jumping", |visit| visit.press("Space"));

    visit.click(OUTSIDE);
    let paused = visit.soon_printed();
    assert_eq!(visit.soon_printed(), paused);
    assert_eq!(visit.tab.value("unfocused.hidden"), false);
    visit.click([20.0, 280.0]);
    assert_ne!(visit.soon_printed(), paused);
    visit.press("ArrowDown");

    let score = number_after(&visit.until_printed("over true"), "score");
    assert!(score > 0);
    assert_eq!(visit.scrolled(), 0);
    let asked = visit.tab.events("Network.requestWillBeSent");
    let addresses = asked.iter().filter_map(|it| it["request"]["url"].as_str().filter(|url| !url.starts_with("data:")));
    let own_host = visit.game_host.address("");
    let to_others: Vec<&str> = addresses.filter(|address| !address.starts_with(&own_host)).collect();
    assert_eq!(to_others, [visit.outer_host.address("index.html")]);

    visit.load();
    assert_eq!(number_after(&visit.soon_printed(), "best"), score);
    assert_eq!(visit.tab.console("error"), [""; 0]);
}

#[test]
fn the_picture_is_the_rasterisers() {
    let still = "scene 'still' { on_enter = function(w) w:spawn('cactus_large', { x = 300 }); w:freeze(100000) end }
      patch 'game' { first = 'still', on_draw = function(w) print('tick ' .. w.tick) end }
      patch 'spawner:track' { start = 1000000 }
      patch 'game' { on_start = function(w) for it in w:each('scenery') do it:remove() end end }";
    let mut visit = Visit::of(Dir::with(&[("still.lua", still)]), "runner --mod still.lua");
    visit.soon_printed();
    let shot = visit.shot();
    visit.dir.sim("runner --mod still.lua --ticks 5 --screenshot expected.png");
    let expected = Image::open(&visit.dir.path("expected.png"));
    // The game is 600 by 150, in the middle of the frame.
    let is_near = |a: [u8; 3], b: [u8; 3]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 1);
    let differing = (0..600 * 150).filter(|at| !is_near(shot.at(at % 600, at / 600 + 75), expected.pixels[*at]));
    assert_eq!(differing.count(), 0);
    assert!(expected.pixels.iter().collect::<std::collections::BTreeSet<_>>().len() > 3);
}

#[test]
fn a_script_that_fails_or_runs_away_shows_its_error_and_the_game_starts_again() {
    let game = "local function deeper(n) return 1 + deeper(n + 1) end
      local function through_rust() return ('x'):gsub('x', through_rust) end
      game { actions = { a = { 'a' }, b = { 'b' }, c = { 'c' }, d = { 'd' }, e = { 'e' } },
      on_tick = function(w)
        if w:pressed('a') then error('on purpose') end
        while w:pressed('b') do pcall(function() while true do end end) end
        if w:pressed('c') then deeper(1) end
        if w:pressed('d') then through_rust() end
        local hoard = {}
        while w:pressed('e') do hoard[#hoard + 1] = ('x'):rep(1 << 25) .. #hoard end
      end,
      on_draw = function(w) print('tick ' .. w.tick) end }";
    let mut visit = Visit::of_script(game);
    for (key, line) in [("KeyA", 5), ("KeyB", 6), ("KeyC", 1), ("KeyD", 2), ("KeyE", 10)] {
        visit.prints_after(&format!("g/g.lua:{line}"), |visit| visit.press(key));
        let halted = visit.soon_printed();
        assert_eq!(visit.soon_printed(), halted);
        assert!(visit.shot().pixels.contains(&ERROR_PANEL_RED), "{key}");
        visit.press("F5");
        assert_ne!(visit.soon_printed(), visit.soon_printed());
    }
    assert_eq!(visit.tab.console("error"), [""; 0]);
}

#[test]
fn the_title_stays_text() {
    let title = "</title><img src=x onerror=alert(1)> &amp; \"{{bytes}}\" é";
    let mut visit =
        Visit::of_script(&format!("game {{ title = [[{title}]], on_draw = function() print('drawn') end }}"));
    assert_eq!(visit.tab.value("document.querySelector('h1').textContent"), title);
    assert_eq!(visit.tab.value("document.title"), title);
    assert_eq!(visit.tab.value("document.images.length"), 1);
    assert_eq!(visit.tab.value("document.querySelector('progress').position"), 1);
}

#[test]
fn progress_is_kept_when_the_page_goes_and_blocked_storage_costs_only_a_warning() {
    let game = "game { saved = { ticks = 0 }, on_tick = function(w) w.saved.ticks = w.saved.ticks + 1 end,
      on_draw = function(w) print('ticks ' .. w.saved.ticks .. ';') end }";
    let mut visit = Visit::of_script(game);
    visit.press("Enter");
    visit.soon_printed();
    let seen = number_after(&visit.soon_printed(), "ticks");
    visit.load();
    assert!(number_after(&visit.soon_printed(), "ticks") >= seen && seen > 0);
    drop(visit);

    let block =
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })";
    let mut visit = Visit::prepared(Dir::with(&[("g.lua", game)]), "g.lua", block);
    visit.prints_after("the browser's storage is full or blocked", |visit| visit.press("Enter"));
    assert_ne!(visit.soon_printed(), visit.soon_printed());
}

#[test]
fn what_the_last_release_stored_in_a_browser_is_taken_over() {
    let released = |name: &str| std::fs::read_to_string(repo(&format!("tests/data/released/6fb5084/{name}"))).unwrap();
    let game = released("extra/diary/game.lua")
        + "patch 'game' { on_draw = function(_, draw) print('best ' .. draw.high_score) end }";
    let dir = Dir::with(&[("diary/game.lua", &game), ("diary/pack.toml", &released("extra/diary/pack.toml"))]);
    let fill = format!("Object.assign(localStorage, {})", released("stored/browser.json"));
    let mut visit = Visit::prepared(dir, "diary", &fill);
    assert_eq!(number_after(&(visit.soon_printed().replace(".0", "") + ";"), "best"), 100);
    visit.prints_after("runs 2;", |visit| visit.press("Enter"));
    assert!(visit.dir.read("site/LICENSES.txt").contains("PUC-Rio"));
}

#[test]
fn a_dropped_mod_is_loaded_and_kept_if_the_game_takes_mods() {
    let game = |mods| {
        format!(
            "game {{ release = {{ mods = {mods} }}, state = {{ word = 'plain' }},
              on_draw = function(w) print(w.word .. ' at ' .. w.tick .. ';') end }}"
        )
    };
    let saying = |word| format!("patch 'game' {{ state = {{ word = '{word}' }} }}");
    let mut visit = Visit::of_script(&game(true));

    let utf_16: Vec<u8> = format!("\u{feff}{}", saying("café")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    visit.dir.write("Größe.LUA", utf_16);
    visit.prints_after("café at", |visit| visit.drop_file("Größe.LUA"));

    visit.dir.write("broken.lua", "\nenemy 'x' {");
    visit.prints_after("broken.lua:2", |visit| visit.drop_file("broken.lua"));
    assert!(visit.soon_printed().starts_with("café"));
    visit.dir.write("notes.txt", "");
    visit.prints_after("a mod is a .lua or a .zip file", |visit| visit.drop_file("notes.txt"));

    let mut zip = zip::ZipWriter::new(std::fs::File::create(visit.dir.path("more.zip")).unwrap());
    zip.start_file("more/main.lua", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, saying("zipped").as_bytes()).unwrap();
    zip.finish().unwrap();
    visit.prints_after("zipped at", |visit| visit.drop_file("more.zip"));
    visit.load();
    assert!(visit.soon_printed().starts_with("zipped"));
    drop(visit);

    let mut visit = Visit::of_script(&game(false));
    visit.dir.write("mod.lua", saying("modded"));
    visit.prints_after("This game takes no mods", |visit| visit.drop_file("mod.lua"));
    assert!(visit.soon_printed().starts_with("plain"));
}

#[test]
fn a_missing_or_damaged_file_is_named_on_the_page() {
    let dir = Dir::new();
    export_site(&dir, "runner");
    let host = StaticHost::of(dir.path(""));
    let mut tab = Chromium::start();
    let mut says = |query: &str, words: &str| {
        tab.open(&host.address(&format!("site/index.html{query}")));
        tab.until("it failed", |tab| !tab.console("error").is_empty());
        let shown = tab.value("notice.hidden || retry.hidden ? '' : message.textContent");
        assert!(shown.as_str().unwrap().contains(words), "{shown}");
    };
    says("?verify=gone.replay", "cannot load gone.replay: the host answered 404");
    says("?verify=icon.png", "cannot play icon.png");
    says("?verify=../run.replay", "it must lie beside this page");
    says(&format!("?verify={}", host.address("run.replay").replace("http:", "https:")), "it must lie beside this page");
    dir.write("site/game.bin", &std::fs::read(dir.path("site/game.bin")).unwrap()[1..]);
    says("", "this copy of the game is damaged");
    dir.write("site/player.wasm", &std::fs::read(dir.path("site/player.wasm")).unwrap()[..1000]);
    says("", "cannot load player.wasm: 1000 bytes came");
    for (file, words) in
        [("player.wasm", "cannot load player.wasm"), ("keys.js", "a script"), ("gl.js", "cannot load gl.js")]
    {
        std::fs::remove_file(dir.path(&format!("site/{file}"))).unwrap();
        says("", words);
    }

    export_site(&dir, "runner");
    tab.value("retry.click()");
    std::thread::sleep(std::time::Duration::from_secs(1));
    tab.until("it loaded", |tab| tab.value("window.cover?.hidden && notice.hidden") == true);
}

#[test]
fn the_runners_export_is_small_and_replaces_only_an_earlier_one() {
    let dir = Dir::new();
    for _ in 0..2 {
        dir.run("export runner --for web --out .").succeeded();
    }
    let bytes = dir.path("runner-web.zip").metadata().unwrap().len();
    assert!(bytes < 2_000_000, "{bytes} bytes");

    zip::ZipWriter::new(std::fs::File::create(dir.path("runner-web.zip")).unwrap()).finish().unwrap();
    dir.run("export runner --for web --out .").failed(1, &["is not an earlier export"]);
}

#[test]
fn only_an_export_with_tools_carries_design_mode_and_its_console_works_there() {
    let game = "game { release = { tools = TOOLS }, on_draw = function(w) print(('score %d;'):format(w.score)) end }";
    let has_its_font = |dir: &Dir| {
        let player = std::fs::read(dir.path("site/player.wasm")).unwrap();
        player.windows(12).any(|bytes| bytes == b"Ubuntu-Light")
    };
    let plain = Dir::with(&[("g.lua", &game.replace("TOOLS", "false"))]);
    export_site(&plain, "g.lua");
    assert!(!has_its_font(&plain));

    let mut visit = Visit::of_script(&game.replace("TOOLS", "true"));
    assert!(has_its_font(&visit.dir) && !visit.dir.path("site/player-with-tools.wasm").exists());
    visit.tab.value("window.moonboxTestTexts = []");
    visit.press("F2");
    visit.soon_printed();
    let console =
        visit.tab.value("moonboxTestTexts.find(([text]) => text == 'Console')[1].slice(0, 2).map(it => it + 4)");
    let console = serde_json::from_value(console).unwrap();
    visit.mouse("mouseMoved", console);
    visit.soon_printed();
    visit.click(console);
    visit.soon_printed();
    for character in "world.score = 42".chars() {
        let event = serde_json::json!({ "type": "keyDown", "code": "KeyQ", "key": character });
        visit.tab.call("Input.dispatchKeyEvent", event);
    }
    visit.prints_after("score 42;", |visit| visit.press("Enter"));
}
