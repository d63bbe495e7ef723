//! From Tiled's JSON to the elements that its XML would have.

use super::element::{Attribute, Node};
use crate::fault::Fault;
use crate::formats::map::files::{FilePosition, MapFile};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// A value that is still text, and so knows where in the file it is.
type Raw<'a> = &'a RawValue;
type Entries<'a> = BTreeMap<String, Raw<'a>>;

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

/// Old files do not say what they are, and are then taken for the `usual` element.
pub fn parse(file: &Rc<MapFile>, usual: &str) -> Result<Node, Fault> {
    let whole: Raw = serde_json::from_str(&file.text)
        .map_err(|error| file.fault_at(error.line(), error.column(), format!("this is not whole JSON: {error}")))?;
    Converter { file }.typed_element(usual, whole, 0)
}

fn is_list(raw: Raw) -> bool {
    raw.get().starts_with('[')
}

fn is_object(raw: Raw) -> bool {
    raw.get().starts_with('{')
}

/// The members of a class have no types in the file. Those of texts are left for the project to tell.
fn type_of(raw: Raw) -> Option<&'static str> {
    Some(match raw.get() {
        _ if is_object(raw) => "class",
        _ if is_list(raw) => "list",
        "true" | "false" => "bool",
        text if text.parse::<i64>().is_ok() => "int",
        text if text.parse::<f64>().is_ok() => "float",
        _ => return None,
    })
}

struct Converter<'a> {
    file: &'a Rc<MapFile>,
}

impl<'a> Converter<'a> {
    fn span(&self, raw: Raw) -> Range<usize> {
        let start = raw.get().as_ptr().addr() - self.file.text.as_ptr().addr();
        start..start + if is_list(raw) || is_object(raw) { 1 } else { raw.get().len() }
    }

