//! Checks the table of a `set`, `emit` or `fire` step, and makes [`Options`] of it.

use super::options::{Computed, Destination, Options, Varying};
use super::problems::{Problems, own_field_help};
use super::{Content, FanOption, Group, Part, Setting};
use crate::fault::{Fault, nearest};
use crate::pack::Sources;
use crate::values::{Checked, Data, DataTable, DataValue, Key, Place, Scalar};

impl Content {
    /// Checks a value that comes from outside the scripts, as `set { field = value }` would. `path` may have dots.
    pub fn check_edit(
        &self,
        kind: Option<usize>,
        path: &str,
        value: Data,
        sources: &Sources,
    ) -> Result<Options, Fault> {
        // A slip in a number would otherwise become text, and fail much later in some script.
        let layout = self.schema.layout(kind);
        if layout.state_index(path).is_some_and(|index| layout.state[index].default.number().is_ok())
            && !value.is_false()
        {
            value.scalar().number(path)?;
        }
        let table = path.rsplitn(Group::ALL.len(), '.').fold(value, |inner, name| {
            let keys = [(Key::named(name), inner)].into();
            Data { value: DataValue::Table(DataTable { keys, ..DataTable::default() }), place: Place::default() }
        });
        let problems = Problems::new(sources);
        let options =
            problems.ok(OptionReader { content: self, problems: &problems, kind, is_fan: false }.read(&table));
        problems.finish().into_iter().next().map_or(Ok(options.unwrap_or_default()), Err)
    }
}

pub struct OptionReader<'a> {
    pub content: &'a Content,
    pub problems: &'a Problems<'a>,
    /// The type whose fields are set. `None` for the world.
    pub kind: Option<usize>,
    /// Whether the options of `fire` are among the names.
    pub is_fan: bool,
}

impl OptionReader<'_> {
    pub fn read(&self, table: &Data) -> Checked<Options> {
        let mut options = Options::default();
        for (name, data) in table.entries()? {
            let added = match self.destination(name) {
                Ok(destination) => self.add(&mut options, destination, data),
                Err(fault) => Err(data.problem(fault)),
            };
            self.problems.ok(added);
        }
        Ok(options)
    }

    pub(super) fn destination(&self, name: &str) -> Result<Destination, Fault> {
        let schema = &self.content.schema;
        if let Some(option) = FanOption::named(name).filter(|_| self.is_fan) {
            return Ok(Destination::Setting(Setting::Fan(option)));
        }
        if let Some(index) = schema.layout(self.kind).state_index(name) {
            return Ok(Destination::State(index));
        }
        let setting = match self.kind {
            kind if name == "phase" => Some(Setting::Phase(kind)),
            Some(kind) => Group::Entity.part(name).map(|part| Setting::Part(kind, part)),
            None if name == "ambient" => Some(Setting::Ambient),
            None => (name == "score").then_some(Setting::Score),
        };
        setting.map(Destination::Setting).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> Fault {
        let layout = self.content.schema.layout(self.kind);
        let mut known: Vec<&str> = layout.state.iter().map(|field| field.name.as_str()).collect();
        match self.kind {
            Some(_) => known.extend(Group::Entity.parts().map(Part::name).collect::<Vec<_>>()),
            None => known.extend(["score", "ambient"]),
        }
        if self.is_fan {
            known.extend(FanOption::NAMES);
        }
        known.retain(|known| *known != name);
        let help = match nearest(name, known) {
            Some(close) => format!("did you mean `{close}`?"),
            None => own_field_help(name),
        };
        Fault::new(format!("unknown field `{name}` for `{}`", layout.name)).about(name).with_help(help)
    }

    fn add(&self, options: &mut Options, destination: Destination, data: &Data) -> Checked<()> {
        if let Some(source) = Varying::read(data, |end| self.add(&mut Options::default(), destination, end))? {
            options.computed.push(Computed { destination, source, place: data.place.clone() });
            return Ok(());
        }
        match destination {
            Destination::State(index) => options.state.push((index, data.clone())),
            Destination::Setting(Setting::Part(kind, Part::Group(group))) if data.as_table().is_some() => {
                for (name, inner) in data.entries()? {
                    let part = group.find(Scalar::Text(name)).map_err(|fault| inner.problem(fault))?;
                    self.add(options, Destination::Setting(Setting::Part(kind, part)), inner)?;
                }
            }
            Destination::Setting(setting) => {
                data.read(|value, _| options.fixed.add(self.content, setting, value, &data.place))?
            }
        }
        Ok(())
    }
}
