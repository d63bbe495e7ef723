//! Files that are dropped on the window, by X11's protocol XDND. miniquad takes only plain text, and file managers give
//! a list of URIs. So the window names a hidden one of ours as its proxy, to which they then talk.

use percent_encoding::percent_decode;
use std::error::Error;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// A failure is never reported from here. If the display is lost, miniquad's connection notices too.
pub type Attempt<T = ()> = Result<T, Box<dyn Error>>;

const VERSION: u32 = 5;
/// Of the list, in words of four bytes.
const LONGEST_LIST: u32 = 1 << 16;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware,
        XdndProxy,
        XdndPosition,
        XdndStatus,
        XdndDrop,
        XdndFinished,
        XdndSelection,
        XdndActionCopy,
        UriList: b"text/uri-list",
    }
}

pub struct DropTarget {
    atoms: Atoms,
    window: Window,
    proxy: Window,
    /// The window that a drop has come from, until it has handed over its list.
    source: Option<Window>,
}

/// The local files in a `text/uri-list`.
fn files_in(list: &[u8]) -> Vec<PathBuf> {
    let file_of = |uri: &[u8]| {
        let rest = uri.strip_prefix(b"file:")?;
        let path = match rest.strip_prefix(b"//") {
            Some(with_host) => &with_host[with_host.iter().position(|&byte| byte == b'/')?..],
            None => rest,
        };
        Some(OsString::from_vec(percent_decode(path).collect()).into())
    };
    list.split(|byte| b"\r\n\0".contains(byte)).filter_map(file_of).collect()
}

impl DropTarget {
    pub fn new(connection: &RustConnection, root: Window, window: Window) -> Attempt<Self> {
        let atoms = Atoms::new(connection)?.reply()?;
        let proxy = connection.generate_id()?;
        connection.create_window(0, proxy, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &CreateWindowAux::new())?;
        connection.change_property32(PropMode::REPLACE, proxy, atoms.XdndAware, AtomEnum::ATOM, &[VERSION])?;
        for owner in [proxy, window] {
            connection.change_property32(PropMode::REPLACE, owner, atoms.XdndProxy, AtomEnum::WINDOW, &[proxy])?;
        }
        connection.flush()?;
        Ok(Self { atoms, window, proxy, source: None })
    }

    fn answer(&self, connection: &RustConnection, source: Window, kind: Atom, rest: [u32; 4]) -> Attempt {
        let message = ClientMessageEvent::new(32, source, kind, [self.window, rest[0], rest[1], rest[2], rest[3]]);
        connection.send_event(false, source, EventMask::NO_EVENT, message)?;
        Ok(connection.flush()?)
    }

    /// Gives the files, once an event has completed a drop.
    pub fn take(&mut self, connection: &RustConnection, event: &Event) -> Attempt<Vec<PathBuf>> {
        let Atoms { XdndSelection: selection, XdndActionCopy: copy, .. } = self.atoms;
        match event {
            Event::ClientMessage(message) if message.type_ == self.atoms.XdndPosition => {
                self.answer(connection, message.data.as_data32()[0], self.atoms.XdndStatus, [1, 0, 0, copy])?;
            }
            Event::ClientMessage(message) if message.type_ == self.atoms.XdndDrop => {
                let [source, _, time, ..] = message.data.as_data32();
                self.source = Some(source);
                connection.convert_selection(self.proxy, selection, self.atoms.UriList, selection, time)?;
                connection.flush()?;
            }
            Event::SelectionNotify(_) => {
                let Some(source) = self.source.take() else { return Ok(Vec::new()) };
                let list =
                    connection.get_property(true, self.proxy, selection, AtomEnum::ANY, 0, LONGEST_LIST)?.reply()?;
                self.answer(connection, source, self.atoms.XdndFinished, [1, copy, 0, 0])?;
                return Ok(files_in(&list.value));
            }
            _ => {}
        }
        Ok(Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_gives_its_local_files_however_they_are_written() {
        let list = b"# note\r\nfile:///a%20b/caf%C3%A9.zip\r\nfile://host/c.lua\nfile:/d\r\nhttps://e/f.zip\r\n\0";
        assert_eq!(files_in(list), ["/a b/caf\u{e9}.zip", "/c.lua", "/d"].map(PathBuf::from));
    }
}
