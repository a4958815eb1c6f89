import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { adminToken, call } from "../api.js";
import { Card, Empty } from "../parts/frames.js";
import { useInstallation } from "../parts/names.js";

/** Who acted, for the log. */
export const BY = { by: "the console" };

/** Runs one piece of work at a time, and keeps its error to show. */
function useWork() {
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  function run(work: () => Promise<unknown>) {
    if (isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({}),
      (error: unknown) => setState({ error: (error as Error).message }),
    );
  }
  return {
    run,
    isBusy,
    complaint: error && (
      <p class="complaint" role="alert">
        {error}
      </p>
    ),
  };
}

interface ActionProps {
  children: string;
  /** What it acts on, for those who cannot see the row. */
  subject?: string;
  /** Asked first, if the action cannot be undone. */
  question?: string;
  act: () => Promise<unknown>;
}

/** A button that only the operator sees. While busy it is not `disabled`, which would lose the keyboard's place. */
export function Action({ children, subject, question, act }: ActionProps) {
  const { run, isBusy, complaint } = useWork();
  if (!adminToken.use()) return null;
  return (
    <>
      <button
        aria-label={subject && `${children} ${subject}`}
        aria-disabled={isBusy}
        onClick={() => (!question || confirm(question)) && run(act)}
      >
        {children}
      </button>
      {complaint}
    </>
  );
}

export type Values = Partial<Record<string, string>>;

/** Hands over the fields that are filled in. Those that share a name come joined by commas. */
export function Form({
  verb,
  act,
  children,
}: {
  verb: string;
  act: (values: Values) => Promise<unknown>;
  children: ComponentChildren;
}) {
  const { run, isBusy, complaint } = useWork();
  function submit(event: Event) {
    event.preventDefault();
    const data = new FormData(event.target as HTMLFormElement);
    const entries = [...data.keys()].map((name) => [name, (data.getAll(name) as string[]).join().trim()] as const);
    run(() => act(Object.fromEntries(entries.filter(([, value]) => value))));
  }
  return (
    <form class="fields" onSubmit={submit}>
      {children}
      <button class="primary" aria-disabled={isBusy}>
        {verb}
      </button>
      {complaint}
    </form>
  );
}

export const Field = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <label>
    <span>{label}</span>
    {children}
  </label>
);

/** What only the operator may see. It is given the token. */
export function Locked({ title, children }: { title: string; children: (token: string) => ComponentChildren }) {
  const token = adminToken.use();
  if (token) return <>{children(token)}</>;
  return (
    <Card title={title}>
      <Empty>Unlock with the admin token to see this.</Empty>
    </Card>
  );
}

async function unlock({ token = "" }: Values): Promise<void> {
  await call("v1/installation/admin", { token: /^[ -~]+$/.test(token) ? token : undefined }).catch((error: unknown) => {
    throw (error as Error).cause === 401 ? new Error("That is not this API's ADMIN_TOKEN.") : error;
  });
  adminToken.set(token);
}

export function Unlock() {
  const token = adminToken.use();
  if (!useInstallation().hasAdminToken) {
    return (
      <p class="quiet">
        Read-only. To act from here, start the API with <code>ADMIN_TOKEN</code>.
      </p>
    );
  }
  if (token) return <button onClick={() => adminToken.set(undefined)}>Forget the token</button>;
  return (
    <Form verb="Unlock" act={unlock}>
      <input
        name="token"
        type="password"
        aria-label="Admin token"
        placeholder="Admin token"
        autocomplete="off"
        required
      />
    </Form>
  );
}
