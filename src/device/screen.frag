#version 100
// Shows the game's own pixels, as squares or as round LEDs that glow onto their neighbours.
precision highp float;
uniform sampler2D picture;
uniform vec2 picture_size;
uniform float inverted;
varying highp vec2 texel;

vec3 pixel(vec2 at) {
    return abs(vec3(inverted) - texture2D(picture, at / picture_size).rgb);
}

void main() {
#ifdef LED
    vec2 middle = floor(texel) + 0.5;
    // An LED is brighter to the eye than the same value on a monitor.
    vec3 lamp = max(sqrt(pixel(middle)), vec3(0.075));
    vec3 light = lamp * (1.0 - smoothstep(0.32, 0.43, distance(texel, middle)));
    // The four nearest LEDs are all that reach this far.
    for (int i = 0; i < 4; i++) {
        vec2 other = floor(texel - 0.5) + vec2(mod(float(i), 2.0), float(i / 2)) + 0.5;
        float near = max(1.0 - distance(texel, other), 0.0);
        light += pixel(other) * near * 0.5;
    }
    gl_FragColor = vec4(light, 1.0);
#else
    gl_FragColor = vec4(pixel(texel), 1.0);
#endif
}
