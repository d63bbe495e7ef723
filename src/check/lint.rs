//! Slides each pair of figures over one another, and compares what the eye sees with what hits.

use super::figure::{Figure, Grid, SIDE};
use super::{Finding, Level};
use crate::collision::{self, Aabb, Body, Vec2};
use crate::content::Picture;
use crate::fault::Fault;
use crate::render::{Canvas, PaintBudget, Placement, draw_look, draw_quads};
use crate::runtime::Game;
use std::collections::BTreeMap;

/// A miss is reported when this share of the smaller picture is inside the other,
const SWALLOWED: f64 = 0.6;
/// and a hit is still further off than this share of the larger one's size;
const LATE: f64 = 0.1;
/// or, if the shapes cover less than this share of their picture,
const LOOSE: f64 = 0.55;
/// already at this share.
const OVERLAPPING: f64 = 0.15;
/// A hit is reported across more clear space than this share of both sizes together.
const CLEAR: f64 = 0.125;
/// Up to this many pixels are always forgiven.
const FORGIVEN: f64 = 3.0;

struct Worst {
    /// How far past the threshold it is; 1 is just on it.
    badness: f64,
    /// Of the second figure from the first.
    offset: Vec2,
    /// Which of the two is at fault.
    culprit: usize,
    /// The share that overlaps, or the pixels between.
    measure: f64,
}

/// The distance from each cell to the nearest marked one, by a chamfer sweep down and back up.
fn distances(marked: &[bool], width: usize) -> Vec<f64> {
    let mut far: Vec<f64> = marked.iter().map(|&marked| if marked { 0.0 } else { 1e6 }).collect();
    for _ in 0..2 {
        for at in 0..far.len() {
            let (left, right, diagonal) = (at % width > 0, at % width + 1 < width, std::f64::consts::SQRT_2);
            for (exists, back, step) in
                [(left, 1, 1.0), (true, width, 1.0), (left, width + 1, diagonal), (right, width - 1, diagonal)]
            {
                if exists && at >= back {
                    far[at] = far[at].min(far[at - back] + step);
                }
            }
        }
        far.reverse();
    }
    far
}

/// The worst miss and the worst phantom hit.
fn compare([a, b]: [&Figure; 2], grids: &[Grid; 2], zoom: f64) -> [Option<Worst>; 2] {
    let [first, second] = grids;
    let (width, height) = (first.columns + second.columns - 1, first.rows.len() + second.rows.len() - 1);
    let cell = |at: usize| {
        ((at % width) as i32 + 1 - second.columns as i32, (at / width) as i32 + 1 - second.rows.len() as i32)
    };
    let offset =
        |at: usize| (Vec2::new(cell(at).0.into(), cell(at).1.into()) + second.anchor - first.anchor) * (1.0 / zoom);
    let occurs = |at| {
        [offset(at).x, offset(at).y]
            .into_iter()
            .enumerate()
            .all(|(axis, by)| a.lanes[axis].allows(&b.lanes[axis], by, 0.5 / zoom))
    };
    let hits = |at| collision::overlaps(&Body::new(a.hitbox, Vec2::ZERO), &Body::new(b.hitbox, offset(at)));
    let shared: Vec<u32> = (0..width * height).map(|at| first.overlap(second, cell(at).0, cell(at).1)).collect();
    let hit: Vec<bool> = (0..width * height).map(|at| occurs(at) && hits(at)).collect();
    let (to_hit, to_touch) =
        (distances(&hit, width), distances(&shared.iter().map(|&count| count > 0).collect::<Vec<_>>(), width));

    let smaller = usize::from(second.pixels < first.pixels);
    let looser = Some(usize::from(second.covered < first.covered)).filter(|&side| grids[side].covered < LOOSE);
    let (late, clear) = (
        (LATE * first.size.max(second.size)).max(FORGIVEN * zoom),
        (CLEAR * (first.size + second.size)).max(FORGIVEN * zoom),
    );
    let mut worst: [Option<Worst>; 2] = [None, None];
    for at in (0..width * height).filter(|&at| occurs(at)) {
        let (share, space) = (f64::from(shared[at]) / f64::from(grids[smaller].pixels), to_touch[at] - 1.0);
        let (code, badness, culprit, measure) = match looser {
            _ if hit[at] => (1, space / clear, usize::from(second.filled < first.filled), space / zoom),
            Some(looser) if to_hit[at] >= FORGIVEN * zoom => (0, share / OVERLAPPING, looser, share),
            _ if to_hit[at] > late => (0, share / SWALLOWED, smaller, share),
            _ => continue,
        };
        if badness >= 1.0 && worst[code].as_ref().is_none_or(|known| badness > known.badness) {
            worst[code] = Some(Worst { badness, offset: offset(at), culprit, measure });
        }
    }
    worst
}

