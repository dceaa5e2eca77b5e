import { Card } from "./card.js";
import { chart } from "./chart.js";
import { Dial } from "./dial.js";
import { button, html, icon } from "./dom.js";
import { HOUR } from "./format.js";
import { savingFigure } from "./saving.js";
import { pageText } from "./text.js";
import { Week } from "./week.js";

// By the first word of the reason.
const ICONS = {
  asleep: "weather-night",
  away: "home-export-outline",
  catching: "fast-forward-outline",
  coasting: "leaf",
  comfort: "sofa-outline",
  holding: "hand-back-right-outline",
  learning: "school-outline",
  off: "power",
  precooling: "snowflake",
  preheating: "fire",
  window: "window-open-variant",
};

// The entities that stand for a room, best first.
const DOMAINS = ["climate", "light", "humidifier"];
const JOBS = { lights: "lightbulb-outline", humidity: "water-percent" };

const roomsIn = (hass, domain) =>
  Object.keys(hass.entities).filter(
    (id) => id.startsWith(`${domain}.`) && hass.entities[id].platform === "hearthwise",
  );

/** A room's past and plan, the reason for what it does now, its controls and its learned week. */
export class RoomCard extends Card {
  #dial = new Dial(this);
  #week = new Week(this);

  static getConfigForm = () => ({
    schema: [
      {
        name: "entity",
        required: true,
        selector: { entity: { filter: { integration: "hearthwise", domain: DOMAINS } } },
      },
      { name: "name", selector: { text: {} } },
      { name: "hide_week", selector: { boolean: {} } },
    ],
    computeLabel: ({ name }) => pageText(`option_${name}`),
  });

  static getStubConfig = (hass) => ({ entity: DOMAINS.flatMap((domain) => roomsIn(hass, domain))[0] ?? "" });

  getCardSize() {
    if (!String(this.config.entity).startsWith("climate.")) return 3;
    return this.config.hide_week ? 9 : 14;
  }

  request = () => ({ type: "hearthwise/room_card", entity_id: String(this.config.entity ?? "") });

  draw(data, width) {
    const { entities, saving, week } = data;
    const [climate, mode] = [entities.climate, entities.mode].map((id) => this.hass.states[id]);
    const head = html(
      "div",
      { class: "head" },
      html("h2", {}, this.config.name || data.name),
      mode && this.#modes(mode),
    );
    if (!data.reason) return html("div", { class: "room" }, head, this.#jobs(entities, mode));
    if (!climate) return this.notice(this.text("not_a_room"));
    return html(
      "div",
      { class: data.cooling ? "room cooling" : "room" },
      head,
      this.#dial.draw(climate),
      this.#reason(data, mode),
      data.curves && this.#chart(data, width),
      saving && html("div", { class: "figures below" }, savingFigure(this, saving, entities.saving)),
      week && !this.config.hide_week && this.#week.draw(week, climate, width),
    );
  }

  #modes({ entity_id, state }) {
    const choices = ["watch", "control"].map((option) =>
      html(
        "button",
        {
          id: option,
          class: "pill",
          title: this.text(`${option}_hint`),
          "aria-pressed": String(state === option),
          click: () => this.act("select.select_option", { entity_id, option }),
        },
        this.text(option),
      ),
    );
    return html("div", { class: "modes", role: "group", "aria-label": this.text("mode") }, choices);
  }

  /** Without a thermostat there is no plan to draw: say what the lights and the humidity are doing. */
  #jobs(entities, mode) {
    const { hass, text } = this;
    return Object.entries(JOBS).map(([job, symbol]) => {
      const [device, status] = [job, `${job}_status`].map((name) => hass.states[entities[name]]);
      if (!device || !status) return null;
      const watching = mode?.state === "watch" && html("small", {}, text("watching"));
      return html(
        "div",
        { class: "reason" },
        icon(symbol),
        html("p", {}, html("b", {}, hass.formatEntityState(status)), watching),
        button(job, "plain", () => this.open(device.entity_id), text(job)),
      );
    });
  }

  #reason({ reason: { why, time }, entities }, mode) {
    const { format, hass, text } = this;
    const sentence =
      (time && hass.localize(`component.hearthwise.common.timed_${why}`, { time: format.time(time) })) ||
      hass.localize(`component.hearthwise.entity.sensor.climate_status.state.${why}`);
    const resume = () => this.act("hearthwise.resume", { entity_id: entities.climate });
    return html(
      "div",
      { class: "reason" },
      icon(ICONS[why.split("_")[0]] ?? "information-outline"),
      html("p", {}, html("b", {}, sentence), mode?.state === "watch" && html("small", {}, text("watching"))),
      why === "holding" && button("resume", "plain", resume, text("resume")),
    );
  }

  #chart({ now, curves }, width) {
    const { format, text } = this;
    const line = (name, shape) => ({
      name,
      shape,
      label: text(name),
      curve: curves[name],
      describe: format.temperature,
    });
    return chart({
      width,
      now,
      series: [
        line("wish", "area"),
        { ...line("setpoint", "steps"), spiky: true }, // as when a window opens
        line("expected", "line"),
        line("measured", "line"),
      ],
      lanes: [
        { name: "price", label: text("price"), curve: curves.price, describe: format.price },
        { name: "presence", label: text("presence"), curve: curves.presence, describe: format.percent },
      ],
      unit: format.temperatureUnit,
      leastSpan: 3,
      cursorStep: HOUR / 4,
      label: text("room_chart"),
      format,
      text,
    });
  }
}
