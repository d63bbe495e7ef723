#version 100
precision highp float;
uniform sampler2D picture;
uniform vec2 picture_size;
varying highp vec2 texel;
varying lowp vec4 tint;

void main() {
    gl_FragColor = texture2D(picture, texel / picture_size) * tint;
}
