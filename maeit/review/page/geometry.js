// Points are [x, y], boxes [x0, y0, x1, y1], and a homography is three rows of three.

export function project(matrix, [x, y]) {
  const [u, v, w] = matrix.map(([a, b, c]) => a * x + b * y + c);
  return [u / w, v / w];
}

/** Up to a factor, which a homography ignores. */
export const inverse = ([[a, b, c], [d, e, f], [g, h, i]]) => [
  [e * i - f * h, c * h - b * i, b * f - c * e],
  [f * g - d * i, a * i - c * g, c * d - a * f],
  [d * h - e * g, b * g - a * h, a * e - b * d],
];

export const times = (left, right) =>
  left.map((row) => row.map((_, j) => row.reduce((sum, value, k) => sum + value * right[k][j], 0)));
export const stretch = (x, y, left = 0, top = 0) => [
  [x, 0, left],
  [0, y, top],
  [0, 0, 1],
];
export const plus = (a, b, share = 1) => [a[0] + share * b[0], a[1] + share * b[1]];
export const minus = (a, b) => plus(a, b, -1);
export const middle = (points) => points.reduce((sum, point) => plus(sum, point, 1 / points.length), [0, 0]);
export const onDisplay = (point) => point.map((share) => Math.max(0, Math.min(1, share)));
export const corners = ([x0, y0, x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];
export const holds = ([x0, y0, x1, y1], [x, y]) => x0 <= x && x <= x1 && y0 <= y && y <= y1;
export const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
export const spelled = (points) => points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
