//! Runs the scene that a JSON file describes, and prints what every peer prints: a name, milliseconds and a count.

mod parry;
mod rapier;

use serde_json::Value as Json;

/// What one run of a scene measured.
struct Run {
    /// For one tick.
    ms: f64,
    count: u64,
}

fn main() {
    let path = std::env::args().nth(1).expect("name the file of a scene");
    let scene: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let ticks = scene["ticks"].as_u64().unwrap() as u32;
    let entities = scene["entities"].as_array().unwrap();
    let name = scene["peer"].as_str().unwrap();
    let run = match name {
        "parry" => parry::Scene::of(entities, scene["size"].as_f64().unwrap()).run(ticks),
        "rapier" => {
            let rows: Vec<String> = serde_json::from_value(scene["rows"].clone()).unwrap();
            rapier::Scene::new(&rows, entities).run(ticks)
        }
        _ => panic!("there is no peer `{name}`"),
    };
    println!("{name} {} {}", run.ms, run.count);
}
