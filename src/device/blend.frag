#version 100
// The blend modes of a map's layers, by the numbers and formulas of content/blend.rs.
precision highp float;
uniform sampler2D picture;
uniform sampler2D backdrop;
uniform vec2 picture_size;
varying highp vec2 texel;
varying lowp vec4 tint;
varying highp vec3 place_and_blend_mode;

vec3 screen(vec3 below, vec3 above) {
    return below + above - below * above;
}

vec3 hard_light(vec3 below, vec3 above) {
    return mix(below * 2.0 * above, screen(below, 2.0 * above - 1.0), step(0.5, above));
}

vec3 soft_light(vec3 below, vec3 above) {
    vec3 lifted = mix(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below, step(below, vec3(0.25)));
    vec3 darker = below - (1.0 - 2.0 * above) * below * (1.0 - below);
    return mix(darker, below + (2.0 * above - 1.0) * (lifted - below), step(0.5, above));
}

vec3 dodge(vec3 below, vec3 above) {
    return min(below / max(1.0 - above, 0.001), 1.0);
}

vec3 blend(vec3 below, vec3 above, int mode) {
    if (mode == 1) return below * above;
    if (mode == 2) return screen(below, above);
    if (mode == 3) return hard_light(above, below);
    if (mode == 4) return min(below, above);
    if (mode == 5) return max(below, above);
    if (mode == 6) return dodge(below, above);
    if (mode == 7) return 1.0 - dodge(1.0 - below, 1.0 - above);
    if (mode == 8) return hard_light(below, above);
    if (mode == 9) return soft_light(below, above);
    if (mode == 10) return abs(below - above);
    if (mode == 11) return below + above - 2.0 * below * above;
    return min(below + above, 1.0);
}

void main() {
    vec4 ink = texture2D(picture, texel / picture_size) * tint;
    vec3 below = texture2D(backdrop, place_and_blend_mode.xy).rgb;
    gl_FragColor = vec4(blend(below, ink.rgb, int(place_and_blend_mode.z + 0.5)) * ink.a, ink.a);
}
