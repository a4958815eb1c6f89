import { CHANNELS, CLIENTS } from "../src/kit/families/ibc-channels.js";
import { packetsOfRouter } from "../src/kit/families/ibc-eureka.js";
import { type PacketLeg, packetsOn } from "../src/kit/families/ibc.js";
import { at, type ChainKey, defineBridge } from "../src/kit/index.js";

/** A receiver is whatever the sender typed. */
const LONGEST_ADDRESS = 256;

/** From cosmos/eureka-ops. */
const ROUTER = "0x3af134307d5ee90faa2ba9cdba14ba66414cf1a7";
const TRANSFER_APP = "0xa348cfe719b63151f228e3c30eb424ba5a983012";

const transferOn = (chain: ChainKey) => (leg: PacketLeg) => {
  const [sender, receiver] = [leg.sender, leg.receiver].map((party) => party?.slice(0, LONGEST_ADDRESS));
  // A refund is paid to the sender, and cancels the deposit's flow to the far chain.
  const [from, to] = leg.step === "refunded" ? [receiver, sender] : [sender, receiver];
  const farChain = CHANNELS[chain]?.[leg.channel.replace("channel-", "")] ?? CLIENTS[chain]?.[leg.channel];
  return { from, to, token: leg.denom, amount: leg.amount, farChain, messageKey: leg.key };
};

export default defineBridge({
  id: 24,
  name: "ibc",
  displayName: "IBC",
  url: "https://mapofzones.com/",
  icon: "icons:ibc",
  watches: [
    (Object.keys(CHANNELS) as ChainKey[]).map((chain) => packetsOn(chain, transferOn(chain))),
    at({ ethereum: ROUTER }, packetsOfRouter(TRANSFER_APP, transferOn("ethereum"))),
  ],
});
