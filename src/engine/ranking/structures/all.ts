import type { StructureType } from "./base";
import { graph } from "./graph";
import { hierarchical } from "./hierarchical";
import { hybrid } from "./hybrid";
import { keyValue } from "./key-value";
import { shortTerm } from "./short-term";
import { vector } from "./vector";

export const STRUCTURES: Record<string, StructureType> = {
  short_term: shortTerm,
  key_value: keyValue,
  vector,
  graph,
  hierarchical,
  hybrid,
};
