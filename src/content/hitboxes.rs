//! Hitbox sets: the shapes of one pose and frame.

use super::problems::Problems;
use super::shape::{self, Art};
use super::sprite::intern;
use super::{DEFAULT_POSE, DeclaredShape, Sprite};
use crate::collision::{Aabb, Hitbox, Shape};
use crate::fault::{Fault, suggest};
use crate::limits;
use crate::values::{Data, DataTable, DataValue, Key};
use std::sync::Arc;

/// What a set may hold besides its shapes.
const SET_FIELDS: [&str; 2] = ["bounds", "frames"];

pub struct HitboxSet {
    pub shapes: Vec<DeclaredShape>,
    pub hitbox: Hitbox,
    /// The outer box, if it was given.
    pub bounds: Option<DeclaredShape>,
    /// The set's number among those of its type.
    pub index: usize,
    /// Of all shapes, also in a set that has only those of one tag.
    pub whole_extent: Aabb,
    /// For each tag that some pair names.
    by_tag: Vec<(Arc<str>, HitboxSet)>,
}

impl HitboxSet {
    #[inline]
    pub fn tagged(&self, tag: &str) -> Option<&Self> {
        self.by_tag.iter().find(|(own, _)| **own == *tag).map(|(_, set)| set)
    }

    /// Makes the shapes with a tag into a set of their own, if there are any.
    pub(super) fn set_apart(&mut self, tag: &Arc<str>) {
        let shapes: Vec<_> = self.shapes.iter().filter(|shape| shape.tag.as_ref() == Some(tag)).cloned().collect();
        if !shapes.is_empty()
            && self.tagged(tag).is_none()
            && let Ok(hitbox) = shape::hitbox_of(&shapes)
        {
            let hitbox = if self.bounds.is_some() { hitbox.with_bounds(self.hitbox.bounds()) } else { hitbox };
            let set = Self { shapes, hitbox, bounds: self.bounds.clone(), by_tag: Vec::new(), ..*self };
            self.by_tag.push((tag.clone(), set));
        }
    }
}

/// The sets of one pose: one for all frames, or one for each frame of the sprite.
pub struct PoseSets {
    pub pose: usize,
    pub frames: Vec<HitboxSet>,
}

fn comes_from_the_art(set: &DataTable) -> bool {
    set.list.iter().any(|shape| shape.call_of("pixels").or(shape.call_of("slices")).is_some())
}

fn is_set_field(key: &Key) -> bool {
    SET_FIELDS.iter().any(|name| key.is(name))
}

/// Reads the sets of one type.
pub struct SetReader<'a> {
    own_sprites: &'a PoseSprites,
    all_sprites: &'a [Sprite],
    problems: &'a Problems<'a>,
    count: usize,
}

impl<'a> SetReader<'a> {
    pub fn new(own_sprites: &'a PoseSprites, all_sprites: &'a [Sprite], problems: &'a Problems<'a>) -> Self {
        Self { own_sprites, all_sprites, problems, count: 0 }
    }

    /// Reads a `hitboxes` field. Shapes that are listed directly are the `default` pose.
    pub fn read(&mut self, data: &Data, poses: &mut Vec<String>) -> Vec<PoseSets> {
        if let DataValue::Call(_) = data.value {
            return self.read_table(&DataTable { list: vec![data.clone()], ..DataTable::default() }, poses);
        }
        self.problems.ok(data.table()).map_or(Vec::new(), |table| self.read_table(table, poses))
    }

    fn read_table(&mut self, table: &DataTable, poses: &mut Vec<String>) -> Vec<PoseSets> {
        let mut sets = Vec::new();
        if !table.list.is_empty() || table.keys.keys().any(is_set_field) {
            sets.push(self.pose(DEFAULT_POSE, table));
        }
        for (key, item) in table.keys.iter().filter(|(key, item)| !is_set_field(key) && !item.is_false()) {
            let (Key::Text(name), DataValue::Table(set)) = (key, &item.value) else {
                self.problems.add(item.expected("a list of shapes under a pose's name"));
                continue;
            };
            self.report_unknown_fields(set);
            let pose = intern(poses, name);
            sets.retain(|earlier| earlier.pose != pose);
            sets.push(self.pose(pose, set));
        }
        // A pose with a sprite of its own must not be hit by the pixels of the usual one.
        let default = table.get("default").and_then(Data::as_table).unwrap_or(table);
        if comes_from_the_art(default) {
            for &(pose, _) in &self.own_sprites.by_pose {
                if sets.iter().all(|sets| sets.pose != pose) {
                    sets.push(self.pose(pose, default));
                }
            }
        }
        sets
    }

    fn report_unknown_fields(&self, set: &DataTable) {
        for (key, item) in set.keys.iter().filter(|(key, _)| !is_set_field(key)) {
            let name = key.to_string();
            let fault = Fault::new(format!("unknown field `{name}` in a hitbox set")).about(&name);
            self.problems.add(item.problem(fault.with_help(suggest(&name, SET_FIELDS))));
        }
    }

