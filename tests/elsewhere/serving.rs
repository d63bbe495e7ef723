//! `moonbox serve`.

use crate::chromium::Chromium;
use crate::common::{Dir, Running, eventually, png_of};
use crate::static_host::StaticHost;
use crate::studio_tab::StudioTab;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

fn game(word: &str) -> String {
    format!(
        "scene 'play' {{}}
game {{ first = 'play', map = 'room',
  on_draw = function(w) print(('{word} %d at %d;'):format(select(3, w:bounds()), w.tick)) end }}"
    )
}

fn room(width: u32) -> String {
    format!("<map orientation='orthogonal' width='{width}' height='30' tilewidth='10' tileheight='10'></map>")
}

fn folder() -> Dir {
    let map = "tilemap 'room' { file = 'room.tmx' }";
    Dir::with(&[("g/game.lua", &game("first")), ("g/map.lua", map), ("g/room.tmx", &room(40))])
}

/// Gives the server and its address.
fn serve(dir: &Dir, arguments: &str) -> (Running, String) {
    let mut command = dir.command(&format!("serve {arguments}"));
    let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, line.strip_prefix("serving at ").unwrap().to_owned())
}

fn port_of(address: &str) -> &str {
    address.trim_end_matches('/').rsplit(':').next().unwrap()
}

fn tick_with(studio: &mut StudioTab, words: &str) -> u32 {
    studio.until_printed(words).rsplit(' ').next().unwrap().trim_end_matches(';').parse().unwrap()
}

#[test]
fn every_save_takes_effect_in_the_browser_and_no_mistake_costs_the_run() {
    let dir = folder();
    let (_server, address) = serve(&dir, "g --port 0");
    let mut studio = StudioTab::at(&address);
    studio.click("Play");
    eventually("ticks went by", || tick_with(&mut studio, "first 400") > 30);

    dir.write("g/game.lua", game("second"));
    assert!(tick_with(&mut studio, "second 400") > 30);
    assert_eq!(studio.text(), game("second"));
    dir.write("g/room.tmx", room(50));
    let before = tick_with(&mut studio, "second 500");
    studio.until_printed("reloaded room.tmx");

    dir.write("g/game.lua", game("third") + "\nenemy 5");
    studio.until_shown("#problems", "game.lua:4");
    dir.write("g/game.lua", b"\xff game");
    studio.until_shown("#problems", "not UTF-8");
    dir.write("g/game.lua", game("fourth"));
    assert!(tick_with(&mut studio, "fourth 500") > before);

    dir.write("g/mods/late.lua", "print('a new mod') sprite 'big' { image = 'big.png' }");
    dir.write("g/mods/old.lua.txt", "");
    studio.until_shown("#problems", "there is no file `big.png`");
    dir.write("g/mods/big.png", png_of(1, 1, |_, _| [0; 3]));
    studio.until("!problems.innerText.includes('big.png')");
    studio.until_shown("#problems", "`mods/old.lua.txt` is left out");
    dir.write("g/mods/big.png", vec![0; 33 << 20]);
    studio.until_shown("#problems", "larger than the limit of 32 MiB");
    studio.keep_shot("studio-7-served");
}

#[test]
fn what_is_typed_is_written_as_the_file_was_saved_and_a_deleted_file_is_kept() {
    let dir = folder();
    let encodings: [fn(&str) -> Vec<u8>; 2] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let (_server, address) = serve(&dir, "g --port 0");
    let mut studio = StudioTab::at(&address);
    for (encode, word) in encodings.into_iter().zip(["marked", "wide"]) {
        dir.write("g/game.lua", encode(&game(word)));
        studio.until_shown("#editor", word);
        studio.paste(&game("café"));
        eventually("it was written", || std::fs::read(dir.path("g/game.lua")).unwrap() == encode(&game("café")));
    }

    studio.give_name("New…", "lib/näme");
    studio.type_in("return 1");
    eventually("it was made", || std::fs::read(dir.path("g/lib/näme.lua")).is_ok_and(|bytes| bytes == b"return 1"));
    studio.click("Delete");
    eventually("it went", || !dir.path("g/lib/näme.lua").exists());
    assert_eq!(dir.read(".data/removed-files/näme.lua"), "return 1");
    studio.click("Undo delete");
    eventually("it came back", || dir.path("g/lib/näme.lua").exists());
}

