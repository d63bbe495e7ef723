//! Reads the declared types, and adds those that stand for tiles.

use crate::content::declarations::Named;
use crate::content::hitboxes::PoseSprites;
use crate::content::kind::{self, KindOutline};
use crate::content::map::TileKinds;
use crate::content::problems::{Fields, Problems};
use crate::content::{Declaration, Declare, Kind, Layout, Role, Schema, Sprite, formation};
use crate::fault::Fault;
use crate::limits;
use crate::values::Data;
use std::sync::Arc;

/// A type's name with its table.
pub(super) struct DeclaredType<'d> {
    pub name: &'d str,
    pub fields: Fields<'d>,
    pub is_formation: bool,
}

impl DeclaredType<'_> {
    pub fn layer(&self, layers: &[String]) -> Option<usize> {
        self.fields.get("layer")?.one_of("layer", layers).ok()
    }
}

pub(super) fn declared_types<'d>(named: &'d Named, problems: &'d Problems) -> Vec<DeclaredType<'d>> {
    let known = kind::field_names();
    let read = |declared: &'d Declaration| {
        let known = if declared.is_formation { &formation::FIELDS[..] } else { &known };
        let fields = problems.fields(&declared.table, known);
        DeclaredType { name: &declared.name, fields, is_formation: declared.is_formation }
    };
    named.of(Declare::Entity).map(read).collect()
}

/// Reads types one after another, and adds the layout of each to the schema.
pub(super) struct KindReader<'a> {
    pub layers: &'a [String],
    pub roles: &'a [Role],
    pub schema: &'a mut Schema,
    pub kinds: Vec<Kind>,
}

impl KindReader<'_> {
    fn role_of(&self, layer: Option<usize>) -> Role {
        layer.map_or(Role::None, |layer| self.roles[layer])
    }

    fn add(&mut self, (kind, layout): (Kind, Layout)) {
        self.schema.state_names.extend(layout.state.iter().map(|field| field.name.clone()));
        self.schema.kinds.push(Arc::new(layout));
        self.kinds.push(kind);
    }

    pub fn add_declared(&mut self, declared: &DeclaredType, own_sprites: PoseSprites, all_sprites: &[Sprite]) {
        let &DeclaredType { name, ref fields, is_formation } = declared;
        let layer = declared.layer(self.layers).filter(|_| !is_formation);
        let outline = KindOutline { name, layer, role: self.role_of(layer), sprites: own_sprites, is_formation };
        let read = kind::read(outline, fields, all_sprites, self.schema);
        self.add(read);
    }

    /// Adds a type for each layer that has tiles. Those count as declared at `place`.
    pub fn add_tiles(&mut self, tile_layers: &[Option<usize>], place: &Data, problems: &Problems) -> TileKinds {
        let mut by_layer = Vec::new();
        for &layer in tile_layers {
            by_layer.push((layer, self.kinds.len()));
            self.add(kind::for_tiles(&name_of_tiles(layer, self.layers), layer, self.role_of(layer), &place.place));
        }
        if self.kinds.len() > limits::TYPES {
            let message = format!("more than {} types, where each layer with tiles counts as one", limits::TYPES);
            problems.add(place.problem(Fault::past_limit(message)));
        }
        TileKinds { by_layer, solid_layer: self.layers.iter().position(|name| name == "solid") }
    }
}

/// No declared type can have a colon in its name.
pub(super) fn name_of_tiles(layer: Option<usize>, layers: &[String]) -> String {
    format!("tile:{}", layer.map_or("", |layer| &layers[layer]))
}
