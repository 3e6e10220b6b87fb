import type { Json } from "./entity.ts";
import { Table } from "./journal.ts";
import type { GitHubState } from "./state.ts";

/** What an owner keeps just as REST shows it, by its path: "actions/permissions", "autolinks/1007". */
export class Documents extends Table<string, Json> {
  readonly #state: GitHubState;

  constructor(state: GitHubState) {
    super();
    this.#state = state;
  }

  /** The members of a collection. */
  list(collection: string): Json[] {
    const inside = (path: string) =>
      path.startsWith(`${collection}/`) && !path.includes("/", collection.length + 1);
    return [...this.keys()]
      .filter(inside)
      .sort()
      .flatMap((path) => this.get(path) ?? []);
  }

  add(collection: string, fields: Json): Json {
    const id = this.#state.nextId();
    return this.patch(`${collection}/${id}`, { id, ...fields });
  }

  patch(path: string, fields: Json): Json {
    const document = { ...this.get(path), ...fields };
    this.set(path, document);
    return document;
  }
}
