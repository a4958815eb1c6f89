import { deposit, withdrawal } from "../rules.js";
import { chainOfEndpoint } from "./layerzero.js";

// LayerZero's wrapped asset bridge, which many chains run as their own.

/** Where the tokens are at home, and are locked. */
export const originalSide = [
  deposit("event SendToken(address token, address from, address to, uint256 amount)", ({ args }) => ({
    from: args.from,
    to: args.to,
    token: args.token,
    amount: args.amount,
  })),
  withdrawal("event ReceiveToken(address token, address to, uint256 amount)", ({ args, emitter }) => ({
    from: emitter,
    to: args.to,
    token: args.token,
    amount: args.amount,
  })),
];

/** Where they are minted and burned. */
export const wrappedSide = [
  deposit(
    "event UnwrapToken(address localToken, address remoteToken, uint16 remoteChainId, address to, uint256 amount)",
    async ({ args, tx }) => ({
      from: (await tx()).from,
      to: args.to,
      token: args.localToken,
      amount: args.amount,
      farChain: chainOfEndpoint(args.remoteChainId),
    }),
  ),
  withdrawal(
    "event WrapToken(address localToken, address remoteToken, uint16 remoteChainId, address to, uint256 amount)",
    ({ args, emitter }) => ({
      from: emitter,
      to: args.to,
      token: args.localToken,
      amount: args.amount,
      farChain: chainOfEndpoint(args.remoteChainId),
    }),
  ),
];
