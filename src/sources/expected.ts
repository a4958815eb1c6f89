import type { Bridge } from "../kit/bridge.js";
import type { Expected } from "../model/notice.js";
import type { Findings } from "../model/stream.js";

/** What an announced transaction will be stored as, once it is mined. */
export const expectedOf = ({ name: bridge }: Bridge, { transfers }: Findings): Expected[] =>
  transfers.map(({ isDeposit, token, amount, from, to, farChain, messageKey }) => ({
    bridge,
    isDeposit,
    token,
    amount: String(amount),
    from,
    to,
    farChain,
    messageKey,
  }));
