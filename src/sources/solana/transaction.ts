import { decodeBase58, toBeArray } from "ethers/utils";
import { z } from "zod";
import { Fields, type Instruction, type Move, type SolanaTransaction } from "../../kit/families/solana.js";
import { NATIVE } from "../../model/transfer.js";
import { count } from "../shapes.js";

const SYSTEM = "11111111111111111111111111111111";
const TOKEN_PROGRAMS = ["TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA", "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"];

/** Which of an instruction's accounts give and get, by the token program's tags for transfers, mints and burns. */
const PARTIES: Partial<Record<number, { from?: number; to?: number; mint?: number }>> = {
  3: { from: 0, to: 1 },
  12: { from: 0, mint: 1, to: 2 },
  7: { mint: 0, to: 1 },
  14: { mint: 0, to: 1 },
  8: { from: 0, mint: 1 },
  15: { from: 0, mint: 1 },
};

const keys = z.array(z.string());
const lamports = z.array(z.union([z.int(), z.string().regex(/^\d+$/)]));
const compiled = z.object({
  programIdIndex: z.int(),
  accounts: z.array(z.int()),
  data: z.string(),
  stackHeight: z.int().nullish(),
});
const balances = z.array(z.object({ accountIndex: z.int(), mint: z.string(), owner: z.string().nullish() })).nullish();

/** What `getTransaction` returns, in the encoding `json`. */
export const rawTransaction = z.object({
  slot: count,
  blockTime: count.nullish(),
  transaction: z.object({ message: z.object({ accountKeys: keys, instructions: z.array(compiled) }) }),
  meta: z.object({
    err: z.unknown(),
    innerInstructions: z.array(z.object({ index: z.int(), instructions: z.array(compiled) })).nullish(),
    loadedAddresses: z.object({ writable: keys, readonly: keys }).nullish(),
    logMessages: keys.nullish(),
    preBalances: lamports,
    postBalances: lamports,
    preTokenBalances: balances,
    postTokenBalances: balances,
  }),
});
export type RawTransaction = z.infer<typeof rawTransaction>;

/** An inner instruction's data can be longer than @scure/base will decode. */
const bytesOf = (base58: string) =>
  Buffer.concat([Buffer.alloc(base58.search(/[^1]|$/)), toBeArray(decodeBase58(base58))]);

class Step implements Instruction {
  readonly inner: Step[] = [];
  readonly logs: string[] = [];
  #data: Buffer | undefined;

  constructor(
    readonly tx: Transaction,
    readonly program: string,
    readonly accounts: readonly string[],
    readonly encoded: string,
    readonly parent: Step | undefined,
  ) {}

  get data(): Buffer {
    return (this.#data ??= bytesOf(this.encoded));
  }

  get moves(): Move[] {
    return [this, ...this.inner].flatMap((step) => this.tx.moveIn(step) ?? []);
  }
}

/** A transaction's instructions as the tree in which they ran. */
export class Transaction implements SolanaTransaction {
  readonly payer: string;
  readonly instructions: Step[] = [];
  readonly #keys: string[];
  readonly #tokenAccounts = new Map<string, { mint: string | undefined; owner?: string | null }>();

  constructor(
    private readonly raw: RawTransaction,
    readonly dataOf: SolanaTransaction["dataOf"],
  ) {
    const { meta, transaction } = raw;
    const { writable = [], readonly = [] } = meta.loadedAddresses ?? {};
    this.#keys = [...transaction.message.accountKeys, ...writable, ...readonly];
    this.payer = this.#key(0);
    if (!meta.innerInstructions) throw new Error("the node did not record this transaction's inner instructions");
    for (const [index, outer] of transaction.message.instructions.entries()) {
      const stack = [this.#add(outer, [])];
      for (const inner of meta.innerInstructions.find((each) => each.index === index)?.instructions ?? []) {
        stack.splice((inner.stackHeight ?? 2) - 1);
        stack.push(this.#add(inner, stack));
      }
    }
    for (const step of this.instructions) this.#noteOpening(step);
    // A new account has no balance before, and a closed one none after.
    for (const balance of [...(meta.postTokenBalances ?? []), ...(meta.preTokenBalances ?? [])]) {
      this.#tokenAccounts.set(this.#key(balance.accountIndex), balance);
    }
    this.#shareOut(meta.logMessages ?? []);
  }

  ownerOf(account: string): string {
    return this.#tokenAccounts.get(account)?.owner ?? account;
  }

  lamportsGained(account: string): bigint {
    const index = this.#keys.indexOf(account);
    return BigInt(this.raw.meta.postBalances[index] ?? 0) - BigInt(this.raw.meta.preBalances[index] ?? 0);
  }

  moveIn(step: Step): Move | undefined {
    const { program, accounts } = step;
    if (program === SYSTEM) {
      const fields = new Fields(step.data);
      const isTransfer = fields.uint(4) === 2n;
      return isTransfer ? { token: NATIVE, amount: fields.uint(8), from: accounts[0], to: accounts[1] } : undefined;
    }
    const parties = TOKEN_PROGRAMS.includes(program) ? PARTIES[step.data[0] ?? -1] : undefined;
    if (!parties) return undefined;
    const [from, to, mint] = [parties.from, parties.to, parties.mint].map((index) => accounts[index ?? -1]);
    const token = mint ?? this.#tokenAccounts.get(from ?? "")?.mint ?? this.#tokenAccounts.get(to ?? "")?.mint;
    if (!token) throw new Error(`the mint of token account ${from ?? ""} is unknown`);
    const amount = new Fields(step.data, 1).uint(8);
    return { token, amount, from: from && this.ownerOf(from), to: to && this.ownerOf(to) };
  }

  #key(index: number): string {
    const key = this.#keys[index];
    if (!key) throw new Error(`the transaction has no account ${index}`);
    return key;
  }

  #add({ programIdIndex, accounts, data }: z.infer<typeof compiled>, callers: readonly Step[]): Step {
    const named = accounts.map((index) => this.#key(index));
    const step = new Step(this, this.#key(programIdIndex), named, data, callers.at(-1));
    for (const caller of callers) caller.inner.push(step);
    this.instructions.push(step);
    return step;
  }

  /** An account that is opened and closed within the transaction, as for wrapped SOL, is in no list of balances. */
  #noteOpening(step: Step): void {
    const tag = TOKEN_PROGRAMS.includes(step.program) ? step.data[0] : undefined;
    if (tag !== 1 && tag !== 16 && tag !== 18) return;
    const [account = "", mint, owner] = step.accounts;
    this.#tokenAccounts.set(account, { mint, owner: tag === 1 ? owner : new Fields(step.data, 1).key() });
  }

  /** Gives each line to the instruction that was running. Built-in verifiers run without a line. */
  #shareOut(lines: readonly string[]): void {
    const running: (Step | undefined)[] = [];
    let next = 0;
    for (const line of lines) {
      if (line === "Log truncated") return;
      const [, program, word] = /^Program (\w+) (invoke|success)/.exec(line) ?? [];
      if (word === "invoke") {
        next = 1 + this.instructions.findIndex((step, i) => i >= next && step.program === program);
        if (next === 0) return;
        running.push(this.instructions[next - 1]);
      } else if (word) running.pop();
      else running.at(-1)?.logs.push(line);
    }
  }
}
