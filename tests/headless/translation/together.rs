//! Translation, volleys and large tables all at once, with restores at random ticks, against a game with none of them.

use super::{generator, load, on_ticks, packs_of};
use crate::for_all;
use moonbox::{Game, Translating};
use proptest::prelude::*;
use std::cell::Cell;

const TICKS: usize = 14;

/// The hash after a tick, or the error.
fn step(game: &mut Game) -> Result<u64, String> {
    let held = u64::from(game.tick()) / 2 % 2;
    game.step(held).and_then(|()| game.hash()).map_err(|fault| fault.to_string())
}

/// After each tick, the game with short cuts goes back by the next of `rewinds`. Gives that game, if the two agree.
fn compare(plain_text: &str, text: &str, mode: Translating, rewinds: &[usize]) -> Result<Game, String> {
    let mut plain = load(&packs_of(plain_text), Translating::Never);
    plain.take_no_short_cuts();
    let mut expected = Vec::new();
    while expected.len() < TICKS && expected.last().is_none_or(Result::is_ok) {
        expected.push(step(&mut plain));
    }
    assert!(plain.volley_followers() == 0);

    let mut game = load(&packs_of(text), mode);
    let mut snapshots = vec![game.snapshot().unwrap()];
    let mut rewinds = rewinds.iter();
    while let Some(wanted) = expected.get(snapshots.len() - 1) {
        let found = step(&mut game);
        if found != *wanted {
            return Err(format!("in tick {}: {wanted:?} without short cuts, but {found:?} with", snapshots.len()));
        }
        if found.is_err() {
            break;
        }
        snapshots.push(game.snapshot().unwrap());
        if let Some(&back) = rewinds.next().filter(|&&back| back > 0) {
            snapshots.truncate(snapshots.len().saturating_sub(back).max(1));
            game.restore(snapshots.last().unwrap()).unwrap();
        }
    }
    Ok(game)
}

#[test]
fn all_short_cuts_together_change_no_result_whenever_a_snapshot_is_restored() {
    let rewinds = prop::collection::vec(prop::sample::select(vec![0, 0, 0, 1, 2, 5]), 12);
    let [games, with_all] = [Cell::new(0), Cell::new(0)];
    for_all(120, (any::<u64>(), rewinds).no_shrink(), |(seed, rewinds)| {
        let text = generator::game_with_volleys(seed);
        let mode = if seed % 2 == 0 { Translating::WhereItPays } else { Translating::Always };
        let mut game =
            compare(&text, &text, mode, &rewinds).unwrap_or_else(|difference| panic!("{difference}\n{text}"));
        let is_translated = |it: &serde_json::Value| it["type"] == "watcher" && it["share"].as_f64() > Some(0.2);
        let took_all = game.volley_followers() > 0 && on_ticks(&mut game).iter().any(is_translated);
        games.update(|count| count + 1);
        with_all.update(|count| count + usize::from(took_all));
    });
    assert!(with_all.get() * 8 > games.get(), "{with_all:?} of {games:?}");
}

#[test]
fn the_comparison_finds_a_slip_in_a_volley_a_search_and_a_large_table() {
    for (right, wrong) in [("x = 150 }", "x = 151 }"), ("nearest(0, 0,", "nearest(199, 0,"), ("] = self.id", "] = 0")] {
        let is_found = |seed| {
            let text = generator::game_with_volleys(seed);
            compare(&text, &text.replace(right, wrong), Translating::Always, &[0, 0, 2]).is_err()
        };
        assert!((0..100).any(is_found), "`{wrong}` for `{right}`");
    }
}
