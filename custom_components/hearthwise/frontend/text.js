import de from "./languages/de.js";
import en from "./languages/en.js";
import fr from "./languages/fr.js";
import nl from "./languages/nl.js";

const LANGUAGES = { de, en, fr, nl };

/** Return a function that gives a text in `language`, with its {placeholders} filled in. */
export function textIn(language) {
  const texts = LANGUAGES[language.split("-")[0]] ?? en;
  return (key, values = {}) => texts[key].replace(/{(\w+)}/g, (_, name) => values[name]);
}

/** For the card picker and the editors, which are given no `hass`. */
export const pageText = (key) => textIn(document.documentElement.lang)(key);
