/** log Γ(x) minus Stirling's approximation of it. */
function stirlingError(x: number): number {
  if (x < 20) return stirlingError(x + 1) + (x + 0.5) * Math.log1p(1 / x) - 1;
  const s = 1 / (x * x);
  return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x;
}

/** x^a y^b / B(a, b), arranged so that the huge log-gammas of large counts cancel on paper and not in floats. */
function kernel(x: number, y: number, a: number, b: number): number {
  const total = a + b;
  const excess = x * b - y * a;
  const logPower = (share: number, count: number, over: number) =>
    count * (Math.abs(over) < count / 2 ? Math.log1p(over / count) : Math.log((share * total) / count));
  const errors = stirlingError(total) - stirlingError(a) - stirlingError(b);
  return (
    Math.sqrt((a * b) / (2 * Math.PI * total)) * Math.exp(logPower(x, a, excess) + logPower(y, b, -excess) + errors)
  );
}

/** The regularised incomplete beta function. `y` is 1 - x, which the caller can compute without cancellation. */
export function incompleteBeta(x: number, y: number, a: number, b: number): number {
  if (x === 0 || y === 0) return x;
  return x * (b + 1) > y * (a + 1) ? 1 - lowerTail(y, x, b, a) : lowerTail(x, y, a, b);
}

/** The usual continued fraction, by Lentz's method. */
function lowerTail(x: number, y: number, a: number, b: number): number {
  let c = 1;
  let d = (a + 1) / (1 + a * y - b * x);
  let fraction = d;
  const extend = (term: number) => {
    d = 1 / (1 + term * d);
    c = 1 + term / c;
    fraction *= c * d;
    return Math.abs(c * d - 1);
  };
  for (let m = 1, change = 1; change > 1e-15; m++) {
    extend((m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m)));
    change = extend((-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)));
  }
  return (kernel(x, y, a, b) * fraction) / a;
}
