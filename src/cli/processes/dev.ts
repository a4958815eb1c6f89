import { adopt, configured, DEV_FOLDER, serverSettings } from "../../local/joining.js";
import { ownSettings } from "../context.js";
import { LocalRun, openToAnalysts, type Ports, printAddresses } from "./local-run.js";

const STARTER_BRIDGES = ["across", "celer", "circle"];
const STARTER_CHAINS = ["ethereum", "arbitrum", "base"];
const STARTER = STARTER_BRIDGES.flatMap((bridge) => STARTER_CHAINS.map((chain) => ({ bridge, chain })));

export default async function dev({ starter, ...ports }: Ports & { starter?: boolean }): Promise<void> {
  // A mistyped setting is reported before anything is started.
  ownSettings();
  const run = new LocalRun();
  await run.until(async () => {
    console.log(`Starting bridgeflow. Its local data is in ${DEV_FOLDER}.`);
    const servers = await run.startServers(DEV_FOLDER, ports, configured());
    adopt(servers.environment);
    const { api, sql, control } = await run.startProduct();
    if (starter) await control.follow(STARTER);
    servers.publish(serverSettings());
    printAddresses(api, servers, await openToAnalysts(sql, servers));
    console.log(
      starter
        ? `Following ${STARTER_BRIDGES.join(", ")} on ${STARTER_CHAINS.join(", ")}. For history: \`npx bridgeflow backfill across --chain ethereum --from 1d\`.`
        : "To follow a bridge: `npx bridgeflow follow across --chain ethereum`.",
    );
  });
}
