//! Says whether a game's hitboxes are honest and whether it can be survived, from its real sprites and scripts.

mod autopilot;
mod backdrop;
mod crew;
mod declared;
mod detour;
mod drawing;
mod figure;
mod fit;
mod lint;
mod placements;
mod route;
mod scenes;
mod search;
mod survival;
mod timing;
mod verdict;
mod whim;

pub use autopilot::Autopilot;
pub use fit::{Fit, fit};
pub use timing::{EARLIEST, STRIDES, Timing};
pub use verdict::{Evidence, Verdict};

use crate::content::Picture;
use crate::fault::{Fault, Faults};
use crate::pack::{Packs, Sources};
use crate::runtime::{Game, Replay};
use backdrop::Backdrop;
use crew::Crew;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use survival::Survey;

/// How long a whole run is, for a game that does not say.
const USUAL_TICKS: u32 = 3600;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
}

pub struct Finding {
    pub code: &'static str,
    pub level: Level,
    pub fault: Fault,
    pub picture: Option<Picture>,
    pub replay: Option<Replay>,
}

impl Finding {
    pub fn new(code: &'static str, level: Level, fault: Fault) -> Self {
        let fault = if level == Level::Warning { fault.warning() } else { fault };
        Self { code, level, fault, picture: None, replay: None }
    }

    /// A finding stands without its picture, and then says why there is none.
    fn with_picture(self, picture: Result<Picture, Fault>) -> Self {
        match picture {
            Ok(picture) => Self { picture: Some(picture), ..self },
            Err(why) => Self { fault: self.fault.with_note(format!("no picture, since {}", why.message())), ..self },
        }
    }
}

pub struct Settings {
    pub seeds: Vec<u64>,
    pub ticks: Option<u32>,
    /// For the search, and again for the lint.
    pub time: Duration,
}

pub struct Report {
    pub findings: Vec<Finding>,
    pub verdict: Verdict,
    pub scenes: usize,
    pub timings: Vec<(String, Vec<Timing>)>,
}

pub fn check(packs: &Packs, settings: &Settings) -> Result<Report, Faults> {
    let crew = Crew::new(Arc::new(Sources::read(packs)?), Instant::now() + settings.time);
    let mut game = Game::unstarted(&crew.sources, true)?;
    let ticks =
        settings.ticks.or(game.content.game.check_ticks).unwrap_or(USUAL_TICKS).min(crate::limits::REPLAY_TICKS as u32);
    let backdrops = Backdrop::all(&crew, &mut game, ticks)?;
    let survey = Survey::new(&crew, &game.content, &backdrops, &settings.seeds, ticks)?;
    crew.note_hidden_state(&game);

    let missed_a_rule = backdrops.iter().any(|backdrop| backdrop.has_missed_a_rule(&survey.seen));
    let (verdict, mut findings) = verdict::judge(&crew, packs, &survey, missed_a_rule)?;
    findings.extend(
        drawing::first_fault(&mut game, Backdrop::SEED, ticks, || crew.is_late())
            .map(|fault| Finding::new("script-error", Level::Error, fault)),
    );
    crew.note_hidden_state(&game);
    findings.extend(crew.hidden_state().into_iter().map(|fault| Finding::new("hidden-state", Level::Warning, fault)));
    findings.extend(game.warnings().iter().map(|fault| Finding::new("load-warning", Level::Warning, fault.clone())));
    let (declared, absent) = declared::findings(&game, &survey.seen, &backdrops[0]);
    findings.extend(declared);
    findings.extend(survey.timings.iter().filter_map(|(kind, timings)| timing::finding(&game, *kind, timings)));
    findings.extend(lint_all(&crew, &game, &survey, &absent, Instant::now() + settings.time)?);
    findings.sort_by_key(|finding| finding.level);
    let mut known = BTreeSet::new();
    findings.retain(|finding| known.insert(finding.fault.to_string()));

    let timings = survey.timings.into_iter().map(|(kind, timings)| (game.content.kinds[kind].name.clone(), timings));
    Ok(Report { findings, verdict, scenes: survey.scenes, timings: timings.collect() })
}

fn lint_all(
    crew: &Crew,
    game: &Game,
    survey: &Survey,
    absent: &[usize],
    deadline: Instant,
) -> Result<Vec<Finding>, Faults> {
    let both = |pair: &crate::content::Pair| {
        pair.a.iter().flat_map(|&a| pair.other().iter().map(move |&b| [a.min(b), a.max(b)])).collect::<Vec<_>>()
    };
    let pairs: Vec<[usize; 2]> = game
        .content
        .pairs
        .iter()
        .flat_map(both)
        .filter(|kinds| !kinds.iter().any(|kind| absent.contains(kind)))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let is_late = || Instant::now() > deadline;
    let found = crew.run("hitboxes", &pairs, |game, kinds| {
        let [first, second] = kinds.map(|kind| figure::figures(&game.content, kind, &survey.seen));
        lint::lint(game, [&first, &second], is_late)
    })?;
    let cut = || {
        Finding::new(
            "incomplete",
            Level::Warning,
            Fault::new("time ran out before all hitboxes were compared; raise --seconds"),
        )
    };
    Ok(found.into_iter().flatten().chain(is_late().then(cut)).collect())
}
