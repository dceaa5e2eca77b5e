import { button, html, icon } from "./dom.js";
import { stepped } from "./dial.js";
import { weekPicture } from "./week-picture.js";

/** The room card's learned week, with the questions that pinning and forgetting ask first. */
export class Week {
  #card;
  #entityId;
  #pinning; // {state, temperature} while one is being chosen
  #forgetting = false;

  constructor(card) {
    this.#card = card;
  }

  draw(week, climate, width) {
    const { format, text } = this.#card;
    this.#entityId = climate.entity_id;
    return html(
      "section",
      { class: "week" },
      html("div", { class: "head" }, this.#forgetting ? this.#forgetQuestion() : this.#heading()),
      weekPicture(week, width, format, text),
      html(
        "div",
        { class: "levels" },
        week.levels.map((level) => this.#level(level)),
      ),
      this.#pinning && this.#pinChoice(week, climate),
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
      this.#act("hearthwise.forget_wish");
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
      html("small", {}, html("i", { class: `swatch ${state}` }), text(state)),
      format.temperature(temperature),
      html(
        "span",
        { role: "img", "aria-label": text(pinned ? "pinned" : "pin") },
        icon(pinned ? "pin" : "pin-outline"),
      ),
    );
  }

  #pinChoice(week, climate) {
    const { state } = this.#pinning;
    const temperature = stepped(climate, this.#pinning.temperature, 0);
    const { format, text } = this.#card;
    const move = (by) => () => this.#choose({ state, temperature: stepped(climate, temperature, by) });
    const send = (action, data) => () => {
      this.#choose(undefined, state);
      this.#act(action, { state, ...data });
    };
    return html(
      "div",
      { class: "choice", role: "group", "aria-label": text(state) },
      button("lower", "", move(-1), icon("minus"), text("cooler")),
      html("b", { role: "status" }, format.temperature(temperature)),
      button("raise", "", move(1), icon("plus"), text("warmer")),
      week.levels.some((level) => level.state === state && level.pinned) &&
        button("unpin", "plain", send("hearthwise.forget_wish"), text("unpin")),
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
    this.#card.act(action, { entity_id: this.#entityId, ...data });
  }
}
