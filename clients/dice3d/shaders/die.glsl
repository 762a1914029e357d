uniform sampler2D numerals;
uniform vec3 ink;
// Makes each die's veins and grain its own.
uniform vec3 seed;
// The plane above which the result is written, and how far the other numbers have faded.
uniform vec4 result;
uniform float settled;
uniform float cracked;
uniform float struck;
varying vec3 point;
centroid varying vec3 facing;
varying vec2 onSheet;
centroid varying float onBevel;

float hash(vec3 p) {
  p = fract(p * vec3(0.3183, 0.2719, 0.4142) + 0.137) * 23.0;
  return fract(p.x * p.y * p.z * (p.x + p.y + p.z));
}

float noise(vec3 p) {
  vec3 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  vec2 o = vec2(0.0, 1.0);
  vec4 x = mix(
    vec4(hash(i), hash(i + o.xyx), hash(i + o.xxy), hash(i + o.xyy)),
    vec4(hash(i + o.yxx), hash(i + o.yyx), hash(i + o.yxy), hash(i + o.yyy)), f.x);
  vec2 y = mix(x.xz, x.yw, f.y);
  return mix(y.x, y.y, f.z);
}

float clouds(vec3 p) {
  return 0.56 * noise(p) + 0.29 * noise(p * 2.13 + 5.0) + 0.15 * noise(p * 4.7 + 9.0);
}

// What is seen in a direction: a large lamp at the upper left, two small ones, and a dark floor.
vec3 studio(vec3 to, float blur) {
  float key = smoothstep(0.9 - blur, 0.97, dot(to, normalize(vec3(-0.58, 0.68, 0.45))));
  float rim = smoothstep(0.86 - blur, 0.96, dot(to, normalize(vec3(0.9, -0.1, -0.15))));
  float fill = smoothstep(0.88 - blur, 0.98, dot(to, normalize(vec3(0.3, -0.8, 0.45))));
  float sky = smoothstep(-0.35, 1.0, dot(to, LIGHT));
  return key * vec3(5.5, 5.2, 4.8) + rim * vec3(1.9, 2.2, 2.8) + fill * 0.8 + sky * sky + 0.05;
}

// Follows a ray round the inside of the solid, and adds up the light that comes in along it.
vec3 throughGlass(vec3 ray, vec3 tint) {
  vec3 at = point, sum = vec3(0.0), left = vec3(1.0);
  for (int bounce = 0; bounce < 3; bounce++) {
    float nearest = 9.0, next = 9.0;
    vec3 wall = ray;
    for (int i = 0; i < planeCount; i++) {
      float closing = dot(planes[i].xyz, ray);
      float far = closing > 0.001 ? (planes[i].w - dot(planes[i].xyz, at)) / closing : 9.0;
      next = min(next, max(far, nearest));
      if (far < nearest) wall = planes[i].xyz;
      nearest = min(nearest, far);
    }
    at += ray * nearest;
    left *= pow(tint, vec3(0.7 + 0.35 * nearest));
    float edge = fade(0.0, 0.12, next - nearest);
    float caught = pow(max(0.5 - 0.5 * dot(toView * wall, LIGHT), 0.0), 6.0);
    ray = reflect(ray, wall);
    sum += left * (0.36 * caught + 0.2 * edge + 0.2 * min(studio(toView * ray, 0.08), 3.5));
    left *= 0.7;
  }
  return sum;
}

