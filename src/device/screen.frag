#version 100
// Shows the game's own pixels, as squares or as round LEDs that glow onto their neighbours.
precision highp float;
uniform sampler2D picture;
uniform vec2 picture_size;
uniform float inverted;
varying highp vec2 texel;
varying highp float zoom;

vec3 pixel(vec2 at) {
    return abs(vec3(inverted) - texture2D(picture, at / picture_size).rgb);
}

// At a zoom that is not whole, a window's pixel may lie on several of the game's. It takes a share of each, or else
// some of them would be wider than others.
vec3 blended() {
    vec2 border = floor(texel + 0.5);
    vec2 share = clamp((texel - border) * zoom + 0.5, 0.0, 1.0);
    vec2 low = max(border - 0.5, 0.5);
    vec2 high = min(border + 0.5, picture_size - 0.5);
    vec3 upper = mix(pixel(low), pixel(vec2(high.x, low.y)), share.x);
    vec3 lower = mix(pixel(vec2(low.x, high.y)), pixel(high), share.x);
    return mix(upper, lower, share.y);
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
    bool is_whole = abs(zoom - floor(zoom + 0.5)) < 0.0001;
    gl_FragColor = vec4(is_whole ? pixel(texel) : blended(), 1.0);
#endif
}
