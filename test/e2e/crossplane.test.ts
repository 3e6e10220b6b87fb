// The package on real Crossplane, from install to the last deletion. The tests are one story, and
// each begins where the one before it ended.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { globSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { parse } from "yaml";
import { Account } from "../aws/account.ts";
import { Moto } from "../aws/moto.ts";
import { parseDocument, texts } from "../aws/xml.ts";
import { generate } from "../collection/generate.ts";
import { Gitea } from "../collection/gitea.ts";
import { serveChangeLog } from "../crossplane/change-log.ts";
import { ControlPlane, hasConditions, NAMESPACE, run } from "../crossplane/control-plane.ts";
import { enterPrivateNetwork } from "../crossplane/isolation.ts";
import { DIRECT_HOST, PROXIED_HOST, startNetwork, UNTRUSTED_PORT } from "../crossplane/network.ts";
import { CA_BUNDLE, Pod, pullImage } from "../crossplane/pod.ts";
import { GitHubSimulator } from "../github-simulator/index.ts";
import { condition, externalName, isReady } from "../harness/objects.ts";
import { example, load, ROOT } from "../harness/paths.ts";
import { eventually } from "../harness/wait.ts";
import { AMPLE_QUOTA, credentialsFor } from "./github/world.ts";
import { CREDENTIALS } from "./iam/world.ts";

