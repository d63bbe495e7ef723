// The air shakes while the Gloam roars. `strength` is in pixels.
vec4 effect(vec2 at) {
    return pixel(at + vec2(sin(at.y * 0.25 + time * 20.0) * strength, 0.0));
}
