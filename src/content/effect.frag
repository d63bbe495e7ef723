#version 100
precision highp float;
uniform sampler2D picture;
uniform vec4 moonbox_values[16];
varying highp vec2 texel;
vec2 size;
float time;

void moonbox_begin() {
    size = moonbox_values[15].xy;
    time = moonbox_values[15].z;
}

vec4 pixel(vec2 moonbox_at) {
    return texture2D(picture, moonbox_at / size);
}
