export { chainById, type ChainKey } from "../model/chains.js";
export { MESSAGE, NATIVE, NO_TOKEN } from "../model/transfer.js";
export { type Args, decodeBytes, decodeCall, decodeLogs, encodeCall, type Log } from "./abi.js";
export * from "./api.js";
export * from "./bitcoin.js";
export * from "./bridge.js";
export * from "./rules.js";
export * from "./values.js";
export * from "./watches.js";
