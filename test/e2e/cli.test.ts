// `import`, `plan` and `migrate` with no cluster, against the GitHub simulator.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it, type TestContext } from "node:test";
import { RestApi } from "../collection/rest-api.ts";
import { GitHubSimulator } from "../github-simulator/index.ts";
import type { Fields } from "../harness/objects.ts";
import { ROOT } from "../harness/paths.ts";
import { HOOK_URL, seedOrganization } from "./cli/estates.ts";
import {
  API,
  actions,
  type Environment,
  environmentOf,
  folderOf,
  frugal,
  object,
  plan,
} from "./cli/run.ts";

function secret(name: string, stringData: Fields) {
  return { apiVersion: "v1", kind: "Secret", metadata: { name }, stringData };
}

function test(title: string, body: (env: Environment, github: GitHubSimulator) => Promise<void>) {
  it(title, async (context) => {
    const github = await GitHubSimulator.start();
    context.after(() => github.stop());
    seedOrganization(github);
    await body(environmentOf(github), github);
    assert.deepEqual(github.violations, []);
    assert.equal(github.requests.filter(({ write }) => write).length, 0, "it wrote");
  });
}

function titles(yaml: string): string[] {
  return [...yaml.matchAll(/^kind: (.*)\nmetadata:\s+\{?name: ([^}\n]*)/gm)].map(
    (m) => `${m[1]} ${m[2]}`,
  );
}

describe("import", { concurrency: 4 }, () => {
  test("writes every kind, the same each time, and plan finds no change", async (env) => {
    const { status, stdout, stderr } = await frugal(["import", "github"], env);
    assert.equal(status, 0, stderr);
    assert.equal(new Set(stdout.match(/^kind: .*/gm)).size, 23);
    assert.equal((await frugal(["import", "github"], env)).stdout, stdout);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
    assert.match(stderr, /ActionsSecret is written without secret values/);
    assert.doesNotMatch(stdout, /managementPolicies: (?!\[Observe\])/);
    assert.doesNotMatch(stdout, /^ +(teamId|repository|repositoryId|parentTeamId): (?!"")/m);
    assert.match(stdout, /- actorId: \d+\n +actorType: Integration/);
    assert.deepEqual(
      titles(stdout).filter((title) => title.startsWith("TeamRepository")),
      ["night-shift-tools", "platform-api", "platform-tools"].map(
        (name) => `TeamRepository ${name}`,
      ),
      "a grant that is only inherited is left out",
    );

    const managed = (await frugal(["import", "github", "--manage"], env)).stdout;
    assert.doesNotMatch(managed, /managementPolicies: .*(Delete|"\*")/);
    const flags = ["--manage", "--allow-delete", "--kind", "repositories,DefaultBranch"];
    const branches = (await frugal(["import", "github", ...flags], env)).stdout;
    assert.match(branches, /kind: DefaultBranch[^*]*\["\*"\]/);
    for (const manifests of [stdout, managed, branches]) {
      const { status, changes, errors, summary } = await plan(env, manifests);
      assert.deepEqual({ status, changes, errors }, { status: 0, changes: [], errors: [] });
      assert.equal(summary.unchanged, titles(manifests).length);
    }
  });

  test("filters by kind and pattern, and names what it left out by value", async (env) => {
    const flags = ["--kind", "Team,TeamRepository", "--match", "PLAT.*"];
    const { stdout } = await frugal(["import", "github", ...flags], env);
    assert.deepEqual(titles(stdout), [
      "Team platform",
      "TeamRepository platform-api",
      "TeamRepository platform-tools",
    ]);
    assert.match(stdout, /repository: api/);
    const typo = await frugal(["import", "github", "--kind", "Teem"], env);
    assert.deepEqual([typo.status, /did you mean Team\?/.test(typo.stderr)], [1, true]);
  });

  test("says what a weak token cannot read, and writes the rest", async (env, github) => {
    const GITHUB_TOKEN = github.addToken({ user: github.admin, weak: true }).value;
    const { status, stdout, stderr } = await frugal(["import", "github", "--manage"], {
      ...env,
      GITHUB_TOKEN,
    });
    assert.equal(status, 2, stderr);
    assert.match(stderr, /warning: cannot list RepositoryWebhook/);
    assert.ok(titles(stdout).includes("Repository api"));
    const ruleset = stdout.split("---").find((text) => text.includes("kind: RepositoryRuleset"));
    assert.match(`${ruleset}`, /\[Observe\]/, "it would clear the unread bypass actors");
  });

  test("takes a credentials file, outlasts a 502, and fails once on a bad token", async (env, github) => {
    const keys = { owner: "acme", token: `${github.token}\n`, base_url: github.url };
    const file = join(folderOf({ "c.json": `\uFEFF${JSON.stringify(keys)}\r\n` }), "c.json");
    github.inject({ route: "GET /orgs/{org}/repos", status: 502, times: 1 });
    const good = await frugal(["import", "github", "--kind", "Repository", "--credentials", file]);
    assert.deepEqual([good.status, titles(good.stdout).length], [0, 6]);
    const bad = await frugal(["import", "github"], { ...env, GITHUB_TOKEN: "hunter2" });
    assert.deepEqual([bad.status, bad.stdout], [1, ""]);
    assert.equal(bad.stderr.match(/error: /g)?.length, 1);
    assert.doesNotMatch(bad.stderr, /hunter2/);
  });
});

