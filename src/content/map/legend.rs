//! A map's `legend`: what each character, class or number stands for.

use super::TileShapes;
use crate::collision::{Aabb, Hitbox, Shape, Vec2};
use crate::content::Sprite;
use crate::content::problems::{Fields, Problems};
use crate::content::shape::{self, hitbox_of};
use crate::fault::Fault;
use crate::formats::map::{Art, ArtSource, DraftTile, Flips, Placing, Properties};
use crate::pack::{folded, is_slip_for};
use crate::values::{Checked, Color, Data, DataValue, Key, parse_color};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

#[rustfmt::skip]
pub const FIELDS: [&str; 13] = [
    "sprite", "frame", "auto", "flip_x", "flip_y", "color", "solid", "one_way", "layer", "hitboxes", "damage", "properties",
    "frames",
];

/// One for each set of open sides.
const EDGE_FRAMES: usize = 16;

/// The entries as they were written.
pub struct Legend<'d> {
    pub entries: Vec<(Key, &'d Data)>,
    /// A text map's keys are characters, whose case matters. An editor's are names, whose case does not.
    pub is_of_characters: bool,
}

/// `"coin"`, or `{ "coin", value = 5 }`.
pub fn spawns_a_type(entry: &Data) -> bool {
    entry.as_table().is_none_or(|table| !table.list.is_empty())
}

impl<'d> Legend<'d> {
    pub fn read(data: Option<&'d Data>, is_of_characters: bool, problems: &Problems) -> Self {
        let mut entries = Vec::new();
        if let Some(table) = data.and_then(|data| problems.ok(data.table())) {
            let listed = (1..).map(Key::Int).zip(&table.list);
            for (key, entry) in listed.chain(table.keys.iter().map(|(key, entry)| (key.clone(), entry))) {
                let key = match key {
                    Key::Int(digit) if is_of_characters => Key::Text(digit.to_string()),
                    Key::Text(text) => Key::Text(text.nfc().collect()),
                    number => number,
                };
                entries.push((key, entry));
            }
        }
        entries.retain(|(_, entry)| !entry.is_false());
        Self { entries, is_of_characters }
    }

    /// The keys of a text map.
    pub fn symbols(&self, problems: &Problems) -> Vec<char> {
        let mut symbols = Vec::new();
        for (key, entry) in &self.entries {
            match key.to_string().parse() {
                Ok(symbol) if crate::formats::map::is_empty(symbol) => {
                    problems.add(entry.error("`.` and a space are always empty, so use another character"));
                }
                Ok(symbol) => symbols.push(symbol),
                Err(_) => problems.add(entry.error(format!("a key of this legend is one character, not `{key}`"))),
            }
        }
        symbols
    }

    /// A key in the form in which it is compared.
    pub fn plain(&self, key: &Key) -> Key {
        match key {
            Key::Text(name) if !self.is_of_characters => Key::Text(folded(name.trim())),
            _ => key.clone(),
        }
    }

    /// What the entries for tiles have in one of their fields.
    pub fn values_of(&self, field: &str) -> impl Iterator<Item = (&Key, &'d Data)> {
        let tiles = self.entries.iter().filter(|(_, entry)| !spawns_a_type(entry));
        tiles.filter_map(move |(key, entry)| Some((key, entry.as_table()?.get_if_set(field)?)))
    }
}

/// What an entry says of a tile. What it leaves out is as the map's file has it.
#[derive(Default)]
pub struct TileEntry {
    /// With the frame, if one is given.
    sprite: Option<(usize, Option<usize>)>,
    /// Those that the cell's place chooses among, in place of that frame.
    variants: Vec<usize>,
    /// Whether the frame is the first of those for the tile's edges.
    has_edges: bool,
    flips: Flips,
    color: Option<Color>,
    pub is_solid: Option<bool>,
    pub is_one_way: Option<bool>,
    pub layer: Option<usize>,
    shapes: Option<Arc<TileShapes>>,
    pub damage: Option<f64>,
    pub properties: Properties,
}

