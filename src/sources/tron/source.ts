import type { Bridge } from "../../kit/bridge.js";
import { spellTron, tron } from "../../kit/families/tron.js";
import { NATIVE, type Transfer } from "../../model/transfer.js";
import { guard } from "../../runtime/secrets.js";
import { blockOfTransaction } from "../evm/locate.js";
import { EvmSource } from "../evm/source.js";
import type { Dialect } from "../rpc/dialect.js";
import type { Reader, Setup, TokenDetails } from "../source.js";

const NO_BLOOM = /"logsBloom":\s*"0x0*"/g;

function dialectOf({ endpoints, settings: { TRONGRID_API_KEY: key } }: Setup): Dialect {
  if (key) guard(key);
  const isTronGrid = endpoints.every((url) => /(^|\.)trongrid\.io$/.test(new URL(url).hostname));
  return {
    headers: key && isTronGrid ? { "TRON-PRO-API-KEY": key } : undefined,
    // A node has logs only from the day its JSON-RPC was switched on, and calls earlier blocks empty. Blooms would show
    // that, but Tron's are blank. Nearly every block has logs, so the EVM reader is told that each one does.
    prepare: (text) => text.replaceAll(NO_BLOOM, '"logsBloom":"0x01"'),
  };
}

const spell = <Name extends string | undefined>(name: Name) =>
  name && name !== NATIVE && /^0x[\da-f]{40}$/.test(name) ? spellTron(name) : name;

/** Tron's nodes speak the EVM's JSON-RPC, so rules see hex. What is stored is spelled `T…`. */
export class TronSource extends EvmSource {
  constructor(private readonly setup: Setup) {
    super(setup.chain, setup.endpoints, setup.meter, undefined, dialectOf(setup));
  }

  override async open(bridge: Bridge): Promise<Reader> {
    const reader = await super.open(bridge);
    const contracts = new Set(bridge.watches.map((w) => (w.kind === "logs" && w.chain === "tron" ? w.address : "")));
    // The other party may be on another chain, where it has another spelling.
    const spellOther = (name: string | undefined) => (contracts.has(name) ? spell(name) : name);
    const respell = ({ token, from, to, ...rest }: Transfer): Transfer => ({
      ...rest,
      token: spell(token),
      from: rest.isDeposit ? spell(from) : spellOther(from),
      to: rest.isDeposit ? spellOther(to) : spell(to),
    });
    return {
      ...reader,
      async read(range, errand) {
        const reading = await reader.read(range, errand);
        return { ...reading, transfers: reading.transfers.map(respell) };
      },
    };
  }

  override async describe(token: string): Promise<TokenDetails> {
    return token.startsWith("T") ? super.describe(tron(token)) : {};
  }

  async locate(txHash: string): Promise<number | undefined> {
    const { chain, endpoints } = this.setup;
    return txHash.startsWith("0x") ? blockOfTransaction(chain, endpoints, txHash) : undefined;
  }
}
