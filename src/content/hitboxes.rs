//! Hitbox sets: the shapes of one pose and frame.

use super::data::{Checked, Report};
use super::kind::PoseSprites;
use super::sprite::intern;
use super::{Call, Data, Key, Place, Sprite, Table, Value};
use crate::collision::{Aabb, Hitbox, Shape, Vec2};
use crate::fault::{Fault, suggest};
use crate::limits;
use std::sync::Arc;

/// The constructors, with the names of their numbers.
pub const SHAPES: [(&str, &[&str]); 8] = [
    ("point", &["x", "y"]),
    ("circle", &["x", "y", "r"]),
    ("box", &["x", "y", "w", "h"]),
    ("obb", &["cx", "cy", "w", "h", "angle"]),
    ("segment", &["x1", "y1", "x2", "y2"]),
    ("capsule", &["x1", "y1", "x2", "y2", "r"]),
    ("polygon", &[]),
    ("pixels", &[]),
];

/// A shape, and the call that made it.
#[derive(Clone)]
pub struct DeclaredShape {
    pub shape: Shape,
    pub name: &'static str,
    pub numbers: Vec<f64>,
    pub tag: Option<Arc<str>>,
    pub place: Place,
}

pub struct HitboxSet {
    pub shapes: Vec<DeclaredShape>,
    pub hitbox: Hitbox,
    /// The outer box, if it was given.
    pub bounds: Option<DeclaredShape>,
    /// Its number among the sets of its type.
    pub index: usize,
}

/// The sets of one pose: one for all frames, or one for each frame of the sprite.
pub struct PoseSets {
    pub pose: usize,
    pub frames: Vec<HitboxSet>,
}

/// The shape that a constructor makes from the right count of numbers.
pub fn shape_from_call(name: &str, numbers: &[f64]) -> Option<Shape> {
    Some(match (name, numbers) {
        ("point", &[x, y]) => Shape::point(x, y),
        ("circle", &[x, y, r]) => Shape::circle(x, y, r),
        ("box", &[x, y, w, h]) => Shape::rect(x, y, w, h),
        ("obb", &[x, y, w, h, angle]) => Shape::obb(x, y, w, h, angle),
        ("segment", &[x1, y1, x2, y2]) => Shape::segment(x1, y1, x2, y2),
        ("capsule", &[x1, y1, x2, y2, r]) => Shape::capsule(x1, y1, x2, y2, r),
        ("polygon", _) if numbers.len().is_multiple_of(2) => {
            Shape::Polygon(numbers.chunks(2).map(|pair| Vec2::new(pair[0], pair[1])).collect())
        }
        _ => return None,
    })
}

/// The Lua that makes a shape.
pub fn call_text(name: &str, numbers: &[f64]) -> String {
    let numbers = numbers.iter().map(|number| (number + 0.0).to_string()).collect::<Vec<_>>().join(", ");
    if name == "polygon" { format!("polygon {{ {numbers} }}") } else { format!("{name}({numbers})") }
}

impl Data {
    /// Reads a shape for a query, where there is no sprite to take pixels from.
    pub fn lone_hitbox(&self, report_to: &crate::pack::Sources) -> Result<Hitbox, Fault> {
        let report = Report::new(report_to);
        let hitbox = read_shape(self, None, &report).and_then(|shape| hitbox_of(&[shape]));
        hitbox.map_err(|problem| problem.0).and_then(|hitbox| report.finish().pop().map_or(Ok(hitbox), Err))
    }
}

