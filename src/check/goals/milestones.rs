//! Numbers by which a world may be further on than another with the player in the same place: a key taken, a lever
//! pulled, a wall dug out. The search does not know which of them matter, so it keeps the best world for each.

use crate::content::Content;
use crate::runtime::Game;
use crate::world::{Value, World};

/// Entities of a type are not looked through if there are more than this.
const MOST_ROWS: usize = 64;

/// What the numbers were at the start.
pub struct Milestones {
    start: Vec<i64>,
    now: Vec<i64>,
}

fn number(value: Value) -> i64 {
    match value {
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number,
        Value::Entity(_) => 1,
        Value::Nil | Value::Float(_) | Value::Boxed(_) => 0,
    }
}

fn measure(world: &World, content: &Content, numbers: &mut Vec<i64>) {
    numbers.clear();
    numbers.push(world.globals.score.number() as i64);
    numbers.push(world.globals.tile_edits.count() as i64);
    numbers.extend(world.state.iter().map(|&value| number(value)));
    for (kind, table) in world.tables.iter().enumerate() {
        numbers.push(table.count() as i64);
        let is_player = content.players().contains(&kind);
        for field in 0..table.layout.state.len() {
            // The counters of other entities are mostly clocks.
            let values = table.living().take(MOST_ROWS).map(|row| table.state(row)[field]);
            let counted = values.filter(|value| is_player || matches!(value, Value::Bool(_)));
            numbers.push(counted.map(number).fold(0, i64::saturating_add));
        }
    }
}

impl Milestones {
    pub fn new(game: &Game) -> Self {
        let mut start = Vec::new();
        measure(&game.world(), &game.content, &mut start);
        Self { start, now: Vec::new() }
    }

    /// How many [`passed`](Self::passed) can tell apart.
    pub fn count(&self) -> usize {
        2 * self.start.len() + 1
    }

    /// Each milestone that a world has passed, and by how much. A number that has risen is one, and a number that has
    /// fallen another. The last is how many have changed at all, for a door that needs two levers.
    pub fn passed(&mut self, game: &Game, into: &mut Vec<(usize, i64)>) {
        measure(&game.world(), &game.content, &mut self.now);
        into.clear();
        for (index, (now, start)) in
            self.now.iter().zip(&self.start).enumerate().filter(|(_, (now, start))| now != start)
        {
            into.push((2 * index + usize::from(now < start), now.saturating_sub(*start).saturating_abs()));
        }
        if into.len() > 1 {
            into.push((self.count() - 1, into.len() as i64));
        }
    }
}
