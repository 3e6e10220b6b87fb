import { created, invalid, NO_CONTENT, notFound, ok } from "../server/reply.ts";
import type { Json } from "../state/entity.ts";
import type { Ruleset, RulesetSettings, Rulesets } from "../state/ruleset.ts";
import { type Call, O, R, type Routes } from "./call.ts";
import { repositoryUrl } from "./render-repository.ts";

/** An entry of a listing, which has no rules, conditions or bypass actors. */
function listedRuleset(base: string, ruleset: Ruleset): Json {
  const { source, settings } = ruleset;
  const isRepository = source.typename === "Repository";
  const url = isRepository ? repositoryUrl(base, source) : `${base}/orgs/${source.login}`;
  return {
    id: ruleset.id,
    name: settings.name,
    target: settings.target,
    source_type: source.typename,
    source: isRepository ? source.fullName : source.login,
    enforcement: settings.enforcement,
    node_id: ruleset.nodeId,
    _links: { self: { href: `${url}/rulesets/${ruleset.id}` } },
    ...ruleset.timestamps,
  };
}

export function fullRuleset(base: string, ruleset: Ruleset, weak = false): Json {
  return {
    ...listedRuleset(base, ruleset),
    conditions: ruleset.settings.conditions,
    rules: ruleset.reportedRules(),
    ...(!weak && { bypass_actors: ruleset.reportedBypassActors() }),
  };
}

function settingsFrom(call: Call, rulesets: Rulesets, self?: Ruleset) {
  const { state } = call;
  const body = structuredClone(call.body);
  const inFork = call.params.repo !== undefined && call.repository().isFork;
  const { name, target, enforcement, conditions, rules, bypass_actors } = body;
  if ((rulesets.named(name) ?? self) !== self) invalid("Ruleset", "name", "Name must be unique");
  for (const { actor_type: type, actor_id: id } of bypass_actors ?? []) {
    const typename = { Team: "Team", User: "User" }[type as string];
    if (typename && state.nodes.get(id)?.typename !== typename) {
      invalid("Ruleset", "bypass_actors", `Invalid bypass actor: no ${type} has the id ${id}`);
    }
  }
  // It means something only in a fork, and is dropped elsewhere.
  const update = rules?.find((rule: Json) => rule.type === "update");
  if (update && !inFork) delete update.parameters;
  return { name, target, enforcement, conditions, rules, bypass_actors } satisfies RulesetSettings;
}

function routesUnder(path: string, rulesetsOf: (call: Call) => Rulesets): Routes {
  const visible = (call: Call) =>
    rulesetsOf(call).list(call.query.get("includes_parents") !== "false");
  const own = (call: Call) => rulesetsOf(call).get(Number(call.params.ruleset_id)) ?? notFound();
  const render = (call: Call, ruleset: Ruleset) =>
    fullRuleset(call.base, ruleset, call.access.weak);
  return {
    [`GET ${path}`]: (call) => call.page(visible(call), (it) => listedRuleset(call.base, it)),

    [`POST ${path}`]: (call) => {
      const rulesets = rulesetsOf(call);
      return created(render(call, rulesets.add(settingsFrom(call, rulesets))));
    },

    [`GET ${path}/{ruleset_id}`]: (call) => {
      const id = Number(call.params.ruleset_id);
      return ok(render(call, visible(call).find((it) => it.id === id) ?? notFound()));
    },

    // What is left out stays as it is, bypass actors included.
    [`PUT ${path}/{ruleset_id}`]: (call) => {
      const ruleset = own(call);
      ruleset.edit(settingsFrom(call, rulesetsOf(call), ruleset));
      return ok(render(call, ruleset));
    },

    [`DELETE ${path}/{ruleset_id}`]: (call) => {
      own(call).delete();
      return NO_CONTENT;
    },
  };
}

export const rulesetRoutes: Routes = {
  ...routesUnder(`${R}/rulesets`, (call) => {
    call.requirePlan(call.repository());
    return call.repository().rulesets;
  }),
  ...routesUnder(`${O}/rulesets`, (call) => {
    call.requirePlan();
    return call.org().rulesets;
  }),
};
