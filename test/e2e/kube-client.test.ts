// The provider's Kubernetes client against a real API server. Its objects are paused Teams, and
// what its cache holds is read from the gauge of existing resources; no external API is involved.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { Cluster } from "../harness/cluster.ts";
import { Kube } from "../harness/kube.ts";
import { type Fields, type KubeObject, PAUSED } from "../harness/objects.ts";
import { crds } from "../harness/paths.ts";
import { Program } from "../harness/program.ts";
import { Provider, type ProviderOptions } from "../harness/provider.ts";
import { Relay } from "../harness/relay.ts";
import { eventually } from "../harness/wait.ts";

const LEASE: KubeObject = {
  apiVersion: "coordination.k8s.io/v1",
  kind: "Lease",
  metadata: { name: "crossplane-leader-election-provider-frugal", namespace: "default" },
};
const ELECTION = { "leader-election": true, "leader-election-retry-period": "200ms" };
const SHORT_LEASE = {
  ...ELECTION,
  "leader-election-renew-deadline": "3s",
  "leader-election-lease-duration": "4s",
};

let cluster: Cluster;
let token: string;

before(async () => {
  cluster = await Cluster.start();
  token = tokenOf(cluster.providerKubeconfig);
});
after(() => cluster?.stop());

function tokenOf(kubeconfig: string): string {
  return parse(readFileSync(kubeconfig, "utf8")).users[0].user.token;
}

function save(name: string, text: string): string {
  writeFileSync(join(cluster.folder, name), text);
  return join(cluster.folder, name);
}

function team(name: string): KubeObject {
  return {
    apiVersion: "github.frugal.crossplane.io/v1alpha1",
    kind: "Team",
    metadata: { name, namespace: "default", annotations: { [PAUSED]: "true" } },
    spec: { forProvider: { name } },
  };
}

async function start(
  t: TestContext,
  login: { user?: Fields; cluster?: Fields } = {},
  flags: ProviderOptions["flags"] = {},
): Promise<Provider> {
  const config = parse(readFileSync(cluster.providerKubeconfig, "utf8"));
  config.users[0].user = login.user ?? { token };
  Object.assign(config.clusters[0].cluster, login.cluster);
  const env = { KUBECONFIG: save(randomUUID(), JSON.stringify(config)) };
  const provider = await Provider.start(cluster, { flags, env });
  t.after(() => provider.stop("SIGKILL"));
  return provider;
}

function holds(provider: Provider, count: number): Promise<void> {
  return provider.until(async () => {
    assert.equal((await provider.metrics()).sum("crossplane_managed_resource_exists"), count);
  });
}

function logs(provider: Provider, pattern: RegExp): Promise<void> {
  return provider.until(() => assert.match(provider.log.join("\n"), pattern));
}

function ready(provider: Provider): Promise<void> {
  return provider.until(async () => assert.equal(await provider.probe("/readyz"), 200));
}

/** Kills a program of the cluster, and returns a function that starts it again with further flags. */
async function kill(command: string): Promise<(flags?: string[]) => Program> {
  const program = cluster.programs.findLast((each) => each.command === command);
  assert.ok(program);
  await program.stop("SIGKILL");
  return (flags = []) => {
    const restarted = new Program(command, [...program.args, ...flags]);
    cluster.programs.push(restarted);
    return restarted;
  };
}

async function killApiServer(): Promise<(flags: string[]) => Promise<void>> {
  const restart = await kill("kube-apiserver");
  return (flags) =>
    restart(flags).until(async () => {
      cluster.kube.close();
      const ca = readFileSync(cluster.caFile);
      cluster.kube = new Kube(cluster.url, ca, tokenOf(cluster.kubeconfig));
      await cluster.kube.request("GET", "/readyz");
    });
}

test("a kind starts when its CRD appears, and stops when it goes", async (t) => {
  const provider = await start(t);
  await ready(provider);
  await cluster.install(crds("github", ["teams"]));
  await cluster.kube.create(team("first"));
  await holds(provider, 1);

  const crd = parse(readFileSync(crds("github", ["teams"])[0] ?? "", "utf8"));
  await cluster.kube.delete(crd);
  await cluster.kube.gone(crd);
  await holds(provider, 0);
  await cluster.install(crds("github", ["teams"]).slice(0, 1));
  // The API server may still be serving the CRD that was deleted, which takes no new object.
  await eventually(() => cluster.kube.create(team("second")));
  await holds(provider, 1);
  assert.equal(await provider.stop(), 0);
});

test("an exec plugin logs in, and runs again when its token is refused", async (t) => {
  const credential = (value: string) =>
    save("credential", JSON.stringify({ kind: "ExecCredential", status: { token: value } }));
  const exec = {
    apiVersion: "client.authentication.k8s.io/v1",
    command: "sh",
    args: ["-c", 'cat "$CREDENTIAL"'],
    env: [{ name: "CREDENTIAL", value: credential("stale") }],
  };
  const provider = await start(t, { user: { exec } });
  await logs(provider, /refused our credentials/);
  assert.equal(await provider.probe("/healthz"), 200);
  assert.equal(await provider.probe("/readyz"), 503);
  credential(token);
  await ready(provider);
  assert.ok((await provider.metrics()).sum("rest_client_requests_total", { code: "401" }) > 0);
});

