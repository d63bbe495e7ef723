//! The methods of `world` that change the scene, stop time or end the run.

use super::method::{TableField, field};
use crate::content::{DIRECTIONS, Declare};
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::script::context::{Context, HostRequest, Registry, Returns, Stack};
use crate::values::Scalar;
use crate::world::{Passage, Request, Slot, TransitionStyle, World};

const LONGEST_ENDING: usize = 200;

const USUAL_TRANSITION_TICKS: u32 = 30;

pub const GO_OPTIONS: [TableField; 4] = [
    field("with", "any It is handed to `on_enter`."),
    field("transition", r#""fade"|"slide"|false"#),
    field("ticks", "integer Of the transition; 30 unless given."),
    field(
        "direction",
        r#""left"|"right"|"up"|"down" Of a slide; toward the edge that is nearest to the player unless given."#,
    ),
];

/// Keeps the `with` among the options for the scene that will be at this depth.
fn keep_argument(stack: Stack, depth: usize) {
    if stack.is_table(3) {
        stack.push_field(3, "with");
    } else {
        stack.push_nil();
    }
    stack.store_in(Registry::Boxed, Slot::for_scene_argument(depth).key());
}

fn given_passage(context: &Context, stack: Stack) -> Result<Option<Passage>, Fault> {
    let Some(options) = stack.optional_table(3, "options")? else { return Ok(None) };
    let (mut style, mut way, mut ticks) = (None, None, USUAL_TRANSITION_TICKS);
    stack.each_checked(options, |key| {
        let name = GO_OPTIONS[stack.one_of(key, "option", &GO_OPTIONS)?].name;
        match name {
            "transition" if stack.is_truthy(key + 1) => {
                style = Some(stack.one_of(key + 1, name, &["fade", "slide"])?)
            }
            "direction" => way = Some(DIRECTIONS[stack.one_of(key + 1, name, &DIRECTIONS.map(|(side, _)| side))?].1),
            "ticks" => {
                ticks = stack.scalar(key + 1).get().within(name, 0.0, limits::REPLAY_TICKS as f64)?.ceil() as u32
            }
            _ => {}
        }
        Ok(())
    })?;
    let way_out = || context.world.borrow().way_out(context.content());
    let style = style
        .map(|it| if it == 0 { TransitionStyle::Fade } else { TransitionStyle::Slide(way.unwrap_or_else(way_out)) });
    Ok(style.filter(|_| ticks > 0).map(|style| Passage { style, ticks }))
}

pub fn go(context: &Context, stack: Stack) -> Returns {
    let scene = stack.declared(2, Declare::Scene)?;
    let passage = given_passage(context, stack)?;
    let globals = &mut context.world_mut()?.globals;
    globals.next_scene = Some(scene);
    globals.flow.passage = passage;
    globals.flow.requests.retain(|&request| request == Request::Restart);
    keep_argument(stack, 0);
    Ok(0)
}

pub fn open_menu(context: &Context, stack: Stack) -> Returns {
    drop(context.world_mut()?);
    let page = if stack.is_nil(2) { 0 } else { stack.one_of(2, "page", &["main", "sound", "keys", "mods"])? };
    context
        .output
        .ask_host([HostRequest::MainMenu, HostRequest::SoundMenu, HostRequest::KeysMenu, HostRequest::ModsMenu][page]);
    Ok(0)
}

pub fn quit(context: &Context, _: Stack) -> Returns {
    drop(context.world_mut()?);
    context.output.ask_host(HostRequest::Quit);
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
    if let Some(options) = stack.optional_table(3, "options")? {
        stack.each_checked(options, |key| stack.one_of(key, "option", &["with"]).map(drop))?;
    }
    let mut world = context.world_mut()?;
    let depth = coming_depth(&world);
    if depth == limits::PUSHED_SCENES {
        return Err(Fault::past_limit(format!("at most {} scenes can be pushed", limits::PUSHED_SCENES)));
    }
    // Two contacts in one tick may each ask for the same dialogue.
    let requests = &mut world.globals.flow.requests;
    if requests.last() != Some(&Request::Push(scene)) {
        requests.push(Request::Push(scene));
        keep_argument(stack, depth + 1);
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
