//! A play area is where play takes place: a map, the bounds of the world and the camera. The game has one, and so has
//! each `scene`.

use super::map::Maps;
use super::problems::Fields;
use super::{Declare, Menu, Schema, Timeline, menu};
use crate::collision::{Aabb, Vec2};
use crate::limits::{self, MAGNITUDE};
use crate::values::{Checked, Color, Data, Hooks, Place, parse_color};

#[rustfmt::skip]
pub const FIELDS: [&str; 12] = [
    "map", "bounds", "camera", "background", "on_enter", "on_leave", "on_tick", "on_tick_end", "on_draw",
    "timeline", "menu", "spawners",
];
pub const CAMERA_FIELDS: [&str; 4] = ["follow", "ease", "deadzone", "zoom"];

const USUAL_BACKGROUND: Color = [32, 32, 48, 255];

#[derive(Clone, Copy)]
pub struct CameraDef {
    /// A type or layer, by its place among the selectors.
    pub follow: Option<usize>,
    pub ease: f64,
    /// The size of the box in the middle of the view within which the camera lets its target move.
    pub deadzone: Vec2,
    pub zoom: f64,
}

pub struct PlayArea {
    pub map: Option<usize>,
    pub bounds: Aabb,
    pub camera: CameraDef,
    pub background: Color,
}

pub struct Scene {
    pub play_area: PlayArea,
    /// Its own `background`, which is laid over what lies under it when it is pushed.
    pub veil: Option<Color>,
    pub has_own_map: bool,
    pub timeline: Option<Timeline>,
    pub menu: Option<Menu>,
    /// Those that run in it, if it says.
    pub spawners: Option<Vec<usize>>,
    pub on_enter: Hooks,
    pub on_leave: Hooks,
    pub on_tick: Hooks,
    pub on_tick_end: Hooks,
    pub on_draw: Hooks,
    pub place: Place,
}

/// What a declaration says of its play area, together with what it takes from the game.
#[derive(Clone, Copy)]
pub struct GivenPlayArea {
    map: Option<usize>,
    bounds: Option<Vec2>,
    camera: CameraDef,
    background: Option<Color>,
}

impl GivenPlayArea {
    pub const NOTHING: Self = Self {
        map: None,
        bounds: None,
        camera: CameraDef { follow: None, ease: 1.0, deadzone: Vec2::ZERO, zoom: 1.0 },
        background: None,
    };

    /// A field that is left out stays as it is, and `false` clears it.
    pub fn changed_by(self, fields: &Fields, schema: &Schema, maps: &Maps) -> Self {
        let names: Vec<&str> = maps.all.iter().map(|map| map.name.as_str()).collect();
        let size = |data: &Data| data.pair(|side| side.within(1.0, MAGNITUDE)).map(|[x, y]| Vec2::new(x, y));
        let camera = match fields.raw("camera") {
            None => self.camera,
            Some(data) if data.is_false() => Self::NOTHING.camera,
            Some(data) => self.camera.changed_by(&fields.problems.fields(data, &CAMERA_FIELDS), schema),
        };
        // A map of its own brings its own bounds.
        let bounds = self.bounds.filter(|_| fields.get("map").is_none());
        Self {
            map: changed(self.map, fields, "map", |data| schema.scopes.read(Declare::Tilemap, &names, data)),
            bounds: changed(bounds, fields, "bounds", size),
            camera,
            background: changed(self.background, fields, "background", |data| data.read(parse_color)),
        }
    }

    /// `screen` is the game's size.
    pub fn complete(self, screen: Vec2, maps: &Maps) -> PlayArea {
        let map = self.map.map(|map| &maps.all[map]);
        let from_the_origin = |size| Aabb { min: Vec2::ZERO, max: size };
        let bounds = self.bounds.map(from_the_origin).or(map.map(|map| map.bounds));
        let background = self.background.or(map.and_then(|map| map.background));
        let [red, green, blue, _] = background.unwrap_or(USUAL_BACKGROUND);
        PlayArea {
            map: self.map,
            bounds: bounds.unwrap_or(from_the_origin(screen)),
            camera: self.camera,
            background: [red, green, blue, 255],
        }
    }
}

fn changed<T>(old: Option<T>, fields: &Fields, name: &str, read: impl FnOnce(&Data) -> Checked<T>) -> Option<T> {
    if fields.raw(name).is_some() { fields.read(name, read) } else { old }
}

impl CameraDef {
    fn changed_by(self, fields: &Fields, schema: &Schema) -> Self {
        let size = |data: &Data| data.pair(|side| side.within(0.0, MAGNITUDE)).map(|[x, y]| Vec2::new(x, y));
        let [least_zoom, most_zoom] = limits::ZOOM;
        Self {
            follow: changed(self.follow, fields, "follow", |data| {
                schema.scopes.read_among("type or layer", &schema.selectors, data)
            }),
            ease: fields.read("ease", |data| data.within(0.0, 1.0)).unwrap_or(self.ease),
            deadzone: changed(Some(self.deadzone), fields, "deadzone", size).unwrap_or_default(),
            zoom: fields.read("zoom", |data| data.within(least_zoom, most_zoom)).unwrap_or(self.zoom),
        }
    }
}

impl Scene {
    /// Reads all but the timeline.
    pub fn new(fields: &Fields, play_area: PlayArea, schema: &Schema) -> Self {
        let spawners = |data: &Data| match data.is_false() {
            true => Ok(Vec::new()),
            false => data.items()?.iter().map(|name| schema.read(Declare::Spawner, name)).collect(),
        };
        Self {
            play_area,
            veil: fields.get("background").and_then(|data| data.read(parse_color).ok()),
            has_own_map: fields.get("map").is_some(),
            timeline: None,
            menu: fields.read("menu", |data| menu::read(data, schema, fields.problems)),
            spawners: fields.raw("spawners").and_then(|data| fields.problems.ok(spawners(data))),
            on_enter: fields.hooks("on_enter"),
            on_leave: fields.hooks("on_leave"),
            on_tick: fields.hooks("on_tick"),
            on_tick_end: fields.hooks("on_tick_end"),
            on_draw: fields.hooks("on_draw"),
            place: fields.whole.place.clone(),
        }
    }
}
