// Records objects of every kind as a binary stores them. README.md says when and how to run it.
import { writeFileSync } from "node:fs";
import { CollectionTenant } from "../collection/tenants.ts";
import { cleanUp, finish, jobTemplate, sums } from "../e2e/collection/support.ts";
import { publicKey, value } from "../e2e/github-organization/fixtures.ts";
import { allow, trust } from "../e2e/iam/world.ts";
import { Cluster } from "../harness/cluster.ts";
import { condition, type Fields, isReady, type KubeObject, PAUSED } from "../harness/objects.ts";
import { crds, example, load } from "../harness/paths.ts";
import { Provider } from "../harness/provider.ts";
import type { Stage } from "../harness/stage.ts";
import { GROUPS, type Group, Outside, type Recording, STATES } from "./outside.ts";

/** By kind, in an order in which parents come first. Every object is named after its state. */
function specs(name: string): Record<Group, Record<string, Fields>> {
  const [self, username] = [{ name }, `user-${name}`];
  const inRepository = { repository: name };
  const inEnvironment = { repositoryRef: self, environment: "production" };
  const upper = name.replace("-", "_").toUpperCase();
  const secret = { secretName: upper, plaintextValueSecretRef: value("one") };
  const variable = { variableName: upper, value: "north" };
  const ruleset = (conditions: Fields) => ({
    name,
    target: "branch",
    enforcement: "active",
    conditions: [{ refName: [{ include: ["~DEFAULT_BRANCH"] }], ...conditions }],
    rules: [{ deletion: true }],
  });
  return {
    github: {
      Repository: { name, autoInit: true },
      Team: { name, privacy: "closed" },
      Membership: { username, role: "member" },
      TeamRepository: { teamIdRef: self, ...inRepository, permission: "push" },
      TeamMembership: { teamId: name, username, role: "member" },
      RepositoryCollaborator: { ...inRepository, username, permission: "push" },
      BranchProtection: {
        repositoryId: name,
        pattern: "release",
        forcePushBypassers: [`/${username}`],
      },
      DefaultBranch: { branch: "main" },
      RepositoryRuleset: { ...inRepository, ...ruleset({}) },
      OrganizationRuleset: ruleset({ repositoryName: [{ include: ["~ALL"] }] }),
      DeployKey: { ...inRepository, title: "CI", keySecretRef: value("key") },
      RepositoryWebhook: {
        ...inRepository,
        events: ["push"],
        configuration: [{ urlSecretRef: value("url"), secretSecretRef: value("one") }],
      },
      RepositoryFile: { ...inRepository, file: "CODEOWNERS", content: "* @acme/core\n" },
      IssueLabels: { ...inRepository, label: [{ name: "bug", color: "aa0000" }] },
      Environment: { ...inRepository, environment: "production", waitTimer: 5 },
      ActionsSecret: { ...inRepository, ...secret },
      ActionsVariable: { ...inRepository, ...variable },
      EnvironmentSecret: { ...inEnvironment, ...secret },
      EnvironmentVariable: { ...inEnvironment, ...variable },
      OrganizationActionsSecret: { visibility: "all", ...secret },
      OrganizationActionsVariable: { visibility: "all", ...variable },
    },
    iam: {
      Role: { assumeRolePolicy: trust() },
      Policy: { policy: allow("s3:GetObject") },
      RolePolicy: { role: name, policy: allow("s3:GetObject") },
      RolePolicyAttachment: { roleRef: self, policyArnRef: self },
    },
    collection: {
      Item: {
        collection: "workers",
        fields: { name, size: 3 },
        secretFields: [{ field: "/password", secretRef: value("one") }],
      },
    },
  };
}

const NEVER_CREATED = ["Membership", "DefaultBranch"];
const NEW_NAMES: Record<string, Fields> = {
  Repository: { name: "new-name" },
  Team: { name: "new-name" },
  BranchProtection: { pattern: "new-name" },
  RepositoryRuleset: { name: "new-name" },
  OrganizationRuleset: { name: "new-name" },
  Item: { fields: { name: "new-name" } },
};

const [file] = process.argv.slice(2);
if (!file) throw new Error("Name the file to write");
const outside = await Outside.start();
const cluster = await Cluster.start({ crds: GROUPS.flatMap((group) => crds(group)) });
const { kube } = cluster;
await cluster.grant("children", load(example("collection/rbac.yaml"))[0]?.rules);
await kube.create(outside.credentials);
let provider = await Provider.start(cluster);
const recordedEarly: KubeObject[] = [];
const recordedAtEnd: KubeObject[] = [];

