// A real Gitea on loopback, offline, with an administrator and the organisation "acme".
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { freePort, Program, scratchFolder } from "../harness/program.ts";
import { Server } from "./server.ts";

function settings(folder: string, port: number): string {
  return `WORK_PATH = ${folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[oauth2]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;
}

export class Gitea extends Server {
  /** Its pages hold two items, so that a few items need paging. */
  static async start(): Promise<Gitea> {
    const [gitea, folder, port] = [new Gitea(), scratchFolder(), await freePort()];
    const config = join(folder, "app.ini");
    writeFileSync(config, settings(folder, port));
    const run = (command: string): Program =>
      new Program("gitea", ["--config", config, ...command.split(" ")], { HOME: folder });
    gitea.url = `http://127.0.0.1:${port}/api/v1`;
    const web = run("web");
    gitea.programs.push(web);
    await web.until(() => gitea.call("GET", "/version"));

    const user = "--username root --random-password --email root@example.com";
    const admin = run(`admin user create ${user} --admin --access-token`);
    assert.equal(await admin.exited, 0, admin.log.join("\n"));
    gitea.token = admin.log.join("\n").match(/\b[0-9a-f]{40}\b/)?.[0] ?? "";
    gitea.login = { authorization: `token ${gitea.token}` };
    await gitea.call("POST", "/orgs", { username: "acme" });
    return gitea;
  }

  async document(): Promise<string> {
    return (await fetch(new URL("/swagger.v1.json", this.url))).text();
  }
}
