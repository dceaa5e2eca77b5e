// Curves as SVG paths. A curve is {edges, values}: one value, or null, between each two edges.

export function valueAt(curve, time) {
  const after = curve ? curve.edges.findIndex((edge) => edge > time) : -1;
  return after > 0 ? curve.values[after - 1] : null;
}

/** Return each period that has a value, as {start, end, value, index}. */
export const periods = ({ edges, values }) =>
  values.flatMap((value, index) =>
    value == null ? [] : { start: edges[index], end: edges[index + 1], value, index },
  );

/** Return the stretches of a curve that have no gap. */
function stretches(curve) {
  const found = [];
  for (const period of periods(curve)) {
    if (found.at(-1)?.at(-1).end === period.start) found.at(-1).push(period);
    else found.push([period]);
  }
  return found;
}

const corners = (stretch) =>
  stretch.flatMap(({ start, end, value }) => [
    [start, value],
    [end, value],
  ]);

const middles = (stretch) => [
  [stretch[0].start, stretch[0].value],
  ...stretch.map(({ start, end, value }) => [(start + end) / 2, value]),
  [stretch.at(-1).end, stretch.at(-1).value],
];

const through = (points, x, y) =>
  `M${points.map(([time, value]) => `${x(time).toFixed(1)} ${y(value).toFixed(1)}`).join("L")}`;

/** Each takes a series, the functions that turn a time and a value into pixels, and the axis' lowest value. */
export const SHAPES = {
  line: ({ curve }, x, y) =>
    stretches(curve)
      .map((one) => through(middles(one), x, y))
      .join(""),

  steps: ({ curve }, x, y) =>
    stretches(curve)
      .map((one) => through(corners(one), x, y))
      .join(""),

  area: ({ curve }, x, y, floor) =>
    stretches(curve)
      .map((one) => `${through([[one[0].start, floor], ...corners(one), [one.at(-1).end, floor]], x, y)}Z`)
      .join(""),

  band: ({ curve, low }, x, y) =>
    stretches(curve)
      .map((upper) => {
        const lower = upper.map((period) => ({ ...period, value: low.values[period.index] ?? period.value }));
        return `${through([...middles(upper), ...middles(lower).reverse()], x, y)}Z`;
      })
      .join(""),

  bars: ({ curve }, x, y) =>
    periods(curve)
      .map(({ start, end, value }) => {
        const gap = 0.12 * (end - start);
        const outline = [
          [start + gap, 0],
          [start + gap, value],
          [end - gap, value],
          [end - gap, 0],
        ];
        return `${through(outline, x, y)}Z`;
      })
      .join(""),
};

/** Return about five round numbers that span `low` to `high`. */
export function roundTicks(low, high) {
  const rough = (high - low || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  const digits = Math.max(0, -Math.floor(Math.log10(step)));
  return { digits, ticks: Array.from({ length: count }, (_, index) => (first + index) * step) };
}
