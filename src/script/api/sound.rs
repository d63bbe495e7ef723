//! The methods of `world` that play sounds and music.

use super::method::{TableField, field};
use crate::content::{Cue, Declare};
use crate::limits::MAGNITUDE;
use crate::script::context::{Context, Returns, Stack};
use crate::world::Music;

pub const PLAY_OPTIONS: [TableField; 3] = [
    field("pitch", "number 2 is an octave higher, and half as long."),
    field("volume", "number The share of the sound's own volume."),
    field("pan", "number From -1 for left to 1 for right."),
];

pub const MUSIC_OPTIONS: [TableField; 2] = [
    field("fade", "number The ticks that the change takes."),
    field("volume", "number The share of the sound's own volume; 1 unless given."),
];

pub fn play(context: &Context, stack: Stack) -> Returns {
    // Frames are drawn at any rate, so a sound from `on_draw` is refused like a change.
    drop(context.world_mut()?);
    let mut cue = Cue::plain(stack.declared(2, Declare::Sound)?);
    if stack.is_table(3) {
        stack.each_checked(3, |key| {
            let name = PLAY_OPTIONS[stack.one_of(key, "option", &PLAY_OPTIONS)?].name;
            let value = stack.number(key + 1, name)?;
            // These are often computed, and a sound that is a little too far left is no reason to stop the game.
            match name {
                "pitch" => cue.pitch = value.clamp(1.0 / 16.0, 16.0),
                "volume" => cue.volume = value.clamp(0.0, 4.0),
                _ => cue.pan = value.clamp(-1.0, 1.0),
            }
            Ok(())
        })?;
    }
    context.output.play(cue);
    Ok(0)
}

pub fn music(context: &Context, stack: Stack) -> Returns {
    let sound = if stack.is_truthy(2) { Some(stack.declared(2, Declare::Sound)?) } else { None };
    let mut music = Music { sound, volume: 1.0, fade: 0.0 };
    if let Some(options) = stack.optional_table(3, "options")? {
        stack.each_checked(options, |key| {
            match MUSIC_OPTIONS[stack.one_of(key, "option", &MUSIC_OPTIONS)?].name {
                "fade" => music.fade = stack.scalar(key + 1).get().within("fade", 0.0, MAGNITUDE)? as f32,
                name => music.volume = stack.number(key + 1, name)?.clamp(0.0, 4.0) as f32,
            }
            Ok(())
        })?;
    }
    context.world_mut()?.globals.music = music;
    Ok(0)
}
