// The names by which Temporal knows bridgeflow's queues, workflows and search attributes.
import type { BackfillRequest } from "./orders.js";
import { labelOf, type Party } from "./party.js";
import { type Range, spellRange } from "./ranges.js";
import type { Bound, StreamKey } from "./stream.js";
import { isoOf } from "./time.js";

export const MAIN_QUEUE = "bridgeflow";
/** Has a slot for every stream, so that no other work waits behind the heads. */
export const HEAD_QUEUE = "bridgeflow-heads";
/** Likewise for webhooks, so that no number of them takes a slot from a stream. */
export const DELIVERY_QUEUE = "bridgeflow-deliveries";

export const SEARCH_ATTRIBUTES = ["Bridge", "Chain", "State"] as const;

export const ROLLUPS_ID = "rollups";

export const followId = ({ bridge, chain }: StreamKey): string => `follow/${bridge}/${chain}`;

export const deliverId = (subscriptionId: string): string => `deliver/${subscriptionId}`;

export const spellBound = (bound: Bound): string => ("block" in bound ? String(bound.block) : isoOf(bound.time));

export const backfillId = ({ from, to, reindex, ...party }: BackfillRequest): string =>
  `backfill/${labelOf(party)}/${party.chain}/${spellBound(from)}-${spellBound(to)}${reindex ? "/reindex" : ""}`;

export const settleId = (party: Party, range: Range): string =>
  `settle/${labelOf(party)}/${party.chain}/${spellRange(range)}`;
