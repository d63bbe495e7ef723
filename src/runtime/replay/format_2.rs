//! Format 2: named sections, so that a replay can hold new things with no new version. docs/commands.md has the layout.
//!
//! To store something new, add a row to [`SECTIONS`], and never change the layout of a row that has been released.
//! A new kind of input follows `buttons`: [`runs_of`] writes it, and [`read_input`] fills its field of each tick.
//! Leave the section out of a run that does not use it, so that older releases can still play that run.

use super::Replay;
use super::inputs::Inputs;
use super::reader::{Reader, Unreadable};
use crate::content::saved;
use crate::fault::shorten;
use crate::limits;
use crate::world::TickInput;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::NonZeroU8;

/// What a reader does with a section that it does not know.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Need {
    /// Skips it, since the game plays the same without it.
    Optional,
    /// Refuses the file, since the game would play differently.
    Required,
}

/// The body of a section, or `None` to leave the section out.
type Written = postcard::Result<Option<Vec<u8>>>;

struct Section {
    name: &'static str,
    need: Need,
    write: fn(&Replay) -> Written,
    read: fn(&mut Reader, &mut Replay) -> Result<(), Unreadable>,
}

/// Sections are read in this order, whatever their order in the file. `run` makes the ticks that the input fills.
const SECTIONS: &[Section] = &[
    Section { name: "packs", need: Need::Required, write: write_packs, read: read_packs },
    Section { name: "index", need: Need::Optional, write: write_index, read: read_index },
    Section { name: "run", need: Need::Required, write: write_run, read: read_run },
    Section { name: "setup", need: Need::Required, write: write_setup, read: read_setup },
    Section { name: "scene", need: Need::Required, write: write_scene, read: read_scene },
    Section { name: "saved", need: Need::Required, write: write_saved, read: read_saved },
    // Release 0.1 wrote this one, empty, when it recorded a replay of format 1 again.
    Section { name: "power", need: Need::Required, write: |_| Ok(None), read: |_, _| Ok(()) },
    Section { name: "buttons", need: Need::Required, write: write_buttons, read: read_buttons },
    Section { name: "pointer", need: Need::Required, write: write_pointer, read: read_pointer },
    Section { name: "axes", need: Need::Required, write: write_axes, read: read_axes },
    Section { name: "tools", need: Need::Required, write: write_tools, read: read_tools },
    Section { name: "hashes", need: Need::Optional, write: write_hashes, read: read_hashes },
];

/// Without these there is nothing to play.
const IN_EVERY_FILE: [&str; 2] = ["packs", "run"];

pub fn write(replay: &Replay) -> postcard::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for section in SECTIONS {
        if let Some(body) = (section.write)(replay)? {
            bytes = postcard::to_extend(&(section.name, section.need, body), bytes)?;
        }
    }
    Ok(bytes)
}

pub fn read(file: Reader) -> Result<Replay, Unreadable> {
    let bodies = find_known_sections(file)?;
    for name in IN_EVERY_FILE {
        if !bodies.contains_key(name) {
            return Err(Unreadable::MissingSection(name));
        }
    }

    let mut replay = Replay::default();
    for section in SECTIONS {
        let Some(body) = bodies.get(section.name) else { continue };
        let mut body = Reader::new(body);
        match (section.read)(&mut body, &mut replay) {
            Ok(()) if body.is_at_end() => {}
            Ok(()) | Err(Unreadable::Damaged) => return Err(Unreadable::BadSection(section.name)),
            Err(other) => return Err(other),
        }
    }
    Ok(replay)
}

/// The body of each section that this release knows, by its name.
fn find_known_sections<'a>(mut file: Reader<'a>) -> Result<BTreeMap<&'a str, &'a [u8]>, Unreadable> {
    let mut bodies = BTreeMap::new();
    while !file.is_at_end() {
        let name: &str = file.value()?;
        let need: Need = file.value()?;
        let body = file.bytes()?;
        if SECTIONS.iter().any(|section| section.name == name) {
            let earlier = bodies.insert(name, body);
            if earlier.is_some() {
                return Err(Unreadable::Damaged);
            }
        } else if need == Need::Required {
            return Err(Unreadable::UnknownSection(shorten(name, 40)));
        }
    }
    Ok(bodies)
}

fn body_of(values: impl Serialize) -> Written {
    postcard::to_stdvec(&values).map(Some)
}

/// A value that lasts for some ticks, as [`Reader::runs`] reads it.
#[derive(Serialize)]
struct Run<T> {
    value: T,
    ticks: u32,
}

