export interface ModelInfo {
  /** Safe as a file name. Differs whenever the vectors would, so that two models' vectors never mix. */
  id: string;
  /** The preset, Hub id or folder, for people. */
  name: string;
  /** The languages that it knows. */
  languages: "english" | "chinese" | "any";
  /** Its table of words keeps each close to its translations. */
  translates?: true;
  /** Under this cosine, a passage is probably not about the query. Models differ widely. */
  relatedCosine: number;
  /** From this cosine up, two short statements that share some words probably say the same. */
  paraphraseCosine: number;
}
