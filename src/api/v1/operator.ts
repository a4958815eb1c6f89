// Parameters that the operator's routes share.
import { parseTime } from "../../runtime/times.js";
import { text, TIME_FORMS, typedTime, wholeNumber } from "../fields.js";

const block = wholeNumber(0, 2 ** 48, "must be a block's number").optional();

export const actorFields = {
  by: text.default("the API").describe("Who, for the log."),
  reason: text.optional().describe("Why, for the log."),
};

export const streamFields = {
  bridge: text.describe("Its name or slug."),
  chain: text.optional().describe("By default all of the bridge's chains."),
};

/** `withoutEnd` says what a range with no end means. */
export const rangeFields = (withoutEnd: string) => ({
  ...streamFields,
  from: typedTime.optional().describe(`Inclusive. ${TIME_FORMS}`),
  to: typedTime.optional().describe(`Exclusive. ${withoutEnd}`),
  fromBlock: block,
  toBlock: block.describe("Inclusive."),
});

export const withTimes = <Typed extends { from?: string; to?: string }>({ from, to, ...rest }: Typed) => ({
  ...rest,
  from: from === undefined ? undefined : parseTime(from),
  to: to === undefined ? undefined : parseTime(to),
});
