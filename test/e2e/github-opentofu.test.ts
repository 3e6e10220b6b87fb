// A client that this project did not write reads back what the provider made.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe } from "node:test";
import { externalName } from "../harness/objects.ts";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { folderOf } from "./cli/run.ts";
import { worldTests } from "./github/world.ts";
import { subjectsOf } from "./github-organization/rows.suite.ts";

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** By kind: the resource's type there, and its import ID where that is not our external name. */
const TYPES = {
  Branch: ["branch"],
  DependabotOrganizationSecret: ["dependabot_organization_secret"],
  DependabotSecret: ["dependabot_secret", () => "api/TOKEN"],
  EmuGroupMapping: ["emu_group_mapping", () => "7"],
  EnvironmentDeploymentPolicy: ["repository_environment_deployment_policy"],
  Members: ["team_members"],
  OrganizationOidcSubjectClaimCustomizationTemplate: [
    "actions_organization_oidc_subject_claim_customization_template",
  ],
  OrganizationPermissions: ["actions_organization_permissions"],
  OrganizationRepositoryRole: ["organization_custom_role"],
  OrganizationSettings: ["organization_settings"],
  OrganizationWebhook: ["organization_webhook"],
  PullRequest: ["repository_pull_request"],
  RepositoryAccessLevel: ["actions_repository_access_level"],
  RepositoryAutolinkReference: ["repository_autolink_reference", (name) => `api/${name}`],
  RepositoryCollaboratorSet: ["repository_collaborators"],
  RepositoryOidcSubjectClaimCustomizationTemplate: [
    "actions_repository_oidc_subject_claim_customization_template",
  ],
  RepositoryPermissions: ["actions_repository_permissions"],
  RunnerGroup: ["actions_runner_group"],
  TeamSettings: ["team_settings", () => "platform"],
  TeamSyncGroupMapping: ["team_sync_group_mapping", () => "platform"],
};

/** What that client spells otherwise, or does not read. */
const INSTEAD = {
  DependabotOrganizationSecret: { secret_name: "TOKEN", plaintext_value_secret_ref: undefined },
  DependabotSecret: { secret_name: "TOKEN", plaintext_value_secret_ref: undefined },
  EmuGroupMapping: { team_slug: undefined },
  EnvironmentDeploymentPolicy: { repository: undefined, environment: undefined },
  Members: { team_id: undefined, members: [{ username: "dana", role: "maintainer" }] },
  OrganizationWebhook: { configuration: [{ url: "https://example.com/hush-hook" }] },
  RepositoryCollaboratorSet: { user: [{ username: "fay", permission: "push" }] },
  RepositoryAccessLevel: { repository: undefined },
  TeamSettings: { team_id: undefined },
};

function respelt(value) {
  if (Array.isArray(value)) return value.map(respelt);
  if (typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [snakeCase(name), respelt(each)]),
  );
}

async function readBack(github, type, id) {
  const tools = process.env.FRUGAL_TEST_ENV;
  const cwd = folderOf({
    "main.tf": `terraform {
  required_providers {
    github = { source = "registry.terraform.io/hashicorp/github" }
  }
}
provider "github" {
  owner          = "acme"
  base_url       = "${github.url}/"
  token          = "${github.token}"
  write_delay_ms = 1
}
resource "github_${type}" "it" {}
`,
  });
  async function tofu(...args) {
    const child = spawn(join(tools, "bin/tofu"), args, { cwd, env: { HOME: cwd, NO_COLOR: "1" } });
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    assert.equal(code, 0, `${stderr}${JSON.stringify(github.violations)}`);
    return stdout;
  }
  await tofu("init", `-plugin-dir=${join(tools, "plugins")}`);
  await tofu("import", "-no-color", `github_${type}.it`, id);
  return JSON.parse(await tofu("state", "pull")).resources[0].instances[0].attributes;
}

const test = worldTests(new Stage({ crds: crds("github") }), "OpenTofu");

describe("what the provider wrote", { concurrency: 3 }, () => {
  for (const [kind, [type, importId = (name) => name]] of Object.entries(TYPES)) {
    const profile = kind === "EmuGroupMapping" ? "managed-users" : "github.com";
    test(`reads back ${kind}`, { simulator: { profile } }, async (w, t) => {
      let [{ forProvider }] = await subjectsOf(w, [kind], t);
      if (kind === "EnvironmentDeploymentPolicy") {
        // That client knows no tags, and no colon in an environment's name.
        w.org.repository("api").addEnvironment("eu").branchPolicy = {
          protected_branches: false,
          custom_branch_policies: true,
        };
        forProvider = { repository: "api", environment: "eu", branchPattern: "release/*" };
      }
      if (kind === "Branch") forProvider.branch = "release/1";
      const object = await w.provision(kind, "subject", forProvider);
      assert.deepEqual(w.github.violations, []);
      const read = await readBack(w.github, type, importId(externalName(object)));
      const expected = JSON.parse(JSON.stringify({ ...respelt(forProvider), ...INSTEAD[kind] }));
      assert.partialDeepStrictEqual(read, expected);
      // It sends parameters that GitHub ignores.
      w.github.violations.length = 0;
    });
  }
});
