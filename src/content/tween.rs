//! The step `tween`, compiled.

use super::options::OptionReader;
use super::timeline::Ease;
use super::{Destination, Field, Holds, Number, Part, Setting};
use crate::limits::MAGNITUDE;
use crate::values::{Checked, Data, Place, Scalar};

/// Its slots: ticks done, ticks wanted, and the two ends of each track.
pub struct Tween {
    pub slot: usize,
    pub tracks: Vec<Track>,
    pub ticks: Number,
    pub ease: Ease,
    pub place: Place,
}

pub struct Track {
    pub subject: Tweened,
    /// A colour is as its field stores it.
    pub to: Number,
}

#[derive(Clone, Copy)]
pub enum Tweened {
    Field(Field),
    /// By its index.
    State(usize),
    Score,
}

pub fn read_tracks(table: &Data, reader: &OptionReader) -> Checked<Vec<Track>> {
    let mut tracks = Vec::new();
    for (name, data) in table.entries()? {
        let destination = reader.destination(name).map_err(|fault| data.problem(fault))?;
        add_tracks((name, destination), data, reader, &mut tracks)?;
    }
    Ok(tracks)
}

fn add_tracks(to: (&str, Destination), data: &Data, reader: &OptionReader, tracks: &mut Vec<Track>) -> Checked<()> {
    let (name, destination) = to;
    let not_a_number = || data.error(format!("`{name}` is no number or colour, so it cannot be tweened; use `set`"));
    let subject = match destination {
        Destination::State(index) => Tweened::State(index),
        Destination::Setting(Setting::Score) => Tweened::Score,
        Destination::Setting(Setting::Part(_, Part::Field(field))) => Tweened::Field(field),
        Destination::Setting(Setting::Part(kind, Part::Group(group))) => {
            for (name, inner) in data.entries()? {
                let part = group.find(Scalar::Text(name)).map_err(|fault| inner.problem(fault))?;
                add_tracks((name, Destination::Setting(Setting::Part(kind, part))), inner, reader, tracks)?;
            }
            return Ok(());
        }
        Destination::Setting(_) => return Err(not_a_number()),
    };
    let to = match subject {
        Tweened::State(_) | Tweened::Score => Number::read(data, -MAGNITUDE)?,
        Tweened::Field(field) => {
            let check = || data.read(|value, _| field.check(value, &reader.content.schema));
            match field.def().holds {
                Holds::Color => Number::Fixed(check()?.stored),
                Holds::Number { least, .. } => {
                    let to = Number::read(data, least)?;
                    if to.is_fixed() {
                        check()?;
                    }
                    to
                }
                _ => return Err(not_a_number()),
            }
        }
    };
    tracks.push(Track { subject, to });
    Ok(())
}
