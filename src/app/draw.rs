//! The second half of a frame: the game's picture, the tools, and the screens on top.

use super::commands::help_rows;
use super::frame::Request;
use super::{App, FrameOutput, Mode};
use crate::check::player_box;
use crate::collision::{Aabb, Vec2};
use crate::design::Screen;
use crate::device::{GameLayer, Layers, Triangles};
use crate::runtime::{Game, Hud};
use crate::screens::cards::{self, Ending, Stand};
use crate::screens::ui::ACCENT;
use crate::screens::{self, ErrorPanel, Placement, Ui, View};

/// How the screen is shared out in one frame, and the overlay so far.
pub struct ScreenLayout {
    pub ui: Ui,
    errors: Option<ErrorPanel>,
    pub placement: Placement,
    /// As [`Layers`] has them.
    pub panels: Option<(usize, Triangles)>,
}

/// At the bottom right. Games keep their scores at the top.
fn corner_label(ui: &mut Ui, stand: Stand, text: &str) {
    ui.label(text, Vec2::new(ui.screen().max.x, stand.room.max.y - ui.cell().y), ACCENT);
}

impl App {
    /// Runs the game's own drawing. That is done even if nobody will see it, so that a mistake in `on_draw` shows.
    pub(super) fn compose_game(&mut self, output: &mut FrameOutput, has_screen: bool) {
        if let Some(shown) = output.layers.take().and_then(|layers| layers.game) {
            output.game = shown.frame;
        }
        // The picture for an LED panel has run the drawing already.
        if has_screen || !self.stage.has_panel() {
            let blend = if has_screen { self.blend() } else { 1.0 };
            let hud = Hud { free_view: self.designer.free_view(), ..self.stage.hud() };
            self.stage.session.draw(&mut output.game, blend, hud);
        }
    }

    /// Design mode shows errors in a panel of its own.
    pub(super) fn lay_out(&mut self, screen: Screen, output: &mut FrameOutput) -> ScreenLayout {
        let ui = self.new_ui(screen.size);
        let errors = self.error_panel(&ui).filter(|_| !self.designer.is_open || self.designer.editor.is_some());
        let mut room = self.stage.controls.touch_room.filter(|_| !self.designer.is_shown()).unwrap_or(ui.screen());
        room.max.y = errors.as_ref().map_or(room.max.y, |errors| errors.top.min(room.max.y)).max(room.min.y);
        let game_size = self.stage.session.game().map_or(Vec2::new(1.0, 1.0), |game| game.content.game.size);
        let least_share = if self.stage.records.settings().whole_pixels { 0.0 } else { 1.0 };
        let placement = Placement { view: View::filling(game_size, room, least_share), room };
        let mut layout = ScreenLayout { ui, errors, placement, panels: None };
        if self.designer.is_shown() {
            self.operate_tools(&mut layout, screen, output);
        } else {
            self.designer.draw_overlay(&mut layout.ui, &self.stage.session, placement, self.blend());
        }
        self.follow_layout(&layout, output);
        layout
    }

    /// A pointer that holds still is at another place of the game once the window has changed.
    fn follow_layout(&mut self, layout: &ScreenLayout, output: &mut FrameOutput) {
        self.game_view = Some(layout.placement.view);
        if self.stage.controls.pointer.is_some() {
            self.aim_in_game();
        }
        let of_game = self.stage.session.game().map(|game| game.content.game.title.as_str());
        let title = if self.is_on_shelf() { Some("Moonbox") } else { of_game };
        if let Some(title) = title.filter(|title| *title != self.title) {
            self.title = title.to_owned();
            output.requests.push(Request::Title(self.title.clone()));
        }
    }

    fn is_on_shelf(&self) -> bool {
        self.mode() == Mode::Menu && self.menu.is_on_shelf()
    }

