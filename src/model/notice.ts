/** A transfer that an announced transaction should make. A call to a bridge shows only the bridge until it is mined. */
export interface Expected {
  bridge: string;
  isDeposit?: boolean;
  token?: string;
  /** In base units. */
  amount?: string;
  from?: string;
  to?: string;
  farChain?: string;
  messageKey?: string;
}

/** What a source makes of an announced transaction. */
export interface Sighting {
  txHash: string;
  expected: Expected[];
  /** Why it will make no transfer, once that is certain. */
  rejection?: string;
  /** Whether a later look may show more. */
  mayChange: boolean;
}
