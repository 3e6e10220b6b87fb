// The IAM kinds against moto, on one cluster and one provider.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, describe, it } from "node:test";
import { Moto } from "../aws/moto.ts";
import { texts } from "../aws/xml.ts";
import { crds } from "../harness/paths.ts";
import { listenOnLoopback } from "../harness/program.ts";
import { Stage } from "../harness/stage.ts";
import { credentials } from "./iam/credentials.suite.ts";
import { examples } from "./iam/examples.suite.ts";
import { faults } from "./iam/faults.suite.ts";
import { adoptFleet, adoptPeople, costAtRest, seedFleet } from "./iam/fleet.ts";
import { guards } from "./iam/guardrails.suite.ts";
import { kinds } from "./iam/kinds.suite.ts";
import { leastPolicy } from "./iam/least-policy.ts";
import { ownership } from "./iam/ownership.suite.ts";
import { tenants } from "./iam/tenant-property.suite.ts";
import { allow, CREDENTIALS, trust, World, worldTests } from "./iam/world.ts";

// The Pod Identity agent at the root, and the instance metadata service under /latest.
const agents = createServer(({ method, url, headers }, response) => {
  const Expiration = new Date(Date.now() + 3_600_000).toISOString();
  const keys = (AccessKeyId) =>
    JSON.stringify({ AccessKeyId, SecretAccessKey: "s", Token: "t", Expiration });
  if (url === "/") return response.end(keys("ASIAPOD"));
  if (method === "PUT" && headers["x-aws-ec2-metadata-token-ttl-seconds"])
    return response.end("session");
  if (headers["x-aws-ec2-metadata-token"] !== "session") return response.writeHead(401).end();
  response.end(url.endsWith("/security-credentials/node@eks") ? keys("ASIANODE") : "node@eks");
});
const agentsUrl = `http://127.0.0.1:${await listenOnLoopback(agents.unref())}/`;

const moto = Moto.start();
const stage = new Stage({
  crds: crds("iam"),
  flags: { debug: true },
  env: {
    AWS_ROLE_ARN: "",
    AWS_CONTAINER_CREDENTIALS_FULL_URI: agentsUrl,
    AWS_EC2_METADATA_SERVICE_ENDPOINT: agentsUrl,
  },
});
after(async () => (await moto).stop());

describe("IAM", { concurrency: 16 }, () => {
  const suites = { faults, kinds, guards, examples, ownership, credentials, tenants };
  for (const [name, suite] of Object.entries(suites)) suite(worldTests(stage, moto, name));
});

it("signs every request, and needs no more than the documented policy", async () => {
  const server = await moto;
  const world = await World.start(stage, server);
  await world.run(async () => {
    const UserName = "provider";
    await world.aws.call("CreateUser", { UserName });
    await world.aws.call("PutUserPolicy", {
      UserName,
      PolicyName: "p",
      PolicyDocument: leastPolicy(),
    });
    const key = (await world.aws.call("CreateAccessKey", { UserName })) ?? "";
    const signedAs = (secret: string) =>
      CREDENTIALS.replace("AKIATEST", texts(key, "AccessKeyId")[0]).replace(
        "= test",
        `= ${secret}`,
      );
    world.aws.verbatim = true;
    await server.checkSignatures(true);
    try {
      await world.setCredentials(signedAs("wrong"));
      const role = await world.create("Role", "app", {
        assumeRolePolicy: trust(),
        description: "a+b = c & d ~ é",
        inlinePolicy: [{ name: "read", policy: allow("s3:GetObject") }],
      });
      await world.reports(role, "Synced=False", /SignatureDoesNotMatch/);
      await world.setCredentials(signedAs(texts(key, "SecretAccessKey")[0]));
      await world.ready(role);
      await world.remove(role);
      assert.equal(world.count("DeleteRole"), 1);
    } finally {
      await server.checkSignatures(false);
    }
  });
});

// At 10, the account has 1,000 roles, 500 users and 50 groups, in pages of 100.
const SCALE = Number(process.env.FRUGAL_IAM_SCALE ?? 1);

it("costs at most 35 calls a poll for a whole account, and no more than single reads for five roles", async (t) => {
  const world = await World.start(stage, await moto);
  await world.run(async () => {
    world.aws.pageSize = 10 * SCALE;
    const names = await seedFleet(world, 100 * SCALE);
    const steps: [string[], number][] = [
      [names.slice(-5), 5 * 4],
      [names.slice(0, -5), 35],
    ];
    for (const [roles, most] of steps) {
      if (roles.length > 5) await adoptPeople(world, 50 * SCALE, 5 * SCALE);
      await adoptFleet(world, roles);
      // A change from single reads to listings checks the objects once more, at a poll of its choice.
      const first = await costAtRest(world, 4);
      assert.equal(first.kubeWrites, 0);
      const { polls, requests, externalWrites, kubeWrites, reconciles } =
        first.reconciles === 0 ? first : await costAtRest(world, 4);
      t.diagnostic(`${requests / polls} calls a poll`);
      assert.ok(requests <= most * polls, `${requests} calls in ${polls} polls`);
      assert.deepEqual([externalWrites, kubeWrites, reconciles], [0, 0, 0]);
    }
    assert.deepEqual(world.externalWrites(), []);
  });
});
