import sodium from "libsodium-wrappers";
import { Entity } from "./entity.ts";
import { assign, NameTable } from "./journal.ts";
import type { Repository } from "./repository.ts";
import type { GitHubState } from "./state.ts";

await sodium.ready;

/** Which repositories an organisation's value reaches. */
export interface Sharing {
  visibility: "all" | "private" | "selected";
  selected: Repository[];
}

/** A secret or a variable. A secret's `value` is the plaintext, which the API never shows. */
export class ActionsValue extends Entity implements Sharing {
  readonly typename = "ActionsValue";
  readonly name: string;
  value = "";
  visibility: Sharing["visibility"] = "private";
  selected: Repository[] = [];

  constructor(state: GitHubState, name: string) {
    super(state);
    this.name = name.toUpperCase();
  }
}

export class ActionsValues extends NameTable<ActionsValue> {
  readonly #state: GitHubState;

  constructor(state: GitHubState) {
    super();
    this.#state = state;
  }

  /** Creates or overwrites, moving `updated_at`. */
  put(name: string, value: string | undefined, sharing: Partial<Sharing> = {}): ActionsValue {
    this.get(name)?.touch();
    const item = this.get(name) ?? new ActionsValue(this.#state, name);
    assign(item, { value, ...sharing });
    if (item.visibility !== "selected") assign(item, { selected: [] });
    this.set(name, item);
    return item;
  }
}

/** The secrets and variables of one organisation, repository or environment. */
export class ActionsStore {
  readonly secrets: ActionsValues;
  readonly variables: ActionsValues;
  readonly #state: GitHubState;
  #key: { id: string; publicKey: Uint8Array; privateKey: Uint8Array } | undefined;

  constructor(state: GitHubState) {
    this.#state = state;
    this.secrets = new ActionsValues(state);
    this.variables = new ActionsValues(state);
  }

  get publicKey(): { key_id: string; key: string } {
    const { id, publicKey } = this.#currentKey();
    return { key_id: id, key: Buffer.from(publicKey).toString("base64") };
  }

  /** From now on, boxes sealed with the old key are refused. */
  rotateKey(): void {
    this.#key = undefined;
  }

  /** Opens a base64 sealed box. Returns undefined if it was not sealed for the current key. */
  unseal(box: string): string | undefined {
    const { publicKey, privateKey } = this.#currentKey();
    try {
      const opened = sodium.crypto_box_seal_open(Buffer.from(box, "base64"), publicKey, privateKey);
      return Buffer.from(opened).toString();
    } catch {
      return undefined;
    }
  }

  #currentKey() {
    if (this.#key) return this.#key;
    // The key follows from its ID, so that recorded requests can be replayed.
    const id = `338020457804${this.#state.nextId()}`;
    this.#key = { id, ...sodium.crypto_box_seed_keypair(Buffer.from(id.padEnd(32))) };
    return this.#key;
  }
}
