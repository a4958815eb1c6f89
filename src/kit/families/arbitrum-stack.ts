import {
  addressFrom,
  type Args,
  at,
  bytesAt,
  decodeBytes,
  decodeLogs,
  deposit,
  type Event,
  logsBefore,
  NATIVE,
  unalias,
  type Watches,
  withdrawal,
  witness,
} from "../index.js";

/** The addresses on Ethereum, in lower case. */
export interface ArbitrumStack {
  inbox: string;
  /** The contracts that hold, or held, the ETH. */
  bridges: readonly string[];
  gateways: readonly string[];
}

const DELIVERED =
  "event MessageDelivered(uint256 indexed number, bytes32 indexed before, address inbox, uint8 kind, address sender, bytes32 dataHash, uint256 baseFee, uint64 timestamp)";
const DELIVERED_BEFORE_NITRO =
  "event MessageDelivered(uint256 indexed number, bytes32 indexed before, address inbox, uint8 kind, address sender, bytes32 dataHash)";
const DEPOSITED =
  "event DepositInitiated(address token, address indexed from, address indexed to, uint256 indexed number, uint256 amount)";
const FINALIZED =
  "event WithdrawalFinalized(address token, address indexed from, address indexed to, uint256 indexed exit, uint256 amount)";

/** The gateways' events in Arbitrum One's first months. */
const EARLY =
  "(address token, address indexed from, address indexed to, uint256 indexed id, uint256 amount, bytes data)";

const TICKET =
  "uint256 to, uint256 callValue, uint256 paid, uint256 submissionFee, uint256 feeRefund, uint256 valueRefund, uint256 gasLimit, uint256 gasPrice, uint256 callLength";
const RETRYABLE_TICKET = 9n;
const ETH_DEPOSIT = 12n;

const tokenMoved = ({ args: { from, to, token, amount } }: Event<Omit<Args<typeof DEPOSITED>, "number">>) => ({
  from,
  to,
  token,
  amount,
});

/** The bridge's log of a message, which comes just before the inbox's. Since Nitro, it aliases every sender. */
function envelopeOf(event: Event) {
  const previous = logsBefore(event).slice(0, 1);
  const nitro = decodeLogs(DELIVERED, previous)[0]?.args;
  return nitro
    ? { kind: nitro.kind, sender: unalias(nitro.sender) }
    : decodeLogs(DELIVERED_BEFORE_NITRO, previous)[0]?.args;
}

/** The ETH that a message delivers, without what it prepays for gas. */
function etherIn(kind: bigint, sender: string, data: string) {
  if (kind === ETH_DEPOSIT) return { from: sender, to: bytesAt(data, 0, 20), amount: BigInt(bytesAt(data, 20, 32)) };
  if (kind !== RETRYABLE_TICKET) return undefined;
  const { callValue, paid, gasLimit, callLength, ...ticket } = decodeBytes(TICKET, data);
  const to = addressFrom(ticket.to);
  // Before Nitro, a plain deposit was a ticket that did nothing.
  if (callValue === 0n && gasLimit === 0n && callLength === 0n) return { from: to, to, amount: paid };
  return { from: sender, to, amount: callValue < paid ? callValue : paid };
}

/** An Arbitrum chain's own bridge, on Ethereum. The WETH gateway's ETH counts once, as WETH. */
export function arbitrumStack({ inbox, bridges, gateways }: ArbitrumStack): Watches {
  const etherSent = deposit("event InboxMessageDelivered(uint256 indexed number, bytes data)", (event) => {
    const envelope = envelopeOf(event);
    if (!envelope) throw new Error("the bridge logged no message before the inbox did");
    if (gateways.includes(envelope.sender)) return undefined;
    const sent = etherIn(envelope.kind, envelope.sender, event.args.data);
    return sent?.amount ? { ...sent, token: NATIVE } : undefined;
  });

  const etherPaid = withdrawal(
    "event BridgeCallTriggered(address indexed outbox, address indexed to, uint256 value, bytes data)",
    ({ args: { to, value }, emitter }) =>
      value === 0n || gateways.includes(to) || bridges.includes(to)
        ? undefined
        : { from: emitter, to, token: NATIVE, amount: value },
  );

  return [
    at({ ethereum: inbox }, etherSent),
    at({ ethereum: bridges }, etherPaid, witness(DELIVERED), witness(DELIVERED_BEFORE_NITRO)),
    at({ ethereum: gateways }, deposit(DEPOSITED, tokenMoved), withdrawal(FINALIZED, tokenMoved)),
    at(
      { ethereum: gateways },
      deposit(`event OutboundTransferInitiated${EARLY}`, tokenMoved),
      withdrawal(`event InboundTransferFinalized${EARLY}`, tokenMoved),
    ),
  ];
}
