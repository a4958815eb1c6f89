import type { StreamKey } from "./stream.js";

/** Bridges that are read together on one chain, with one scan for all. Most often there is one. */
export interface Party {
  chain: string;
  bridges: string[];
}

const MOST_NAMED = 3;

export const partyOf = ({ bridge, chain }: StreamKey): Party => ({ chain, bridges: [bridge] });

export const streamsOf = ({ chain, bridges }: Party): StreamKey[] => bridges.map((bridge) => ({ bridge, chain }));

export const spellParty = ({ chain, bridges }: Party): string =>
  `${bridges.length > MOST_NAMED ? `${bridges.length} bridges` : bridges.join(", ")} on ${chain}`;

/** What stands for the bridges in a workflow's id, which must stay short: a long list gets a checksum. */
export function labelOf({ bridges }: Party): string {
  const names = bridges.toSorted();
  if (names.length <= MOST_NAMED) return names.join("+");
  const checksum = Array.from(names.join()).reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 2 ** 40, 0);
  return `${names[0] ?? ""}+${names.length - 1}.${checksum.toString(36)}`;
}
