// The rows of the kinds that are settings, policies, roles and lists of people.
import { ENTERPRISE_ID } from "../../github-simulator/graphql/administration.ts";
import { ORGANIZATION_ROLES } from "../../github-simulator/rest/identity.ts";

const IN_API = { repository: "api" };
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** A document that its holder always has, in which `field` goes through `values`. */
function setting({ documents }, path, place, name, field, [first, second, left], others = {}) {
  const set = (value) => documents.patch(path, { [field]: value });
  return {
    alwaysExists: true,
    forProvider: { ...place, [camelCase(field)]: first },
    created: first,
    edit: { [camelCase(field)]: second },
    edited: second,
    left: left ?? second,
    read: () => documents.get(path)?.[field],
    decorate: () => documents.patch(path, others),
    drift: () => set(second),
    seed: () => set(first) && name,
  };
}

/** The one member of a collection. `stored` is how GitHub has `forProvider`. */
function member(
  { documents },
  path,
  { forProvider, stored, field, edit, edited, others = {}, prefix = "" },
) {
  const find = () => documents.list(path).find(({ state }) => state !== "closed");
  const set = (fields) => documents.patch(`${path}/${find().id}`, fields);
  return {
    forProvider,
    created: stored[field],
    edit,
    edited,
    read: () => find()?.[field],
    decorate: () => set(others),
    drift: () => set({ [field]: edited }),
    seed: () => `${prefix}${documents.add(path, stored).id}`,
  };
}

function assignment({ documents }, holder, forProvider, name) {
  const { security_manager: first, all_repo_read: second } = ORGANIZATION_ROLES;
  const path = (role) => `organization-roles/${role}/${holder.id}`;
  return {
    forProvider: { roleId: first, ...forProvider },
    created: `${first}`,
    edit: { roleId: second },
    edited: `${second}`,
    read: () => [first, second].filter((role) => documents.has(path(role))).join() || undefined,
    drift: () => documents.delete(path(first)),
    driftDeletes: true,
    seed: () => documents.set(path(first), {}) && `${first}:${name}`,
  };
}

/** A team's document, of which `read` gives the part that `stored` makes from a value. */
function ofTeam(team, path, name, declared, stored, read, [first, second], left) {
  const set = (value) => team.documents.patch(path, stored(value));
  return {
    alwaysExists: true,
    forProvider: declared(first),
    created: first,
    edit: declared(second),
    edited: second,
    left,
    read: () => read(team.documents.get(path)),
    drift: () => set(second),
    seed: () => set(first) && name,
  };
}

const teamOf = (org) => org.team("platform") ?? org.addTeam("Platform");
const PERMISSIONS = "actions/permissions";
const CLAIMS = "actions/oidc/customization/sub";
const PINNED = { sha_pinning_required: true };
const workflow = (holder, place, name) =>
  setting(
    holder,
    `${PERMISSIONS}/workflow`,
    place,
    name,
    "can_approve_pull_request_reviews",
    [true, false],
    { default_workflow_permissions: "write" },
  );

