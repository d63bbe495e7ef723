//! From the declarations that the scripts made to [`Content`], part by part.

use super::declarations::Named;
use super::hitboxes::PoseSprites;
use super::kind::{self, KindOutline};
use super::layers::{self, LayerUses};
use super::map::{MapDrafts, MapOutline, TileKinds};
use super::phases::phase_names;
use super::problems::{Fields, Problems};
use super::release::read_icon;
use super::scene::{self, GivenVenue};
use super::spawner::{self, Joiner};
use super::{
    ContactSearches, Content, Declaration, Declare, Kind, Pair, Role, Scene, Schema, Sprite, Timeline, font, formation,
    game, goal, pairs, particles, samples, sound, sprite, timeline,
};
use crate::fault::{Fault, FaultKind, Faults};
use crate::limits;
use crate::pack::Sources;
use crate::values::{Checked, Data, DataValue};
use std::sync::Arc;

/// Reports everything that is wrong, not only the first thing.
pub fn build(declarations: &[Declaration], sources: &Sources) -> Result<Content, Faults> {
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
    let mut content = assemble(&named, game, &collides, &problems);
    let (warnings, errors): (Vec<_>, Vec<_>) = problems.finish().into_iter().partition(Fault::is_warning);
    if !errors.is_empty() {
        // A file that was left out may be the cause.
        return Err(Faults([errors, sources.warnings()].concat()));
    }
    content.warnings = [sources.warnings(), warnings].concat();
    Ok(content)
}

/// A type's name with its table.
struct DeclaredType<'d> {
    name: &'d str,
    fields: Fields<'d>,
    is_formation: bool,
}

