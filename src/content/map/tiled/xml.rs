//! Elements of Tiled's files, with faults that point at them.
//!
//! The `tiled` crate is not used: it names no line in its errors, refuses the XML encoding, and unpacks without a limit.

use crate::collision::Vec2;
use crate::content::map::files::{MapFile, Spot};
use crate::content::{Color, Scalar, parse_color};
use crate::fault::{Fault, shorten};
use roxmltree::{Document, Node, ParsingOptions};
use std::rc::Rc;

/// No position or size in a map may be larger.
const LARGEST: f64 = 1e9;

pub fn parse(file: &MapFile) -> Result<Document<'_>, Fault> {
    // Older versions of Tiled write a DOCTYPE.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(&file.text, options).map_err(|error| {
        let is_cut_short =
            matches!(error, roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode);
        let line = if is_cut_short { file.text.lines().count() } else { error.pos().row as usize };
        file.fault_at(line, error.pos().col as usize, format!("this is not whole XML: {error}"))
    })
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    pub file: &'a Rc<MapFile>,
}

impl<'a> Element<'a> {
    /// The outermost element, which must have this name.
    pub fn root(document: &'a Document, file: &'a Rc<MapFile>, name: &str) -> Result<Self, Fault> {
        let root = Self { node: document.root_element(), file };
        if root.name() != name {
            return Err(root.fault(format!("expected Tiled's <{name}>, found <{}>", shorten(root.name(), 40))));
        }
        Ok(root)
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn inner_text(self) -> &'a str {
        self.node.text().unwrap_or_default()
    }

    pub fn spot(self) -> Spot {
        let start = self.node.range().start;
        Spot::Bytes(self.file.clone(), start..start + 1 + self.name().len())
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        self.spot().blame(Fault::with_a_file(message))
    }

    /// Points a fault at one of the element's attributes.
    pub fn blame(self, attribute: &str, fault: Fault) -> Fault {
        match self.node.attribute_node(attribute) {
            Some(attribute) => Spot::Bytes(self.file.clone(), attribute.range()).blame(fault),
            None => self.spot().blame(fault),
        }
    }

    fn expected(self, attribute: &str, what: &str) -> Fault {
        let found = self.text(attribute).map_or("nothing".to_owned(), |text| format!("{:?}", shorten(text, 40)));
        let message = format!("`{attribute}` of <{}>: expected {what}, found {found}", self.name());
        self.blame(attribute, Fault::with_a_file(message))
    }

    pub fn text(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute)
    }

    pub fn needed_text(self, attribute: &str) -> Result<&'a str, Fault> {
        self.text(attribute).ok_or_else(|| self.expected(attribute, "some text"))
    }

    /// Tiled has called this `type`, then `class`, and then `type` again.
    pub fn class(self) -> Option<&'a str> {
        self.text("type").or(self.text("class")).map(str::trim).filter(|class| !class.is_empty())
    }

    pub fn number(self, attribute: &str) -> Result<Option<f64>, Fault> {
        let read = |text| parse_number(text).ok_or_else(|| self.expected(attribute, "a number"));
        self.text(attribute).map(read).transpose()
    }

    /// Two numbers, each `usual` unless given.
    pub fn vector(self, x: &str, y: &str, usual: f64) -> Result<Vec2, Fault> {
        Ok(Vec2::new(self.number(x)?.unwrap_or(usual), self.number(y)?.unwrap_or(usual)))
    }

    pub fn whole(self, attribute: &str) -> Result<Option<usize>, Fault> {
        let read = |text: &str| text.trim().parse::<u32>().map_err(|_| self.expected(attribute, "a whole number"));
        Ok(self.text(attribute).map(read).transpose()?.map(|number| number as usize))
    }

    pub fn needed_whole(self, attribute: &str, least: usize) -> Result<usize, Fault> {
        let whole = self.whole(attribute)?.filter(|&whole| whole >= least);
        whole.ok_or_else(|| self.expected(attribute, &format!("a whole number from {least} up")))
    }

    pub fn flag(self, attribute: &str, usual: bool) -> bool {
        self.text(attribute).map_or(usual, |text| !matches!(text.trim(), "0" | "false"))
    }

    pub fn color(self, attribute: &str) -> Result<Option<Color>, Fault> {
        let read = |text| parse_tiled_color(text).ok_or_else(|| self.expected(attribute, "a colour"));
        self.text(attribute).map(read).transpose()
    }

    /// `"x,y x,y"`.
    pub fn points(self) -> Result<Vec<Vec2>, Fault> {
        let read = |point: &str| {
            let (x, y) = point.split_once(',')?;
            Some(Vec2::new(parse_number(x)?, parse_number(y)?))
        };
        let points: Option<Vec<Vec2>> = self.needed_text("points")?.split_whitespace().map(read).collect();
        points.ok_or_else(|| self.expected("points", "pairs of numbers"))
    }
}

pub fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= LARGEST)
}

/// Tiled puts the alpha first.
pub fn parse_tiled_color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let mut color = parse_color(Scalar::Text(&format!("#{digits}")), "").ok()?;
    if digits.len() == 8 {
        color.rotate_left(1);
    }
    Some(color)
}
