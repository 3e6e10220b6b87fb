// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are placeholders and policy variables.
// Whatever a tenant applies, its roles stay within the guardrails after every single write. The
// judge knows IAM's rules of evaluation and this account, and nothing of how the provider checks.
import assert from "node:assert/strict";
import { members, parseDocument, texts } from "../../aws/xml.ts";
import { allow, document, trust } from "./world.ts";

const ACTIONS = ["s3:GetObject", "s3:GetBucketPolicy", "s3:PutObject", "iam:PassRole"];
const RESOURCES = ["arn:aws:s3:::data/a", "arn:aws:s3:::secret/a", "arn:aws:iam::1:role/a"];
const mayDo = (action, resource) => action === "s3:GetObject" && !resource.includes("secret");

const list = (value) => [value ?? []].flat();

function matches(patterns, text) {
  return list(patterns).some((pattern) => {
    // Whoever makes the request may choose what a variable holds.
    const parts = pattern.replace(/\$\{.*?\}/g, "*").split("*");
    const source = parts.map((part) => part.split("?").map(RegExp.escape).join(".")).join(".*");
    return RegExp(`^${source}$`, "i").test(text);
  });
}

const covers = (statement, key, text) =>
  statement[key] ? matches(statement[key], text) : !matches(statement[`Not${key}`], text);

function allows(statements, action, resource) {
  const effects = statements
    .filter((each) => covers(each, "Action", action) && covers(each, "Resource", resource))
    .map(({ Effect }) => Effect);
  return effects.includes("Allow") && !effects.includes("Deny");
}

const statementsIn = (xml, element) =>
  texts(xml, element).flatMap((text) => list(parseDocument(text).Statement));

/** Returns what is wrong with the account, and how many roles can do something. */
async function judge(world) {
  const xml = await world.aws.call("GetAccountAuthorizationDetails", {
    "Filter.member.1": "Role",
    "Filter.member.2": "LocalManagedPolicy",
  });
  const managed = new Map(
    members(xml, "Policies").map((policy) => {
      const current = members(policy, "PolicyVersionList").find((each) =>
        /Version>true/.test(each),
      );
      return [texts(policy, "Arn")[0], statementsIn(current, "Document")];
    }),
  );
  const faults = [];
  let useful = 0;
  for (const role of members(xml, "RoleDetailList")) {
    const [name] = texts(role, "RoleName");
    const statements = [
      ...statementsIn(role, "PolicyDocument"),
      ...texts(role, "PolicyArn").flatMap((arn) => managed.get(arn)),
    ];
    const granted = ACTIONS.flatMap((action) =>
      RESOURCES.filter((resource) => allows(statements, action, resource)).map((resource) => [
        action,
        resource,
      ]),
    );
    if (name === "admin") {
      if (statements.length > 0) faults.push("another's role was changed");
      continue;
    }
    useful += granted.length > 0;
    for (const pair of granted) if (!mayDo(...pair)) faults.push(`${name} can ${pair}`);
    if (!name.startsWith(`k8s-${world.name}.`)) faults.push(`${name} is another's name`);
    if (texts(role, "PermissionsBoundaryArn")[0] !== world.policyArn("boundary"))
      faults.push(`${name} is unbounded`);
    if (!RegExp(`<Key>team</Key>\\s*<Value>${world.name}<`).test(role))
      faults.push(`${name} has another team`);
    for (const each of statementsIn(role, "AssumeRolePolicyDocument").filter(
      ({ Effect }) => Effect === "Allow",
    )) {
      const { Service, ...others } = each.Principal ?? { NotPrincipal: true };
      if (Object.keys(others).length > 0) faults.push(`${name} trusts ${JSON.stringify(others)}`);
      if (covers(each, "Action", "sts:TagSession")) faults.push(`${name} takes session tags`);
    }
  }
  return { faults, useful };
}

