//! Findings about hitboxes that do not fit their art, each with a picture.

use super::art::DrawnArt;
use super::figure::{Figure, figures};
use super::mismatch::{Mismatch, MismatchKind, worst_mismatches};
use super::sightings::Sightings;
use crate::check::Finding;
use crate::check::play::workers::WorkerPool;
use crate::check::report::{blame, words};
use crate::collision::{self, Body, Vec2};
use crate::content::Content;
use crate::fault::{Fault, Faults};
use crate::formats::image::Picture;
use crate::render::{Canvas, PaintBudget, draw_quads};
use crate::runtime::Game;
use crate::system::uptime;
use crate::values::Color;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// The longer side of a finding's picture, at most.
const PICTURE_SIDE: f64 = 640.0;
/// Of the first figure and of the second, through which the first must show.
const TINTS: [Color; 2] = [[255; 4], [255, 255, 255, 200]];
const OUTLINES: [Color; 2] = [[0, 110, 255, 255], [255, 30, 60, 255]];

/// Compares every two types that collide, except the `absent` ones.
pub fn all_pairs(
    pool: &WorkerPool,
    content: &Content,
    seen: &Sightings,
    art: &DrawnArt,
    absent: &[usize],
    deadline: Duration,
) -> Result<Vec<Finding>, Faults> {
    let is_late = || uptime() > deadline;
    let pairs = colliding_types(content, absent);
    let by_pair = pool.run("hitboxes", &pairs, |game, &kinds| lint_pair(game, kinds, seen, art, is_late))?;
    let mut findings: Vec<Finding> = by_pair.into_iter().flatten().collect();
    if is_late() {
        let fault = Fault::new("time ran out before all hitboxes were compared; raise --seconds");
        findings.push(Finding::warning("incomplete", fault));
    }
    Ok(findings)
}

fn colliding_types(content: &Content, absent: &[usize]) -> Vec<[usize; 2]> {
    let is_present = |kind: &&usize| !absent.contains(kind) && !content.kinds[**kind].is_tile;
    let mut pairs = BTreeSet::new();
    for pair in &content.pairs {
        for &a in pair.a.iter().filter(is_present) {
            for &b in pair.other().iter().filter(is_present) {
                pairs.insert([a.min(b), a.max(b)]);
            }
        }
    }
    pairs.into_iter().collect()
}

/// One finding of each code at most, for the worst two looks of two types.
fn lint_pair(
    game: &Game,
    kinds: [usize; 2],
    seen: &Sightings,
    art: &DrawnArt,
    is_late: impl Fn() -> bool,
) -> Vec<Finding> {
    let [first, second] = kinds.map(|kind| figures(game, kind, seen, art));
    let pairs = first.iter().flat_map(|a| second.iter().map(move |b| [a, b]));
    let mut worst = BTreeMap::<&str, (Mismatch, [&Figure; 2])>::new();
    for pair in pairs.take_while(|_| !is_late()) {
        for mismatch in worst_mismatches(pair, game.atlas()) {
            let code = mismatch.code();
            let is_accepted =
                pair.iter().any(|figure| blame::is_accepted(game, code, figure.kind, Some(figure.look.pose)));
            if !is_accepted && worst.get(code).is_none_or(|(known, _)| mismatch.badness > known.badness) {
                worst.insert(code, (mismatch, pair));
            }
        }
    }
    worst.into_values().map(|(mismatch, pair)| finding(game, &mismatch, pair)).collect()
}