enterPrivateNetwork(() => ({
  FRUGAL_CROSSPLANE: execFileSync(join(ROOT, "test/crossplane/build.sh"), {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim(),
}));

const PACKAGE = process.env.FRUGAL_PACKAGE ?? join(ROOT, "bazel-bin/package/provider-frugal.xpkg");
const GROUP = "github.frugal.crossplane.io";
const apiVersion = `${GROUP}/v1alpha1`;
const KINDS = ["Repository", "Team", "TeamRepository", "TeamMembership"];
const HASTE = {
  PROVIDER_MIN_POLL: "500ms",
  PROVIDER_LEADER_ELECTION_LEASE_DURATION: "10s",
  PROVIDER_LEADER_ELECTION_RENEW_DEADLINE: "9s",
  PROVIDER_LEADER_ELECTION_RETRY_PERIOD: "500ms",
};

const [provider] = load(example("runtime/provider.yaml"));
const [config] = load(example("github/providerconfig.yaml"));
const [checkout] = load(example("composition/microservice.yaml"));
const composites = [checkout, { ...checkout, metadata: { ...checkout.metadata, name: "search" } }];

// biome-ignore lint/suspicious/noImplicitAnyLet: tests have no type annotations.
let plane, cluster, kube, github, token, network, image, deployment;
let pods = [];
let broken = false;
const scrapes = [];

before(async () => {
  github = await GitHubSimulator.start({ primaryLimit: AMPLE_QUOTA });
  token = github.addToken({ expiresAt: Date.now() + 86_400_000 }).value;
  for (const login of [checkout.spec.lead, checkout.spec.deputy]) github.org.addMember(login);
  plane = await ControlPlane.start(process.env.FRUGAL_CROSSPLANE);
  ({ cluster } = plane);
  ({ kube } = cluster);
  network = await startNetwork(cluster.folder, github.url);
});

after(async () => {
  await Promise.allSettled(pods.map(async (pod) => pod.terminate("SIGKILL")));
  await cluster?.stop();
  await github?.stop();
});

function step(title, body) {
  it(title, async (context) => {
    if (broken) throw "An earlier step failed";
    try {
      await body(context);
      assert.deepEqual(github.violations, []);
    } catch (error) {
      broken = true;
      for (const { log } of [...cluster.programs.slice(3), ...pods]) {
        context.diagnostic(log.slice(-8).join("\n"));
      }
      throw error;
    }
  });
}

/** Replaces the pods with those of the Provider's Deployment, once that passes `isCurrent`. */
async function rollOut(isCurrent = () => true) {
  deployment = await eventually(async () => {
    const { currentRevision } = (await kube.get(provider)).status;
    const metadata = { name: currentRevision, namespace: NAMESPACE };
    const found = await kube.get({ apiVersion: "apps/v1", kind: "Deployment", metadata });
    assert.ok(found.spec.replicas > 0 && isCurrent(found.spec), JSON.stringify(found.spec));
    return found;
  });
  const { replicas, template } = deployment.spec;
  const reference = template.spec.containers[0].image;
  if (image?.reference !== reference) {
    image = { reference, ...(await pullImage(reference, cluster.folder)) };
  }
  const options = { authority: network.authority, env: { ...network.env, ...HASTE } };
  const old = pods;
  pods = await Promise.all(
    Array.from({ length: replicas }, () => Pod.start(cluster, deployment, image, options)),
  );
  const conditions = [{ type: "Available", status: "True" }];
  await kube.patch(deployment, { status: { conditions } }, "status");
  for (const pod of old) {
    for (const standby of pods) assert.ok(!(await standby.leads()), "two leaders");
    await retire(pod);
  }
  await leader();
}

async function retire(pod) {
  scrapes.push((await pod.metrics()).text);
  assert.equal(await pod.terminate(), 0, pod.log.join("\n"));
}

// Naming another config in the Provider would cost a new revision each time.
async function useRuntimeConfig(path, isCurrent) {
  const [runtime, ...others] = load(path);
  await kube.createAll(others);
  await kube.apply({ ...runtime, metadata: { name: provider.spec.runtimeConfigRef.name } });
  await rollOut(isCurrent);
}

const hasArgument = (argument) => (spec) =>
  spec.template.spec.containers[0].args?.some((each) => each.startsWith(argument));

function leader() {
  return eventually(async () => {
    for (const pod of pods) if (await pod.leads()) return pod;
    throw new Error("No pod leads");
  });
}

function secret(name, namespace, base_url) {
  const stringData = { credentials: credentialsFor(github, { token, base_url }), hook: "hush" };
  return { apiVersion: "v1", kind: "Secret", metadata: { name, namespace }, stringData };
}

function resource(kind, name, forProvider = { name }, namespace = "default", spec = {}) {
  return { apiVersion, kind, metadata: { name, namespace }, spec: { forProvider, ...spec } };
}

async function managed() {
  return (await Promise.all(KINDS.map((kind) => kube.list({ apiVersion, kind })))).flat();
}

async function remove(object) {
  await kube.delete(object);
  await kube.gone(object);
}

/** Waits until the leader has polled the teams `count` more times. */
async function polls(count) {
  const pod = await leader();
  const done = async () =>
    (await pod.metrics()).sum("frugal_collection_refreshes_total", { source: "teams" });
  const goal = (await done()) + count;
  await eventually(async () => assert.ok((await done()) >= goal));
}

const writes = () =>
  github.requests.filter(({ write }) => write).map(({ method, path }) => `${method} ${path}`);

step("the Provider turns Healthy, with CRDs for the activated kinds alone", async () => {
  provider.spec.package = await plane.push(PACKAGE, "provider-frugal:v0.1.0");
  await kube.create(provider);
  const [policy] = await kube.createAll(load(example("runtime/activation-policy.yaml")));
  await plane.installFunction(load(example("composition/function.yaml"))[0]);
  await rollOut();
  await kube.until(provider, hasConditions("Installed", "Healthy"));

  const configs = ["clusterproviderconfigs", "providerconfigs", "providerconfigusages"];
  const wanted = [...policy.spec.activate, ...configs.map((plural) => `${plural}.${GROUP}`)];
  await eventually(async () => {
    const names = await cluster.kubectl(["get", "crds", "--output=name"]);
    assert.deepEqual(names.match(/\w+\.github\.frugal\..*/g).sort(), wanted.sort());
  });
});

step("it runs from the image, with no arguments, as the revision's service account", async () => {
  const process = `/proc/${pods[0].containerPid}`;
  assert.equal(readFileSync(`${process}/cmdline`, "utf8"), "/usr/bin/provider-frugal\0");
  assert.match(readFileSync(`${process}/uid_map`, "utf8"), /^\s*2000 /);
  assert.equal(readlinkSync(`${process}/exe`), "/usr/bin/provider-frugal");
  assert.deepEqual(globSync("**/{bin,sbin}/*", { cwd: image.root }), ["usr/bin/provider-frugal"]);

  const account = readFileSync(join(pods[0].volume("account"), "token"), "utf8").trim();
  const as = ["--kubeconfig=/dev/null", `--server=${cluster.url}`, `--token=${account}`];
  const may = (verb) =>
    run("kubectl", [
      ...as,
      `--certificate-authority=${cluster.caFile}`,
      `--cache-dir=${cluster.folder}/kubectl`,
      ...["auth", "can-i", verb, `teams.${GROUP}`],
    ]).catch(({ stdout }) => stdout);
  await eventually(async () => assert.equal(await may("patch"), "yes\n"));
  assert.equal(await may("delete"), "no\n");
});

step("name resolution and the CA bundle work inside the image", async () => {
  const { name, namespace } = config.spec.credentials.secretRef;
  await kube.apply(secret(name, namespace, `https://${DIRECT_HOST}:${UNTRUSTED_PORT}/`));
  await kube.create({ ...config, spec: { ...config.spec, pollInterval: "1s" } });
  const team = await kube.create(resource("Team", "first"));
  await kube.until(team, (now) => /certificate/i.test(condition(now, "Synced")?.message));
  assert.deepEqual(github.requests, []);

  // The pod's bundle is the image's, with this server's authority added.
  await kube.apply(secret(name, namespace, `https://${DIRECT_HOST}/`));
  await kube.until(team, isReady);
  assert.ok(network.lookups.includes(DIRECT_HOST));
  assert.match(readFileSync(join(image.root, CA_BUNDLE), "utf8"), /USERTrust ECC/);
});

step("composites become Ready, each wired to its own team and repository", async () => {
  const [definition] = await kube.createAll(load(example("composition/definition.yaml")));
  await kube.createAll(load(example("composition/composition.yaml")));
  await kube.until(definition, hasConditions("Established"));
  for (const composite of composites) await eventually(() => kube.apply(composite));
  await kube.untilAll(composites, isReady);

  for (const { metadata, spec } of composites) {
    const repository = github.org.repository(metadata.name);
    const team = github.org.team(metadata.name);
    assert.equal(repository.settings.description, spec.description);
    assert.deepEqual([...team.grants], [[repository, "write"]]);
    assert.deepEqual(Object.fromEntries([...team.members].map(([u, role]) => [u.login, role])), {
      [spec.lead]: "maintainer",
      [spec.deputy]: "member",
    });
  }
  await kube.until(checkout, ({ status }) => status.url?.endsWith("/acme/checkout"));
});

step("at rest, Crossplane's applies and late initialization do not fight", async () => {
  const versions = (objects) => objects.map(({ metadata }) => metadata.resourceVersion);
  const all = async () => versions([...(await managed()), ...(await kube.list(checkout))]);
  // Crossplane may still be catching up with the composites' status.
  const everything = await eventually(async () => {
    const first = await all();
    await polls(2);
    assert.deepEqual(await all(), first);
    return first;
  });
  const composed = await managed();
  const repository = composed.find(({ kind }) => kind === "Repository");
  assert.equal(typeof repository.spec.forProvider.hasIssues, "boolean", "not late-initialized");
  github.requests.length = 0;
  await polls(4);
  assert.deepEqual(await all(), everything);

  // Crossplane would apply again only after a minute, so ask it to.
  for (const round of ["1", "2", "3"]) {
    const before = await plane.compositionRuns();
    await kube.patch(checkout, { metadata: { annotations: { round } } });
    await eventually(async () => assert.ok((await plane.compositionRuns()) > before));
    await polls(1);
  }
  assert.deepEqual(versions(await managed()), versions(composed));
  assert.deepEqual(writes(), []);
});

step("a Composition of four generated kinds turns Ready on Gitea", async (context) => {
  const gitea = await Gitea.start();
  context.after(() => gitea.stop());
  const group = "gitea.example.org";
  const { stdout, ofKind } = await generate(
    await gitea.document(),
    group,
    gitea.url,
    `--overrides=${example("typed/gitea-overrides.yaml")}`,
    "--kind=Repository,RepoLabel,Milestone,BranchProtection",
  );
  await kube.create({ ...secret(group, NAMESPACE), stringData: { credentials: gitea.token } });
  await cluster.kubectl(["apply", "--server-side", "-f", "-"], stdout);
  await useRuntimeConfig(
    example("typed/runtime.yaml"),
    ({ template }) => template.spec.serviceAccountName === "provider-frugal",
  );
  const [definition, composition, project] = load(example("typed/composition.yaml"));
  await kube.createAll([definition, composition]);
  await eventually(() => kube.apply(project));
  await kube.until(project, isReady);
  for (const list of ["labels", "milestones", "branch_protections"]) {
    assert.equal((await gitea.call("GET", `/repos/acme/catalog/${list}`)).length, 1, list);
  }
  await remove(project);
  await eventually(async () => assert.deepEqual(await gitea.call("GET", "/orgs/acme/repos"), []));
  for (const object of [...ofKind("CustomResourceDefinition"), ...ofKind("ClusterProviderConfig")])
    await remove(object);
});

step("a Composition gives a repository keyless deploys", async (context) => {
  const moto = await Moto.start();
  const aws = await Account.start(moto);
  context.after(() => Promise.all([aws.stop(), moto.stop()]));
  const [policy] = load(example("runtime/activation-policy.yaml"));
  const activate = [
    `actionsvariables.${GROUP}`,
    ...["roles", "openidconnectproviders"].map((plural) => `${plural}.iam.frugal.crossplane.io`),
  ];
  await kube.create({ ...policy, metadata: { name: "keyless" }, spec: { activate } });
  await kube.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: "platform" } });
  const [account] = load(example("iam/providerconfig.yaml"));
  const { name, namespace } = account.spec.credentials.secretRef;
  await kube.create({ ...secret(name, namespace), stringData: { credentials: CREDENTIALS } });
  await kube.create({ ...account, spec: { ...account.spec, endpoint: aws.url } });
  const repository = github.org.addRepository("payments");

  const [issuer] = load(example("keyless-deploys/issuer.yaml"));
  const [access] = load(example("keyless-deploys/deployaccess.yaml"));
  await kube.createAll(load(example("keyless-deploys/definition.yaml")));
  await kube.createAll(load(example("keyless-deploys/composition.yaml")));
  await eventually(() => kube.apply(issuer));
  await kube.until(issuer, isReady);
  await eventually(() => kube.apply(access));
  await kube.until(access, isReady);

  const role = await aws.call("GetRole", { RoleName: access.metadata.name });
  assert.equal(repository.actions.variables.get("AWS_ROLE_ARN").value, texts(role, "Arn")[0]);
  const [{ Principal, Condition }] = parseDocument(
    texts(role, "AssumeRolePolicyDocument")[0],
  ).Statement;
  assert.equal(Principal.Federated, externalName(await kube.get(issuer)));
  assert.deepEqual([Condition.StringEquals["token.actions.githubusercontent.com:sub"]].flat(), [
    "repo:acme/payments:ref:refs/heads/main",
  ]);

  await remove(access);
  await eventually(async () => {
    assert.equal(await aws.call("GetRole", { RoleName: access.metadata.name }), undefined);
    assert.equal(repository.actions.variables.get("AWS_ROLE_ARN"), undefined);
  });
  assert.match(await aws.call("ListOpenIDConnectProviders"), /githubusercontent/);
  await remove(issuer);
  repository.delete();
  github.requests.length = 0;
});