    fn error_panel(&self, ui: &Ui) -> Option<ErrorPanel> {
        let session = &self.stage.session;
        let faults = &session.shown_faults()?;
        let allowed = self.stage.config.allowed();
        let can_be_mended = allowed.mods || allowed.tools;
        let status = if !can_be_mended {
            "The game has run into an error, which its author would like to hear of. F5 starts again."
        } else if session.game().is_none() {
            "The game starts when you save a fix."
        } else if session.is_halted() && !allowed.rewind {
            "The game waits at its last good tick. Save a fix, or restart with F5."
        } else if session.is_halted() {
            "The game waits at its last good tick. Save a fix, rewind, or restart with F5."
        } else {
            "The last good version plays on. Save a fix to take up your changes."
        };
        Some(ErrorPanel::new(ui, faults, status))
    }

    /// Finishes the frame, and changes nothing of the application.
    pub(super) fn draw_screens(&self, layout: ScreenLayout, output: &mut FrameOutput) {
        let ScreenLayout { mut ui, errors, placement, panels } = layout;
        let game = self.stage.session.game();
        let size = game.map_or(Vec2::ZERO, |game| game.content.game.size);
        let stand = Stand { picture: placement.view.area(Aabb { min: Vec2::ZERO, max: size }), room: placement.room };
        ui.texts.clear();
        match (self.mode(), game) {
            (Mode::Start, Some(game)) => cards::start(&mut ui, stand, &game.content.game.title, &self.stage.controls),
            (Mode::Playing, Some(game)) => self.draw_status(&mut ui, stand, game),
            // A designer is in the editor, and wants to see the game.
            (Mode::Away, _) if self.stage.config.allowed().tools => {
                corner_label(&mut ui, stand, "paused: any key goes on")
            }
            (Mode::Away, _) => cards::away(&mut ui, stand),
            _ => {}
        }
        if let Some(errors) = errors.filter(|_| !self.is_on_shelf()) {
            errors.draw(&mut ui);
        }
        match self.mode() {
            Mode::Menu => self.menu.draw(&mut ui, self.stage.situation()),
            Mode::Help => screens::help(&mut ui, help_rows(self.stage.config.allowed()), &self.stage.controls),
            Mode::Start | Mode::Playing | Mode::Editor | Mode::Away => {}
        }
        if panels.is_none() || self.designer.editor.is_some() {
            self.stage.notices.draw(&mut ui, stand.room);
        }

        let game_layer = game.map(|game| GameLayer {
            frame: std::mem::take(&mut output.game),
            area: self.designer.game_area(game, placement),
            looks_like_leds: game.content.game.led,
        });
        let atlas = game.map_or(&self.fonts, |game| game.atlas()).clone();
        output.texts.append(&mut ui.texts);
        output.layers = Some(Layers { game: game_layer, overlay: ui.canvas, pictures: ui.pictures, panels, atlas });
    }

    /// Game over, or whatever is unusual about time.
    fn draw_status(&self, ui: &mut Ui, stand: Stand, game: &Game) {
        let time = &self.designer.time;
        let session = &self.stage.session;
        if let Some(mut text) = session.describe_progress() {
            if !self.is_rewind_held {
                text += ", Esc stays here";
            }
            if !self.designer.is_open {
                corner_label(ui, stand, &text);
            }
            return;
        }
        if self.stage.session.is_over() && !time.is_looping() {
            let world = game.world();
            let projection = game.lens(1.0, None).world();
            let zoom = stand.picture.size().x / game.content.game.size.x;
            let on_screen = View { origin: stand.picture.min - projection.shift * zoom, zoom: zoom * projection.scale };
            let ending = Ending {
                won: world.globals.flow.ending.as_deref(),
                score: self.stage.score_line(),
                can_rewind: self.stage.config.allowed().rewind,
                player: player_box(game).map(|player| on_screen.area(player)),
            };
            return cards::ending(ui, stand, &ending);
        }
        // The panel's buttons show the rest.
        if self.designer.is_open {
            return;
        }
        let mut states = Vec::new();
        if self.stage.is_unhurtable() {
            states.push("unhurtable (F4)");
        }
        if time.is_frozen {
            states.push("frozen (F8)");
        }
        if time.is_looping() {
            states.push("loop (F6)");
        }
        if time.is_slow {
            states.push("slow (F7)");
        }
        if !states.is_empty() {
            let text = format!("{}, tick {}", states.join(", "), self.stage.session.tick());
            corner_label(ui, stand, &text);
        }
    }
}