test("the server's certificate must be for the expected name", async (t) => {
  await ready(await start(t, { cluster: { "tls-server-name": "kubernetes.default.svc" } }));
  const misled = await start(t, { cluster: { "tls-server-name": "other.localhost" } });
  await logs(misled, /TLS certificate .* another name/);
});

test("a standby is ready, and leads once the leader stops or dies", async (t) => {
  const leader = await start(t, {}, ELECTION);
  await logs(leader, /"Leading"/);
  const second = await start(t, {}, SHORT_LEASE);
  await logs(second, /Waiting to lead/);
  await ready(second);
  assert.equal(await leader.stop(), 0);
  assert.notEqual((await cluster.kube.get(LEASE)).spec.leaseDurationSeconds, 60, "not released");
  await logs(second, /"Leading"/);

  const third = await start(t, {}, ELECTION);
  await second.stop("SIGKILL");
  await logs(third, /"Leading"/);
  await cluster.kube.patch(LEASE, { spec: { holderIdentity: "someone-else" } });
  assert.equal(await third.exited, 1);
  assert.match(third.log.join("\n"), /Lost the Lease.*someone-else/);
  await cluster.kube.delete(LEASE);
});

test("a watch that hangs behind a proxy which still answers TCP is replaced", async (t) => {
  const relay = await Relay.start(cluster.url);
  t.after(() => relay.stop());
  const provider = await start(t, { cluster: { server: relay.origin.replace("http:", "https:") } });
  const count = (await cluster.kube.list(team(""))).length;
  await Promise.all([ready(provider), holds(provider, count)]);
  relay.silence();
  const began = Date.now();
  await cluster.kube.create(team("unseen"));
  await holds(provider, count + 1);
  t.diagnostic(`noticed after ${(Date.now() - began) / 1000} s`);
});

test("when etcd is restored from a backup, the provider is unready and then follows that", async (t) => {
  const [data, backup] = ["etcd", "etcd-backup"].map((name) => join(cluster.folder, name));
  const whileDown = async (work: () => unknown) => {
    const [startApiServer, startEtcd] = [await killApiServer(), await kill("etcd")];
    await work();
    startEtcd();
    await startApiServer([]);
  };
  await whileDown(() => cpSync(data, backup, { recursive: true }));
  const provider = await start(t);
  const count = (await cluster.kube.list(team(""))).length;
  await cluster.kube.createAll(Array.from({ length: 100 }, (_, index) => team(`lost-${index}`)));
  await holds(provider, count + 100);

  await whileDown(async () => {
    // A restore takes time. An outage that ends before a watch's first retry is taken for a blip.
    for (let probes = 0; probes < 8; probes++) {
      await provider.until(async () => assert.equal(await provider.probe("/readyz"), 503));
      await sleep(250);
    }
    rmSync(data, { recursive: true });
    renameSync(backup, data);
  });
  await cluster.kube.create(team("new"));
  await holds(provider, count + 1);
  await ready(provider);
});

test("across a restart of the API server", async (t) => {
  await cluster.kube.apply(parse(readFileSync(crds("github", ["teams"])[0] ?? "", "utf8")));
  save("token", `${token}\n`);
  const provider = await start(t, { user: { tokenFile: "token" } }, { debug: true });
  const leader = await start(t, {}, SHORT_LEASE);
  await cluster.kube.create(team("doomed"));
  const count = (await cluster.kube.list(team(""))).length;
  await Promise.all([holds(provider, count), logs(leader, /"Leading"/)]);

  const restart = await killApiServer();
  const rotated = randomUUID();
  save(
    "tokens.csv",
    readFileSync(join(cluster.folder, "tokens.csv"), "utf8").replace(token, rotated),
  );
  const certify = "req -x509 -nodes -newkey ed25519 -subj /CN=provider-frugal";
  execFileSync("openssl", `${certify} -keyout client.key -out client.crt`.split(" "), {
    cwd: cluster.folder,
    stdio: "pipe",
  });
  const restarting = restart([`--client-ca-file=${join(cluster.folder, "client.crt")}`]);

  await t.test("a leader that cannot renew exits", async () => {
    assert.equal(await leader.exited, 1);
    assert.match(leader.log.join("\n"), /not renewed in time/);
  });
  await restarting;

  await t.test("a rotated token is read, and the watch lists again", async () => {
    await cluster.kube.delete(team("doomed"));
    await cluster.kube.createAll(["a", "b", "c"].map(team));
    save("token", rotated);
    await holds(provider, count + 2);
  });

  await t.test("a client certificate logs in", async (t) => {
    const user = { "client-certificate": "client.crt", "client-key": "client.key" };
    await holds(await start(t, { user }), count + 2);
  });
});
