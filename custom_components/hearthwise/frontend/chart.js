// The past and the next 24 hours: a plot, lanes for price and presence under it, and a cursor.

import { html, svg } from "./dom.js";
import { DAY, HOUR } from "./format.js";
import { SHAPES, periods, roundTicks, valueAt } from "./shapes.js";

const LEFT = 30;
const TOP = 18;
const PLOT_HEIGHT = 140;
const LANE_GAP = 8;
const AXIS_HEIGHT = 18;
const LANE_HEIGHTS = { price: 26, presence: 6 };

/**
 * A series is {name, label, shape, curve, describe}, and `name` is also its CSS class. A band has a
 * `low` curve too, and the far-off values of a `spiky` series don't stretch the axis.
 * A lane is a series with no shape, named "price" or "presence".
 */
export function chart({ width, now, series, lanes, unit, leastSpan, cursorStep, label, format, text }) {
  const hasValues = ({ curve }) => curve?.values.some((value) => value != null);
  [series, lanes] = [series.filter(hasValues), lanes.filter(hasValues)];
  if (!series.length) return null;
  const [start, end] = [now - DAY, now + DAY];
  const x = (time) => LEFT + (width - LEFT) * clamp((time - start) / (end - start), 0, 1);
  const { ticks, digits } = roundTicks(...valueRange(series, leastSpan));
  const y = (value) =>
    TOP + (PLOT_HEIGHT * (ticks.at(-1) - clamp(value, ticks[0], ticks.at(-1)))) / (ticks.at(-1) - ticks[0]);

  let bottom = TOP + PLOT_HEIGHT;
  const laneDrawings = lanes.map((lane) => {
    const top = bottom + LANE_GAP;
    bottom = top + LANE_HEIGHTS[lane.name];
    return svg("g", { class: lane.name }, LANES[lane.name](lane.curve, x, top, bottom));
  });
  const cursor = svg("line", { class: "cursor", y1: TOP, y2: bottom, visibility: "hidden" });
  const drawing = svg(
    "svg",
    { width, height: bottom + AXIS_HEIGHT, "aria-hidden": "true" },
    svg("text", { x: 0, y: 9 }, unit),
    ticks.map((tick) => [
      svg("line", { class: "grid", x1: LEFT, x2: width, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "value", x: LEFT - 6, y: y(tick) + 4 }, format.number(tick, digits)),
    ]),
    timeAxis(start, end, x, bottom, width, format),
    series.map((one) =>
      svg("path", { class: `${one.name} ${one.shape}`, d: SHAPES[one.shape](one, x, y, ticks[0]) }),
    ),
    laneDrawings,
    svg("line", { class: "now", x1: x(now), x2: x(now), y1: TOP - 4, y2: bottom }),
    svg("text", { class: "now", x: x(now), y: 9 }, text("now")),
    cursor,
  );

  const all = [...series.toReversed(), ...lanes];
  const tip = html("div", { class: "tip", role: "status" });
  let shown = now;
  function show(time) {
    shown = clamp(Math.floor(time / cursorStep) * cursorStep, start, end - cursorStep);
    const at = x(shown + cursorStep / 2);
    for (const [name, value] of Object.entries({ x1: at, x2: at, visibility: "visible" })) {
      cursor.setAttribute(name, value);
    }
    tip.replaceChildren(
      html("b", {}, format.dayAndTime(shown)),
      ...all.flatMap((one) => reading(one, shown)),
    );
    const beside = at > width / 2 ? at - 10 - tip.offsetWidth : at + 10;
    tip.style.left = `${Math.max(Math.min(beside, width - tip.offsetWidth), 0)}px`;
  }
  function hide() {
    cursor.setAttribute("visibility", "hidden");
    tip.replaceChildren();
  }
  function follow({ clientX }) {
    show(start + ((clientX - drawing.getBoundingClientRect().left - LEFT) / (width - LEFT)) * (end - start));
  }
  function step(event) {
    if (event.key === "Escape") hide();
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    show(shown + direction * HOUR);
  }

  const listeners = { pointermove: follow, pointerdown: follow, keydown: step, blur: hide };
  // A finger leaves as soon as it is lifted, and the reading should stay.
  listeners.pointerleave = ({ pointerType }) => pointerType === "touch" || hide();
  const described = { role: "group", "aria-label": `${label}. ${text("chart_keys")}` };
  return [
    html("div", { id: "chart", class: "chart", tabindex: 0, ...described, ...listeners }, drawing, tip),
    html(
      "ul",
      { class: "legend" },
      all.map((one) => html("li", {}, swatch(one), one.label)),
    ),
  ];
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const swatch = ({ name, shape = "lane" }) => html("i", { class: `swatch ${name} ${shape}` });

function reading(series, time) {
  const value = valueAt(series.curve, time);
  if (value == null) return [];
  const description = series.describe(value, valueAt(series.low, time));
  return html("div", {}, swatch(series), html("span", {}, series.label), description);
}

function valueRange(series, leastSpan) {
  const valuesOf = ({ curve, low, shape }) =>
    [...curve.values, ...(low?.values ?? []), shape === "bars" ? 0 : null].filter((value) => value != null);
  const steady = series.filter(({ spiky }) => !spiky).flatMap(valuesOf);
  const [least, most] = [Math.min(...steady) - leastSpan, Math.max(...steady) + leastSpan];
  const values = series
    .flatMap(valuesOf)
    .filter((value) => !steady.length || (least <= value && value <= most));
  // An area needs some height under its lowest value.
  const low = Math.min(...values) - (series.some(({ shape }) => shape === "area") ? 0.3 : 0);
  return [low, Math.max(...values, low + leastSpan)];
}

function timeAxis(start, end, x, bottom, width, format) {
  const every = (width < 400 ? 12 : 6) * 60;
  const marks = [];
  // Some zones are a quarter of an hour off UTC.
  for (let time = Math.ceil(start / 900) * 900; time < end; time += 900) {
    const minute = format.minuteOfDay(time);
    if (minute % every) continue;
    marks.push(svg("line", { class: "grid", x1: x(time), x2: x(time), y1: TOP, y2: TOP + PLOT_HEIGHT }));
    if (x(time) > width - 16) continue;
    const place = { class: minute ? "time" : "time day", x: x(time), y: bottom + 15 };
    marks.push(svg("text", place, minute ? format.hour(time) : format.weekday(time)));
  }
  return marks;
}

const box = (left, right, top, bottom, attributes) =>
  svg("rect", { x: left, width: right - left, y: top, height: bottom - top, ...attributes });

const LANES = {
  price(curve, x, top, bottom) {
    const prices = periods(curve);
    const [cheapest, dearest] = [Math.min, Math.max].map((pick) => pick(...prices.map(({ value }) => value)));
    const [floor, ceiling] = [Math.min(cheapest, 0), Math.max(dearest, 0)];
    const y = (value) => bottom - ((bottom - top) * (value - floor)) / (ceiling - floor || 1);
    return prices.map(({ start, end, value }) => {
      const rank = dearest > cheapest ? (value - cheapest) / (dearest - cheapest) : 0.5;
      const level = rank < 1 / 3 ? "cheap" : rank > 2 / 3 ? "dear" : null;
      return box(x(start), x(end), y(Math.max(value, 0)), y(Math.min(value, 0)), { class: level });
    });
  },

  presence: (curve, x, top, bottom) =>
    periods(curve).map(({ start, end, value }) =>
      box(x(start), x(end), top, bottom, { "fill-opacity": 0.08 + 0.5 * value }),
    ),
};
