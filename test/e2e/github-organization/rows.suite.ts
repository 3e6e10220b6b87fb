// One row per kind for the shared scenario. Each world has the repository `api` and some secrets.
import { publicKey, setValues, value } from "./fixtures.ts";
import { SETTINGS_ROWS } from "./settings-rows.suite.ts";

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

const UNKNOWN_RULE = { type: "copilot_code_review", parameters: { review_on_push: true } };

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
    read: () =>
      find()
        ?.settings.rules.map(({ type }) => type)
        .filter((type) => type !== UNKNOWN_RULE.type),
    decorate: () => find().settings.rules.unshift(UNKNOWN_RULE),
    drift: () => Object.assign(find().settings, { rules: [UNKNOWN_RULE] }),
    seed: () => `${rulesets.add({ name: "Main", rules: [{ type: "deletion" }] }).id}`,
  };
}

function hook(holder, place) {
  const find = () => [...holder.hooks.values()][0];
  const configuration = [{ urlSecretRef: value("url"), secretSecretRef: value("one") }];
  return {
    forProvider: { ...place, events: ["push"], configuration },
    created: [["push"], HOOK_URL, "hush-one"],
    edit: { events: ["release"] },
    edited: [["release"], HOOK_URL, "hush-one"],
    read: () => find() && [find().events, find().config.url, find().config.secret],
    drift: () => Object.assign(find(), { events: ["fork"] }),
    seed: () => `${holder.addHook({ config: { url: HOOK_URL, secret: "hush-one" } }).id}`,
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
    decorate: () => api.protection("main").edit({ lockBranch: true }),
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

  RepositoryWebhook: (_, api) => hook(api, IN_API),
  OrganizationWebhook: ({ org }) => hook(org, {}),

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
    decorate: () => Object.assign(api.environments.get("prod/eu"), { canAdminsBypass: false }),
    seed: () => Object.assign(api.addEnvironment("prod/eu"), { waitTimer: 5 }) && "api:prod/eu",
  }),

  ActionsSecret: (_, api) => secret(api.actions.secrets, IN_API, "api:"),
  ActionsVariable: (_, api) => variable(api.actions.variables, IN_API, "api:"),
  EnvironmentSecret: (_, api) => secret(production(api).secrets, IN_PRODUCTION, "api:prod/eu:"),
  EnvironmentVariable: (_, api) =>
    variable(production(api).variables, IN_PRODUCTION, "api:prod/eu:"),
  DependabotSecret: (_, api) => secret(api.dependabot.secrets, IN_API, "api:"),
  DependabotOrganizationSecret: ({ org }) =>
    secret(org.dependabot.secrets, { visibility: "all" }, ""),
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

export const ALL_ROWS = { ...ROWS, ...SETTINGS_ROWS };

export async function subjectsOf(w, kinds, context) {
  await setValues(w, { one: "hush-one", two: "hush-two", url: `${HOOK_URL}\n`, key: `${KEY} me` });
  const api = w.org.addRepository("api");
  // Several rows would each make this environment anew.
  const add = api.addEnvironment.bind(api);
  api.addEnvironment = (name) => api.environments.get(name) ?? add(name);
  return kinds.map((kind) => ({ kind, ...ALL_ROWS[kind](w, api, context) }));
}
