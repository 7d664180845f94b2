const MOVED = String.raw`(?:moved|switched|migrated|changed|reverted|renamed|(?:up|down)graded|raised|lowered|increased|reduced|bumped)(?: \S+){0,6} to`;

/** Words by which a statement says that things are no longer as they were. It stands alone so that looking for them loads nothing else. */
export const CHANGE_CUE = new RegExp(
  String.raw`\b(?:${MOVED}|(?:moved|switched) away|stopped using|no longer|any ?more|(?<!\b(?:for|right|until|by) )now)\b|改[用成为]|换成|[移换]到|不再`,
  "i",
);
