//! The systems that a game can be exported for.

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    Web,
    /// The web, with an editor beside the game.
    Studio,
}

impl System {
    const ALL: [Self; 4] = [Self::Linux, Self::Windows, Self::Web, Self::Studio];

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
            Self::Studio => "studio",
        }
    }

    pub(super) fn file_name(self, game: &str) -> String {
        match self {
            Self::Linux => game.to_owned(),
            Self::Windows => format!("{game}.exe"),
            Self::Web | Self::Studio => format!("{game}-{}.zip", self.name()),
        }
    }

    /// The file of the player that holds its code.
    pub(super) fn program_name(self) -> &'static str {
        match self {
            Self::Linux => "moonbox",
            Self::Windows => "moonbox.exe",
            Self::Web | Self::Studio => "player.wasm",
        }
    }
}
