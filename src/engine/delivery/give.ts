import type { FixResult } from "../../api/archive";
import { isStart, type Given, type MomentRequest } from "../../api/delivery";
import type { Memory } from "../../api/memory";
import { claim } from "../../platform/claims";
import { DAY_MS } from "../../platform/local-time";
import { within } from "../../platform/waiting";
import { withCaptureLock } from "../capture/capture-lock";
import { deliver, type DeliverySources, type WordMoment } from "./deliver";
import { catchUp, notesInTime, type HookServices } from "./notes-in-time";
import { personalBriefing } from "./personal";
import { readWithdrawn } from "./prepared";
import { addReceipt, receiptsOf } from "./receipts";
import { SILENCE } from "./wording";

/** The person is waiting. */
const PROMPT_DEADLINE_MS = 1000;
const NO_FIX: FixResult = { fixes: [], flaky: [] };

/** A moment in a hook: from what was prepared, and with a receipt. */
export async function give(request: MomentRequest, services: HookServices): Promise<string> {
  const { layout, settings, onTrouble } = services;
  const { moment, agent, session, subagent, hasLostContext, wasCleared } = request;
  const delivering = deliver(request, {
    ...services,
    notes: () => notesInTime(moment, services),
    prepare: (withinMs) => catchUp(services, withinMs),
    fix: (error) => fixFor(error, session, services),
    withdrawn: () => Promise.resolve(readWithdrawn(layout, settings)),
  });
  const wording = await (moment === "prompt" ? within(PROMPT_DEADLINE_MS, delivering) : delivering);
  if (!wording && !hasLostContext) return "";
  try {
    // Hooks of parallel calls must not both give one note.
    return await withCaptureLock(layout, () => {
      const { text, items } = wording?.(hasLostContext ? [] : receiptsOf(layout, request)) ?? SILENCE;
      const time = services.now().toISOString();
      if (items.length > 0 || hasLostContext)
        addReceipt(layout, {
          time,
          agent,
          session,
          subagent,
          moment,
          characters: text.length,
          hasLostContext,
          ...(wasCleared && { wasCleared }),
          items,
        });
      return text;
    });
  } catch (error) {
    onTrouble(error);
    return wording ? withoutReceipt(request, wording).text : "";
  }
}

/** What a hook would give at this moment, with no receipt, and why if that is less than usual. */
export async function preview(request: MomentRequest, sources: DeliverySources): ReturnType<Memory["preview"]> {
  const { consent, settings, redactPersonal } = sources;
  if (!consent.hasAgreed()) {
    const reason = "Hooks give nothing but your personal notes until you have agreed to memory in this clone.";
    return { ...personalBriefing(request, settings, redactPersonal), reason };
  }
  const given = (await deliver(request, sources))?.([]) ?? SILENCE;
  const setting = `give.${request.moment}` as const;
  // A hand-over, and the notes on a file that a command reads, have settings of their own.
  return given.text || settings[setting] ? given : { ...given, reason: `This moment is turned off by the memory.${setting} setting.` };
}

async function fixFor(error: string, session: string | undefined, services: HookServices): Promise<FixResult> {
  // What keeps the gate from answering is for the look-up to report.
  const found = await (await import("../fixes/error-index")).findLeads(error, services).catch(() => undefined);
  try {
    return found?.leads.length === 0 ? NO_FIX : await (await services.engine()).fix(error, session, found);
  } catch (trouble) {
    services.onTrouble(trouble);
    return NO_FIX;
  }
}

/** For a memory that is read-only. A claim in the person's own folder keeps the same notes from coming at every step. */
function withoutReceipt({ moment, session, subagent }: MomentRequest, wording: WordMoment): Given {
  const given = wording([]);
  return isStart(moment) || claim(JSON.stringify(["given", session, subagent, given.items]), DAY_MS) ? given : SILENCE;
}
