import { execFile } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { AuditLog } from "./audit.ts";
import { Kube } from "./kube.ts";
import type { Fields } from "./objects.ts";
import { load } from "./paths.ts";
import { freePort, Program, scratchFolder } from "./program.ts";
import { Pulse } from "./pulse.ts";
import { eventually } from "./wait.ts";

export interface ClusterOptions {
  /** CRD files to install; see `crds`. Each costs CPU, so name only what is needed. */
  crds?: string[];
  /** kube-controller-manager controllers to run, such as "garbagecollector" and "namespace". */
  controllers?: string[];
}

const PROVIDER_USER = "provider-frugal";

/** What Crossplane's RBAC manager grants a safe-start provider, and no more. */
const PROVIDER_RULES = [
  {
    apiGroups: ["github", "iam", "collection"].map((group) => `${group}.frugal.crossplane.io`),
    resources: ["*"],
    verbs: ["get", "list", "watch", "update", "patch", "create"],
  },
  {
    apiGroups: ["", "coordination.k8s.io"],
    resources: ["secrets", "configmaps", "events", "leases"],
    verbs: ["*"],
  },
  {
    apiGroups: ["apiextensions.k8s.io"],
    resources: ["customresourcedefinitions"],
    verbs: ["get", "list", "watch"],
  },
];

/** A real etcd and kube-apiserver on loopback, with RBAC. No pod ever runs. */
export class Cluster {
  /** Scratch space, removed on exit. */
  readonly folder = scratchFolder();
  /** The cluster's certificate authority. */
  readonly caFile = join(this.folder, "apiserver.crt");
  /** The administrator's kubeconfig. */
  readonly kubeconfig = join(this.folder, "admin.kubeconfig");
  readonly providerKubeconfig = join(this.folder, "provider.kubeconfig");
  readonly audit = new AuditLog(this.folder, PROVIDER_USER);
  /** Follows the API server, and each provider while it runs. */
  readonly pulse = new Pulse(() => this.kube.request("GET", "/api/v1/namespaces/default"));
  readonly url: string;
  /** etcd, kube-apiserver and, if asked for, kube-controller-manager. */
  readonly programs: Program[] = [];
  /** The administrator's client. */
  kube!: Kube;
  /** The URL of etcd's client port. */
  etcd = "";

  private constructor(port: number) {
    this.url = `https://127.0.0.1:${port}`;
  }

  static async start(options: ClusterOptions = {}): Promise<Cluster> {
    const ports = await Promise.all([freePort(), freePort(), freePort()]);
    const cluster = new Cluster(ports[0]);
    try {
      cluster.etcd = cluster.#startEtcd(ports[1], ports[2]);
      await cluster.#startApiServer(ports[0], cluster.etcd);
      await cluster.grant("provider", PROVIDER_RULES);
      await cluster.install(options.crds ?? []);
      if (options.controllers) cluster.#startControllers(options.controllers);
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  /** Installs CRD files, and waits until their kinds are served. */
  async install(files: string[]): Promise<void> {
    const definitions = files.flatMap(load);
    await this.kube.createAll(definitions);
    for (const { spec } of definitions) {
      const apiVersion = `${spec.group}/${spec.versions[0].name}`;
      await eventually(() => this.kube.list({ apiVersion, kind: spec.names.kind }));
    }
  }

  /** Gives the provider's user a ClusterRole of these rules. */
  async grant(name: string, rules: Fields[]): Promise<void> {
    const apiGroup = "rbac.authorization.k8s.io";
    const common = { apiVersion: `${apiGroup}/v1`, metadata: { name } };
    await this.kube.apply({ ...common, kind: "ClusterRole", rules });
    await this.kube.apply({
      ...common,
      kind: "ClusterRoleBinding",
      roleRef: { apiGroup, kind: "ClusterRole", name },
      subjects: [{ apiGroup, kind: "User", name: PROVIDER_USER }],
    });
  }

  /** Runs kubectl as the administrator and returns its stdout. A failure's message has stderr. */
  async kubectl(args: string[], stdin?: string): Promise<string> {
    const own = [`--kubeconfig=${this.kubeconfig}`, `--cache-dir=${join(this.folder, "kubectl")}`];
    const run = promisify(execFile)("kubectl", [...own, ...args], { maxBuffer: 1 << 28 });
    run.child.stdin?.end(stdin);
    return (await run).stdout;
  }

  async stop(): Promise<void> {
    this.kube?.close();
    await Promise.all(this.programs.map((program) => program.stop("SIGKILL")));
  }

  #run(command: string, args: string[]): Program {
    // Memory is plentiful and CPU is not, so Go collects garbage less often.
    const program = new Program(command, args, { GOGC: "400" });
    this.programs.push(program);
    return program;
  }

  #startEtcd(clientPort: number, peerPort: number): string {
    const [client, peer] = [clientPort, peerPort].map((port) => `http://127.0.0.1:${port}`);
    this.#run("etcd", [
      `--data-dir=${join(this.folder, "etcd")}`,
      `--listen-client-urls=${client}`,
      `--advertise-client-urls=${client}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ]);
    return client;
  }

  async #startApiServer(port: number, etcd: string): Promise<void> {
    const [admin, provider] = [randomUUID(), randomUUID()];
    const tokens = join(this.folder, "tokens.csv");
    writeFileSync(tokens, `${admin},admin,1,system:masters\n${provider},${PROVIDER_USER},2\n`);
    this.#writeKubeconfig(this.kubeconfig, admin);
    this.#writeKubeconfig(this.providerKubeconfig, provider);
    const key = join(this.folder, "service-account.key");
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(key, privateKey.export({ type: "sec1", format: "pem" }));

    const server = this.#run("kube-apiserver", [
      `--etcd-servers=${etcd}`,
      `--cert-dir=${this.folder}`,
      `--secure-port=${port}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.0.0.0/24",
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      `--service-account-issuer=${this.url}`,
      `--token-auth-file=${tokens}`,
      "--authorization-mode=RBAC",
      "--enable-priority-and-fairness=false",
      "--http2-max-streams-per-connection=1000",
      ...this.audit.flags,
    ]);
    await server.until(async () => {
      this.kube?.close();
      this.kube = new Kube(this.url, readFileSync(this.caFile), admin);
      await this.kube.request("GET", "/readyz");
    });
  }

  #startControllers(controllers: string[]): void {
    this.#run("kube-controller-manager", [
      `--kubeconfig=${this.kubeconfig}`,
      `--controllers=${controllers.join(",")}`,
      "--leader-elect=false",
      "--secure-port=0",
    ]);
  }

  #writeKubeconfig(path: string, token: string): void {
    const name = "frugal";
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name, cluster: { server: this.url, "certificate-authority": this.caFile } }],
      users: [{ name, user: { token } }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      "current-context": name,
    };
    writeFileSync(path, JSON.stringify(config));
  }
}
