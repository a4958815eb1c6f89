import { changePause } from "./pause.js";

export default function resume(name: string, { chain }: { chain?: string }): Promise<void> {
  return changePause(name, chain, undefined);
}