step(
  "an upgrade keeps every object and the service account, and writes nothing to GitHub",
  async () => {
    const named = ({ template }) => template.spec.serviceAccountName === "provider-frugal";
    await useRuntimeConfig(example("runtime/aws.yaml"), named);
    const summary = async () =>
      (await managed()).map((each) => [each.metadata.uid, externalName(each), isReady(each)]);
    const [before, old] = [await summary(), deployment];
    const next = provider.spec.package.replace("v0.1.0", "v0.1.1");
    await run("crane", ["mutate", provider.spec.package, "--label=release=2", `--tag=${next}`], {
      HOME: cluster.folder,
    });
    await kube.patch(provider, { spec: { package: next } });
    await kube.gone(old);
    await retire(pods.pop());
    await rollOut(({ template }) => template.spec.containers[0].image === next);
    assert.notEqual(deployment.metadata.name, old.metadata.name);
    assert.ok(named(deployment.spec));
    await kube.until(provider, hasConditions("Installed", "Healthy"));
    await polls(2);
    assert.deepEqual(await summary(), before);
    assert.deepEqual(writes(), []);
  },
);

step("a DeploymentRuntimeConfig sets flags", async () => {
  await useRuntimeConfig(example("runtime/flags.yaml"), hasArgument("--poll"));
  assert.match(pods[0].log[0], /"poll":"5m"/);
});

