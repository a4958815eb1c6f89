import {
  at,
  decodeLogs,
  defineBridge,
  deposit,
  ERC20_TRANSFER,
  on,
  tokensIn,
  tokensOut,
  withdrawal,
} from "bridgeflow/kit";
import { CHAINS, poolAt, POOLS } from "../shape.ts";

const PARTIES = "bytes32 id, address sender, address receiver, address token, uint256 amount, uint64 chain";
const both = (map) => [
  deposit(`event Send(${PARTIES}, uint64 nonce, uint32 slippage)`, map),
  withdrawal(`event Relay(${PARTIES}, bytes32 sourceId)`, map),
];
const plain = ({ args }) => ({ from: args.sender, to: args.receiver, token: args.token, amount: args.amount });

const fromReceipt = async (event) => ({
  ...plain(event),
  token: decodeLogs(ERC20_TRANSFER, await event.receipt())[0].emitter,
});
const fromCalldata = async (event) => ({ ...plain(event), token: `0x${(await event.tx()).input.slice(-40)}` });

export default [
  ["receipts", at({ ethereum: poolAt(0) }, both(fromReceipt))],
  ["calldata", at({ ethereum: poolAt(0) }, both(fromCalldata))],
  ["escrow", at({ ethereum: poolAt(0) }, tokensIn(), tokensOut())],
  ...Array.from({ length: POOLS }, (_, i) => [`pool${i}`, at(on(CHAINS, poolAt(i)), both(plain))]),
].map(([name, watches], i) => defineBridge({ id: 20_000 + i, name, displayName: name, watches }));
