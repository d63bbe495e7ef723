//! The systems that a game can be exported for.

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    Web,
}

impl System {
    pub const ALL: [Self; 3] = [Self::Linux, Self::Windows, Self::Web];

    /// The one that this program runs on, if it is among them.
    pub fn this_one() -> Option<Self> {
        Self::named(std::env::consts::OS)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|system| system.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::Web => "web",
        }
    }

    pub(super) fn file_name(self, game: &str) -> String {
        match self {
            Self::Linux => game.to_owned(),
            Self::Windows => format!("{game}.exe"),
            Self::Web => format!("{game}-web.zip"),
        }
    }

    /// The file of the player that holds its code.
    pub(super) fn program_name(self) -> &'static str {
        match self {
            Self::Linux => "moonbox",
            Self::Windows => "moonbox.exe",
            Self::Web => "player.wasm",
        }
    }
}
