import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "@jest/globals";
import { address, eventOf, transfersOf } from "../../test/adapters/support.js";
import { chainById } from "../model/chains.js";
import { loadRegistry } from "./registry.js";

const root = mkdtempSync(join(tmpdir(), "bridgeflow-registry-"));
afterAll(() => rmSync(root, { recursive: true }));

function load(files) {
  const folder = mkdtempSync(join(root, "bridges-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return loadRegistry({ BRIDGES_DIR: folder });
}

const CONTRACT = address("b1");
const KIT = `import { at, defineBridge, defineChain, deposit, extendBridge, NATIVE, tokensIn } from "bridgeflow/kit";\n`;
const bridge = (facts = "") =>
  `${KIT}export default defineBridge({ id: 10001, name: "mine", displayName: "Mine", watches: at({ base: "${CONTRACT}" }, tokensIn()), ${facts} });`;

describe("a user's folder", () => {
  test.each(["js", "mjs", "ts"])("adds a bridge from a .%s file", async (extension) => {
    const registry = await load({ [`mine.${extension}`]: `\uFEFF${bridge()}`, "notes.md": "#", "_shared.js": "" });
    expect(registry.bridge("MINE")).toMatchObject({ id: 10001, slug: "mine", chains: ["base"] });
  });

  test("may use types and the family helpers", async () => {
    const registry = await load({
      "mine.ts": `${KIT}import { wallets } from "bridgeflow/kit/wallets";
        const id: number = 10001;
        export default defineBridge({ id, name: "mine", displayName: "Mine", watches: wallets({ base: "${CONTRACT}" }) });`,
    });
    expect(registry.bridge("mine").watches.map(({ kind }) => kind)).toEqual(["logs", "logs", "transactions"]);
  });

  test("extends a built-in bridge to a chain that a later file defines", async () => {
    const files = {
      "a.js": `${KIT}export default extendBridge("rhinofi", (rulesOn) => at({ acme: "${CONTRACT}" }, rulesOn("base")));`,
      "z.js": `${KIT}export const acme = defineChain({ key: "acme", name: "Acme One", chainId: 987654321 });`,
    };
    await load(files);
    const registry = await load(files);
    const rhinofi = registry.bridge("rhinofi");
    const log = eventOf(rhinofi, "acme", CONTRACT, "BridgedDeposit", { token: address("c1"), amount: 5 });
    expect(await transfersOf(rhinofi, "acme", [log])).toMatchObject([{ isDeposit: true, amount: 5n }]);
    expect(rhinofi.chains).toContain("base");
    expect([registry.chain("acme one").key, chainById(987654321)]).toEqual(["acme", "acme"]);
  });

  test("that is set must exist", async () => {
    await expect(loadRegistry({ BRIDGES_DIR: join(root, "absent") })).rejects.toThrow(/absent.*Point BRIDGES_DIR/);
  });

  test.each([
    ["a syntax error", `${KIT}\nconst = 1;`, /broken\.js:3: .*Unexpected token/],
    ["a throw", `${KIT}throw new Error("not today");`, /broken\.js:2: not today\. Correct the file/],
    ["an unknown import", `import "no-such-package";`, /broken\.js.*no-such-package/],
    ["no definition", "export default {};", /broken\.js: it exports no defineBridge/],
    ["a missing fact", bridge("displayName: undefined"), /broken\.js:2: defineBridge: displayName must be a string/],
    ["a misspelt fact", bridge("firstBlock: 1"), /unknown firstBlock/],
    ["rules that are not placed", bridge("watches: [tokensIn()]"), /watches must be made by at/],
    ["no watches", bridge("watches: []"), /mine watches nothing/],
    ["a taken id", bridge("id: 39"), /the id 39 is taken by rhinofi/],
    ["a taken name", bridge(`name: "Orbiter"`), /taken by orbiter/],
    [
      "a chain's name for its key",
      bridge(`watches: at({ gnosis: "${CONTRACT}" }, tokensIn())`),
      /Did you mean xdai\? C/,
    ],
    ["a short address", bridge(`watches: at({ base: "0x12" }, tokensIn())`), /"0x12" on base is not an address/],
    ["a rule that was not called", bridge(`watches: at({ base: "${CONTRACT}" }, tokensIn)`), /a rule must be/],
    ["a bad ABI", bridge(`watches: at({ base: "${CONTRACT}" }, deposit("event A(uint7 a)", () => {}))`), /is no event/],
    ["a known chain", `${KIT}export default defineChain({ key: "b", chainId: 8453 });`, /chainId of the chain base/],
    ["an unknown bridge", `${KIT}export default extendBridge("orbitr", () => []);`, /Did you mean orbiter\?/],
    ["absent rules", `${KIT}export default extendBridge("fxrp", (on) => on("base"));`, /no rules on base.*are flare/],
  ])("names the file that has %s", async (_, text, message) => {
    const error = await load({ "broken.js": text }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
    expect(error.message).toContain("broken.js");
  });
});
