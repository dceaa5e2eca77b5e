import { Card } from "./card.js";
import { chart } from "./chart.js";
import { button, html, icon } from "./dom.js";
import { HOUR } from "./format.js";
import { savingFigure } from "./saving.js";
import { pageText } from "./text.js";
import { Week } from "./week.js";

const isRoom = (hass, entityId) => entityId.startsWith("climate.") && hass.entities[entityId]?.platform === "hearthwise";

/** A room's past and plan, the reason for what it does now, its controls and its learned week. */
export class RoomCard extends Card {
  #week = new Week(this);

  static getConfigForm = () => ({
    schema: [
      { name: "entity", required: true, selector: { entity: { filter: { integration: "hearthwise", domain: "climate" } } } },
      { name: "name", selector: { text: {} } },
      { name: "hide_week", selector: { boolean: {} } },
    ],
    computeLabel: ({ name }) => pageText(`option_${name}`),
  });

  static getStubConfig = (hass) => ({ entity: Object.keys(hass.entities).find((id) => isRoom(hass, id)) ?? "" });

  getCardSize = () => (this.config.hide_week ? 9 : 14);

  request = () => ({ type: "hearthwise/room_card", entity_id: String(this.config.entity ?? "") });

  draw(data, width) {
    return html(
      "div",
      { class: data.cooling ? "room cooling" : "room" },
      html("header", {}, html("h2", {}, this.config.name || data.name), this.#modes(data)),
      this.#dial(data),
      this.#reason(data),
      this.#chart(data, width),
      data.saving && html("div", { class: "figures below" }, savingFigure(this, data.saving, data.entities.saving)),
      data.week && !this.config.hide_week && this.#week.draw(data, width),
    );
  }

  #modes({ in_control, entities }) {
    const choices = ["watch", "control"].map((option) =>
      html(
        "button",
        {
          id: option,
          class: "pill",
          title: this.text(`${option}_hint`),
          "aria-pressed": String(in_control === (option === "control")),
          click: () => this.act("select.select_option", { entity_id: entities.mode, option }),
        },
        this.text(option),
      ),
    );
    return entities.mode && html("div", { class: "modes", role: "group", "aria-label": this.text("mode") }, choices);
  }

  #dial({ temperature, wish, entities }) {
    const { format, text } = this;
    const shown = (value) => (value == null ? "–" : format.temperature(value));
    const nudge = (way, sign) =>
      wish != null && entities[way] && button(way, "", () => this.#press(entities[way]), icon(sign), text(way));
    return html(
      "div",
      { class: "dial" },
      this.figure({ label: text("temperature"), value: shown(temperature), entityId: this.config.entity }),
      html(
        "div",
        { class: "wished" },
        nudge("cooler", "minus"),
        this.figure({ label: text("wish"), value: shown(wish) }),
        nudge("warmer", "plus"),
      ),
    );
  }

  #reason({ reason, in_control, held, entities }) {
    const { format, hass, text } = this;
    if (!reason) return this.notice(text("starting"));
    const when = reason.time && text(reason.is_deadline ? "for" : "until", { time: format.time(reason.time) });
    const notes = [when, !in_control && text("watching")].filter(Boolean).join(" · ");
    return html(
      "div",
      { class: "reason" },
      icon("lightbulb-on-outline"),
      html("p", {}, html("b", {}, reason.why), notes && html("small", {}, notes)),
      held && entities.resume && button("resume", "plain", () => this.#press(entities.resume), text("resume")),
    );
  }

  #chart({ now, curves }, width) {
    const { format, text } = this;
    const line = (name, shape) => ({ name, shape, label: text(name), curve: curves[name], describe: format.temperature });
    return chart({
      width,
      now,
      series: [line("wish", "steps"), line("setpoint", "steps"), line("expected", "line"), line("measured", "line")],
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

  #press(entityId) {
    this.act("button.press", { entity_id: entityId });
  }
}