fn read_shape(data: &Data, art: Option<(&Sprite, usize)>, report: &Report) -> Checked<DeclaredShape> {
    let Value::Call(Call { name, args }) = &data.value else {
        return Err(data.expected("a shape such as box(x, y, w, h)"));
    };
    let (_, parameters) = SHAPES.iter().find(|(known, _)| known == name).ok_or_else(|| data.expected("a shape"))?;
    let mut numbers = Vec::new();
    let mut rest = &args[parameters.len().min(args.len())..];
    for (index, &parameter) in parameters.iter().enumerate() {
        let value = args.get(index).map_or(super::Scalar::Nil, Data::scalar);
        let low = if matches!(parameter, "w" | "h" | "r") { 0.0 } else { -limits::MAGNITUDE };
        let usage = |fault: Fault| data.problem(fault.with_help(format!("write {name}({})", parameters.join(", "))));
        numbers.push(value.within(&format!("{name}.{parameter}"), low, limits::MAGNITUDE).map_err(usage)?);
    }
    if *name == "polygon" {
        let (corners, after) = args.split_first().ok_or_else(|| data.expected("polygon { x1, y1, x2, y2, ... }"))?;
        (numbers, rest) = (corners.list()?.iter().map(Data::number).collect::<Checked<_>>()?, after);
    }
    let tag = match rest {
        [] => None,
        [options] if options.table().is_ok() => report.fields(options, &["tag"]).read("tag", Data::text).map(Arc::from),
        _ => return Err(data.error(format!("too many arguments to `{name}`; only {{ tag = \"...\" }} may follow"))),
    };
    let shape = match art {
        _ if *name != "pixels" => {
            shape_from_call(name, &numbers).ok_or_else(|| data.error("a polygon needs a y for each x"))?
        }
        None => return Err(data.error("`pixels()` needs a sprite")),
        Some((sprite, frame)) => {
            let picture = &sprite.frames[frame.min(sprite.frames.len() - 1)];
            if picture.width.max(picture.height) > limits::MASK_SIDE {
                return Err(data.error(format!("`pixels()` works on frames of up to {} a side", limits::MASK_SIDE)));
            }
            Shape::Pixels { mask: picture.mask(), corner: sprite.area.min, scale: sprite.scale }
        }
    };
    Ok(DeclaredShape { shape, name, numbers, tag, place: data.place.clone() })
}

fn hitbox_of(shapes: &[DeclaredShape]) -> Checked<Hitbox> {
    Hitbox::new(&shapes.iter().map(|declared| declared.shape.clone()).collect::<Vec<_>>()).map_err(|error| {
        let culprit = shapes.iter().find(|declared| Hitbox::new(std::slice::from_ref(&declared.shape)).is_err());
        super::data::Problem(Fault::new(error.to_string()), culprit.unwrap_or(&shapes[0]).place.clone())
    })
}

fn has_pixels(set: &Table) -> bool {
    set.list.iter().any(|shape| matches!(shape.value, Value::Call(Call { name: "pixels", .. })))
}

fn is_set_field(key: &Key) -> bool {
    matches!(key, Key::Text(name) if name == "bounds" || name == "frames")
}

pub struct SetReader<'a> {
    /// The type's own, and all there are.
    pub sprites: (&'a PoseSprites, &'a [Sprite]),
    pub report: &'a Report<'a>,
    pub count: usize,
}

