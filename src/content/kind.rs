//! Entity types.

use super::data::{Checked, Fields, Report};
use super::hitboxes::{PoseSets, SetReader};
use super::schema::read_state;
use super::{Data, Edges, Field, HitboxSet, Hooks, Layout, NONE, Place, Scalar, Schema, Sprite, Timeline};
use crate::collision::Vec2;
use crate::fault::{Fault, suggest};

#[derive(Clone, Copy)]
pub enum Hook {
    Spawn,
    Tick,
    Hit,
    Death,
    Remove,
    Draw,
}

const HOOKS: [&str; 6] = ["on_spawn", "on_tick", "on_hit", "on_death", "on_remove", "on_draw"];
const STRUCTURE: [&str; 9] =
    ["layer", "extends", "sprites", "hitboxes", "motion", "timeline", "spawn", "state", "accept"];
pub const READ_ONLY: [&str; 7] = ["id", "type", "layer", "age", "alive", "width", "height"];
pub const ENTITY_METHODS: [&str; 6] = ["remove", "teleport", "attach", "detach", "stop_at", "fire"];

/// What `check` can report, and so what a declaration can accept.
pub const FINDINGS: [&str; 6] = ["missed-hit", "phantom-hit", "clipped-hitbox", "no-hitbox", "never-spawns", "tight"];

pub fn field_names() -> Vec<&'static str> {
    Field::ON_ENTITY.iter().map(|(name, _)| *name).chain(HOOKS).chain(STRUCTURE).collect()
}

/// A type's `sprite`, and the poses to which its `sprites` give another.
#[derive(Default)]
pub struct PoseSprites {
    pub usual: Option<usize>,
    pub by_pose: Vec<(usize, usize)>,
}

impl PoseSprites {
    pub fn of(&self, pose: usize) -> Option<usize> {
        self.by_pose.iter().find(|&&(own, _)| own == pose).map(|&(_, sprite)| sprite).or(self.usual)
    }

    /// What an entity shows on taking a pose. Without `sprites`, it keeps what a script has given it.
    pub fn on_taking(&self, pose: usize, shown: Option<usize>) -> Option<usize> {
        if self.by_pose.is_empty() { shown } else { self.of(pose) }
    }
}

pub struct Kind {
    pub name: String,
    /// Counted among the layers.
    pub layer: Option<usize>,
    pub place: Place,
    pub sets: Vec<PoseSets>,
    pub sprites: PoseSprites,
    pub timeline: Option<Timeline>,
    hooks: [Hooks; 6],
    /// Findings that its author has accepted, for every pose or for one.
    accepted: Vec<(usize, Option<usize>)>,
    /// How far a hitbox can be from the position, when not mirrored.
    pub reach: f64,
}

impl Kind {
    pub fn hooks(&self, hook: Hook) -> &[super::Callback] {
        &self.hooks[hook as usize]
    }

    #[inline]
    pub fn sets_of(&self, pose: usize) -> &[HitboxSet] {
        let of = |pose| self.sets.iter().find(|sets| sets.pose == pose);
        of(pose).or_else(|| of(0)).map_or(&[], |sets| &sets.frames)
    }

    #[inline]
    pub fn set(&self, pose: usize, frame: usize) -> Option<&HitboxSet> {
        let sets = self.sets_of(pose);
        sets.get(frame).or(sets.first()).filter(|set| !set.hitbox.is_empty())
    }

    pub fn all_sets(&self) -> impl Iterator<Item = &HitboxSet> {
        self.sets.iter().flat_map(|sets| &sets.frames)
    }

    pub fn differs_by_frame(&self) -> bool {
        self.sets.iter().any(|sets| sets.frames.len() > 1)
    }

    pub fn uses_pixels(&self) -> bool {
        self.all_sets().flat_map(|set| &set.shapes).any(|shape| shape.name == "pixels")
    }

    pub fn has_pose(&self, pose: usize, sprite: Option<&Sprite>) -> bool {
        pose == 0
            || self.sets.iter().any(|sets| sets.pose == pose)
            || self.sprites.by_pose.iter().any(|&(own, _)| own == pose)
            || sprite.is_some_and(|sprite| sprite.has_pose(pose))
    }

    /// The number of a pose that this type has, with this sprite.
    pub fn pose(&self, value: Scalar, sprite: Option<&Sprite>, schema: &Schema) -> Result<usize, Fault> {
        let name = value.text("pose")?;
        let mut own = schema.poses.iter().enumerate().filter(|&(pose, _)| self.has_pose(pose, sprite));
        let known = own.clone().map(|(_, name)| name);
        own.find(|(_, known)| *known == name).map(|(pose, _)| pose).ok_or_else(|| {
            Fault::new(format!("unknown pose `{name}`: `{}` has no such hitbox set or animation", self.name))
                .with_help(suggest(name, known))
        })
    }

    pub fn accepts(&self, code: &str, pose: Option<usize>) -> bool {
        self.accepted.iter().any(|&(finding, only)| FINDINGS[finding] == code && (only.is_none() || only == pose))
    }
}