describe("plan", { concurrency: 4 }, () => {
  test("shows creates and updates field by field, and the cost of a poll", async (env) => {
    const manifests = [
      object("Repository", "api", { name: "api", description: "new" }, "api"),
      object("Team", "new", { name: "New Team" }),
      object("TeamRepository", "by-ref", { teamIdRef: { name: "new" }, repository: "api" }),
      object("TeamMembership", "by-slug", { teamId: "new-team", username: "alice" }),
    ];
    const result = await plan(env, manifests);
    assert.equal(result.status, 2, result.errors.join("\n"));
    assert.deepEqual(actions(result), [
      "update Repository api",
      "create Team new",
      "create TeamRepository by-ref",
      "create TeamMembership by-slug",
    ]);
    assert.deepEqual(result.changes[0].fields, [{ path: "description", from: "no", to: "new" }]);
    assert.deepEqual(result.changes[2].fields[0], { path: "teamId", to: "(known after create)" });
    const [{ requests, notModified, quotas }] = result.polls;
    assert.equal(requests, notModified + quotas.core.perPoll + quotas.graphql.perPoll);
    assert.deepEqual(quotas.graphql, { perPoll: 1, perHour: 60, limit: 5000 });

    const folder = folderOf({ "deep/all.json": manifests, "README.md": "#", ".git/x.yaml": "[" });
    const text = (await frugal(["plan", "-f", folder], env)).stdout;
    assert.match(
      text,
      /^~ update Repository default\/api \(api\)\n {4}description: "no" -> "new"$/m,
    );
    assert.match(text, /^Plan: 3 to create, 1 to update, 0 to delete, 0 unchanged\.$/m);
    const eager = (await frugal(["plan", "-f", folder, "--color", "--poll", "1s"], env)).stdout;
    assert.ok(eager.includes("\x1b[32m+"));
    assert.match(
      eager,
      /3600 of 5000 an hour\n {2}Polling may use 50% of that, so it will slow to every 2s/,
    );
  });

  test("would create one of each kind from the examples", async (env, { state }) => {
    state.addUser("your_login");
    const basics = ["repository", "team", "teammembership", "teamrepository"];
    const paths = [...basics.map((name) => `github/${name}.yaml`), "github-organization"];
    const flags = paths.flatMap((path) => ["-f", join(ROOT, "examples", path)]);
    const { errors, changes } = await plan(env, "", ...flags);
    assert.deepEqual(errors, []);
    const created = changes.filter(({ action }) => action === "create");
    assert.equal(new Set(created.map(({ kind }) => kind)).size, 32);
  });

  test("reports each bad object with its line, and plans the rest", async (env) => {
    const head = `apiVersion: ${API}\nkind: Repository\nmetadata:`;
    const result = await plan(
      env,
      `${head} {name: typo}\nspec:\n  forProvider:\n    name: typo\n    descripton: x
---\n${head} {name: clash}\nspec: {forProvider: {name: api}}
---\n${head} {name: first}\nspec: {forProvider: {name: fresh}}
---\n${head} {name: second}\nspec: {forProvider: {name: Fresh}}
---\n${JSON.stringify(object("TeamMembership", "lost", { teamId: "none", username: "alice" }))}
---\n${JSON.stringify(object("Team", "loop", { name: "a", parentTeamIdRef: { name: "loop" } }))}`,
    );
    assert.deepEqual([result.status, ...actions(result)], [1, "create Repository first"]);
    const expected = [
      /^stdin:7: Repository default\/typo: spec.forProvider.descripton: .*did you mean description\?/,
      /loop: its references lead to a cycle/,
      /clash: a Repository of that name already exists.*to adopt it/,
      /second: .* already managed by Repository default\/first/,
      /lost: cannot create yet/,
    ];
    assert.equal(result.errors.length, expected.length, result.errors.join("\n"));
    for (const [index, pattern] of expected.entries()) assert.match(result.errors[index], pattern);
    assert.equal((await frugal(["plan", "-f", "-"], env)).status, 1, "no input is not 'no change'");
  });

  test("uses Secrets and configs among the manifests, and shows no secret", async (_, github) => {
    const credentials = JSON.stringify({
      owner: "acme",
      token: github.token,
      base_url: github.url,
    });
    const secretRef = { name: "s", namespace: "default", key: "credentials" };
    const hook = (name: string) => ({
      repository: "api",
      events: ["push"],
      configuration: [{ urlSecretRef: { name, key: "url" } }],
    });
    const id = `${[...(github.org.repository("api")?.hooks.keys() ?? [])][0]}`;
    const plaintextValueSecretRef = { name: "elsewhere", key: "token" };
    const previous = folderOf({
      "old.json": [object("RepositoryWebhook", "moved", hook("s"), id)],
    });
    const result = await plan(
      {},
      [
        secret("s", { credentials, url: `${HOOK_URL}-new` }),
        {
          apiVersion: API,
          kind: "ClusterProviderConfig",
          metadata: { name: "default" },
          spec: { credentials: { source: "Secret", secretRef } },
        },
        object("RepositoryWebhook", "moved", hook("s"), id),
        object("RepositoryWebhook", "new", hook("elsewhere")),
        object("ActionsSecret", "new", {
          repository: "api",
          secretName: "N",
          plaintextValueSecretRef,
        }),
      ],
      "--previous",
      previous,
    );
    assert.deepEqual(result.errors, []);
    assert.deepEqual(actions(result), [
      "update RepositoryWebhook moved",
      "create RepositoryWebhook new",
      "create ActionsSecret new",
    ]);
    assert.equal(result.changes[0].fields[0].to, "(secret)");
    assert.doesNotMatch(JSON.stringify(result), new RegExp(`hunter2|${github.token}`));
  });

  test("lends one credential to one config only", async (env) => {
    const providerConfigRef = { kind: "ClusterProviderConfig", name: "other" };
    const { errors } = await plan(env, [
      object("Team", "a", { name: "a" }),
      object("Team", "b", { name: "b" }, undefined, { providerConfigRef }),
    ]);
    assert.match(errors.join(), /pass --credentials github\/other=FILE/);
  });

  test("shows the labels that a new IssueLabels deletes, and leaves a settled one", async (env, github) => {
    const label = [...github.org.repository("api").labels.values()].map(({ name, color }) => ({
      name,
      color,
    }));
    const labels = (label: Fields[]) => [
      object("IssueLabels", "api", { repository: "api", label }),
    ];
    assert.equal((await plan(env, labels(label))).status, 0);
    const fewer = await plan(env, labels(label.slice(1)));
    assert.deepEqual(actions(fewer), ["update IssueLabels api"]);
    assert.ok(JSON.stringify(fewer.changes[0].fields[0].from).includes(label[0].name));
  });

  test("with --previous, shows deletions, renames and moves", async (env) => {
    const orphan = { managementPolicies: ["Observe", "Create", "Update"] };
    const member = (teamId: string) => object("TeamMembership", "m", { teamId, username: "alice" });
    const previous = folderOf({
      "all.json": [
        object("Repository", "renamed", { name: "api" }),
        object("Repository", "removed", { name: "My.Site" }),
        object("Repository", "orphaned", { name: "my-site" }, "my-site", orphan),
        object("Repository", "moved", { name: ".github" }),
        object("Repository", "broken", { name: "old" }),
        member("night-shift"),
      ],
    });
    const current = [
      object("Repository", "renamed", { name: "service" }),
      object("Repository", "moved-here", { name: ".github" }),
      object("Repository", "broken", { nmae: "old" }),
      member("platform"),
    ];
    const result = await plan(env, current, "--previous", previous);
    assert.equal(result.errors.length, 1, result.errors.join("\n"));
    assert.deepEqual(actions(result).sort(), [
      "delete Repository removed",
      "delete TeamMembership m",
      "keep Repository moved",
      "keep Repository orphaned",
      "update Repository renamed",
    ]);
    const unreadable = await plan(env, "[", "--previous", previous);
    assert.deepEqual([unreadable.status, unreadable.changes], [1, []]);
  });
});

