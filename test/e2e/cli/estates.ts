// Organisations and accounts that were made by hand, for `import` to find.
import type { Account } from "../../aws/account.ts";
import type { GitHubSimulator } from "../../github-simulator/index.ts";
import { allow, tagParams, trust } from "../iam/world.ts";

export const HOOK_URL = "https://hooks.example.com/hunter2";
const KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f";

/** Something of every kind, with names and values that are easy to get wrong. */
export function seedOrganization({ org, state, admin }: GitHubSimulator): void {
  const alice = org.addMember("Alice");
  org.invite(admin, state.addUser("invited"));
  const api = org.addRepository("api", { description: "no", visibility: "private" });
  api.topics = ["007", "1e3"];
  api.vulnerabilityAlerts = true;
  for (const name of ["My.Site", "my-site", ".github"]) org.addRepository(name);
  org.addRepository("old", { archived: true });

  const platform = org.addTeam("Platform", { description: "on: call #1", privacy: "closed" });
  const child = org.addTeam("Night Shift", { privacy: "closed", parent: platform });
  platform.grant(api, "push");
  const tools = org.addRepository("tools");
  platform.grant(tools, "maintain");
  child.grant(tools, "pull");
  platform.members.set(alice, "maintainer");
  child.members.set(alice, "member");

  api.collaborators.add(state.addUser("bob"), "triage");
  api.collaborators.invite(admin, state.addUser("carol"), "push");
  api.addProtection("release/*", { requiresApprovingReviews: true, restrictsPushes: true });
  api.addLabel("bug", "000123", "yes");
  api.addDeployKey("ci", KEY);
  api.addHook({ events: ["push"], config: { url: HOOK_URL } });
  const ref_name = { include: ["~DEFAULT_BRANCH"], exclude: [] };
  const ruleset = {
    name: "main",
    enforcement: "active",
    rules: [{ type: "deletion" }],
    bypass_actors: [
      { actor_id: platform.id, actor_type: "Team", bypass_mode: "always" },
      { actor_id: child.id, actor_type: "Integration", bypass_mode: "always" },
    ],
  };
  api.rulesets.add({ ...ruleset, conditions: { ref_name } });
  const repository_name = { include: ["~ALL"], exclude: [] };
  org.rulesets.add({ ...ruleset, conditions: { ref_name, repository_name } });

  const production = api.addEnvironment("Prod: EU");
  production.reviewers = [platform, alice];
  const stores = [api, production, org.repository(".github")?.addEnvironment("Prod: EU")];
  for (const store of stores) {
    store?.actions.secrets.put("TOKEN", "hunter2");
    store?.actions.variables.put("NOTES", "one\ntwo\n");
  }
  org.actions.secrets.put("TOKEN", "hunter2", { visibility: "all" });
  org.actions.variables.put("LEVEL", "1e3", { visibility: "selected", selected: [api] });
}

export async function seedAccount(aws: Account): Promise<void> {
  const person = { UserName: "Ann", GroupName: "staff" };
  for (const action of ["CreateUser", "CreateGroup", "AddUserToGroup"])
    await aws.call(action, person);
  await aws.call("PutUserPolicy", {
    ...person,
    PolicyName: "own",
    PolicyDocument: allow("s3:Get*"),
  });
  await aws.call("CreateInstanceProfile", { InstanceProfileName: "nodes" });
  await aws.call("CreateOpenIDConnectProvider", {
    Url: "https://issuer.example.com",
    "ClientIDList.member.1": "sts",
  });
  const RoleName = "App_Role";
  const PolicyDocument = allow("s3:GetObject");
  await aws.call("CreatePolicy", { PolicyName: "read", Path: "/team/", PolicyDocument });
  await aws.call("CreateRole", {
    RoleName,
    AssumeRolePolicyDocument: trust(),
    ...tagParams({ audited: "no", cost: "007" }),
  });
  await aws.call("PutRolePolicy", { RoleName, PolicyName: "logs", PolicyDocument });
  const PolicyArn = `arn:aws:iam::${aws.id}:policy/team/read`;
  for (const holder of ["Role", "User", "Group"])
    await aws.call(`Attach${holder}Policy`, { RoleName, ...person, PolicyArn });
  await aws.call("AddRoleToInstanceProfile", { InstanceProfileName: "nodes", RoleName });
  await aws.call("CreateRole", {
    RoleName: "AWSServiceRoleForSupport",
    Path: "/aws-service-role/support.amazonaws.com/",
    AssumeRolePolicyDocument: trust("support"),
  });
}
