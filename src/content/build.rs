//! From the declarations that the scripts made to [`Content`]: names, patches, `extends`, then each part.

use super::data::{Fields, Report};
use super::kind::PoseSprites;
use super::merge::{Mode, merge};
use super::timeline::{Compiler, Unchecked, check_field};
use super::{Content, Data, LAYERS, Place, Schema, Sprite, Value, game, kind, pairs, sound, spawner, sprite};
use crate::fault::{Fault, Faults, nearest, suggest};
use crate::limits;
use crate::pack::Sources;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declare {
    Game,
    Entity,
    Sprite,
    Sound,
    Spawner,
    Patch,
    Collide,
}

pub struct Declaration {
    pub what: Declare,
    pub name: String,
    /// The table; for `collide`, the two names and then the table.
    pub arguments: Vec<Data>,
}

/// The named declarations in load order, under the names that `patch` knows them by.
#[derive(Default)]
struct Named {
    all: Vec<(Declare, String, Data)>,
    index: BTreeMap<String, usize>,
}

impl Named {
    fn of(&self, what: Declare) -> impl Iterator<Item = (&str, &Data)> {
        self.all.iter().filter(move |(known, ..)| *known == what).map(|(_, name, data)| (name.as_str(), data))
    }

    fn names(&self, what: Declare) -> Vec<String> {
        self.of(what).map(|(name, _)| name.to_owned()).collect()
    }
}

pub fn build(declarations: &[Declaration], sources: &Sources) -> Result<Content, Faults> {
    let report = Report::new(sources);
    let mut named = collect(declarations, &report);
    if !named.index.contains_key("game") {
        let help = format!("if it is a mod, name a game first: moonbox play GAME --mod {}", sources.game_label());
        return Err(Fault::new("no file of this pack calls `game { ... }`")
            .in_file(sources.game_label())
            .with_help(help)
            .into());
    }
    apply_patches(declarations, &mut named, &report);
    apply_extends(&mut named, &report);
    let collides: Vec<&[Data]> =
        declarations.iter().filter(|d| d.what == Declare::Collide).map(|d| &d.arguments[..]).collect();
    let mut content = assemble(&named, &collides, &report);
    let (warnings, errors): (Vec<_>, Vec<_>) = report.finish().into_iter().partition(Fault::is_warning);
    content.warnings = warnings;
    if errors.is_empty() { Ok(content) } else { Err(Faults(errors)) }
}

fn collect(declarations: &[Declaration], report: &Report) -> Named {
    let mut named = Named::default();
    for Declaration { what, name, arguments } in declarations {
        let key = match what {
            Declare::Game => "game".to_owned(),
            Declare::Entity => name.clone(),
            Declare::Sprite => format!("sprite:{name}"),
            Declare::Sound => format!("sound:{name}"),
            Declare::Spawner => format!("spawner:{name}"),
            Declare::Patch | Declare::Collide => continue,
        };
        let data = &arguments[0];
        if *what != Declare::Game && (key == "game" || name.is_empty() || name.contains(':')) {
            report.add(data.error(format!("`{name}` cannot be a name: it is empty, holds `:`, or is `game`")));
        } else if let Some(&first) = named.index.get(&key) {
            let note = format!("it is first declared at {}", report.sources.describe(named.all[first].2.place.pos));
            let help = format!("to change it, write patch \"{key}\" {{ ... }}");
            report.add(data.problem(Fault::new(format!("`{key}` is declared twice")).with_note(note).with_help(help)));
        } else if named.all.len() == limits::TYPES {
            report.add(data.error(format!("more than {} types, sprites, sounds and spawners", limits::TYPES)));
            break;
        } else {
            named.index.insert(key, named.all.len());
            named.all.push((*what, name.clone(), data.clone()));
        }
    }
    named
}

fn apply_patches(declarations: &[Declaration], named: &mut Named, report: &Report) {
    let sources = report.sources;
    let mut patched: BTreeMap<(usize, Arc<str>), Place> = BTreeMap::new();
    for Declaration { name, arguments, .. } in declarations.iter().filter(|d| d.what == Declare::Patch) {
        let Some(&target) = named.index.get(name) else {
            let fault =
                Fault::new(format!("there is no `{name}` to patch")).with_help(suggest(name, named.index.keys()));
            report.add(arguments[0].problem(fault));
            continue;
        };
        merge(&mut named.all[target].2, &arguments[0], Mode::Patch, &mut |data| {
            let Some(earlier) = patched.insert((target, data.place.path.clone()), data.place.clone()) else { return };
            let [first, second] = [&earlier, &data.place].map(|place| sources.pack_at(place.pos));
            if first != second && first != sources.game_pack() {
                let (first, second, path) = (sources.pack_name(first), sources.pack_name(second), &data.place.path);
                let message = format!(
                    "`{first}` and `{second}` both patch `{path}` of `{name}`; `{second}` loads later and wins"
                );
                let note = format!("the other patch is at {}", sources.describe(earlier.pos));
                report.add(data.problem(Fault::new(message).with_note(note).warning()));
            }
        });
    }
}

