import { z } from "zod";
import { fullType, type MoveCall } from "../../kit/families/sui.js";

const moveCall = z.object({
  package: z.string(),
  module: z.string(),
  function: z.string(),
  typeArguments: z.array(z.string()).default([]),
  arguments: z.array(z.object({ input: z.int().optional(), result: z.int().optional() })).default([]),
});

/** `transactionJson`, which has the shape of the gRPC API's transactions. */
export const transactionJson = z.object({
  kind: z.object({
    programmableTransaction: z
      .object({
        inputs: z.array(z.object({ pure: z.base64().optional() })).default([]),
        commands: z.array(z.object({ moveCall: moveCall.optional() })).default([]),
      })
      .optional(),
  }),
});

export function callsIn({ kind }: z.infer<typeof transactionJson>): MoveCall[] {
  const { inputs = [], commands = [] } = kind.programmableTransaction ?? {};
  const bytes = inputs.map(({ pure }) => (pure === undefined ? undefined : Buffer.from(pure, "base64")));
  const results: (MoveCall | undefined)[] = [];
  for (const { moveCall: call } of commands) {
    results.push(
      call && {
        target: fullType(`${call.package}::${call.module}::${call.function}`),
        types: call.typeArguments.map(fullType),
        args: call.arguments.map(({ input = -1, result = -1 }) => bytes[input] ?? results[result]),
      },
    );
  }
  return results.filter((call) => call !== undefined);
}
