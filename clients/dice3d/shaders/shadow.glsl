// The floor, as the plane that the die's centre is `ground.w` above.
uniform vec4 ground;
// Seconds since the die's mark showed, and how many rays shine out from under it.
uniform float age;
uniform float rays;
varying vec2 offset;

float distanceToDie(vec3 inView) {
  vec3 at = inView * toView;
  float sum = 0.0;
  for (int i = 0; i < planeCount; i++) sum += exp(9.0 * (dot(planes[i].xyz, at) - planes[i].w));
  // The planes of a sharp corner meet far beyond its rounded tip.
  return max(log(sum) / 9.0, length(at) - 1.1);
}

vec4 over(vec4 top, vec4 bottom) {
  return top + bottom * (1.0 - top.a);
}

void main() {
  float away = length(offset);
  float extent = glow > 0.0 ? 3.0 : min(3.0, 1.8 + 0.5 * ground.w);
  float inside = fade(extent - 0.7, extent, away);
  if (inside <= 0.0) discard;
  vec3 onFloor = vec3(offset, -(ground.w + offset.y * ground.y) / ground.z);
  vec3 toLamp = normalize(ground.xyz + vec3(-0.36, 0.3, 0.0) / max(1.0, 0.6 * ground.w));
  float blur = 0.2 + 0.13 * ground.w;
  float nearest = min(
    distanceToDie(onFloor + toLamp * ground.w * 0.9),
    distanceToDie(onFloor + toLamp * ground.w * 1.3));
  float shade = 0.44 * fade(-blur, blur + 0.16, nearest - 0.08) / max(1.0, 0.55 * ground.w);
  float contact = 0.5 * fade(0.0, 0.6, distanceToDie(onFloor));
  vec4 seen = vec4(0.0, 0.0, 0.0, 1.0 - (1.0 - shade) * (1.0 - contact));
  if (style == GLASS) {
    float focus = fade(-0.4, 0.12, nearest - 0.08) / max(1.0, ground.w);
    seen = over(vec4(encoded(colour * 1.3 + 0.04), 1.0) * focus * 0.45 * (1.0 - dim), seen * 0.85);
  }

  if (glow > 0.0) {
    float angle = atan(offset.y, offset.x) + 0.5 * exp(-2.0 * age);
    float spike = pow(abs(cos(0.5 * rays * angle)), 6.0) * (0.8 + 0.2 * cos(0.5 * rays * angle));
    float reach = 1.3 + rays / 16.0 * (0.2 + 1.2 * spike * (1.0 - exp(-7.0 * age))) + 0.25 * max(glow - 1.0, 0.0);
    float halo = fade(0.75, reach + 0.25, away) * min(glow, 1.0);
    float front = 1.0 + 1.8 * (1.0 - exp(-4.0 * age));
    float ring = fade(0.0, 0.16, abs(away - front)) * fade(0.15, 0.6, age);
    vec3 light = encoded(glowColour * (1.0 + 1.2 * halo * halo));
    seen = over(vec4(light, 1.0) * max(halo, ring), seen);
  }
  gl_FragColor = seen * inside * opacity;
}