fn apply_extends(named: &mut Named, report: &Report) {
    let (own, types) = (named.all.clone(), named.names(Declare::Entity));
    let parent_of = |index: usize| own[index].2.table().ok()?.get("extends").filter(|data| !data.is_false());
    let (sizes, mut values) = (own.iter().map(|(.., data)| data.size()).collect::<Vec<_>>(), 0);
    for index in (0..own.len()).filter(|&index| own[index].0 == Declare::Entity) {
        let mut line = vec![index];
        while let Some(data) = parent_of(line[line.len() - 1]) {
            let Some(parent) = report.ok(data.one_of("type", &types)).map(|found| named.index[&types[found]]) else {
                break;
            };
            if line.contains(&parent) || line.len() == limits::NESTING {
                report.add(data.error(format!("`extends` goes in a circle, or more than {} deep", limits::NESTING)));
                break;
            }
            line.push(parent);
        }
        values += line.iter().map(|&index| sizes[index]).sum::<usize>();
        if values > limits::DECLARED_VALUES {
            let message =
                format!("with what they inherit, the types hold more than {} values", limits::DECLARED_VALUES);
            return report.add(own[index].2.error(message));
        }
        let mut merged = own[line[line.len() - 1]].2.clone();
        line.iter().rev().skip(1).for_each(|&child| merge(&mut merged, &own[child].2, Mode::Extend, &mut |_| {}));
        named.all[index].2.value = merged.value;
        warn_of_lost_layer(line.iter().map(|&index| &own[index]), report);
    }
}

/// `bullet "big" { extends = "bolt" }` is in the layer `bullet`, even if `bolt` has chosen another.
fn warn_of_lost_layer<'n>(line: impl Iterator<Item = &'n (Declare, String, Data)>, report: &Report) -> Option<()> {
    let mut layers = line.map(|(_, name, data)| (name, data.table().ok().and_then(|table| table.get("layer"))));
    let is_written = |layer: &Data| !layer.place.path.is_empty();
    let (name, own) = layers.next().and_then(|(name, layer)| Some((name, layer.filter(|own| !is_written(own))?)))?;
    let (parent, chosen) = layers.find_map(|(name, layer)| Some((name, layer?)))?;
    let (own_layer, layer) = (own.text().ok()?, chosen.text().ok().filter(|_| is_written(chosen) && chosen != own)?);
    let fault = Fault::new(format!("`{name}` is in the layer `{own_layer}`, not in `{layer}` as `{parent}` is"));
    let help = format!("write entity \"{name}\" to keep `{layer}`, or add layer = \"{own_layer}\" if this is meant");
    report.add(own.problem(fault.with_help(help).warning()));
    Some(())
}

/// Using a layer creates it. One that nothing else mentions and that is a slip away from another is a typo.
fn find_layers(named: &Named, game: &Fields, collides: &[&[Data]], report: &Report) -> Vec<String> {
    let layer_of = |(_, data): (&str, &Data)| data.table().ok()?.get("layer").filter(|data| !data.is_false()).cloned();
    let listed = game.read("layers", Data::list).unwrap_or_default();
    let used: Vec<Data> = named.of(Declare::Entity).filter_map(layer_of).collect();
    let mut mentions: Vec<Data> = named.of(Declare::Spawner).filter_map(layer_of).collect();
    mentions.extend(collides.iter().flat_map(|arguments| &arguments[..2]).chain(listed).cloned());
    let meant: Vec<&str> = LAYERS.into_iter().chain(mentions.iter().filter_map(|data| data.text().ok())).collect();
    let mut layers = LAYERS.map(str::to_owned).to_vec();
    for data in listed.iter().chain(&used) {
        let Some(name) = report.ok(data.text()) else { continue };
        let is_slip = |close: &&&str| strsim::damerau_levenshtein(&name.to_lowercase(), close) <= 1 + name.len() / 8;
        if let Some(close) = nearest(name, &meant).filter(is_slip).filter(|_| !meant.contains(&name)) {
            let help = format!("did you mean `{close}`? If not, list it in the game's `layers`");
            report.add(data.problem(Fault::new(format!("unknown layer `{name}`")).with_help(help)));
        }
        sprite::intern(&mut layers, name);
    }
    for (name, data) in named.of(Declare::Entity).filter(|(name, _)| layers.iter().any(|layer| layer == name)) {
        let fault = Fault::new(format!("`{name}` is already the name of a layer"));
        report
            .add(data.problem(fault.with_help("types and layers share their names; give the type another".to_owned())));
    }
    layers
}

