//! `world:path` and `motion.seek`, against a plain search.

use crate::for_all;
use crate::player::from_text;
use moonbox::Game;
use proptest::prelude::*;
use serde_json::Value as Json;
use std::collections::BTreeMap;

const COLUMNS: usize = 12;
const ROWS: usize = 9;
const TILE: f64 = 16.0;
const SLACK: f64 = 1e-3;

type Point = [f64; 2];

fn distance([ax, ay]: Point, [bx, by]: Point) -> f64 {
    (ax - bx).hypot(ay - by)
}

#[derive(Debug)]
struct Maze {
    /// By row, within a wall all round. Some are entities.
    cells: Vec<char>,
}

fn mazes() -> impl Strategy<Value = Maze> {
    let cell = prop_oneof![16 => Just('.'), 4 => Just('#'), 1 => Just('c')];
    prop::collection::vec(cell, COLUMNS * ROWS).prop_map(|mut cells| {
        for (index, cell) in cells.iter_mut().enumerate() {
            if [0, COLUMNS - 1].contains(&(index % COLUMNS)) || [0, ROWS - 1].contains(&(index / COLUMNS)) {
                *cell = '#';
            }
        }
        Maze { cells }
    })
}

fn middle(cell: usize) -> Point {
    [cell % COLUMNS, cell / COLUMNS].map(|place| (place as f64 + 0.5) * TILE)
}

impl Maze {
    fn declared(&self) -> String {
        let rows: Vec<String> = self.cells.chunks(COLUMNS).map(String::from_iter).collect();
        format!(
            "tilemap 'm' {{ rows = [[{}]], legend = {{ ['#'] = {{ solid = true }}, c = 'crate' }} }}
             entity 'crate' {{ layer = 'solid', hitboxes = {{ box(0, 0, 16, 16) }} }}",
            rows.join("\n")
        )
    }

    fn room_at(&self, [x, y]: Point) -> f64 {
        let near = |place: f64, count: usize| {
            ((place / TILE) as usize).saturating_sub(1)..count.min((place / TILE) as usize + 2)
        };
        let cells = near(y, ROWS).flat_map(|row| near(x, COLUMNS).map(move |column| row * COLUMNS + column));
        let gap = |cell: usize| {
            let [across, down] = [x - middle(cell)[0], y - middle(cell)[1]].map(|it| it.abs() - TILE / 2.0);
            across.max(0.0).hypot(down.max(0.0)) + across.max(down).min(0.0)
        };
        cells.filter(|&cell| self.cells[cell] != '.').map(gap).fold(TILE, f64::min)
    }

    fn room_along(&self, from: Point, to: Point) -> f64 {
        let steps = (2.0 * distance(from, to)).ceil().max(1.0) as u32 * 2;
        let at =
            |step: u32| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / f64::from(steps));
        (0..=steps).map(|step| self.room_at(at(step))).fold(TILE, f64::min)
    }

    /// Dijkstra's search in eight directions, half a tile at a time: how far each point is from one.
    fn plain_search(&self, from: Point, radius: f64) -> impl Fn(Point) -> Option<f64> + use<> {
        let key = |point: Point| point.map(|place| place as i32);
        let mut done = BTreeMap::new();
        let mut open = vec![(0.0, from)];
        while let Some(best) = (0..open.len()).min_by(|&a, &b| f64::total_cmp(&open[a].0, &open[b].0)) {
            let (cost, at) = open.swap_remove(best);
            if done.contains_key(&key(at)) {
                continue;
            }
            done.insert(key(at), cost);
            for step in 0..9 {
                let next = [at[0] + f64::from(step % 3 - 1) * 8.0, at[1] + f64::from(step / 3 - 1) * 8.0];
                if !done.contains_key(&key(next)) && self.room_along(at, next) >= radius.max(SLACK) {
                    open.push((cost + distance(at, next), next));
                }
            }
        }
        move |to| done.get(&key(to)).copied()
    }

    fn places_for(&self, radius: f64) -> Vec<Point> {
        (0..self.cells.len()).map(middle).filter(|&point| self.room_at(point) >= radius.max(SLACK)).collect()
    }
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{{ x = {x}, y = {y} }}, ")).collect()
}

fn point_of(json: &Json) -> Point {
    ["x", "y"].map(|name| json[name].as_f64().unwrap())
}

fn report(game: &Game) -> Json {
    serde_json::from_str(&game.report(true).unwrap()).unwrap()
}

