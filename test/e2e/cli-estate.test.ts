// `access`, and what `plan` and `import` say of a whole estate, with no cluster.
import assert from "node:assert/strict";
import { appendFileSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { Account } from "../aws/account.ts";
import { Moto } from "../aws/moto.ts";
import { RestApi } from "../collection/rest-api.ts";
import { GitHubSimulator, type StartOptions } from "../github-simulator/index.ts";
import type { Fields } from "../harness/objects.ts";
import { scratchFolder } from "../harness/program.ts";
import { seedAccount, seedOrganization } from "./cli/estates.ts";
import { bruteForce, seedAtRandom } from "./cli/random-organization.ts";
import {
  type Environment,
  environmentOf,
  folderOf,
  frugal,
  object,
  plan,
  textOf,
} from "./cli/run.ts";
import { seedTeams } from "./github-organization/large.ts";

type Body = (env: Environment, github: GitHubSimulator) => Promise<void>;

function test(title: string, body: Body, seed = seedOrganization, options: StartOptions = {}) {
  it(title, async (context) => {
    const github = await GitHubSimulator.start(options);
    context.after(() => github.stop());
    seed(github);
    await body(environmentOf(github), github);
    assert.deepEqual(github.violations, []);
    assert.equal(github.requests.filter(({ write }) => write).length, 0, "it wrote");
  });
}

async function access(env: Environment, ...args: string[]): Promise<Fields[]> {
  const { status, stdout, stderr } = await frugal(["access", ...args, "-o", "json"], env);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

describe("access", { concurrency: 4 }, () => {
  for (let seed = 1; seed <= Number(process.env.FRUGAL_ACCESS_SEEDS ?? 8); seed++) {
    test(
      `agrees with brute force, seed ${seed}`,
      async (env, github) => {
        const names = [...github.org.repositories.values()].map(({ name }) => name);
        const found = (await access(env, "github")).flatMap(({ resource, who, way, level }) =>
          (resource === "*" ? names : [resource]).map((name) => `${name} ${who} ${way} ${level}`),
        );
        assert.deepEqual([...new Set(found)].sort(), [...bruteForce(github)].sort());
      },
      (github) => seedAtRandom(github, seed * 7919),
    );
  }

  test("filters, and keeps names as text in a spreadsheet", async (env, { org, state }) => {
    const rows = await access(env, "github", "--who", "ALICE", "--resource", "tools");
    assert.deepEqual(
      rows.filter(({ way }) => way !== "bypass").map((row) => Object.values(row).join("|")),
      [
        "*|Alice|read|base permission|",
        "tools|Alice|maintain|parent team|platform > night-shift",
        "tools|Alice|maintain|team|platform",
        "tools|Alice|read|team|night-shift",
      ],
    );
    assert.deepEqual(await access(env, "github", "--resource", "no-such"), []);
    const odd = org.addRepository("1e3");
    odd.addDeployKey('=cmd("x")\n@y', "ssh-ed25519 AAAA1");
    odd.collaborators.add(state.addUser("007"), "pull");
    const { stdout } = await frugal(["access", "github", "--resource", "1e3", "-o", "csv"], env);
    assert.match(stdout, /^"'1e3","'007","read","direct",""\r$/m);
    assert.match(stdout, /^"'1e3","'=cmd\(""x""\).@y",/m);
    assert.match((await frugal(["access", "github"], env)).stdout, /^api +bob +triage +direct$/m);
  });

  it("says who may assume each role, and what is attached", async (context) => {
    const moto = await Moto.start();
    const aws = await Account.start(moto);
    context.after(() => [aws.stop(), moto.stop("SIGKILL")].at(-1));
    await seedAccount(aws);
    const env = {
      AWS_ACCESS_KEY_ID: "AKIATEST",
      AWS_SECRET_ACCESS_KEY: "test",
      AWS_ENDPOINT_URL: aws.url,
    };
    const lines = async (...args: string[]) =>
      (await access(env, "iam", ...args)).map(
        ({ who, level, way }) => `${who} ${level.split("/").at(-1)} ${way}`,
      );
    assert.deepEqual(await lines("--resource", "app_role"), [
      "ec2.amazonaws.com sts:AssumeRole trust",
      "instance-profile/nodes sts:AssumeRole instance profile",
      "role/App_Role read attached",
      "role/App_Role logs inline",
    ]);
    assert.deepEqual(await lines("--who", "ann"), [
      "user/Ann read attached",
      "user/Ann read group",
    ]);
  });
});

describe("plan for a pull request", { concurrency: 4 }, () => {
  const findings = ({ findings }: Fields) =>
    findings.map(({ type, kind, externalName }: Fields) => `${type} ${kind} ${externalName}`);

  test("lists strays, and --fail-on sets the exit status", async (env, { org, state }) => {
    const manifests = (await frugal(["import", "github"], env)).stdout;
    const statuses = () =>
      Promise.all(
        ["changes", "drift", "undeclared", "Drift,undeclared"].map(
          async (what) => (await plan(env, manifests, "--fail-on", what)).status,
        ),
      );
    assert.deepEqual(await statuses(), [0, 0, 0, 0]);
    org.addRepository("leak").collaborators.add(state.addUser("mallory"), "admin");
    assert.deepEqual(findings(await plan(env, manifests, "--undeclared")), [
      "undeclared Repository leak",
      "undeclared RepositoryCollaborator leak:mallory",
    ]);
    assert.deepEqual(await statuses(), [0, 0, 2, 2]);
    org.team("platform").description = "changed";
    assert.deepEqual(await statuses(), [0, 2, 2, 2]);
  });

  test("previews Inventories and policies", async (env) => {
    const result = await plan(env, [
      object("Repository", "api", { name: "api", hasWiki: true }, "api"),
      object("RepositoryCollaborator", "bob", { repository: "api", username: "bob" }),
      object("Inventory", "all", { kinds: ["RepositoryCollaborator"], action: "Remove" }),
      object("RepositoryPolicy", "wikis", {
        match: "api|tools",
        settings: { hasWiki: false },
        action: "Enforce",
      }),
    ]);
    assert.deepEqual(findings(result), [
      "remove RepositoryCollaborator api:carol",
      "excepted Repository api",
      "enforce Repository tools",
    ]);
    assert.equal(result.status, 2);
  });

  test("refuses what will surely fail, and says who will be invited", async (env, { state }) => {
    state.addUser("newcomer");
    const grant = { teamId: "platform", repository: "my-site" };
    const { errors, changes } = await plan(env, [
      object("TeamRepository", "team", { ...grant, teamId: "platfrom" }),
      object("TeamRepository", "repository", { ...grant, repository: "toosl" }),
      object("TeamRepository", "role", { ...grant, permission: "mantain" }),
      object("TeamMembership", "user", { teamId: "platform", username: "alcie" }),
      object("DefaultBranch", "api", { branch: "mian" }),
      object("Members", "set", {
        teamId: "night-shift",
        members: [{ username: "alice" }, { username: "nobody-at-all" }],
      }),
      object("TeamMembership", "invited", { teamId: "platform", username: "newcomer" }),
      object("Branch", "next", { repository: "tools", branch: "next" }),
      object("DefaultBranch", "tools", { branch: "next" }),
    ]);
    assert.deepEqual(
      errors.map((error) => /did you mean (.*)\?/.exec(error)?.[1]),
      ["platform", "tools", "maintain", "alice", "main", undefined],
    );
    assert.deepEqual(
      changes.map(({ notes }) => notes),
      [["newcomer will be invited to the organisation"], [], []],
    );
  });

  test("markdown puts gained and lost access first, and keeps text as text", async (env) => {
    const api = (more: Fields) => object("Repository", "api", { name: "api", ...more }, "api");
    const grant = (permission: string) =>
      object("TeamRepository", "grant", { teamId: "platform", repository: "api", permission });
    const before = [
      api({}),
      grant("push"),
      object("RepositoryCollaborator", "bob", {
        repository: "api",
        username: "bob",
        permission: "triage",
      }),
    ];
    const after = [
      api({ visibility: "public", description: "```\n@everyone <img>" }),
      grant("admin"),
      object("TeamRepository", "new", { teamId: "platform", repository: "my-site" }),
    ];
    const { stdout, status } = await frugal(
      ["plan", "-f", "-", "--previous", folderOf({ "a.json": before }), "-o", "markdown"],
      env,
      textOf(after),
    );
    assert.equal(status, 2);
    assert.equal(
      stdout.slice(0, stdout.indexOf("\n<details>")),
      [
        "### Plan: 1 to create, 2 to update, 1 to delete, 0 unchanged.",
        "",
        "#### Access gained",
        "",
        '- Repository `name=api`: `visibility: "public"`',
        '- TeamRepository `teamId=platform repository=api`: `permission: "admin"`',
        "- TeamRepository `teamId=platform repository=my-site`",
        "",
        "#### Access lost",
        "",
        '- Repository `name=api`: `visibility: "private"`',
        '- TeamRepository `teamId=platform repository=api`: `permission: "push"`',
        '- RepositoryCollaborator `repository=api username=bob`: `permission: "triage"`',
        "",
        "#### Notes",
        "",
        "- `What is yet to be created may add to the cost of a poll.`",
        "",
      ].join("\n"),
    );
    assert.equal(stdout.match(/^ {0,3}```/gm)?.length, 2);
  });
});

describe("import into git", { concurrency: 4 }, () => {
  const filesOf = (cwd: string) =>
    Object.fromEntries(
      globSync("**/*.yaml", { cwd })
        .sort()
        .map((name) => [name, readFileSync(join(cwd, name), "utf8")]),
    );

  test("writes a file for each repository and team, and later only what is new", async (env, {
    org,
  }) => {
    const out = join(scratchFolder(), "github");
    const run = (...flags: string[]) =>
      frugal(["import", "github", "--manage", "--out", out, ...flags], env);
    assert.equal((await run()).status, 0);
    const first = filesOf(out);
    assert.deepEqual(Object.keys(first), [
      "organization.yaml",
      ...["api", "github", "my-site", "old", "tools"].map((name) => `repositories/${name}.yaml`),
      "teams/night-shift.yaml",
      "teams/platform.yaml",
    ]);
    assert.match(
      first["teams/platform.yaml"],
      /^---\napiVersion.*\nkind: Team\n(.+\n)+? +parentTeamId: ""/,
    );
    assert.match(first["repositories/api.yaml"], /logins: \[Alice\]/);
    assert.doesNotMatch(first["repositories/tools.yaml"], /IssueLabels|hasWiki|mergeCommitTitle/);
    assert.match((await run()).stderr, /holds manifests already.*--undeclared-in/);
    assert.match((await run("--undeclared-in", out)).stderr, /Imported 0 resources/);
    assert.deepEqual(filesOf(out), first);

    appendFileSync(join(out, "teams/platform.yaml"), "# No line break follows this.");
    org.team("platform").grant(org.addRepository("TOOLS_"), "admin");
    assert.match((await run("--undeclared-in", out)).stderr, /Imported 2 resources/);
    assert.match(
      filesOf(out)["teams/platform.yaml"],
      /this\.\n---\n(.+\n)+ +repositoryRef: \{name: tools-\w{8}\}/,
    );
    const { status, stdout } = await frugal(
      ["plan", "-f", out, "--fail-on", "drift,undeclared"],
      env,
    );
    assert.equal(status, 0, stdout);
  });

  test("names a team that is not imported by its slug", async (env) => {
    const { stdout } = await frugal(["import", "github", "--kind", "TeamRepository"], env);
    assert.match(stdout, /teamId: night-shift/);
  });

  test("warns when the token sees only part of the organisation", async (env, github) => {
    github.credential(github.token).hiddenRepositories.add(github.org.repository("api"));
    const { status, stderr } = await frugal(["import", "github", "--kind", "Repository"], env);
    assert.equal(status, 2);
    assert.match(stderr, /warning: this token sees only 5 of the organisation's 6 repositories/);
  });

  test(
    "waits when the quota runs out",
    async (env) => {
      const { status, stdout, stderr } = await frugal(
        ["import", "github", "--kind", "RepositoryWebhook"],
        env,
      );
      assert.equal(status, 0, stderr);
      assert.match(stderr, /quota is spent after \d+ requests; going on in/);
      assert.match(stdout, /RepositoryWebhook/);
    },
    seedOrganization,
    { primaryLimit: { rest: 6, graphql: 100, windowMs: 24_000 } },
  );

  test(
    "300 repositories cost four requests each, and few lines",
    async (env, github) => {
      const kinds =
        "Repository,Team,TeamRepository,TeamMembership,Membership,RepositoryCollaborator,BranchProtection,RepositoryRuleset,OrganizationRuleset,DeployKey,RepositoryWebhook,Environment,IssueLabels,ActionsSecret,ActionsVariable,EnvironmentSecret,EnvironmentVariable,OrganizationActionsSecret,OrganizationActionsVariable";
      const { stdout } = await frugal(["import", "github", "--kind", kinds], env);
      const cost = [
        github.requests.filter(({ charged }) => charged).length,
        stdout.split("\n").length,
      ];
      assert.ok(cost[0] <= 1282 && cost[1] <= 35_000, `${cost}`);
    },
    ({ org }) => void seedTeams(org, 30),
    { validate: false },
  );

  it("covers Items", async (context) => {
    const api = await RestApi.start();
    context.after(() => api.stop());
    api.add({ name: "first", size: 1 });
    const config = {
      apiVersion: "collection.frugal.crossplane.io/v1alpha1",
      kind: "ClusterProviderConfig",
      metadata: { name: "default" },
      spec: {
        credentials: { source: "None" },
        http: { baseURL: api.url },
        collections: [
          { name: "workers", id: "/id", key: "/name", list: { path: "/workers", items: "/data" } },
        ],
      },
    };
    const folder = folderOf({ "config.json": [config] });
    const run = () =>
      frugal([
        "import",
        "collection",
        "--manage",
        "-f",
        folder,
        "--out",
        folder,
        "--undeclared-in",
        folder,
      ]);
    assert.match((await run()).stderr, /Imported 1 resource /);
    api.add({ name: "second", size: 2 });
    assert.match((await run()).stderr, /Imported 1 resource /);
    assert.match(
      filesOf(folder)["workers.yaml"],
      /name: workers-second\n(.+\n)+ +fields:\n +size: 2\n +name: second\n$/,
    );
    assert.match((await frugal(["plan", "-f", folder, "--undeclared"])).stdout, /2 unchanged\.$/m);
  });
});
