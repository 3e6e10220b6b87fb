// Child processes and scratch folders that do not outlive this process, even on Ctrl-C.
import { type ChildProcess, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { constants } from "node:os";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { eventually } from "./wait.ts";

const children = new Set<ChildProcess>();
const folders = new Set<string>();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** A private folder in memory, where etcd's syncs cost nothing. */
export function scratchFolder(): string {
  const folder = mkdtempSync("/dev/shm/frugal-");
  folders.add(folder);
  return folder;
}

/** Listens on a loopback port of the kernel's choice, and returns the port. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/**
 * A loopback port for another program to listen on. It lies below those that the kernel hands out,
 * and a socket named after it keeps other test files from choosing it while this one runs.
 */
export function freePort(): Promise<number> {
  return eventually(async () => {
    const port = randomInt(20_000, 32_768);
    await once(createServer().listen(`\0frugal-port-${port}`).unref(), "listening");
    const probe = createServer().listen(port, "127.0.0.1");
    await once(probe, "listening");
    await once(probe.close(), "close");
    return port;
  });
}

/** A running program, with its output captured. */
export class Program {
  /** The lines of stdout and stderr so far. */
  readonly log: string[] = [];
  /** The exit code, or null after a fatal signal. */
  readonly exited: Promise<number | null>;
  /** Rejects, with the end of the log, if the program ends without `stop`. Never resolves. */
  readonly crashed: Promise<never>;
  readonly command: string;
  readonly args: string[];
  readonly #child: ChildProcess;
  #stopping = false;

  constructor(command: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    this.command = command;
    this.args = args;
    const child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#child = child;
    children.add(child);
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => this.log.push(line));
    }
    child.on("error", (error) => this.log.push(error.message));
    this.exited = new Promise((resolve) => child.on("close", resolve));
    this.crashed = new Promise((_, reject) => {
      child.on("close", (code, signal) => {
        children.delete(child);
        if (this.#stopping) return;
        const tail = this.log.slice(-40).join("\n");
        reject(new Error(`${basename(command)} ended with ${signal ?? code}:\n${tail}`));
      });
    });
    this.crashed.catch(() => {});
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Waits until `check` stops throwing. Fails at once if the program ends first. */
  async until(check: () => unknown): Promise<void> {
    await eventually(() => children.has(this.#child) && check());
    if (!children.has(this.#child) && !this.#stopping) await this.crashed;
  }

  /** Sends `signal` and returns the exit code. */
  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.#stopping = true;
    this.#child.kill(signal);
    return this.exited;
  }
}
