#version 100
// One light, by the formulas of render/lights.rs and render/shadows.rs. `picture` has the depths.
precision highp float;
uniform sampler2D picture;
uniform vec2 picture_size;
varying highp vec2 texel;
varying lowp vec4 tint;
varying highp vec2 share;
varying highp float zoom;

float place_on_square(vec2 way) {
    if (abs(way.x) < abs(way.y)) return (way.y > 0.0 ? 3.0 : 7.0) - way.x / way.y;
    if (way.x == 0.0) return 1.0;
    return (way.x > 0.0 ? 1.0 : 5.0) + way.y / way.x;
}

float is_open(float direction, float reach) {
    vec2 at = vec2(mod(direction + 0.5, picture_size.x), floor(texel.y + 0.5) + 0.5);
    vec2 bytes = texture2D(picture, at / picture_size).rg;
    float depth = (bytes.x * 256.0 + bytes.y) / 257.0 * zoom;
    return clamp(depth - reach + 0.5, 0.0, 1.0);
}

void main() {
    // For a region of no width, `zoom` is the quad's width.
    vec2 way = share * 2.0 - 1.0;
    float reach = max(abs(way.x), abs(way.y)) * zoom / 2.0;
    float place = place_on_square(way) * picture_size.x / 8.0 - 0.5;
    float first = floor(place);
    float outer = mix(is_open(first - 1.0, reach), is_open(first + 2.0, reach), place - first);
    float openness = (outer + is_open(first, reach) + is_open(first + 1.0, reach)) / 3.0;
    float falloff = max(1.0 - dot(way, way), 0.0);
    gl_FragColor = vec4(tint.rgb * tint.a * falloff * falloff * openness, 0.0);
}
