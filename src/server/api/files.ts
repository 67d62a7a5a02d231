import { z } from "zod";
import { bitByBit } from "../../engine/pace";
import { MOST_AT_ONCE } from "../../flow/batches";
import { compileFlow } from "../../flow/compile";
import { flowOrTool } from "../../flow/read";
import { checkOptions } from "../drafts";
import { procedure, router } from "./trpc";

export const files = router({
  /** The problems that a flow file would have here, with this team's secrets and connections. It stores nothing. */
  check: procedure
    .meta({ role: "viewer" })
    .input(z.object({ flow: flowOrTool }))
    .mutation(({ ctx, input }) => compileFlow(input.flow, checkOptions(ctx.app, ctx.teamId)).problems),

  /** The same for each of several. */
  checkAll: procedure
    .meta({ role: "viewer" })
    .input(z.object({ flows: z.array(flowOrTool).max(MOST_AT_ONCE) }))
    .mutation(({ ctx, input }) => {
      const options = checkOptions(ctx.app, ctx.teamId);
      return bitByBit(input.flows, (flow) => compileFlow(flow, options).problems);
    }),
});
