import { CHANNELS } from "../src/kit/families/ibc-channels.js";
import { type PacketLeg, packetsOn } from "../src/kit/families/ibc.js";
import { type ChainKey, defineBridge } from "../src/kit/index.js";

/** A receiver is whatever the sender typed. */
const LONGEST_ADDRESS = 256;

const transferOn = (chain: ChainKey) => (leg: PacketLeg) => {
  const [sender, receiver] = [leg.sender, leg.receiver].map((party) => party?.slice(0, LONGEST_ADDRESS));
  // A refund is paid to the sender, and cancels the deposit's flow to the far chain.
  const [from, to] = leg.step === "refunded" ? [receiver, sender] : [sender, receiver];
  const farChain = CHANNELS[chain]?.[leg.channel.replace("channel-", "")];
  return { from, to, token: leg.denom, amount: leg.amount, farChain, messageKey: leg.key };
};

export default defineBridge({
  id: 24,
  name: "ibc",
  displayName: "IBC",
  url: "https://mapofzones.com/",
  icon: "icons:ibc",
  watches: (Object.keys(CHANNELS) as ChainKey[]).map((chain) => packetsOn(chain, transferOn(chain))),
});
