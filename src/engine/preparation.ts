import type { Digested } from "../api/archive";
import type { PreparedNote } from "../api/delivery";
import { untilFree } from "../platform/lock";
import { readExplained } from "./delivery/explained";
import { prepare, unsavedNotes, type PrepareOptions } from "./delivery/prepare";
import { readPrepared } from "./delivery/prepared";
import { Subjects } from "./delivery/subjects";
import type { Ran } from "./digest/due";
import { withNotes, type ServicesForNotes } from "./notes-alone";
import type { Services } from "./services";

/** Keeps what hooks read up to date. One process at a time prepares, and each first sees whether another has done its work. */
export class Preparation {
  constructor(private readonly services: Services) {}

  /** For a hook or a preview, which is waiting. */
  notes(): Promise<PreparedNote[]> {
    const { services } = this;
    const notes = (): Promise<ServicesForNotes> => withNotes(services, { pins: true });
    return untilFree(async () => {
      const prepared = this.saved({ allRecords: false }) ?? (await this.tryToPrepare(notes, { allRecords: false }));
      // The notes are saved before the subjects, which may take long.
      return prepared === "busy" ? (readPrepared(services.layout, services.settings)?.notes ?? "busy") : prepared;
    });
  }

  /** Gives the archivist the current notes, and prepares what it leaves. */
  async aroundDigest(run: (notes: ServicesForNotes) => Promise<Ran>): Promise<Digested> {
    const notes = await withNotes(this.services, { pins: true });
    const { digested, records } = await run(notes);
    // A record that was edited by hand shows in no stamp.
    const saved = (): PreparedNote[] | undefined => (digested.analysed > 0 ? undefined : this.saved({ allRecords: true }));
    await untilFree(async () => saved() ?? this.tryToPrepare(() => notes, { allRecords: true, records }));
    return digested;
  }

  private saved({ allRecords }: { allRecords: boolean }): PreparedNote[] | undefined {
    const { layout, settings } = this.services;
    const saved = readPrepared(layout, settings);
    const subjects = Subjects.beside(saved, layout);
    const isCurrent = subjects && subjects.header.history === readExplained(this.services)?.stamp;
    return isCurrent && !(allRecords && subjects.header.isPartial) ? saved?.notes : undefined;
  }

  private async tryToPrepare(
    notes: () => ServicesForNotes | Promise<ServicesForNotes>,
    options: PrepareOptions,
  ): Promise<PreparedNote[] | "busy"> {
    const { storage } = this.services;
    const work = async (isHeld: boolean): Promise<PreparedNote[]> =>
      isHeld ? prepare(await notes(), options) : unsavedNotes(await notes());
    return storage.withLock("playbook", work, { persist: storage.mayWrite });
  }
}
