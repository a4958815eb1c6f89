/** The transfers that count, by id, as a subscriber who follows docs/delivery.md has them after these events. */
export function pictureOf(events) {
  const transfers = new Map();
  for (const { type, data } of events.filter(({ type }) => type.startsWith("transfer."))) {
    const now = type === "transfer.corrected" ? data.after : data;
    if (["confirming", "finalized"].includes(now?.status)) transfers.set(data.id, now);
    else transfers.delete(data.id);
  }
  return transfers;
}
