import { changePause, type Options } from "./pause.js";

export default function resume(name: string, options: Options): Promise<void> {
  return changePause(name, options, false);
}
