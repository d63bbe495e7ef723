//! The methods that start tasks, the tasks themselves, and `wait`.

use super::method::{Method, TableField, field};
use super::unknown::{Owner, unknown_member};
use crate::collision::Vec2;
use crate::content::{Ease, Number, Span, Varying};
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::script::context::{Context, Member, Returns, Stack};
use crate::script::lua::{Index, Type, YIELD};
use crate::script::tasks;
use crate::script::value::{Object, Reader};
use crate::values::{Data, Place, Scalar};
use crate::world::{EntityRef, Handle, Job, Task, Tweening, Wait};

pub const FIELDS: [TableField; 1] = [field("done", "boolean Whether it has ended, or has been stopped.")];

pub const METHODS: &[Method] =
    &[Method { name: "stop", doc: "Ends the task where it waits.", parameters: &[], results: &[], run: stop }];

const A_TASK: &[&str] = &["moonbox.Task"];

pub const START: Method = Method {
    name: "start",
    doc: "Runs `fn(...)` as a task, at once, up to its first wait.",
    parameters: &["fn function", "... any"],
    results: A_TASK,
    run: start,
};

pub const AFTER: Method = Method {
    name: "after",
    doc: "A task that waits, and then calls `fn` with its owner and the world.",
    parameters: &["ticks number|moonbox.Range", "fn function"],
    results: A_TASK,
    run: after,
};

pub const TWEEN: Method = Method {
    name: "tween",
    doc: "Takes numbers and `color` gradually to these values. It takes them over from an earlier tween.",
    parameters: &["fields table<string, any>", "ticks number|moonbox.Range", "ease? moonbox.Ease"],
    results: A_TASK,
    run: tween,
};

pub const MOVE_TO: Method = Method {
    name: "move_to",
    doc: "Travels to a point, in place of an earlier move.",
    parameters: &[
        "x number|moonbox.Range",
        "y number|moonbox.Range",
        "ticks number|moonbox.Range",
        "ease? moonbox.Ease",
    ],
    results: A_TASK,
    run: move_to,
};

/// Pushes the member that argument 2 names.
pub fn read(context: &Context, stack: Stack, task: u64) -> Result<(), Fault> {
    match context.loaded().members.task.find(stack, 2) {
        Some(Member::Method(slot)) => stack.push_registered(slot),
        Some(_) => stack.push_bool(context.world.borrow().is_task_done(task)),
        None => return Err(unknown_member(stack, Owner::Task, 2, None)),
    }
    Ok(())
}

fn stop(context: &Context, stack: Stack) -> Returns {
    if let Some(Object::Task(task)) = Object::at(stack, 1) {
        context.world_mut()?.tasks.stop(task);
    }
    Ok(0)
}

/// A task of the receiver, with that as an entity unless it is the world.
fn new_task(stack: Stack) -> Result<(Task, Option<EntityRef>), Fault> {
    let mut world = stack.context().world_mut()?;
    if world.tasks.count() >= limits::TASKS {
        return Err(Fault::past_limit(format!("there may be at most {} tasks at once", limits::TASKS)));
    }
    let entity = match Object::at(stack, 1) {
        Some(Object::Entity(handle)) => Some(stack.context().entity(&world, handle)?),
        _ => None,
    };
    Ok((world.new_task(entity.map_or(Handle::WORLD, |entity| entity.handle)), entity))
}

fn give_task(stack: Stack, id: u64) -> Returns {
    Object::Task(id).push(stack);
    Ok(1)
}

fn need_function(stack: Stack, index: Index, name: &str) -> Result<(), Fault> {
    if stack.type_of(index) == Type::Function { Ok(()) } else { Err(stack.mismatch(index, name, "a function")) }
}

fn data_at(stack: Stack, index: Index) -> Result<Data, Fault> {
    Reader::new(stack, "", &mut 0).read(index, Place::default())
}

/// A number, or one that is drawn from a `range`.
fn number(stack: Stack, index: Index, name: &str, least: f64) -> Result<f64, Fault> {
    let span = if stack.is_table(index) {
        Span::read(&data_at(stack, index)?).map_err(|problem| problem.fault)?
    } else {
        None
    };
    match span {
        Some(span) => stack.context().random(|random| random.within(span)).within(name, least, MAGNITUDE),
        None => stack.scalar(index).get().within(name, least, MAGNITUDE),
    }
}

fn ticks(stack: Stack, index: Index) -> Result<u32, Fault> {
    Ok(number(stack, index, "ticks", 0.0)?.ceil() as u32)
}

fn ease(stack: Stack, index: Index) -> Result<Ease, Fault> {
    if stack.is_nil(index) { Ok(Ease::Linear) } else { Ease::named(stack.scalar(index).get()) }
}

