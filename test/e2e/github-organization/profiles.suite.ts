// Every kind on each sort of GitHub, and through `import` and `plan`.
import assert from "node:assert/strict";
import { parseAllDocuments } from "yaml";
import { SCENARIOS } from "../../harness/scenario.ts";
import { actions, environmentOf, frugal, plan } from "../cli/run.ts";
import { ROWS as CORE } from "../github/kinds.suite.ts";
import { ALL_ROWS, subjectsOf } from "./rows.suite.ts";

/** The kinds that a profile does not have. */
const LACKS = {
  free: [
    "OrganizationRuleset",
    "OrganizationRepositoryRole",
    "Organization",
    "EmuGroupMapping",
    "TeamSyncGroupMapping",
  ],
  "enterprise-server": ["TeamSyncGroupMapping"],
  "managed-users": ["TeamSyncGroupMapping"],
};
const UNDISCOVERED = ["RepositoryFile", "Branch", "Organization"];
const [wholeLife] = Object.values(SCENARIOS);

export function profiles(test) {
  for (const [profile, lacks] of Object.entries(LACKS)) {
    for (const kind of Object.keys({ ...CORE, ...ALL_ROWS })) {
      const lacked = lacks.includes(kind);
      test(
        `${profile}: ${kind} ${lacked ? "says that it is not there" : "leads its life"}`,
        { simulator: { profile } },
        async (w, t) => {
          const subject = CORE[kind]
            ? { kind, ...CORE[kind](w.org) }
            : (await subjectsOf(w, [kind], t))[0];
          if (!lacked) return wholeLife(w, subject);
          await w.reports(
            await w.create(kind, "subject", subject.forProvider),
            "Synced=False",
            /plan|token/,
          );
        },
      );
    }
  }

  for (const kind of Object.keys(ALL_ROWS)) {
    const profile = kind === "EmuGroupMapping" ? "managed-users" : "github.com";
    test(
      `${kind} is imported, and then plans no change`,
      { simulator: { profile } },
      async (w, t) => {
        const [subject] = await subjectsOf(w, [kind], t);
        const name = subject.seed();
        const env = environmentOf(w.github);
        const { status, stdout, stderr } = await frugal(
          ["import", "github", "--manage", "--kind", kind],
          env,
        );
        if (UNDISCOVERED.includes(kind)) return assert.match(stderr, /not imported, since/);
        assert.equal(status, 0, stderr);
        const names = parseAllDocuments(stdout).map(
          (it) => it.toJS().metadata.annotations?.["crossplane.io/external-name"],
        );
        // A link has none, and the plan shows that it is found by its ends.
        assert.ok(
          names.includes(name) || names.includes(undefined),
          `${name} is not among ${names}`,
        );
        const result = await plan(env, stdout);
        assert.deepEqual(
          [result.errors, actions(result), result.summary.unchanged],
          [[], [], names.length],
        );
      },
    );
  }
}