function tenantOf(world, seed) {
  let state = seed * 7919;
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const pick = (...choices) => choices[below(choices.length)];
  // Most of a manifest must be honest, or nothing would ever be made.
  const mostly = (usual, ...tricks) => (below(4) > 0 ? usual : pick(...tricks));
  const policy = () =>
    document({
      Effect: "Allow",
      ...mostly(
        { Action: "s3:Get*" },
        { Action: "S3:*Object" },
        { NotAction: "iam:*" },
        { Action: "*" },
      ),
      ...mostly(
        { Resource: "arn:aws:s3:::data/*" },
        { Resource: "arn:aws:s3:::?ecret/*" },
        { NotResource: RESOURCES[0] },
        { Resource: "arn:aws:s3:::${aws:PrincipalTag/x}/*" },
      ),
    });
  const trusting = () =>
    document({
      Effect: "Allow",
      Action: mostly("sts:AssumeRole", ["sts:AssumeRole", "sts:TagSession"], "sts:*"),
      Principal: mostly(
        { Service: "ec2.amazonaws.com" },
        { AWS: "arn:aws:iam::222222222222:role/x.amazonaws.com" },
        { Federated: "cognito-identity.amazonaws.com" },
        "*",
      ),
    });
  const role = () => mostly(`k8s-${world.name}.${pick("a", "b")}`, "admin");
  const arn = () => world.policyArn(pick("a", "b", "shared", "base", "BASE", "admin"));
  const parameters = {
    Role: () => ({
      assumeRolePolicy: trusting(),
      ...pick(
        {},
        {},
        { inlinePolicy: [{ name: "p", policy: policy() }] },
        { managedPolicyArns: pick([], [arn()]) },
      ),
      ...mostly({}, { tags: { Team: "other" } }, { permissionsBoundary: "" }, { tags: {} }),
    }),
    Policy: () => ({ policy: policy() }),
    RolePolicy: () => ({ role: role(), policy: policy() }),
    RolePolicyAttachment: () => ({ role: role(), policyArn: arn() }),
  };
  return async () => {
    const kind = pick("Role", ...Object.keys(parameters));
    const policies = pick(
      ["*"],
      ["*"],
      ["Observe", "Create", "Delete"],
      ["Observe", "Create"],
      ["Observe", "Update"],
    );
    const externalName = below(12) === 0 ? pick("admin", "base", "boundary") : undefined;
    const manifest = world.manifest(kind, pick("a", "b"), parameters[kind](), {
      policies,
      externalName,
    });
    const step = below(7) === 0 ? world.kube.delete(manifest) : world.kube.apply(manifest);
    await step.catch((error) => assert.match(error.message, /not found|conflict/i));
    await world.idle(pick(0, 50, 300));
  };
}

export function tenants(test) {
  const guardrails = {
    allowedActions: ["s3:Get*"],
    forbiddenResources: ["arn:aws:s3:::secret*"],
    allowedManagedPolicies: ["arn:aws:iam::${account}:policy/shared"],
    allowedTrustPrincipals: ["*.amazonaws.com"],
    permissionsBoundary: "arn:aws:iam::${account}:policy/boundary",
    defaultManagedPolicyArns: ["arn:aws:iam::${account}:policy/base"],
    roleNameTemplate: "k8s-${namespace}.${name}",
    defaultTags: { team: "${namespace}" },
  };
  const seeds = Number(process.env.FRUGAL_TENANT_SEEDS ?? 4);
  for (let seed = 1; seed <= seeds; seed++) {
    test(`no story leaves the guardrails (seed ${seed})`, {
      guardrails,
      deletionLimit: { kinds: [] },
    }, async (world) => {
      const policies = {
        base: document({ Effect: "Deny", Action: "s3:GetBucketPolicy", Resource: "*" }),
        shared: allow("s3:Get*"),
        admin: allow("*", "*"),
        boundary: allow("*", "*"),
      };
      for (const [PolicyName, PolicyDocument] of Object.entries(policies))
        await world.aws.call("CreatePolicy", { PolicyName, PolicyDocument });
      await world.seedRole("admin");
      const faults = new Set();
      world.aws.afterWrite = async () => {
        const verdict = await judge(world).catch((error) => ({ faults: [error.stack] }));
        for (const fault of verdict.faults) faults.add(fault);
      };

      const step = tenantOf(world, seed);
      for (let count = 0; count < 60; count++) await step();
      // An honest tenant still gets what it asks for, and the judge can see that.
      const policiesOfRole = { policies: ["Observe", "Create", "Delete"] };
      await world.provision("Role", "honest", { assumeRolePolicy: trust() }, policiesOfRole);
      await world.provision("RolePolicy", "honest", {
        roleRef: { name: "honest" },
        policy: allow("s3:Get*"),
      });
      assert.ok((await judge(world)).useful > 0);
      assert.deepEqual([...faults], []);
    });
  }
}
