//! `--watch`, `--stop-when` and `--why`: design mode's questions, for `sim`.

use crate::fault::{Fault, FaultKind};
use crate::runtime::{Game, History, Past, Watched, Why};
use crate::script::Expression;
use crate::values::Shown;
use clap::Args;
use serde_json::{Value as Json, json};

/// Of a table that is watched.
const MOST_VALUES: usize = 10_000;

#[derive(Args)]
pub struct DebugOptions {
    /// Also list each change of a Lua expression, which can use `world` and the files' locals
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    watch: Vec<String>,
    /// Stop after the first tick in which a Lua expression is true
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    stop_when: Option<String>,
    /// Also say which tick and line last changed a field of the oldest of a type; world.FIELD for the world's
    #[arg(long, value_name = "TYPE.FIELD", value_parser = parse_why)]
    why: Option<String>,
}

fn parse_why(text: &str) -> Result<String, &'static str> {
    let has_both =
        text.split_once('.').is_some_and(|(owner, field)| !owner.trim().is_empty() && !field.trim().is_empty());
    has_both.then(|| text.trim().to_owned()).ok_or("expected TYPE.FIELD, such as hero.hp")
}

fn in_flag(flag: &str, text: &str) -> impl Fn(Fault) -> Fault + use<> {
    let note = format!("in {flag} {text}");
    move |fault| fault.of_kind(FaultKind::Usage).with_note(note.clone())
}

fn as_json(value: &Option<Shown>) -> Json {
    value.as_ref().map_or(Json::Null, Shown::to_json)
}

pub struct Questions<'a> {
    options: &'a DebugOptions,
    watches: Vec<Watched>,
    stop: Option<Watched>,
}

impl<'a> Questions<'a> {
    pub fn new(options: &'a DebugOptions, game: &Game) -> Result<Self, Fault> {
        let watched = |flag: &str, code: &str, most_values: usize| {
            let expression = Expression { code: code.to_owned(), ..Expression::default() };
            game.check_expression(&expression).map_err(in_flag(flag, code))?;
            Ok(Watched::new(expression, most_values))
        };
        let watches = options.watch.iter().map(|code| watched("--watch", code, MOST_VALUES));
        let stop = options.stop_when.as_ref().map(|code| watched("--stop-when", code, 1));
        let questions = Self { options, watches: watches.collect::<Result<_, Fault>>()?, stop: stop.transpose()? };
        if let Some(text) = &options.why {
            owner_in(text, game).map_err(in_flag("--why", text))?;
        }
        Ok(questions)
    }

    pub fn need_the_past(&self) -> bool {
        self.options.why.is_some()
    }

    /// Call at each tick. Says whether the run is to stop there.
    pub fn note(&mut self, game: &Game) -> bool {
        for watched in self.watches.iter_mut().chain(&mut self.stop) {
            watched.note(game);
        }
        self.has_stopped()
    }

    fn has_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.changes.last().is_some_and(|change| change.is_true()))
    }

    /// An expression may fail for a while, as for an entity that is yet to come. One that always fails is a mistake.
    pub fn answer(&self, summary: &mut Json, game: &mut Game, history: Option<&History>) -> Result<(), Fault> {
        let flags = self.watches.iter().map(|watched| ("--watch", watched));
        for (flag, watched) in flags.chain(self.stop.iter().map(|stop| ("--stop-when", stop))) {
            if let Some(fault) = watched.constant_fault() {
                return Err(in_flag(flag, &watched.expression.code)(fault.clone()));
            }
        }
        if !self.watches.is_empty() {
            summary["watch"] = self.watches.iter().map(changes_of).collect();
        }
        if self.stop.is_some() {
            summary["stopped"] = self.has_stopped().into();
        }
        if let (Some(text), Some(history)) = (&self.options.why, history) {
            summary["why"] = explain(text, Past { game, history, is_edited: false }).map_err(in_flag("--why", text))?;
        }
        Ok(())
    }
}

fn changes_of(watched: &Watched) -> Json {
    let mut changes: Vec<_> = watched.changes.iter().map(|change| (change.tick, as_json(&change.value))).collect();
    // A failure and nil are both null.
    changes.dedup_by(|later, earlier| later.1 == earlier.1);
    let changes: Json = changes.into_iter().map(|(tick, value)| json!({ "tick": tick, "value": value })).collect();
    json!({ "expression": watched.expression.code, "changes": changes })
}

/// The type, or `None` for the world, and the field.
fn owner_in<'t>(text: &'t str, game: &Game) -> Result<(Option<usize>, &'t str), Fault> {
    // A type's name may have a dot too.
    let mut splits = text.match_indices('.').map(|(dot, _)| (text[..dot].trim(), text[dot + 1..].trim()));
    let of_a_type = splits.clone().find_map(|(owner, field)| Some((Some(game.kind_named(owner).ok()?), field)));
    match (of_a_type, splits.next().unwrap_or_default()) {
        (Some(found), _) => Ok(found),
        (None, ("world" | "game", field)) => Ok((None, field)),
        (None, (owner, field)) => Ok((Some(game.kind_named(owner)?), field)),
    }
}

fn explain(text: &str, mut past: Past) -> Result<Json, Fault> {
    let game = &*past.game;
    let (kind, field) = owner_in(text, game)?;
    let oldest = |kind: usize| {
        let table = &game.world().tables[kind];
        let gone = || Fault::new(format!("no `{}` is alive at the end of the run", table.layout.name));
        let fault = || gone().with_help("end the run sooner, with --ticks or --stop-when".to_owned());
        table.living().next().map(|row| table.ids[row].id()).ok_or_else(fault)
    };
    let expression = game.expression(&format!("self.{field}"), kind.map(oldest).transpose()?);
    let mut why = Why::new(&past, expression, game.tick())?;
    let found = loop {
        if let Some(explanation) = why.search(&mut past, &|| false) {
            break explanation;
        }
    };
    let callers: Vec<String> = found.frames.iter().skip(1).map(|frame| frame.line.to_string()).collect();
    Ok(json!({
        "tick": found.tick,
        "at": found.at.to_string(),
        "callers": callers,
        "rule": found.rule,
        "before": as_json(&found.before),
        "value": as_json(&found.after),
    }))
}