function configOf(group: Group, name: string): KubeObject {
  const origin = outside.origins[group];
  const collections = [{ name: "workers", key: "/name", list: { items: "/data" } }];
  const secretRef = { name: "credentials", namespace: "default", key: group };
  return {
    apiVersion: `${group}.frugal.crossplane.io/v1alpha1`,
    kind: "ClusterProviderConfig",
    metadata: { name },
    spec: {
      credentials: { source: "Secret", secretRef },
      deletionLimit: name === "held" ? { count: 0, kinds: ["*"] } : undefined,
      ...{
        github: {},
        iam: { endpoint: origin, clusterName: "test" },
        collection: { http: { baseURL: `${origin}/v1` }, collections },
      }[group],
    },
  };
}

/** Kills the provider between the API's write and its reply, and records what that leaves. */
async function interrupt(object: KubeObject): Promise<void> {
  const killed = Promise.withResolvers();
  outside.afterWrite = () => provider.stop("SIGKILL").then(killed.resolve);
  await kube.create(object);
  await killed.promise;
  outside.afterWrite = () => {};
  recordedEarly.push(await kube.get(object));
  // Later objects refer to these, which therefore have to finish.
  if (!["Repository", "Team", "Role", "Policy"].includes(object.kind)) {
    await kube.patch(object, { metadata: { annotations: { [PAUSED]: "true" } } });
  }
  provider = await Provider.start(cluster);
  await kube.until(object, (now) => condition(now, "Synced"));
}

async function populate(name: string): Promise<KubeObject[]> {
  const metadata = { name, namespace: name };
  await kube.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  const stringData = { one: "value-one", url: "https://example.com/hook", key: publicKey() };
  const values = { apiVersion: "v1", kind: "Secret", metadata: { ...metadata, name: "values" } };
  recordedAtEnd.push(await kube.create({ ...values, stringData }));
  const objects: KubeObject[] = [];
  for (const group of GROUPS) {
    const config = await kube.create(configOf(group, name));
    recordedAtEnd.push(config);
    for (const [kind, forProvider] of Object.entries(specs(name)[group])) {
      const spec = { providerConfigRef: { kind: config.kind, name }, forProvider };
      const object = { apiVersion: config.apiVersion, kind, metadata, spec };
      if (name === "mid-create" && !NEVER_CREATED.includes(kind)) await interrupt(object);
      else objects.push(await kube.until(await kube.create(object), isReady));
    }
  }
  recordedAtEnd.push(...objects);
  return objects;
}

for (const state of STATES) {
  for (const object of await populate(state)) {
    const forProvider = NEW_NAMES[object.kind];
    if (state === "renamed" && forProvider) {
      await kube.until(await kube.patch(object, { spec: { forProvider } }), isReady);
    } else if (state === "held" && !NEVER_CREATED.includes(object.kind)) {
      await kube.delete(object);
      await kube.until(object, (now) => condition(now, "Synced")?.message?.includes("is held"));
    }
  }
}

const tenant = new CollectionTenant({ cluster, provider } as Stage);
await tenant.openNamespace();
const items = [1, 2].map((size) => ({ name: `job-${size}`, size }));
const mirror = await tenant.create("Mirror", "jobs", { items, template: jobTemplate() });
for (const { name } of items) await finish(tenant, name, true);
await sums(tenant, mirror, { succeeded: 2 });
for (const { name } of items) await cleanUp(tenant, name);
await cluster.pulse.sleep(5000);
await provider.stop();

const objects = [
  ...(await Promise.all([...recordedAtEnd, mirror].map((object) => kube.get(object)))),
  ...recordedEarly,
];
for (const { metadata } of objects) metadata.managedFields = metadata.resourceVersion = undefined;
const recording: Recording = { variables: outside.variables, writes: outside.writes, objects };
const lines = (list: unknown[]) => `[\n${list.map((each) => JSON.stringify(each)).join(",\n")}\n]`;
const members = Object.entries(recording).map(([key, list]) => `"${key}": ${lines(list)}`);
writeFileSync(file, `{\n${members.join(",\n")}\n}\n`);
await Promise.all([cluster.stop(), outside.stop()]);
