//! Takes `object.name` and `object:method()` to the code that answers them. One metatable serves every object.

use super::method::Method;
use super::{camera, contact, draw, draw_style, entity, fields, quick, tasks, tiles, world};
use crate::content::{Content, Declare, Group, Layout};
use crate::fault::Fault;
use crate::script::context::{Context, Member, Members, Names, Native, Returns, Stack};
use crate::script::lua::{Index, Raw};
use crate::script::value::Object;
use crate::values::Scalar;
use crate::world::{ENTITY_PROPERTIES, WORLD_PROPERTIES};

/// The methods of one sort of object.
struct Class {
    /// What scripts usually call the object.
    variable: &'static str,
    methods: &'static [Method],
}

const ENTITY: usize = 0;
const WORLD: usize = 1;
const DRAW: usize = 2;
const CAMERA: usize = 3;
const TASK: usize = 4;

const WORK_PER_METHOD: usize = 50;

static CLASSES: [Class; 5] = [
    Class { variable: "self", methods: entity::METHODS },
    Class { variable: "world", methods: world::METHODS },
    Class { variable: "draw", methods: draw::METHODS },
    Class { variable: "world.camera", methods: camera::METHODS },
    Class { variable: "task", methods: tasks::METHODS },
];

/// Gives objects and contacts their metatables.
pub fn install(stack: Stack) {
    Object::World.push(stack);
    let object = stack.top();
    let metatable = stack.push_table(0, 4);
    let natives =
        [("__index", Native::new(index)), ("__newindex", Native::new(assign)), ("__tostring", Native::new(describe))];
    stack.add_natives(metatable, &natives);
    stack.put(metatable, "__metatable", Scalar::Text("locked"));
    stack.set_metatable(object);
    stack.pop(1);
    stack.use_field_access::<quick::Fields>();
    contact::install(stack);
}

/// Works out what each name means, once the packs' own are known. Those come last, and so win.
pub fn members(stack: Stack, content: &Content) -> Members {
    let schema = &content.schema;
    let entity_built_ins: Vec<(&str, Member)> = register_methods(stack, ENTITY)
        .chain(properties(ENTITY_PROPERTIES.iter().map(|property| property.name)))
        .chain(Group::Entity.parts().map(|part| (part.name(), Member::Part(part))))
        .collect();
    let of_kind =
        |kind: usize| Names::new(stack, entity_built_ins.iter().copied().chain(state_fields(&schema.kinds[kind])));
    let of_world = register_methods(stack, WORLD)
        .chain(properties(WORLD_PROPERTIES.iter().map(|property| property.name)))
        .chain(state_fields(&schema.game));
    let of_draw =
        register_methods(stack, DRAW).chain(properties(draw::PROPERTIES.iter().map(|property| property.name)));
    let of_camera = register_methods(stack, CAMERA).chain(properties(camera::FIELDS.iter().map(|field| field.name)));
    let of_task = register_methods(stack, TASK).chain(properties(tasks::FIELDS.iter().map(|field| field.name)));
    Members {
        kinds: (0..schema.kinds.len()).map(of_kind).collect(),
        world: Names::new(stack, of_world),
        draw: Names::new(stack, of_draw),
        camera: Names::new(stack, of_camera),
        task: Names::new(stack, of_task),
        selectors: Names::new(stack, schema.selectors.iter().map(String::as_str).zip(0..)),
        sprites: Names::new(stack, schema.names_of(Declare::Sprite).iter().map(String::as_str).zip(0..)),
        draw_options: Names::new(stack, draw_style::OPTIONS.iter().map(|option| option.name).zip(0..)),
    }
}

fn properties<'n>(names: impl Iterator<Item = &'n str>) -> impl Iterator<Item = (&'n str, Member)> {
    names.zip((0..).map(Member::Property))
}

fn state_fields(layout: &Layout) -> impl Iterator<Item = (&str, Member)> {
    layout.state.iter().map(|field| field.name.as_str()).zip((0..).map(Member::State))
}

fn register_methods<'n>(stack: Stack, class: usize) -> std::vec::IntoIter<(&'n str, Member)> {
    let mut members = Vec::new();
    for (index, method) in CLASSES[class].methods.iter().enumerate() {
        stack.push_integer((index * CLASSES.len() + class) as i64);
        stack.push_closure(&Native::new(call_method), 1);
        members.push((method.name, Member::Method(stack.register())));
    }
    members.into_iter()
}

