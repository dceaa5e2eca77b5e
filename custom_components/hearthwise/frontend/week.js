import { button, html, icon } from "./dom.js";
import { weekPicture } from "./week-picture.js";

/** The room card's learned week, with the questions that pinning and forgetting ask first. */
export class Week {
  #card;
  #pinning; // {state, temperature} while one is being chosen
  #forgetting = false;

  constructor(card) {
    this.#card = card;
  }

  draw(data, width) {
    const { format, text } = this.#card;
    return html(
      "section",
      { class: "week" },
      html("header", {}, this.#forgetting ? this.#forgetQuestion() : this.#heading()),
      weekPicture(data.week, width, format, text),
      html("div", { class: "levels" }, data.week.levels.map((level) => this.#level(level))),
      this.#pinning && this.#pinChoice(data),
    );
  }

  #heading() {
    const { text } = this.#card;
    const ask = () => this.#askToForget(true, "keep");
    return [html("h3", {}, text("learned_week")), button("forget", "plain", ask, text("forget"))];
  }

  #forgetQuestion() {
    const { text } = this.#card;
    const forget = () => {
      this.#askToForget(false, "forget");
      this.#act("hearthwise.forget_wishes");
    };
    return [
      html("p", { role: "alert" }, text("forget_question")),
      button("keep", "plain", () => this.#askToForget(false, "forget"), text("cancel")),
      button("confirm", "plain danger", forget, text("forget")),
    ];
  }

  #level({ state, temperature, pinned }) {
    const { format, text } = this.#card;
    const chosen = this.#pinning?.state === state;
    const click = () => this.#choose(chosen ? undefined : { state, temperature });
    return html(
      "button",
      { id: state, class: pinned ? "pill pin pinned" : "pill pin", "aria-expanded": String(chosen), click },
      html(
        "span",
        {},
        html("small", {}, html("i", { class: `swatch ${state}` }), text(state)),
        format.temperature(temperature),
      ),
      html("span", { role: "img", "aria-label": text(pinned ? "pinned" : "pin") }, icon(pinned ? "pin" : "pin-outline")),
    );
  }

  #pinChoice({ week, step, lowest, highest }) {
    const { state } = this.#pinning;
    const temperature = Math.min(Math.max(Math.round(this.#pinning.temperature / step) * step, lowest), highest);
    const { format, text } = this.#card;
    const move = (by) => () => this.#choose({ state, temperature: temperature + by });
    const send = (action, data) => () => {
      this.#choose(undefined, state);
      this.#act(action, { state, ...data });
    };
    return html(
      "div",
      { class: "choice", role: "group", "aria-label": text(state) },
      button("lower", "", move(-step), icon("minus"), text("cooler")),
      html("b", { role: "status" }, format.temperature(temperature)),
      button("raise", "", move(step), icon("plus"), text("warmer")),
      week.levels.some((level) => level.state === state && level.pinned) &&
        button("unpin", "plain", send("hearthwise.unpin_wish"), text("unpin")),
      button("pin", "plain", send("hearthwise.pin_wish", { temperature }), text("pin")),
    );
  }

  #askToForget(forgetting, focus) {
    this.#forgetting = forgetting;
    this.#card.render(focus);
  }

  #choose(pinning, focus) {
    this.#pinning = pinning;
    this.#card.render(focus);
  }

  #act(action, data) {
    this.#card.act(action, { entity_id: this.#card.config.entity, ...data });
  }
}
