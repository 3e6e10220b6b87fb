import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../harness/paths.ts";

/** The policy that the manual tells users to give the provider. */
export function leastPolicy(): string {
  const manual = readFileSync(join(ROOT, "docs/iam-login.md"), "utf8");
  const blocks = [...manual.matchAll(/```json\n(.*?)```/gs)].map(([, text]) => JSON.parse(text));
  const Statement = blocks.flatMap((block) => block.Statement ?? block);
  return JSON.stringify({ Version: "2012-10-17", Statement });
}
