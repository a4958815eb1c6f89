import type { Bridge } from "../../kit/bridge.js";
import { spellTron, tron } from "../../kit/families/tron.js";
import type { TransactionWatch } from "../../kit/watches.js";
import { NATIVE, type Transfer } from "../../model/transfer.js";
import { guard } from "../../runtime/secrets.js";
import { blockOfTransaction } from "../evm/locate.js";
import { EvmSource } from "../evm/source.js";
import { joined } from "../findings.js";
import type { Dialect } from "../rpc/dialect.js";
import type { Reader, Setup, TokenDetails } from "../source.js";
import { HTTP_SETTING, MOST_BLOCKS, TrxReader } from "./coins.js";

const NO_BLOOM = /"logsBloom":\s*"0x0*"/g;

function headersFor(urls: readonly string[], { settings: { TRONGRID_API_KEY: key } }: Setup) {
  if (key) guard(key);
  const isTronGrid = urls.every((url) => /(^|\.)trongrid\.io$/.test(new URL(url).hostname));
  return key && isTronGrid ? { "TRON-PRO-API-KEY": key } : undefined;
}

/** Providers serve the HTTP API beside `/jsonrpc`. A node of one's own has it on another port. */
const httpUrlsOf = ({ settings, endpoints }: Setup) =>
  settings.endpoints[HTTP_SETTING] ?? endpoints.map((url) => url.replace(/\/jsonrpc\/?(?=$|\?)/, ""));

function dialectOf(setup: Setup): Dialect {
  return {
    headers: headersFor(setup.endpoints, setup),
    // A node has logs only from the day its JSON-RPC was switched on, and calls earlier blocks empty. Blooms would show
    // that, but Tron's are blank. Nearly every block has logs, so the EVM reader is told that each one does.
    prepare: (text) => text.replaceAll(NO_BLOOM, '"logsBloom":"0x01"'),
  };
}

const spell = <Name extends string | undefined>(name: Name) =>
  name && name !== NATIVE && /^0x[\da-f]{40}$/.test(name) ? spellTron(name) : name;

/** Tron's nodes speak the EVM's JSON-RPC, so rules see hex. What is stored is spelled `T…`. */
export class TronSource extends EvmSource {
  readonly #trx: TrxReader;

  constructor(private readonly setup: Setup) {
    super(setup.chain, setup.endpoints, setup.meter, undefined, dialectOf(setup));
    const urls = httpUrlsOf(setup);
    this.#trx = new TrxReader(setup, urls, headersFor(urls, setup));
  }

  /** Adds plain payments of TRX, which leave no log, to what `reader` finds. */
  #withCoins(reader: Reader, watches: readonly TransactionWatch[]): Reader {
    if (watches.length === 0) return reader;
    const read: Reader["read"] = async ({ from, to }, errand) => {
      const reading = await reader.read({ from, to: Math.min(to, from + MOST_BLOCKS - 1) }, errand);
      const coins = await this.#trx.read(watches, reading.range, reading.last, errand);
      return { ...reading, ...joined(reading, coins) };
    };
    return { ...reader, read };
  }

  override async open(bridge: Bridge): Promise<Reader> {
    const watches = bridge.watches.filter(({ chain }) => chain === "tron");
    const coins = watches.filter((watch) => watch.kind === "transactions");
    const reader = this.#withCoins(await super.open(bridge), coins);
    const contracts = new Set(watches.map((watch) => ("address" in watch ? watch.address : "")));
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
    if (token === NATIVE) return { symbol: "TRX", decimals: 6 };
    return token.startsWith("T") ? super.describe(tron(token)) : {};
  }

  async locate(txHash: string): Promise<number | undefined> {
    const { chain, endpoints } = this.setup;
    return txHash.startsWith("0x") ? blockOfTransaction(chain, endpoints, txHash) : undefined;
  }
}
