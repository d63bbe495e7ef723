#version 100
attribute vec2 position;
attribute vec2 texel;
attribute vec4 color;
uniform vec4 to_clip;
varying highp vec2 place;
varying lowp vec4 tint;

void main() {
    gl_Position = vec4(position * to_clip.xy + to_clip.zw, 0.0, 1.0);
    place = texel;
    tint = color / 255.0;
}
