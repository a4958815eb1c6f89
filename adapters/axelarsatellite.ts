import { commands, FIRST_BLOCKS, gatewaysOn } from "../src/kit/families/axelar.js";
import { movesBefore } from "../src/kit/families/neighbours.js";
import { at, defineBridge, deposit, ZERO_ADDRESS } from "../src/kit/index.js";

// Users pay a one-off deposit address, which the gateway later empties; `axelar` counts none of that. The payouts look
// like those of any other gateway transfer, and are left to `axelar`.
const swept = commands(deposit, async (event) => {
  const [move] = await movesBefore(event);
  const isSweep = move && move.amount > 0n && (move.to === event.emitter || move.to === ZERO_ADDRESS);
  return isSweep ? { ...move, to: event.emitter } : undefined;
});

export default defineBridge({
  id: 34,
  name: "axelarsatellite",
  displayName: "Satellite (Powered by Axelar)",
  url: "https://axelar.network/",
  icon: "icons:axelar",
  protocolId: "5985",
  firstBlocks: FIRST_BLOCKS,
  // prettier-ignore
  watches: at(gatewaysOn([
    "fantom", "avax", "ethereum", "arbitrum", "optimism", "linea", "base", "moonbeam", "kava", "filecoin", "polygon",
    "bsc", "celo", "mantle",
  ]), swept),
});
