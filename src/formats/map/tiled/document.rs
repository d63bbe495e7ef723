//! Opens one of Tiled's files, and names all that it has and Tiled 1.12 does not.

use super::element::{Element, Node};
use super::{json, xml};
use crate::fault::{Fault, shorten};
use crate::formats::map::files::{MapFile, MapFiles};
use std::rc::Rc;

/// What only the editor has a use for, with all that is inside it.
const FOR_THE_EDITOR: &str = "editorsettings grid terrain terrains terraintypes transformations wangsets";
const LAYER: &str =
    "id name class x y width height opacity visible locked tintcolor offsetx offsety parallaxx parallaxy mode";

/// The attributes and the children of an element. Each is read, or makes no difference to a game.
fn vocabulary(element: &str) -> [&'static str; 2] {
    let value = "name type propertytype value properties item";
    match element {
        "map" => [
            "version tiledversion class orientation renderorder compressionlevel width height tilewidth tileheight \
             skewx skewy hexsidelength staggeraxis staggerindex parallaxoriginx parallaxoriginy backgroundcolor \
             nextlayerid nextobjectid infinite",
            "properties tileset layer objectgroup imagelayer group",
        ],
        "tileset" => [
            "version tiledversion firstgid source name class tilewidth tileheight spacing margin tilecount columns \
             objectalignment tilerendersize fillmode backgroundcolor imagewidth imageheight",
            "properties image tileoffset tile",
        ],
        "tile" => [
            "id gid type class probability x y width height imagewidth imageheight",
            "properties image objectgroup animation",
        ],
        "layer" => [LAYER, "startx starty properties data"],
        "objectgroup" => [LAYER, "color draworder properties object"],
        "imagelayer" => [LAYER, "repeatx repeaty imagewidth imageheight properties image"],
        "group" => [LAYER, "properties layer objectgroup imagelayer group"],
        "object" => [
            "id name type class x y width height rotation opacity gid visible template",
            "properties ellipse capsule point polygon polyline text",
        ],
        "text" => ["fontfamily pixelsize wrap color bold italic underline strikeout kerning halign valign", ""],
        "image" => ["format source trans width height", "data"],
        "data" => ["encoding compression", "tile chunk"],
        "chunk" => ["x y width height", "tile"],
        "tileoffset" => ["x y", ""],
        "animation" => ["", "frame"],
        "frame" => ["tileid duration", ""],
        "polygon" | "polyline" => ["points", ""],
        "properties" => ["", "property"],
        "property" | "item" => [value, ""],
        "template" => ["", "tileset object"],
        _ => ["", ""],
    }
}

/// The outermost element, which must have this name. It is XML or JSON, whatever the file is called.
pub fn read(file: &Rc<MapFile>, name: &str, files: &mut MapFiles) -> Result<Node, Fault> {
    let node = if file.text.trim_start().starts_with('{') { json::parse(file, name)? } else { xml::parse(file)? };
    let root = Element::new(&node, file);
    if root.name() != name {
        return Err(root.fault(format!("expected Tiled's <{name}>, found <{}>", shorten(root.name(), 40))));
    }
    warn_of_unknown(root, files);
    Ok(node)
}

fn warn_of_unknown(element: Element, files: &mut MapFiles) {
    let is_among = |names: &str, name: &str| names.split_ascii_whitespace().any(|known| known == name);
    let is_known = |name: &str| vocabulary(element.name()).into_iter().any(|names| is_among(names, name));
    let unknown = |name: &str| {
        Fault::with_a_file(format!("`{}` in <{}> is unknown, and is left out", shorten(name, 40), element.name()))
    };
    for name in element.attribute_names().filter(|name| !is_known(name) && !is_among(FOR_THE_EDITOR, name)) {
        files.warnings.add(&element.spot_of(name), unknown(name));
    }
    for child in element.children() {
        if is_known(child.name()) {
            warn_of_unknown(child, files);
        } else if !is_among(FOR_THE_EDITOR, child.name()) {
            files.warnings.add(&child.spot(), unknown(child.name()));
        }
    }
}
