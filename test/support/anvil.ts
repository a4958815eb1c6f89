import { createRequire } from "node:module";
import { join } from "node:path";
import { Daemon } from "../../src/local/daemon.js";
import { freePort, LOOPBACK } from "../../src/local/ports.js";

/** A real EVM that calls itself Ethereum, with its first block at `time`. */
export async function startAnvil(folder: string, time: number) {
  const port = await freePort();
  const url = `http://${LOOPBACK}:${port}`;
  async function send(method: string, ...params: unknown[]) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const reply = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
    const { result, error } = await reply.json();
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  const program = createRequire(import.meta.url).resolve("@foundry-rs/anvil/bin.mjs");
  const daemon = new Daemon({
    name: "anvil",
    command: [process.execPath, program, `--host=${LOOPBACK}`, `--port=${port}`, "--chain-id=1", `--timestamp=${time}`],
    logFile: join(folder, "anvil.log"),
    env: { HOME: folder },
    isReady: () => send("eth_chainId").then(Boolean, () => false),
  });
  await daemon.start();
  return { url, send, stop: () => daemon.stop() };
}
