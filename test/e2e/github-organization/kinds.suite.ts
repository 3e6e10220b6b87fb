// One row per kind for the shared scenario. Each world has the repository `api` and two secrets.
import assert from "node:assert/strict";
import { externalName } from "../../harness/objects.ts";
import { SCENARIOS } from "../../harness/scenario.ts";
import { eventually } from "../../harness/wait.ts";
import { publicKey, setValues, value } from "./fixtures.ts";

const KEY = publicKey();
const HOOK_URL = "https://example.com/hush-hook";

function variable(values, place, name) {
  return {
    forProvider: { ...place, variableName: "region", value: "north" },
    created: "north",
    edit: { value: "south" },
    edited: "south",
    read: () => values.get("REGION")?.value,
    drift: () => values.put("REGION", "drift"),
    seed: () => values.put("REGION", "north") && `${name}REGION`,
  };
}

function secret(values, place, name) {
  return {
    forProvider: { ...place, secretName: "token", plaintextValueSecretRef: value("one") },
    created: "hush-one",
    edit: { plaintextValueSecretRef: value("two") },
    edited: "hush-two",
    read: () => values.get("TOKEN")?.value,
    drift: () => values.put("TOKEN", "drift"),
    seed: () => values.put("TOKEN", "hush-one") && `${name}TOKEN`,
  };
}

function ruleset(rulesets, place, conditions = {}) {
  const find = () => rulesets.named("Main");
  return {
    forProvider: {
      ...place,
      name: "Main",
      target: "branch",
      enforcement: "active",
      conditions: [{ refName: [{ include: ["~DEFAULT_BRANCH"] }], ...conditions }],
      rules: [{ deletion: true }],
    },
    created: ["deletion"],
    edit: { rules: [{ deletion: false, pullRequest: [{ requiredApprovingReviewCount: 2 }] }] },
    edited: ["pull_request"],
    read: () => find()?.settings.rules.map(({ type }) => type),
    drift: () => Object.assign(find().settings, { rules: [] }),
    seed: () => `${rulesets.add({ name: "Main", rules: [{ type: "deletion" }] }).id}`,
  };
}

const IN_API = { repository: "api" };
const IN_PRODUCTION = { repository: "api", environment: "prod/eu" };
const production = (api) => api.addEnvironment("prod/eu").actions;

