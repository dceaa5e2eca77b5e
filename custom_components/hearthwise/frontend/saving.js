/** Return the estimated saving, always beside what it cost in comfort. */
export function savingFigure(card, saving, entityId) {
  const { format, text } = card;
  if (!saving) return card.figure({ label: text("saving"), value: "–", note: text("saving_unknown") });
  const money = saving.money == null ? null : format.money(saving.money);
  const share = saving.share == null ? null : format.percent(saving.share);
  return card.figure({
    label: text("saving_since", { date: format.date(saving.since) }),
    value: money && share ? `${money} (${share})` : (money ?? share),
    note: text("saving_note", {
      hours: format.hours(saving.hours_outside_comfort),
      baseline: format.hours(saving.baseline_hours_outside_comfort),
    }),
    entityId,
  });
}
