// Shared by a die and its shadow. The view has x to the right, y up and z towards the viewer.
uniform mat3 toView;
uniform vec4 planes[26];
uniform int planeCount;
uniform vec3 colour;
uniform int style;
uniform float opacity;
// From 0 to 1: how far it has been greyed out, and how strongly it glows.
uniform float dim;
uniform float glow;
uniform vec3 glowColour;

const int MARBLE = 1, METAL = 2, GLASS = 3, WOOD = 4;
const vec3 LIGHT = normalize(vec3(-0.42, 0.56, 0.72));

float brightness(vec3 of) {
  return dot(of, vec3(0.2126, 0.7152, 0.0722));
}

vec3 encoded(vec3 linear) {
  return pow(clamp(linear, 0.0, 1.0), vec3(1.0 / 2.2));
}

float fade(float from, float to, float at) {
  return 1.0 - smoothstep(from, to, at);
}