#[test]
fn the_page_and_the_disk_both_keep_their_edits_while_the_server_is_away_and_another_game_gets_none() {
    let dir = folder();
    dir.write("h/game.lua", "game { title = 'Another' }");
    let (server, address) = serve(&dir, "g --port 0");
    let port = port_of(&address);
    let mut studio = StudioTab::at(&address);
    drop(server);
    studio.paste(&game("typed"));
    studio.until_shown("#trouble", "does not answer");
    studio.until_printed("typed 400");

    let (other, _) = serve(&dir, &format!("h --port {port}"));
    studio.until_shown("#trouble", "now has another game");
    drop(other);
    dir.write("g/game.lua", format!("-- saved\n{}", game("first")));
    let (server, _) = serve(&dir, &format!("g --port {port}"));
    eventually("both edits were in the file", || dir.read("g/game.lua") == format!("-- saved\n{}", game("typed")));
    studio.until("trouble.hidden");
    assert_eq!(dir.read("h/game.lua"), "game { title = 'Another' }");

    drop(server);
    let _other = serve(&dir, &format!("h --port {port}"));
    eventually("the page had the other game", || {
        studio.0.call("Target.getTargetInfo", serde_json::json!({}))["targetInfo"]["title"]
            .to_string()
            .contains("Another")
    });
}

#[test]
fn a_seventh_tab_loads() {
    let dir = folder();
    let (_server, address) = serve(&dir, "g --port 0");
    let mut studio = StudioTab::at(&address);
    for _ in 0..6 {
        studio.0.new_tab();
        studio.open(&address);
    }
    assert_eq!(studio.text(), game("first"));
}

#[test]
fn another_site_can_neither_read_nor_write() {
    let dir = folder();
    let (_server, address) = serve(&dir, "g --port 0");
    dir.write("other/index.html", "<p>Another site");
    let mut tab = Chromium::start();
    tab.open(&StaticHost::of(dir.path("other")).address("index.html"));
    let attempts = format!(
        "Promise.allSettled([
           fetch('{address}project.json').then(answer => answer.text()),
           fetch('{address}files/g/game.lua', {{ method: 'PUT', body: 'x' }}),
           fetch('{address}files/g/new.lua', {{ method: 'PUT', body: 'x', headers: {{ 'Moonbox-Token': '' }} }}),
         ]).then(all => all.map(it => it.status))"
    );
    assert_eq!(tab.outer_value(&attempts), serde_json::json!(["rejected"; 3].to_vec()));
    assert!(dir.read("g/game.lua") == game("first") && !dir.path("g/new.lua").exists());
}

#[test]
fn the_server_answers_only_its_own_page_and_writes_only_inside_the_packs() {
    let dir = Dir::with(&[
        ("g/game.lua", "game {}"),
        ("g/.git/config", "private"),
        ("one.lua", ""),
        ("notes.txt", "private"),
    ]);
    std::os::unix::fs::symlink(dir.path(""), dir.path("g/.up")).unwrap();
    std::fs::create_dir(dir.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink(dir.path("elsewhere"), dir.path("g/link")).unwrap();
    let (_server, address) = serve(&dir, "g --mod one.lua --port 0");
    let host = address.trim_start_matches("http://").trim_end_matches('/');
    let ask = |request: &str, name: &str, headers: &str| {
        let mut stream = TcpStream::connect(host).unwrap();
        write!(stream, "{request} HTTP/1.0\r\nHost: {name}\r\nContent-Length: 1\r\n{headers}\r\nx").unwrap();
        let mut answer = Vec::new();
        _ = stream.read_to_end(&mut answer);
        String::from_utf8_lossy(&answer[9..]).into_owned()
    };
    assert!(host.starts_with("127.0.0.1:"));
    assert!(ask("GET /project.json", "another.test", "").starts_with("403"));
    let project = ask("GET /project.json", "localhost", "");
    let token = format!("Moonbox-Token: {}\r\n", &project.split("\"token\":\"").nth(1).unwrap()[..32]);
    let status = |request: &str, headers: &str| ask(request, host, headers)[..3].to_owned();

    for request in ["GET /files", "GET /files/g/game.lua", "PUT /files/g/new.lua", "DELETE /files/g/game.lua"] {
        assert_eq!(status(request, ""), "403", "{request}");
    }
    for path in
        ["g/../notes.txt", "g/%2e%2e/notes.txt", "g/.git/config", "g/.up/notes.txt", "one/notes.txt", "g//etc/hostname"]
    {
        assert_eq!(status(&format!("GET /files/{path}"), &token), "404", "{path}");
    }
    for path in ["g/../new.lua", "g/..%5cnew.lua", "g/.git/new.lua", "g/link/new.lua", "one/new.lua", "g/CON.lua"] {
        assert_eq!(status(&format!("PUT /files/{path}"), &token), "422", "{path}");
    }
    assert_eq!(status("PUT /files/g/game.lua", &token), "412", "it names no version that it replaces");
    assert_eq!(status("PUT /files/g/new.lua", &token), "200");
    assert!(dir.read("g/new.lua") == "x" && !dir.path("new.lua").exists() && !dir.path("elsewhere/new.lua").exists());

    let port = port_of(&address);
    dir.run(&format!("serve g --port {port}")).failed(1, &[&format!("cannot listen on port {port}")]);
}
