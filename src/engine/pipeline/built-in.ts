import type { ProfileSource } from "./profile";
import aMem from "./profiles/a-mem.yaml";
import defaultProfile from "./profiles/default.yaml";
import hipporag from "./profiles/hipporag.yaml";
import hipporag2 from "./profiles/hipporag2.yaml";
import ldAgent from "./profiles/ld-agent.yaml";
import mem0 from "./profiles/mem0.yaml";
import mem0g from "./profiles/mem0g.yaml";
import memgpt from "./profiles/memgpt.yaml";
import memorybank from "./profiles/memorybank.yaml";
import memoryos from "./profiles/memoryos.yaml";
import nanobot from "./profiles/nanobot.yaml";
import scm from "./profiles/scm.yaml";
import secom from "./profiles/secom.yaml";
import tim from "./profiles/tim.yaml";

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
};

export const BUILT_IN = new Map(Object.entries(PROFILES) as [string, ProfileSource][]);
