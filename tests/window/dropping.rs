//! A mod that is dragged from a file manager, whose part the test plays by X11's protocol XDND.

use crate::common::screen::GOOD;
use crate::common::{Dir, eventually};
use crate::desk::{Desk, Setup};
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;

fn drag_onto(desk: &Desk, uri: &str) {
    let (x, screen) = x11rb::connect(Some(&desk.display)).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (root, source) = (x.setup().roots[screen].root, x.generate_id().unwrap());
    x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &CreateWindowAux::new()).unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();

    let target: u32 = desk.window.parse().unwrap();
    let proxy = x.get_property(false, target, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).unwrap().reply().unwrap();
    let receiver = proxy.value32().and_then(|mut windows| windows.next()).unwrap_or(target);
    let send = |kind: &str, data: [u32; 5]| {
        x.send_event(false, receiver, EventMask::NO_EVENT, ClientMessageEvent::new(32, target, atom(kind), data))
            .unwrap();
        x.flush().unwrap();
    };
    send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [source, 0, 100 << 16 | 100, CURRENT_TIME, atom("XdndActionCopy")]);

    eventually("the drop was finished", || match x.poll_for_event().unwrap() {
        Some(Event::ClientMessage(message)) if message.type_ == atom("XdndStatus") => {
            assert_eq!(message.data.as_data32()[1] & 1, 1, "the window takes it");
            send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
            false
        }
        Some(Event::SelectionRequest(SelectionRequestEvent {
            requestor, selection, target, property, time, ..
        })) => {
            assert_eq!(target, atom("text/uri-list"));
            x.change_property8(PropMode::REPLACE, requestor, property, target, format!("{uri}\r\n").as_bytes())
                .unwrap();
            let response_type = SELECTION_NOTIFY_EVENT;
            let done =
                SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
            x.send_event(false, requestor, EventMask::NO_EVENT, done).unwrap();
            x.flush().unwrap();
            false
        }
        Some(Event::ClientMessage(message)) => message.type_ == atom("XdndFinished"),
        _ => false,
    });
}

#[test]
fn a_dropped_zip_is_played_and_is_on_at_the_next_launch() {
    let probe = crate::desk::probe_without_danger();
    let dir = Dir::with(&[("rocks/probe.lua", &probe), ("rocks/pack.toml", "title = 'Rocks'")]);
    dir.run("pack rocks").succeeded();
    std::fs::rename(dir.path("rocks.zip"), dir.path("my rocks.zip")).unwrap();
    let mut desk = Desk::open(dir, "runner", Setup::default());
    drag_onto(&desk, &format!("file://{}my%20rocks.zip", desk.dir.path("").display()));
    desk.find_text("is on", GOOD);
    desk.act("key Return");
    desk.until("the mod's rock came", |seen| seen.rock_width == 20);

    std::fs::remove_file(desk.dir.path("my rocks.zip")).unwrap();
    desk.start_again("runner --start");
    desk.until("the rock came again", |seen| seen.rock_width == 20);
}
