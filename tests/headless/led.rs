//! The LED stream, to a receiver that each test starts on loopback.

use crate::common::{Dir, Image, Running, eventually};
use std::net::UdpSocket;
use std::time::Duration;

const HEADER_BYTES: usize = 10;

/// One packet of DDP.
struct Packet<'a> {
    offset: usize,
    data: &'a [u8],
    ends_frame: bool,
}

impl<'a> Packet<'a> {
    fn parse(bytes: &'a [u8]) -> Self {
        let (header, data) = bytes.split_at(HEADER_BYTES);
        assert_eq!(header[0] & !1, 0x40, "version 1, and no flag but push");
        assert_eq!(header[1], 0, "the packets are not numbered");
        assert_eq!(header[2], 0x0b, "RGB with 8 bits a channel");
        assert_eq!(header[3], 1, "the destination");
        assert_eq!(usize::from(u16::from_be_bytes([header[8], header[9]])), data.len());
        assert_eq!(data.len() % 3, 0, "no pixel is split");
        let offset = u32::from_be_bytes(header[4..8].try_into().unwrap()) as usize;
        Self { offset, data, ends_frame: header[0] & 1 == 1 }
    }
}

/// The last whole frame that arrives.
fn last_frame(dir: &Dir, arguments: &str) -> Vec<[u8; 3]> {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(50))).unwrap();
    let arguments = format!("play {arguments} --no-window --seed 1 --led {}", socket.local_addr().unwrap());
    let mut game = Running(dir.command(&arguments).spawn().unwrap());
    let mut buffer = [0; 2000];
    let mut building = Vec::new();
    let mut whole = Vec::new();
    loop {
        let had_ended = game.0.try_wait().unwrap().is_some();
        let packet = match socket.recv(&mut buffer) {
            Ok(length) => Packet::parse(&buffer[..length]),
            Err(_) if had_ended => break,
            Err(_) => continue,
        };
        building.resize(packet.offset, 0);
        building.extend(packet.data);
        if packet.ends_frame {
            whole = std::mem::take(&mut building);
        }
    }
    assert!(game.0.wait().unwrap().success());
    whole.as_chunks().0.to_vec()
}

#[test]
fn a_frame_equals_the_screenshot_of_its_tick() {
    let dir = Dir::new();
    // Every tick looks different, and takes two packets. All the frames together fit in the socket's buffer, so none is
    // dropped however late the test gets to read.
    dir.write(
        "g.lua",
        "game { size = { 24, 24 }, on_draw = function(world, draw)
          draw:circle(world.tick * 2, 12, 11, { color = '#f80' }) draw:text(world.tick, 1, 17)
        end }",
    );
    dir.sim("g.lua --ticks 10 --screenshot s.png");
    assert_eq!(last_frame(&dir, "g.lua --ticks 10"), Image::open(&dir.path("s.png")).pixels);
}

#[test]
fn wiring_brightness_and_gamma() {
    let game = "game { size = { 3, 2 }, on_draw = function(_, draw) for i = 0, 5 do draw:rect(i \
        % 3, i // 3, 1, 1, { color = ('#%02x0000'):format(10 * i + 10) }) end end }";
    let cases = [
        ("", [10, 20, 30, 40, 50, 60]),
        ("--led-serpentine --led-brightness 50", [5, 10, 15, 30, 25, 20]),
        ("--led-gamma 2", [0, 2, 4, 6, 10, 14]),
        ("--led-gamma 1.5 --led-brightness 50", [1, 3, 5, 8, 11, 15]),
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
fn one_line_says_what_goes_where_and_a_picture_that_is_too_large_gets_a_warning() {
    for (width, is_too_large) in [(256, false), (257, true)] {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap();
        let dir = Dir::with(&[("g.lua", &format!("game {{ size = {{ {width}, 64 }} }}"))]);
        let said =
            dir.run(&format!("play g.lua --no-window --ticks 5 --led {address} --led-rotate 90")).succeeded().err;
        assert_eq!(said.matches(&format!("sending 64 x {width} pixels to {address}")).count(), 1, "{said}");
        assert_eq!(said.matches("warning: 64 x").count(), usize::from(is_too_large), "{said}");
    }
}

#[test]
fn a_receiver_that_refuses_the_packets_is_reported() {
    // A socket that is connected to itself holds its port, and the system refuses what anyone else sends there.
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    socket.connect(address).unwrap();
    let dir = Dir::with(&[("g.lua", "game { size = { 8, 8 } }")]);
    let mut command = dir.command(&format!("play g.lua --no-window --led {address}"));
    command.stderr(std::fs::File::create(dir.path("log")).unwrap());
    let _game = Running(command.spawn().unwrap());
    eventually("the refusal was reported", || {
        dir.read("log").contains(&format!("cannot reach the LED panel at {address}"))
    });
}

/// That a panel which hangs cannot hold the game up is tested in `src/device/led/stream.rs`.
#[test]
fn the_wiring_options_need_a_panel() {
    Dir::new().run("play shooter --no-window --led-serpentine").failed(2, &["--led"]);
    Dir::new().run("play shooter --no-window --led-gamma 2").failed(2, &["--led"]);
    Dir::new().run("play shooter --no-window --led-gamma 0").failed(2, &["from 1 to 4"]);
}
