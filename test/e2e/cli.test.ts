import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { freshDatabase } from "../support/database.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";

test.each([
  ["backfill celr --from 1d", 'There is no bridge "celr". Did you mean celer?'],
  ["backfill celer --chain etherium --from 1d", 'There is no chain "etherium". Did you mean ethereum?'],
  ["backfill polygon --chain polygon --from 1d", "its figures there mirror those of ethereum"],
  ["backfill celer --from-block 5 --to-block 9", "Blocks belong to one chain. Name it with --chain"],
  ["backfill --from 1d", "Name the bridges to backfill, or give --all."],
  ["backfill celer --from 1d --max-calls 0", "--max-calls must be at least 1"],
  ["backfills cancel", "Give the numbers that `bridgeflow backfills` shows, or --all."],
  ["backfill celer --from-block 9 --to-block 5", "--from-block is after --to-block"],
  ["backfill celer --from-block 1.5", "Give a whole number"],
  ["backfill celer --from 01/02/2026", "may have the day or the month first"],
  ["follow", "Name the bridges to follow, or give --all."],
  ["follow celer --from 2999-01-01", "--from is in the future"],
  ["pause celer --chain ethereum --chain base", "Give one chain at a time"],
  ["backfills watch 99999999999", "Give a number that `bridgeflow backfills` lists."],
  ["withhold celer", "Say where to begin, with --from or --from-block."],
  ["status", "DB_URL is not set"],
])("`%s` says what is wrong", (line, message) =>
  withProduct(line, async (product) => {
    const command = product.start(...line.split(" "));
    expect(await command.exited).toBe(1);
    expect(command.output).toContain(message);
  }),
);

test("a .env saved on Windows is read, and a pause needs nothing but PostgreSQL", () =>
  withProduct(".env", async (product) => {
    const { url } = await freshDatabase();
    writeFileSync(
      join(product.folder, ".env"),
      `\ufeffTEMPORAL_ADDRESS=127.0.0.1:9\r\n# PostgreSQL\r\n  \r\nDB_URL = "${url}"\r\n`,
    );
    expect(await product.run("pause", " Celer ", "--chain", "Gnosis", "--reason", "odd\nnumbers")).toContain(
      "Paused celer on xdai.",
    );
    expect(JSON.parse(await product.run("status", "--json"))).toMatchObject([
      { bridge: "celer", chain: "xdai", state: "paused", pause: { reason: "odd numbers" } },
    ]);
  }));

test("a folder named .env is passed over, and a .env in UTF-16 is refused", () =>
  withProduct("Odd .env", async (product) => {
    const path = join(product.folder, ".env");
    mkdirSync(path);
    expect(await product.run("list", "--chain", "xdai")).toContain("celer");
    rmdirSync(path);
    writeFileSync(path, "\ufeffPORT=1\r\n", "utf16le");
    await expect(product.run("list")).rejects.toThrow("Save it as UTF-8.");
  }));

test("--version is the package's", () =>
  withProduct("Version", async (product) => {
    expect(await product.run("--version")).toBe(`${JSON.parse(readFileSync("package.json", "utf8")).version}\n`);
  }));

test("with no worker, a backfill warns and then gives up", () =>
  withProduct("No worker", async (product, defer) => {
    const servers = await temporaryServers();
    defer(() => servers.discard());
    product.settings = servers.environment;
    await product.run("migrate");
    const backfill = product.start("backfill", "celer", "--chain", "ethereum", "--from", "1h");
    expect(await backfill.exited).toBe(1);
    expect(backfill.output).toMatch(/No worker answers yet[^]*No worker answered in 30 s/);
  }));

test("following all from a block leaves out the bridges that have no blocks", () =>
  withProduct("All from a block", async (product) => {
    const command = product.start("follow", "--all", "--chain", "ethereum", "--from-block", 1);
    await command.exited;
    expect(command.output).toMatch(/Left out relay, which is read from an API[^]*DB_URL is not set/);
  }));
