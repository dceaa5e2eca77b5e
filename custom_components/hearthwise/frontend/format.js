// Numbers and times as the user's profile asks for them. Times are seconds since the epoch.

const NUMBER_LOCALES = {
  comma_decimal: "en-US",
  decimal_comma: "de",
  space_comma: "fr",
  quote_decimal: "de-CH",
  none: "en-US",
};
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const A_MONDAY = Date.UTC(2024, 0, 1) / 1000;
export const HOUR = 3600;
export const DAY = 24 * HOUR;

export class Format {
  #locale;
  #config;
  // Building an Intl formatter takes far longer than using one.
  #formatters = new Map();

  constructor({ locale, config }) {
    this.#locale = locale;
    this.#config = config;
    this.temperatureUnit = config.unit_system.temperature;
    const clockLocale = locale.time_format === "system" ? undefined : locale.language;
    const usual = new Intl.DateTimeFormat(clockLocale, { hour: "numeric" }).resolvedOptions().hour12;
    this.twelveHours = { 12: true, 24: false }[locale.time_format] ?? usual;
  }

  number(value, digits = 1, options = {}) {
    const { number_format: style, language } = this.#locale;
    const locale = style === "system" ? undefined : (NUMBER_LOCALES[style] ?? language);
    return this.#formatter(Intl.NumberFormat, locale, {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      useGrouping: style !== "none",
      signDisplay: "negative",
      ...options,
    }).format(value);
  }

  temperature = (value) => `${this.number(value)}\u00a0${this.temperatureUnit}`;
  energy = (value, digits = 1) => `${this.number(value, digits)}\u00a0kWh`;
  percent = (share) => this.number(share, 0, { style: "percent" });
  money = (value, digits = 2) =>
    this.number(value, digits, { style: "currency", currency: this.#config.currency });
  price = (value) => `${this.money(value, 3)}/kWh`;
  hours = (value) => this.number(value, value < 10 ? 1 : 0, { style: "unit", unit: "hour" });

  time = (time, options = {}) => this.#moment(time, { ...this.#clock, minute: "2-digit", ...options });
  dayAndTime = (time) => this.time(time, { weekday: "short" });
  weekday = (time, options = {}) => this.#moment(time, { weekday: "short", ...options });
  date = (time) => this.#moment(time, { day: "numeric", month: "short" });
  hour = (time, options = {}) =>
    this.twelveHours ? this.#moment(time, { ...this.#clock, ...options }) : this.time(time, options);

  /** Return the minutes past midnight on the user's clock. */
  minuteOfDay(time) {
    const clock = { hour: "numeric", minute: "numeric", hourCycle: "h23", timeZone: this.#timeZone };
    const [hour, minute] = this.#formatter(Intl.DateTimeFormat, "en", clock)
      .format(time * 1000)
      .split(":");
    return 60 * hour + Number(minute);
  }

  // The learned week belongs to no date: its days count from Monday, and its hours are the home's own.
  dayOfWeek = (day) => this.weekday(A_MONDAY + day * DAY, { timeZone: "UTC" });
  hourOfDay = (hour) => this.hour(A_MONDAY + hour * HOUR, { timeZone: "UTC" });
  timeOfDay = (hour) => this.time(A_MONDAY + hour * HOUR, { timeZone: "UTC" });

  get firstDayOfWeek() {
    const chosen = WEEKDAYS.indexOf(this.#locale.first_weekday);
    const locale = new Intl.Locale(this.#locale.language);
    return chosen >= 0 ? chosen : ((locale.getWeekInfo?.() ?? locale.weekInfo)?.firstDay ?? 1) - 1;
  }

  get #clock() {
    return this.twelveHours ? { hour: "numeric", hourCycle: "h12" } : { hour: "2-digit", hourCycle: "h23" };
  }

  get #timeZone() {
    return this.#locale.time_zone === "server" ? this.#config.time_zone : undefined;
  }

  #moment(time, options) {
    const all = { timeZone: this.#timeZone, ...options };
    return this.#formatter(Intl.DateTimeFormat, this.#locale.language, all).format(time * 1000);
  }

  #formatter(kind, locale, options) {
    const key = JSON.stringify([kind.name, locale, options]);
    if (!this.#formatters.has(key)) this.#formatters.set(key, new kind(locale, options));
    return this.#formatters.get(key);
  }
}
