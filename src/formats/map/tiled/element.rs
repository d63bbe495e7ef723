//! Elements of Tiled's files, with faults that point at them. XML and JSON both become the tree that the XML has.
//!
//! The `tiled` crate is not used: it names no line in its errors, reads no JSON, and unpacks without a limit.

use crate::collision::Vec2;
use crate::fault::{Fault, shorten};
use crate::formats::map::files::{FilePosition, MapFile};
use crate::limits;
use crate::values::{Color, Scalar, parse_color};
use std::ops::Range;
use std::rc::Rc;

/// No position or size in a map may be larger.
const LARGEST: f64 = 1e9;
/// Groups and properties have limits of their own, which come first.
const DEEPEST: usize = 4 * limits::NESTING;

/// Each `span` is of the file's bytes.
#[derive(Default)]
pub struct Node {
    pub name: String,
    pub span: Range<usize>,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Node>,
    pub text: String,
}

pub struct Attribute {
    pub name: String,
    pub value: String,
    pub span: Range<usize>,
}

impl Node {
    pub fn new(name: &str, span: Range<usize>) -> Self {
        Self { name: name.to_owned(), span, ..Self::default() }
    }

    pub fn check_depth(&self, depth: usize, file: &Rc<MapFile>) -> Result<(), Fault> {
        if depth > DEEPEST {
            let fault = Fault::past_limit(format!("this is nested more than {DEEPEST} deep"));
            return Err(Element::new(self, file).spot().blame(fault));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: &'a Node,
    pub file: &'a Rc<MapFile>,
}

impl<'a> Element<'a> {
    pub fn new(node: &'a Node, file: &'a Rc<MapFile>) -> Self {
        Self { node, file }
    }

    pub fn name(self) -> &'a str {
        &self.node.name
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |node| Self { node, ..self })
    }

    pub fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn attribute_names(self) -> impl Iterator<Item = &'a str> {
        self.node.attributes.iter().map(|attribute| attribute.name.as_str())
    }

    fn attribute(self, name: &str) -> Option<&'a Attribute> {
        self.node.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn inner_text(self) -> &'a str {
        &self.node.text
    }

    pub fn spot(self) -> FilePosition {
        FilePosition::Bytes(self.file.clone(), self.node.span.clone())
    }

    pub fn spot_of(self, attribute: &str) -> FilePosition {
        let span = self.attribute(attribute).map_or(&self.node.span, |attribute| &attribute.span);
        FilePosition::Bytes(self.file.clone(), span.clone())
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        self.spot().blame(Fault::with_a_file(message))
    }

    /// Points a fault at one of the element's attributes.
    pub fn blame(self, attribute: &str, fault: Fault) -> Fault {
        self.spot_of(attribute).blame(fault)
    }

    fn expected(self, attribute: &str, what: &str) -> Fault {
        let found = self.text(attribute).map_or("nothing".to_owned(), |text| format!("{:?}", shorten(text, 40)));
        let message = format!("`{attribute}` of <{}>: expected {what}, found {found}", self.name());
        self.blame(attribute, Fault::with_a_file(message))
    }

    pub fn text(self, attribute: &str) -> Option<&'a str> {
        Some(&self.attribute(attribute)?.value)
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

fn parse_number(text: &str) -> Option<f64> {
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
