import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { KubeWrite } from "./audit.ts";
import { type Kube, KubeError } from "./kube.ts";
import {
  condition,
  EXTERNAL_NAME,
  type Fields,
  isReady,
  type KubeObject,
  PAUSED,
} from "./objects.ts";
import { POLL_MS } from "./provider.ts";
import { BEAT_MS } from "./pulse.ts";
import type { Stage } from "./stage.ts";
import { eventually, mapConcurrently, PATIENCE_MS } from "./wait.ts";

/** The parts of a managed resource other than `forProvider`. */
export interface Extras {
  externalName?: string;
  policies?: string[];
  annotations?: Record<string, string>;
  metadata?: Fields;
  spec?: Fields;
}

/** Makes a managed resource use this config instead of the tenant's own. */
export function through({ kind, metadata }: KubeObject): Extras {
  return { spec: { providerConfigRef: { kind, name: metadata.name } } };
}

/** A failed comparison of simulator state can run to thousands of lines. */
function abridged(text: string): string[] {
  const lines = text.split("\n");
  return lines.length > 50 ? [...lines.slice(0, 30), "...", ...lines.slice(-12)] : lines;
}

/** One request as the external API saw it. */
export interface ExternalRequest {
  /** What was asked. A repeated poll has the same summary each time. */
  summary: string;
  write: boolean;
}

/**
 * One test's share of a stage: a namespace, and a Secret and ClusterProviderConfig of the same
 * name. A subclass adds the external API. Tenants do not see each other, so they can run together.
 */
export abstract class Tenant {
  readonly name = `t-${randomBytes(4).toString("hex")}`;
  readonly stage: Stage;
  readonly apiVersion: string;
  readonly secret: KubeObject;
  readonly config: KubeObject;
  readonly #created: KubeObject[] = [];
  #markedAt = 0;

  constructor(stage: Stage, group: string) {
    const { name } = this;
    this.stage = stage;
    this.apiVersion = `${group}.frugal.crossplane.io/v1alpha1`;
    this.secret = { apiVersion: "v1", kind: "Secret", metadata: { name, namespace: name } };
    this.config = {
      apiVersion: this.apiVersion,
      kind: "ClusterProviderConfig",
      metadata: { name },
      spec: {
        credentials: { source: "Secret", secretRef: { name, namespace: name, key: "credentials" } },
      },
    };
  }

  /** The provider's requests to the external API since `mark`. */
  abstract externalRequests(): ExternalRequest[];

  /** Makes the config lead to another account, or back. Requests to that count as external ones. */
  repoint(_away: boolean): Promise<void> {
    throw new Error("This tenant has no other account");
  }

  get kube(): Kube {
    return this.stage.cluster.kube;
  }

