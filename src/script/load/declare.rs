//! The functions that scripts declare things with.

use crate::content::{Declaration, Declare, LAYERS, STEPS, saved};
use crate::fault::{Fault, shorten};
use crate::pack::Pos;
use crate::script::api;
use crate::script::context::{Begun, Context, Loading, Native, Returns, Stack, Test};
use crate::script::lua::{Index, Type};
use crate::script::value::{CallSite, Reader, constructors, mark_as_call};
use crate::values::{Data, DataValue, Key, Place, Scalar};
use std::cell::RefMut;

const LONGEST_NAME: usize = 200;

/// The functions that take a name and then a table. Those named after [`LAYERS`] do too, and declare an entity.
const NAMED: [(&str, Declare); 12] = [
    ("entity", Declare::Entity),
    ("formation", Declare::Entity),
    ("sprite", Declare::Sprite),
    ("sound", Declare::Sound),
    ("spawner", Declare::Spawner),
    ("tilemap", Declare::Tilemap),
    ("scene", Declare::Scene),
    ("goal", Declare::Goal),
    ("particles", Declare::Particles),
    ("font", Declare::Font),
    ("patch", Declare::Patch),
    ("effect", Declare::Effect),
];

fn named_functions() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|(name, _)| *name).chain(LAYERS)
}

/// Adds the declaring functions and the constructors to a table. Each has its own name as its first upvalue.
pub fn install(stack: Stack, globals: Index) {
    let add = |name: &str, native: Native| {
        stack.push_str(name);
        stack.push_closure(&native, 1);
        stack.set_field(globals, name);
    };
    for name in named_functions() {
        add(name, Native::new(begin));
    }
    for name in constructors() {
        add(name, Native::new(construct));
    }
    add("wait", Native::new(|context, stack| step_or(context, stack, api::wait)));
    add("wait_until", Native::new(|context, stack| step_or(context, stack, api::wait_until)));
    add("game", Native::new(game));
    add("collide", Native::new(collide));
    add("test", Native::new(test));
}

/// The running function's own name, which is one of `names`.
fn own_name(stack: Stack, mut names: impl Iterator<Item = &'static str>) -> &'static str {
    let text = stack.text(stack.upvalue(1));
    names.find(|name| text.as_deref() == Some(name.as_bytes())).unwrap_or_default()
}

fn loading(context: &Context) -> Result<RefMut<'_, Loading>, Fault> {
    RefMut::filter_map(context.loading.borrow_mut(), Option::as_mut).map_err(|_| {
        Fault::new("declarations can only be made while a file loads")
            .with_help("to add an entity during play, use world:spawn".to_owned())
    })
}

fn here(stack: Stack) -> Pos {
    stack.running_lines().next().unwrap_or_default()
}

/// `box(...)`, `wait(...)` and the like.
fn construct(context: &Context, stack: Stack) -> Returns {
    let name = own_name(stack, constructors());
    let site = context.loading.borrow_mut().as_mut().map(|loading| {
        let pos = here(stack);
        let calls = loading.constructor_calls.entry((pos, name)).or_default();
        CallSite { pos, nth: std::mem::replace(calls, calls.saturating_add(1)) }
    });
    if site.is_none() && STEPS.iter().any(|(step, _)| *step == name) {
        return Err(step_in_a_callback(name));
    }
    let count = stack.top();
    let list = stack.push_table(count as usize, 3);
    for argument in 1..=count {
        stack.push_copy(argument);
        stack.set_at(list, argument.into());
    }
    mark_as_call(stack, list, name, count as usize, site);
    Ok(1)
}

/// Makes a step while the scripts load, and waits from then on.
fn step_or(context: &Context, stack: Stack, wait: fn(&Context, Stack) -> Returns) -> Returns {
    if context.loaded.get().is_some() { wait(context, stack) } else { construct(context, stack) }
}

fn step_in_a_callback(name: &str) -> Fault {
    let instead = match name {
        "fire" => "self:fire(...)",
        "emit" => "world:spawn(...)",
        "set" => "self.field = value",
        "tween" => "self:tween(...)",
        "move_to" => "self:move_to(...)",
        "loop" => "`while` or `for`",
        "vanish" => "self:remove()",
        "phase" => "self.phase = name",
        "aim" => "self.motion.direction = degrees",
        _ => "self:start(...) for each branch",
    };
    Fault::new(format!("`{name}` is a step of a timeline, and does nothing in a callback"))
        .about(name)
        .with_help(format!("put it in a `timeline`, or here use {instead}"))
}

