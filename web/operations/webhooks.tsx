import { useState } from "preact/hooks";
import { EVENT_TYPES } from "../../src/model/events.js";
import { change, useApi } from "../api.js";
import { count } from "../format.js";
import { Badge, Card } from "../parts/frames.js";
import { Ago } from "../parts/names.js";
import { type Column, LoadedTable } from "../parts/table.js";
import { linkWith, place, replace } from "../place.js";
import type { Attempt, List, Webhook } from "../shapes.js";
import { Action, Field, Form, Locked } from "./actions.js";

type WithSecret = Webhook & { secret: string };

const pathOf = ({ id }: Webhook) => `v1/webhooks/${encodeURIComponent(id)}`;
const nameOf = ({ description, site }: Webhook) => description ?? site;

const filterOf = ({ events, bridge, chain, token, address, minUsd }: Webhook) =>
  [events, bridge, chain, token, address, minUsd && [`$${count(minUsd)} or more`]]
    .flatMap((values) => (values ? values.join(", ") : []))
    .join(" · ");

const ATTEMPT_COLUMNS: Column<Attempt>[] = [
  {
    title: "Event",
    cell: ({ type, time }) => (
      <>
        {type}
        <small>
          <Ago time={time} />
        </small>
      </>
    ),
  },
  { title: "Outcome", cell: ({ error }) => <Badge state={error ? "failed" : "delivered"} /> },
  { title: "Took", class: "figure", cell: ({ durationMs }) => `${count(durationMs)} ms` },
  { title: "Reply", class: "fill span prose", cell: ({ status, error }) => error ?? `HTTP ${status ?? ""}` },
];

function Attempts({ webhook, token }: { webhook: Webhook; token: string }) {
  const attempts = useApi<List<Attempt>>(`${pathOf(webhook)}/attempts`, { token, everySeconds: 4 });
  return (
    <Card title="Attempts" note={`The latest for ${nameOf(webhook)}`}>
      <LoadedTable
        class="stacking"
        from={attempts}
        columns={ATTEMPT_COLUMNS}
        keyOf={({ id }) => id}
        empty="None yet. Test sends it an event now."
      />
    </Card>
  );
}

function Controls({ webhook, onSecret }: { webhook: Webhook; onSecret: (webhook: WithSecret) => void }) {
  const [path, subject, isDisabled] = [pathOf(webhook), nameOf(webhook), webhook.state === "disabled"];
  const attempts = linkWith({ webhook: webhook.id });
  return (
    <div class="actions">
      <a class="button" href={attempts}>
        Attempts
      </a>
      <Action subject={subject} act={() => change("POST", `${path}/test`).then(() => replace(attempts))}>
        Test
      </Action>
      <Action subject={subject} act={() => change("PATCH", path, { enabled: isDisabled })}>
        {isDisabled ? "Enable" : "Disable"}
      </Action>
      <Action
        subject={subject}
        question={`Give ${subject} a new secret? The old one signs for one more day.`}
        act={() => change<WithSecret>("POST", `${path}/rotate`).then(onSecret)}
      >
        Rotate
      </Action>
      <Action subject={subject} question={`Delete ${subject} and its attempts?`} act={() => change("DELETE", path)}>
        Delete
      </Action>
    </div>
  );
}

const Add = ({ onSecret }: { onSecret: (webhook: WithSecret) => void }) => (
  <Card title="Add a webhook" note="Filters take several values, with commas. An empty one lets all through.">
    <Form
      verb="Add"
      act={({ events = "", ...values }) =>
        events
          ? change<WithSecret>("POST", "v1/webhooks", { events, ...values }).then(onSecret)
          : Promise.reject(new Error("Choose at least one event."))
      }
    >
      <Field label="URL">
        <input name="url" type="url" required autocomplete="off" placeholder="https://example.com/hook" />
      </Field>
      <Field label="Description">
        <input name="description" />
      </Field>
      <Field label="Bridges">
        <input name="bridge" />
      </Field>
      <Field label="Chains">
        <input name="chain" />
      </Field>
      <Field label="Least value in USD">
        <input name="minUsd" inputMode="decimal" />
      </Field>
      <fieldset aria-label="Events">
        {EVENT_TYPES.map((type, i) => (
          <label class="check">
            <input type="checkbox" name="events" value={type} defaultChecked={i === 0} /> {type}
          </label>
        ))}
      </fieldset>
    </Form>
  </Card>
);

function Manage({ token }: { token: string }) {
  const webhooks = useApi<List<Webhook>>("v1/webhooks", { token, everySeconds: 4 });
  const [fresh, setFresh] = useState<WithSecret>();
  const { query } = place.use();
  const chosen = webhooks.value?.data.find(({ id }) => id === query.webhook);
  const columns: Column<Webhook>[] = [
    {
      title: "Webhook",
      cell: (webhook) => (
        <>
          <b>
            <bdi>{nameOf(webhook)}</bdi>
          </b>
          {webhook.description && <small>{webhook.site}</small>}
        </>
      ),
    },
    { title: "State", cell: ({ state }) => <Badge state={state} /> },
    {
      title: "Gets",
      class: "fill span prose",
      cell: (webhook) => (
        <>
          {filterOf(webhook)}
          {webhook.failure && <small class="out">{webhook.failure}</small>}
        </>
      ),
    },
    { title: "Actions", class: "untitled span", cell: (webhook) => <Controls webhook={webhook} onSecret={setFresh} /> },
  ];
  return (
    <>
      <Add onSecret={setFresh} />
      <Card title="Webhooks">
        {fresh && (
          <p class="notice" role="status">
            Copy the secret of {nameOf(fresh)} now. It is not shown again: <code>{fresh.secret}</code>
          </p>
        )}
        <LoadedTable
          class="stacking"
          from={webhooks}
          columns={columns}
          keyOf={({ id }) => id}
          empty="None yet. Add one above."
        />
      </Card>
      {chosen && <Attempts webhook={chosen} token={token} />}
    </>
  );
}

export const Webhooks = () => <Locked title="Webhooks">{(token) => <Manage token={token} />}</Locked>;
