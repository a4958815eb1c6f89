import { z } from "zod";
import { isoOf } from "../../model/time.js";
import type { Extent } from "../../model/withholding.js";
import { parseTime } from "../../runtime/times.js";
import { wholeNumber } from "../fields.js";
import { isoTime } from "../v1/common.js";

export const text = z.string("must be text");
const time = z.union([text, z.int().transform(String)], "must be a time").optional();
const block = wholeNumber(0, 2 ** 48, "must be a block's number").optional();

export const actorFields = {
  by: text.default("the API").describe("Who, for the log."),
  reason: text.optional().describe("Why, for the log."),
};

/** `withoutEnd` says what a range with no end means. */
export const rangeFields = (withoutEnd: string) => ({
  bridge: text.describe("Its name or slug."),
  chain: text.optional().describe("By default all of the bridge's chains."),
  from: time.describe("Inclusive. ISO 8601, Unix seconds, or an age such as `7d`."),
  to: time.describe(`Exclusive. ${withoutEnd}`),
  fromBlock: block,
  toBlock: block.describe("Inclusive."),
});

export const withTimes = <Typed extends { from?: string; to?: string }>({ from, to, ...rest }: Typed) => ({
  ...rest,
  from: from === undefined ? undefined : parseTime(from),
  to: to === undefined ? undefined : parseTime(to),
});

export const extent = z.object({
  from: isoTime.nullable(),
  to: isoTime.nullable().describe("Exclusive. With neither this nor `toBlock`, it has no end."),
  fromBlock: z.int().nullable(),
  toBlock: z.int().nullable().describe("Inclusive."),
});

export const shownExtent = ({ from, to, fromBlock, toBlock }: Extent): z.infer<typeof extent> => ({
  from: from === null ? null : isoOf(from),
  to: to === null ? null : isoOf(to),
  fromBlock,
  toBlock,
});
