//! The table of what scripts can read of an entity or the world besides stored fields. Lua, JSON and the editor's
//! definitions all go by it.

use crate::collision::Vec2;
use crate::content::{Content, Field};
use crate::world::{EntityRef, Reading, Value, World};

/// A value that is worked out when it is read.
pub struct Property<Subject> {
    pub name: &'static str,
    /// As the editor's definitions write it.
    pub lua_type: &'static str,
    pub doc: &'static str,
    pub read: for<'a> fn(&'a World, &'a Content, Subject) -> Reading<'a>,
}

impl<Subject> Property<Subject> {
    /// Whether it changes as time passes.
    #[inline]
    pub fn goes_by_the_clock(&self) -> bool {
        matches!(self.name, "age" | "frame" | "animation_done")
    }
}

fn size(world: &World, content: &Content, entity: EntityRef) -> Vec2 {
    match &content.kinds[entity.kind()].formation {
        Some(formation) => formation.size,
        None => {
            let look = world.look(content, entity.kind(), entity.row);
            let Vec2 { x, y } = look.area().size();
            let scale = world.table(entity).scale(entity.row);
            Vec2::new(x * scale.x.abs(), y * scale.y.abs())
        }
    }
}

fn phase(world: &World, owner: Option<EntityRef>) -> Reading<'_> {
    world.phase(owner).map_or(Reading::Plain(Value::Nil), |phase| Reading::Text(&phase.name))
}

pub static ENTITY_PROPERTIES: [Property<EntityRef>; 14] = [
    Property {
        name: "phase",
        lua_type: "string?",
        doc: "The phase that its timeline is in. Writing it jumps there.",
        read: |world, _, entity| phase(world, Some(entity)),
    },
    Property {
        name: "id",
        lua_type: "integer",
        doc: "Never used twice.",
        read: |_, _, entity| Reading::Plain(Value::Int(entity.handle.id() as i64)),
    },
    Property {
        name: "type",
        lua_type: "string",
        doc: "",
        read: |_, content, entity| Reading::Text(&content.kinds[entity.kind()].name),
    },
    Property {
        name: "layer",
        lua_type: "string?",
        doc: "",
        read: |_, content, entity| content.layer_name(entity.kind()).map_or(Reading::Plain(Value::Nil), Reading::Text),
    },
    Property {
        name: "age",
        lua_type: "integer",
        doc: "Ticks since it was spawned.",
        read: |world, _, entity| Reading::Plain(Value::Int(world.age(entity.kind(), entity.row).into())),
    },
    Property {
        name: "alive",
        lua_type: "boolean",
        doc: "",
        read: |world, _, entity| Reading::Plain(Value::Bool(world.is_alive(entity))),
    },
    Property {
        name: "width",
        lua_type: "number",
        doc: "Of the sprite's frame, or else of the hitboxes, as scaled.",
        read: |world, content, entity| Reading::Plain(Value::natural(size(world, content, entity).x)),
    },
    Property {
        name: "height",
        lua_type: "number",
        doc: "",
        read: |world, content, entity| Reading::Plain(Value::natural(size(world, content, entity).y)),
    },
    Property {
        name: "on_floor",
        lua_type: "boolean",
        doc: "What it touches after its last slide.",
        read: |world, _, entity| Reading::Plain(Value::Bool(world.standing_on(entity).is_some())),
    },
    Property {
        name: "on_ceiling",
        lua_type: "boolean",
        doc: "",
        read: |world, _, entity| Reading::Plain(Value::Bool(world.get(entity, Field::OnCeiling) != 0.0)),
    },
    Property {
        name: "on_wall",
        lua_type: r#""left"|"right"|false"#,
        doc: "The side that the wall is on.",
        read: |world, _, entity| match world.get(entity, Field::OnWall) {
            0.0 => Reading::Plain(Value::Bool(false)),
            side => Reading::Text(if side < 0.0 { "left" } else { "right" }),
        },
    },
    Property {
        name: "standing_on",
        lua_type: "moonbox.Entity|moonbox.Tile|nil",
        doc: "",
        read: |world, _, entity| Reading::Plain(world.standing_on(entity).map_or(Value::Nil, Value::Entity)),
    },
    Property {
        name: "frame",
        lua_type: "integer?",
        doc: "Of its sprite, counted from 1.",
        read: |world, content, entity| {
            let look = world.look(content, entity.kind(), entity.row);
            Reading::Plain(look.sprite.map_or(Value::Nil, |_| Value::Int(look.frame as i64 + 1)))
        },
    },
    Property {
        name: "animation_done",
        lua_type: "boolean",
        doc: "Whether an animation that does not loop has played to its end.",
        read: |world, content, entity| Reading::Plain(Value::Bool(world.is_animation_done(content, entity))),
    },
];

pub static WORLD_PROPERTIES: [Property<()>; 11] = [
    Property {
        name: "scene",
        lua_type: "string?",
        doc: "The name of the scene on top.",
        read: |world, _, ()| match world.scene_at(world.depth()) {
            Some(scene) => Reading::Text(&world.schema.scenes[scene]),
            None => Reading::Plain(Value::Nil),
        },
    },
    Property {
        name: "won",
        lua_type: "boolean",
        doc: "",
        read: |world, _, ()| Reading::Plain(Value::Bool(world.globals.flow.ending.is_some())),
    },
    Property { name: "camera", lua_type: "moonbox.Camera", doc: "", read: |_, _, ()| Reading::Camera },
    Property {
        name: "phase",
        lua_type: "string?",
        doc: "The phase that the game's timeline is in. Writing it jumps there.",
        read: |world, _, ()| phase(world, None),
    },
    Property {
        name: "tick",
        lua_type: "integer",
        doc: "1 is the first tick of play.",
        read: |world, _, ()| Reading::Plain(Value::Int(world.tick_of_run().into())),
    },
    Property {
        name: "score",
        lua_type: "number",
        doc: "Scripts can write it.",
        read: |world, _, ()| Reading::Plain(world.globals.score),
    },
    Property {
        name: "over",
        lua_type: "boolean",
        doc: "",
        read: |world, _, ()| Reading::Plain(Value::Bool(world.globals.over)),
    },
    Property {
        name: "width",
        lua_type: "integer",
        doc: "",
        read: |_, content, ()| Reading::Plain(Value::natural(content.game.size.x)),
    },
    Property {
        name: "height",
        lua_type: "integer",
        doc: "",
        read: |_, content, ()| Reading::Plain(Value::natural(content.game.size.y)),
    },
    Property {
        name: "cameras",
        lua_type: "moonbox.Camera[]",
        doc: "",
        read: |world, _, ()| Reading::Cameras(world.globals.cameras.0.len()),
    },
    Property {
        name: "ambient",
        lua_type: "moonbox.Color",
        doc: "Scripts can write it, until the scene changes.",
        read: |world, content, ()| Reading::Color(world.ambient(content)),
    },
];
