// The learned week: a row for each day, coloured by what the household does and shaded by what it wants.

import { svg } from "./dom.js";

const LEFT = 30;
const ROW = 15;
const AXIS_HEIGHT = 14;
const LABEL_WIDTH = 32;

export function weekPicture({ days, today }, width, format, text) {
  const x = (hour) => LEFT + ((width - LEFT) * hour) / 24;
  const awake = days.flat().flatMap(({ state, wish }) => (state === "awake" ? wish : []));
  const [coolest, warmest] = [Math.min(...awake), Math.max(...awake)];

  function stretch({ start, end, state, wish }, top) {
    const [left, right] = [x(start), x(end)];
    const warmth = 1 - (warmest - wish) / Math.max(warmest - coolest, 3);
    const opacity = { awake: 0.3 + 0.35 * warmth, asleep: 0.3 }[state];
    const place = { x: left, y: top, width: Math.max(right - left - 1, 1), height: ROW - 2, rx: 3 };
    return svg(
      "g",
      {},
      svg("title", {}, `${format.timeOfDay(start)}–${format.timeOfDay(end)}: ${describe(state, wish)}`),
      svg("rect", { class: state, "fill-opacity": opacity, ...place }),
      right - left > LABEL_WIDTH &&
        svg("text", { class: "inside", x: (left + right) / 2, y: top + 10 }, `${format.number(wish)}°`),
    );
  }
  const describe = (state, wish) => `${text(state)}, ${format.temperature(wish)}`;

  const rows = days.map((_, row) => {
    const day = (row + format.firstDayOfWeek) % 7;
    const name = format.dayOfWeek(day);
    const spoken = days[day].map(
      ({ start, state, wish }) => `${format.timeOfDay(start)} ${describe(state, wish)}`,
    );
    return svg(
      "g",
      { role: "img", "aria-label": `${name}: ${spoken.join("; ")}` },
      svg("text", { class: day === today && "day", x: 0, y: row * ROW + 10 }, name),
      days[day].map((one) => stretch(one, row * ROW)),
    );
  });
  const hours = [6, 12, 18].map((hour) =>
    svg(
      "text",
      { class: "time", x: x(hour), y: 7 * ROW + 11, "aria-hidden": "true" },
      format.hourOfDay(hour),
    ),
  );
  return svg("svg", { width, height: 7 * ROW + AXIS_HEIGHT, role: "group" }, rows, hours);
}
