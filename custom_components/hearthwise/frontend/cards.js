// Where resources are kept in YAML, this file can load before Home Assistant has replaced the
// registry of custom elements, and cards defined that early are lost.
await customElements.whenDefined("home-assistant");

const [{ HomeCard }, { RoomCard }, { pageText }] = await Promise.all([
  import("./home-card.js"),
  import("./room-card.js"),
  import("./text.js"),
]);

for (const [name, card] of Object.entries({ home: HomeCard, room: RoomCard })) {
  const type = `hearthwise-${name}-card`;
  if (customElements.get(type)) continue;
  customElements.define(type, card);
  (window.customCards ??= []).push({
    type,
    name: pageText(`${name}_card`),
    description: pageText(`${name}_card_description`),
    preview: true,
  });
}
