//! From the declarations that the scripts made to [`Content`], part by part.

mod kinds;
mod sprites;
mod steps;

use super::declarations::Named;
use super::layers::{self, LayerUses};
use super::map::{MapDrafts, MapOutline, Maps};
use super::problems::{Fields, Problems};
use super::release::read_icon;
use super::scene::{self, GivenPlayArea};
use super::spawner::{self, Joiner};
use super::{
    ContactSearches, Content, Declaration, Declare, GameDef, Kind, Pair, Role, Scene, Schema, Spawner, effect, font,
    formation, game, goal, pairs, particles, remember, samples, sound,
};
use crate::fault::{Fault, FaultKind, Faults};
use crate::pack::Sources;
use crate::values::Data;
use kinds::{DeclaredType, KindReader, declared_types, name_of_tiles};
use sprites::{find_sprites, named_sprite, read_sprites};
use std::sync::Arc;
use steps::{add_members, add_timelines};

/// Reports everything that is wrong, not only the first thing.
pub fn build(declarations: &[Declaration], sources: &Arc<Sources>) -> Result<Content, Faults> {
    let problems = Problems::new(sources);
    let named = Named::resolve(declarations, &problems);
    let Some(game) = named.of(Declare::Game).next() else {
        let label = sources.game_label();
        let fault = Fault::new("no file of this pack calls `game { ... }`").of_kind(FaultKind::Declaration);
        let help = format!("if it is a mod, name a game first: moonbox play GAME --mod {label}");
        return Err(Faults([vec![fault.in_file(label).with_help(help)], sources.warnings()].concat()));
    };
    let collides: Vec<&Declaration> =
        declarations.iter().filter(|declaration| declaration.what == Declare::Collide).collect();
    let mut content = assemble(&named, game, &collides, sources, &problems);
    let (warnings, errors): (Vec<_>, Vec<_>) = problems.finish().into_iter().partition(Fault::is_warning);
    if !errors.is_empty() {
        // A file that was left out may be the cause.
        return Err(Faults([errors, sources.warnings()].concat()));
    }
    content.warnings = [sources.warnings(), warnings].concat();
    Ok(content)
}

fn assemble(
    named: &Named,
    game: &Declaration,
    collides: &[&Declaration],
    sources: &Arc<Sources>,
    problems: &Problems,
) -> Content {
    let game_fields = problems.fields(&game.table, &game::FIELDS);
    let types = declared_types(named, problems);
    let drafts = MapDrafts::read(named.of(Declare::Tilemap), problems);
    let layers = find_layers(named, &game_fields, collides, &drafts);
    let roles = layers::read_roles(&game_fields, &layers);
    let tile_layers = drafts.tile_layers(&layers);
    let mut schema = schema_of_names(named, &layers, &tile_layers);
    schema.sources = Some(sources.clone());

    let (mut sprite_tables, own_sprites) = find_sprites(named, &types, &mut schema);
    for (name, data) in drafts.sprite_uses().into_iter().filter(|(_, data)| data.as_table().is_some()) {
        schema.sprites.push(name);
        sprite_tables.push(data);
    }
    let sprites = read_sprites(&sprite_tables, &mut schema, problems);

    let mut reader = KindReader { layers: &layers, roles: &roles, schema: &mut schema, kinds: Vec::new() };
    for (declared, own_sprites) in types.iter().zip(own_sprites) {
        reader.add_declared(declared, own_sprites, &sprites);
    }
    let first_map = named.of(Declare::Tilemap).next().unwrap_or(game);
    let tile_kinds = reader.add_tiles(&tile_layers, &first_map.table, problems);
    let mut kinds = reader.kinds;

    let shared_sprites = named.names(Declare::Sprite);
    let sprite_of = |data: &Data| match sprite_tables.iter().position(|&table| std::ptr::eq(table, data)) {
        Some(own) => Ok(own),
        None => named_sprite(data, &shared_sprites, &named.scopes),
    };
    let (maps, spawns) = drafts.finish(&tile_kinds, &schema, &layers, &sprites, &sprite_of);
    schema.maps = maps.all.iter().map(MapOutline::of).collect();

    let scene_fields: Vec<Fields> =
        named.of(Declare::Scene).map(|declared| problems.fields(&declared.table, &scene::FIELDS)).collect();
    let game_table = remember::with_memory(&game_fields, &kinds);
    let game_fields = problems.fields(&game_table, &game::FIELDS);
    let (mut game, scenes) = read_game_and_scenes(&game_fields, &scene_fields, &maps, &mut schema);
    game.icon = game_fields.read("icon", |data| read_icon(data, &shared_sprites, &sprites, &named.scopes, problems));
    let pairs = pairs::read(collides, &mut kinds, &schema, problems);
    let responders = pairs::responders(&pairs, &kinds);
    for responder in &responders {
        kinds[responder.kind].responds = true;
    }

    let mut content = Content {
        spawners: read_spawners(named, &types, &kinds, &layers, &schema, problems),
        selectors: selectors(&kinds, layers.len()),
        selectors_by_name: schema.selectors.iter().cloned().zip(0..).collect(),
        players: kinds_where(&kinds, |kind| kind.role == Role::Player && !kind.is_tile),
        pickups: kinds_where(&kinds, |kind| kind.role == Role::Pickup && !kind.is_tile),
        formations: kinds_where(&kinds, |kind| kind.formation.is_some()),
        contact_searches: ContactSearches::new(&pairs, kinds.len()),
        pairs_with_tiles: pairs_where(&pairs, |pair| pair.is_plain() && pair.has_tiles(&kinds)),
        tagged_pairs: pairs_where(&pairs, |pair| pair.tags.is_some()),
        pushing_pairs: pairs_where(&pairs, Pair::pushes),
        pairs,
        responders,
        maps,
        scenes,
        goals: named.of(Declare::Goal).filter_map(|declared| goal::read(declared, &schema, problems)).collect(),
        sounds: sound::read_all(named.of(Declare::Sound).map(|declared| &declared.table), problems),
        particles: named.of(Declare::Particles).map(|them| particles::read(&them.table, &schema, problems)).collect(),
        fonts: named.of(Declare::Font).filter_map(|it| problems.ok(font::read(&it.table, problems))).collect(),
        effects: named.of(Declare::Effect).filter_map(|it| problems.ok(effect::read(it, problems))).collect(),
        reads_animations: sources
            .scripts
            .iter()
            .any(|it| [".frame", "animation_done"].iter().any(|word| it.text.contains(word))),
        samples: samples::list(&game, &schema, problems.sources),
        schema: Arc::new(schema),
        game,
        kinds,
        sprites,
        warnings: Vec::new(),
        conflicts: named.conflicts.clone(),
    };
    add_timelines(&mut content, &game_fields, &scene_fields, &types);
    add_members(&mut content, &types);
    spawns.check(&mut content, problems);
    content
}