    fn read<T: Deserialize<'a>>(&self, raw: Raw<'a>, what: &str) -> Result<T, Fault> {
        let wrong = || Fault::with_a_file(format!("expected {what} here"));
        serde_json::from_str(raw.get())
            .map_err(|_| FilePosition::Bytes(self.file.clone(), self.span(raw)).blame(wrong()))
    }

    fn entries(&self, raw: Raw<'a>) -> Result<Entries<'a>, Fault> {
        let mut entries: Entries = self.read(raw, "an object")?;
        entries.retain(|_, value| value.get() != "null");
        Ok(entries)
    }

    fn items(&self, raw: Raw<'a>) -> Result<Vec<Raw<'a>>, Fault> {
        self.read(raw, "a list")
    }

    fn text(&self, raw: Raw<'a>) -> Result<String, Fault> {
        if raw.get().starts_with('"') { self.read(raw, "a text") } else { Ok(raw.get().to_owned()) }
    }

    fn attribute(&self, name: &str, raw: Raw<'a>) -> Result<Attribute, Fault> {
        Ok(Attribute { name: name.to_owned(), value: self.text(raw)?, span: self.span(raw) })
    }

    /// An attribute that the file does not have as such.
    fn made_up(&self, name: &str, value: String, at: Raw) -> Attribute {
        Attribute { name: name.to_owned(), value, span: self.span(at) }
    }

    /// An element whose `type` is its name.
    fn typed_element(&self, usual: &str, raw: Raw<'a>, depth: usize) -> Result<Node, Fault> {
        let mut entries = self.entries(raw)?;
        let name = entries.remove("type").map_or(Ok(usual.to_owned()), |name| self.text(name))?;
        self.element_of(if name == "tilelayer" { "layer" } else { &name }, raw, entries, depth)
    }

    fn element(&self, name: &str, raw: Raw<'a>, depth: usize) -> Result<Node, Fault> {
        self.element_of(name, raw, self.entries(raw)?, depth)
    }

    fn element_of(&self, name: &str, raw: Raw<'a>, mut entries: Entries<'a>, depth: usize) -> Result<Node, Fault> {
        let mut node = Node::new(name, self.span(raw));
        node.check_depth(depth, self.file)?;
        let depth = depth + 1;
        node.children.extend(self.take_image(&mut entries)?);
        node.children.extend(self.take_properties(&mut entries, depth)?);
        match name {
            "layer" => node.children.extend(self.take_cells(&mut entries, depth)?),
            "tileset" => node.children.extend(self.take_old_tiles(&mut entries, depth)?),
            _ => {}
        }
        for (key, value) in entries {
            self.add(&mut node, &key, value, depth)?;
        }
        Ok(node)
    }

    fn add(&self, node: &mut Node, key: &str, value: Raw<'a>, depth: usize) -> Result<(), Fault> {
        let mut child = Node::new(key, self.span(value));
        let each = |convert: &dyn Fn(Raw<'a>) -> Result<Node, Fault>| -> Result<Vec<Node>, Fault> {
            self.items(value)?.into_iter().map(convert).collect()
        };
        match key {
            "layers" => node.children.extend(each(&|item| self.typed_element("layer", item, depth))?),
            "tilesets" => node.children.extend(each(&|item| self.typed_element("tileset", item, depth))?),
            "objects" => node.children.extend(each(&|item| self.element("object", item, depth))?),
            "tiles" => node.children.extend(each(&|item| self.element("tile", item, depth))?),
            "propertyTypes" => node.children.extend(each(&|item| self.element("propertytype", item, depth))?),
            "objectgroup" | "tileset" => node.children.push(self.typed_element(key, value, depth)?),
            "data" => node.text = self.cells(value)?,
            "text" if !is_object(value) => node.text = self.text(value)?,
            "ellipse" | "capsule" | "point" => node.children.extend((value.get() == "true").then_some(child)),
            "animation" => {
                child.children = each(&|item| self.element("frame", item, depth))?;
                node.children.push(child);
            }
            "polygon" | "polyline" => {
                let points: Vec<Point> = self.read(value, "a list of points")?;
                let pairs: Vec<String> = points.iter().map(|Point { x, y }| format!("{x},{y}")).collect();
                child.attributes.push(self.made_up("points", pairs.join(" "), value));
                node.children.push(child);
            }
            _ if is_object(value) => node.children.push(self.element(key, value, depth)?),
            _ if is_list(value) => node.children.push(child),
            _ => node.attributes.push(self.attribute(key, value)?),
        }
        Ok(())
    }

    fn take_image(&self, entries: &mut Entries<'a>) -> Result<Option<Node>, Fault> {
        let clear = entries.remove("transparentcolor");
        let Some(source) = entries.remove("image") else { return Ok(None) };
        let mut image = Node::new("image", self.span(source));
        image.attributes.push(self.attribute("source", source)?);
        image.attributes.extend(clear.map(|color| self.attribute("trans", color)).transpose()?);
        Ok(Some(image))
    }

    /// A list of numbers is CSV between its brackets.
    fn cells(&self, raw: Raw<'a>) -> Result<String, Fault> {
        if is_list(raw) { Ok(raw.get()[1..raw.get().len() - 1].to_owned()) } else { self.text(raw) }
    }

    fn take_cells(&self, entries: &mut Entries<'a>, depth: usize) -> Result<Option<Node>, Fault> {
        let [cells, chunks, encoding, compression] =
            ["data", "chunks", "encoding", "compression"].map(|key| entries.remove(key));
        let Some(holder) = cells.or(chunks) else { return Ok(None) };
        let mut data = Node::new("data", self.span(holder));
        data.text = cells.map_or(Ok(String::new()), |cells| self.cells(cells))?;
        for chunk in chunks.map_or(Ok(Vec::new()), |chunks| self.items(chunks))? {
            data.children.push(self.element("chunk", chunk, depth)?);
        }
        data.attributes.push(match encoding {
            Some(encoding) => self.attribute("encoding", encoding)?,
            None => self.made_up("encoding", "csv".to_owned(), holder),
        });
        data.attributes.extend(compression.map(|name| self.attribute("compression", name)).transpose()?);
        Ok(Some(data))
    }

    /// Up to Tiled 1.1, the tiles of a set, their properties and the types of those are three objects by id.
    fn take_old_tiles(&self, entries: &mut Entries<'a>, depth: usize) -> Result<Vec<Node>, Fault> {
        let mut by_id = BTreeMap::<String, (Raw, Entries)>::new();
        let parts =
            [("tiles", None), ("tileproperties", Some("properties")), ("tilepropertytypes", Some("propertytypes"))];
        for (key, inner_key) in parts {
            let Some(&part) = entries.get(key).filter(|part| is_object(part)) else { continue };
            entries.remove(key);
            for (id, value) in self.entries(part)? {
                let (_, tile) = by_id.entry(id).or_insert((value, Entries::new()));
                match inner_key {
                    Some(inner_key) => _ = tile.insert(inner_key.to_owned(), value),
                    None => tile.extend(self.entries(value)?),
                }
            }
        }
        let mut tiles = Vec::new();
        for (id, (raw, entries)) in by_id {
            let mut tile = self.element_of("tile", raw, entries, depth)?;
            tile.attributes.push(self.made_up("id", id, raw));
            tiles.push(tile);
        }
        Ok(tiles)
    }

    /// They are a list, or up to Tiled 1.1 an object with another for their types. A project calls them `members`.
    fn take_properties(&self, entries: &mut Entries<'a>, depth: usize) -> Result<Option<Node>, Fault> {
        let types = entries.remove("propertytypes").filter(|types| is_object(types));
        let Some(raw) = entries.remove("properties").or_else(|| entries.remove("members")) else { return Ok(None) };
        if is_object(raw) {
            let types = types.map_or(Ok(Entries::new()), |types| self.entries(types))?;
            return self.members(raw, &types, depth).map(Some);
        }
        let mut properties = Node::new("properties", self.span(raw));
        for item in self.items(raw)? {
            properties.children.push(self.property("property", item, depth)?);
        }
        Ok(Some(properties))
    }

    /// A property or an item of a list, with its type beside its value.
    fn property(&self, name: &str, raw: Raw<'a>, depth: usize) -> Result<Node, Fault> {
        let mut entries = self.entries(raw)?;
        let value = entries.remove("value");
        let mut node = Node::new(name, self.span(raw));
        for (key, value) in entries {
            // A project writes `propertyType`.
            node.attributes.push(self.attribute(&key.to_ascii_lowercase(), value)?);
        }
        if let Some(value) = value {
            self.add_value(&mut node, value, depth + 1)?;
        }
        Ok(node)
    }

    fn members(&self, raw: Raw<'a>, types: &Entries<'a>, depth: usize) -> Result<Node, Fault> {
        let mut properties = Node::new("properties", self.span(raw));
        for (name, value) in self.entries(raw)? {
            let mut member = Node::new("property", self.span(value));
            let declared = types.get(&name).map(|kind| self.attribute("type", kind)).transpose()?;
            let plain = || Some(self.made_up("type", type_of(value)?.to_owned(), value));
            member.attributes.extend(declared.or_else(plain));
            member.attributes.push(self.made_up("name", name, value));
            self.add_value(&mut member, value, depth + 1)?;
            properties.children.push(member);
        }
        Ok(properties)
    }

    fn add_value(&self, node: &mut Node, value: Raw<'a>, depth: usize) -> Result<(), Fault> {
        node.check_depth(depth, self.file)?;
        if is_object(value) {
            node.children.push(self.members(value, &Entries::new(), depth)?);
        } else if is_list(value) {
            for item in self.items(value)? {
                node.children.push(self.property("item", item, depth)?);
            }
        } else {
            node.attributes.push(self.attribute("value", value)?);
        }
        Ok(())
    }
}