step("killing the leader in the middle of a create hands over with no duplicate", async () => {
  await useRuntimeConfig(example("runtime/two-replicas.yaml"), ({ replicas }) => replicas === 2);
  const first = await leader();
  const held = github.hold({ route: "POST /orgs/{org}/repos", afterEffect: true });
  const repository = await kube.create(resource("Repository", "ledger"));
  await held.arrived;
  await first.terminate("SIGKILL");
  pods = pods.filter((pod) => pod !== first);
  held.release();

  assert.equal(externalName(await kube.until(repository, isReady)), "ledger");
  assert.deepEqual(writes(), ["POST /orgs/acme/repos"]);
});

step("the change log has one entry for each create, update and delete, and no secret", async () => {
  await useRuntimeConfig(example("runtime/change-logs.yaml"), hasArgument("--enable-changelogs"));
  const entries = await serveChangeLog(join(pods[0].volume("changelogs"), "changelogs.sock"));
  const team = await kube.create(resource("Team", "audit", { name: "audit", description: "One" }));
  await kube.until(team, isReady);
  github.org.team("audit").description = "Drifted";
  await eventually(() => assert.equal(github.org.team("audit").description, "One"));
  await kube.delete(team);
  await eventually(() => assert.equal(entries.at(-1)?.operation, "DELETE"));
  await polls(2);

  assert.deepEqual(
    entries.map(({ operation, kind, name, error }) => [operation, kind, name, error]),
    ["CREATE", "UPDATE", "DELETE"].map((operation) => [operation, "Team", "audit", undefined]),
  );
  for (const { provider, bytes } of entries) {
    assert.match(provider, /^provider-frugal:v\d/);
    assert.ok(bytes.includes("forProvider") && !bytes.includes(token));
  }
});

