import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../../aws/account.ts";
import { through } from "../../harness/tenant.ts";
import { eventually } from "../../harness/wait.ts";
import { CREDENTIALS, type Declare, trust } from "./world.ts";

const injected = { credentials: { source: "InjectedIdentity" } };

export function credentials(test: Declare): void {
  const chain = [
    { roleARN: "arn:aws:iam::111111111111:role/hub" },
    {
      roleARN: "arn:aws:iam::111111111111:role/spoke",
      externalID: "shared id",
      roleSessionName: "audit",
      tags: [{ key: "team", value: "a b" }],
      transitiveTagKeys: ["team"],
    },
  ];
  test("Pod Identity and a chain are used once", {
    ...injected,
    assumeRoleChain: chain,
  }, async (world) => {
    await world.provision("Role", "app", { assumeRolePolicy: trust() });
    await world.polls();
    const [hub, spoke, ...rest] = world.aws.requests;
    assert.deepEqual([hub.key, hub.params.RoleArn], ["ASIAPOD", chain[0].roleARN]);
    assert.equal(hub.params.RoleSessionName, `frugal.test@${world.name}`);
    assert.partialDeepStrictEqual(spoke.params, {
      ExternalId: "shared id",
      RoleSessionName: "audit",
      "Tags.member.1.Value": "a b",
      "TransitiveTagKeys.member.1": "team",
    });
    assert.equal(new Set(rest.map(({ key }) => key)).size, 1);
    assert.equal(new Set([hub.key, spoke.key, rest[0].key]).size, 3);
    assert.equal(world.count("AssumeRole"), 2);
  });

  test("a web identity token is exchanged once", async (world) => {
    const file = join(world.stage.cluster.folder, world.name);
    writeFileSync(file, "header.claims.signature\n");
    await world.setCredentials(
      `role_arn = arn:aws:iam::${world.aws.id}:role/provider\nweb_identity_token_file = ${file}`,
    );
    await world.provision("Role", "app", { assumeRolePolicy: trust() });
    const logins = () => world.aws.requests.filter(({ action }) => action.startsWith("AssumeRole"));
    await eventually(() => assert.notDeepEqual(logins(), []));
    assert.deepEqual(
      logins().map(({ key, params }) => [key, params.WebIdentityToken]),
      [[undefined, "header.claims.signature"]],
    );
  });

  test("an instance's role is fetched with a session token", {
    credentials: { source: "InstanceProfile" },
  }, async (world) => {
    await world.provision("Role", "app", { assumeRolePolicy: trust() });
    assert.deepEqual([...new Set(world.aws.requests.map(({ key }) => key))], ["ASIANODE"]);
  });

  test("source WebIdentity takes its token from a Secret, and STS has its own endpoint", async (world) => {
    const sts = await world.otherAccount();
    await world.setCredentials("header.claims.signature\n");
    const { secretRef } = world.config.spec.credentials;
    const webIdentity = {
      roleARN: "arn:aws:iam::111111111111:role/a",
      tokenConfig: { source: "Secret", secretRef },
    };
    await world.reconfigure({
      credentials: { source: "WebIdentity", webIdentity },
      endpoints: { sts: sts.url },
    });
    await world.provision("Group", "app", {});
    assert.equal(sts.requests[0].params.WebIdentityToken, "header.claims.signature");
    assert.deepEqual(
      sts.requests.map(({ action }) => action),
      ["AssumeRoleWithWebIdentity", "GetCallerIdentity"],
    );
    assert.equal(world.count("CreateGroup"), 1);
  });

  test("a rejected key is reported without the reply, and can be replaced", async (world) => {
    world.aws.intercept = ({ key }) =>
      key === "AKIATEST" ? refusal(403, "SignatureDoesNotMatch", "token:SECRET") : undefined;
    const role = await world.create("Role", "app", { assumeRolePolicy: trust() });
    const failed = await world.reports(role, "Synced=False", /SignatureDoesNotMatch; check/);
    assert.doesNotMatch(JSON.stringify(failed), /SECRET/);
    await world.setCredentials(
      `\uFEFF${CREDENTIALS.replace("TEST", "NEW").replaceAll("\n", "\r\n")}`,
    );
    await world.ready(role);
  });

  test("a namespaced config cannot borrow the provider's identity", async (world) => {
    await world.setCredentials(
      "role_arn = arn:aws:iam::111111111111:role/a\nweb_identity_token_file = /no/such/token",
    );
    const configWith = (credentials: object) =>
      world.kube.create({
        ...world.config,
        kind: "ProviderConfig",
        metadata: { name: "own", namespace: world.name },
        spec: { credentials, endpoint: world.aws.url },
      });
    await assert.rejects(configWith(injected.credentials), /only source None or Secret/);
    const config = await configWith(world.config.spec.credentials);
    const role = await world.create("Role", "app", { assumeRolePolicy: trust() }, through(config));
    await world.reports(role, "Synced=False", /cannot use the provider's identity or files/);
    assert.equal(world.count("AssumeRoleWithWebIdentity"), 0);
  });
}