#[test]
fn a_path_is_as_short_as_a_plain_search_finds_and_can_be_walked() {
    let bent = std::cell::Cell::new(0);
    for_all(60, (mazes(), prop::sample::select(vec![0.0, 3.0, 7.5, 8.0, 11.0])), |(maze, radius)| {
        let places = maze.places_for(radius);
        let Some(&from) = places.get(places.len() / 2) else { return };
        let script = format!(
            "{} game {{ map = 'm', state = {{ paths = {{}} }}, on_start = function(world)
               for i, to in ipairs {{ {} }} do
                 world.paths[i] = world:path({}, {}, to.x, to.y, {{ radius = {radius} }}) or false
               end
             end }}",
            maze.declared(),
            listed(&places),
            from[0],
            from[1]
        );
        let found = report(&Game::load(&from_text(&script), 1).unwrap());
        let shortest = maze.plain_search(from, radius);
        for (&to, path) in places.iter().zip(found["state"]["paths"].as_array().unwrap()) {
            let Some(corners) = path.as_array() else {
                assert_eq!(shortest(to), None, "no way to {to:?}");
                continue;
            };
            let corners: Vec<Point> = [from].into_iter().chain(corners.iter().map(point_of)).collect();
            assert_eq!(corners.last(), Some(&to));
            assert!(corners.windows(2).all(|leg| maze.room_along(leg[0], leg[1]) >= radius - SLACK), "{corners:?}");
            let length: f64 = corners.windows(2).map(|leg| distance(leg[0], leg[1])).sum();
            assert!(length <= shortest(to).map_or(distance(from, to), |plain| plain) + 0.05, "{corners:?}");
            bent.update(|count| count + usize::from(corners.len() > 2));
        }
    });
    assert!(bent.get() > 0);
}

#[test]
fn every_seeker_that_has_a_way_arrives_without_delay_and_the_others_stand_still() {
    let bodies = vec![
        ("circle(0, 0, 3)", 3.0),
        ("circle(0, 0, 8)", 8.0),
        ("box(-8, -8, 16, 16)", 8.0),
        ("box(-3, -7, 6, 14)", 7.0),
    ];
    for_all(30, (mazes(), prop::sample::select(bodies), 0.7..6.0f64), |(maze, (body, radius), speed)| {
        let places = maze.places_for(radius);
        let Some(&to) = places.get(places.len() / 2) else { return };
        let script = format!(
            "{} game {{ map = 'm', on_start = function(world)
               for _, at in ipairs {{ {} }} do world:spawn('wolf', at) end
               world:spawn('prey', {{ x = {}, y = {} }})
             end }}
             entity 'prey' {{ hitboxes = {{ point(0, 0) }} }}
             entity 'wolf' {{ hitboxes = {{ {body} }}, motion = {{ speed = {speed}, seek = {{ target = 'prey' }} }} }}
             collide('wolf', 'solid', {{ respond = 'slide', max_slope = 0 }})",
            maze.declared(),
            listed(&places),
            to[0],
            to[1]
        );
        let shortest = maze.plain_search(to, radius);
        let longest = places.iter().filter_map(|&place| shortest(place)).fold(0.0, f64::max);
        let mut game = Game::load(&from_text(&script), 1).unwrap();
        // A box cannot cut corners as a circle does, and each corner can cost a tick.
        for _ in 0..(1.45 * longest / speed + longest / 8.0) as u32 + 2 {
            game.step(0).unwrap();
        }
        let end = report(&game);
        let wolves = end["entities"].as_array().unwrap().iter().filter(|entity| entity["type"] == "wolf");
        for (&start, wolf) in places.iter().zip(wolves) {
            let expected = if shortest(start).is_some() { to } else { start };
            assert!(distance(point_of(wolf), expected) < SLACK, "from {start:?}, it is at {:?}", point_of(wolf));
        }
    });
}

#[test]
fn seekers_from_far_away_reach_one_who_is_at_the_end_of_a_winding_way() {
    for prey in ["x = 24, y = 24", "x = 520, y = 120", "x = 1000, y = 248"] {
        let script = format!(
            "local rows = {{ ('#'):rep(64) }}
             for row = 2, 16 do
               local wall = row % 4 == 1 and '.' .. ('#'):rep(61) or ('#'):rep(61) .. '.'
               rows[row] = '#' .. (row % 2 == 0 and ('.'):rep(62) or wall) .. '#'
             end
             rows[17] = rows[1]
             tilemap 'm' {{ rows = rows, legend = {{ ['#'] = {{ solid = true }} }} }}
             entity 'prey' {{ {prey}, hitboxes = {{ point(0, 0) }} }}
             entity 'wolf' {{ hitboxes = {{ circle(0, 0, 7) }}, motion = {{ speed = 6, seek = {{ target = 'prey' }} }} }}
             collide('wolf', 'solid', {{ respond = 'slide', max_slope = 0 }})
             game {{ map = 'm', on_start = function(world)
               world:spawn('prey')
               for i = 0, 23 do world:spawn('wolf', {{ x = 24 + i * 41, y = 24 + i % 8 * 32 }}) end
             end }}"
        );
        let mut game = Game::load(&from_text(&script), 1).unwrap();
        // The whole way is a little over 8,000 pixels long.
        (0..1450).for_each(|_| game.step(0).unwrap());
        let places: Vec<Point> = report(&game)["entities"].as_array().unwrap().iter().map(point_of).collect();
        assert!(places.iter().all(|&place| distance(place, places[0]) < SLACK), "{places:?}");
    }
}