/// The names come first, since any declaration may use any of them.
fn schema_of_names(named: &Named, layers: &[String], tile_layers: &[Option<usize>]) -> Schema {
    let tile_names = tile_layers.iter().map(|&layer| name_of_tiles(layer, layers)).collect();
    Schema {
        scopes: named.scopes.clone(),
        selectors: [named.names(Declare::Entity), tile_names, layers.to_vec()].concat(),
        poses: vec!["default".to_owned()],
        sounds: named.names(Declare::Sound),
        spawners: named.names(Declare::Spawner),
        scenes: named.names(Declare::Scene),
        particles: named.names(Declare::Particles),
        effects: named.names(Declare::Effect),
        fonts: [named.names(Declare::Font), font::BUILT_IN.map(str::to_owned).to_vec()].concat(),
        tile_kinds: tile_layers.len(),
        ..Schema::default()
    }
}

fn read_game_and_scenes(fields: &Fields, scenes: &[Fields], maps: &Maps, schema: &mut Schema) -> (GameDef, Vec<Scene>) {
    let menus: Vec<&Data> = scenes.iter().filter_map(|scene| scene.get("menu")).collect();
    let play_area = GivenPlayArea::default().changed_by(fields, schema, maps);
    let game = game::read(fields, play_area.clone(), maps, &menus, schema);
    let read_scene =
        |scene| Scene::new(scene, play_area.changed_by(scene, schema, maps).complete(game.size, maps), schema);
    let scenes: Vec<Scene> = scenes.iter().map(read_scene).collect();
    let play_areas = [&game.play_area].into_iter().chain(scenes.iter().map(|scene| &scene.play_area));
    schema.zooms = play_areas.map(|area| area.cameras.iter().map(|camera| camera.zoom).collect()).collect();
    (game, scenes)
}

/// Each comes with the rules of the types that join it.
fn read_spawners(
    named: &Named,
    types: &[DeclaredType],
    kinds: &[Kind],
    layers: &[String],
    schema: &Schema,
    problems: &Problems,
) -> Vec<Spawner> {
    let mut spawners: Vec<_> =
        named.of(Declare::Spawner).map(|declared| spawner::read(declared, layers, problems)).collect();
    for (index, declared) in types.iter().enumerate() {
        let first_member = declared.fields.get("members").and_then(formation::first_member);
        let first_members_layer = || kinds[schema.read(Declare::Entity, first_member?).ok()?].layer;
        let layer = declared.layer(layers).or_else(first_members_layer);
        let joiner = Joiner { kind: index, name: declared.name, layer };
        declared.fields.read("spawn", |rule| spawner::join(&mut spawners, &joiner, rule, schema, problems));
    }
    spawners
}

/// See [`Content::selectors`].
fn selectors(kinds: &[Kind], layer_count: usize) -> Vec<Vec<usize>> {
    let each_type = (0..kinds.len()).map(|kind| vec![kind]);
    let each_layer = (0..layer_count).map(|layer| kinds_where(kinds, |kind| kind.layer == Some(layer)));
    each_type.chain(each_layer).collect()
}

fn kinds_where(kinds: &[Kind], is_wanted: impl Fn(&Kind) -> bool) -> Vec<usize> {
    (0..kinds.len()).filter(|&index| is_wanted(&kinds[index])).collect()
}

fn pairs_where(pairs: &[Pair], is_wanted: impl Fn(&Pair) -> bool) -> Vec<usize> {
    (0..pairs.len()).filter(|&index| is_wanted(&pairs[index])).collect()
}

fn short_name(declared: &Declaration) -> &str {
    declared.name.rsplit(':').next().unwrap_or_default()
}

fn find_layers(named: &Named, game: &Fields, collides: &[&Declaration], maps: &MapDrafts) -> Vec<String> {
    let layers_of = |what| named.of(what).filter_map(|declared| declared.field("layer"));
    let sides = collides.iter().flat_map(|collide| &collide.sides);
    let uses = LayerUses {
        listed: game.read("layers", Data::list).unwrap_or_default(),
        joined: layers_of(Declare::Entity).chain(maps.layer_uses()).collect(),
        referred: layers_of(Declare::Spawner).chain(sides).collect(),
    };
    let types: Vec<_> = named.of(Declare::Entity).map(|declared| (short_name(declared), &declared.table)).collect();
    layers::find(&uses, &types, game.problems)
}