export const ROWS = {
  Membership({ org, github }, _, context) {
    const bob = github.state.addUser("bob");
    const accepting = setInterval(() => org.invitationOf(bob) && org.acceptInvitation(bob), 50);
    context.after(() => clearInterval(accepting));
    return {
      forProvider: { username: "Bob", role: "member" },
      created: "member",
      edit: { role: "admin" },
      edited: "admin",
      read: () => org.members.get(bob),
      drift: () => org.members.set(bob, "admin"),
      seed: () => org.addMember("bob") && "acme:bob",
    };
  },

  RepositoryCollaborator({ org }, { collaborators }) {
    const alice = org.addMember("alice");
    return {
      forProvider: { ...IN_API, username: "Alice", permission: "push" },
      created: "write",
      edit: { permission: "maintain" },
      edited: "maintain",
      read: () => collaborators.direct.get(alice),
      drift: () => collaborators.add(alice, "admin"),
      seed() {
        collaborators.add(alice, "push");
        return "api:alice";
      },
    };
  },

  BranchProtection: (_, api) => ({
    forProvider: { repositoryId: "api", pattern: "main", enforceAdmins: true },
    created: [true, false],
    edit: { requiredPullRequestReviews: [{ requiredApprovingReviewCount: 2 }] },
    edited: [true, true],
    read() {
      const settings = api.protection("main")?.settings;
      return settings && [settings.isAdminEnforced, settings.requiresApprovingReviews];
    },
    drift: () => api.protection("main").edit({ isAdminEnforced: false }),
    seed: () => api.addProtection("main", { isAdminEnforced: true }).nodeId,
  }),

  RepositoryRuleset: (_, api) => ruleset(api.rulesets, IN_API),
  OrganizationRuleset: ({ org }) =>
    ruleset(org.rulesets, {}, { repositoryName: [{ include: ["~ALL"] }] }),

  DeployKey(_, api) {
    const find = () => [...api.deployKeys.values()].find(({ key }) => key === KEY);
    return {
      forProvider: { ...IN_API, title: "CI", keySecretRef: value("key") },
      created: ["CI", true],
      edit: { readOnly: false },
      edited: ["CI", false],
      read: () => find() && [find().title, find().readOnly],
      drift: () => Object.assign(find(), { title: "drift" }),
      seed: () => `api:${api.addDeployKey("CI", KEY).id}`,
    };
  },

  RepositoryWebhook(_, api) {
    const find = () => [...api.hooks.values()][0];
    const configuration = [{ urlSecretRef: value("url"), secretSecretRef: value("one") }];
    return {
      forProvider: { ...IN_API, events: ["push"], configuration },
      created: [["push"], HOOK_URL, "hush-one"],
      edit: { events: ["release"] },
      edited: [["release"], HOOK_URL, "hush-one"],
      read: () => find() && [find().events, find().config.url, find().config.secret],
      drift: () => Object.assign(find(), { events: ["fork"] }),
      seed: () => `${api.addHook({ config: { url: HOOK_URL, secret: "hush-one" } }).id}`,
    };
  },

  RepositoryFile(_, { git }) {
    const file = "docs/a b#1.md";
    return {
      forProvider: { ...IN_API, file, content: "Grüße\r\n" },
      created: "Grüße\r\n",
      edit: { content: "" },
      edited: "",
      read: () => git.readFile(file),
      drift: () => git.writeFile(file, "drift"),
      seed: () => git.writeFile(file, "Grüße\r\n") && `api/${file}`,
    };
  },

  IssueLabels(_, api) {
    const all = () => [...api.labels.values()].map(({ name, color }) => `${name} ${color}`);
    return {
      alwaysExists: true,
      forProvider: { ...IN_API, label: [{ name: "kind/bug", color: "#AA0000" }] },
      created: ["kind/bug AA0000"],
      edit: { label: [{ name: "Kind/Bug", color: "00bb00", description: "Broken" }] },
      edited: ["Kind/Bug 00bb00"],
      read: () => (api.labels.size > 0 ? all() : undefined),
      drift: () => api.addLabel("drift"),
      seed: () => api.addLabel("kind/bug", "AA0000") && "api",
    };
  },

  Environment: (_, api) => ({
    forProvider: { ...IN_PRODUCTION, waitTimer: 5 },
    created: 5,
    edit: { waitTimer: 0 },
    edited: 0,
    read: () => api.environments.get("prod/eu")?.waitTimer,
    drift: () => Object.assign(api.environments.get("prod/eu"), { waitTimer: 9 }),
    seed: () => Object.assign(api.addEnvironment("prod/eu"), { waitTimer: 5 }) && "api:prod/eu",
  }),

  ActionsSecret: (_, api) => secret(api.actions.secrets, IN_API, "api:"),
  ActionsVariable: (_, api) => variable(api.actions.variables, IN_API, "api:"),
  EnvironmentSecret: (_, api) => secret(production(api).secrets, IN_PRODUCTION, "api:prod/eu:"),
  EnvironmentVariable: (_, api) =>
    variable(production(api).variables, IN_PRODUCTION, "api:prod/eu:"),
  OrganizationActionsSecret: ({ org }) => secret(org.actions.secrets, { visibility: "all" }, ""),
  OrganizationActionsVariable: ({ org }) =>
    variable(org.actions.variables, { visibility: "all" }, ""),
};

/** They are never created or deleted, so the first scenario does not apply. */
export const SINGLETONS = {
  DefaultBranch(org) {
    // It is named after its object, which the scenario calls "subject".
    const { git, settings } = org.addRepository("subject");
    git.addBranch("next");
    return {
      forProvider: { branch: "main" },
      created: "main",
      edit: { branch: "next" },
      edited: "next",
      read: () => settings.default_branch,
      drift: () => Object.assign(settings, { default_branch: "next" }),
      seed: () => "subject",
    };
  },
};

/** Those that hold data, and so are not taken over unasked. */
const GUARDED = Object.keys(ROWS).filter(
  (kind) => !["Membership", "RepositoryCollaborator", "IssueLabels"].includes(kind),
);
const IN_REPOSITORY = Object.keys(ROWS).filter((kind) => !/^(Organization|Membership)/.test(kind));

export async function subjectsOf(w, kinds, context) {
  await setValues(w, { one: "hush-one", two: "hush-two", url: `${HOOK_URL}\n`, key: `${KEY} me` });
  const api = w.org.addRepository("api");
  // Several rows would each make this environment anew.
  const add = api.addEnvironment.bind(api);
  api.addEnvironment = (name) => api.environments.get(name) ?? add(name);
  return kinds.map((kind) => ({ kind, ...ROWS[kind](w, api, context) }));
}