/// `entity "name"` and the like. Unless the table is given too, it returns the function that takes the table.
fn begin(context: &Context, stack: Stack) -> Returns {
    let what = own_name(stack, named_functions());
    let name = stack.string(1, what).map_err(|fault| fault.with_help(format!("write {what} \"name\" {{ ... }}")))?;
    if name.len() > LONGEST_NAME {
        return Err(Fault::past_limit(format!("a name may be at most {LONGEST_NAME} bytes long")));
    }
    let mut loading = loading(context)?;
    let number = loading.begun.len();
    loading.begun.push(Begun { pos: here(stack), what, name, has_table: false });
    if stack.top() > 1 {
        return declare(stack, &mut loading, number, 2);
    }
    stack.push_integer(number as i64);
    stack.push_closure(&Native::new(finish), 1);
    Ok(1)
}

fn finish(context: &Context, stack: Stack) -> Returns {
    let number = stack.as_integer(stack.upvalue(1)).unwrap_or(0) as usize;
    declare(stack, &mut *loading(context)?, number, 1)
}

/// Completes the declaration with this number among those begun. Gives a name that means it in every pack.
fn declare(stack: Stack, loading: &mut Loading, number: usize, table: Index) -> Returns {
    let begun = &mut loading.begun[number];
    begun.has_table = true;
    let function = begun.what;
    let name = begun.name.clone();
    let mut table = read_table(stack, loading, table, function, &name)?;
    if let DataValue::Table(fields) = &mut table.value
        && LAYERS.contains(&function)
    {
        let layer = Data { value: DataValue::Text(function.into()), place: table.place.clone() };
        fields.keys.entry(Key::named("layer")).or_insert(layer);
    }
    let what = NAMED.iter().find(|(known, _)| *known == function).map_or(Declare::Entity, |(_, what)| *what);
    let declaration = Declaration { what, name, sides: Vec::new(), table, is_formation: function == "formation" };
    let sources = &stack.context().sources;
    let pack = declaration.pack(sources);
    if pack == sources.game_pack() || what == Declare::Patch {
        stack.push_str(&declaration.name);
    } else {
        stack.push_str(&format!("{}:{}", sources.pack_name(pack), declaration.name));
    }
    loading.declarations.push(declaration);
    Ok(1)
}

fn read(stack: Stack, loading: &mut Loading, index: Index, owner: &str) -> Result<Data, Fault> {
    let place = Place { loaded_by: loading.running.last().copied(), ..Place::at(here(stack)) };
    Reader::new(stack, owner, &mut loading.values).read(index, place)
}

fn read_table(stack: Stack, loading: &mut Loading, index: Index, function: &str, owner: &str) -> Result<Data, Fault> {
    let data = read(stack, loading, index, owner)?;
    if data.as_table().is_some() { Ok(data) } else { Err(data.scalar().mismatch(function, "a table of fields")) }
}

fn game(context: &Context, stack: Stack) -> Returns {
    let mut loading = loading(context)?;
    let table = read_table(stack, &mut loading, 1, "game", "game")?;
    loading.declarations.push(Declaration {
        what: Declare::Game,
        name: String::new(),
        sides: Vec::new(),
        table,
        is_formation: false,
    });
    Ok(0)
}

fn collide(context: &Context, stack: Stack) -> Returns {
    let mut loading = loading(context)?;
    stack.set_top(3);
    let options = if stack.is_nil(3) { stack.push_table(0, 0) } else { 3 };
    let sides = vec![read(stack, &mut loading, 1, "")?, read(stack, &mut loading, 2, "")?];
    let table = read_table(stack, &mut loading, options, "collide", "")?;
    loading.declarations.push(Declaration {
        what: Declare::Collide,
        name: String::new(),
        sides,
        table,
        is_formation: false,
    });
    Ok(0)
}

fn test(context: &Context, stack: Stack) -> Returns {
    let mut loading = loading(context)?;
    let name = shorten(stack.scalar(1).get().text("test")?, LONGEST_NAME);
    let body = if stack.is_table(2) { 3 } else { 2 };
    if stack.type_of(body) != Type::Function {
        return Err(stack.mismatch(body, "test", "a function after the name"));
    }
    let mut test = Test { name, pos: here(stack), body: 0, scene: None, saved: None };
    if stack.is_table(2) {
        let options = read(stack, &mut loading, 2, "")?;
        for (name, value) in options.entries().map_err(|problem| problem.fault)? {
            match Scalar::Text(name).one_of("option", &["scene", "saved"])? {
                0 => test.scene = Some(value.scalar().text(name)?.to_owned()),
                _ => test.saved = Some(saved::to_json(value)?),
            }
        }
    }
    stack.push_copy(body);
    loading.tests.push(Test { body: stack.register(), ..test });
    Ok(0)
}
