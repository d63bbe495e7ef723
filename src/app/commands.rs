//! Moonbox's own keys. The help page is made from the same table.

use super::Mode;
use crate::content::Release;
use crate::screens::Row;
use crate::system::IS_BROWSER;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    OpenMenu,
    Mute,
    Quieter,
    Louder,
    Rewind,
    StepBack,
    StepForward,
    ToggleHitboxes,
    ToggleDesignMode,
    EditHitboxes,
    ToggleUnhurtable,
    Restart,
    MarkLoop,
    ToggleSlowMotion,
    ToggleFreeze,
    SaveClip,
    OpenHelp,
    ToggleFullscreen,
    SaveScreenshot,
}

/// The modes in which a key works. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Game,
    Menu,
    Editor,
    Help,
}

struct Key {
    name: &'static str,
    /// As the help page writes it. A pad's button is not listed there.
    label: Option<&'static str>,
    command: Command,
}

/// One row of the help page.
struct Shortcut {
    keys: &'static [Key],
    reach: Reach,
    help: &'static str,
}

const fn key(name: &'static str, label: &'static str, command: Command) -> Key {
    Key { name, label: Some(label), command }
}

const fn pad_button(name: &'static str, command: Command) -> Key {
    Key { name, label: None, command }
}

const fn row(keys: &'static [Key], reach: Reach, help: &'static str) -> Shortcut {
    Shortcut { keys, reach, help }
}

#[rustfmt::skip]
const SHORTCUTS: &[Shortcut] = {
    use Command::*;
    &[
        row(&[key("escape", "Esc", OpenMenu), key("p", "P", OpenMenu), pad_button("pad_start", OpenMenu)],
            Reach::Game, "pause and menu"),
        row(&[key("m", "M", Mute), key("minus", "-", Quieter), key("equal", "=", Louder)],
            Reach::Game, "mute, quieter, louder"),
        row(&[key("backspace", "Backspace", Rewind)], Reach::Game, "hold to rewind"),
        row(&[key("comma", ",", StepBack), key("period", ".", StepForward)], Reach::Game, "one tick back, one tick on"),
        row(&[key("grave", "`", ToggleDesignMode)], Reach::Menu, "design mode, with a button for each F key"),
        row(&[key("f1", "F1", ToggleHitboxes)], Reach::Menu, "show hitboxes"),
        row(&[key("f2", "F2", ToggleDesignMode)], Reach::Menu, "design mode: inspect, tune, watch"),
        row(&[key("f3", "F3", EditHitboxes)], Reach::Menu, "edit the selected entity's hitboxes"),
        row(&[key("f4", "F4", ToggleUnhurtable)], Reach::Menu, "make the player unhurtable"),
        row(&[key("f5", "F5", Restart)], Reach::Menu, "restart"),
        row(&[key("f6", "F6", MarkLoop)], Reach::Menu, "loop a stretch with its inputs"),
        row(&[key("f7", "F7", ToggleSlowMotion)], Reach::Menu, "slow motion"),
        row(&[key("f8", "F8", ToggleFreeze)], Reach::Menu, "freeze time"),
        row(&[key("f9", "F9", SaveClip)], Reach::Menu, "save the last seconds as a clip"),
        row(&[key("f10", "F10", OpenHelp)], Reach::Editor, "this list"),
        row(&[key("f11", "F11", ToggleFullscreen)], Reach::Help, "full screen"),
        row(&[key("f12", "F12", SaveScreenshot)], Reach::Help, "save a screenshot"),
    ]
};

impl Command {
    /// What a key stands for in a mode. A menu that is waiting for a new key takes as many keys as the editor does.
    pub fn of_key(name: &str, mode: Mode, is_menu_listening: bool) -> Option<Self> {
        let needed = match mode {
            Mode::Start | Mode::Playing | Mode::Away => Reach::Game,
            Mode::Menu if !is_menu_listening => Reach::Menu,
            Mode::Menu | Mode::Editor => Reach::Editor,
            Mode::Help => Reach::Help,
        };
        let in_reach = SHORTCUTS.iter().filter(|shortcut| shortcut.reach >= needed);
        in_reach.flat_map(|shortcut| shortcut.keys).find(|key| key.name == name).map(|key| key.command)
    }

    pub fn is_allowed(self, allowed: Release) -> bool {
        use Command::*;
        match self {
            OpenMenu | Mute | Quieter | Louder | Restart | OpenHelp | ToggleFullscreen => true,
            Rewind => allowed.rewind,
            SaveClip | SaveScreenshot => allowed.tools && !IS_BROWSER,
            _ => allowed.tools,
        }
    }

    /// The names of the keys that stand for this command.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let all = SHORTCUTS.iter().flat_map(|shortcut| shortcut.keys);
        all.filter(move |key| key.command == self).map(|key| key.name)
    }
}

/// Moonbox's own part of the help page.
pub fn help_rows(allowed: Release) -> Vec<Row> {
    let mut rows = Vec::new();
    for shortcut in SHORTCUTS.iter().filter(|shortcut| shortcut.keys[0].command.is_allowed(allowed)) {
        let labels: Vec<&str> = shortcut.keys.iter().filter_map(|key| key.label).collect();
        let separator = if labels.contains(&",") { " and " } else { ", " };
        rows.push(Row { left: labels.join(separator), right: shortcut.help.to_owned() });
    }
    if allowed.tools {
        rows.push(Row { left: "In F2".to_owned(), right: "wheel, right button, Tab, Ctrl+Z, Ctrl+Y".to_owned() });
        rows.push(Row { left: "In F3".to_owned(), right: "arrows, Tab, Del, - = 0, Ctrl+Z, Ctrl+S".to_owned() });
    }
    rows
}
