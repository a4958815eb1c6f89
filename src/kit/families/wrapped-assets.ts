import { deposit, withdrawal } from "../rules.js";
import { chainOfEndpoint } from "./layerzero.js";

// LayerZero's wrapped asset bridge, which many chains run as their own.

export const TOKEN_SENT = "event SendToken(address token, address from, address to, uint256 amount)";
export const TOKEN_RECEIVED = "event ReceiveToken(address token, address to, uint256 amount)";
export const TOKEN_UNWRAPPED =
  "event UnwrapToken(address localToken, address remoteToken, uint16 remoteChainId, address to, uint256 amount)";
export const TOKEN_WRAPPED =
  "event WrapToken(address localToken, address remoteToken, uint16 remoteChainId, address to, uint256 amount)";

/** Where the tokens are at home, and are locked. */
export const originalSide = [
  deposit(TOKEN_SENT, ({ args }) => ({
    from: args.from,
    to: args.to,
    token: args.token,
    amount: args.amount,
  })),
  withdrawal(TOKEN_RECEIVED, ({ args, emitter }) => ({
    from: emitter,
    to: args.to,
    token: args.token,
    amount: args.amount,
  })),
];

/** Where they are minted and burned. */
export const wrappedSide = [
  deposit(TOKEN_UNWRAPPED, async ({ args, tx }) => ({
    from: (await tx()).from,
    to: args.to,
    token: args.localToken,
    amount: args.amount,
    farChain: chainOfEndpoint(args.remoteChainId),
  })),
  withdrawal(TOKEN_WRAPPED, ({ args, emitter }) => ({
    from: emitter,
    to: args.to,
    token: args.localToken,
    amount: args.amount,
    farChain: chainOfEndpoint(args.remoteChainId),
  })),
];
