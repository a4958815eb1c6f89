import { createHash } from "node:crypto";
import { base58 } from "@scure/base";
import type { ChainKey } from "../../model/chains.js";
import { NATIVE } from "../../model/transfer.js";
import type { Mapped } from "../rules.js";
import { type EventRule, eventsAt, type EventWatch } from "../watches.js";

/** Tokens or lamports changing hands. The parties are wallets, not token accounts. A mint or a burn lacks one. */
export interface Move {
  token: string;
  amount: bigint;
  from: string | undefined;
  to: string | undefined;
}

/** An instruction of a successful transaction, whether the user or another program gave it. */
export interface Instruction {
  readonly program: string;
  readonly accounts: readonly string[];
  readonly data: Buffer;
  readonly parent: Instruction | undefined;
  /** All that it called, however deep, in order. */
  readonly inner: readonly Instruction[];
  /** What it and its inner instructions moved, in order. */
  readonly moves: readonly Move[];
  /** What its program logged in it. Nodes cut long logs short, so take no amount from them. */
  readonly logs: readonly string[];
  readonly tx: SolanaTransaction;
}

export interface SolanaTransaction {
  readonly payer: string;
  readonly instructions: readonly Instruction[];
  /** The wallet behind a token account of this transaction, or else the address itself. */
  ownerOf(account: string): string;
  /** What the whole transaction added to an account's lamports, fee and rent included. */
  lamportsGained(account: string): bigint;
  /** An account's data at the head, so for data that never changes. Costs a call. */
  dataOf(account: string): Promise<Buffer | undefined>;
}

/** Reads Borsh fields in turn. */
export class Fields {
  constructor(
    private readonly data: Buffer,
    private offset = 0,
  ) {}

  bytes(length: number): Buffer {
    if (this.offset + length > this.data.length) throw new Error(`the data ends before byte ${this.offset + length}`);
    return this.data.subarray(this.offset, (this.offset += length));
  }

  skip(length: number): this {
    this.bytes(length);
    return this;
  }

  /** A little-endian number of so many bytes. */
  uint(length: number): bigint {
    return this.bytes(length).reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  }

  /** So many bytes, or by default as many as the length before them says. */
  hex(length = Number(this.uint(4))): string {
    return `0x${this.bytes(length).toString("hex")}`;
  }

  key(): string {
    return base58.encode(this.bytes(32));
  }
}

/** One kind of instruction: its data starts with `prefix`. */
export interface Kind {
  name: string;
  prefix: Buffer;
}

const sighash = (text: string) => createHash("sha256").update(text).digest().subarray(0, 8);
const EVENT_CALL = Buffer.from("e445a52e51cb9a1d", "hex");

/** An instruction of an Anchor program, by its name in snake case. */
export const anchorCall = (name: string): Kind => ({ name, prefix: sighash(`global:${name}`) });

/** An event of `emit_cpi!`: the program calls itself, which no one else can do in its name. */
export const anchorEvent = (name: string): Kind => ({
  name,
  prefix: Buffer.concat([EVENT_CALL, sighash(`event:${name}`)]),
});

/** An instruction of a program that tells them apart by their first byte. */
export const tagged = (name: string, tag: number): Kind => ({ name, prefix: Buffer.of(tag) });

const after = (prefix: Buffer, data: Buffer) =>
  data.subarray(0, prefix.length).equals(prefix) ? new Fields(data, prefix.length) : undefined;

/** The fields of an instruction, if it is of this kind. */
export const fieldsOf = ({ prefix }: Kind, { data }: Instruction): Fields | undefined => after(prefix, data);

/** The fields of the first such event that the instruction logged with `emit!`. */
export const logged = (name: string, { logs }: Instruction): Fields | undefined =>
  logs
    .filter((line) => line.startsWith("Program data: "))
    .map((line) => after(sighash(`event:${name}`), Buffer.from(line.slice(14), "base64")))
    .find(Boolean);

/** The fields of the first such event that the instruction's own program emitted with `emit_cpi!`. */
export const emitted = (name: string, { program, inner }: Instruction): Fields | undefined =>
  inner.map((step) => (step.program === program ? fieldsOf(anchorEvent(name), step) : undefined)).find(Boolean);

/** What the instruction moved, without the lamports that go beside tokens for fees and rent. */
export const tokensMoved = ({ moves }: Instruction): Move[] => moves.filter(({ token }) => token !== NATIVE);

type Mapping = (fields: Fields, instruction: Instruction) => Mapped | Promise<Mapped>;

export interface SolanaRule {
  kind: Kind;
  isDeposit: boolean;
  map: Mapping;
}

/** An instruction on which value enters the bridge. `fields` start after the kind's prefix. */
export const solanaDeposit = (kind: Kind, map: Mapping): SolanaRule => ({ kind, isDeposit: true, map });
export const solanaWithdrawal = (kind: Kind, map: Mapping): SolanaRule => ({ kind, isDeposit: false, map });

function checkedKey(key: string): string {
  if (/^[1-9A-HJ-NP-Za-km-z]{32,44}$/.test(key) && base58.decode(key).length === 32) return key;
  throw new Error(`"${key}" is not a Solana address: 32 bytes in base58, whose case matters`);
}

interface Program {
  program: string;
  /** Only in transactions that name this account, such as a front end's fee wallet. */
  involving?: string;
  chain?: ChainKey;
}

/** Places rules at a program. */
export function atSolana(place: string | Program, ...rules: (SolanaRule | SolanaRule[])[]): EventWatch[] {
  const { program, involving = program, chain = "solana" } = typeof place === "string" ? { program: place } : place;
  checkedKey(program);
  const placed = ({ kind, isDeposit, map }: SolanaRule): EventRule => ({
    name: kind.name,
    isDeposit,
    selects: (instruction: Instruction) => instruction.program === program && fieldsOf(kind, instruction) !== undefined,
    map: (instruction: Instruction) => map(new Fields(instruction.data, kind.prefix.length), instruction),
  });
  return eventsAt("solana", chain, checkedKey(involving), rules.flat().map(placed));
}
