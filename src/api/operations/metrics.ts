import { Counter, Gauge, Registry } from "prom-client";
import { z } from "zod";
import { totalSize } from "../../model/ranges.js";
import { blockOf } from "../../model/stream.js";
import { rpcTotals } from "../../store/reads/operations.js";
import type { StreamStatus } from "../../store/status.js";
import { Content, nothing, route } from "../http/route.js";
import { statusesOf } from "../statuses.js";

const STREAM_GAUGES: Record<string, [help: string, valueOf: (status: StreamStatus) => number | null]> = {
  lag_blocks: ["Blocks up to the head that the follower has not read.", (status) => status.lagBlocks],
  lag_seconds: ["The age of the newest block that the follower read.", (status) => status.lagSeconds],
  gap_blocks: ["Unread blocks between covered ones.", (status) => blockOf(totalSize(status.gaps), status.unit)],
  gap_seconds: [
    "Unread seconds between covered ones, for a stream that is read from an API.",
    ({ unit, gaps }) => (unit === "second" ? totalSize(gaps) : null),
  ],
  transfers: ["Stored transfers, without reorged ones.", (status) => status.transfers],
  unpriced_transfers: ["Transfers with no USD value.", (status) => status.unpriced],
  withheld_ranges: ["Ranges that an operator has withheld.", (status) => status.withheld.length],
  quarantined_events: ["Events that the adapter could not map.", (status) => status.quarantined],
};

export const metricsRoute = route({
  path: "/metrics",
  summary: "Lag, rows and RPC traffic, for Prometheus",
  description: "Read from the database, so one scrape of any API process covers every worker.",
  mediaType: "text/plain",
  input: nothing,
  output: z.string(),
  async answer(_, context) {
    const [statuses, usage] = await Promise.all([statusesOf(context), rpcTotals(context.sql)]);
    const registry = new Registry();
    const metric = (name: string, help: string, ...labelNames: string[]) => ({
      name: `bridgeflow_${name}`,
      help,
      labelNames,
      registers: [registry],
    });

    const states = new Gauge(metric("stream_state", "1 for the stream's present state.", "bridge", "chain", "state"));
    for (const { bridge, chain, state } of statuses) states.set({ bridge, chain, state }, 1);

    for (const [name, [help, valueOf]] of Object.entries(STREAM_GAUGES)) {
      const gauge = new Gauge(metric(`stream_${name}`, help, "bridge", "chain"));
      for (const status of statuses) {
        const value = valueOf(status);
        if (value !== null) gauge.set({ bridge: status.bridge, chain: status.chain }, value);
      }
    }

    for (const kind of ["calls", "errors"] as const) {
      const counter = new Counter(metric(`rpc_${kind}_total`, `RPC ${kind} of all workers.`, "chain", "method"));
      for (const { chain, method, [kind]: count } of usage) counter.inc({ chain, method }, count);
    }
    return new Content(registry.contentType, await registry.metrics());
  },
});