    fn pose(&mut self, pose: usize, set: &DataTable) -> PoseSets {
        let sprite = self.own_sprites.of(pose).map(|index| &self.all_sprites[index]);
        if let Some(frames) = set.get_if_set("frames") {
            return PoseSets { pose, frames: self.sets_by_frame(pose, sprite, set, frames) };
        }
        let count = sprite.filter(|_| comes_from_the_art(set)).map_or(1, |sprite| sprite.frames.len());
        let mut frames = Vec::new();
        for frame in 0..count {
            frames.push(self.set(&set.list, set.get_if_set("bounds"), sprite.map(|sprite| Art { sprite, frame })));
        }
        PoseSets { pose, frames }
    }

    /// A set for each frame of the sprite: the shapes that are `common` to all, and those that `frames` adds.
    fn sets_by_frame(
        &mut self,
        pose: usize,
        sprite: Option<&Sprite>,
        common: &DataTable,
        frames: &Data,
    ) -> Vec<HitboxSet> {
        let listed = self.problems.ok(frames.list()).unwrap_or_default();
        let shown = sprite.map_or(vec![0], |sprite| sprite.frames_of(pose));
        let count = sprite.map_or(1, |sprite| sprite.frames.len());
        // A pack may have been written for a file's first frame alone. Its one set then serves all that the file plays.
        let is_one_for_all = listed.len() == 1 && sprite.is_some_and(|sprite| sprite.autoplays(pose));
        let fits = is_one_for_all || listed.len() == shown.len() || listed.len() == count;
        if !fits {
            let message = format!("`frames` has {} sets, but this pose shows {} frames", listed.len(), shown.len());
            self.problems.add(frames.error(message));
            return vec![self.set(&[], None, None)];
        }
        let mut sets = Vec::new();
        for frame in 0..count {
            // A full list goes by the sprite's frame numbers, and a short one by the pose's own frames.
            let index = if is_one_for_all {
                Some(0)
            } else if listed.len() == count {
                Some(frame)
            } else {
                shown.iter().position(|&other| other == frame)
            };
            let own = index.and_then(|index| self.problems.ok(listed[index].table())).cloned().unwrap_or_default();
            self.report_unknown_fields(&own);
            let shapes = [&common.list[..], &own.list].concat();
            let bounds = own.get("bounds").or(common.get_if_set("bounds"));
            sets.push(self.set(&shapes, bounds, sprite.map(|sprite| Art { sprite, frame })));
        }
        sets
    }

    fn set(&mut self, list: &[Data], bounds: Option<&Data>, art: Option<Art>) -> HitboxSet {
        let problems = self.problems;
        if let Some(extra) = list.get(limits::SHAPES) {
            let message = format!("a set may have at most {} shapes", limits::SHAPES);
            problems.add(extra.problem(Fault::past_limit(message)));
        }
        let read = |data| problems.ok(shape::read(data, art, problems));
        let mut shapes = Vec::new();
        for data in list.iter().take(limits::SHAPES) {
            match data.call_of("slices") {
                Some(options) => {
                    shapes.extend(problems.ok(shape::slices_of(data, options, art, problems)).unwrap_or_default())
                }
                None => shapes.extend(read(data)),
            }
        }
        let empty = || Hitbox::new(&[]).expect("no shape, no fault");
        let mut hitbox = problems.ok(shape::hitbox_of(&shapes)).unwrap_or_else(empty);
        let outer = bounds.and_then(read);
        if let (Some(data), Some(outer)) = (bounds, &outer) {
            match outer.shape {
                Shape::Rect { corner, size } => hitbox = hitbox.with_bounds(Aabb { min: corner, max: corner + size }),
                _ => problems.add(data.error("`bounds` must be a box")),
            }
        }
        self.count += 1;
        HitboxSet {
            shapes,
            whole_extent: hitbox.extent(),
            hitbox,
            bounds: outer,
            index: self.count - 1,
            by_tag: Vec::new(),
        }
    }
}

/// A type's `sprite`, and the poses to which its `sprites` give another.
#[derive(Default)]
pub struct PoseSprites {
    pub usual: Option<usize>,
    /// Drawn in place of the shapes while there is no sprite. It is no part of the world.
    pub skin: Option<usize>,
    /// Each pose with its sprite.
    pub by_pose: Vec<(usize, usize)>,
}

impl PoseSprites {
    pub fn of(&self, pose: usize) -> Option<usize> {
        let own = self.by_pose.iter().find(|&&(own, _)| own == pose);
        own.map(|&(_, sprite)| sprite).or(self.usual)
    }

    /// What an entity shows on taking a pose. Without `sprites`, it keeps what a script has given it.
    pub fn on_taking(&self, pose: usize, shown: Option<usize>) -> Option<usize> {
        if self.by_pose.is_empty() { shown } else { self.of(pose) }
    }
}