impl SetReader<'_> {
    /// Reads a `hitboxes` field. Shapes that are listed directly are the `default` pose.
    pub fn read(&mut self, data: &Data, poses: &mut Vec<String>) -> Vec<PoseSets> {
        let lone = matches!(data.value, Value::Call(_)).then(|| Table { list: vec![data.clone()], ..Table::default() });
        let Some(table) = lone.as_ref().or_else(|| self.report.ok(data.table())) else { return Vec::new() };
        let mut sets = Vec::new();
        if !table.list.is_empty() || table.keys.keys().any(is_set_field) {
            sets.push(self.pose(0, table));
        }
        for (key, item) in table.keys.iter().filter(|(key, item)| !is_set_field(key) && !item.is_false()) {
            let (Key::Text(name), Value::Table(set)) = (key, &item.value) else {
                self.report.add(item.expected("a list of shapes under a pose's name"));
                continue;
            };
            self.only_set_fields(set);
            let pose = intern(poses, name);
            sets.retain(|earlier| earlier.pose != pose);
            sets.push(self.pose(pose, set));
        }
        // A pose with a sprite of its own must not be hit by the pixels of the usual one.
        let default = table.get("default").and_then(|data| data.table().ok()).unwrap_or(table);
        for &(pose, _) in self.sprites.0.by_pose.iter().filter(|_| has_pixels(default)) {
            if sets.iter().all(|sets| sets.pose != pose) {
                sets.push(self.pose(pose, default));
            }
        }
        sets
    }

    fn only_set_fields(&self, set: &Table) {
        for (key, item) in set.keys.iter().filter(|(key, _)| !is_set_field(key)) {
            let help = suggest(&key.to_string(), ["bounds", "frames"]);
            self.report.add(item.problem(Fault::new(format!("unknown field `{key}` in a hitbox set")).with_help(help)));
        }
    }

    fn pose(&mut self, pose: usize, set: &Table) -> PoseSets {
        let field = |name| set.get(name).filter(|data| !data.is_false());
        let (mut frames, sprite) = (Vec::new(), self.sprites.0.of(pose).map(|index| &self.sprites.1[index]));
        let art = |frame| sprite.map(|sprite| (sprite, frame));
        if let Some(data) = field("frames") {
            let listed = self.report.ok(data.list()).unwrap_or_default();
            let shown = sprite.map_or(vec![0], |sprite| sprite.frames_of(pose));
            let count = sprite.map_or(1, |sprite| sprite.frames.len());
            if listed.is_empty() || (listed.len() != shown.len() && listed.len() != count) {
                let message = format!("`frames` has {} sets, but this pose shows {} frames", listed.len(), shown.len());
                self.report.add(data.error(message));
                return PoseSets { pose, frames: vec![self.set(&[], None, None)] };
            }
            for frame in 0..count {
                // A full list goes by the sprite's frame numbers, and a short one by the pose's own frames.
                let index =
                    if listed.len() == count { Some(frame) } else { shown.iter().position(|&other| other == frame) };
                let own = index.and_then(|index| self.report.ok(listed[index].table())).cloned().unwrap_or_default();
                self.only_set_fields(&own);
                frames.push(self.set(
                    &[&set.list[..], &own.list].concat(),
                    own.get("bounds").or(field("bounds")),
                    art(frame),
                ));
            }
        } else {
            let count = sprite.filter(|_| has_pixels(set)).map_or(1, |sprite| sprite.frames.len());
            frames.extend((0..count).map(|frame| self.set(&set.list, field("bounds"), art(frame))));
        }
        PoseSets { pose, frames }
    }

    fn set(&mut self, list: &[Data], bounds: Option<&Data>, art: Option<(&Sprite, usize)>) -> HitboxSet {
        let report = self.report;
        if let Some(extra) = list.get(limits::SHAPES) {
            report.add(extra.error(format!("a set may have at most {} shapes", limits::SHAPES)));
        }
        let shapes: Vec<_> =
            list.iter().take(limits::SHAPES).filter_map(|data| report.ok(read_shape(data, art, report))).collect();
        let mut hitbox = report.ok(hitbox_of(&shapes)).unwrap_or_else(|| Hitbox::new(&[]).expect("no shape, no fault"));
        let outer = bounds.and_then(|data| report.ok(read_shape(data, art, report)));
        match bounds.zip(outer.as_ref().map(|outer| &outer.shape)) {
            Some((_, &Shape::Rect { corner, size })) => {
                hitbox = hitbox.with_bounds(Aabb { min: corner, max: corner + size })
            }
            Some((data, _)) => report.add(data.error("`bounds` must be a box")),
            None => {}
        }
        self.count += 1;
        HitboxSet { shapes, hitbox, bounds: outer, index: self.count - 1 }
    }
}
