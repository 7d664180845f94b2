import type { PROFILE_NAMES } from "../../api/settings";
import type { ProfileSource } from "../ranking/profile";
import aMem from "./built-in/a-mem.yaml";
import defaultProfile from "../ranking/default-profile.yaml";
import hipporag from "./built-in/hipporag.yaml";
import hipporag2 from "./built-in/hipporag2.yaml";
import ldAgent from "./built-in/ld-agent.yaml";
import mem0 from "./built-in/mem0.yaml";
import mem0g from "./built-in/mem0g.yaml";
import memgpt from "./built-in/memgpt.yaml";
import memorybank from "./built-in/memorybank.yaml";
import memoryos from "./built-in/memoryos.yaml";
import nanobot from "./built-in/nanobot.yaml";
import scm from "./built-in/scm.yaml";
import secom from "./built-in/secom.yaml";
import tim from "./built-in/tim.yaml";

const PROFILES = {
  default: defaultProfile,
  nanobot,
  tim,
  memorybank,
  memgpt,
  "a-mem": aMem,
  memoryos,
  hipporag,
  hipporag2,
  "ld-agent": ldAgent,
  scm,
  mem0,
  mem0g,
  secom,
} satisfies Record<(typeof PROFILE_NAMES)[number], unknown>;

export const BUILT_IN = new Map(Object.entries(PROFILES) as [string, ProfileSource][]);
