import { expect, test } from "@jest/globals";
import { DAY, HOUR } from "../model/time.js";
import { pair } from "./pairing.js";

const sent = (time, farChain = "base") => ({ time, isDeposit: true, chain: "ethereum", farChain });
const paid = (time, chain = "base", farChain = null) => ({ time, isDeposit: false, chain, farChain });

test.each([
  ["a payout that its chain dates before the deposit", [paid(95), sent(100)], [100, 95]],
  ["a payout long before the deposit", [paid(0), sent(DAY)], [null, null]],
  ["a payout that is claimed a year later", [sent(0), paid(365 * DAY)], [365 * DAY, 0]],
  ["identical transfers, in order", [sent(0), sent(10), paid(300), paid(310)], [300, 310, 0, 10]],
  ["identical transfers, one still on its way", [sent(0), paid(300), sent(310)], [300, 0, null]],
  ["a daily transfer whose first was never paid", [sent(0), sent(DAY), paid(DAY + 9)], [null, DAY + 9, DAY]],
  ["a deposit that is paid in parts", [sent(0), paid(60), paid(HOUR)], [60, 0, 0]],
  ["a second payout a week later", [sent(0), paid(60), paid(7 * DAY)], [60, 0, null]],
  ["a payout on another chain than the deposit named", [sent(0), paid(60, "optimism")], [null, null]],
  ["a payout from another chain than the deposit's", [sent(0), paid(60, "base", "avax")], [null, null]],
  ["a refund", [sent(0), paid(60, "ethereum", "base")], [60, 0]],
  ["an arrival from elsewhere on the deposit's own chain", [sent(0), paid(60, "ethereum", "avax")], [null, null]],
  ["a deposit that names no destination", [sent(0, null), paid(60)], [60, 0]],
])("%s", (_, legs, timesOfMates) => {
  const mates = pair(legs);
  expect(legs.map((leg) => mates.get(leg)?.time ?? null)).toEqual(timesOfMates);
});
