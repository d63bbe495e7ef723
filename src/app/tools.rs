//! Between design mode and the rest of the application.

use super::commands::Command;
use super::draw::ScreenLayout;
use super::frame::Request;
use super::{App, FrameOutput, Mode};
use crate::design::{self, Screen, Surroundings};
use crate::fault::SourceLine;
use crate::system::IS_BROWSER;
use std::path::PathBuf;

impl App {
    /// The panels are laid out and asked in one call. So this step takes input as much as it draws: it may move time,
    /// change the scripts, and open or close the editor.
    pub(super) fn operate_tools(&mut self, layout: &mut ScreenLayout, screen: Screen, output: &mut FrameOutput) {
        let around = Surroundings {
            screen,
            blend: self.blend(),
            notices: &self.stage.notices,
            stopwatch: self.stage.stopwatch(),
        };
        let (placement, panels) = self.designer.operate(&mut layout.ui, &mut self.stage.session, &around);
        layout.placement = placement;
        layout.panels = Some((layout.ui.canvas.quads.len(), panels.triangles));
        output.texts = panels.texts;
        output.cursor = panels.cursor;
        output.requests.extend(panels.copied.map(Request::Copy));
        output.requests.extend(panels.wants_paste.then_some(Request::Paste));
        for request in std::mem::take(&mut self.designer.requests) {
            self.grant(request, output);
        }
        self.follow_editor();
    }

    fn grant(&mut self, request: design::Request, output: &mut FrameOutput) {
        use design::Request::*;
        match request {
            Restart => self.run(Command::Restart, output),
            OpenMenu => self.run(Command::OpenMenu, output),
            OpenHelp => self.run(Command::OpenHelp, output),
            SaveScreenshot => self.run(Command::SaveScreenshot, output),
            SaveClip => self.run(Command::SaveClip, output),
            ToggleFullscreen => self.run(Command::ToggleFullscreen, output),
            Offer(lua) => {
                self.stage.log(format!("the shapes, to paste: {lua}"));
                output.requests.push(Request::Copy(lua));
            }
            Open(place) => {
                if let Err(why) = self.open(&place) {
                    self.designer.notices.push(format!("{why}. The place is on the clipboard"));
                    output.requests.push(Request::Copy(place.to_string()));
                }
            }
        }
    }

    /// A file that has failed to load is in no running version, but its label is its path.
    fn open(&self, place: &SourceLine) -> Result<(), String> {
        if IS_BROWSER {
            return self.stage.open_in_editor(place.file.as_ref(), place.line);
        }
        let sources = self.stage.session.game().map(|game| game.sources());
        let script = sources.and_then(|sources| Some(&sources.scripts[sources.script_labelled(&place.file)?]));
        let file =
            script.map_or(Some(PathBuf::from(&place.file)).filter(|path| path.is_file()), |script| script.file.clone());
        let file = file.ok_or_else(|| format!("{} is embedded or zipped", place.file))?;
        self.stage.open_in_editor(&file, place.line)
    }

    /// Enters or leaves the editor's mode, after a key or a button may have opened or closed the editor.
    pub(super) fn follow_editor(&mut self) {
        self.designer.editor.take_if(|editor| editor.is_closed);
        if self.designer.editor.is_some() {
            self.modes.enter(Mode::Editor);
        } else if self.modes.base() == Mode::Editor {
            self.modes.enter(Mode::Playing);
        }
    }
}
