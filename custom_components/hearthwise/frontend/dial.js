import { button, html, icon } from "./dom.js";

// Several taps in a row are one correction.
const PAUSE_MS = 700;

/** Move a temperature by `steps` of a climate entity's own, inside its limits. */
export function stepped({ attributes }, temperature, steps) {
  const step = Math.max(attributes.target_temp_step ?? 0, 0.5);
  const moved = (Math.round(temperature / step) + steps) * step;
  return Math.min(Math.max(moved, attributes.min_temp), attributes.max_temp);
}

/** The room card's temperature, and its wish between "cooler" and "warmer". */
export class Dial {
  #card;
  #asked; // the targets that taps have reached, until they are sent
  #timer;

  constructor(card) {
    this.#card = card;
  }

  draw(climate) {
    const card = this.#card;
    const { format, text } = card;
    const {
      current_temperature: current,
      temperature,
      target_temp_low,
      target_temp_high,
    } = climate.attributes;
    const wished =
      this.#asked ?? (temperature == null ? { target_temp_low, target_temp_high } : { temperature });
    const ends = Object.values(wished).filter((end) => end != null);
    const nudge = (way, sign, steps) =>
      ends.length > 0 && button(way, "", () => this.#nudge(climate, wished, steps), icon(sign), text(way));
    const wish = ends.map((end, index) =>
      index < ends.length - 1 ? format.number(end) : format.temperature(end),
    );
    return html(
      "div",
      { class: "dial" },
      card.figure({
        label: text("temperature"),
        value: current == null ? "–" : format.temperature(current),
        entityId: climate.entity_id,
      }),
      html(
        "div",
        { class: "wished" },
        nudge("cooler", "minus", -1),
        card.figure({ label: text("wish"), value: wish.join("–") || "–" }),
        nudge("warmer", "plus", 1),
      ),
    );
  }

  #nudge(climate, wished, steps) {
    const moved = Object.entries(wished).map(([end, value]) => [end, stepped(climate, value, steps)]);
    const asked = (this.#asked = Object.fromEntries(moved));
    this.#card.render();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      await this.#card.act("climate.set_temperature", { entity_id: climate.entity_id, ...asked });
      if (this.#asked === asked) this.#asked = undefined;
    }, PAUSE_MS);
  }
}
