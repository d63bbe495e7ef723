//! What an entity looks like and is hit by right now: its sprite, frame and hitbox set, placed in the world.

use crate::collision::{Aabb, Body, Hitbox, Shape, Stretch, Vec2};
use crate::content::{Content, Field, HitboxSet, NONE, Sprite};
use crate::world::{EntityRef, Handle, PlacedTile, Table, World};
use std::sync::{Arc, LazyLock};

#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub sprite: Option<(usize, &'a Sprite)>,
    pub pose: usize,
    pub frame: usize,
    pub set: Option<&'a HitboxSet>,
}

impl<'a> Look<'a> {
    pub fn new(content: &'a Content, kind: usize, sprite: Option<usize>, pose: usize, frame: usize) -> Self {
        let sprite = sprite.map(|index| (index, &content.sprites[index]));
        Self { sprite, pose, frame, set: content.kinds[kind].set(pose, frame) }
    }

    /// With only the shapes that have a tag, if one is given.
    #[inline]
    pub fn only(self, tag: Option<&str>) -> Self {
        tag.map_or(self, |tag| Self { set: self.set.and_then(|set| set.tagged(tag)), ..self })
    }

    /// The sprite's frame, or else the extent of the hitboxes, relative to the position.
    #[inline]
    pub fn area(&self) -> Aabb {
        self.sprite.map(|(_, sprite)| sprite.area).or(self.set.map(|set| set.whole_extent)).unwrap_or_default()
    }

    /// The point that `flip_x` and `flip_y` mirror the picture and the hitboxes about, relative to the position.
    #[inline]
    pub fn mirror(&self) -> Vec2 {
        match self.sprite {
            Some((_, sprite)) => sprite.mirror,
            None => self.area().center(),
        }
    }

    /// What an entity's scale and `flip_y` do to its picture and its hitboxes.
    #[inline]
    pub fn stretch(&self, table: &Table, row: usize) -> Stretch {
        if table.is_unstretched() {
            return Stretch::NONE;
        }
        Stretch::new(table.scale(row), (table.get(Field::FlipY, row) != 0.0).then(|| self.mirror().y))
    }

    /// A hitbox as an entity that looks like this carries it at the end of the tick.
    #[inline(always)]
    pub fn place<'b>(&self, hitbox: &'b Hitbox, table: &Table, row: usize) -> Body<'b> {
        let mut body = Body::new(hitbox, table.position(row));
        let angle = table.get(Field::Angle, row);
        if angle != 0.0 {
            body = body.turned(angle);
        }
        let stretch = self.stretch(table, row);
        if stretch != Stretch::NONE {
            body = body.stretched(stretch);
        }
        if table.get(Field::FlipX, row) != 0.0 { body.mirrored(self.mirror().x * stretch.scale.x) } else { body }
    }

    /// The entity's hitboxes, with how they moved and turned during the tick.
    #[inline]
    pub fn moving_body(&self, table: &Table, row: usize) -> Option<Body<'a>> {
        let body = self.place(&self.set?.hitbox, table, row).coming_from(table.start(row));
        Some(body.turning(table.turned_by(row)))
    }
}

impl Table {
    /// By how many degrees it has turned in this tick.
    #[inline]
    pub fn turned_by(&self, row: usize) -> f64 {
        let turn = self.get(Field::Angle, row) - self.get(Field::FromAngle, row);
        // From 359 to 0 is one degree on, not a full circle back.
        if turn == 0.0 || row >= self.settled { 0.0 } else { turn - (turn / 360.0).round() * 360.0 }
    }

    /// In the frame that lies `blend` of the way from the last tick to this one.
    #[inline]
    pub fn shown_position(&self, row: usize, blend: f64) -> Vec2 {
        self.start(row).lerp(self.position(row), blend)
    }

    /// Across and down.
    #[inline]
    pub fn scale(&self, row: usize) -> Vec2 {
        Vec2::new(self.get(Field::ScaleX, row), self.get(Field::ScaleY, row)) * self.get(Field::Scale, row)
    }
}

