//! A play area is where play takes place: a map, the bounds of the world and the camera. The game has one, and so has
//! each `scene`.

use super::map::Maps;
use super::problems::Fields;
use super::{Declare, Menu, Schema, Timeline, effect, menu};
use crate::collision::{Aabb, Vec2};
use crate::limits::{self, MAGNITUDE};
use crate::values::{Checked, Color, Data, Hooks, Place, parse_color};

#[rustfmt::skip]
pub const FIELDS: [&str; 16] = [
    "map", "bounds", "camera", "background", "on_enter", "on_leave", "on_tick", "on_tick_end", "on_draw",
    "timeline", "menu", "spawners",
    "cameras", "ambient", "sort", "effects",
];
pub const CAMERA_FIELDS: [&str; 5] = ["follow", "ease", "deadzone", "zoom", "viewport"];

const USUAL_BACKGROUND: Color = [32, 32, 48, 255];
pub const DAYLIGHT: Color = [255; 4];

#[derive(Clone, Copy)]
pub struct CameraDef {
    /// A type or layer, by its place among the selectors.
    pub follow: Option<usize>,
    pub ease: f64,
    /// The size of the box in the middle of the view within which the camera lets its target move.
    pub deadzone: Vec2,
    pub zoom: f64,
    /// Its part of the screen, unless that is all of it.
    pub viewport: Option<Aabb>,
}

pub struct PlayArea {
    pub map: Option<usize>,
    pub bounds: Aabb,
    /// One at least.
    pub cameras: Vec<CameraDef>,
    pub background: Color,
    /// With white, lights make no difference.
    pub ambient: Color,
    pub sorts_by_y: bool,
}

pub struct Scene {
    pub play_area: PlayArea,
    /// Its own `background`, which is laid over what lies under it when it is pushed.
    pub veil: Option<Color>,
    pub has_own_map: bool,
    pub timeline: Option<Timeline>,
    pub menu: Option<Menu>,
    /// In place of those of what lies under it, if it says.
    pub effects: Option<Vec<usize>>,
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
#[derive(Clone, Default)]
pub struct GivenPlayArea {
    map: Option<usize>,
    bounds: Option<Vec2>,
    cameras: Vec<CameraDef>,
    background: Option<Color>,
    ambient: Option<Color>,
    sorts_by_y: Option<bool>,
}

impl GivenPlayArea {
    /// A field that is left out stays as it is, and `false` clears it.
    pub fn changed_by(&self, fields: &Fields, schema: &Schema, maps: &Maps) -> Self {
        let names: Vec<&str> = maps.all.iter().map(|map| map.name.as_str()).collect();
        let size = |data: &Data| data.pair(|side| side.within(1.0, MAGNITUDE)).map(|[x, y]| Vec2::new(x, y));
        // A map of its own brings its own bounds.
        let bounds = self.bounds.filter(|_| fields.get("map").is_none());
        Self {
            map: changed(self.map, fields, "map", |data| schema.scopes.read(Declare::Tilemap, &names, data)),
            bounds: changed(bounds, fields, "bounds", size),
            cameras: self.changed_cameras(fields, schema),
            background: changed(self.background, fields, "background", |data| data.read(parse_color)),
            ambient: changed(self.ambient, fields, "ambient", |data| data.read(parse_color)),
            sorts_by_y: changed(self.sorts_by_y, fields, "sort", |data| data.one_of("order", &["y"]).map(|_| true)),
        }
    }

    fn changed_cameras(&self, fields: &Fields, schema: &Schema) -> Vec<CameraDef> {
        let read = |old: CameraDef, data: &Data| old.changed_by(&fields.problems.fields(data, &CAMERA_FIELDS), schema);
        let read_all = |data: &Data| match data.list()? {
            all if (1..=limits::CAMERAS).contains(&all.len()) => {
                Ok(all.iter().map(|it| read(CameraDef::USUAL, it)).collect())
            }
            _ => Err(data.expected(&format!("a list of 1 to {} cameras", limits::CAMERAS))),
        };
        fields.read("cameras", read_all).unwrap_or_else(|| {
            match fields.raw("camera").or(fields.raw("cameras").filter(|data| data.is_false())) {
                None => self.cameras.clone(),
                Some(data) if data.is_false() => Vec::new(),
                Some(data) => match self.cameras[..] {
                    [only] => vec![read(only, data)],
                    _ => vec![read(CameraDef::USUAL, data)],
                },
            }
        })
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
            cameras: if self.cameras.is_empty() { vec![CameraDef::USUAL] } else { self.cameras },
            background: [red, green, blue, 255],
            ambient: self.ambient.unwrap_or(DAYLIGHT),
            sorts_by_y: self.sorts_by_y.is_some(),
        }
    }
}

fn changed<T>(old: Option<T>, fields: &Fields, name: &str, read: impl FnOnce(&Data) -> Checked<T>) -> Option<T> {
    if fields.raw(name).is_some() { fields.read(name, read) } else { old }
}

fn read_viewport(data: &Data) -> Checked<Aabb> {
    let Ok([x, y, width, height]) = data.list() else { return Err(data.expected("a list of x, y, width and height")) };
    let pixels = |data: &Data, least: f64| data.within(least, limits::SCREEN_SIDE as f64).map(f64::floor);
    Ok(Aabb::new(pixels(x, 0.0)?, pixels(y, 0.0)?, pixels(width, 1.0)?, pixels(height, 1.0)?))
}

impl CameraDef {
    const USUAL: Self = Self { follow: None, ease: 1.0, deadzone: Vec2::ZERO, zoom: 1.0, viewport: None };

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
            viewport: changed(self.viewport, fields, "viewport", read_viewport),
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
            effects: effect::read_names(fields, schema),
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
