import { oneLine } from "../model/text.js";
import { ask } from "../runtime/http.js";
import { log } from "../runtime/log.js";
import { guardUrl } from "../runtime/secrets.js";
import type { Settings } from "../runtime/settings.js";
import type { Sql } from "../store/database.js";
import {
  type Alert,
  claimAlerts,
  closeIncidents,
  type IncidentKind,
  openIncidents,
  returnAlerts,
  unresolvedIncidents,
} from "../store/incidents.js";
import { streamStatuses } from "../store/status.js";
import { backfillTroubles } from "./backfill-troubles.js";
import { lingers, troublesOf } from "./troubles.js";
import { VolumeWatch } from "./volume-watch.js";
import { webhookTroubles } from "./webhooks/troubles.js";

const MOST_CHARACTERS = 2000;

const TITLES: Record<IncidentKind, string> = {
  failing: "Failing",
  stalled: "Stalled",
  backfill: "Failing backfill",
  "old-head": "Old head",
  quarantine: "Quarantined events",
  "deep-reorg": "Deep reorg",
  prices: "Missing prices",
  webhook: "Disabled webhook",
  volume: "Unusual volume",
  "frozen-finality": "Frozen finality",
};

/** In a code span, outside text is neither Markdown nor a link. */
const quoted = (text: string) => `\`${oneLine(text, 400).replaceAll("`", "'")}\``;

const lineOf = ({ kind, subject, message, told }: Alert) =>
  told === "opened"
    ? `**${TITLES[kind]}**: ${quoted(subject)} ${quoted(message)}`
    : `**Recovered** (${TITLES[kind].toLowerCase()}): ${quoted(subject)}`;

/** One message, however many streams a dead chain takes with it. */
export function messageOf(alerts: readonly Alert[]): string {
  const lines = alerts.map(lineOf);
  const withRest = (count: number) =>
    [
      ...lines.slice(0, count),
      ...(count < lines.length ? [`… and ${lines.length - count} more: see \`bridgeflow status\`.`] : []),
    ].join("\n");
  let count = Math.min(lines.length, 40);
  while (withRest(count).length > MOST_CHARACTERS) count--;
  return withRest(count);
}

async function post(webhook: string, content: string): Promise<void> {
  guardUrl(webhook);
  const { status } = await ask(webhook, { json: { content, allowed_mentions: { parse: [] } }, timeoutMs: 10_000 });
  if (status >= 300) throw new Error(`DISCORD_WEBHOOK answered HTTP ${status}`);
}

/** Opens and closes incidents to match the streams, and tells on-call of each once. A kept `volumes` saves most of its work. */
export async function raiseAlerts(
  sql: Sql,
  { DISCORD_WEBHOOK, ALERT_AFTER_SECONDS }: Settings,
  volumes = new VolumeWatch(),
): Promise<void> {
  const open = await unresolvedIncidents(sql);
  const statuses = await streamStatuses(sql);
  const troubles = [
    ...troublesOf(statuses, ALERT_AFTER_SECONDS),
    ...(await backfillTroubles(sql, statuses, ALERT_AFTER_SECONDS)),
    ...(await webhookTroubles(sql)),
    ...(await volumes.troubles(
      sql,
      statuses,
      open.filter(({ kind }) => kind === "volume"),
    )),
  ];
  const present = new Set(troubles.map(({ kind, subject }) => `${kind} ${subject}`));
  const over = open.filter(
    (incident) => !present.has(`${incident.kind} ${incident.subject}`) && !lingers(incident, statuses),
  );
  await closeIncidents(
    sql,
    over.map(({ id }) => id),
  );
  await openIncidents(sql, troubles);

  const alerts = await claimAlerts(sql);
  if (alerts.length === 0) return;
  try {
    if (DISCORD_WEBHOOK) await post(DISCORD_WEBHOOK, messageOf(alerts));
  } catch (error) {
    await returnAlerts(sql, alerts);
    throw error;
  }
  for (const { kind, subject, message, told } of alerts) {
    if (told === "opened") log.warn({ kind, subject, detail: message }, "incident opened");
    else log.info({ kind, subject }, "incident closed");
  }
}