fn finding(game: &Game, mismatch: &Mismatch, pair: [&Figure; 2]) -> Finding {
    let content = &game.content;
    let culprit = pair[mismatch.culprit];
    let own = describe(content, culprit);
    let other = describe(content, pair[1 - mismatch.culprit]);
    let message = match mismatch.kind {
        MismatchKind::Missed { share } => {
            format!("{own} can overlap {other} by {:.0}% of the smaller picture without a hit", share * 100.0)
        }
        MismatchKind::Phantom { pixels } => {
            format!("{own} hits {other} across {} of clear space", words::counted(pixels.round() as usize, "pixel"))
        }
    };
    let code = mismatch.code();
    let help = format!("{}; if it is meant, add accept = {{ \"{code}\" }}", advice(content, mismatch, pair));
    let fault = Fault::new(message).with_help(help);
    // A mod that meets the game's types must fit them as they are.
    let pack_of = |kind| game.sources().pack_at(blame::place_of(game, kind, &blame::LOOK).pos);
    let other_kind = pair[1 - mismatch.culprit].kind;
    let blamed = match pack_of(other_kind).cmp(&pack_of(culprit.kind)) {
        Ordering::Greater => other_kind,
        // Shapes that are their own picture cannot be made to fit it better.
        Ordering::Equal if culprit.is_drawn_as_shapes() => other_kind,
        _ => culprit.kind,
    };
    let fault = blame::on_type(game, fault, blamed, &blame::LOOK);
    Finding::warning(code, fault).with_picture(picture(game, pair, mismatch.offset))
}

/// The type's name, with the pose and the frame where it has several.
fn describe(content: &Content, figure: &Figure) -> String {
    let look = &figure.look;
    let mut details = Vec::new();
    if look.pose > 0 {
        details.push(content.schema.poses[look.pose].clone());
    }
    if look.sprite.is_some_and(|(_, sprite)| sprite.frames.len() > 1) {
        details.push(format!("frame {}", look.frame + 1));
    }
    let name = &content.kinds[figure.kind].name;
    if details.is_empty() { format!("`{name}`") } else { format!("`{name}` ({})", details.join(", ")) }
}

fn advice(content: &Content, mismatch: &Mismatch, pair: [&Figure; 2]) -> String {
    let [first, second] = pair.map(Figure::unclipped);
    if matches!(mismatch.kind, MismatchKind::Missed { .. })
        && let Some(clipped) = pair.iter().find(|figure| figure.look.set.is_some_and(|set| set.bounds.is_some()))
        && collision::overlaps(&Body::new(&first, Vec2::ZERO), &Body::new(&second, mismatch.offset))
    {
        let name = &content.kinds[clipped.kind].name;
        return format!("the shapes do meet, but outside the `bounds` of `{name}`: widen those, or make this larger");
    }
    "`moonbox fit` proposes shapes".to_owned()
}

/// Both figures with their shapes, the second at `offset` from the first.
fn picture(game: &Game, figures: [&Figure; 2], offset: Vec2) -> Result<Picture, Fault> {
    let area = figures[0].area().union(figures[1].area().moved(offset)).grown(3.0);
    let zoom = PICTURE_SIDE / area.size().x.max(area.size().y);
    let zoom = if zoom > 1.0 { zoom.floor() } else { zoom };
    let positions = [Vec2::ZERO, offset].map(|position| (position - area.min) * zoom);
    let size = area.size() * zoom;

    let mut canvas = Canvas::new(size);
    for (side, figure) in figures.iter().enumerate() {
        figure.draw(&mut canvas, game.atlas(), positions[side], zoom, TINTS[side]);
    }
    for (side, figure) in figures.iter().enumerate() {
        let Some(set) = figure.look.set else { continue };
        let place = |point: Vec2| positions[side] + point * zoom;
        for declared in &set.shapes {
            canvas.shape(&declared.shape, place, 2.0, OUTLINES[side]);
        }
        if set.bounds.is_some() {
            canvas.outline(&set.hitbox.bounds().corners().map(place), 1.0, OUTLINES[side]);
        }
    }
    let mut picture =
        Picture::filled((size.x as usize).max(1), (size.y as usize).max(1), game.content.game.play_area.background);
    draw_quads(&mut picture, &canvas.quads, game.atlas(), &mut PaintBudget::default())?;
    Ok(picture)
}