fn picture(game: &Game, figures: [&Figure; 2], offset: Vec2) -> Result<Picture, Fault> {
    let area = figures[0].area().union(figures[1].area().moved(offset)).grown(3.0);
    let zoom =
        Some(640.0 / area.size().x.max(area.size().y)).map_or(1.0, |zoom| if zoom > 1.0 { zoom.floor() } else { zoom });
    let (mut canvas, atlas) = (Canvas::new(area.size() * zoom), game.atlas());
    let placed = || figures.into_iter().zip([Vec2::ZERO, offset].map(|at| (at - area.min) * zoom));
    for ((figure, at), alpha) in placed().zip([255, 200]) {
        draw_look(&mut canvas, atlas, figure.kind, &figure.look, Placement::upright(at, zoom), [255, 255, 255, alpha]);
    }
    for ((figure, at), color) in placed().zip([[0, 110, 255, 255], [255, 30, 60, 255]]) {
        let Some(set) = figure.look.set else { continue };
        set.shapes.iter().for_each(|declared| canvas.shape(&declared.shape, |point| at + point * zoom, 2.0, color));
        if set.bounds.is_some() {
            let outer: Aabb = set.hitbox.bounds();
            canvas.outline(&outer.corners().map(|corner| at + corner * zoom), 1.0, color);
        }
    }
    let size = canvas.clip.size();
    let mut picture = Picture::filled((size.x as usize).max(1), (size.y as usize).max(1), game.content.game.background);
    draw_quads(&mut picture, &canvas.quads, atlas, &mut PaintBudget::default())?;
    Ok(picture)
}

/// One finding of each code at most, for two types that collide.
pub fn lint(game: &Game, [first, second]: [&[Figure]; 2], is_late: impl Fn() -> bool) -> Vec<Finding> {
    let (content, mut found) = (&game.content, BTreeMap::<&str, (Worst, [&Figure; 2])>::new());
    for pair in first.iter().flat_map(|a| second.iter().map(move |b| [a, b])).take_while(|_| !is_late()) {
        let longest =
            pair.iter().map(|figure| figure.area().size()).fold(1.0, |most: f64, size| most.max(size.x).max(size.y));
        let zoom = (SIDE / longest).min(1.0);
        // What is drawn as its shapes cannot differ from them.
        let grids = pair
            .iter()
            .any(|figure| figure.look.sprite.is_some())
            .then(|| pair.map(|figure| figure.grid(game.atlas(), zoom)));
        let Some(grids) = grids.filter(|grids| grids.iter().all(|grid| grid.pixels > 0)) else { continue };
        for (code, worst) in ["missed-hit", "phantom-hit"].into_iter().zip(compare(pair, &grids, zoom)) {
            let is_accepted =
                pair.iter().any(|figure| content.kinds[figure.kind].accepts(code, Some(figure.look.pose)));
            // A sound hitbox is not blamed for meeting something at a place that was only guessed.
            let is_fair = |&Worst { culprit, .. }: &Worst| {
                let is_guessed = |side: usize| pair[side].lanes[0].is_anywhere();
                is_guessed(culprit)
                    || !is_guessed(1 - culprit)
                    || grids[culprit].covered.min(grids[culprit].filled) < LOOSE
            };
            if let Some(worst) = worst
                .filter(is_fair)
                .filter(|worst| !is_accepted && found.get(code).is_none_or(|(known, _)| worst.badness > known.badness))
            {
                found.insert(code, (worst, pair));
            }
        }
    }
    let finding = |(code, (Worst { offset, culprit, measure, .. }, pair)): (&'static str, (Worst, [&Figure; 2]))| {
        let [own, other] = [pair[culprit], pair[1 - culprit]].map(|Figure { kind, look, .. }| {
            let frame =
                look.sprite.filter(|(_, sprite)| sprite.frames.len() > 1).map(|_| format!("frame {}", look.frame + 1));
            let details: Vec<String> =
                (look.pose > 0).then(|| content.schema.poses[look.pose].clone()).into_iter().chain(frame).collect();
            format!(
                "`{}`{}",
                content.kinds[*kind].name,
                if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) }
            )
        });
        let message = match code {
            "missed-hit" => {
                format!("{own} can overlap {other} by {:.0}% of the smaller picture without a hit", measure * 100.0)
            }
            _ => format!("{own} hits {other} across {measure:.0} pixels of clear space"),
        };
        let [a, b] = pair.map(Figure::unclipped);
        let clipped = pair.iter().find(|figure| figure.look.set.is_some_and(|set| set.bounds.is_some()));
        let advice = match clipped
            .filter(|_| code == "missed-hit" && collision::overlaps(&Body::new(&a, Vec2::ZERO), &Body::new(&b, offset)))
        {
            Some(figure) => format!(
                "the shapes do meet, but outside the `bounds` of `{}`: widen those, or make this larger",
                content.kinds[figure.kind].name
            ),
            None => "`moonbox fit` proposes shapes".to_owned(),
        };
        let help = format!("{advice}; if it is meant, add accept = {{ \"{code}\" }}");
        let fault = game.sources().place(
            Fault::new(message).with_help(help),
            content.kinds[pair[culprit].kind].place.pos,
            "hitboxes",
        );
        Finding::new(code, Level::Warning, fault).with_picture(picture(game, pair, offset))
    };
    found.into_iter().map(finding).collect()
}
