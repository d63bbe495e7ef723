//! `self:fire`. A fan is aimed while its row is worked out, and its bullets are spawned once the turn is carried out.
//!
//! No program may see those bullets, so only the order of the spawns matters, which the scheduler keeps.

use super::atom::Atom;
use super::builder::{Builder, Reason};
use super::evaluate::Block;
use super::program::{Id, Op, Shot};
use super::register::{Mask, Register, lanes_in};
use crate::collision::Vec2;
use crate::content::{Destination, FanOption, Field, Hook, Outsider, Setting};
use crate::fault::Fault;
use crate::script::api::{self, Given};
use crate::script::context::Stack;
use crate::values::Scalar;
use crate::world::{Fan, Handle};

/// Beside so many bullets, a turn in Lua costs little.
const MOST_BULLETS: usize = 32;
/// In one program.
const MOST_SHOTS: usize = 16;

/// One row's call.
pub struct Aimed {
    pub shooter: Handle,
    pub lane: usize,
    kind: usize,
    fan: Fan,
    given: Given,
}

impl Aimed {
    pub fn spawn(&self, stack: Stack) -> Result<(), Fault> {
        (0..self.fan.count)
            .try_for_each(|index| api::spawn_bullet(stack, self.kind, &self.fan, index, &self.given).map(drop))
    }
}

impl Builder<'_> {
    /// `None` if there is nothing more to say than that the call is not understood.
    pub fn fire(&mut self, name: Id, options: Option<Id>) -> Result<Option<()>, Reason> {
        let content = self.stack.context().content();
        let kind = self.as_text(name).and_then(|name| content.kind_named(Scalar::Text(&name), Outsider).ok());
        let entries = options.map_or(Some(Vec::new()), |table| self.tables.get(&table).cloned());
        let Some((kind, entries)) = kind.zip(entries).filter(|_| self.program.shots.len() < MOST_SHOTS) else {
            return Ok(None);
        };
        if content.kinds[kind].has_hook(Hook::Spawn) || content.kinds[kind].formation.is_some() {
            return Err("`fire` of a formation, or of a type with `on_spawn`".to_owned());
        }
        let mut options = Vec::new();
        let mut aimed_at = None;
        for (key, value) in entries {
            let index = self.numbering.push(self.stack, key);
            self.stack.push_nil();
            let destination = api::destination(self.stack, kind, index, true);
            self.stack.set_top(index - 1);
            let Ok(destination) = destination else { return Ok(None) };
            if matches!(destination, Destination::Setting(Setting::Fan(FanOption::Aim))) {
                let Some(selector) = self.search_among(value) else { return Ok(None) };
                aimed_at = Some(selector);
            }
            options.push((destination, value));
        }
        let position = [Field::X, Field::Y].map(|field| self.read_field(field));
        self.program.shots.push(Shot { kind, options, aimed_at });
        self.add(Op::Fire(self.program.shots.len() - 1), &position);
        Ok(Some(()))
    }
}

/// `None` where only Lua can tell what comes of it.
#[inline(always)]
fn aim_one(shot: &Shot, earlier: &[Register], lane: usize, at: Vec2, block: &Block) -> Option<Aimed> {
    let context = block.stack.context();
    let mut given = Given::nothing();
    for &(destination, value) in &shot.options {
        match earlier[value].atom(lane) {
            Atom::Nil => {}
            atom => given.add_plain(context.content(), destination, block.numbering.scalar(atom)?)?,
        }
    }
    given.check_new_look(block.stack, shot.kind).ok()?;
    let mut world = context.world.borrow_mut();
    let shooter = world.tables[block.kind].ids[block.rows.start + lane];
    let fan = world.aim_fan(context.content(), Some((shooter, at)), shot.kind, &mut given.edits);
    (fan.count <= MOST_BULLETS).then_some(Aimed { shooter, lane, kind: shot.kind, fan, given })
}

#[inline(never)]
pub fn aim(
    out: &mut Register,
    shot: &Shot,
    earlier: &[Register],
    [x, y]: [&Register; 2],
    wanted: Mask,
    block: &mut Block,
) {
    let context = block.stack.context();
    let is_seen = block.company.watched.contains(&shot.kind);
    let targets_move =
        shot.aimed_at.is_some_and(|selector| block.is_any_translated(&context.content().selectors[selector]));
    // At a limit, it is for Lua to say at which line.
    let is_crowded = context.world.borrow().is_half_full();
    out.failed = if is_seen || targets_move || is_crowded { wanted } else { 0 };
    for lane in lanes_in(wanted & !out.failed) {
        match aim_one(shot, earlier, lane, Vec2::new(x.lanes[lane], y.lanes[lane]), block) {
            Some(aimed) => block.aimed.push(aimed),
            None => out.failed |= 1 << lane,
        }
    }
}
