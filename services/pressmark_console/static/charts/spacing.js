// Nudges circles apart, so that none hides another and each stays near where it belongs.

const ROUNDS = 60;

/** Moves the circles `{x, y, r}` in place, within a box of this size around (0, 0). */
export function spaceOut(circles, width, height) {
  const reach = Math.max(...circles.map((circle) => circle.r));
  const within = (value, half) => Math.max(-half, Math.min(half, value));
  const sorted = [...circles];
  for (let round = 0; round < ROUNDS; round++) {
    sorted.sort((a, b) => a.x - b.x);
    for (const [at, one] of sorted.entries()) {
      for (let next = at + 1; next < sorted.length && sorted[next].x - one.x < one.r + reach; next++) {
        part(one, sorted[next], next);
      }
      one.x = within(one.x, width / 2 - one.r);
      one.y = within(one.y, height / 2 - one.r);
    }
  }
  return circles;
}

/** Circles with one centre part in the direction `angle`. */
function part(one, other, angle) {
  const [dx, dy] = [other.x - one.x, other.y - one.y];
  const distance = Math.sqrt(dx * dx + dy * dy);
  const push = (one.r + other.r - distance) / 2;
  if (push <= 0) return;
  const [x, y] = distance ? [dx / distance, dy / distance] : [Math.cos(angle), Math.sin(angle)];
  one.x -= push * x;
  one.y -= push * y;
  other.x += push * x;
  other.y += push * y;
}
