//! How the window is shared between the game and the panels, and which tabs are open.

use super::gui::color;
use super::{Designer, Request, Surroundings, errors, spawners};
use crate::runtime::Session;
use crate::screens::ui::BAD;
use crate::screens::{Placement, Ui, View};
use egui::{Align, CentralPanel, Layout as Direction, Panel, RichText};

/// In points. A narrower window has no room for a panel beside the game.
const NARROWEST_WITH_SIDE: f32 = 900.0;
const SIDE_WIDTH: f32 = 400.0;
const NARROWEST_SIDE: f32 = 260.0;
const LOWEST_BOTTOM: f32 = 90.0;
/// Of the window's height: with a panel at the side, and without.
const BOTTOM_SHARES: [f32; 2] = [0.3, 0.42];

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Inspect,
    Tune,
    Map,
    Log,
    Console,
    Watch,
    Why,
    Spawn,
    Profile,
    Error,
}

const SIDE_TABS: [(Tab, &str); 3] = [(Tab::Inspect, "Inspect"), (Tab::Tune, "Tune"), (Tab::Map, "Map")];
const BOTTOM_TABS: [(Tab, &str); 7] = [
    (Tab::Log, "Log"),
    (Tab::Console, "Console"),
    (Tab::Watch, "Watch"),
    (Tab::Why, "Why?"),
    (Tab::Spawn, "Spawn"),
    (Tab::Profile, "Profile"),
    (Tab::Error, "Error"),
];

impl Tab {
    fn is_for_the_side(self) -> bool {
        SIDE_TABS.iter().any(|&(tab, _)| tab == self)
    }
}

pub struct Layout {
    side: Tab,
    bottom: Tab,
    /// Which of the two is open while one panel has all the tabs.
    last: Tab,
    /// What was open at the bottom before an error took its place.
    before_error: Option<[Tab; 2]>,
    has_side: bool,
    is_side_folded: bool,
    is_bottom_folded: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            side: Tab::Inspect,
            bottom: Tab::Log,
            last: Tab::Inspect,
            before_error: None,
            has_side: true,
            is_side_folded: false,
            is_bottom_folded: false,
        }
    }
}

impl Layout {
    fn tab_at_bottom(&self) -> Option<Tab> {
        Some(if self.has_side { self.bottom } else { self.last }).filter(|_| !self.is_bottom_folded)
    }

    fn tab_at_side(&self) -> Option<Tab> {
        Some(self.side).filter(|_| self.has_side && !self.is_side_folded)
    }

    pub fn shows(&self, tab: Tab) -> bool {
        [self.tab_at_side(), self.tab_at_bottom()].contains(&Some(tab))
    }

    pub fn turn_to(&mut self, tab: Tab) {
        self.last = tab;
        *if tab.is_for_the_side() { &mut self.side } else { &mut self.bottom } = tab;
        *if tab.is_for_the_side() && self.has_side { &mut self.is_side_folded } else { &mut self.is_bottom_folded } =
            false;
    }

    pub fn follow_error(&mut self, has_one: bool) {
        if has_one {
            self.before_error.get_or_insert([self.bottom, self.last]);
            self.turn_to(Tab::Error);
        } else if let Some(before) = self.before_error.take() {
            for (tab, before) in [&mut self.bottom, &mut self.last].into_iter().zip(before) {
                if *tab == Tab::Error {
                    *tab = before;
                }
            }
        }
    }

    fn tab_buttons(&mut self, ui: &mut egui::Ui, tabs: &[(Tab, &str)]) {
        for &(tab, name) in tabs {
            let text = match tab {
                Tab::Error if self.before_error.is_none() => continue,
                Tab::Error if !self.shows(tab) => RichText::new(name).color(color(BAD)),
                _ => RichText::new(name),
            };
            if ui.selectable_label(self.shows(tab), text).clicked() {
                self.turn_to(tab);
            }
        }
    }

