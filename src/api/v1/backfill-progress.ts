export { backfillProgressRoute } from "./backfills.js";