impl World {
    #[inline(always)]
    pub fn look<'a>(&self, content: &'a Content, kind: usize, row: usize) -> Look<'a> {
        let table = &self.tables[kind];
        let sprite = table.sprite(row);
        let pose = table.get(Field::Pose, row) as usize;
        let ticks = || self.ticks_in_pose(kind, row);
        Look::new(content, kind, sprite, pose, sprite.map_or(0, |sprite| content.sprites[sprite].frame(pose, ticks())))
    }

    #[inline]
    fn ticks_in_pose(&self, kind: usize, row: usize) -> u32 {
        (f64::from(self.age(kind, row)) - self.tables[kind].get(Field::PoseAge, row)) as u32
    }

    pub fn is_animation_done(&self, content: &Content, entity: EntityRef) -> bool {
        let Look { sprite, pose, .. } = self.look(content, entity.kind(), entity.row);
        sprite.is_none_or(|(_, sprite)| sprite.is_done(pose, self.ticks_in_pose(entity.kind(), entity.row)))
    }

    pub fn restart_animation(&mut self, entity: EntityRef) {
        let age = self.age(entity.kind(), entity.row);
        self.table_mut(entity).set(Field::PoseAge, entity.row, age.into());
    }

    /// As if the pose had been taken long ago.
    pub fn finish_animation(&mut self, content: &Content, entity: EntityRef) {
        if !self.is_animation_done(content, entity) {
            self.table_mut(entity).set(Field::PoseAge, entity.row, -f64::from(i32::MAX));
        }
    }

    /// What is drawn of an entity that shows its type's skin.
    #[inline]
    pub fn skin<'a>(&self, content: &'a Content, kind: usize, row: usize) -> Option<Look<'a>> {
        let table = &self.tables[kind];
        let skin = content.kinds[kind].sprites.skin.filter(|_| table.sprite(row).is_none())?;
        let pose = table.get(Field::Pose, row) as usize;
        let ticks = self.ticks_in_pose(kind, row);
        Some(Look::new(content, kind, Some(skin), pose, content.sprites[skin].frame(pose, ticks)))
    }

    /// The look that gives every entity of a type its hitboxes, if one does.
    pub(in crate::world) fn shared_look<'a>(&self, content: &'a Content, kind: usize) -> Option<Look<'a>> {
        let table = &self.tables[kind];
        let alike = table.shared(Field::Pose).and(table.shared(Field::Sprite)).is_some() && !table.ids.is_empty();
        (alike && !content.kinds[kind].differs_by_frame()).then(|| self.look(content, kind, 0))
    }

    /// The entity's hitboxes where they are now.
    pub fn body<'a>(&self, content: &'a Content, kind: usize, row: usize) -> Option<Body<'a>> {
        let look = self.look(content, kind, row);
        Some(look.place(&look.set?.hitbox, &self.tables[kind], row))
    }

    #[inline]
    pub(in crate::world) fn solid_look<'a>(&self, content: &'a Content, kind: usize, row: usize) -> Look<'a> {
        self.look(content, kind, row).only(content.kinds[kind].solid_tag.as_deref())
    }

    /// Those of them that it slides, bounces and pushes with.
    #[inline]
    pub fn solid_body<'a>(&self, content: &'a Content, kind: usize, row: usize) -> Option<Body<'a>> {
        let look = self.solid_look(content, kind, row);
        Some(look.place(&look.set?.hitbox, &self.tables[kind], row))
    }

    /// The hitboxes of a living entity, or the shapes of a tile.
    pub fn body_of<'a>(&self, content: &'a Content, handle: Handle) -> Option<Body<'a>> {
        match PlacedTile::of(content, handle) {
            Some((placed, _)) => placed.body().filter(|_| self.has_tile(content, handle)),
            None => self.body(content, handle.kind(), self.living_row(handle)?),
        }
    }

    /// The tag of one of the shapes of an entity or a tile.
    pub fn tag<'a>(&self, content: &'a Content, handle: Handle, shape: usize) -> Option<&'a Arc<str>> {
        if let Some((placed, _)) = PlacedTile::of(content, handle) {
            return placed.tag(shape);
        }
        let set = self.look(content, handle.kind(), self.find(handle)?.row).set;
        set?.shapes.get(shape)?.tag.as_ref()
    }

    /// Where a point of the entity's own coordinates is in the world.
    pub fn to_world(&self, look: &Look, kind: usize, row: usize, point: Vec2) -> Vec2 {
        static NOTHING: LazyLock<Hitbox> = LazyLock::new(|| Hitbox::new(&[] as &[Shape]).expect("no shape, no fault"));
        look.place(&NOTHING, &self.tables[kind], row).to_world(point)
    }

    /// The upright box around the sprite's frame, or else the hitboxes.
    pub fn visible_box(&self, content: &Content, kind: usize, row: usize) -> Aabb {
        let look = self.look(content, kind, row);
        Aabb::around(&look.area().corners().map(|corner| self.to_world(&look, kind, row, corner)))
    }

    /// The outer box of the hitboxes, or else what is visible.
    pub fn outer_box(&self, content: &Content, kind: usize, row: usize) -> Aabb {
        self.body(content, kind, row).map_or_else(|| self.visible_box(content, kind, row), |body| body.bounds())
    }

    /// A distance from the position that no outer box of a type goes beyond.
    pub(in crate::world) fn reach(&self, content: &Content, kind: usize) -> f64 {
        let table = &self.tables[kind];
        let declared = &content.kinds[kind];
        let farthest = |area: Aabb| area.max.max(-area.min).length();
        let frame = match table.shared(Field::Sprite) {
            Some(NONE) => 0.0,
            Some(sprite) => farthest(content.sprites[sprite as usize].area),
            None => content.sprites.iter().map(|sprite| farthest(sprite.area)).fold(0.0, f64::max),
        };
        let reach = declared.all_sets().map(|set| farthest(set.hitbox.bounds())).fold(frame, f64::max);
        let is_mirrored = !table.is_unused(Field::FlipX) || !table.is_unused(Field::FlipY);
        let reach = if is_mirrored { 3.0 * reach.max(declared.reach) } else { reach };
        if table.is_unstretched() { reach } else { reach.max(declared.reach) * table.largest_scale() }
    }
}
