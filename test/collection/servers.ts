// A real Vault, RabbitMQ and Meilisearch, each on loopback and with its telemetry off.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, Program, scratchFolder } from "../harness/program.ts";
import { Server } from "./server.ts";

async function started(server: Server, program: Program, path: string): Promise<Server> {
  server.programs.push(program);
  await program.until(() => server.call("GET", path));
  return server;
}

export async function startVault(): Promise<Server> {
  const [address, token] = [`127.0.0.1:${await freePort()}`, "root-token-of-the-test"];
  const login = { "x-vault-token": token };
  const vault = Object.assign(new Server(), { url: `http://${address}/v1`, token, login });
  const flags = [
    "-dev",
    "-dev-no-store-token",
    `-dev-root-token-id=${token}`,
    `-dev-listen-address=${address}`,
  ];
  const env = { HOME: scratchFolder(), OPTOUT_LICENSE_REPORTING: "true" };
  return started(vault, new Program("vault", ["server", ...flags], env), "/secret/config");
}

export async function startMeilisearch(): Promise<Server> {
  const [address, folder] = [`127.0.0.1:${await freePort()}`, scratchFolder()];
  const token = "master-key-of-the-test";
  const login = { authorization: `Bearer ${token}` };
  const server = Object.assign(new Server(), { url: `http://${address}`, token, login });
  const flags = ["--no-analytics", "--http-addr", address, "--master-key", token];
  const env = { MEILI_DB_PATH: join(folder, "data"), MEILI_DUMP_DIR: join(folder, "dumps") };
  return started(server, new Program("meilisearch", flags, env), "/indexes");
}

export async function startRabbitMq(): Promise<Server> {
  const [port, names, nodes] = [await freePort(), await freePort(), await freePort()];
  const [folder, token] = [scratchFolder(), "guest:guest"];
  const login = { authorization: `Basic ${btoa(token)}` };
  const server = Object.assign(new Server(), { url: `http://127.0.0.1:${port}/api`, token, login });
  writeFileSync(join(folder, "plugins"), "[rabbitmq_management].");
  writeFileSync(
    join(folder, "rabbitmq.conf"),
    `listeners.tcp = none
management.tcp.ip = 127.0.0.1
management.tcp.port = ${port}
distribution.listener.interface = 127.0.0.1
disk_free_limit.absolute = 1MB
`,
  );
  // Erlang would otherwise start its name server itself, on every address and for good.
  server.programs.push(new Program("epmd", ["-address", "127.0.0.1", "-port", `${names}`]));
  const rabbit = new Program("rabbitmq-server", [], {
    HOME: folder,
    ERL_EPMD_PORT: `${names}`,
    ERL_EPMD_ADDRESS: "127.0.0.1",
    RABBITMQ_ALLOW_INPUT: "true", // The script then becomes the server, which a signal can end.
    RABBITMQ_NODENAME: "rabbit@localhost",
    RABBITMQ_DIST_PORT: `${nodes}`,
    RABBITMQ_CONFIG_FILE: join(folder, "rabbitmq.conf"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, "plugins"),
    RABBITMQ_MNESIA_BASE: join(folder, "data"),
    RABBITMQ_LOG_BASE: join(folder, "log"),
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
      "+S 1:1 +sbwt none -noinput -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
  });
  return started(server, rabbit, "/vhosts");
}
