//! Reads the table of a `tween`: one track for each number or colour.

use crate::content::option_reader::OptionReader;
use crate::content::problems::Problems;
use crate::content::tween::{Track, Tweened};
use crate::content::{Content, Destination, Holds, Number, Part, Setting};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::pack::Sources;
use crate::values::{Checked, Data, Scalar, parse_color};

impl Content {
    /// For the method `tween` of a type, or with `None` of the world.
    pub fn tracks(&self, kind: Option<usize>, table: &Data, sources: &Sources) -> Result<Vec<Track>, Fault> {
        let reader = OptionReader { content: self, problems: &Problems::new(sources), kind, is_fan: false };
        read_tracks(table, &reader).map_err(|problem| problem.fault)
    }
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
        Destination::Setting(Setting::Ambient) => Tweened::Ambient,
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
        Tweened::Ambient => Number::Fixed(u32::from_le_bytes(data.read(parse_color)?).into()),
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
