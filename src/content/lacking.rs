//! Help for the names of things that other engines have, and that Moonbox lacks or calls otherwise. Declaring such a
//! name in `state` would end the error, and do nothing that was wanted.

/// What to do in place of a field, method or global of this name.
pub fn in_place_of(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().trim_start_matches("get_").trim_start_matches("set_") {
        "zoom" | "viewport" | "shake" => "use the camera: world.camera.zoom = 2, or world.camera:shake(pixels, ticks)",
        "tile" | "tiles" | "tileset" => {
            "declare a `tilemap`, name it as the `map` of a scene, and ask world:tile(x, y)"
        }
        "scenes" => "declare each `scene`, and go to one with world:go(name)",
        "mouse" | "mouse_x" | "mouse_y" | "cursor" | "touch" => {
            "add `pointer = true` to the game, and ask world:pointer(); its buttons are keys, such as \"mouse_left\""
        }
        "joystick" | "gamepad" | "keyboard" | "input" => {
            "name keys and pad buttons in the game's `actions` and `axes`, and ask world:held and world:axis"
        }
        "dt" | "delta" | "delta_time" | "fps" => "every tick is 1/60 of a second, and world.tick counts them",
        "saved" | "save" | "storage" => {
            "declare what outlasts a run in the game, as saved = { level = 1 }, and write world.saved.level"
        }
        "rotation" | "rotate" => "use `angle`, in degrees",
        "position" | "pos" => "use `x` and `y`",
        "velocity" | "vel" => "use `vx` and `vy`",
        "opacity" => "use `alpha`, from 0 to 1",
        "tint" => "set `color`, which tints the sprite",
        "animation" | "animate" => "set `pose`, which plays the sprite's animation of that name",
        "image" | "texture" => "a picture is a sprite, as in sprite = { image = \"hero.png\" }",
        "collider" | "hitbox" | "shape" => "use `hitboxes`, as in hitboxes = { box(0, 0, 8, 8) }",
        "solid" | "physics" | "rigidbody" | "move_and_slide" => {
            "nothing is solid by itself: write collide(\"hero\", \"solid\", { respond = \"slide\" })"
        }
        "is_on_floor" => "a body that slides has `on_floor`",
        "emitter" => "declare `particles`, and call world:burst(name, x, y)",
        "shader" => "declare an `effect`, and name it in the `effects` of the game or a scene",
        "glow" => "use blend = \"add\", or a `light`",
        "destroy" | "kill" | "delete" | "die" => "use self:remove()",
        "quit" | "exit" => "world:win() and world:game_over() end a run, and world:quit() leaves the game",
        "update" | "on_update" => "the callback for each tick is `on_tick`",
        "on_collide" | "on_collision" => "use `on_hit`, and name the pair in `collide`",
        _ => return None,
    })
}
