// Runs a subcommand as a user would, in an environment that holds only what the test gives it.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { GitHubSimulator } from "../../github-simulator/index.ts";
import { EXTERNAL_NAME, type Fields } from "../../harness/objects.ts";
import { BINARY } from "../../harness/paths.ts";
import { scratchFolder } from "../../harness/program.ts";

export type Environment = Record<string, string>;

export interface Result {
  status: number;
  stdout: string;
  stderr: string;
}

export interface Change {
  action: string;
  kind: string;
  name: string;
  fields: { path: string; from?: unknown; to: unknown }[];
  notes: string[];
}

export interface Plan {
  status: number;
  summary: Record<string, number>;
  changes: Change[];
  errors: string[];
  notes: string[];
  polls: { requests: number; notModified: number; quotas: Record<string, Fields> }[];
}

export const API = "github.frugal.crossplane.io/v1alpha1";

export function object(
  kind: string,
  name: string,
  forProvider: Fields,
  adopts?: string,
  spec = {},
) {
  const metadata = { name, annotations: { [EXTERNAL_NAME]: adopts } };
  return { apiVersion: API, kind, metadata, spec: { forProvider, ...spec } };
}

export function environmentOf(github: GitHubSimulator): Environment {
  return {
    GITHUB_OWNER: github.org.login,
    GITHUB_TOKEN: github.token,
    GITHUB_BASE_URL: github.url,
  };
}

export function frugal(args: string[], env: Environment = {}, stdin = ""): Promise<Result> {
  return new Promise((resolve) => {
    const child = execFile(BINARY, args, { env, maxBuffer: 1 << 28 }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin?.on("error", () => {}).end(stdin);
  });
}

/** Objects as a stream of JSON, or text as it is. */
export function textOf(manifests: string | object[]): string {
  if (typeof manifests === "string") return manifests;
  return manifests.map((object) => JSON.stringify(object)).join("\n");
}

/** Returns a new folder that holds these files. */
export function folderOf(files: Record<string, string | object[]>): string {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), textOf(content));
  }
  return folder;
}

export async function plan(
  env: Environment,
  manifests: string | object[],
  ...flags: string[]
): Promise<Plan> {
  const result = await frugal(["plan", "-f", "-", "-o", "json", ...flags], env, textOf(manifests));
  if (result.stdout === "") throw new Error(`plan ended with ${result.status}: ${result.stderr}`);
  return { status: result.status, ...JSON.parse(result.stdout) };
}

/** Each change as "action Kind name". */
export function actions({ changes }: Plan): string[] {
  return changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`);
}