step("the webhook example's Service leads to the receiver", async () => {
  const path = example("runtime/webhooks.yaml");
  await useRuntimeConfig(path, hasArgument("--github-webhook-bind-address"));
  const { selector, ports } = load(path)[1].spec;
  assert.partialDeepStrictEqual(deployment.spec.template.metadata.labels, selector);
  const webhookSecretRef = { ...config.spec.credentials.secretRef, key: "hook" };
  await kube.patch(config, { spec: { webhookSecretRef } });
  const hook = github.sendWebhooks(`http://127.0.0.1:${ports[0].targetPort}/github`, "hush");
  await eventually(async () => {
    const delivery = hook.deliver("ping", {});
    await hook.settled();
    assert.equal(delivery.status, 202);
  });
});

step("an Inventory and a policy see what the composites made", async () => {
  const [inventory, policy] = await kube.createAll(
    ["inventory", "policy"].flatMap((name) => load(join(example("estate"), `${name}.yaml`))),
  );
  await kube.until(inventory, ({ status }) => status?.atProvider?.undeclared === 1);
  await kube.until(
    policy,
    ({ status }) => status?.atProvider?.matched === github.org.repositories.size,
  );
  scrapes.push((await (await leader()).metrics()).text);
  await Promise.all([inventory, policy].map(remove));
});