/// One kind of input over all ticks. Input seldom changes from one tick to the next, so it is stored as runs.
fn runs_of<T: PartialEq>(inputs: &Inputs, kind: impl Fn(&TickInput) -> T) -> Vec<Run<T>> {
    let inputs: Vec<TickInput> = inputs.iter().collect();
    let stretches = inputs.chunk_by(|a, b| kind(a) == kind(b));
    stretches.map(|stretch| Run { value: kind(&stretch[0]), ticks: stretch.len() as u32 }).collect()
}

/// Reads what [`runs_of`] made, and hands each tick its value.
fn read_input<'a, T: Deserialize<'a> + Clone>(
    body: &mut Reader<'a>,
    inputs: &mut Inputs,
    set: impl Fn(&mut TickInput, T),
) -> Result<(), Unreadable> {
    let values = body.runs()?;
    if values.len() != inputs.len() {
        return Err(Unreadable::Damaged);
    }
    let completed = inputs.iter().zip(values).map(|(mut input, value)| {
        set(&mut input, value);
        input
    });
    *inputs = completed.collect();
    Ok(())
}

fn write_packs(replay: &Replay) -> Written {
    body_of((&replay.game, &replay.mods, replay.fingerprint))
}

fn read_packs(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.game = body.value()?;
    replay.mods = body.mods()?;
    replay.fingerprint = body.value()?;
    Ok(())
}

fn write_index(replay: &Replay) -> Written {
    replay.index_number.map_or(Ok(None), body_of)
}

fn read_index(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.index_number = Some(body.value()?);
    Ok(())
}

fn write_run(replay: &Replay) -> Written {
    body_of((replay.seed, replay.ticks()))
}

fn read_run(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.seed = body.value()?;
    let ticks: u32 = body.value()?;
    if ticks as usize > limits::REPLAY_TICKS {
        return Err(Unreadable::TooLong);
    }
    replay.inputs = std::iter::repeat_n(TickInput::default(), ticks as usize).collect();
    Ok(())
}

fn write_setup(replay: &Replay) -> Written {
    if replay.setup.fields.is_empty() && replay.setup.phases.is_empty() {
        return Ok(None);
    }
    body_of((&replay.setup.fields, &replay.setup.phases))
}

fn read_setup(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.setup.fields = body.value()?;
    replay.setup.phases = body.value()?;
    Ok(())
}

fn write_scene(replay: &Replay) -> Written {
    replay.setup.scene.as_ref().map_or(Ok(None), body_of)
}

fn read_scene(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.setup.scene = Some(body.value()?);
    Ok(())
}

fn write_saved(replay: &Replay) -> Written {
    replay.setup.saved.as_ref().map_or(Ok(None), body_of)
}

fn read_saved(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    let text: &str = body.value()?;
    saved::parse(text).map_err(|_| Unreadable::Damaged)?;
    replay.setup.saved = Some(text.to_owned());
    Ok(())
}

fn write_pointer(replay: &Replay) -> Written {
    if replay.inputs.iter().all(|input| input.pointer.is_none()) {
        return Ok(None);
    }
    body_of(runs_of(&replay.inputs, |input| input.pointer))
}

fn read_pointer(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    read_input(body, &mut replay.inputs, |input, pointer| input.pointer = pointer)
}

fn write_axes(replay: &Replay) -> Written {
    if replay.axes.is_empty() {
        return Ok(None);
    }
    let mut body = postcard::to_stdvec(&replay.axes)?;
    for axis in 0..replay.axes.len() {
        body = postcard::to_extend(&runs_of(&replay.inputs, |input| input.axes[axis]), body)?;
    }
    Ok(Some(body))
}

fn read_axes(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.axes = body.actions()?;
    if replay.axes.len() > limits::AXES {
        return Err(Unreadable::Damaged);
    }
    for axis in 0..replay.axes.len() {
        read_input(body, &mut replay.inputs, |input, tilt| input.axes[axis] = tilt)?;
    }
    Ok(())
}

fn write_buttons(replay: &Replay) -> Written {
    body_of((&replay.actions, runs_of(&replay.inputs, |input| input.buttons)))
}

fn read_buttons(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.actions = body.actions()?;
    read_input(body, &mut replay.inputs, |input, buttons| input.buttons = buttons)
}

fn write_tools(replay: &Replay) -> Written {
    if replay.tools.is_empty() {
        return Ok(None);
    }
    body_of(&replay.tools)
}

fn read_tools(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.tools = body.tools()?;
    Ok(())
}

fn write_hashes(replay: &Replay) -> Written {
    let short_hashes: Vec<u8> = replay.short_hashes.iter().map(|short| short.map_or(0, NonZeroU8::get)).collect();
    body_of((&replay.hashes, short_hashes))
}

fn read_hashes(body: &mut Reader, replay: &mut Replay) -> Result<(), Unreadable> {
    replay.hashes = body.hashes()?;
    replay.short_hashes = body.short_hashes()?;
    Ok(())
}
