//! `moonbox serve`.

use crate::chromium::Chromium;
use crate::common::{Dir, Running};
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

/// Gives the server and its address.
fn serve(dir: &Dir, arguments: &str) -> (Running, String) {
    let mut command = dir.command(&format!("serve {arguments}"));
    let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, line.strip_prefix("serving at ").unwrap().to_owned())
}

fn last_line_has(tab: &mut Chromium, words: &str) -> u32 {
    tab.until(words, |tab| tab.console("info").pop().is_some_and(|line| line.contains(words)));
    let line = tab.console("info").into_iter().rfind(|line| line.contains(words)).unwrap();
    line.rsplit(' ').next().unwrap().trim_end_matches(';').parse().unwrap()
}

#[test]
fn every_save_takes_effect_in_the_browser_and_no_mistake_costs_the_run() {
    let map = "tilemap 'room' { file = 'room.tmx' }";
    let room = |width| {
        format!("<map orientation='orthogonal' width='{width}' height='30' tilewidth='10' tileheight='10'></map>")
    };
    let dir = Dir::with(&[("g/game.lua", &game("first")), ("g/map.lua", map), ("g/room.tmx", &room(40))]);
    let (_server, address) = serve(&dir, "g --port 0");
    let mut tab = Chromium::start();
    tab.open(&address);
    tab.until("ticks went by", |tab| last_line_has(tab, "first 400") > 30);

    dir.write("g/game.lua", game("second"));
    assert!(last_line_has(&mut tab, "second 400") > 30);
    dir.write("g/room.tmx", room(50));
    let before = last_line_has(&mut tab, "second 500");
    assert!(tab.console("info").contains(&"reloaded room.tmx".to_owned()));

    dir.write("g/game.lua", game("third") + "\nenemy 5");
    tab.until("the error came", |tab| tab.console("info").iter().any(|line| line.contains("g/game.lua:4")));
    dir.write("g/game.lua", b"\xff game");
    tab.until("the page said why", |tab| tab.value("message.textContent.includes('not UTF-8')") == true);
    assert!(last_line_has(&mut tab, "second 500") >= before);
    dir.write("g/game.lua", game("fourth"));
    assert!(last_line_has(&mut tab, "fourth 500") > before);
    assert_eq!(tab.value("notice.hidden"), true);
}

#[test]
fn the_server_gives_out_only_its_page_and_only_under_its_own_name() {
    let dir = Dir::with(&[("g/game.lua", "game {}"), ("g/notes.txt", "private")]);
    let (_server, address) = serve(&dir, "g --port 0");
    let host = address.trim_start_matches("http://").trim_end_matches('/');
    let status = |path: &str, name: &str| {
        let mut stream = TcpStream::connect(host).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\nHost: {name}\r\n\r\n").unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[9..12]).into_owned()
    };
    assert!(host.starts_with("127.0.0.1:"));
    assert_eq!([status("/", host), status("/after/none", "localhost")], ["200"; 2]);
    assert_eq!([status("/notes.txt", host), status("/../g/notes.txt", host)], ["404"; 2]);
    assert_eq!(status("/after/none", "another.test"), "403");

    let port = host.rsplit(':').next().unwrap();
    dir.run(&format!("serve g --port {port}")).failed(1, &[&format!("cannot listen on port {port}")]);
}
