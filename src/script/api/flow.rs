//! The methods of `world` that change the scene, stop time or end the run.

use crate::content::Declare;
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::script::context::{Context, Returns, Stack};
use crate::values::Scalar;
use crate::world::{Request, World};

const LONGEST_ENDING: usize = 200;

pub fn go(context: &Context, stack: Stack) -> Returns {
    let scene = stack.declared(2, Declare::Scene)?;
    let globals = &mut context.world_mut()?.globals;
    globals.next_scene = Some(scene);
    globals.flow.requests.retain(|&request| request == Request::Restart);
    Ok(0)
}

/// How many scenes will be pushed, once all that has been asked for is done.
fn coming_depth(world: &World) -> usize {
    let start = if world.globals.next_scene.is_some() { 0 } else { world.depth() };
    world.globals.flow.requests.iter().fold(start, |depth, request| match request {
        Request::Push(_) => depth + 1,
        Request::Pop => depth.saturating_sub(1),
        Request::Restart => depth,
    })
}

pub fn push(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    let scene = stack.declared(2, Declare::Scene)?;
    if content.scenes[scene].has_own_map {
        let name = &content.schema.scenes[scene];
        let help = format!("only one map is in play at a time; use world:go(\"{name}\")");
        return Err(Fault::new(format!("`{name}` has a map, so it cannot be pushed")).about(name).with_help(help));
    }
    let mut world = context.world_mut()?;
    if coming_depth(&world) == limits::PUSHED_SCENES {
        return Err(Fault::past_limit(format!("at most {} scenes can be pushed", limits::PUSHED_SCENES)));
    }
    // Two contacts in one tick may each ask for the same dialogue.
    let requests = &mut world.globals.flow.requests;
    if requests.last() != Some(&Request::Push(scene)) {
        requests.push(Request::Push(scene));
    }
    Ok(0)
}

pub fn pop(context: &Context, _: Stack) -> Returns {
    let mut world = context.world_mut()?;
    if coming_depth(&world) > 0 {
        world.globals.flow.requests.push(Request::Pop);
    } else if world.depth() == 0 {
        let help = "`pop` leaves a scene that `push` has entered; a scene that `go`, `first` or --scene has entered is left by `go`".to_owned();
        return Err(Fault::new("no scene is pushed").about("pop").with_help(help));
    }
    Ok(0)
}

pub fn restart(context: &Context, _: Stack) -> Returns {
    context.world_mut()?.globals.flow.requests = vec![Request::Restart];
    Ok(0)
}

pub fn freeze(context: &Context, stack: Stack) -> Returns {
    let ticks = stack.scalar(2).get().within("ticks", 0.0, limits::REPLAY_TICKS as f64)?;
    let frozen = &mut context.world_mut()?.globals.flow.frozen;
    *frozen = (*frozen).max(ticks.ceil() as u32);
    Ok(0)
}

pub fn win(context: &Context, stack: Stack) -> Returns {
    let text = match stack.scalar(2).get() {
        Scalar::Nil => String::new(),
        given => shorten(given.text("text")?, LONGEST_ENDING),
    };
    let globals = &mut context.world_mut()?.globals;
    globals.over = true;
    globals.flow.ending = Some(text.into());
    Ok(0)
}

pub fn game_over(context: &Context, _: Stack) -> Returns {
    context.world_mut()?.end_game();
    Ok(0)
}
