//! `--press`, `--point` and `--tilt`: the input of a `sim`.

use crate::collision::Vec2;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::values::Scalar;
use crate::world::TickInput;
use clap::Args;
use std::ops::RangeInclusive;

#[derive(Args)]
pub struct InputOptions {
    /// Hold an action from one tick to another, both included: jump@30-45, or fire:2@1-600 for player 2
    #[arg(long, value_name = "ACTION@FROM-TO", value_parser = parse_press, conflicts_with = "replay")]
    press: Vec<Timed<Named>>,
    /// Put the pointer on a pixel of the screen, where it then stays: 160,40@1-30
    #[arg(long, value_name = "X,Y@FROM-TO", value_parser = parse_point, conflicts_with = "replay")]
    #[arg(allow_hyphen_values = true)]
    point: Vec<Timed<Vec2>>,
    /// Tilt an axis: move=1,0@1-60, or move:2=0,-1@1-60 for player 2
    #[arg(long, value_name = "AXIS=X,Y@FROM-TO", value_parser = parse_tilt, conflicts_with = "replay")]
    tilt: Vec<Timed<(Named, Vec2)>>,
}

#[derive(Clone)]
struct Timed<T> {
    what: T,
    ticks: RangeInclusive<u32>,
}

/// An action or an axis.
#[derive(Clone)]
struct Named {
    name: String,
    player: usize,
}

fn timed<T>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Timed<T>> {
    let (what, when) = text.rsplit_once('@')?;
    let (from, to) = when.split_once('-').unwrap_or((when, when));
    let from = from.trim().parse().ok()?;
    let to = if to.trim().is_empty() { u32::MAX } else { to.trim().parse().ok()? };
    (from <= to).then_some(Timed { what: read(what)?, ticks: from..=to })
}

fn named(text: &str) -> Option<Named> {
    let (name, player) = text.rsplit_once(':').unwrap_or((text, "1"));
    Some(Named { name: name.trim().to_owned(), player: player.trim().parse().ok()? })
}

fn pair(text: &str) -> Option<Vec2> {
    let (x, y) = text.split_once(',')?;
    Some(Vec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|pair| pair.length().is_finite())
}

fn parse_press(text: &str) -> Result<Timed<Named>, &'static str> {
    timed(text, named).ok_or("expected ACTION@FROM-TO, such as jump@30-45")
}

fn parse_point(text: &str) -> Result<Timed<Vec2>, &'static str> {
    timed(text, pair).ok_or("expected X,Y@FROM-TO, such as 160,40@1-30")
}

fn parse_tilt(text: &str) -> Result<Timed<(Named, Vec2)>, &'static str> {
    let read = |text: &str| text.split_once('=').and_then(|(axis, tilt)| named(axis).zip(pair(tilt)));
    timed(text, read).ok_or("expected AXIS=X,Y@FROM-TO, such as move=1,0@1-60")
}

#[derive(Clone, Copy)]
enum Change {
    Press(u64),
    Point(Vec2),
    Tilt(usize, Vec2),
}

/// The options, with names that the game knows.
pub struct ScriptedInput(Vec<Timed<Change>>);

impl ScriptedInput {
    pub fn new(options: &InputOptions, game: &Game) -> Result<Self, Fault> {
        let schema = &game.content.schema;
        let mut changes = Vec::new();
        for Timed { what: action, ticks } in &options.press {
            changes
                .push(Timed { what: Change::Press(game.action(&action.name, action.player)?), ticks: ticks.clone() });
        }
        for Timed { what: at, ticks } in &options.point {
            if !schema.follows_pointer {
                return Err(Fault::new("--point needs a game with `pointer = true` or a menu"));
            }
            changes.push(Timed { what: Change::Point(*at), ticks: ticks.clone() });
        }
        for Timed { what: (Named { name, player }, tilt), ticks } in &options.tilt {
            let axis = schema.axis(Scalar::Text(name), *player)?;
            let axis = axis.ok_or_else(|| Fault::new(format!("player {player} has no axis `{name}`")))?;
            changes.push(Timed { what: Change::Tilt(axis, *tilt), ticks: ticks.clone() });
        }
        Ok(Self(changes))
    }

    /// For the game's next tick.
    pub fn next(&self, game: &Game) -> TickInput {
        let mut input = TickInput { pointer: game.world().globals.input.pointer, ..TickInput::default() };
        for change in self.0.iter().filter(|change| change.ticks.contains(&(game.tick() + 1))) {
            match change.what {
                Change::Press(buttons) => input.buttons |= buttons,
                Change::Point(at) => input.point(at, game.content.game.size),
                Change::Tilt(axis, tilt) => input.tilt(axis, tilt),
            }
        }
        input
    }
}
