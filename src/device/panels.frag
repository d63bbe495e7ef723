#version 100
precision highp float;
uniform sampler2D picture;
varying highp vec2 place;
varying lowp vec4 tint;

void main() {
    gl_FragColor = texture2D(picture, place) * tint;
}
