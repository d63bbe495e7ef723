#version 100
precision highp float;
uniform sampler2D picture;
uniform vec2 picture_size;
varying highp vec2 texel;
varying lowp vec4 tint;
varying lowp vec2 glows_and_is_flat;
#ifdef LIT
uniform sampler2D backdrop;
varying lowp float takes_light;
varying highp vec3 place_and_blend_mode;
#endif

void main() {
    vec4 ink = texture2D(picture, texel / picture_size);
    ink = vec4(max(ink.rgb, glows_and_is_flat.y), ink.a) * tint;
#ifdef LIT
    ink.rgb *= mix(vec3(1.0), texture2D(backdrop, place_and_blend_mode.xy).rgb, takes_light);
#endif
    // The colour is multiplied by alpha here. With an alpha of 0 it then covers nothing, so glow needs no other pass.
    gl_FragColor = vec4(ink.rgb * ink.a, ink.a * (1.0 - glows_and_is_flat.x));
}
