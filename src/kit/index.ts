export { chainById, type ChainKey } from "../model/chains.js";
export { NATIVE } from "../model/transfer.js";
export { type Args, decodeBytes, decodeCall, decodeLogs, encodeCall, type Log } from "./abi.js";
export * from "./bitcoin.js";
export * from "./bridge.js";
export * from "./rules.js";
export * from "./values.js";
export * from "./watches.js";