fn start(_: &Context, stack: Stack) -> Returns {
    need_function(stack, 2, "start")?;
    let (task, _) = new_task(stack)?;
    let id = task.id;
    tasks::start(stack, task, stack.top() - 1)?;
    give_task(stack, id)
}

fn after(_: &Context, stack: Stack) -> Returns {
    let ticks = ticks(stack, 2)?;
    need_function(stack, 3, "after")?;
    let (task, _) = new_task(stack)?;
    let id = task.id;
    stack.set_top(3);
    stack.push_copy(1);
    Object::World.push(stack);
    if ticks == 0 {
        tasks::start(stack, task, 3).map(drop)?
    } else {
        tasks::start_later(stack, task, 3, ticks)?
    }
    give_task(stack, id)
}

fn begin_tweening(stack: Stack, task: Task, owner: Option<EntityRef>, tweening: Tweening) -> Returns {
    let id = task.id;
    stack.context().world.borrow_mut().begin_tweening(stack.context().content(), task, owner, tweening)?;
    give_task(stack, id)
}

fn move_to(context: &Context, stack: Stack) -> Returns {
    let to = Vec2::new(number(stack, 2, "x", -MAGNITUDE)?, number(stack, 3, "y", -MAGNITUDE)?);
    let (ticks, ease) = (number(stack, 4, "ticks", 0.0)?, ease(stack, 5)?);
    let (task, owner) = new_task(stack)?;
    let way = owner.map(|entity| [context.world.borrow().table(entity).position(entity.row), to]);
    begin_tweening(stack, task, owner, Tweening { ticks, ease, way, tracks: Vec::new() })
}

fn tween(context: &Context, stack: Stack) -> Returns {
    let (ticks, ease) = (number(stack, 3, "ticks", 0.0)?, ease(stack, 4)?);
    let (task, owner) = new_task(stack)?;
    let mut tracks = Vec::new();
    for track in context.content().tracks(owner.map(EntityRef::kind), &data_at(stack, 2)?, &context.sources)? {
        let to = match track.to {
            Number::Fixed(to) => to,
            Number::Computed { source: Varying::Range(span), .. } => {
                context.random(|random| random.within(span)).number("range")?
            }
            Number::Computed { place, .. } => return Err(Scalar::Function.mismatch(&place.path, "a number")),
        };
        tracks.push((
            track.subject,
            [context.world.borrow().tweened_value(context.content(), owner, track.subject)?, to],
        ));
    }
    begin_tweening(stack, task, owner, Tweening { ticks, ease, way: None, tracks })
}

/// The owner of the task that is running, if the caller can wait in that.
fn waiting_owner(stack: Stack, name: &str) -> Result<Handle, Fault> {
    let running = stack.context().tasks.running.get();
    if let Some(running) = running.filter(|running| running.thread == stack.thread_address() && stack.can_yield()) {
        return Ok(running.owner);
    }
    if running.is_some_and(|running| running.thread == stack.thread_address()) {
        let help = "a function that `gsub` or the engine calls must return; wait before or after that call".to_owned();
        return Err(Fault::new(format!("`{name}` cannot wait inside this callback")).about(name).with_help(help));
    }
    let help = if running.is_some() && stack.can_yield() {
        "this is a coroutine of your own; yield from it, and wait in the task that resumes it"
    } else {
        "start one, as in self:start(function() ... end), or world:start(...)"
    };
    Err(Fault::new(format!("`{name}` works only in a task, and this is none")).about(name).with_help(help.to_owned()))
}

fn suspend(context: &Context, job: Job, ticks: u32) -> Returns {
    context.tasks.wait.set(Some(Wait { job, ticks }));
    Ok(YIELD)
}

/// `wait(ticks)` and `wait(task)`, once the scripts have loaded.
pub fn wait(context: &Context, stack: Stack) -> Returns {
    waiting_owner(stack, "wait")?;
    match Object::at(stack, 1) {
        Some(Object::Task(task)) if context.world.borrow().is_task_done(task) => Ok(0),
        Some(Object::Task(task)) => suspend(context, Job::Await(task), 0),
        _ => match ticks(stack, 1)? {
            0 => Ok(0),
            ticks => suspend(context, Job::Sleep, ticks),
        },
    }
}

pub fn wait_until(context: &Context, stack: Stack) -> Returns {
    let owner = waiting_owner(stack, "wait_until")?;
    need_function(stack, 1, "wait_until")?;
    stack.set_top(1);
    stack.push_copy(1);
    if tasks::ask(stack, owner)? { Ok(0) } else { suspend(context, Job::Until, 1) }
}
