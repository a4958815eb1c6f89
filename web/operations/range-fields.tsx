import { BridgeOptions, useInstallation } from "../parts/names.js";
import { linkWith, place, replace } from "../place.js";
import { Field, type Values } from "./actions.js";

/** A form's fields for a bridge, a chain and a range. They live in the URL, so that all forms of a page share them. */
export function RangeFields({ withoutEnd, isOneChain }: { withoutEnd: string; isOneChain?: boolean }) {
  const { bridges, chainName } = useInstallation();
  const { query } = place.use();
  const shared = (name: string, usual = "") => ({
    name,
    value: query[name] ?? usual,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      replace(linkWith({ ...(name === "bridge" && { chain: undefined }), [name]: currentTarget.value })),
  });
  return (
    <>
      <Field label="Bridge">
        <select {...shared("bridge")} required>
          <option value="">Choose…</option>
          <BridgeOptions />
        </select>
      </Field>
      <Field label="Chain">
        <select {...shared("chain")} required={isOneChain}>
          <option value="">{isOneChain ? "Choose…" : "All of its chains"}</option>
          {bridges
            .find(({ name }) => name === query.bridge)
            ?.chains.map((key) => (
              <option value={key}>{chainName(key)}</option>
            ))}
        </select>
      </Field>
      <Field label="By">
        <select {...shared("unit", "time")}>
          <option value="time">Time</option>
          <option value="block">Block</option>
        </select>
      </Field>
      <Field label="From">
        <input {...shared("from")} required placeholder={query.unit === "block" ? "21000000" : "7d, 2026-01-31"} />
      </Field>
      <Field label="To">
        <input {...shared("to")} placeholder={withoutEnd} />
      </Field>
    </>
  );
}

/** A form's values as the API takes them. */
export const withRange = ({ unit, from, to, ...rest }: Values): Values =>
  unit === "time"
    ? { ...rest, from, to }
    : { ...rest, fromBlock: from?.replaceAll(",", ""), toBlock: to?.replaceAll(",", "") };
