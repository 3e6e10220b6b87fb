// Tenants with an API of their own, whose one collection is `workers`.
import assert from "node:assert/strict";
import type { Fields, KubeObject } from "../harness/objects.ts";
import { load } from "../harness/paths.ts";
import type { Stage } from "../harness/stage.ts";
import { type ExternalRequest, Tenant } from "../harness/tenant.ts";
import { eventually } from "../harness/wait.ts";
import type { Certificates } from "./certificates.ts";
import { type GrpcOptions, GrpcServer } from "./grpc-server.ts";
import { RestApi, type RestOptions } from "./rest-api.ts";

export const TOKEN = "s3cret-token";

export interface TenantOptions {
  /** Laid over the ClusterProviderConfig's spec. */
  config?: Fields;
  /** Laid over the collection's definition. */
  collection?: Fields;
  credentials?: string;
}

/** One with no API, for a Mirror with inline items or a server that the test runs itself. */
export class CollectionTenant extends Tenant {
  constructor(stage: Stage) {
    super(stage, "collection");
  }

  override externalRequests(): ExternalRequest[] {
    return [];
  }

  /** Creates the namespace alone. */
  async openNamespace(): Promise<void> {
    await this.kube.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: this.name } });
  }

  /** Creates an example's objects in this namespace, with `transport` in its config. */
  async applyExample(file: string, transport: Fields, token = TOKEN): Promise<KubeObject[]> {
    const [config, ...objects] = load(file);
    const { credentials, ...spec } = config?.spec ?? {};
    const none = credentials.source === "None" ? { credentials } : {};
    await this.open(token, { ...spec, ...none, ...transport });
    return Promise.all(
      objects.map(({ kind, metadata, spec }) => this.create(kind, metadata.name, spec.forProvider)),
    );
  }

  /** Makes the config trust the authority and, if `mutual`, show the client's certificate. */
  async trust(certificates: Certificates, mutual: boolean): Promise<void> {
    const metadata = { name: "tls", namespace: this.name };
    const files = ["ca.crt", "client.crt", "client.key"] as const;
    const stringData = Object.fromEntries(files.map((file) => [file, certificates.text(file)]));
    await this.kube.apply({ ...this.secret, metadata, stringData });
    const [caSecretRef, clientCertSecretRef, clientKeySecretRef] = files.map((key) => ({
      ...metadata,
      key,
    }));
    const client = mutual ? { clientCertSecretRef, clientKeySecretRef } : {};
    await this.kube.patch(this.config, { spec: { tls: { caSecretRef, ...client } } });
  }

  /** Names an object of this namespace. */
  child(kind: string, name: string): KubeObject {
    const apiVersion = { ConfigMap: "v1", Secret: "v1", Job: "batch/v1" }[kind] ?? "apps/v1";
    return { apiVersion, kind, metadata: { name, namespace: this.name } };
  }

  /** Waits until the namespace has exactly these objects of a kind, and returns them. */
  has(kind: string, names: string[]): Promise<KubeObject[]> {
    return eventually(async () => {
      const found = await this.kube.list(this.child(kind, ""));
      assert.deepEqual(
        found.map((each) => each.metadata.name),
        names.toSorted(),
      );
      return found;
    });
  }

  /** Asserts that `childWrites` are these, in any order, once they have been recorded. */
  async wroteChildren(expected: string[]): Promise<void> {
    await eventually(() => assert.ok(this.childWrites().length >= expected.length, "too few"));
    assert.deepEqual(this.childWrites().sort(), expected.toSorted());
  }

  /** The provider's writes to children since `mark`, as "verb name". */
  childWrites(): string[] {
    return this.kubeWrites()
      .filter(({ resource }) => /^(configmaps|jobs|replicasets|deployments)$/.test(resource))
      .map(({ verb, name }) => `${verb} ${name}`);
  }
}

export class RestTenant extends CollectionTenant {
  api!: RestApi;

  static async start(stage: Stage, options: TenantOptions & RestOptions): Promise<RestTenant> {
    const tenant = new RestTenant(stage);
    tenant.api = await RestApi.start(options);
    await tenant.open(options.credentials ?? `${TOKEN}\n`, {
      http: { baseURL: tenant.api.url },
      collections: [
        { name: "workers", key: "/name", list: { items: "/data" }, ...options.collection },
      ],
      ...options.config,
    });
    return tenant;
  }

  /** By the server's other name, which nothing says is the same server. */
  override repoint(away: boolean): Promise<void> {
    return this.reconfigure({
      http: { baseURL: away ? this.api.url.replace("127.0.0.1", "localhost") : this.api.url },
    });
  }

  override externalRequests(): ExternalRequest[] {
    return this.api.calls.map(({ method, path, text }) => ({
      summary: `${method} ${path} ${text}`.trim(),
      write: method !== "GET",
    }));
  }

  override mark(): void {
    super.mark();
    this.api.calls.length = 0;
  }

  override async close(): Promise<void> {
    await super.close();
    this.api.stop();
  }
}

export class GrpcTenant extends CollectionTenant {
  server!: GrpcServer;
  #mark = 0;

  static async start(stage: Stage, options: TenantOptions & GrpcOptions): Promise<GrpcTenant> {
    const tenant = new GrpcTenant(stage);
    tenant.server = await GrpcServer.start({ token: TOKEN, ...options });
    await tenant.open(options.credentials ?? TOKEN, {
      grpc: { target: tenant.server.target },
      collections: [{ name: "workers", key: "/name" }],
      ...options.config,
    });
    return tenant;
  }

  override repoint(away: boolean): Promise<void> {
    return this.reconfigure({
      grpc: { target: away ? `${this.server.target}-other` : this.server.target },
    });
  }

  override externalRequests(): ExternalRequest[] {
    const calls = this.server.calls().slice(this.#mark);
    return calls.map((summary) => ({ summary, write: /Create|Update|Delete/.test(summary) }));
  }

  override mark(): void {
    super.mark();
    this.#mark = this.server.calls().length;
  }

  override async close(): Promise<void> {
    await super.close();
    await this.server.stop();
  }
}
