export const EVENT_TYPES = [
  "transfer.created",
  "transfer.finalized",
  "transfer.reorged",
  "transfer.corrected",
  "transfer.withheld",
  "transfer.released",
  "stream.stalled",
] as const;
type EventType = (typeof EVENT_TYPES)[number];

/** The part of an event's data that filters look at. An event about a stream has only the first two. */
interface Subject {
  bridge: string;
  chain: string;
  token?: string | null;
  symbol?: string | null;
  from?: string | null;
  to?: string | null;
  /** Only a correction has these, and its token and addresses are in them. `after` is null if the transfer is gone. */
  before?: Subject;
  after?: Subject | null;
}

export interface OutboxEvent {
  /** Its number in the outbox. */
  seq: number;
  /** The same in every delivery. */
  eventId: string;
  type: EventType;
  timestamp: string;
  transferId: string | null;
  /** The first USD value that its transfer had, or a higher one that a correction gave it. */
  worth: number | null;
  data: Subject;
  /** On an event that is repeated because its price came late: the data that it had the first time. */
  earlier: Subject | null;
}

/** What a subscriber wants. An event must fit each list that is given. Tokens and addresses are in lower case. */
export interface Filter {
  events?: string[];
  bridge?: string[];
  chain?: string[];
  token?: string[];
  address?: string[];
  minUsd?: string;
}

/** What is undefined stays as it is, and what is null is lifted. */
export type FilterChanges = { [Name in keyof Filter]?: Filter[Name] | null };

export function mergeFilter(filter: Filter, changes: FilterChanges = {}): Filter {
  const given = Object.entries<unknown>(changes).filter(([, value]) => value !== undefined);
  const all = new Map<string, unknown>([...Object.entries(filter), ...given]);
  return Object.fromEntries([...all].filter(([, value]) => value !== null));
}

/** People leave out the "0x". */
const isAmong = (list: readonly string[] | undefined, ...names: (string | null | undefined)[]) =>
  !list || names.some((name) => name && [name, name.replace(/^0x/, "")].some((s) => list.includes(s.toLowerCase())));

const fitsStream = (filter: Filter, { bridge, chain }: Subject) =>
  (filter.bridge?.includes(bridge) ?? true) && (filter.chain?.includes(chain) ?? true);

export const fitsToken = (filter: Filter, subject: Subject): boolean =>
  fitsStream(filter, subject) && isAmong(filter.token, subject.token, subject.symbol);

const fitsTransfer = (filter: Filter, subject: Subject, worth: number | null) =>
  fitsToken(filter, subject) &&
  isAmong(filter.address, subject.from, subject.to) &&
  (filter.minUsd === undefined || (worth !== null && worth >= Number(filter.minUsd)));

/** A repeated event is only for those whose filter it failed the first time. */
export function isWanted(filter: Filter, { type, transferId, data, worth, earlier }: OutboxEvent): boolean {
  if (filter.events && !filter.events.includes(type)) return false;
  if (transferId === null) return fitsStream(filter, data);
  if (data.before) return [data.before, data.after].some((side) => side && fitsTransfer(filter, side, worth));
  return fitsTransfer(filter, data, worth) && !(earlier && fitsTransfer(filter, earlier, null));
}
