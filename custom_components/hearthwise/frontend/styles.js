// Every colour comes from the theme, so the cards follow light, dark and custom ones.
export const STYLES = `
:host {
  display: block;
  --heat: var(--state-climate-heat-color, #ff6f22);
  --cool: var(--state-climate-cool-color, #2196f3);
  --work: var(--heat);
  --quiet: color-mix(in srgb, var(--primary-text-color) 7%, transparent);
  --muted: var(--secondary-text-color);
}
.cooling { --work: var(--cool); }
ha-card { height: 100%; }
.content, .room { display: flex; flex-direction: column; gap: 12px; }
.content { padding: 16px; overflow: hidden; }
h2, h3, p, ul { margin: 0; padding: 0; }
.head { display: flex; align-items: center; justify-content: space-between; gap: 12px; }
h2 { min-width: 0; font-size: 20px; font-weight: 400; line-height: 32px; overflow-wrap: anywhere; }
h3 { font-size: 14px; font-weight: 500; }
b { font-weight: 500; }
small { color: var(--muted); font-size: 12px; line-height: 16px; }
ha-icon { --mdc-icon-size: 20px; display: inline-flex; flex: none; }

button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
button:disabled { color: var(--disabled-text-color); cursor: default; }
:focus-visible { outline: 2px solid var(--primary-color); outline-offset: 2px; border-radius: 8px; }
.pill {
  display: inline-flex; align-items: center; justify-content: center; gap: 6px;
  box-sizing: border-box; min-width: 40px; min-height: 40px; padding: 0 12px;
  border-radius: 12px; background: var(--quiet); font-weight: 500;
}
.pill:enabled:hover { background: color-mix(in srgb, var(--primary-text-color) 13%, transparent); }
.pill.plain { background: none; color: var(--primary-color); }
.pill.danger { color: var(--error-color); }
.modes { display: flex; flex: none; border-radius: 12px; background: var(--quiet); }
.modes .pill { min-height: 36px; background: none; color: var(--muted); }
.modes .pill[aria-pressed=true], .pill[aria-expanded=true] {
  background: color-mix(in srgb, var(--primary-color) 22%, transparent);
  color: var(--primary-text-color);
}

.notice { display: flex; align-items: center; gap: 8px; color: var(--muted); }
.loading { min-height: 240px; justify-content: center; }
.figures { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 12px; align-items: start; }
.below, .week { padding-top: 12px; border-top: 1px solid var(--divider-color); }
.figure { display: flex; flex-direction: column; min-width: 0; text-align: start; }
.figure span { color: var(--muted); font-size: 12px; line-height: 16px; }
.figure b { font-size: 20px; font-weight: 400; line-height: 28px; }
.below .figure b { font-size: 16px; font-weight: 500; line-height: 24px; }

.dial { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 12px; }
.dial .figure b { font-size: 28px; line-height: 36px; white-space: nowrap; }
.wished { display: flex; align-items: center; gap: 10px; }
.wished .figure { text-align: center; align-items: center; }
.wished .figure b { font-size: 20px; line-height: 28px; }
.reason {
  display: flex; align-items: center; gap: 10px; box-sizing: border-box; min-height: 48px;
  padding: 4px 4px 4px 12px; border-radius: 12px;
  background: color-mix(in srgb, var(--work) 11%, transparent);
}
.reason > ha-icon { color: var(--work); }
.reason p { display: flex; flex: 1; flex-direction: column; line-height: 20px; }

.chart { position: relative; direction: ltr; touch-action: pan-y; }
svg { display: block; }
svg text { fill: var(--muted); font-size: 11px; }
text.value { text-anchor: end; }
text.time, text.now { text-anchor: middle; }
text.day, text.now { fill: var(--primary-text-color); font-weight: 500; }
line.grid { stroke: var(--divider-color); stroke-opacity: 0.7; }
line.now { stroke: var(--primary-text-color); stroke-opacity: 0.55; }
line.cursor { stroke: var(--primary-text-color); stroke-dasharray: 2 2; }
.forecast, .range { --ink: var(--primary-color); }
.used { --ink: color-mix(in srgb, var(--primary-text-color) 33%, transparent); }
.measured, .expected { --ink: var(--primary-text-color); }
.setpoint { --ink: var(--work); }
.wish { --ink: var(--primary-color); }
.presence { --ink: color-mix(in srgb, var(--deep-purple-color, #6e41ab) 80%, var(--primary-text-color)); }
.price { --ink: var(--amber-color, #ffc107); }
.price .cheap { --ink: var(--green-color, #4caf50); }
.price .dear { --ink: var(--red-color, #f44336); }
path.line, path.steps { fill: none; stroke: var(--ink); stroke-width: 2; stroke-linejoin: round; }
path.setpoint { stroke-width: 1.5; }
path.measured, path.expected { stroke-width: 1.5; }
path.expected { stroke-dasharray: 3 3; }
path.band, path.area { fill: var(--ink); fill-opacity: 0.2; }
path.bars, g rect { fill: var(--ink); }
rect { shape-rendering: crispEdges; }
.price rect { fill-opacity: 0.6; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 9px; margin-top: -6px; color: var(--muted); font-size: 11px; }
.legend li, .tip div { display: flex; align-items: center; gap: 4px; }
.swatch { flex: none; width: 10px; height: 8px; border-radius: 2px; background: var(--ink); }
.swatch.line, .swatch.steps { height: 2px; }
.swatch.band, .swatch.area { opacity: 0.25; }
.swatch.presence { opacity: 0.6; }
.swatch.expected { background: repeating-linear-gradient(90deg, var(--ink) 0 3px, transparent 3px 5px); }
.swatch.price { background: linear-gradient(90deg, var(--green-color), var(--ink), var(--red-color)); opacity: 0.7; }
.tip {
  position: absolute; top: 14px; padding: 6px 10px; border: 1px solid var(--divider-color); border-radius: 8px;
  background: var(--card-background-color); box-shadow: 0 2px 8px #0003;
  font-size: 12px; line-height: 18px; white-space: nowrap; pointer-events: none;
}
.tip:empty { padding: 0; border: 0; }
.tip span { flex: 1; padding-right: 8px; color: var(--muted); }

.week { display: flex; flex-direction: column; gap: 8px; }
.week .head { flex-wrap: wrap; min-height: 32px; gap: 0 8px; }
.week .head > :first-child { flex: 1; }
.week .head .pill { min-height: 32px; padding: 0 8px; }
.week svg { direction: ltr; }
.week rect.awake { fill: var(--work); }
.week rect.away { fill: var(--quiet); }
.week rect.asleep { fill: var(--indigo-color, #3f51b5); }
.week rect { shape-rendering: auto; }
text.inside { fill: var(--primary-text-color); font-size: 10px; text-anchor: middle; pointer-events: none; }
.choice { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
.choice #raise { margin-inline-end: auto; }
.choice .pill { padding: 0 8px; }
.levels { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 8px; }
.pill.pin { flex-wrap: wrap; justify-content: space-between; gap: 0; min-width: 0; padding: 5px 6px 5px 10px; }
.pin span { display: flex; }
.pin small { display: flex; flex: 1 0 100%; align-items: center; gap: 5px; font-weight: 400; }
.pin ha-icon { --mdc-icon-size: 18px; color: var(--muted); }
.pinned ha-icon { color: var(--primary-color); }
.pin .swatch { width: 8px; }
.swatch.awake { --ink: var(--work); }
.swatch.asleep { --ink: var(--indigo-color, #3f51b5); opacity: 0.7; }
.swatch.away { --ink: color-mix(in srgb, var(--primary-text-color) 20%, transparent); }
`;