describe("plan of Items", { concurrency: 4 }, () => {
  const apiVersion = "collection.frugal.crossplane.io/v1alpha1";
  const BLUE = { name: "blue", size: 3 };

  function item(fields: Fields, adopts?: string, rest: Fields = {}) {
    const forProvider = { collection: "workers", fields, ...rest };
    return { ...object("Item", `${fields.name}`, forProvider, adopts), apiVersion };
  }

  /** An API that holds BLUE under the ID 1, and its config. */
  async function start(context: TestContext, credentials: Fields = { source: "None" }) {
    const api = await RestApi.start();
    context.after(() => api.stop());
    api.add(BLUE);
    const list = { path: "/workers", items: "/data" };
    const collections = [{ name: "workers", id: "/id", key: "/name", list }];
    const spec = { credentials, http: { baseURL: api.url }, collections };
    const metadata = { name: "default" };
    return { api, config: { apiVersion, kind: "ClusterProviderConfig", metadata, spec } };
  }

  it("compares them with reads alone", async (context) => {
    const { api, config } = await start(context);
    const result = await plan({}, [
      config,
      item({ ...BLUE, size: 4 }, "1"),
      item({ name: "green" }),
    ]);
    assert.deepEqual(
      [result.errors, actions(result)],
      [[], ["update Item blue", "create Item green"]],
    );
    assert.deepEqual(result.changes[0].fields, [{ path: "fields.size", from: 3, to: 4 }]);
    assert.deepEqual([...new Set(api.calls.map(({ method }) => method))], ["GET"]);
  });

  it("passes over what cannot be read back, with or without its Secret", async (context) => {
    const { config } = await start(context);
    const secretFields = [{ field: "/password", secretRef: { name: "s", key: "password" } }];
    const blue = item({ ...BLUE, seed: 1 }, "1", { writeOnly: ["/seed"], secretFields });
    for (const secrets of [[], [secret("s", { password: "hunter2" })]]) {
      const { status, changes, errors } = await plan({}, [config, blue, ...secrets]);
      assert.deepEqual({ status, changes, errors }, { status: 0, changes: [], errors: [] });
    }
  });

  it("never sends their API a file of GitHub's credentials", async (context) => {
    const secretRef = { name: "elsewhere", namespace: "default", key: "token" };
    const { api, config } = await start(context, { source: "Secret", secretRef });
    const folder = folderOf({ github: '{"owner": "acme", "token": "hunter2"}', token: "mine\n" });
    const run = (file: string) =>
      plan({}, [config, item(BLUE, "1")], "--credentials", join(folder, file));
    assert.match((await run("github")).errors.join(), /pass --credentials collection=FILE/);
    assert.deepEqual(api.calls, []);
    assert.equal((await run("token")).status, 0);
    assert.equal(api.calls[0].headers.authorization, "Bearer mine");
  });
});

