export { backfill } from "./backfill.js";
export { deliver } from "./deliver.js";
export { follow } from "./follow.js";
export { dailyRollup, hourlyRollup, rollups } from "./rollups.js";
export { settle } from "./settle.js";