export const SETTINGS_ROWS = {
  OrganizationSettings: ({ org }) =>
    setting(org, "profile", {}, "acme", "location", ["Oslo", "Lima"], {
      blog: "https://example.com",
    }),
  OrganizationPermissions: ({ org }) =>
    setting(
      org,
      PERMISSIONS,
      { enabledRepositories: "all" },
      "acme",
      "allowed_actions",
      ["local_only", "all"],
      PINNED,
    ),
  RepositoryPermissions: (_, api) =>
    setting(api, PERMISSIONS, IN_API, "api", "allowed_actions", ["local_only", "all"], PINNED),
  OrganizationWorkflowPermissions: ({ org }) => workflow(org, {}, "acme"),
  WorkflowRepositoryPermissions: (_, api) => workflow(api, IN_API, "api"),
  RepositoryAccessLevel: ({ org }) =>
    setting(
      org.addRepository("tools", { visibility: "private" }),
      `${PERMISSIONS}/access`,
      { repository: "tools" },
      "tools",
      "access_level",
      ["organization", "user", "none"],
    ),
  OrganizationOidcSubjectClaimCustomizationTemplate: ({ org }) =>
    setting(org, CLAIMS, {}, "acme", "include_claim_keys", [
      ["repository_id"],
      ["actor"],
      ["repo", "context"],
    ]),
  RepositoryOidcSubjectClaimCustomizationTemplate(_, api) {
    const row = setting(
      api,
      CLAIMS,
      { ...IN_API, useDefault: false },
      "api",
      "include_claim_keys",
      [["repository_id"], ["actor"]],
    );
    return {
      ...row,
      left: undefined,
      seed: () => api.documents.patch(CLAIMS, { use_default: false }) && row.seed(),
    };
  },

  RunnerGroup: ({ org }, api) =>
    member(org, "actions/runner-groups", {
      forProvider: {
        name: "Large",
        visibility: "selected",
        selectedRepositoryIds: [api.id],
        allowsPublicRepositories: false,
      },
      stored: {
        name: "Large",
        visibility: "selected",
        selected_repository_ids: [api.id],
        allows_public_repositories: false,
      },
      field: "allows_public_repositories",
      edit: { allowsPublicRepositories: true },
      edited: true,
      others: { network_configuration_id: "N1" },
    }),
  RepositoryAutolinkReference: (_, api) =>
    member(api, "autolinks", {
      forProvider: { ...IN_API, keyPrefix: "T-", targetUrlTemplate: "https://example.com/<num>" },
      stored: { key_prefix: "T-", url_template: "https://example.com/<num>" },
      field: "url_template",
      edit: { targetUrlTemplate: "https://example.org/<num>" },
      edited: "https://example.org/<num>",
      others: { is_alphanumeric: false },
    }),
  EnvironmentDeploymentPolicy(_, api) {
    const environment = api.addEnvironment("eu:1/a");
    environment.branchPolicy = { protected_branches: false, custom_branch_policies: true };
    const { documents } = environment;
    const all = () => documents.list("deployment-branch-policies");
    return {
      forProvider: { ...IN_API, environment: "eu:1/a", tagPattern: "v*" },
      created: "tag v*",
      edit: { tagPattern: "release/*" },
      edited: "tag release/*",
      read: () =>
        all()
          .map(({ type, name }) => `${type} ${name}`)
          .join() || undefined,
      drift: () => documents.delete(`deployment-branch-policies/${all()[0].id}`),
      driftDeletes: true,
      seed: () =>
        documents.set("deployment-branch-policies/7", { id: 7, name: "v*", type: "tag" }) &&
        "api:eu:1/a:7",
    };
  },
  OrganizationRepositoryRole: ({ org }) =>
    member(org, "custom-repository-roles", {
      forProvider: { name: "Releaser", baseRole: "write", permissions: ["create_tag"] },
      stored: { name: "Releaser", base_role: "write", permissions: ["create_tag"] },
      field: "base_role",
      edit: { baseRole: "read" },
      edited: "read",
      others: { description: "Theirs" },
    }),
  OrganizationSecurityConfiguration: ({ org }) =>
    member(org, "code-security/configurations", {
      forProvider: {
        name: "Base",
        description: "For all",
        secretScanning: "enabled",
        defaultForNewRepos: "all",
      },
      stored: {
        name: "Base",
        description: "For all",
        secret_scanning: "enabled",
        default_for_new_repos: "all",
      },
      field: "secret_scanning",
      edit: { secretScanning: "disabled" },
      edited: "disabled",
      others: { code_scanning_options: { allow_advanced: true } },
    }),
  PullRequest(_, api) {
    api.git.addBranch("fix/a");
    api.git.writeFile("a", "fixed", { branch: "fix/a" });
    return member(api, "pulls", {
      forProvider: { baseRepository: "api", headRef: "fix/a", baseRef: "main", title: "Fix" },
      stored: { head: "fix/a", base: "main", title: "Fix", state: "open" },
      field: "title",
      edit: { title: "Mend" },
      edited: "Mend",
      others: { body: "Theirs" },
      prefix: "acme:api:",
    });
  },

  OrganizationCustomProperties({ org }) {
    const stored = { property_name: "tier", value_type: "string" };
    const row = setting(
      org,
      "properties/schema/tier",
      { propertyName: "tier", valueType: "string" },
      "tier",
      "description",
      ["How vital", "How dear"],
      { values_editable_by: "org_and_repo_actors" },
    );
    return {
      ...row,
      alwaysExists: false,
      left: undefined,
      seed: () => org.documents.set("properties/schema/tier", stored) && row.seed(),
    };
  },
  RepositoryCustomProperty({ org }, api) {
    org.documents.set("properties/schema/regions", {
      property_name: "regions",
      value_type: "multi_select",
    });
    const set = (value) => api.setProperty("regions", value);
    return {
      forProvider: { ...IN_API, propertyName: "regions", propertyValue: ["eu"] },
      created: ["eu"],
      edit: { propertyValue: ["eu", "us"] },
      edited: ["eu", "us"],
      read: () => api.documents.get("properties")?.regions ?? undefined,
      drift: () => set(["us"]),
      seed: () => set(["eu"]) ?? "acme:api:regions",
    };
  },

  OrganizationRoleTeam: ({ org }) =>
    assignment(org, teamOf(org), { teamSlug: "platform" }, "platform"),
  OrganizationRoleUser: ({ org }) =>
    assignment(org, org.addMember("carol"), { login: "Carol" }, "carol"),

  Branch: (_, { git }) => ({
    forProvider: { ...IN_API, branch: "release/1#a" },
    created: true,
    edit: { sourceBranch: "main" },
    edited: true,
    read: () => git.branches.has("release/1#a") || undefined,
    drift: () => git.deleteBranch("release/1#a"),
    driftDeletes: true,
    seed: () => git.addBranch("release/1#a") ?? "api:release/1#a",
  }),

  Organization({ github: { state } }) {
    const profile = { name: "Labs", billing_email: "bills@example.com" };
    const documents = () => state.organization("acme-labs")?.documents;
    return {
      asksFirst: true,
      forProvider: {
        name: "acme-labs",
        displayName: "Labs",
        enterpriseId: ENTERPRISE_ID,
        adminLogins: ["acme-admin"],
        billingEmail: profile.billing_email,
      },
      created: "Labs",
      edit: { displayName: "Research" },
      edited: "Research",
      read: () => documents()?.get("profile").name,
      drift: () => documents().patch("profile", { name: "drift" }),
      seed() {
        const { nodeId } = state.addOrganization("acme-labs");
        return documents().patch("profile", profile) && nodeId;
      },
    };
  },

  TeamSettings: ({ org }) => ({
    ...ofTeam(
      teamOf(org),
      "review",
      teamOf(org).nodeId,
      (memberCount) => ({ teamId: "platform", reviewRequestDelegation: [{ memberCount }] }),
      (teamMemberCount) => ({ enabled: true, teamMemberCount }),
      (review) => (review?.enabled ? review.teamMemberCount : undefined),
      [2, 3],
    ),
    decorate: () =>
      teamOf(org).documents.patch("review", { algorithm: "LOAD_BALANCE", notifyTeam: false }),
  }),
  EmuGroupMapping: ({ org }) =>
    ofTeam(
      teamOf(org),
      "external-groups",
      "teams/platform/external-groups",
      (groupId) => ({ teamSlug: "platform", groupId }),
      (group_id) => ({ group_id }),
      (link) => link?.group_id,
      [7, 8],
    ),
  TeamSyncGroupMapping: ({ org }) =>
    ofTeam(
      teamOf(org),
      "team-sync/group-mappings",
      "teams/platform/team-sync/group-mappings",
      (groupId) => ({
        teamSlug: "platform",
        group: [{ groupId, groupName: "Staff", groupDescription: "All" }],
      }),
      (group_id) => ({ groups: [{ group_id, group_name: "Staff", group_description: "All" }] }),
      (mapping) => mapping?.groups[0]?.group_id,
      ["g-1", "g-2"],
    ),

  Members({ org }) {
    const team = org.addTeam("Support");
    const [dana, erik] = [org.addMember("dana"), org.addMember("erik")];
    return {
      alwaysExists: true,
      forProvider: { teamId: "support", members: [{ username: "Dana", role: "maintainer" }] },
      created: "dana maintainer",
      edit: { members: [{ username: "dana", role: "member" }, { username: "erik" }] },
      edited: "dana member,erik member",
      read: () =>
        [...team.members]
          .map(([{ login }, role]) => `${login} ${role}`)
          .sort()
          .join() || undefined,
      drift: () => team.addMember(erik, "member"),
      seed: () => team.members.set(dana, "maintainer") && `${team.id}`,
    };
  },
  RepositoryCollaboratorSet({ org }) {
    const [site, team] = [org.addRepository("site"), org.addTeam("Web")];
    const [fay, gus] = [org.addMember("fay"), org.addMember("gus")];
    const users = () =>
      [...site.collaborators.direct].map(([{ login }, role]) => `${login} ${role}`);
    return {
      alwaysExists: true,
      forProvider: {
        repository: "site",
        user: [{ username: "Fay", permission: "write" }],
        team: [{ teamId: "web", permission: "pull" }],
      },
      created: "fay write,read",
      edit: { user: null, team: [{ teamId: "web", permission: "admin" }] },
      edited: "admin",
      read: () => [...users(), team.grants.get(site) ?? []].flat().join() || undefined,
      drift: () => site.collaborators.add(gus, "admin"),
      seed() {
        site.collaborators.add(fay, "push");
        team.grant(site, "pull");
        return "site";
      },
    };
  },
};