const nameOf = ({ kind }) => kind.toLowerCase();

/** One object of each kind that lives in the repository `api`. */
async function furnish(w) {
  const subjects = await subjectsOf(w, IN_REPOSITORY);
  const provision = (each) =>
    w.provision(each.kind, nameOf(each), each.forProvider, {
      externalName: each.kind === "Environment" ? each.seed() : undefined,
    });
  const objects = await Promise.all(subjects.map(provision));
  await w.settle();
  return { subjects, objects, api: w.org.repository("api") };
}

export function kinds(test) {
  for (const kind of Object.keys(ROWS)) {
    for (const [steps, scenario] of Object.entries(SCENARIOS)) {
      test(`${kind}: ${steps}`, async (w, t) => scenario(w, (await subjectsOf(w, [kind], t))[0]));
    }
  }

  for (const [kind, row] of Object.entries(SINGLETONS)) {
    for (const [steps, scenario] of Object.entries(SCENARIOS).slice(1)) {
      test(`${kind}: ${steps}`, (w) => scenario(w, { kind, ...row(w.org) }));
    }
  }

  test("what holds data is not taken over without its external name", async (w) => {
    const subjects = await subjectsOf(w, GUARDED);
    await Promise.all(
      subjects.map(async (each) => {
        const name = each.seed();
        const object = await w.create(each.kind, nameOf(each), each.forProvider);
        await w.reports(
          object,
          "Synced=False",
          new RegExp(`already exists.*external-name='?${name}`),
        );
        await w.remove(object);
      }),
    );
    assert.deepEqual(w.externalWrites(), []);
  });

  test("a create whose reply is lost is recovered, not repeated", async (w) => {
    const subjects = await subjectsOf(w, GUARDED);
    for (const each of subjects.filter(({ kind }) => kind !== "Environment")) {
      const fault = w.github.inject({ write: true, network: "drop", afterEffect: true, times: 1 });
      await w.provision(each.kind, nameOf(each), each.forProvider);
      assert.deepEqual([fault.hits, each.read()], [1, each.created], each.kind);
    }
    const api = w.org.repository("api");
    assert.deepEqual([api.hooks.size, api.deployKeys.size, api.rulesets.size], [1, 1, 1]);
  });

  test("a renamed repository is followed with no write, though its name is reused", async (w) => {
    const { subjects, objects, api } = await furnish(w);
    api.rename("service");
    const impostor = w.org.addRepository("api");
    const secret = objects.find(({ kind }) => kind === "ActionsSecret");
    await w.kube.until(secret, (o) => externalName(o) === "service:TOKEN");
    await w.staysUntouched();

    for (const each of subjects) each.drift();
    for (const each of subjects) {
      await eventually(() => assert.deepEqual(each.read(), each.created, each.kind));
    }
    assert.deepEqual(
      w.writes().filter(({ path }) => path.includes(`/${impostor.id}/`)),
      [],
    );
  });

  test("an archived repository gets no write, and releases what it holds", async (w) => {
    const { subjects, objects, api } = await furnish(w);
    api.edit({ archived: true });
    await w.polls();
    for (const each of subjects) each.drift();
    await Promise.all(objects.map((object) => w.reports(object, "UpToDate=False", /archived/)));
    await Promise.all(objects.map((object) => w.remove(object)));
    assert.deepEqual(w.externalWrites(), []);
  });

  test("objects outlive their repository and their Secret, and can then be deleted", async (w) => {
    const { objects, api } = await furnish(w);
    await w.kube.delete({ ...w.secret, metadata: { name: "values", namespace: w.name } });
    api.delete();
    await Promise.all(objects.map((object) => w.reports(object, "Synced=False", /acme\/api/)));
    await Promise.all(objects.map((object) => w.remove(object)));
    assert.deepEqual(w.externalWrites(), []);
  });

  test("lagging reads cause no second write", { simulator: { readLagMs: 2000 } }, async (w) => {
    const subjects = await subjectsOf(
      w,
      IN_REPOSITORY.filter((kind) => kind !== "Environment"),
    );
    await Promise.all(subjects.map((it) => w.provision(it.kind, nameOf(it), it.forProvider)));
    await w.polls(4);
    const writes = w.externalWrites().map((summary) => summary.replace(/"encrypted_value.*/, ""));
    assert.deepEqual(writes, [...new Set(writes)]);
  });
}
