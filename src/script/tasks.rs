//! Runs the functions of tasks, each as a coroutine. The world knows what each waits for.

use super::context::{Registry, RunningTask, Stack};
use super::lua::{Index, Type};
use super::value::Object;
use crate::fault::Fault;
use crate::pack::Pos;
use crate::world::{Handle, Job, Task, Wait};

/// Most steps of a timeline never wait, so their thread is used again.
const SPARE_THREAD: i64 = 1;

/// Puts a thread in the place of a function and its arguments, so many values in all, and gives its index.
fn prepare(stack: Stack, count: Index) -> Result<Index, Fault> {
    stack.reserve(8)?;
    let thread = stack.top() - count + 1;
    if stack.is_nil(stack.push_from(Registry::Spares, SPARE_THREAD)) {
        stack.pop(1);
        stack.push_thread();
    } else {
        stack.push_nil();
        stack.store_in(Registry::Spares, SPARE_THREAD);
    }
    stack.insert(thread);
    stack.prepare_thread(thread, count)?;
    Ok(thread)
}

/// `None` once it has ended.
fn run(stack: Stack, thread: Index, owner: Handle) -> Result<Option<Wait>, Fault> {
    let tasks = &stack.context().tasks;
    let outer = tasks.running.replace(Some(RunningTask { thread: stack.thread(thread).thread_address(), owner }));
    let yielded = stack.resume(thread);
    tasks.running.set(outer);
    // A plain `coroutine.yield` waits for the next tick.
    let wait = tasks.wait.take().unwrap_or(Wait { job: Job::Sleep, ticks: 1 });
    Ok(yielded?.map(|_| wait))
}

/// Pops the task's thread.
fn keep(stack: Stack, task: Task, wait: Wait) {
    stack.store_in(Registry::Threads, task.id as i64);
    stack.context().world.borrow_mut().add_task(task, wait);
}

/// Pops a function and its arguments, so many values in all, and runs it up to its first wait. Says whether it waits.
pub fn start(stack: Stack, task: Task, count: Index) -> Result<bool, Fault> {
    let thread = prepare(stack, count)?;
    let exposures = &stack.context().tasks.exposures;
    let exposures_before = exposures.get();
    let wait = run(stack, thread, task.owner).inspect_err(|_| stack.pop(1))?;
    let is_waiting = wait.is_some();
    match wait {
        Some(wait) => keep(stack, task, wait),
        None if exposures.get() == exposures_before => stack.store_in(Registry::Spares, SPARE_THREAD),
        None => stack.pop(1),
    }
    Ok(is_waiting)
}

pub fn start_later(stack: Stack, task: Task, count: Index, ticks: u32) -> Result<(), Fault> {
    prepare(stack, count)?;
    keep(stack, task, Wait { job: Job::Sleep, ticks });
    Ok(())
}

/// Pops the function of a `wait_until`, and asks it.
pub fn ask(stack: Stack, owner: Handle) -> Result<bool, Fault> {
    let function = stack.top();
    let answer = stack.call_for_value(|| {
        stack.push_copy(function);
        Object::of_owner(owner).push(stack);
        Object::World.push(stack);
    });
    let answer = answer.map(|answer| stack.is_truthy(answer));
    stack.set_top(function - 1);
    answer
}

/// Lets a task go on whose time has come, unless the function that it waits for says no.
pub fn resume(stack: Stack, id: u64) -> Result<(), Fault> {
    let world = &stack.context().world;
    let Some((owner, asks)) = world.borrow().tasks.get(id).map(|task| (task.owner, matches!(task.job, Job::Until)))
    else {
        return Ok(());
    };
    let thread = stack.push_from(Registry::Threads, id as i64);
    let wait = if asks && stack.push_from_thread(thread, 1) && !ask(stack, owner)? {
        Some(Wait { job: Job::Until, ticks: 1 })
    } else {
        run(stack, thread, owner)?
    };
    stack.set_top(thread - 1);
    match wait {
        Some(wait) => world.borrow_mut().set_wait(id, wait),
        None => world.borrow_mut().tasks.end(id),
    }
    Ok(())
}

/// The line at which a task waits, or else that of the function which it is yet to call.
pub fn waiting_at(stack: Stack, id: u64) -> Option<Pos> {
    let thread = stack.push_from(Registry::Threads, id as i64);
    let pos = if stack.is_nil(thread) {
        None
    } else if stack.thread(thread).has_yielded() {
        stack.thread(thread).running_lines().next()
    } else {
        let has_function = stack.push_from_thread(thread, 2) && stack.type_of(-1) == Type::Function;
        has_function.then(|| stack.written_at(-1)).flatten()
    };
    stack.set_top(thread - 1);
    pos
}