  /** Creates the namespace, the Secret and the config, with `spec` laid over its own. */
  async open(credentials: string, spec: Fields = {}): Promise<void> {
    await this.kube.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: this.name } });
    await this.setCredentials(credentials);
    await this.kube.create({ ...this.config, spec: { ...this.config.spec, ...spec } });
  }

  async setCredentials(credentials: string): Promise<void> {
    await this.kube.apply({ ...this.secret, stringData: { credentials } });
  }

  /** Patches the config's spec, and waits until the provider has seen that. */
  async reconfigure(spec: Fields): Promise<void> {
    await this.kube.patch(this.config, { spec });
    await this.kube.until(this.config, (config) => condition(config, "Ready"));
  }

  /** Removes the config and marks. One that nobody uses would soon try its credentials. */
  async dropConfig(): Promise<void> {
    await this.remove(this.config);
    this.mark();
  }

  /** Runs a test's body. A failure, or the provider's crash, carries this tenant's history. */
  async run(body: () => Promise<void>): Promise<void> {
    const stuck = sleep(5 * PATIENCE_MS, undefined, { ref: false }).then(() => {
      throw new Error("The test is stuck");
    });
    try {
      await Promise.race([body(), stuck, this.stage.provider.crashed]);
    } catch (error) {
      const requests = this.externalRequests().map(({ summary }) => summary.slice(0, 160));
      const log = this.stage.provider.log.filter((line) => line.includes(this.name));
      const history = ["Last requests:", ...requests.slice(-12), "Last logs:", ...log.slice(-12)];
      const report = new Error([...abridged(`${(error as Error).stack}`), ...history].join("\n"));
      throw Object.assign(report, { stack: report.message });
    }
  }

  /** Removes the configs and what `create` made, without touching the external API. */
  async close(): Promise<void> {
    // A config left behind would be checked against a server that has stopped.
    const configs = (await this.kube.list(this.config)).filter(({ metadata }) =>
      metadata.name.startsWith(this.name),
    );
    await mapConcurrently([...this.#created, ...configs], 4, async (object) => {
      try {
        const metadata = { annotations: { [PAUSED]: "true" }, finalizers: null };
        await this.kube.patch(object, { metadata });
        await this.kube.delete(object);
      } catch (error) {
        if (!(error instanceof KubeError && error.status === 404)) throw error;
      }
    });
  }

  manifest(kind: string, name: string, forProvider: Fields, extras: Extras = {}): KubeObject {
    const annotations = { [EXTERNAL_NAME]: extras.externalName, ...extras.annotations };
    return {
      apiVersion: this.apiVersion,
      kind,
      metadata: { name, namespace: this.name, annotations, ...extras.metadata },
      spec: {
        providerConfigRef: { kind: this.config.kind, name: this.name },
        managementPolicies: extras.policies,
        forProvider,
        ...extras.spec,
      },
    };
  }

  /** Creates a managed resource. */
  async create(...args: Parameters<Tenant["manifest"]>): Promise<KubeObject> {
    const object = await this.kube.create(this.manifest(...args));
    this.#created.push(object);
    return object;
  }

  /** Creates a managed resource, and returns it once it is Ready. */
  async provision(...args: Parameters<Tenant["manifest"]>): Promise<KubeObject> {
    return this.ready(await this.create(...args));
  }

  edit(object: KubeObject, forProvider: Fields): Promise<KubeObject> {
    return this.kube.patch(object, { spec: { forProvider } });
  }

  annotate(object: KubeObject, annotations: Record<string, string | null>): Promise<KubeObject> {
    return this.kube.patch(object, { metadata: { annotations } });
  }

  /** Creates an object from `exported`, as `kubectl get -o yaml` gave it, with `forProvider` laid over it. */
  async createFrom(
    exported: KubeObject,
    name: string,
    forProvider: Fields = {},
  ): Promise<KubeObject> {
    const { apiVersion, kind, metadata, spec } = exported;
    const { namespace, annotations, finalizers } = metadata;
    const object = await this.kube.create({
      apiVersion,
      kind,
      metadata: { name, namespace, annotations, finalizers },
      spec: { ...spec, forProvider: { ...spec.forProvider, ...forProvider } },
    });
    this.#created.push(object);
    return object;
  }

  /** Takes the object away with no word to the provider, as the loss of a cluster does. */
  async lose(object: KubeObject): Promise<void> {
    await this.kube.patch(object, {
      metadata: { annotations: { [PAUSED]: "true" }, finalizers: null },
    });
    await this.remove(object);
  }

  /** Runs in a shell, exactly as printed, the command that a condition gives after `label`. */
  async follow(object: KubeObject, label: string, type = "Synced"): Promise<void> {
    const pattern = new RegExp(`${label}: \`([^\`]+)\``);
    const commandIn = (now: KubeObject) => condition(now, type)?.message?.match(pattern)?.[1];
    commandIn.toString = () => `${type} ${pattern}`;
    await this.shell(commandIn(await this.kube.until(object, commandIn)) ?? "");
  }

  /** Runs a command whose kubectl reaches the cluster, and returns its output. */
  async shell(command: string): Promise<string> {
    const { kubeconfig, folder } = this.stage.cluster;
    const own = { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(folder, "kubectl") };
    return (await promisify(execFile)("sh", ["-c", command], { env: { ...process.env, ...own } }))
      .stdout;
  }

  /** Deletes the object and waits until it is gone. */
  async remove(object: KubeObject): Promise<void> {
    await this.kube.delete(object);
    await this.kube.gone(object);
  }

  /** Waits for Synced and Ready on the present spec. */
  ready(object: KubeObject): Promise<KubeObject> {
    return this.kube.until(object, isReady);
  }

  /** Waits for a condition, written like `Synced=False`, whose reason or message matches. */
  async reports(object: KubeObject, state: string, pattern = /(?:)/): Promise<KubeObject> {
    const [type, status] = state.split("=");
    const matches = (current: KubeObject): boolean => {
      const found = condition(current, type);
      return found?.status === status && pattern.test(`${found.reason}: ${found.message ?? ""}`);
    };
    matches.toString = () => `${state} ${pattern}`;
    return this.kube.until(object, matches);
  }

  events(): Promise<KubeObject[]> {
    return this.kube.list({ apiVersion: "v1", kind: "Event", metadata: { namespace: this.name } });
  }

  /** Waits for an event about the object. */
  event(object: KubeObject, reason: string): Promise<KubeObject> {
    return eventually(async () => {
      const found = (await this.events()).find(
        (event) => event.reason === reason && event.involvedObject.uid === object.metadata.uid,
      );
      assert.ok(found, `no ${reason} event for ${object.metadata.name}`);
      return found;
    });
  }

  /** Waits for the object's ProviderConfigUsage, which may be written long after it is Ready. */
  usage({ metadata: { uid, namespace } }: KubeObject): Promise<KubeObject> {
    const usage = { apiVersion: this.apiVersion, kind: "ProviderConfigUsage" };
    return this.kube.until({ ...usage, metadata: { name: uid, namespace } }, Boolean);
  }

  /** Starts counting requests and writes afresh. Subclasses also reset the external count. */
  mark(): void {
    this.#markedAt = Date.now();
  }

  /** The provider's writes in this namespace since `mark`. The latest may not be there yet. */
  kubeWrites(): KubeWrite[] {
    const writes = this.stage.cluster.audit.since(this.#markedAt);
    return writes.filter((write) => write.namespace === this.name);
  }

  /** Those of `kubeWrites` that went to the object itself or its status. */
  writesTo(object: KubeObject): KubeWrite[] {
    return this.kubeWrites().filter((write) => write.name === object.metadata.name);
  }

  /** All that the API stores, where a tenant can tell. */
  snapshot(): unknown {
    return undefined;
  }

  externalWrites(): string[] {
    return this.externalRequests().flatMap(({ summary, write }) => (write ? [summary] : []));
  }

  /** Gives the provider `ms` in which to do something wrong. A stall does not count. */
  idle(ms: number): Promise<void> {
    return this.stage.cluster.pulse.sleep(ms);
  }

  /**
   * Gives the provider `count` polls in which to do something wrong: returns once a read has been
   * repeated that often or, since a broken or paused resource is not polled, after twice as long.
   */
  async polls(count = 3): Promise<void> {
    const earliest = Date.now() + (count - 1) * POLL_MS;
    const from = this.externalRequests().length;
    for (let passed = 0; passed < 2 * count * POLL_MS; passed += BEAT_MS) {
      await this.stage.cluster.pulse.beat();
      if (Date.now() < earliest) continue;
      const repeats = Map.groupBy(this.externalRequests().slice(from), ({ summary }) => summary);
      if (repeats.values().some((same) => same.length >= count)) return;
    }
  }

  /** Waits until two polls pass without a write on either side, then marks. */
  async settle(): Promise<void> {
    await eventually(async () => {
      this.mark();
      await this.polls(2);
      assert.deepEqual([...this.kubeWrites(), ...this.externalWrites()], [], "never settled");
    });
    this.mark();
  }

  /** Asserts that the external API gets no write from `mark` until some polls from now. */
  async staysUntouched(): Promise<void> {
    await this.polls();
    assert.deepEqual(this.externalWrites(), []);
  }
}