/// Reads all of a type but its timeline and spawn rule, which need every other type first.
pub fn read(
    name: &str,
    (data, fields): (&Data, &Fields),
    (layer, sprites, all_sprites): (Option<usize>, PoseSprites, &[Sprite]),
    schema: &mut Schema,
    report: &Report,
) -> (Kind, Layout) {
    let usual = sprites.usual.map(|sprite| &all_sprites[sprite]);
    let mut reader = SetReader { sprites: (&sprites, all_sprites), report, count: 0 };
    let sets = fields.get("hitboxes").map_or(Vec::new(), |data| reader.read(data, &mut schema.poses));
    let reach = sets.iter().flat_map(|sets| &sets.frames).map(|set| set.hitbox.reach()).fold(0.0, f64::max);
    let accept = |data: &Data| data.items()?.iter().map(|item| read_accepted(item, schema)).collect();
    let accepted = fields.read("accept", accept).unwrap_or_default();
    let hooks = HOOKS.map(|name| fields.hooks(name));
    let kind = Kind {
        name: name.to_owned(),
        layer,
        place: data.place.clone(),
        sets,
        sprites,
        timeline: None,
        hooks,
        accepted,
        reach,
    };

    let taken: Vec<&str> = Field::ON_ENTITY
        .iter()
        .map(|(name, _)| *name)
        .chain(READ_ONLY)
        .filter(|&name| name != "layer")
        .chain(ENTITY_METHODS)
        .chain(["motion"])
        .collect();
    let mut layout = Layout { name: name.to_owned(), state: read_state(fields, &taken, report), ..Layout::default() };
    if layer == Some(0) {
        layout.defaults[Field::Edges as usize] = Edges::None as u8 as f64;
    }
    let plain = Field::ON_ENTITY.iter().filter(|(_, field)| !matches!(field, Field::Sprite | Field::Pose));
    plain.for_each(|named| set_default(&mut layout, fields, named, schema, report));
    let pose = fields.read("pose", |data| data.read(|value, _| kind.pose(value, usual, schema)));
    layout.defaults[Field::Pose as usize] = pose.unwrap_or(0) as f64;
    layout.defaults[Field::Sprite as usize] = kind.sprites.of(pose.unwrap_or(0)).map_or(NONE, |index| index as f64);
    if let Some(first) = kind.sets.first().filter(|_| fields.get("pose").is_none() && kind.sets_of(0).is_empty()) {
        let help = format!("add `pose = \"{}\"`, or a set named `default`", schema.poses[first.pose]);
        let fault = Fault::new(format!("`{name}` has no hitbox set to start in")).with_help(help);
        report.add(fields.get("hitboxes").unwrap_or(data).problem(fault));
    }
    if let Some(motion) = fields.get("motion") {
        read_motion(motion, &mut layout, schema, report);
    }
    (kind, layout)
}

fn set_default(layout: &mut Layout, fields: &Fields, &(name, field): &(&str, Field), schema: &Schema, report: &Report) {
    let is_flag = matches!(field, Field::FlipX | Field::Visible | Field::Pierce);
    let Some(data) = (if is_flag { fields.raw(name) } else { fields.get(name) }) else { return };
    if let Some(value) = report.ok(data.read(|value, _| field.encode(value, schema))) {
        layout.defaults[field as usize] = value;
        if let Scalar::Float(_) = data.scalar() {
            layout.ints &= !field.bit();
        }
    }
}

fn read_motion(data: &Data, layout: &mut Layout, schema: &Schema, report: &Report) {
    let names: Vec<&str> = Field::motion_names().collect();
    let fields = report.fields(data, &names);
    Field::ON_MOTION.iter().for_each(|named| set_default(layout, &fields, named, schema, report));
    for (name, inner) in &Field::IN_MOTION {
        let Some(data) = fields.get(name) else { continue };
        let fields = report.fields(data, &inner.map(|(name, _)| name));
        if fields.get(inner[0].0).is_none() {
            report.add(data.error(format!("`{name}` needs `{}`", inner[0].0)));
        }
        inner.iter().for_each(|named| set_default(layout, &fields, named, schema, report));
    }
    if fields.get("speed").or(fields.get("direction")).is_some() {
        let [vx, vy, speed, direction] =
            [Field::Vx, Field::Vy, Field::Speed, Field::Direction].map(|field| field as usize);
        let values = &mut layout.defaults;
        let velocity = Vec2::new(values[vx], values[vy]);
        values[speed] = fields.get("speed").map_or(velocity.length(), |_| values[speed]);
        values[direction] = fields.get("direction").map_or(velocity.degrees(), |_| values[direction]);
        let velocity = Vec2::from_degrees(values[direction]) * values[speed] + Vec2::ZERO;
        (values[vx], values[vy]) = (velocity.x, velocity.y);
    }
}

/// `"missed-hit"`, or `"missed-hit:ducking"` for one pose.
fn read_accepted(data: &Data, schema: &Schema) -> Checked<(usize, Option<usize>)> {
    data.read(|value, name| {
        let mut parts = value.text(name)?.splitn(2, ':').map(|part| Scalar::Text(part.trim()));
        let finding = parts.next().unwrap_or(value).one_of("finding", &FINDINGS)?;
        Ok((finding, parts.next().map(|pose| pose.one_of("pose", &schema.poses)).transpose()?))
    })
}