step("deleting the composites removes it all from GitHub, with nothing stuck", async () => {
  const leftovers = [resource("Team", "first"), resource("Repository", "ledger")];
  await Promise.all([...composites, ...leftovers].map(remove));
  await eventually(async () => assert.deepEqual(await managed(), []));
  assert.deepEqual([github.org.repositories.size, github.state.teams.size], [0, 0]);
  await eventually(async () => {
    assert.deepEqual(await kube.list({ apiVersion, kind: "ProviderConfigUsage" }), []);
  });
});

step("a namespace with resources, their ProviderConfig and its Secret can be deleted", async () => {
  const name = "tenant";
  const namespace = await kube.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  await kube.create(secret(name, name, `https://${PROXIED_HOST}/`));
  await kube.create({
    apiVersion,
    kind: "ProviderConfig",
    metadata: { name, namespace: name },
    spec: { credentials: { source: "Secret", secretRef: { name, key: "credentials" } } },
  });
  const spec = { providerConfigRef: { kind: "ProviderConfig", name } };
  const grant = { teamIdRef: { name }, repositoryRef: { name } };
  const objects = await kube.createAll([
    resource("Repository", name, { name }, name, spec),
    resource("Team", name, { name }, name, spec),
    resource("TeamRepository", name, grant, name, spec),
  ]);
  for (const object of objects) await kube.until(object, isReady);

  // The namespace's objects go in no set order. This is the worst one.
  const held = github.hold({ write: true });
  await remove(secret(name, name));
  await kube.delete(namespace);
  await held.arrived;
  held.release();
  await kube.gone(namespace);
  assert.deepEqual([github.org.repositories.size, github.state.teams.size], [0, 0]);
});

step("every metric and label in the dashboard and the alerts was exported", async () => {
  const exported = [...scrapes, (await pods[0].metrics()).text].join("\n");
  const { panels } = JSON.parse(readFileSync(example("monitoring/dashboard.json"), "utf8"));
  const { groups } = parse(readFileSync(example("monitoring/alerts.yaml"), "utf8")).spec;
  const queries = [...panels.flatMap((p) => p.targets), ...groups.flatMap((g) => g.rules)];
  assert.ok(queries.length > 20);
  for (const query of queries) {
    // What has an underscore, and is not a string, a function or a variable.
    const metrics = query.expr.replace(/"[^"]*"/g, "").match(/(?<![$\w])[a-z]+_\w+\b(?!\()/g);
    const uses = /by \(([^)]+)\)|(\w+)=~?\\"|\{\{(\w+)\}\}|\$labels\.(\w+)/g;
    const labels = [...JSON.stringify(query).matchAll(uses)].flatMap(([, ...found]) =>
      found.join("").split(", "),
    );
    for (const metric of metrics) {
      const [series] = exported.match(RegExp(`^${metric}[{ ].*`, "m")) ?? [];
      assert.ok(series, `${metric} is not exported`);
      for (const label of labels) assert.match(series, RegExp(`[{,]${label}="`));
    }
  }
});
