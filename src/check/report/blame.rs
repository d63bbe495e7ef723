//! Whose a finding is: who may accept it, and where it can be mended.

use crate::check::Finding;
use crate::fault::Fault;
use crate::pack::Pos;
use crate::runtime::Game;
use crate::values::Place;

/// The fields that make up the picture and the hitboxes of a type.
pub const LOOK: [&str; 4] = ["hitboxes", "sprite", "sprites", "on_draw"];

/// The fields that decide whether a type shows.
pub const SHOWING: [&str; 6] = ["visible", "alpha", "color", "sprite", "sprites", "on_draw"];
/// The fields that decide where and when a type is in the way.
#[rustfmt::skip]
const PATH: [&str; 12] = [
    "hitboxes", "x", "y", "vx", "vy", "scale", "angle", "motion", "timeline", "on_spawn", "on_tick", "members",
];

/// The findings that a mod can bring upon the game's own types, without naming them.
#[rustfmt::skip]
const SIDE_EFFECTS: [&str; 9] = [
    "impossible", "unproven", "tight", "ambush", "harmless", "idle", "never-spawns", "missed-hit", "phantom-hit",
];

/// Whether a type accepts a finding, or the game does for it. What a pack accepts does not cover the types of later
/// packs, nor its own once a later pack has changed what the finding is about.
pub fn is_accepted(game: &Game, code: &str, kind: usize, pose: Option<usize>) -> bool {
    let sources = game.sources();
    let fields: &[&str] = match code {
        "ambush" => &SHOWING,
        "tight" | "harmless" => &PATH,
        "never-spawns" | "never-seen" => &["spawn"],
        _ => &LOOK,
    };
    let owner = sources.pack_at(place_of(game, kind, fields).pos);
    let covers = |&(accepted, pos): &(&str, Pos)| accepted == code && sources.pack_at(pos) >= owner;
    game.content.kinds[kind].accepts(code, pose) || game.content.game.check_accepted.iter().any(covers)
}

/// Whether the game accepts a finding for which no type is to blame.
pub fn is_accepted_by_game(game: &Game, code: &str) -> bool {
    game.content.game.check_accepted.iter().any(|&(accepted, _)| accepted == code)
}

/// Where a later pack has changed one of these fields of a type, or else the declaration. With no fields, all count.
pub fn place_of(game: &Game, kind: usize, fields: &[&str]) -> Place {
    let kind = &game.content.kinds[kind];
    let matters = |field: &str| fields.contains(&field) || (fields.is_empty() && field != "accept");
    let declared = Place { path: fields.first().copied().unwrap_or_default().into(), ..Place::at(kind.place.pos) };
    kind.patches.latest(matters).cloned().unwrap_or(declared)
}

/// Points a fault at the [place](place_of) of a type.
pub fn on_type(game: &Game, fault: Fault, kind: usize, fields: &[&str]) -> Fault {
    let place = place_of(game, kind, fields);
    game.sources().place(fault, place.pos, &place.path)
}

/// The last written of some types, which is most likely the one that is being worked on.
pub fn latest(game: &Game, kinds: &[usize]) -> Option<usize> {
    kinds.iter().copied().max_by_key(|&kind| place_of(game, kind, &[]).pos)
}

/// Points a fault at the [`latest`] of some types, or else at the game.
pub fn on_latest(game: &Game, fault: Fault, kinds: &[usize]) -> Fault {
    match latest(game, kinds) {
        Some(kind) => on_type(game, fault, kind, &[]),
        None => game.sources().place(fault, game.content.game.place.pos, ""),
    }
}

/// Whether a finding points into the game's own files, although a mod may have caused it.
pub fn may_be_a_mods(game: &Game, finding: &Finding) -> bool {
    let sources = game.sources();
    let mut own_scripts = sources.scripts.iter().filter(|script| script.pack == sources.game_pack());
    !sources.mod_names().is_empty()
        && SIDE_EFFECTS.contains(&finding.code)
        && own_scripts.any(|script| finding.fault.file() == Some(&script.label))
}

/// Whether another check has made the same finding. Its ticks and figures may differ.
pub fn is_among(finding: &Finding, others: &[Finding]) -> bool {
    let place = (finding.fault.file(), finding.fault.line());
    others.iter().any(|other| other.code == finding.code && (other.fault.file(), other.fault.line()) == place)
}

/// Moves a finding to the last mod of a game, if it has any mod.
pub fn pass_to_last_mod(game: &Game, finding: &mut Finding) {
    let sources = game.sources();
    let Some(suspect) = likeliest_change(game) else { return };
    let name = sources.pack_name(sources.pack_at(suspect.pos));
    let note = format!("this finding comes with the mod `{name}`; the line is a guess");
    finding.fault = sources.place(finding.fault.clone().with_note(note), suspect.pos, &suspect.path);
}

/// The last change that the last mod made to a player or to the game, or else the start of its last script.
fn likeliest_change(game: &Game) -> Option<Place> {
    let content = &game.content;
    let sources = game.sources();
    let script = sources.scripts.iter().rposition(|script| script.pack != sources.game_pack() && !script.is_library)?;
    let start = Pos { script: script as u32, line: 1 };
    let of_players = content.players().iter().map(|&kind| &content.kinds[kind].patches);
    let changes = of_players.chain([&content.game.patches]).filter_map(|patches| patches.latest(|_| true));
    let own_changes = changes.filter(|place| sources.pack_at(place.pos) == sources.pack_at(start));
    Some(own_changes.max_by_key(|place| place.pos).cloned().unwrap_or(Place::at(start)))
}
