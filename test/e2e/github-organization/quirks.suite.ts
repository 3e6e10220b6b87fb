// Where GitHub does other than its API's shape suggests.
import assert from "node:assert/strict";
import { eventually } from "../../harness/wait.ts";
import { environmentOf, frugal } from "../cli/run.ts";
import { credentialsFor } from "../github/world.ts";

const MAIN = { name: "Main", target: "branch", enforcement: "active" };
const adopt = ({ id }) => ({ externalName: `${id}` });

async function asRestrictedApp(w) {
  const app = w.github.addApp();
  w.github.options.quirks.restrictsApps = true;
  await w.setCredentials(credentialsFor(w.github, { app_auth: [app.auth] }));
  return app;
}

export function quirks(test) {
  test("an unrelated edit leaves a ruleset's checks and workflows pinned", async (w) => {
    const api = w.org.addRepository("api");
    const check = { context: "ci", integration_id: 15368 };
    const workflow = {
      repository_id: api.id,
      path: "ci.yml",
      ref: "refs/tags/v1",
      sha: "a".repeat(40),
    };
    const ruleset = w.org.rulesets.add({
      name: "Main",
      rules: [
        {
          type: "required_status_checks",
          parameters: {
            strict_required_status_checks_policy: false,
            required_status_checks: [check],
          },
        },
        { type: "workflows", parameters: { workflows: [workflow] } },
      ],
    });
    await w.provision(
      "OrganizationRuleset",
      "main",
      {
        ...MAIN,
        rules: [
          {
            deletion: true,
            requiredStatusChecks: [{ requiredCheck: [{ context: "ci" }, { context: "lint" }] }],
            requiredWorkflows: [{ requiredWorkflow: [{ repositoryId: api.id, path: "ci.yml" }] }],
          },
        ],
      },
      adopt(ruleset),
    );
    const of = (wanted) =>
      ruleset.settings.rules.find(({ type }) => type === wanted).parameters[wanted];
    assert.deepEqual(
      [of("required_status_checks"), of("workflows")],
      [[check, { context: "lint" }], [workflow]],
    );
  });

  test("a protection's checks keep their app", async (w) => {
    const app = w.github.addApp();
    const rule = w.org.addRepository("api").addProtection("main", {
      requiresStatusChecks: true,
      requiredStatusChecks: [{ context: "ci", app }],
    });
    const checks = (...contexts) => ({ requiredStatusChecks: [{ strict: true, contexts }] });
    const object = await w.provision(
      "BranchProtection",
      "main",
      { repositoryId: "api", pattern: "main", ...checks("ci") },
      { externalName: "api:main" },
    );
    await w.edit(object, checks("ci", "lint"));
    await w.ready(object);
    assert.deepEqual(
      rule.settings.requiredStatusChecks.map((check) => check.app?.id),
      [app.id, undefined],
    );
  });

  test("users and enterprise owners can bypass a ruleset", async (w) => {
    const [api, alice] = [w.org.addRepository("api"), w.org.addMember("alice")];
    const bypassActors = [
      { actorType: "EnterpriseOwner", bypassMode: "always" },
      { actorType: "User", actorId: alice.id, bypassMode: "always" },
    ];
    await w.provision("RepositoryRuleset", "main", {
      repository: "api",
      ...MAIN,
      bypassActors,
      rules: [{ deletion: true }],
    });
    assert.deepEqual(
      api.rulesets.named("Main").settings.bypass_actors.map((it) => it.actor_type),
      ["EnterpriseOwner", "User"],
    );
    await w.settle();
    await w.staysUntouched();
  });

  test("push rules, merge methods, reviewers and property conditions settle", async (w) => {
    const [api, team] = [w.org.addRepository("api"), w.org.addTeam("Owners")];
    const requiredReviewers = [
      { reviewer: [{ id: team.id, type: "Team" }], filePatterns: ["*.tf"], minimumApprovals: 1 },
    ];
    await w.provision("RepositoryRuleset", "review", {
      repository: "api",
      ...MAIN,
      rules: [
        {
          update: true,
          updateAllowsFetchAndMerge: true,
          pullRequest: [{ allowedMergeMethods: ["squash"], requiredReviewers }],
        },
      ],
    });
    const push = {
      name: "Push",
      target: "push",
      enforcement: "active",
      rules: [
        {
          maxFileSize: [{ maxFileSize: 5 }],
          maxFilePathLength: [{ maxFilePathLength: 99 }],
          filePathRestriction: [{ restrictedFilePaths: ["x/*"] }],
          fileExtensionRestriction: [{ restrictedFileExtensions: ["*.exe"] }],
        },
      ],
    };
    await w.provision("RepositoryRuleset", "push", { repository: "api", ...push });
    await w.provision("OrganizationRuleset", "push", {
      ...push,
      conditions: [
        { repositoryProperty: [{ include: [{ name: "tier", propertyValues: ["gold"] }] }] },
      ],
    });
    assert.equal(api.rulesets.named("Push").settings.rules.length, 4);
    assert.deepEqual(
      api.rulesets.named("Main").settings.rules[1].parameters.required_reviewers[0].reviewer,
      { id: team.id, type: "Team" },
    );
    assert.deepEqual(w.org.rulesets.named("Push").settings.conditions, {
      repository_property: { include: [{ name: "tier", property_values: ["gold"] }], exclude: [] },
    });
    await w.settle();
    await w.staysUntouched();
  });

  test("an actor list that cannot be read is not sent", async (w) => {
    const alice = w.org.addMember("alice");
    const rule = w.org
      .addRepository("api")
      .addProtection("main", { requiresApprovingReviews: true, bypassPullRequestActors: [alice] });
    w.github.inject({
      query: /bypassPullRequestAllowances/,
      forbidField: "bypassPullRequestAllowances",
    });
    await w.provision(
      "BranchProtection",
      "main",
      {
        repositoryId: "api",
        pattern: "main",
        requiredPullRequestReviews: [{ requiredApprovingReviewCount: 3 }],
      },
      { externalName: rule.nodeId },
    );
    assert.deepEqual(
      [rule.settings.requiredApprovingReviewCount, rule.settings.bypassPullRequestActors.length],
      [3, 1],
    );
  });

  test("an App names an App as an actor, and manages collaborators, though it may see less", async (w) => {
    const app = await asRestrictedApp(w);
    const [api, alice] = [w.org.addRepository("api"), w.org.addMember("alice")];
    await w.provision("BranchProtection", "main", {
      repositoryId: "api",
      pattern: "main",
      forcePushBypassers: [app.nodeId],
    });
    await w.provision("RepositoryCollaborator", "alice", {
      repository: "api",
      username: "alice",
      permission: "maintain",
    });
    assert.deepEqual(
      [
        api.protection("main").settings.bypassForcePushActors[0].id,
        api.collaborators.direct.get(alice),
      ],
      [app.id, "maintain"],
    );
  });

  test("the daily cap on invitations stops nothing else", async (w) => {
    w.org.dailyInvitationLimit = 0;
    w.github.state.addUser("bob");
    await w.reports(
      await w.create("Membership", "bob", { username: "bob" }),
      "Synced=False",
      /invitations are used up/,
    );
    await w.provision("Team", "core", { name: "Core" });
  });

  test("commit titles go in valid pairs, and only with their merge method", async (w) => {
    const { settings } = w.org.addRepository("api");
    const object = await w.provision(
      "Repository",
      "api",
      {
        name: "api",
        allowMergeCommit: false,
        mergeCommitTitle: "PR_TITLE",
        squashMergeCommitMessage: "PR_BODY",
      },
      { externalName: "api" },
    );
    await w.reports(
      object,
      "UpToDate=False",
      /mergeCommitTitle differs: it takes effect only with allowMergeCommit/,
    );
    assert.deepEqual(
      [settings.squash_merge_commit_title, settings.squash_merge_commit_message],
      ["PR_TITLE", "PR_BODY"],
    );
    await w.edit(object, { allowMergeCommit: true });
    await eventually(() => assert.equal(settings.merge_commit_title, "PR_TITLE"));
  });

  test("a refused setting neither keeps a repository public nor lets one become so", async (w) => {
    const refused = { allowMergeCommit: false, allowSquashMerge: false, allowRebaseMerge: false };
    for (const [name, was, visibility] of [
      ["open", "public", "private"],
      ["closed", "private", "public"],
    ]) {
      const { settings } = w.org.addRepository(name, { visibility: was });
      await w.reports(
        await w.create(
          "Repository",
          name,
          { name, visibility, ...refused },
          { externalName: name },
        ),
        "Synced=False",
        /merge strategy/,
      );
      assert.equal(settings.visibility, "private");
    }
  });

  test("secret scanning is turned on where advanced security cannot be set", async (w) => {
    const { security, settings } = w.org.addRepository("api", { visibility: "private" });
    security.code_security = "disabled";
    const on = [{ status: "enabled" }];
    await w.provision(
      "Repository",
      "api",
      {
        name: "api",
        allowForking: false,
        securityAndAnalysis: [{ advancedSecurity: on, codeSecurity: on, secretScanning: on }],
      },
      { externalName: "api" },
    );
    assert.deepEqual(
      [security.code_security, security.secret_scanning, settings.allow_forking],
      ["enabled", "enabled", false],
    );
  });

  test("a plan without protections takes an environment that wants none, and is blamed for a ruleset", {
    simulator: { profile: "free" },
  }, async (w) => {
    w.org.addRepository("api", { visibility: "private" });
    await w.provision("Environment", "prod", {
      repository: "api",
      environment: "prod",
      waitTimer: 0,
      reviewers: [],
    });
    const ruleset = await w.create("RepositoryRuleset", "main", {
      repository: "api",
      ...MAIN,
      rules: [{ deletion: true }],
    });
    await w.reports(ruleset, "Synced=False", /plan does not include this/);
  });

  test("a file waits until the template has been copied", {
    simulator: { quirks: { copiesTemplatesSlowly: true } },
  }, async (w) => {
    w.org.addRepository("template", { is_template: true });
    await w.provision("Repository", "api", {
      name: "api",
      template: [{ owner: "acme", repository: "template" }],
    });
    const file = await w.create("RepositoryFile", "owners", {
      repository: "api",
      file: "OWNERS",
      content: "us",
    });
    await w.reports(file, "Synced=False", /still copying the template/);
    w.org.repository("api").finishCopy();
    await w.ready(file);
  });

  test("a file and the default branch wait for a Branch, and a site's address is in the status", async (w) => {
    const { git, settings } = w.org.addRepository("api");
    const branchRef = { name: "next" };
    const waiting = [
      await w.create("RepositoryFile", "a", {
        repository: "api",
        file: "a",
        content: "A",
        branchRef,
      }),
      await w.create("DefaultBranch", "api", { branchRef }),
    ];
    await w.provision("Branch", "next", { repository: "api", branch: "next" });
    for (const object of waiting) await w.ready(object);
    assert.deepEqual([git.readFile("a", "next"), settings.default_branch], ["A", "next"]);
    const site = await w.provision(
      "Repository",
      "api",
      { name: "api", pages: [{ buildType: "workflow" }] },
      { externalName: "api" },
    );
    assert.match(site.status.atProvider.pages[0].htmlUrl, /^https:.*\/api\/$/);
  });

  test("selected actions and repositories are written after their switch", async (w) => {
    const api = w.org.addRepository("api");
    await w.provision("OrganizationPermissions", "policy", {
      enabledRepositories: "selected",
      enabledRepositoriesConfig: [{ repositoryIds: [api.id] }],
      allowedActions: "selected",
      allowedActionsConfig: [{ patternsAllowed: ["docker/*"] }],
    });
    const part = (name) => w.org.documents.get(`actions/permissions/${name}`);
    assert.deepEqual(
      [part("repositories").selected_repository_ids, part("selected-actions").patterns_allowed],
      [[api.id], ["docker/*"]],
    );
    await w.provision("RepositoryPermissions", "api", { repository: "api", enabled: false });
  });

  test("import leaves out the enterprise's teams and advisories' forks", async (w) => {
    w.org.addTeam("Lent").enterprise = true;
    w.org.addRepository("api");
    w.org.addRepository("api-ghsa-2c3f-x4gh-9jmp", { visibility: "private" });
    const { stdout } = await frugal(["import", "github"], environmentOf(w.github));
    assert.match(stdout, /name: api\n/);
    assert.doesNotMatch(stdout, /ghsa|Lent/);
  });

  test("queries shrink until GitHub can finish them", async (w) => {
    w.org.addRepository("api").collaborators.add(w.org.addMember("alice"), "push");
    w.github.inject({ query: /collaborators\(.*first: \d\d/, status: 502 });
    await w.provision("RepositoryCollaborator", "alice", { repository: "api", username: "alice" });
  });

  test("contentPerHour paces what is made, and no link", {
    config: { contentPerHour: 1 },
  }, async (w) => {
    const team = w.org.addTeam("core");
    for (const repository of ["a", "b", "c"]) {
      w.org.addRepository(repository);
      await w.provision("TeamRepository", repository, { teamId: `${team.id}`, repository });
    }
    await w.provision("Team", "first", { name: "first" });
    await w.reports(
      await w.create("Team", "second", { name: "second" }),
      "Synced=False",
      /content created per hour|waiting its turn/,
    );
  });

  test("a team with accents clashes with its namesake", async (w) => {
    w.org.addTeam("Équipe");
    await w.reports(
      await w.create("Team", "equipe", { name: "Équipe" }),
      "Synced=False",
      /a Team of that name already exists/,
    );
  });

  test("an environment whose reviewer GitHub dropped is not Ready", async (w) => {
    w.org.addRepository("api", { visibility: "private" }).addEnvironment("taken");
    const reviewers = [{ teams: [w.org.addTeam("Outsiders").id] }];
    await w.reports(
      await w.create("Environment", "prod", { repository: "api", environment: "prod", reviewers }),
      "Ready=False",
      /reviewer \d+ is not in force/,
    );
    await w.reports(
      await w.create("Environment", "taken", { repository: "api", environment: "taken" }),
      "Synced=False",
      /an Environment of that name/,
    );
  });
}
