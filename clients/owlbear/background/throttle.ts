/**
 * Shows the first `allowed` things of a burst. The rest are only counted, and the count is reported
 * once in each period until the burst ends.
 */
export function throttle<T>(options: {
  allowed: number;
  periodMs: number;
  show(thing: T): void;
  sumUp(count: number, last: T): void;
}): (thing: T) => void {
  let shown = 0;
  let held: { count: number; last: T } | null = null;

  function endPeriod() {
    if (held === null) {
      shown = 0;
      return;
    }
    if (held.count === 1) options.show(held.last);
    else options.sumUp(held.count, held.last);
    held = null;
    setTimeout(endPeriod, options.periodMs);
  }

  return (thing) => {
    if (shown === 0) setTimeout(endPeriod, options.periodMs);
    if (shown < options.allowed) {
      shown += 1;
      options.show(thing);
    } else {
      held = { count: (held?.count ?? 0) + 1, last: thing };
    }
  };
}
