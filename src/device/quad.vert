#version 100
// One parallelogram for each instance. `unit` runs over its four corners.
attribute vec2 unit;
attribute vec2 corner;
attribute vec2 across;
attribute vec2 down;
attribute vec4 region;
attribute vec4 color;
attribute vec4 manner;
uniform vec4 to_clip;
varying highp vec2 texel;
varying lowp vec4 tint;
varying lowp vec2 glows_and_is_flat;
varying lowp float takes_light;
varying highp vec2 share;
varying highp float zoom;
varying highp vec3 place_and_blend_mode;

void main() {
    gl_Position = vec4((corner + across * unit.x + down * unit.y) * to_clip.xy + to_clip.zw, 0.0, 1.0);
    texel = region.xy + region.zw * unit;
    zoom = across.x / max(region.z, 1.0);
    tint = color / 255.0;
    glows_and_is_flat = manner.xy;
    takes_light = (1.0 - manner.x) * (1.0 - manner.w);
    share = unit;
    place_and_blend_mode = vec3(gl_Position.xy * 0.5 + 0.5, manner.z);
}
