//! Finds and reads all sprites: the named ones, and those that are written inside a type.

use super::kinds::DeclaredType;
use crate::content::declarations::Named;
use crate::content::hitboxes::PoseSprites;
use crate::content::problems::Problems;
use crate::content::{Declare, Schema, Scopes, Sprite, sprite};
use crate::fault::Fault;
use crate::limits;
use crate::values::{Checked, Data, DataValue};

pub(super) fn named_sprite(data: &Data, shared: &[String], scopes: &Scopes) -> Checked<usize> {
    match &data.value {
        DataValue::Text(file) if file.contains('.') && scopes.read(Declare::Sprite, shared, data).is_err() => {
            let help = format!("for a file, write sprite = {{ image = {file:?} }}");
            Err(data.problem(Fault::new(format!("unknown sprite `{file}`")).about(file).with_help(help)))
        }
        _ => scopes.read(Declare::Sprite, shared, data),
    }
}

/// Gives the table of every sprite, the named ones before those written inside a type, and which are each type's.
pub(super) fn find_sprites<'d>(
    named: &'d Named,
    types: &[DeclaredType<'d>],
    schema: &mut Schema,
) -> (Vec<&'d Data>, Vec<PoseSprites>) {
    let mut tables: Vec<&Data> = named.of(Declare::Sprite).map(|declared| &declared.table).collect();
    let shared = named.names(Declare::Sprite);
    schema.sprites = shared.clone();
    let mut of_types = Vec::new();
    for DeclaredType { name, fields, .. } in types {
        let [usual, skin] = ["sprite", "skin"].map(|field| {
            fields.read(field, |data| match &data.value {
                DataValue::Table(_) => {
                    schema.sprites.push(format!("{name}:{field}"));
                    tables.push(data);
                    Ok(tables.len() - 1)
                }
                _ => named_sprite(data, &shared, &named.scopes),
            })
        });
        let mut by_pose = Vec::new();
        for (pose, data) in fields.read("sprites", Data::entries).unwrap_or_default() {
            if data.is_false() {
                continue;
            }
            let pose = sprite::intern(&mut schema.poses, pose);
            if let Some(sprite) = fields.problems.ok(named.scopes.read(Declare::Sprite, &shared, data)) {
                by_pose.push((pose, sprite));
            }
        }
        of_types.push(PoseSprites { usual, skin, by_pose });
    }
    (tables, of_types)
}

pub(super) fn read_sprites(tables: &[&Data], schema: &mut Schema, problems: &Problems) -> Vec<Sprite> {
    let mut sprites = Vec::new();
    let mut pixels = 0;
    for table in tables {
        let sprite = sprite::read(table, &mut schema.poses, problems);
        pixels += sprite.frames.len() * sprite.frames[0].pixels.len();
        sprites.push(sprite);
        if pixels > limits::SPRITE_PIXELS {
            let message = format!("the sprites add up to more than {} pixels", limits::SPRITE_PIXELS);
            problems.add(table.problem(Fault::past_limit(message)));
            break;
        }
    }
    sprites.resize_with(tables.len(), Sprite::blank);
    sprites
}
