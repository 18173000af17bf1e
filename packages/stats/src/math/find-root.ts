/**
 * Where an increasing function crosses 0 in [low, high], or the nearer end if it does not.
 * Ridders' method: it halves the bracket at worst, and tolerates infinite values.
 */
export function findRoot(f: (x: number) => number, low: number, high: number): number {
  let [atLow, atHigh] = [f(low), f(high)];
  if (atLow >= 0) return low;
  if (atHigh <= 0) return high;
  const narrow = (x: number) => {
    const value = f(x);
    if (value <= 0) [low, atLow] = [x, value];
    if (value >= 0) [high, atHigh] = [x, value];
    return value;
  };
  let estimate = Number.NaN;
  for (;;) {
    const middle = (low + high) / 2;
    if (!(middle > low && middle < high)) return middle;
    const [half, product] = [middle - low, atLow * atHigh];
    const value = narrow(middle);
    const next = middle - (half * value) / Math.sqrt(value * value - product);
    if (!(next > low && next < high)) continue;
    if (Math.abs(next - estimate) <= 1e-13 * Math.abs(next)) return next;
    estimate = next;
    narrow(next);
  }
}
