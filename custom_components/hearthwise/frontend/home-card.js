import { Card } from "./card.js";
import { chart } from "./chart.js";
import { html } from "./dom.js";
import { HOUR } from "./format.js";
import { savingFigure } from "./saving.js";
import { pageText } from "./text.js";

/** The home's energy forecast against its real use, with prices and the saving. */
export class HomeCard extends Card {
  static getConfigForm = () => ({
    schema: [{ name: "name", selector: { text: {} } }],
    computeLabel: ({ name }) => pageText(`option_${name}`),
  });

  getCardSize = () => 8;

  request = () => ({ type: "hearthwise/home_card" });

  draw(data, width) {
    const { text } = this;
    const figures = [this.#accuracy(data), savingFigure(this, data.saving)];
    return [
      html("div", { class: "head" }, html("h2", {}, this.config.name || text("energy_forecast"))),
      data.forecast
        ? [this.#totals(data), this.#chart(data, width)]
        : this.notice(text(!data.has_meter ? "no_meter" : data.ready ? "no_history" : "starting")),
      html("div", { class: "figures below" }, figures),
    ];
  }

  #totals({ entities }) {
    const figures = Object.entries(entities).map(([period, entityId]) => {
      const state = this.hass.states[entityId];
      return (
        state &&
        this.figure({ label: this.text(period), value: this.hass.formatEntityState(state), entityId })
      );
    });
    return html("div", { class: "figures" }, figures);
  }

  #chart({ now, used, forecast, low, high, price }, width) {
    const { format, text } = this;
    const energy = (value) => format.energy(value, 2);
    const range = (top, bottom) => `${format.number(bottom, 2)}–${energy(top)}`;
    return chart({
      width,
      now,
      series: [
        { name: "range", label: text("likely_range"), shape: "band", curve: high, low, describe: range },
        { name: "used", label: text("used"), shape: "bars", curve: used, describe: energy },
        { name: "forecast", label: text("forecast"), shape: "line", curve: forecast, describe: energy },
      ],
      lanes: [{ name: "price", label: text("price"), curve: price, describe: format.price }],
      unit: "kWh",
      leastSpan: 0.2,
      cursorStep: HOUR,
      label: text("home_chart"),
      format,
      text,
    });
  }

  #accuracy({ accuracy, has_meter }) {
    const { format, text } = this;
    if (!has_meter) return null;
    if (!accuracy) return this.figure({ label: text("error"), value: "–", note: text("error_unknown") });
    const gain = accuracy.yesterday ? 1 - accuracy.error / accuracy.yesterday : 0;
    return this.figure({
      label: text("error"),
      value: text("each_hour", { amount: format.energy(accuracy.error, 2) }),
      note: text(gain >= 0 ? "error_lower" : "error_higher", { share: format.percent(Math.abs(gain)) }),
    });
  }
}
