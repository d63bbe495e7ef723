//! Custom properties, over the defaults that a project gives their class.

use super::element::{Element, Node, parse_tiled_color};
use super::json;
use crate::fault::{Fault, shorten};
use crate::formats::map::draft::{Properties, data, list_data, table_data};
use crate::formats::map::files::{MapFile, MapFiles};
use crate::limits;
use crate::values::{Data, DataValue, color_name};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The classes of a `.tiled-project`.
#[derive(Default)]
pub struct Project {
    classes: BTreeMap<String, (Node, Rc<MapFile>)>,
}

fn listed(owner: Element) -> impl Iterator<Item = Element> {
    owner.all("properties").flat_map(|list| list.all("property"))
}

fn name_of(property: Element<'_>) -> Result<&str, Fault> {
    Ok(property.needed_text("name")?.trim())
}

impl Project {
    /// That in the map's folder, or else in the nearest above it.
    pub fn of(map: &Rc<MapFile>, files: &mut MapFiles) -> Result<Self, Fault> {
        let mut project = Self::default();
        for file in files.open_nearest(map, ".tiled-project")? {
            let root = json::parse(&file, "project")?;
            let element = Element::new(&root, &file);
            if element.text("objectTypesFile").is_some_and(|path| !path.is_empty()) {
                let help = "open the project in Tiled 1.9 or later, which turns them into classes".to_owned();
                let fault = Fault::with_a_file("the defaults in a file of object types are not read").with_help(help);
                files.warnings.add(&element.spot_of("objectTypesFile"), fault);
            }
            for class in root.children.into_iter().filter(|node| node.name == "propertytype") {
                let name = name_of(Element::new(&class, &file))?.to_owned();
                project.classes.entry(name).or_insert((class, file.clone()));
            }
        }
        Ok(project)
    }

    fn class(&self, name: Option<&str>) -> Option<Element<'_>> {
        let (node, file) = self.classes.get(name?)?;
        Some(Element::new(node, file))
    }

    /// The properties of a map, a layer or a tile.
    pub fn properties_of(&self, owner: Element, files: &mut MapFiles) -> Result<Properties, Fault> {
        self.with_defaults(owner, owner.class(), 0, files)
    }

    pub fn defaults(&self, class: Option<&str>, files: &mut MapFiles) -> Result<Properties, Fault> {
        self.defaults_at(class, 0, files)
    }

    /// Only those that are set on the owner itself.
    pub fn own_properties(&self, owner: Element, files: &mut MapFiles) -> Result<Properties, Fault> {
        self.read(owner, None, 0, files)
    }

    fn defaults_at(&self, class: Option<&str>, depth: usize, files: &mut MapFiles) -> Result<Properties, Fault> {
        let Some(class) = self.class(class) else { return Ok(Properties::new()) };
        let mut defaults = self.read(class, None, depth, files)?;
        // A colour that is not set leaves that of the type alone.
        for member in listed(class).filter(|it| it.text("type") == Some("color") && it.text("value") == Some("")) {
            defaults.remove(name_of(member)?);
        }
        Ok(defaults)
    }

    fn with_defaults(
        &self,
        owner: Element,
        class: Option<&str>,
        depth: usize,
        files: &mut MapFiles,
    ) -> Result<Properties, Fault> {
        let mut properties = self.defaults_at(class, depth, files)?;
        properties.extend(self.read(owner, self.class(class), depth, files)?);
        Ok(properties)
    }

    fn read(
        &self,
        owner: Element,
        class: Option<Element>,
        depth: usize,
        files: &mut MapFiles,
    ) -> Result<Properties, Fault> {
        let members = class.into_iter().flat_map(listed);
        let members: BTreeMap<&str, Element> = members.filter_map(|it| Some((name_of(it).ok()?, it))).collect();
        let mut properties = Properties::new();
        for property in listed(owner) {
            let name = name_of(property)?;
            properties.insert(name.to_owned(), self.value(property, members.get(name).copied(), depth, files)?);
        }
        Ok(properties)
    }

    /// In JSON, a member of a class has its type only where the project `declared` it.
    fn value(
        &self,
        property: Element,
        declared: Option<Element>,
        depth: usize,
        files: &mut MapFiles,
    ) -> Result<Data, Fault> {
        if depth == limits::NESTING {
            let fault = Fault::past_limit(format!("properties are nested more than {depth} deep"));
            return Err(property.spot().blame(fault));
        }
        files.count_details(1).map_err(|fault| property.spot().blame(fault))?;
        let attribute = |name| property.text(name).or_else(|| declared?.text(name));
        let text = property.text("value").unwrap_or(property.inner_text());
        let kind = attribute("type").unwrap_or("string");
        let value = match kind {
            "class" => {
                return Ok(table_data(self.with_defaults(property, attribute("propertytype"), depth + 1, files)?));
            }
            "list" => {
                let items = property.all("item").map(|item| self.value(item, None, depth + 1, files));
                return Ok(list_data(items.collect::<Result<_, _>>()?));
            }
            "int" | "object" => text.trim().parse().ok().map(DataValue::Int),
            "float" => text.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(DataValue::Float),
            "bool" => Some(DataValue::Bool(property.flag("value", false))),
            "color" if text.is_empty() => Some(DataValue::Bool(false)),
            "color" => parse_tiled_color(text).map(|color| DataValue::Text(color_name(color).into())),
            "string" | "file" | "" => Some(DataValue::Text(text.into())),
            _ => {
                let message = format!("the type `{}` is unknown, so this is read as text", shorten(kind, 40));
                files.warnings.add(&property.spot_of("type"), Fault::with_a_file(message));
                Some(DataValue::Text(text.into()))
            }
        };
        let wrong = || Fault::with_a_file(format!("{:?} is no value of the type `{kind}`", shorten(text, 40)));
        value.map(data).ok_or_else(|| property.blame("value", wrong()))
    }
}
