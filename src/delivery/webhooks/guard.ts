import { lookup, Resolver } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { Agent, buildConnector } from "undici";
import { InputError } from "../../model/fault.js";

/** Link-local addresses, where clouds keep their credentials, are not among them. */
const PRIVATE = ["private", "loopback", "uniqueLocal", "carrierGradeNat"];
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function mayReach(address: string, allowsPrivate: boolean): boolean {
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  if (range === "unicast") return parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6);
  return allowsPrivate && PRIVATE.includes(range);
}

const refusal = () =>
  new InputError(
    "The URL leads to an address that is not public. Use a public one; " +
      "the operator can allow private and loopback addresses with WEBHOOK_ALLOW_PRIVATE=true.",
  );

/** Refuses a host that needs no lookup to be known as out of bounds. */
export function checkHost(hostname: string, allowsPrivate: boolean): void {
  const host = /(^|\.)localhost\.?$/.test(hostname) ? "127.0.0.1" : hostname.replace(/^\[|\]$/g, "");
  if (isIP(host) && !mayReach(host, allowsPrivate)) throw refusal();
}

/** Asks DNS itself. The system's lookup has two threads, which a stranger's silent name server could hold. */
async function publicAddresses(resolver: Resolver, hostname: string): Promise<string[]> {
  const answers = await Promise.allSettled([resolver.resolve4(hostname), resolver.resolve6(hostname)]);
  const addresses = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  if (addresses.length === 0 && answers[0].status === "rejected") throw answers[0].reason;
  return addresses;
}

interface Reach {
  allowsPrivate: boolean;
  timeoutMs: number;
  resolver?: Resolver;
}

/** Connects only to addresses that it has checked, so a name cannot change its answer between check and use. */
export function guardedAgent({ allowsPrivate, timeoutMs, resolver = new Resolver({ tries: 2 }) }: Reach): Agent {
  async function addressesOf(hostname: string) {
    const addresses = allowsPrivate
      ? (await lookup(hostname, { all: true })).map(({ address }) => address)
      : await publicAddresses(resolver, hostname);
    if (!addresses.every((address) => mayReach(address, allowsPrivate))) throw refusal();
    return addresses.map((address) => ({ address, family: isIP(address) }));
  }
  const checkedLookup: LookupFunction = (hostname, _, done) => {
    addressesOf(hostname).then(
      (addresses) => done(null, addresses),
      (error: unknown) => done(error as Error, []),
    );
  };
  // With `autoSelectFamily`, Node asks the lookup for all addresses.
  const connect = buildConnector({ lookup: checkedLookup, autoSelectFamily: true, timeout: timeoutMs });
  return new Agent({
    connect(options, done) {
      try {
        checkHost(options.hostname, allowsPrivate);
        connect(options, done);
      } catch (error) {
        done(error as Error, null);
      }
    },
  });
}
