import { hash } from "node:crypto";
import { Table } from "./journal.ts";
import type { Repository } from "./repository.ts";

export interface Signature {
  name: string;
  email: string;
}

export interface Commit {
  id: number;
  sha: string;
  message: string;
  author: Signature;
  committer: Signature;
  at: number;
  parent: Commit | undefined;
  /** The one path that it changed, and how. */
  path: string;
  effect: "added" | "modified" | "removed";
  files: ReadonlyMap<string, Buffer>;
}

export interface CommitOptions {
  branch?: string;
  message?: string;
  author?: Signature;
  committer?: Signature;
}

const SOMEONE: Signature = { name: "GitHub", email: "noreply@example.com" };

/** Git's id for a file with these bytes. */
export function blobSha(content: Buffer): string {
  return hash("sha1", Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]));
}

/** The paths of the files and directories right inside a directory. */
export function entriesOf(commit: Commit, directory: string): string[] {
  const prefix = directory === "" ? "" : `${directory}/`;
  const inside = commit.files.keys().filter((path) => path.startsWith(prefix));
  return [
    ...new Set(inside.map((path) => prefix + path.slice(prefix.length).split("/")[0])),
  ].sort();
}

/** The branches and files of one repository. Names and paths keep their case. */
export class Git {
  readonly branches = new Table<string, Commit>();
  /** All are annotated. */
  readonly tags = new Table<string, Commit>();
  readonly #commits = new Map<string, Commit>();
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Takes a branch, a full ref, a commit id or "HEAD". */
  resolve(ref = "HEAD"): Commit | undefined {
    if (ref === "HEAD") return this.branches.get(this.#repository.settings.default_branch);
    return this.branches.get(ref.replace(/^(refs\/)?heads\//, "")) ?? this.#commits.get(ref);
  }

  readFile(path: string, ref?: string): string | undefined {
    return this.resolve(ref)?.files.get(path)?.toString();
  }

  /** Commits one file, or its deletion if `content` is null. */
  writeFile(path: string, content: string | Buffer | null, options: CommitOptions = {}): Commit {
    const repository = this.#repository;
    const branch = options.branch ?? repository.settings.default_branch;
    const parent = this.branches.get(branch);
    const files = new Map(parent?.files);
    const effect = content === null ? "removed" : files.has(path) ? "modified" : "added";
    if (content === null) files.delete(path);
    else files.set(path, Buffer.from(content));
    const id = repository.state.nextId();
    const commit: Commit = {
      id,
      sha: hash("sha1", `commit ${id}`),
      message: options.message ?? `Change ${path}`,
      author: options.author ?? options.committer ?? SOMEONE,
      committer: options.committer ?? SOMEONE,
      at: repository.state.now(),
      parent,
      path,
      effect,
      files,
    };
    this.#commits.set(commit.sha, commit);
    this.branches.set(branch, commit);
    repository.push(branch, { [effect]: [path] });
    const open = repository.documents.list("pulls").filter(({ state }) => state === "open");
    if (open.some(({ head }) => head === branch)) repository.emit("pull_request", "synchronize");
    return commit;
  }

  addBranch(name: string, from?: string): void {
    const commit = this.resolve(from);
    if (!commit) throw new Error(`${this.#repository.fullName} has no commit to branch from`);
    this.branches.set(name, commit);
    this.#repository.push(name);
    this.#repository.emit("create", undefined, { extra: { ref: name, ref_type: "branch" } });
  }

  addTag(name: string): void {
    const commit = this.resolve();
    if (!commit) throw new Error(`${this.#repository.fullName} has no commit to tag`);
    this.tags.set(name, commit);
    this.#repository.emit("create", undefined, { extra: { ref: name, ref_type: "tag" } });
  }

  deleteBranch(name: string): boolean {
    const existed = this.branches.delete(name);
    this.#repository.emit("delete", undefined, { extra: { ref: name, ref_type: "branch" } });
    return existed;
  }

  /** The default branch and a protection rule that names the branch follow it. */
  renameBranch(from: string, to: string): void {
    const repository = this.#repository;
    this.addBranch(to, from);
    this.branches.delete(from);
    repository.protection(from)?.edit({ pattern: to });
    if (repository.settings.default_branch === from) repository.edit({ default_branch: to });
  }
}
