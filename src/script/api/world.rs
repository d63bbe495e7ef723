//! The fields and methods of `world`.

use super::method::Method;
use super::unknown::{Owner, read_only, unknown_member};
use super::{Given, effects, flow, input, member, queries, sound, spawn, tasks, tiles};
use crate::content::check_score;
use crate::fault::Fault;
use crate::script::context::{Context, Member, Native, Returns, Stack};
use crate::script::lua::Index;
use crate::script::state::store_state;
use crate::script::value::Object;
use crate::values::{Scalar, parse_color};
use crate::world::{Handle, Slot, Value, WORLD_PROPERTIES};

const SELECTOR: &str = "name string A layer or type.";
const MAP_LAYER: &str = "layer? string One of the layers of an editor's map.";
const ACTION: &[&str] = &["action string", "player? integer"];

pub const METHODS: &[Method] = &[
    Method {
        name: "spawn",
        doc: "Adds an entity. If one of the fields is wrong, nothing is added.",
        parameters: &["kind string", "fields? table<string, any>"],
        results: &["moonbox.Entity"],
        run: spawn_one,
    },
    Method {
        name: "each",
        doc: "Walks over living entities in the order of spawning, without those spawned meanwhile.",
        parameters: &[SELECTOR],
        results: &["fun(): moonbox.Entity"],
        run: each,
    },
    Method {
        name: "first",
        doc: "The oldest living one, or nil.",
        parameters: &[SELECTOR],
        results: &["moonbox.Entity"],
        run: first,
    },
    Method { name: "count", doc: "How many are alive.", parameters: &[SELECTOR], results: &["integer"], run: count },
    Method {
        name: "touching",
        doc: "Whether their hitboxes overlap now.",
        parameters: &["a moonbox.Entity", "b moonbox.Entity"],
        results: &["boolean"],
        run: queries::touching,
    },
    Method {
        name: "query",
        doc: "The entities that overlap a shape now, and then the tiles.",
        parameters: &["shape moonbox.Shape", SELECTOR],
        results: &["moonbox.Entity[]"],
        run: queries::query,
    },
    Method {
        name: "raycast",
        doc: "The first entity or tile on a line, or nil.",
        parameters: &["x1 number", "y1 number", "x2 number", "y2 number", SELECTOR],
        results: &["moonbox.Entity?", "moonbox.Contact"],
        run: queries::raycast,
    },
    Method {
        name: "nearest",
        doc: "The entity whose position is nearest to a point, or nil.",
        parameters: &["x number", "y number", SELECTOR, "range? number", "except? moonbox.Entity"],
        results: &["moonbox.Entity?"],
        run: queries::nearest,
    },
    Method {
        name: "path",
        doc: "The corners of a short way round solids, without its start, or nil.",
        parameters: &["x1 number", "y1 number", "x2 number", "y2 number", "options? moonbox.PathOptions"],
        results: &["{ x: number, y: number }[]?"],
        run: queries::path,
    },
    Method {
        name: "tile",
        doc: "The tile at a point, or nil.",
        parameters: &["x number", "y number", MAP_LAYER],
        results: &["moonbox.Tile?"],
        run: tiles::tile,
    },
    Method {
        name: "set_tile",
        doc: "Puts a tile in the cell at a point, or with false none. Says whether there is a cell.",
        parameters: &["x number", "y number", "key string|integer|false", MAP_LAYER],
        results: &["boolean"],
        run: tiles::set_tile,
    },
    Method {
        name: "properties",
        doc: "A copy of the properties of the map or level, or of one of its layers.",
        parameters: &[MAP_LAYER],
        results: &["table<string, any>"],
        run: tiles::properties,
    },
    Method {
        name: "objects",
        doc: "A table for each object of the map, or of one of its layers, that spawns nothing.",
        parameters: &[MAP_LAYER],
        results: &["table<string, any>[]"],
        run: tiles::objects,
    },
    Method {
        name: "bounds",
        doc: "The world's left, top, width and height.",
        parameters: &[],
        results: &["number", "number", "number", "number"],
        run: bounds,
    },
    Method {
        name: "go",
        doc: "At the end of the tick, removes all that is not `persistent` and enters a scene.",
        parameters: &["scene string", "options? moonbox.GoOptions"],
        results: &[],
        run: flow::go,
    },
    Method {
        name: "push",
        doc: "At the end of the tick, lays a scene over this one, which then stands still.",
        parameters: &["scene string", "options? { with: any }"],
        results: &[],
        run: flow::push,
    },
    Method {
        name: "pop",
        doc: "At the end of the tick, leaves the scene that was pushed last.",
        parameters: &[],
        results: &[],
        run: flow::pop,
    },
    Method {
        name: "freeze",
        doc: "Hit stop: nothing happens in the next ticks.",
        parameters: &["ticks integer"],
        results: &[],
        run: flow::freeze,
    },
    Method {
        name: "restart",
        doc: "Begins a new run once this tick has finished.",
        parameters: &[],
        results: &[],
        run: flow::restart,
    },
    Method {
        name: "win",
        doc: "Ends the run well, once this tick has finished.",
        parameters: &["text? string What the window says."],
        results: &[],
        run: flow::win,
    },
    Method {
        name: "pointer",
        doc: "Where the pointer is, in the world unless the screen is asked for.",
        parameters: &[r#"space? "world"|"screen""#],
        results: &["number", "number"],
        run: input::pointer,
    },
    Method {
        name: "axis",
        doc: "The x and y of a stick or of four keys. Together they are no longer than 1.",
        parameters: &["name string", "player? integer"],
        results: &["number", "number"],
        run: input::axis,
    },
    Method {
        name: "burst",
        doc: "Throws particles, which are only a picture.",
        parameters: &["name string", "x number", "y number", "options? moonbox.BurstOptions"],
        results: &[],
        run: effects::burst,
    },
    Method {
        name: "held",
        doc: "Whether an action is down.",
        parameters: ACTION,
        results: &["boolean"],
        run: |context, stack| input::button(context, stack, |now, _| now),
    },
    Method {
        name: "pressed",
        doc: "Whether an action went down in this tick.",
        parameters: ACTION,
        results: &["boolean"],
        run: |context, stack| input::button(context, stack, |now, before| now && !before),
    },
    Method {
        name: "released",
        doc: "Whether an action came up in this tick.",
        parameters: ACTION,
        results: &["boolean"],
        run: |context, stack| input::button(context, stack, |now, before| before && !now),
    },
    Method {
        name: "play",
        doc: "Plays a sound once.",
        parameters: &["name string", "options? moonbox.PlayOptions"],
        results: &[],
        run: sound::play,
    },
    Method {
        name: "music",
        doc: "Loops a sound, or with false stops it.",
        parameters: &["name string|false", "options? moonbox.MusicOptions"],
        results: &[],
        run: sound::music,
    },
    Method {
        name: "game_over",
        doc: "Ends the run once this tick has finished.",
        parameters: &[],
        results: &[],
        run: flow::game_over,
    },
    Method {
        name: "open_menu",
        doc: "Opens a page of Moonbox's own menu.",
        parameters: &[r#"page? "main"|"sound"|"keys"|"mods""#],
        results: &[],
        run: flow::open_menu,
    },
    Method {
        name: "quit",
        doc: "Closes the game. In a browser, it begins again.",
        parameters: &[],
        results: &[],
        run: flow::quit,
    },
    tasks::START,
    tasks::AFTER,
    tasks::TWEEN,
];

/// Pushes the member that argument 2 names.
pub fn read(context: &Context, stack: Stack) -> Result<(), Fault> {
    let world = context.world.borrow();
    let found =
        context.loaded().members.world.find(stack, 2).and_then(|member| member::of_world(context, &world, member));
    found.ok_or_else(|| unknown_member(stack, Owner::World, 2, None))?.push(stack);
    Ok(())
}

/// Sets the member that argument 2 names to argument 3.
pub fn write(context: &Context, stack: Stack) -> Result<(), Fault> {
    let mut world = context.world_mut()?;
    match context.loaded().members.world.find(stack, 2) {
        Some(Member::State(field)) => {
            let slot = Slot { owner: Handle::WORLD, field: field.into() };
            member::note_saved(context, slot);
            store_state(stack, slot, &mut world.state[slot.field], stack.value(3), 3);
        }
        Some(Member::Property(index)) if WORLD_PROPERTIES[usize::from(index)].name == "score" => {
            world.globals.score = Value::of_scalar(check_score(stack.scalar(3).get())?);
        }
        Some(Member::Property(index)) if WORLD_PROPERTIES[usize::from(index)].name == "phase" => {
            let phase = world.schema.game.phase_named(stack.scalar(3).get())?;
            world.write_phase(None, phase);
        }
        Some(Member::Property(index)) if WORLD_PROPERTIES[usize::from(index)].name == "ambient" => {
            world.globals.ambient = Some(parse_color(stack.scalar(3).get(), "ambient")?);
        }
        Some(_) => return Err(read_only(stack, 2)),
        None => return Err(unknown_member(stack, Owner::World, 2, Some(3))),
    }
    Ok(())
}

/// The types that the layer or type named at `index` stands for.
#[inline]
pub fn kinds(stack: Stack<'_>, index: Index) -> Result<&[usize], Fault> {
    let content = stack.context().content();
    Ok(&content.selectors[stack.context().selector(stack, index)?])
}

fn spawn_one(context: &Context, stack: Stack) -> Returns {
    let kind = context.content().kind_named(stack.scalar(2).get(), stack)?;
    let mut given = Given::nothing();
    if let Some(fields) = stack.optional_table(3, "fields")? {
        given.add_table(stack, kind, fields, false)?;
        given.check_new_look(stack, kind)?;
    }
    let handle = spawn(stack, kind, |entity| {
        given.write(stack, &mut context.world.borrow_mut(), Some(entity));
        Ok(())
    })?;
    Object::Entity(handle).push(stack);
    Ok(1)
}

/// The iterator's upvalues are the name, the newest id that counts, the entity that it gave last, and the name's number.
/// A task may keep it over a reload, so that number is good only together with the hash of all such names.
fn each(context: &Context, stack: Stack) -> Returns {
    let selector = context.selector(stack, 2)?;
    stack.push_copy(2);
    stack.push_integer(context.world.borrow().last_id() as i64);
    stack.push_nil();
    stack.push_integer((context.loaded().selectors_hash ^ selector as u64) as i64);
    stack.push_closure(&Native::new(each_next), 4);
    Ok(1)
}

fn each_next(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    let [newest, stamped] = [2, 4].map(|number| stack.as_integer(stack.upvalue(number)).unwrap_or(0) as u64);
    let selector = match stamped ^ context.loaded().selectors_hash {
        selector if selector < content.selectors.len() as u64 => selector as usize,
        _ => content.selector(stack.scalar(stack.upvalue(1)).get(), stack)?,
    };
    let last = Object::handle_in(stack.handle(stack.upvalue(3)));
    let next = context.world.borrow_mut().next_in(content, selector, last);
    let Some(entity) = next.filter(|entity| entity.handle.id() <= newest) else { return stack.give(Scalar::Nil) };
    context.hint(entity);
    Object::Entity(entity.handle).push(stack);
    stack.push_copy(-1);
    stack.replace(stack.upvalue(3));
    Ok(1)
}

fn first(context: &Context, stack: Stack) -> Returns {
    let selector = context.selector(stack, 2)?;
    match context.world.borrow_mut().next_in(context.content(), selector, Handle::WORLD) {
        Some(entity) => Object::Entity(entity.handle).push(stack),
        None => stack.push_nil(),
    }
    Ok(1)
}

fn count(context: &Context, stack: Stack) -> Returns {
    let world = context.world.borrow();
    let count: usize = kinds(stack, 2)?.iter().map(|&kind| world.tables[kind].count()).sum();
    stack.give(Scalar::Int(count as i64))
}

fn bounds(context: &Context, stack: Stack) -> Returns {
    let bounds = context.world.borrow().bounds(context.content());
    for number in [bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y] {
        stack.push_value(Value::natural(number));
    }
    Ok(4)
}
