import { type Override, spellOverride } from "../../src/model/override.js";
import { change, useApi, withQuery } from "../api.js";
import { Badge, Card } from "../parts/frames.js";
import { ChainLink, TokenSymbol, useInstallation } from "../parts/names.js";
import { type Column, LoadedTable } from "../parts/table.js";
import { place } from "../place.js";
import type { List, Token } from "../shapes.js";
import { Action, BY, Field, Form, Locked } from "./actions.js";

type Overridden = Token & { override: Override; isRepricing: boolean };

const PATH = "v1/token-overrides";

async function takeBack({ chain, address }: Overridden) {
  const reason = prompt("Take the override back, and reprice the token's history? Say why, for the log.");
  if (reason !== null) await change("DELETE", withQuery(PATH, { chain, token: address, ...BY, reason }));
}

const COLUMNS: Column<Overridden>[] = [
  {
    title: "Token",
    cell: (token) => (
      <>
        <b>
          <TokenSymbol {...token} />
        </b>
        <small>
          <ChainLink name={token.chain} />
        </small>
      </>
    ),
  },
  { title: "History", cell: ({ isRepricing }) => <Badge state={isRepricing ? "repricing" : "repriced"} /> },
  { title: "Override", class: "fill span prose", cell: ({ override }) => spellOverride(override) || "Taken back" },
  {
    title: "Actions",
    class: "untitled span",
    cell: (token) =>
      spellOverride(token.override) && (
        <Action subject={token.address} act={() => takeBack(token)}>
          Take back
        </Action>
      ),
  },
];

function NewOverride() {
  const { chains } = useInstallation();
  const { query } = place.use();
  return (
    <Card
      title="Override a token"
      note="What you leave empty stays as it is. Workers then reprice all of the token's history."
    >
      <Form verb="Override" act={(values) => change("POST", PATH, { ...values, ...BY })}>
        <Field label="Chain">
          <select name="chain" required>
            <option value="">Choose…</option>
            {chains
              .toSorted((a, b) => a.name.localeCompare(b.name))
              .map(({ key, name }) => (
                <option value={key} selected={key === query.chain}>
                  {name}
                </option>
              ))}
          </select>
        </Field>
        <Field label="Token">
          <input name="token" required placeholder="An address or a symbol" defaultValue={query.token} />
        </Field>
        <Field label="Price key">
          <input name="priceKey" placeholder="coingecko:tether" />
        </Field>
        <Field label="Decimals">
          <input name="decimals" inputMode="numeric" size={4} />
        </Field>
        <Field label="Blocklisted">
          <select name="isBlocked">
            <option value="">As it is</option>
            <option value="true">Yes</option>
            <option value="false">No</option>
          </select>
        </Field>
        <Field label="Reason">
          <input name="reason" maxLength={500} />
        </Field>
      </Form>
    </Card>
  );
}

function Current({ token }: { token: string }) {
  const tokens = useApi<List<Overridden>>(PATH, { token, everySeconds: 3 });
  return (
    <Card title="Overridden tokens">
      <LoadedTable
        class="stacking"
        from={tokens}
        columns={COLUMNS}
        keyOf={({ chain, address }) => `${chain} ${address}`}
        first={25}
        empty="No token is overridden."
      />
    </Card>
  );
}

export const Overrides = () => (
  <Locked title="Tokens">
    {(token) => (
      <>
        <NewOverride />
        <Current token={token} />
      </>
    )}
  </Locked>
);