void main() {
  vec3 inView = toView * point;
  // The camera has no perspective, but light must still move across a flat face.
  vec3 eye = normalize(vec3(0.0, 0.0, 3.6) - inView);
  float depth = texture2D(numerals, onSheet).r;
  float soft = max(0.6 * fwidth(depth), 0.02);
  float isResult = step(result.w, dot(point, result.xyz));
  float shown = mix(1.0 - 0.72 * settled, 1.0, isResult);
  float inked = smoothstep(0.5 - soft, 0.5 + soft, depth);
  float cut = smoothstep(0.16, 0.42, depth) * (1.0 - inked);
  // The numerals are engraved: the wall of the cut tilts the surface.
  vec2 slope = vec2(dFdx(depth), dFdy(depth));
  vec3 flatNormal = normalize(toView * facing);
  vec3 normal = normalize(flatNormal + vec3(slope / (length(slope) + 0.02), 0.0) * cut * 0.5);

  float lit = max(dot(normal, LIGHT), 0.0);
  float diffuse = 0.1 + 1.12 * pow(lit, 1.7) + 0.16 * max(dot(normal, vec3(0.7, -0.6, 0.2)), 0.0);
  diffuse *= 1.0 + 0.22 * dot(inView.xy, vec2(-0.6, 0.8));
  float grazing = pow(1.0 - clamp(dot(normal, eye), 0.0, 1.0), 3.0);
  vec3 mirrored = reflect(-eye, normal);
  float edge = smoothstep(0.0, 0.6, onBevel);
  vec3 p = point + seed;
  vec3 pale = mix(colour, vec3(1.0), 0.6);
  bool darkInk = brightness(ink) < 0.5;
  float flatTop = smoothstep(0.7, 0.9, flatNormal.z);
  vec3 body;
  float coat = 1.0, alpha = 1.0;

  if (style == MARBLE) {
    float swirl = clouds(p * 1.1 + 2.2 * clouds(p * 1.2 + 3.0));
    float vein = abs(fract(swirl * 2.6 + 0.35 * point.x) - 0.5) * 2.0;
    vec3 stone = mix(colour * colour * 0.4 + colour * 0.1, colour, smoothstep(0.05, 0.65, vein));
    // The veins fade near a numeral, so that none crosses it.
    float clear = 1.0 - 0.8 * smoothstep(0.0, 0.2, depth);
    body = mix(stone, pale, clear * (0.2 * pow(vein, 4.0) + 0.7 * pow(vein, 22.0))) * diffuse;
  } else if (style == METAL) {
    float brushed = noise(p * vec3(2.0, 60.0, 60.0)) + 0.6 * noise(p * 2.5);
    vec3 metal = mix(colour, pale, 0.03 + 0.75 * edge);
    float band = 0.501 + 0.5 * sin(7.0 * dot(mirrored, vec3(-0.75, 0.6, 0.3)) + 3.4 * (inView.x - 0.6 * inView.y) - 2.0);
    vec3 seen = 0.3 * studio(mirrored, mix(0.12, 0.05, edge)) + 0.05 + 0.3 * edge;
    seen += band * band * (0.2 + 0.7 * lit * band) + (darkInk ? 0.25 * isResult * flatTop : 0.0);
    body = metal * seen * mix(0.8 + 0.28 * brushed, 1.25, edge);
    body += pale * 0.3 * pow(band, 14.0) * brushed * lit;
    coat = 0.4;
  } else if (style == GLASS) {
    float strongest = max(max(colour.r, colour.g), max(colour.b, 0.02));
    vec3 tint = max(colour / strongest, 0.015);
    body = throughGlass(refract(-eye * toView, normalize(facing), 0.68), tint);
    body *= 0.05 + 1.6 * pow(strongest, 0.7);
    // A face that is read is darker behind white ink, and lighter behind black.
    body = mix(body, colour * (darkInk ? 0.9 : 0.3), 0.25 * isResult * flatTop);
    body += mix(tint, vec3(1.0), 0.3) * edge * 0.2;
    alpha = mix(0.8, 1.0, max(max(edge, grazing), smoothstep(0.0, 0.3, depth)));
    coat = 1.2;
  } else if (style == WOOD) {
    vec3 trunk = point * mat3(0.8, 0.36, -0.48, -0.6, 0.48, -0.64, 0.0, 0.8, 0.6);
    float ring = fract(3.4 * length(trunk.xy + vec2(1.1, 0.5)) + 1.3 * noise((trunk + seed) * vec3(1.6, 1.6, 0.6)));
    float late = smoothstep(0.35, 0.88, ring) * fade(0.88, 1.0, ring);
    float pores = noise((trunk + seed) * vec3(42.0, 42.0, 2.5));
    // Stained, and worn back to the bare wood along its edges.
    vec3 bare = vec3(0.56, 0.3, 0.11);
    vec3 stained = mix(colour * vec3(0.9, 0.78, 0.62), bare * 0.6, 0.17);
    body = mix(stained, bare, 0.8 * edge) * (1.0 - 0.52 * late) * (0.74 + 0.46 * pores) * diffuse;
    coat = 0.22;
  } else {
    // Resin is deeper, not greyer, in the shade.
    body = mix(colour * sqrt(colour), colour, lit) * diffuse * 0.94 + pale * edge * 0.05;
    coat = 1.25;
  }

  // The cut's wall is the ink's opposite, so a numeral stands out on any vein or reflection.
  body = mix(body, darkInk ? pale * diffuse : body * 0.22, cut * shown * (darkInk ? 0.45 : 0.85));
  body += studio(mirrored, 0.0) * coat * (0.014 + 0.15 * edge + 0.12 * grazing);
  // A polished face is never quite flat, and shows the sharp edge of a window.
  vec3 curved = reflect(-eye, normalize(normal + 0.2 * inView));
  float window = dot(curved, normalize(vec3(-0.62, 0.72, 0.3)));
  body += coat * coat * smoothstep(0.7, 0.715, window) * (0.02 + 0.16 * smoothstep(0.75, 1.0, window));
  if (cracked > 0.0) {
    float crack = abs(clouds(p * 1.5) - 0.5) + 0.1 * smoothstep(0.0, 0.2, depth) * isResult;
    body += glowColour * (2.5 * fade(0.0, 0.014, crack) + 0.2 * fade(0.0, 0.06, crack)) * cracked;
  }
  vec3 paint = (ink * 0.96 + 0.008) * mix(0.3 + 0.8 * lit, 1.05, isResult * settled);
  body += glowColour * glow * (0.45 * edge + 0.25 * max(glow - 1.0, 0.0));
  body = mix(body, vec3(0.02 + 0.16 * sqrt(brightness(body))), dim);
  // The line passes behind the result, and stops short of its strokes, so that it can still be read.
  float line = fade(0.055, 0.075, abs(dot(inView.xy, vec2(-0.55, 0.835)) - 0.08));
  body = mix(body, vec3(0.9, 0.04, 0.06), struck * line * fade(0.0, 0.15, depth * isResult));
  paint = mix(paint, vec3(0.85), dim);
  vec3 seen = mix(encoded(body), encoded(paint), inked * shown);
  gl_FragColor = vec4(seen, 1.0) * alpha * opacity;
}