fn assemble(named: &Named, game: &Declaration, collides: &[&Declaration], problems: &Problems) -> Content {
    let game_fields = problems.fields(&game.table, &game::FIELDS);
    let known = kind::field_names();
    let types: Vec<DeclaredType> = named
        .of(Declare::Entity)
        .map(|declared| {
            let known = if declared.is_formation { &formation::FIELDS[..] } else { &known };
            let fields = problems.fields(&declared.table, known);
            DeclaredType { name: &declared.name, fields, is_formation: declared.is_formation }
        })
        .collect();
    let drafts = MapDrafts::read(named.of(Declare::Tilemap), problems);
    let layers = find_layers(named, &game_fields, collides, &drafts);
    let tile_layers = drafts.tile_layers(&layers);
    let tile_names: Vec<String> = tile_layers.iter().map(|layer| name_of_tiles(*layer, &layers)).collect();
    let roles = layers::read_roles(&game_fields, &layers);
    let mut schema = Schema {
        selectors: [named.names(Declare::Entity), tile_names.clone(), layers.clone()].concat(),
        poses: vec!["default".to_owned()],
        sounds: named.names(Declare::Sound),
        spawners: named.names(Declare::Spawner),
        scenes: named.names(Declare::Scene),
        particles: named.names(Declare::Particles),
        fonts: [named.names(Declare::Font), font::BUILT_IN.map(str::to_owned).to_vec()].concat(),
        tile_kinds: tile_layers.len(),
        ..Schema::default()
    };
    let (mut sprite_tables, own_sprites) = find_sprites(named, &types, &mut schema);
    for (name, data) in drafts.sprite_uses().into_iter().filter(|(_, data)| data.as_table().is_some()) {
        schema.sprites.push(name);
        sprite_tables.push(data);
    }
    let sprites = read_sprites(&sprite_tables, &mut schema, problems);

    let mut kinds = Vec::new();
    let layer_of =
        |declared: &DeclaredType| declared.fields.get("layer").and_then(|data| data.one_of("layer", &layers).ok());
    for (declared, own_sprites) in types.iter().zip(own_sprites) {
        let &DeclaredType { name, ref fields, is_formation } = declared;
        let layer = layer_of(declared).filter(|_| !is_formation);
        let role = layer.map_or(Role::None, |layer| roles[layer]);
        let outline = KindOutline { name, layer, role, sprites: own_sprites, is_formation };
        let (kind, layout) = kind::read(outline, fields, &sprites, &mut schema);
        schema.state_names.extend(layout.state.iter().map(|field| field.name.clone()));
        schema.kinds.push(Arc::new(layout));
        kinds.push(kind);
    }
    let mut tile_kinds =
        TileKinds { by_layer: Vec::new(), solid_layer: layers.iter().position(|name| name == "solid") };
    let first_map = named.of(Declare::Tilemap).next().unwrap_or(game);
    for (&layer, name) in tile_layers.iter().zip(&tile_names) {
        let role = layer.map_or(Role::None, |layer| roles[layer]);
        let (kind, layout) = kind::for_tiles(name, layer, role, &first_map.table.place);
        tile_kinds.by_layer.push((layer, kinds.len()));
        schema.kinds.push(Arc::new(layout));
        kinds.push(kind);
    }
    if kinds.len() > limits::TYPES {
        let message = format!("more than {} types, where each layer with tiles counts as one", limits::TYPES);
        problems.add(first_map.table.problem(Fault::past_limit(message)));
    }
    let shared_sprites = named.names(Declare::Sprite);
    let sprite_of = |data: &Data| match sprite_tables.iter().position(|&table| std::ptr::eq(table, data)) {
        Some(own) => Ok(own),
        None => named_sprite(data, &shared_sprites),
    };
    let (maps, spawns) = drafts.finish(&tile_kinds, schema.kind_names(), &layers, &sprites, &sprite_of);
    schema.maps = maps.all.iter().map(MapOutline::of).collect();

    let scene_fields: Vec<Fields> =
        named.of(Declare::Scene).map(|declared| problems.fields(&declared.table, &scene::FIELDS)).collect();
    let has_menus = scene_fields.iter().any(|fields| fields.get("menu").is_some());
    let venue = GivenVenue::NOTHING.changed_by(&game_fields, &schema, &maps);
    let mut game = game::read(&game_fields, venue, &maps, has_menus, &mut schema);
    game.icon = game_fields.read("icon", |data| read_icon(data, &shared_sprites, &sprites, problems));
    let read_scene =
        |fields| Scene::new(fields, venue.changed_by(fields, &schema, &maps).complete(game.size, &maps), &schema);
    let scenes: Vec<Scene> = scene_fields.iter().map(read_scene).collect();
    let venues = [&game.venue].into_iter().chain(scenes.iter().map(|scene| &scene.venue));
    schema.zooms = venues.map(|venue| venue.camera.zoom).collect();
    let pairs = pairs::read(collides, &kinds, &schema, problems);
    let responders = pairs::responders(&pairs, &kinds);
    for responder in &responders {
        kinds[responder.kind].responds = true;
    }

    let mut spawners: Vec<_> =
        named.of(Declare::Spawner).map(|declared| spawner::read(declared, &layers, problems)).collect();
    for (index, declared) in types.iter().enumerate() {
        let first_member = declared.fields.get("members").and_then(formation::first_member);
        let first_members_layer = || kinds.iter().find(|kind| Some(kind.name.as_str()) == first_member)?.layer;
        let joiner =
            Joiner { kind: index, name: declared.name, layer: layer_of(declared).or_else(first_members_layer) };
        declared.fields.read("spawn", |rule| spawner::join(&mut spawners, &joiner, rule, &schema, problems));
    }

    let each_type = (0..kinds.len()).map(|kind| vec![kind]);
    let each_layer = (0..layers.len()).map(|layer| kinds_where(&kinds, |kind| kind.layer == Some(layer)));
    let mut content = Content {
        selectors: each_type.chain(each_layer).collect(),
        selectors_by_name: schema.selectors.iter().cloned().zip(0..).collect(),
        players: kinds_where(&kinds, |kind| kind.role == Role::Player && !kind.is_tile),
        pickups: kinds_where(&kinds, |kind| kind.role == Role::Pickup && !kind.is_tile),
        formations: kinds_where(&kinds, |kind| kind.formation.is_some()),
        contact_searches: ContactSearches::new(&pairs, kinds.len()),
        pairs_with_tiles: pairs_where(&pairs, |pair| !pair.has_response() && pair.has_tiles(&kinds)),
        pushing_pairs: pairs_where(&pairs, Pair::pushes),
        pairs,
        responders,
        maps,
        scenes,
        goals: named.of(Declare::Goal).filter_map(|declared| goal::read(declared, &schema, problems)).collect(),
        sounds: sound::read_all(named.of(Declare::Sound).map(|declared| &declared.table), problems),
        particles: named.of(Declare::Particles).map(|them| particles::read(&them.table, &schema, problems)).collect(),
        fonts: named.of(Declare::Font).filter_map(|it| problems.ok(font::read(&it.table, problems))).collect(),
        samples: samples::list(&game, &schema, problems.sources),
        schema: Arc::new(schema),
        game,
        kinds,
        sprites,
        spawners,
        warnings: Vec::new(),
    };
    add_timelines(&mut content, &game_fields, &scene_fields, &types);
    add_members(&mut content, &types);
    spawns.check(&mut content, problems);
    content
}

/// No declared type can have a colon in its name.
fn name_of_tiles(layer: Option<usize>, layers: &[String]) -> String {
    format!("tile:{}", layer.map_or("", |layer| &layers[layer]))
}

fn named_sprite(data: &Data, shared: &[String]) -> Checked<usize> {
    match &data.value {
        DataValue::Text(file) if file.contains('.') && !shared.iter().any(|name| **name == **file) => {
            let help = format!("for a file, write sprite = {{ image = {file:?} }}");
            Err(data.problem(Fault::new(format!("unknown sprite `{file}`")).about(file).with_help(help)))
        }
        _ => data.one_of("sprite", shared),
    }
}