describe("migrate", () => {
  test("converts an export so that plan finds no change", async (env) => {
    const exported = `apiVersion: v1
kind: List
items:
- apiVersion: repo.github.upbound.io/v1alpha1
  kind: Repository
  metadata:
    name: api
    uid: 5e1f
    finalizers: [finalizer.managedresource.crossplane.io]
    annotations: {crossplane.io/external-name: api, crossplane.io/external-create-pending: x}
  spec:
    deletionPolicy: Orphan
    providerConfigRef: {name: default}
    forProvider: {name: api, description: "no", topics: ["007", "1e3"]}
  status: {atProvider: {id: api}}
- apiVersion: team.github.m.upbound.io/v1alpha1
  kind: TeamRepository
  metadata: {name: grant, namespace: platform}
  spec: {forProvider: {teamId: platform, repository: api, permission: push}}
- {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {token: hunter2}}
`;
    const { status, stdout, stderr } = await frugal(
      ["migrate", "-f", "-", "-n", "ns"],
      {},
      exported,
    );
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stdout, /uid|finalizer|pending|status|Orphan|hunter2/);
    assert.match(stderr, /left out objects of other APIs: 1 Secret/);
    const result = await plan(env, stdout);
    assert.deepEqual([result.status, result.summary.unchanged], [0, 2]);

    const branch = "- {apiVersion: repo.github.upbound.io/v1alpha1, kind: Gist}\n";
    const partial = await frugal(["migrate", "-f", "-", "-n", "ns"], {}, exported + branch);
    assert.deepEqual([partial.status, partial.stdout], [2, stdout]);
    assert.match(partial.stderr, /stdin:21: Gist.*not converted/);
  });

  test("turns a BranchProtectionv3 into the rule that it made", async (env, github) => {
    const team = github.org.team("platform");
    const api = github.org.addRepository("docs");
    team.grant(api, "push");
    api.addProtection("main", {
      restrictsPushes: true,
      pushActors: [team],
      requiresStatusChecks: true,
      requiredStatusChecks: [{ context: "ci", app: null }],
    });
    const old = `apiVersion: repo.github.m.upbound.io/v1alpha1
kind: BranchProtectionv3
metadata: {name: main, annotations: {crossplane.io/external-name: "docs:main"}}
spec: {forProvider: {repository: docs, branch: main, requiredStatusChecks: [{checks: ["ci:7"]}], restrictions: [{teams: [platform]}]}}`;
    const { status, stdout, stderr } = await frugal(
      ["migrate", "-f", "-", "--owner", "acme"],
      {},
      old,
    );
    assert.equal(status, 0, stderr);
    assert.equal((await plan(env, stdout)).summary.unchanged, 1);
    assert.match(
      (await frugal(["migrate", "-f", "-"], {}, old)).stderr,
      /needs --owner.*only observes/s,
    );
  });

  test("takes a missing repository from the external name, or says that it is required", async () => {
    const variable = (annotations) => `apiVersion: actions.github.m.upbound.io/v1alpha1
kind: ActionsVariable
metadata: {name: a, annotations: {${annotations}}}
spec: {forProvider: {variableName: A, value: b}}`;
    const named = await frugal(
      ["migrate", "-f", "-"],
      {},
      variable('crossplane.io/external-name: "api:A"'),
    );
    assert.deepEqual([named.status, /repository: api/.test(named.stdout)], [0, true]);
    const unnamed = await frugal(
      ["migrate", "-f", "-"],
      {},
      variable("crossplane.io/external-name: A"),
    );
    assert.deepEqual([unnamed.status, /repository is required/.test(unnamed.stderr)], [2, true]);
  });
});

it("has examples in each --help, and a usage error is not taken for changes", async () => {
  assert.match((await frugal(["--help"])).stdout, /plan -f/);
  for (const name of ["import", "plan", "migrate"]) {
    assert.match((await frugal([name, "--help"])).stdout, /Examples:/);
    assert.equal((await frugal([name, "--nonsense"])).status, 1);
  }
  assert.match((await frugal(["plna"])).stderr, /did you mean plan\?/);
});
