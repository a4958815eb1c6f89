import { AVALANCHE_CHAINS, avalancheChain } from "../src/kit/families/avalanche-l1s.js";
import { hashOfText } from "../src/kit/families/contracts.js";
import { at, DAY, defineBridge, deposit, fromApi, instant, MESSAGE, withdrawal, z } from "../src/kit/index.js";

const MESSENGER = "0x253b2784c75e510dd0ff1da844684a1ac0aa5fcf";

const CONTENT =
  "(uint256 messageNonce, address originSenderAddress, bytes32 destinationBlockchainID, address destinationAddress, uint256 requiredGasLimit, address[] allowedRelayerAddresses, (uint256 receivedMessageNonce, address relayerRewardAddress)[] receipts, bytes message)";

const RETRY = hashOfText(
  "retrySendCrossChainMessage((uint256,address,bytes32,address,uint256,address[],(uint256,address)[],bytes))",
).slice(0, 10);

const message = (id: string, from: string, to: string, farId: string) => ({
  token: MESSAGE,
  amount: 0n,
  from: from.toLowerCase(),
  to: to.toLowerCase(),
  farChain: avalancheChain(farId),
  messageKey: `0x${id.toLowerCase().replace(/^0x/, "")}`,
});

const sent = deposit(
  `event SendCrossChainMessage(bytes32 indexed messageID, bytes32 indexed destinationBlockchainID, ${CONTENT} message, (address feeTokenAddress, uint256 amount) feeInfo)`,
  async ({ args, tx }) => {
    // A retry emits the same message again.
    if ((await tx()).input.startsWith(RETRY)) return undefined;
    const { originSenderAddress, destinationAddress } = args.message;
    return message(args.messageID, originSenderAddress, destinationAddress, args.destinationBlockchainID);
  },
);

const received = withdrawal(
  `event ReceiveCrossChainMessage(bytes32 indexed messageID, bytes32 indexed sourceBlockchainID, address indexed deliverer, address rewardRedeemer, ${CONTENT} message)`,
  ({ args }) =>
    message(args.messageID, args.message.originSenderAddress, args.message.destinationAddress, args.sourceBlockchainID),
);

const transaction = z.object({ txHash: z.string(), timestamp: instant }).nullish();

const listed = z
  .object({
    messageId: z.string(),
    sourceBlockchainId: z.string(),
    destinationBlockchainId: z.string(),
    from: z.string(),
    to: z.string(),
    sourceTransaction: transaction,
    destinationTransaction: transaction,
  })
  .refine((record) => record.sourceTransaction ?? record.destinationTransaction, "must have a transaction");

/** The C-Chain is read from its logs, and the L1s from Glacier, so each end of a message has one reader. */
const glacier = fromApi(
  AVALANCHE_CHAINS.filter((chain) => chain !== "avax"),
  {
    name: "GLACIER",
    url: "https://glacier-api.avax.network",
    path: "/v1/icm/messages",
    key: { header: "x-glacier-api-key", isOptional: true },
    requestsAMinute: 40,
    settlesAfter: DAY,
    query: { network: "mainnet", pageSize: 100 },
    paging: { by: "cursor", parameter: "pageToken" },
    page: z
      .object({ messages: z.array(listed), nextPageToken: z.string().nullish() })
      .transform(({ messages, nextPageToken }) => ({ records: messages, next: nextPageToken })),
    identify: ({ messageId, sourceTransaction, destinationTransaction }) => ({
      id: messageId,
      time: (sourceTransaction ?? destinationTransaction)?.timestamp ?? 0,
    }),
    legs({ messageId, from, to, sourceBlockchainId: source, destinationBlockchainId: destination, ...record }) {
      const end = (isDeposit: boolean, tx: z.infer<typeof transaction>, here: string, there: string) =>
        !!tx && {
          ...message(messageId, from, to, there),
          ...{ chain: avalancheChain(here), isDeposit, txHash: tx.txHash, time: tx.timestamp },
        };
      return [
        end(true, record.sourceTransaction, source, destination),
        end(false, record.destinationTransaction, destination, source),
      ];
    },
  },
);

export default defineBridge({
  id: 9002,
  name: "teleporter",
  displayName: "Avalanche Teleporter",
  slug: "teleporter",
  url: "https://build.avax.network/",
  icon: "chain:avalanche",
  watches: [at({ avax: MESSENGER }, sent, received), glacier],
});
