import dns from "node:dns";
import { isIP } from "node:net";

// A test that forgets to point a default endpoint at loopback must fail here, and not reach out.
const { lookup } = dns;
dns.lookup = ((hostname, ...rest) => {
  if (hostname === "localhost" || isIP(hostname)) return lookup(hostname, ...rest);
  rest.at(-1)(new Error(`Tests contact only loopback, and not ${hostname}.`));
}) as typeof lookup;
