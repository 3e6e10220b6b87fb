// A tenant whose API is a real server, and the life that each of its resources is taken through.
import assert from "node:assert/strict";
import { boundId, externalName, type Fields, type KubeObject } from "../harness/objects.ts";
import type { Stage } from "../harness/stage.ts";
import type { ExternalRequest } from "../harness/tenant.ts";
import { eventually } from "../harness/wait.ts";
import type { Server } from "./server.ts";
import { CollectionTenant } from "./tenants.ts";

/** One object, and how the server itself is asked about its resource. */
export interface Row {
  /** Where to read it. `ID` stands for its external name, or with `:NAME` for another object's. */
  path: string;
  /** Takes the value to watch from the reply. It is undefined for a resource that is gone. */
  pick: (reply: Fields) => unknown;
  made: unknown;
  /** A method, a body and, if it is not `path`, a path. */
  drift?: [method: string, body?: Fields, path?: string];
  /** A patch of `forProvider`, and the value that follows. */
  edit?: [patch: Fields, value: unknown];
  /** The value after the object's deletion, if that leaves something. */
  left?: unknown;
}

export class ServerTenant extends CollectionTenant {
  readonly server: Server;
  readonly objects = new Map<string, KubeObject>();

  constructor(stage: Stage, server: Server) {
    super(stage);
    this.server = server;
  }

  override externalRequests(): ExternalRequest[] {
    return this.server.requests;
  }

  override mark(): void {
    super.mark();
    this.server.requests.length = 0;
  }

  override async close(): Promise<void> {
    await super.close();
    await this.server.stop();
  }

  object(name: string): KubeObject {
    return this.objects.get(name) ?? assert.fail(`there is no object ${name}`);
  }

  /** Creates a config for the server and all of the other objects at once, children first. */
  async declare([config, ...objects]: KubeObject[]): Promise<void> {
    const { credentials: _, ...spec } = config?.spec ?? {};
    await this.open(this.server.token, { ...spec, http: { baseURL: await this.server.front() } });
    await this.add(objects);
  }

  async add(objects: KubeObject[]): Promise<void> {
    const providerConfigRef = { kind: this.config.kind, name: this.name };
    for (const {
      metadata: { name },
      ...object
    } of objects.toReversed()) {
      const manifest = { ...object, metadata: { name, namespace: this.name } } as KubeObject;
      if (manifest.spec) manifest.spec = { ...manifest.spec, providerConfigRef };
      if (manifest.spec) this.objects.set(name, await this.createFrom(manifest, name));
      else await this.kube.create(manifest);
    }
  }

  async allReady(): Promise<void> {
    for (const [name, object] of this.objects) this.objects.set(name, await this.ready(object));
  }

  /** Create, adopt, drift, edit and delete. `rows` has parents before their children. */
  async live(rows: Record<string, Row>, meanwhile = async () => {}): Promise<void> {
    assert.deepEqual(Object.keys(rows).sort(), [...this.objects.keys()].sort());
    const all = Object.entries(rows);
    await this.allReady();
    for (const [name, row] of all) await this.#shows(name, row, row.made);
    await this.settle();

    const before = new Map(this.objects);
    for (const old of before.values()) await this.lose(old);
    for (const [name, old] of before) {
      const annotations = { "crossplane.io/external-name": externalName(old) };
      const metadata = { name, namespace: this.name, annotations };
      this.objects.set(name, await this.createFrom({ ...old, metadata }, name));
    }
    await this.allReady();
    for (const [name, old] of before) assert.equal(boundId(this.object(name)), boundId(old));
    assert.deepEqual(
      this.externalWrites().filter((write) => write.startsWith("DELETE")),
      [],
    );

    for (const [name, row] of all) {
      if (!row.drift) continue;
      const [method, body, path = row.path] = row.drift;
      await this.#shows(name, row, row.made);
      this.mark();
      await this.server.call(method, await this.#fill(name, path), body);
      await eventually(() => assert.notDeepEqual(this.externalWrites(), [], `${name} drifts on`));
      await this.#shows(name, row, row.made);
    }
    for (const [name, row] of all) {
      if (!row.edit) continue;
      await this.edit(this.object(name), row.edit[0]);
      await this.#shows(name, row, row.edit[1]);
    }
    await this.allReady();
    await this.settle();
    await meanwhile();

    for (const [name, row] of all.toReversed()) {
      const path = await this.#fill(name, row.path);
      await this.remove(this.object(name));
      assert.deepEqual(await this.#read(path, row), row.left, name);
    }
  }

  async #fill(name: string, path: string): Promise<string> {
    const [placeholder, other] = path.match(/\bID\b(?::([\w-]+))?/) ?? [];
    if (!placeholder) return path;
    return path.replace(
      placeholder,
      `${externalName(await this.kube.get(this.object(other ?? name)))}`,
    );
  }

  #read(path: string, { pick }: Row): Promise<unknown> {
    return this.server
      .call("GET", path)
      .then(pick, (error) => void assert.match(error.message, /: 404/));
  }

  async #shows(name: string, row: Row, value: unknown): Promise<void> {
    await eventually(async () => {
      const found = await this.#read(await this.#fill(name, row.path), row);
      assert.deepEqual({ [name]: found }, { [name]: value });
    });
  }
}
