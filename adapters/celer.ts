import { at, chainById, defineBridge, deposit, on, withdrawal } from "../src/kit/index.js";

const send = deposit(
  "event Send(bytes32 transferId, address sender, address receiver, address token, uint256 amount, uint64 dstChainId, uint64 nonce, uint32 maxSlippage)",
  ({ args }) => ({
    from: args.sender,
    to: args.receiver,
    token: args.token,
    amount: args.amount,
    farChain: chainById(args.dstChainId),
    messageKey: args.transferId,
  }),
);

const relay = withdrawal(
  "event Relay(bytes32 transferId, address sender, address receiver, address token, uint256 amount, uint64 srcChainId, bytes32 srcTransferId)",
  ({ args }) => ({
    from: args.sender,
    to: args.receiver,
    token: args.token,
    amount: args.amount,
    farChain: chainById(args.srcChainId),
    messageKey: args.srcTransferId,
  }),
);

export default defineBridge({
  id: 10,
  name: "celer",
  slug: "cbridge",
  displayName: "Celer cBridge",
  url: "https://cbridge.celer.network/",
  icon: "icons:cbridge",
  protocolId: "801",
  watches: [
    at(
      {
        ethereum: "0x5427fefa711eff984124bfbb1ab6fbf5e3da1820",
        arbitrum: "0x1619de6b6b20ed217a58d00f37b9d47c7663feca",
        base: "0x7d43aabc515c356145049227cee54b608342c0ad",
        ...on(["linea", "scroll", "manta"], "0x9b36f165bab9ebe611d491180418d8de4b8f3a1f"),
      },
      send,
      relay,
    ),
  ],
});