/// What the entries are checked against.
pub struct Known<'a> {
    pub layers: &'a [String],
    pub sprites: &'a [Sprite],
    /// The sprite that an entry's `sprite` names or declares.
    pub sprite_of: &'a dyn Fn(&Data) -> Checked<usize>,
}

impl TileEntry {
    pub fn read(data: &Data, known: &Known, problems: &Problems) -> Self {
        let entries = problems.ok(data.entries()).unwrap_or_default();
        let fields = Fields { problems, whole: data, entries };
        let sprite = fields.read("sprite", known.sprite_of);
        let frame = fields.read("frame", |frame| {
            let sprite = sprite.ok_or_else(|| frame.error("`frame` needs a `sprite`"))?;
            Ok(frame.whole(1, known.sprites[sprite].frames.len())? - 1)
        });
        let variants = fields.read("frames", |frames| {
            let sprite = sprite
                .filter(|_| frame.is_none())
                .ok_or_else(|| frames.error("`frames` needs a `sprite`, and no `frame`"))?;
            let listed = Some(frames.items()?).filter(|listed| !listed.is_empty());
            listed
                .ok_or_else(|| frames.expected("a list of frames"))?
                .iter()
                .map(|frame| Ok(frame.whole(1, known.sprites[sprite].frames.len())? - 1))
                .collect()
        });
        let variants: Vec<usize> = variants.unwrap_or_default();
        let has_edges = fields.flag("auto") == Some(true);
        let frames_left = sprite.map_or(0, |sprite| {
            known.sprites[sprite].frames.len() - variants.iter().copied().max().or(frame).unwrap_or(0)
        });
        if let Some(auto) = fields.get("auto").filter(|_| has_edges && frames_left < EDGE_FRAMES) {
            problems.add(auto.error(format!("`auto` needs a `sprite` with {EDGE_FRAMES} frames, from `frame` on")));
        }
        let [flip_x, flip_y] = ["flip_x", "flip_y"].map(|name| fields.flag(name).unwrap_or(false));
        let mut entry = Self {
            sprite: sprite.map(|sprite| (sprite, frame)),
            variants,
            has_edges,
            flips: Flips { x: flip_x, y: flip_y, diagonal: false },
            color: fields.read("color", |color| color.read(parse_color)),
            is_one_way: fields.flag("one_way"),
            layer: fields.read("layer", |layer| layer.one_of("layer", known.layers)),
            damage: fields.read("damage", Data::number),
            properties: read_properties(&fields),
            ..Self::default()
        };
        let art = sprite.map(|sprite| shape::Art { sprite: &known.sprites[sprite], frame: frame.unwrap_or(0) });
        entry.shapes = fields.read("hitboxes", |shapes| read_shapes(shapes, art, problems));
        if let Some(solid) = fields.raw("solid") {
            problems.ok(entry.read_solid(solid, art, problems));
        }
        if let (Some(layer), Some(true)) = (fields.get("layer"), entry.is_solid) {
            problems.add(layer.error("a tile is in one layer, and `solid` puts it in the layer `solid`"));
        }
        entry
    }

    fn read_solid(&mut self, data: &Data, art: Option<shape::Art>, problems: &Problems) -> Checked<()> {
        self.is_solid = Some(!data.is_false());
        match &data.value {
            DataValue::Bool(_) => {}
            DataValue::Text(text) if &**text == "top" => self.is_one_way = Some(true),
            DataValue::Call(_) | DataValue::Table(_) => self.shapes = Some(read_shapes(data, art, problems)?),
            _ => return Err(data.expected("true, \"top\" or a shape")),
        }
        Ok(())
    }

    /// The entry's shapes, or else the file's. `None` stands for the whole cell.
    pub fn shapes_of(&self, tile: &DraftTile) -> Option<Arc<TileShapes>> {
        self.shapes.clone().or_else(|| TileShapes::untagged(tile.shapes.clone()))
    }

