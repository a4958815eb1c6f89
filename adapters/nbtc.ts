import { bytesAt, defineBridge, paymentsTo } from "../src/kit/index.js";

/** OP_RETURN, a push of 33 bytes, the flag 0, and a Sui address. */
const RECIPIENT = /^0x6a2100[\da-f]{64}$/;

function suiAddress(typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  if (!/^0x[\da-f]{1,64}$/i.test(typed)) throw new Error("NBTC_FALLBACK_ADDRESS is not a Sui address");
  return `0x${typed.slice(2).toLowerCase().padStart(64, "0")}`;
}

export default defineBridge({
  // DefiLlama does not list it.
  id: 9001,
  name: "nbtc",
  displayName: "nBTC",
  url: "https://www.gonative.cc/",
  icon: "chain:bitcoin",
  destinationChain: "sui",
  watches: paymentsTo({ setting: "NBTC_DEPOSIT_ADDRESSES" }, (movement, { isFirst, memos, setting }) => {
    if (!isFirst) return undefined;
    const memo = memos.find((script) => RECIPIENT.test(script));
    const to = memo ? bytesAt(memo, 3) : suiAddress(setting("NBTC_FALLBACK_ADDRESS")[0]);
    return { ...movement, to, farChain: "sui" };
  }),
});
