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
        "mouse" | "mouse_x" | "mouse_y" | "pointer" | "cursor" | "touch" => {
            "scripts cannot see where the pointer is; its buttons are keys, as in actions = { fire = \"mouse_left\" }"
        }
        "axis" | "axes" | "joystick" | "gamepad" | "keyboard" | "input" => {
            "name keys and pad buttons in the game's `actions`, and ask world:held(action)"
        }
        "dt" | "delta" | "delta_time" | "fps" => "every tick is 1/60 of a second, and world.tick counts them",
        "saved" | "save" | "storage" => "only the high score outlasts a run: it is the best world.score",
        "scale" | "scale_x" | "scale_y" | "flip_y" => {
            "an entity can only be turned by `angle` and mirrored by `flip_x`; draw:sprite has the option `scale`"
        }
        "rotation" | "rotate" => "use `angle`, in degrees",
        "position" | "pos" => "use `x` and `y`",
        "velocity" | "vel" => "use `vx` and `vy`",
        "opacity" => "use `alpha`, from 0 to 1",
        "tint" | "flash" => "set `color`, which tints the sprite",
        "animation" | "animate" => "set `pose`, which plays the sprite's animation of that name",
        "image" | "texture" => "a picture is a sprite, as in sprite = { image = \"hero.png\" }",
        "collider" | "hitbox" | "shape" => "use `hitboxes`, as in hitboxes = { box(0, 0, 8, 8) }",
        "solid" | "physics" | "rigidbody" | "move_and_slide" => {
            "nothing is solid by itself: write collide(\"hero\", \"solid\", { respond = \"slide\" })"
        }
        "is_on_floor" => "a body that slides has `on_floor`",
        "tween" => "use the step move_to(x, y, ticks, ease) in a `timeline`",
        "particles" | "emitter" => "fire small entities that have a `lifetime` and no hitboxes",
        "shader" | "blend" => "there are no shaders or blend modes; there are `color`, `alpha` and draw:invert()",
        "font" => "there are two fonts, chosen by the option `font` of draw:text",
        "destroy" | "kill" | "delete" | "die" => "use self:remove()",
        "restart" | "quit" | "exit" | "win" => "world:game_over() ends a run, and the player begins the next",
        "update" | "on_update" => "the callback for each tick is `on_tick`",
        "on_collide" | "on_collision" => "use `on_hit`, and name the pair in `collide`",
        _ => return None,
    })
}