    /// `drawn_shapes` gets the shapes of a tile that is drawn as those.
    pub fn art_of(&self, tile: &DraftTile, sprites: &[Sprite], drawn_shapes: &mut Vec<Vec<Shape>>) -> Option<Art> {
        let cell = Aabb { min: Vec2::ZERO, max: tile.size };
        let is_a_picture = |art: &&Art| !matches!(art.source, ArtSource::Plain);
        let art = match (self.sprite, tile.art.as_ref().filter(is_a_picture), &self.shapes) {
            (Some((sprite, frame)), ..) => {
                let source = match (&self.variants[..], self.has_edges) {
                    ([], false) => ArtSource::Sprite { sprite, frame },
                    ([], has_edges) => ArtSource::Varied { sprite, frames: [frame.unwrap_or(0)].into(), has_edges },
                    (frames, has_edges) => ArtSource::Varied { sprite, frames: frames.into(), has_edges },
                };
                Art::new(source, Placing::filling(sprites[sprite].area, self.flips))
            }
            (None, Some(own), _) => own.clone(),
            _ if self.color.is_none() && tile.art.is_none() => return None,
            (None, None, None) => Art::new(ArtSource::Plain, Placing::filling(cell, Flips::default())),
            (None, None, Some(shapes)) => {
                drawn_shapes.push(shapes.shapes.clone());
                let placing = Placing::filling(shapes.hitbox.extent(), Flips::default());
                Art::new(ArtSource::Shapes(drawn_shapes.len() - 1), placing)
            }
        };
        let own_color = tile.art.as_ref().filter(|_| self.sprite.is_none()).map(|own| own.color);
        Some(Art { color: self.color.or(own_color).unwrap_or(art.color), ..art })
    }
}

impl TileShapes {
    /// `None` if there are none.
    pub(super) fn untagged(mut shapes: Vec<Shape>) -> Option<Arc<Self>> {
        // Rounding can leave a sliver of a polygon with no area, which must not take the rest along.
        shapes.retain(crate::formats::map::can_collide);
        let hitbox = Hitbox::new(&shapes).ok().filter(|hitbox| !hitbox.is_empty())?;
        Some(Arc::new(Self { shapes, tags: Vec::new(), hitbox }))
    }
}

fn read_shapes(data: &Data, art: Option<shape::Art>, problems: &Problems) -> Checked<Arc<TileShapes>> {
    let declared: Vec<_> = data.items()?.iter().map(|item| shape::read(item, art, problems)).collect::<Checked<_>>()?;
    if !(1..=crate::limits::SHAPES).contains(&declared.len()) {
        return Err(data.expected(&format!("from 1 to {} shapes", crate::limits::SHAPES)));
    }
    let hitbox = hitbox_of(&declared)?;
    let (shapes, tags) = declared.into_iter().map(|declared| (declared.shape, declared.tag)).unzip();
    Ok(Arc::new(TileShapes { shapes, tags, hitbox }))
}

/// Any field that is not built in is a property, unless it looks like a slip for one that is.
fn read_properties(fields: &Fields) -> Properties {
    let mut own = fields.read("properties", Data::entries).unwrap_or_default();
    for &(name, value) in fields.entries.iter().filter(|(name, _)| !FIELDS.contains(name)) {
        let is_meant = |known: &&str| is_slip_for(name, known) || known.strip_suffix("es") == Some(name);
        match FIELDS.into_iter().find(is_meant) {
            Some(meant) => {
                let help = format!("did you mean `{meant}`? If not, write properties = {{ {name} = ... }}");
                let fault = Fault::new(format!("unknown field `{name}`")).about(name).with_help(help);
                fields.problems.add(value.problem(fault));
            }
            None => own.push((name, value)),
        }
    }
    own.retain(|(_, value)| fields.problems.ok(value.check_is_data()).is_some());
    own.into_iter().map(|(name, value)| (name.to_owned(), value.clone())).collect()
}
