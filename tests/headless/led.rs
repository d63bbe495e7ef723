//! The LED stream, to a receiver that each test starts on loopback.

use crate::common::{Dir, Image};
use std::net::UdpSocket;
use std::time::Duration;

/// The last whole frame that arrives.
fn last_frame(dir: &Dir, arguments: &str) -> Vec<[u8; 3]> {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    let mut game = dir
        .command(&format!("play {arguments} --no-window --seed 1 --led {}", socket.local_addr().unwrap()))
        .spawn()
        .unwrap();
    let (mut packet, mut building, mut whole, mut has_ended) = ([0; 2000], Vec::new(), Vec::new(), false);
    loop {
        let Ok(length) = socket.recv(&mut packet) else {
            if std::mem::replace(&mut has_ended, game.try_wait().unwrap().is_some()) {
                break;
            }
            continue;
        };
        let (offset, data) = (u32::from_be_bytes(packet[4..8].try_into().unwrap()) as usize, &packet[10..length]);
        assert!(
            packet[0] >> 6 == 1
                && packet[3] == 1
                && usize::from(u16::from_be_bytes([packet[8], packet[9]])) == data.len()
                && data.len() % 3 == 0
        );
        building.resize(offset, 0);
        building.extend(data);
        if packet[0] & 1 == 1 {
            whole = std::mem::take(&mut building);
        }
    }
    assert!(game.wait().unwrap().success());
    whole.as_chunks().0.to_vec()
}

#[test]
fn a_frame_equals_the_screenshot_of_its_tick() {
    let dir = Dir::new();
    dir.sim("shooter --ticks 110 --screenshot s.png");
    assert_eq!(last_frame(&dir, "shooter --ticks 110"), Image::open(&dir.path("s.png")).pixels);
}

#[test]
fn wiring_and_brightness() {
    let game = "game { size = { 3, 2 }, on_draw = function(_, draw) for i = 0, 5 do draw:rect(i \
        % 3, i // 3, 1, 1, { color = ('#%02x0000'):format(10 * i + 10) }) end end }";
    let cases = [
        ("", [10, 20, 30, 40, 50, 60]),
        ("--led-serpentine --led-brightness 50", [5, 10, 15, 30, 25, 20]),
        ("--led-rotate 90", [40, 10, 50, 20, 60, 30]),
        ("--led-rotate 180", [60, 50, 40, 30, 20, 10]),
        ("--led-rotate 270 --led-serpentine", [30, 60, 50, 20, 10, 40]),
    ];
    for (options, reds) in cases {
        assert_eq!(
            last_frame(&Dir::with(&[("g.lua", game)]), &format!("g.lua --ticks 2 {options}")),
            reds.map(|red| [red, 0, 0]),
            "{options}"
        );
    }
}

#[test]
fn a_panel_that_does_not_listen_costs_the_game_nothing() {
    let (dir, deaf) = (Dir::new(), UdpSocket::bind("127.0.0.1:0").unwrap());
    dir.run(&format!("play shooter --no-window --ticks 90 --record r.replay --led {}", deaf.local_addr().unwrap()))
        .succeeded();
    assert_eq!(dir.sim("--replay r.replay")["ticks"], 90);
    dir.run("play shooter --no-window --led-serpentine").failed(2, &["--led"]);
}
