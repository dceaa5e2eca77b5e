// What both cards do: fetch their data, keep it fresh, and draw it again only when something has changed.

import { fire, html, icon } from "./dom.js";
import { Format } from "./format.js";
import { STYLES } from "./styles.js";
import { textIn } from "./text.js";

const REFRESH_MS = 60_000;
const RETRY_MS = 3000;
const SETTLE_MS = 300;
const PADDING = 16;

/** A subclass gives `request()` and `draw(data, width)`. */
export class Card extends HTMLElement {
  #hass;
  #data;
  #problem;
  #width = 0;
  #timer;
  #latestRequest = 0;
  #pressed = false;
  #stale = false;
  #frame = html("ha-card");
  #resizes = new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (!width || width === this.#width) return;
    this.#width = width;
    // Not here, because the new height would resize what is being observed.
    requestAnimationFrame(() => this.render());
  });

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(html("style", {}, STYLES), this.#frame);
    // Redrawing under a finger would swallow its tap.
    this.addEventListener("pointerdown", () => (this.#pressed = true));
    for (const release of ["pointerup", "pointercancel", "pointerleave"]) {
      this.addEventListener(release, () => {
        this.#pressed = false;
        setTimeout(() => this.#stale && this.render(), 100);
      });
    }
  }

  setConfig(config) {
    this.config = config;
    this.render();
    this.#fetchIn(0);
  }

  get hass() {
    return this.#hass;
  }

  set hass(hass) {
    const old = this.#hass;
    this.#hass = hass;
    if (hass.locale !== old?.locale || hass.config !== old.config) {
      this.format = new Format(hass);
      this.text = textIn(hass.locale.language);
      // The reasons are the integration's own texts. When they arrive, `hass.localize` changes.
      hass.loadBackendTranslation("common", "hearthwise");
      this.render();
      this.#fetchIn(0);
    } else if (Object.values(this.#data?.entities ?? {}).some((id) => hass.states[id] !== old.states[id])) {
      this.render();
      this.#fetchIn(SETTLE_MS);
    } else if (hass.localize !== old.localize) {
      this.render();
    }
  }

  connectedCallback() {
    this.#resizes.observe(this);
    this.#fetchIn(0);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    clearTimeout(this.#timer);
  }

  getGridOptions() {
    return { columns: 12, min_columns: 9 };
  }

  render(focused = this.shadowRoot.activeElement?.id) {
    this.#stale = this.#pressed;
    if (!this.#hass || !this.#width || this.#pressed) return;
    const content = this.#data ? this.draw(this.#data, this.#width - 2 * PADDING - 2) : this.#placeholder();
    this.#frame.replaceChildren(html("div", { class: "content" }, content));
    if (focused) this.shadowRoot.getElementById(focused)?.focus({ preventScroll: true });
  }

  /** Run an action. Home Assistant itself shows why one failed. */
  async act(action, data) {
    await this.#hass.callService(...action.split("."), data).catch(() => {});
    this.#fetchIn(0);
  }

  /** Return a figure with its label, which opens the entity behind it. */
  figure({ label, value, note, entityId }) {
    const content = [html("span", {}, label), html("b", {}, value), note && html("small", {}, note)];
    if (!entityId) return html("div", { class: "figure" }, content);
    return html("button", { id: entityId, class: "figure", click: () => this.open(entityId) }, content);
  }

  open(entityId) {
    fire(this, "hass-more-info", { entityId });
  }

  notice = (message) => html("p", { class: "notice" }, icon("information-outline"), message);

  #placeholder() {
    if (!this.#problem) return html("p", { class: "notice loading" }, this.text("loading"));
    const known = ["not_loaded", "not_a_room", "unauthorized"].includes(this.#problem.code);
    return this.notice(this.text(known ? this.#problem.code : "not_loaded"));
  }

  #fetchIn(milliseconds) {
    clearTimeout(this.#timer);
    if (this.isConnected && this.#hass && this.config)
      this.#timer = setTimeout(() => this.#fetch(), milliseconds);
  }

  async #fetch() {
    const number = ++this.#latestRequest;
    this.#fetchIn(REFRESH_MS);
    const [data, problem] = await this.#hass.callWS(this.request()).then(
      (result) => [result],
      (error) => [undefined, error],
    );
    if (number !== this.#latestRequest) return;
    [this.#data, this.#problem] = [data, problem];
    if (!data?.ready) this.#fetchIn(RETRY_MS);
    this.render();
  }
}
