// What an organisation or a repository allows its workflows. A PUT resets what it leaves out.
import { created, NO_CONTENT, ok, refuse } from "../server/reply.ts";
import type { Documents } from "../state/documents.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import { repositoriesFrom } from "./actions.ts";
import { type Call, O, R, type Routes } from "./call.ts";
import { fullRepository } from "./render-repository.ts";

export function documentsOf(call: Call): Documents {
  return (call.params.repo ? call.administeredRepository() : call.org()).documents;
}

/** The routes of a list of repositories, which `holder` keeps in `selected_repository_ids`. */
export function selectionRoutes(route: string, holder: (call: Call) => string): Routes {
  return {
    [`GET ${route}`]: (call) => {
      const ids: number[] = documentsOf(call).get(holder(call))?.selected_repository_ids ?? [];
      const repositories = oldestFirst(ids.flatMap((id) => call.state.repositories.get(id) ?? []));
      return call.page(repositories, (it) => fullRepository(call, it), { key: "repositories" });
    },
    [`PUT ${route}`]: (call) => {
      repositoriesFrom(call, call.body.selected_repository_ids);
      documentsOf(call).patch(holder(call), call.body);
      return NO_CONTENT;
    },
  };
}

const PERMISSIONS = "actions/permissions";

function policy(parent: string, path: string, defaults: Json, check = (_: Call) => {}): Routes {
  return {
    [`GET ${parent}/${path}`]: (call) => {
      check(call);
      const document = { ...defaults, ...documentsOf(call).get(path) };
      if (isOff(document)) delete document.allowed_actions;
      return ok(document);
    },
    [`PUT ${parent}/${path}`]: (call) => {
      check(call);
      if (isOff(call.body) && call.body.allowed_actions)
        refuse(409, "Actions are disabled, so none can be allowed.");
      documentsOf(call).set(path, { ...defaults, ...call.body });
      return path.includes("oidc") ? created({}) : NO_CONTENT;
    },
  };
}

const isOff = (policy: Json) => policy.enabled === false || policy.enabled_repositories === "none";

const onlyIfSelected = (field: string) => (call: Call) => {
  if (documentsOf(call).get(PERMISSIONS)?.[field] !== "selected")
    refuse(409, `${field} is not "selected".`);
};

function onlyIfPrivate(call: Call): void {
  if (call.repository().settings.visibility === "public")
    refuse(422, "Access policy only applies to internal and private repositories.");
}

const ANY_ACTION = { allowed_actions: "all", sha_pinning_required: false };

export const policyRoutes: Routes = Object.assign(
  {},
  policy(O, PERMISSIONS, { enabled_repositories: "all", ...ANY_ACTION }),
  policy(R, PERMISSIONS, { enabled: true, ...ANY_ACTION }),
  selectionRoutes(`${O}/${PERMISSIONS}/repositories`, (call) => {
    onlyIfSelected("enabled_repositories")(call);
    return `${PERMISSIONS}/repositories`;
  }),
  ...[O, R].flatMap((parent) => [
    policy(
      parent,
      `${PERMISSIONS}/selected-actions`,
      { github_owned_allowed: true, verified_allowed: false, patterns_allowed: [] },
      onlyIfSelected("allowed_actions"),
    ),
    policy(parent, `${PERMISSIONS}/workflow`, {
      default_workflow_permissions: "read",
      can_approve_pull_request_reviews: false,
    }),
  ]),
  policy(R, `${PERMISSIONS}/access`, { access_level: "none" }, onlyIfPrivate),
  policy(O, "actions/oidc/customization/sub", { include_claim_keys: ["repo", "context"] }),
  policy(R, "actions/oidc/customization/sub", { use_default: true }),
);
