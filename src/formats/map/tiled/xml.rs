//! From Tiled's XML to elements.

use super::element::{Attribute, Node};
use crate::fault::Fault;
use crate::formats::map::files::MapFile;
use roxmltree::{Document, Error, ParsingOptions};
use std::rc::Rc;

pub fn parse(file: &Rc<MapFile>) -> Result<Node, Fault> {
    // Older versions of Tiled write a DOCTYPE.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&file.text, options).map_err(|error| {
        let is_cut_short = matches!(error, Error::UnexpectedEndOfStream | Error::UnclosedRootNode);
        let line = if is_cut_short { file.text.lines().count() } else { error.pos().row as usize };
        file.fault_at(line, error.pos().col as usize, format!("this is not whole XML: {error}"))
    })?;
    convert(document.root_element(), 0, file)
}

fn convert(element: roxmltree::Node, depth: usize, file: &Rc<MapFile>) -> Result<Node, Fault> {
    let name = element.tag_name().name();
    let start = element.range().start;
    let mut node = Node::new(name, start..start + 1 + name.len());
    node.check_depth(depth, file)?;
    node.text = element.text().unwrap_or_default().to_owned();
    // An attribute in a namespace is for XML's own tools, as the address of a schema is.
    for attribute in element.attributes().filter(|attribute| attribute.namespace().is_none()) {
        let (name, value) = (attribute.name().to_owned(), attribute.value().to_owned());
        node.attributes.push(Attribute { name, value, span: attribute.range() });
    }
    for child in element.children().filter(roxmltree::Node::is_element) {
        node.children.push(convert(child, depth + 1, file)?);
    }
    Ok(node)
}
