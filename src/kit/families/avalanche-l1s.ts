import { decodeBase58, toBeHex } from "ethers/utils";
import type { ChainKey } from "../../model/chains.js";

/** A blockchain id as logs have it, from hex or from CB58, which is base58 with four bytes of checksum. */
export const blockchainIdOf = (id: string): string =>
  id.startsWith("0x") ? id.toLowerCase() : toBeHex(decodeBase58(id) >> 32n, 32);

/** From constants/l1-chains.json in ava-labs/builders-hub. */
const IDS: { readonly [Chain in ChainKey]?: string } = {
  avax: "2q9e4r6Mu3U68nU1fYjgbR6JvwrRx36CohpAX5UQxse55x1Q5",
  beam: "0xf94107902c8418dfcdf51d3f95429688abc7109e0f5b0e806c7e204d542e0761",
  coqnet: "23aQU1537YseCJmXW11XHjPra6bptBSps5D4xXupt8hN2QUeaG",
  cx: "0x8ef5dc1c38fc403fe671cdc1f2304d4a74b6bc5350d18a0fdb9d644d777e8b9c",
  dexalot: "0x84bdd5b728daf315c23da60a4dc97e82da8027bfc64389f4b04ae1d3d91686b2",
  dfk: "0x6d0d36349f470af56409c02b53d5dfcc1a78071961f456321d9c707489d7116f",
  dfn: "0x1924d82670129a1cc58c5dda53607e7f3f0302b19c50437465c2ca775b092415",
  gunz: "0xb13af85171330d22a1fcac5fe6861cdd96ab4cbf4e0b38bddc064c32dc6d8e20",
  henesys: "0xaf6a974f467006d94388f438014162dd12ec2d1475c48faf09ffe7222d59e478",
  lamina1: "0x3ee3aecc9f4023b80fcfe0940b83d8156c2622d7ff38d631135dda4bf2d38b6f",
  plyr_phi: "HUwWdyoExrb1HgVp5X5sh3AWqhYFnKkfXBfGmGL3qjDsnMoR4",
  shrapnel: "0xf8ec6b52c1f6d4509d18e182b251d02203b8d2cf6790725ae4c95dc208039919",
  uptn: "0xf977137d1063acf068f1de6c915edc11732821edf64d5f9670205ec6176881a4",
};

export const AVALANCHE_CHAINS = Object.keys(IDS) as ChainKey[];

const byId = new Map(Object.entries(IDS).map(([chain, id]) => [blockchainIdOf(id), chain]));

/** The chain's key, or else its blockchain id in hex. */
export const avalancheChain = (id: string): string => byId.get(blockchainIdOf(id)) ?? blockchainIdOf(id);
