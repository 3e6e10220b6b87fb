import { unescape as percentDecode } from "node:querystring";
import { PROFILES } from "../profiles.ts";
import type { Context, Incoming, Operation } from "../server/operation.ts";
import { notFound, type Reply, refuse } from "../server/reply.ts";
import { accountRoutes } from "./accounts.ts";
import { actionsRoutes } from "./actions.ts";
import { appRoutes } from "./apps.ts";
import { branchRoutes } from "./branches.ts";
import { Call, type Routes, type Target } from "./call.ts";
import { catalogueRoutes } from "./catalogues.ts";
import { collaboratorRoutes } from "./collaborators.ts";
import { contentRoutes } from "./contents.ts";
import { deployKeyRoutes } from "./deploy-keys.ts";
import { environmentRoutes } from "./environments.ts";
import { hookRoutes } from "./hooks.ts";
import { identityRoutes } from "./identity.ts";
import { labelRoutes } from "./labels.ts";
import { memberRoutes } from "./members.ts";
import { Contract } from "./openapi.ts";
import { policyRoutes } from "./policies.ts";
import { propertyRoutes } from "./properties.ts";
import { pullRoutes } from "./pulls.ts";
import { repositoryRoutes } from "./repositories.ts";
import { repositoryFeatureRoutes } from "./repository-features.ts";
import { rulesetRoutes } from "./rulesets.ts";
import { teamAccessRoutes } from "./team-access.ts";
import { teamRoutes } from "./teams.ts";

function parameterPattern(name: string): string {
  if (name.endsWith("_id") || name === "pull_number") return "\\d+";
  return ["path", "ref", "branch"].includes(name) ? ".+" : "[^/]+";
}

const ROUTES = Object.entries<Routes[string]>({
  ...accountRoutes,
  ...repositoryRoutes,
  ...repositoryFeatureRoutes,
  ...teamRoutes,
  ...teamAccessRoutes,
  ...memberRoutes,
  ...collaboratorRoutes,
  ...labelRoutes,
  ...deployKeyRoutes,
  ...hookRoutes,
  ...environmentRoutes,
  ...actionsRoutes,
  ...branchRoutes,
  ...contentRoutes,
  ...rulesetRoutes,
  ...appRoutes,
  ...policyRoutes,
  ...catalogueRoutes,
  ...propertyRoutes,
  ...identityRoutes,
  ...pullRoutes,
}).map(([route, handler]) => {
  const source = route.replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>${parameterPattern(name)})`);
  return { route, handler, pattern: new RegExp(`^${source}$`) };
});

/** Paths that name things by id, each with the named form whose handlers serve it. */
const BY_ID: [RegExp, string][] = [
  [/^\/repositories\/(?<repository>\d+)(?=\/|$)/, "/repos/-/-"],
  [/^\/organizations\/(?<org>\d+)\/team\/(?<team>\d+)(?=\/|$)/, "/orgs/-/teams/-"],
  [/^\/organizations\/(?<org>\d+)(?=\/|$)/, "/orgs/-"],
];

/** The routes that an App calls with its JWT, and no other credential can. */
const JWT_ROUTES = /^\w+ \/app\b|\/installation$/;

function resolve({ method, path }: Incoming) {
  const [byId, named] = BY_ID.find(([pattern]) => pattern.test(path)) ?? [/^/, ""];
  const line = `${method} ${path.replace(byId, named)}`;
  const found = ROUTES.find(({ pattern }) => pattern.test(line));
  if (!found) return undefined;
  const encoded = Object.entries(found.pattern.exec(line)?.groups ?? {});
  const params = Object.fromEntries(encoded.map(([name, value]) => [name, percentDecode(value)]));
  const target: Target = { params, ids: byId.exec(path)?.groups ?? {} };
  return { ...found, target };
}

function checkRequest(contract: Contract, { query, body }: Incoming, context: Context): void {
  const unknown = contract.unknownNames(query, body);
  if (unknown.length > 0) context.report("unknown-field", unknown.join(", "));
  const problem = contract.requestProblem(query, body);
  if (!problem) return;
  context.report("request", problem);
  refuse(422, `Invalid request.\n\n${problem}`);
}

export function restOperation(incoming: Incoming): Operation {
  const { method, path } = incoming;
  const match = resolve(incoming);
  const route = match?.route ?? `${method} ${path}`;
  const needsJwt = JWT_ROUTES.test(route);

  function run(context: Context): Reply {
    if (!match) {
      context.report("unsimulated", "no such route");
      notFound();
    }
    if (needsJwt && !context.caller.isJwt) refuse(401, "A JSON web token could not be decoded");
    if (!needsJwt && context.caller.isJwt) refuse(401, "Bad credentials");
    const { validate, profile } = context.options;
    const contract = validate
      ? (Contract.of(route, PROFILES[profile].description) ?? notFound())
      : undefined;
    if (contract) checkRequest(contract, incoming, context);
    const reply = match.handler(new Call(context, incoming, match.target));
    const problem = contract?.replyProblem(reply);
    if (problem) context.report("reply", problem);
    return reply;
  }

  return {
    route,
    resource: "core",
    write: method !== "GET",
    mayCreate:
      !needsJwt && (method === "POST" || /^PUT .*(collaborators|contents|secrets)/.test(route)),
    cost: needsJwt || route === "GET /rate_limit" ? 0 : 1,
    nodes: 0,
    run,
  };
}
