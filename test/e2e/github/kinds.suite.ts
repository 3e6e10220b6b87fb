// One row per kind for the shared scenario. A row first makes what its resource depends on.
import { SCENARIOS } from "../../harness/scenario.ts";

export const ROWS = {
  Repository: (org) => ({
    forProvider: { name: "api", description: "The API", allowAutoMerge: true },
    created: ["The API", true],
    edit: { description: "Version 2", allowAutoMerge: false },
    edited: ["Version 2", false],
    read() {
      const settings = org.repository("api")?.settings;
      return settings && [settings.description, settings.allow_auto_merge];
    },
    drift: () => Object.assign(org.repository("api").settings, { description: "drift" }),
    seed() {
      org.addRepository("api", { description: "The API", allow_auto_merge: true });
      return "api";
    },
  }),

  Team: (org) => ({
    forProvider: { name: "Platform", description: "Runs it", privacy: "closed" },
    created: ["Runs it", "closed"],
    edit: { description: "Hides it", privacy: "secret" },
    edited: ["Hides it", "secret"],
    read() {
      const team = org.team("platform");
      return team && [team.description, team.privacy];
    },
    drift: () => Object.assign(org.team("platform"), { description: "drift" }),
    seed: () => `${org.addTeam("Platform", { description: "Runs it", privacy: "closed" }).id}`,
  }),

  TeamRepository(org) {
    const [team, api] = [org.addTeam("Platform"), org.addRepository("api")];
    return {
      forProvider: { teamId: `${team.id}`, repository: "api", permission: "push" },
      created: "write",
      edit: { permission: "pull" },
      edited: "read",
      read: () => team.grants.get(api),
      drift: () => team.grant(api, "admin"),
      seed() {
        team.grant(api, "push");
        return `${team.id}:api`;
      },
    };
  },

  TeamMembership(org) {
    const [team, alice] = [org.addTeam("Platform"), org.addMember("alice")];
    return {
      forProvider: { teamId: "platform", username: "alice", role: "member" },
      created: "member",
      edit: { role: "maintainer" },
      edited: "maintainer",
      read: () => team.members.get(alice),
      drift: () => team.members.set(alice, "maintainer"),
      seed() {
        team.members.set(alice, "member");
        return "platform:alice";
      },
    };
  },
};

export function kinds(test) {
  for (const [kind, row] of Object.entries(ROWS)) {
    for (const [steps, scenario] of Object.entries(SCENARIOS)) {
      test(`${kind}: ${steps}`, (w) => scenario(w, { kind, ...row(w.org) }));
    }
  }
}
