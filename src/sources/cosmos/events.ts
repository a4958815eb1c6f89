import { z } from "zod";

export interface AbciEvent {
  type: string;
  attributes: Partial<Record<string, string>>;
}

const raw = z.object({
  type: z.string().default(""),
  attributes: z.array(z.object({ key: z.string().nullish(), value: z.string().nullish() })).nullish(),
});
export const rawEvents = z.array(raw).nullish();

const decode = (text: string) => Buffer.from(text, "base64").toString();
const isEncodedKey = (key: string) =>
  /^[A-Za-z\d+/]+=*$/.test(key) && key.length % 4 === 0 && /^[\w.-]+$/.test(decode(key));

/** Nodes before CometBFT 0.37 send keys and values in base64. No plain key of an IBC event decodes to a word. */
export function eventsOf(events: z.infer<typeof rawEvents>): AbciEvent[] {
  return (events ?? []).map(({ type, attributes }) => {
    const pairs = (attributes ?? []).map(({ key, value }) => [key ?? "", value ?? ""] as const);
    const isEncoded = pairs.every(([key]) => isEncodedKey(key));
    return { type, attributes: Object.fromEntries(isEncoded ? pairs.map(([k, v]) => [decode(k), decode(v)]) : pairs) };
  });
}
