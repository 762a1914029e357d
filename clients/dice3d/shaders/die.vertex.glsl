attribute float bevel;
varying vec3 point;
centroid varying vec3 facing;
varying vec2 onSheet;
centroid varying float onBevel;

void main() {
  point = position;
  facing = normal;
  onSheet = uv;
  onBevel = bevel;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