    /// A folded panel leaves its tabs here, and a click on one unfolds it.
    fn bottom_tabs(&mut self, ui: &mut egui::Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if self.tab_at_side().is_none() {
                self.tab_buttons(ui, &SIDE_TABS);
            }
            self.tab_buttons(ui, &BOTTOM_TABS);
            self.is_bottom_folded = self.is_bottom_folded || fold_button(ui);
        });
    }
}

fn fold_button(ui: &mut egui::Ui) -> bool {
    let button = |ui: &mut egui::Ui| ui.small_button("Fold").on_hover_text("Leaves the room to the game").clicked();
    ui.with_layout(Direction::right_to_left(Align::Center), button).inner
}

impl Designer {
    pub(super) fn show(
        &mut self,
        ui: &mut egui::Ui,
        under: &mut Ui,
        session: &mut Session,
        around: &Surroundings,
    ) -> Placement {
        if let Some(editor) = &mut self.editor
            && let Some(game) = session.game_mut()
        {
            editor.show(ui, under, game);
            self.requests.extend(editor.offer.take().map(Request::Offer));
            self.requests.extend(editor.opened.take().map(Request::Open));
            return Placement {
                view: View::filling(game.content.game.size, under.screen(), 1.0),
                room: under.screen(),
            };
        }
        self.work(session, around.stopwatch);
        let window = ui.max_rect().size();
        self.layout.has_side = window.x >= NARROWEST_WITH_SIDE;
        if let Some(tab) = self.layout.tab_at_side() {
            let panel = Panel::right("side").default_size(SIDE_WIDTH).size_range(NARROWEST_SIDE..=window.x * 0.6);
            panel.show(ui, |ui| {
                ui.add_space(2.0);
                ui.horizontal(|ui| {
                    self.layout.tab_buttons(ui, &SIDE_TABS);
                    self.layout.is_side_folded = fold_button(ui);
                });
                self.show_tab(ui, tab, session);
            });
        }
        Panel::top("toolbar").show(ui, |ui| self.toolbar(ui, session));
        if let Some(tab) = self.layout.tab_at_bottom() {
            let share = BOTTOM_SHARES[usize::from(!self.layout.has_side)];
            let panel = Panel::bottom(("bottom", self.layout.has_side)).resizable(true).default_size(window.y * share);
            panel.size_range(LOWEST_BOTTOM..=(window.y * 0.8).max(LOWEST_BOTTOM)).show(ui, |ui| {
                ui.add_space(2.0);
                self.layout.bottom_tabs(ui);
                self.show_tab(ui, tab, session);
            });
        } else {
            Panel::bottom("tabs").show(ui, |ui| self.layout.bottom_tabs(ui));
        }
        Panel::bottom("time").show(ui, |ui| self.time_bar(ui, session));
        self.act(session);

        let placement = CentralPanel::no_frame().show(ui, |ui| self.show_game(ui, under, session, around)).inner;
        if !ui.input(|input| input.pointer.any_down()) {
            self.finish_file_edit(session);
        }
        placement
    }

    fn show_tab(&mut self, ui: &mut egui::Ui, tab: Tab, session: &mut Session) {
        ui.separator();
        let Self { actions, selected, file_edits, .. } = self;
        if tab == Tab::Error {
            return errors::show(ui, session, actions);
        }
        let can_edit_files = !session.has_refused_files();
        let Some(game) = session.game_mut() else { return ui.take_available_space() };
        match tab {
            Tab::Tune | Tab::Map if !can_edit_files => {
                ui.label("The files have an error, so they are not what is running. Save a fix first.");
            }
            Tab::Inspect => self.inspector.show(ui, game, *selected, actions),
            Tab::Tune => self.tuning.show(ui, game, *selected, file_edits, actions),
            Tab::Map => self.painting.show(ui, game, file_edits, actions),
            Tab::Console => self.console.show(ui, game, *selected, actions),
            Tab::Watch => self.watches.show(ui, session, *selected, actions),
            Tab::Why => self.why.show(ui, game, *selected, actions),
            Tab::Spawn => spawners::show(ui, game, actions),
            Tab::Profile => self.profile.show(ui, actions),
            Tab::Log | Tab::Error => self.log.show(ui, session, actions),
        }
        ui.take_available_space();
    }
}