/// The named sprites, then those written inside a type. Gives each type's own.
fn read_sprites(
    named: &Named,
    types: &[Fields],
    schema: &mut Schema,
    report: &Report,
) -> (Vec<Sprite>, Vec<PoseSprites>) {
    let mut declared: Vec<&Data> = named.of(Declare::Sprite).map(|(_, data)| data).collect();
    let shared = named.names(Declare::Sprite);
    schema.sprites = shared.clone();
    let mut own = Vec::new();
    for ((name, _), fields) in named.of(Declare::Entity).zip(types) {
        let usual = fields.read("sprite", |data| match data.value {
            Value::Table(_) => {
                schema.sprites.push(format!("{name}:sprite"));
                declared.push(data);
                Ok(declared.len() - 1)
            }
            Value::Text(ref file) if file.contains('.') && !shared.iter().any(|name| **name == **file) => {
                let help = format!("for a file, write sprite = {{ image = {file:?} }}");
                Err(data.problem(Fault::new(format!("unknown sprite `{file}`")).with_help(help)))
            }
            _ => data.one_of("sprite", &shared),
        });
        let given =
            fields.read("sprites", Data::entries).unwrap_or_default().into_iter().filter(|(_, data)| !data.is_false());
        let by_pose = given.filter_map(|(pose, data)| {
            Some((sprite::intern(&mut schema.poses, pose), report.ok(data.one_of("sprite", &shared))?))
        });
        own.push(PoseSprites { usual, by_pose: by_pose.collect() });
    }
    let mut pixels = 0;
    let read = |data: &Data| {
        if pixels > limits::SPRITE_PIXELS {
            return Sprite::blank();
        }
        let sprite = sprite::read(data, &mut schema.poses, report);
        pixels += sprite.frames.len() * sprite.frames[0].pixels.len();
        if pixels > limits::SPRITE_PIXELS {
            report.add(data.error(format!("the sprites add up to more than {} pixels", limits::SPRITE_PIXELS)));
        }
        sprite
    };
    (declared.into_iter().map(read).collect(), own)
}

fn assemble(named: &Named, collides: &[&[Data]], report: &Report) -> Content {
    let game_data = &named.all[named.index["game"]].2;
    let game_fields = report.fields(game_data, &game::FIELDS);
    let known = kind::field_names();
    let types: Vec<Fields> = named.of(Declare::Entity).map(|(_, data)| report.fields(data, &known)).collect();
    let layers = find_layers(named, &game_fields, collides, report);
    let mut schema = Schema {
        selectors: [named.names(Declare::Entity), layers.clone()].concat(),
        poses: vec!["default".to_owned()],
        sounds: named.names(Declare::Sound),
        spawners: named.names(Declare::Spawner),
        ..Schema::default()
    };
    let (sprites, mut own_sprites) = read_sprites(named, &types, &mut schema, report);

    let (mut kinds, mut unchecked) = (Vec::new(), Unchecked::new());
    let mut timeline = |owner, fields: &Fields, schema: &Schema| {
        let mut compiler = Compiler { owner, schema, kind_count: types.len(), report, unchecked: &mut unchecked };
        let compiled = fields.read("timeline", |data| compiler.compile(data));
        let layout = compiled.as_ref().map_or((0, 0), |timeline| (timeline.slots, timeline.structure));
        (compiled, layout)
    };
    for (index, ((name, data), fields)) in named.of(Declare::Entity).zip(&types).enumerate() {
        let layer = fields.get("layer").and_then(|data| data.one_of("layer", &layers).ok());
        let own = std::mem::take(&mut own_sprites[index]);
        let (mut kind, mut layout) = kind::read(name, (data, fields), (layer, own, &sprites), &mut schema, report);
        (kind.timeline, layout.timeline) = timeline(Some(index), fields, &schema);
        schema.kinds.push(Arc::new(layout));
        kinds.push(kind);
    }
    let title = report.sources.pack_name(report.sources.game_pack());
    let mut game = game::read(title, (game_data, &game_fields), &mut schema, report);
    (game.timeline, schema.game.timeline) = timeline(None, &game_fields, &schema);
    for (kind, name, data, also) in &unchecked {
        report.ok(check_field(&schema, *kind, name, data, also));
    }

    let mut spawners: Vec<_> =
        named.of(Declare::Spawner).map(|(name, data)| spawner::read(name, data, &layers, report)).collect();
    for (kind, fields) in kinds.iter().enumerate().zip(&types) {
        fields.read("spawn", |data| spawner::join(&mut spawners, kind, data, &schema, report));
    }
    let members = |layer| (0..kinds.len()).filter(|&kind| kinds[kind].layer == Some(layer)).collect();
    Content {
        selectors: (0..kinds.len()).map(|kind| vec![kind]).chain((0..layers.len()).map(members)).collect(),
        pairs: pairs::read(collides, &kinds, &schema, report),
        sounds: named.of(Declare::Sound).map(|(_, data)| sound::read(data, report)).collect(),
        schema: Arc::new(schema),
        game,
        kinds,
        sprites,
        spawners,
        warnings: Vec::new(),
    }
}