/// Every method. The upvalue says which.
fn call_method(context: &Context, stack: Stack) -> Returns {
    let number = if let Raw::Int(number) = stack.raw(stack.upvalue(1)) { number as usize } else { 0 };
    let class = number % CLASSES.len();
    let method = &CLASSES[class].methods[number / CLASSES.len()];
    let is_receiver = match Object::at(stack, 1) {
        Some(Object::Entity(_)) => class == ENTITY,
        Some(Object::World) => class == WORLD,
        Some(Object::Draw) => class == DRAW,
        Some(Object::Camera(_)) => class == CAMERA,
        Some(Object::Task(_)) => class == TASK,
        _ => false,
    };
    if !is_receiver {
        return Err(needs_colon(CLASSES[class].variable, method.name));
    }
    let surplus = method.parameters.len() as Index + 2;
    if stack.top() >= surplus && stack.is_table(surplus) && !method.takes_any_number() {
        refuse_options(stack, surplus, method)?;
    }
    crate::meter::charge(WORK_PER_METHOD);
    (method.run)(context, stack)
}

#[cold]
fn needs_colon(variable: &str, method: &str) -> Fault {
    Fault::new(format!("`{method}` is a method, and is called with a colon"))
        .about(method)
        .with_help(format!("write {variable}:{method}(...)"))
}

/// Lua drops surplus arguments in silence, but whoever writes named options expects them to do something.
#[cold]
fn refuse_options(stack: Stack, options: Index, method: &Method) -> Result<(), Fault> {
    stack.each_checked(options, |key| match stack.string(key, "") {
        Ok(name) => Err(Fault::new(format!("unknown option `{name}`: `{}` takes none here", method.name)).about(&name)),
        Err(_) => Ok(()),
    })
}

/// What a script's `object[key]` does, for the two at the bottom of the stack.
pub fn read_member(stack: Stack) -> Returns {
    index(stack.context(), stack)
}

/// Calls a method of `world`, which is at the bottom of the stack with the arguments.
pub fn call_world_method(stack: Stack, name: &str) -> Returns {
    let method = world::METHODS.iter().find(|method| method.name == name).expect("the engine knows its methods");
    (method.run)(stack.context(), stack)
}

fn index(context: &Context, stack: Stack) -> Returns {
    match Object::at(stack, 1) {
        Some(Object::Entity(handle)) if handle.is_tile() => tiles::read(context, stack, handle),
        Some(Object::Entity(handle)) => fields::read(context, stack, handle),
        Some(Object::Camera(_)) => camera::read(context, stack),
        Some(Object::Group(handle, group)) => fields::read_in_group(context, stack, handle, group),
        Some(Object::World) => world::read(context, stack),
        Some(Object::Task(task)) => tasks::read(context, stack, task),
        Some(Object::Draw) | None => draw::read(context, stack),
    }?;
    Ok(1)
}

fn assign(context: &Context, stack: Stack) -> Returns {
    match Object::at(stack, 1) {
        Some(Object::Entity(handle)) if handle.is_tile() => Err(tiles::unchangeable()),
        Some(Object::Entity(handle)) => fields::write(context, stack, handle),
        Some(Object::Camera(_)) => camera::write(context, stack),
        Some(Object::Group(handle, group)) => fields::write_in_group(context, stack, handle, group),
        Some(Object::World) => world::write(context, stack),
        Some(Object::Task(_)) => Err(Fault::new("a task cannot be changed").with_help("use task:stop()".to_owned())),
        Some(Object::Draw) | None => Err(Fault::new("`draw` cannot be changed")),
    }?;
    Ok(0)
}

fn describe(context: &Context, stack: Stack) -> Returns {
    match Object::at(stack, 1) {
        Some(Object::Entity(handle)) if handle.is_tile() => stack.push_str(&tiles::describe(context, handle)),
        Some(Object::Camera(_)) => stack.push_str("camera"),
        Some(Object::Entity(handle)) => {
            let kind = context.content().kinds.get(handle.kind()).map_or("entity", |kind| &kind.name);
            stack.push_str(&format!("{kind}#{}", handle.id()));
        }
        Some(Object::Group(_, group)) => stack.push_str(group.name()),
        Some(Object::World) => stack.push_str("world"),
        Some(Object::Task(_)) => stack.push_str("task"),
        Some(Object::Draw) | None => stack.push_str("draw"),
    }
    Ok(1)
}