fn kinds_where(kinds: &[Kind], is_wanted: impl Fn(&Kind) -> bool) -> Vec<usize> {
    (0..kinds.len()).filter(|&index| is_wanted(&kinds[index])).collect()
}

fn pairs_where(pairs: &[Pair], is_wanted: impl Fn(&Pair) -> bool) -> Vec<usize> {
    (0..pairs.len()).filter(|&index| is_wanted(&pairs[index])).collect()
}

fn find_layers(named: &Named, game: &Fields, collides: &[&Declaration], maps: &MapDrafts) -> Vec<String> {
    let layers_of = |what| named.of(what).filter_map(|declared| declared.field("layer"));
    let sides = collides.iter().flat_map(|collide| &collide.sides);
    let uses = LayerUses {
        listed: game.read("layers", Data::list).unwrap_or_default(),
        joined: layers_of(Declare::Entity).chain(maps.layer_uses()).collect(),
        referred: layers_of(Declare::Spawner).chain(sides).collect(),
    };
    let types: Vec<_> = named.of(Declare::Entity).map(|declared| (declared.name.as_str(), &declared.table)).collect();
    layers::find(&uses, &types, game.problems)
}

/// Gives the table of every sprite, the named ones before those written inside a type, and which are each type's.
fn find_sprites<'d>(
    named: &'d Named,
    types: &[DeclaredType<'d>],
    schema: &mut Schema,
) -> (Vec<&'d Data>, Vec<PoseSprites>) {
    let mut tables: Vec<&Data> = named.of(Declare::Sprite).map(|declared| &declared.table).collect();
    let shared = named.names(Declare::Sprite);
    schema.sprites = shared.clone();
    let mut of_types = Vec::new();
    for DeclaredType { name, fields, .. } in types {
        let usual = fields.read("sprite", |data| match &data.value {
            DataValue::Table(_) => {
                schema.sprites.push(format!("{name}:sprite"));
                tables.push(data);
                Ok(tables.len() - 1)
            }
            _ => named_sprite(data, &shared),
        });
        let mut by_pose = Vec::new();
        for (pose, data) in fields.read("sprites", Data::entries).unwrap_or_default() {
            if data.is_false() {
                continue;
            }
            let pose = sprite::intern(&mut schema.poses, pose);
            if let Some(sprite) = fields.problems.ok(data.one_of("sprite", &shared)) {
                by_pose.push((pose, sprite));
            }
        }
        of_types.push(PoseSprites { usual, by_pose });
    }
    (tables, of_types)
}

fn read_sprites(tables: &[&Data], schema: &mut Schema, problems: &Problems) -> Vec<Sprite> {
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

/// Timelines come last, because their steps are checked against all the rest.
fn add_timelines(content: &mut Content, game: &Fields, scenes: &[Fields], types: &[DeclaredType]) {
    let compile = |owner, fields: &Fields| {
        fields.read("timeline", |data| timeline::compile(data, owner, content, fields.problems))
    };
    let of_game = compile(None, game);
    let of_scenes: Vec<_> = scenes.iter().map(|fields| compile(None, fields)).collect();
    for timeline in scenes.iter().filter_map(|fields| fields.get("timeline")) {
        if !phase_names(timeline).is_empty() {
            game.problems.add(timeline.error("a scene's timeline cannot have phases; make each a scene of its own"));
        }
    }
    let of_types: Vec<_> =
        types.iter().enumerate().map(|(kind, declared)| compile(Some(kind), &declared.fields)).collect();

    const UNSHARED: &str = "no world has been made from the schema yet";
    let shape =
        |timeline: &Option<Timeline>| timeline.as_ref().map(|timeline| timeline.shape.clone()).unwrap_or_default();
    let schema = Arc::get_mut(&mut content.schema).expect(UNSHARED);
    schema.game.timeline = shape(&of_game);
    content.game.timeline = of_game;
    for (scene, timeline) in content.scenes.iter_mut().zip(of_scenes) {
        schema.scene_timelines.push(shape(&timeline));
        scene.timeline = timeline;
    }
    for (kind, timeline) in of_types.into_iter().enumerate() {
        Arc::get_mut(&mut schema.kinds[kind]).expect(UNSHARED).timeline = shape(&timeline);
        content.kinds[kind].timeline = timeline;
    }
}

/// A formation's members are checked as steps are.
fn add_members(content: &mut Content, types: &[DeclaredType]) {
    for (kind, DeclaredType { name, fields, .. }) in
        types.iter().enumerate().filter(|(_, declared)| declared.is_formation)
    {
        let problems = fields.problems;
        let Some(members) = fields.get("members") else {
            problems.add(fields.whole.error(format!("the formation `{name}` needs `members`")));
            continue;
        };
        if let Some(formation) = problems.ok(formation::read(members, content, problems)) {
            content.kinds[kind].formation = Some(formation);
        }
    }
}
