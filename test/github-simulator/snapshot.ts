import { Entity } from "./state/entity.ts";
import type { Organization } from "./state/organization.ts";

/** What moves by itself, or only says which of two equal things this is. */
const INCIDENTAL =
  /^(state|id|createdAt|updatedAt|created_at|pushedAt|size|lastUsed|deliveries|invitationsSent|finishCopy)$/;

/** All that GitHub stores for an organisation, as a value that can be compared. */
export function snapshot(org: Organization): unknown {
  const walk = (value: unknown, owned: boolean): unknown => {
    if (value instanceof Entity && !owned) return `${value.typename} ${value.id}`;
    if (value instanceof Map) {
      const entries = [...value].map(([key, each]) => [
        `${walk(key, false)}`.replace(/(^|\/)\d+$/, ""),
        walk(each, true),
      ]);
      return entries
        .map((entry) => JSON.stringify(entry))
        .sort()
        .map((text) => JSON.parse(text));
    }
    if (Array.isArray(value)) return value.map((each) => walk(each, false));
    if (value === null || typeof value !== "object") return value;
    if (Buffer.isBuffer(value)) return value.toString();
    // Of a commit, only its files.
    if ("files" in value) return walk(value.files, false);
    const kept = Object.entries(value).filter(
      ([name, each]) => each !== undefined && !INCIDENTAL.test(name),
    );
    return Object.fromEntries(
      kept.sort(([a], [b]) => a.localeCompare(b)).map(([name, each]) => [name, walk(each, false)]),
    );
  };
  return walk(org, true);
}
