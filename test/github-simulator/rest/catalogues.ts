// Collections whose members are plain documents with an ID.
import {
  created,
  failure,
  invalid,
  NO_CONTENT,
  notFound,
  ok,
  type Reply,
  refuse,
} from "../server/reply.ts";
import type { Documents } from "../state/documents.ts";
import { type Json, timestamp } from "../state/entity.ts";
import { type Call, O, R, type Routes } from "./call.ts";
import { ENVIRONMENT, environmentOf } from "./environments.ts";
import { documentsOf, selectionRoutes } from "./policies.ts";
import { simpleUser } from "./render-accounts.ts";

interface Catalogue {
  parent: string;
  path: string;
  /** The path parameter for a member. */
  id: string;
  /** The fields that no two members share. */
  unique: string[];
  documents?(call: Call): Documents;
  /** What a member has unless it says otherwise. */
  defaults(call: Call): Json;
  list(call: Call, members: Json[]): Reply;
  update?: "PATCH" | "PUT";
  /** The replies to a create, and to one that repeats a member. */
  made?: typeof created;
  repeated?: Reply;
}

function routesOf(catalogue: Catalogue): Routes {
  const { parent, path, id, unique, documents = documentsOf, made = created } = catalogue;
  const render = (
    call: Call,
    { selected_repository_ids: _, default_for_new_repos: __, ...member }: Json,
  ) => ({ ...catalogue.defaults(call), ...member });
  const all = (call: Call) =>
    documents(call)
      .list(path)
      .map((member) => render(call, member));
  const found = (call: Call) => documents(call).get(`${path}/${call.params[id]}`) ?? notFound();
  const repeats = (call: Call, fields: Json) =>
    all(call).some(
      (other: Json) =>
        other.id !== fields.id && unique.every((name) => other[name] === fields[name]),
    );
  const taken = () => invalid(path, unique[0], "already exists", "already_exists");
  const member = `${parent}/${path}/{${id}}`;
  return {
    [`GET ${parent}/${path}`]: (call) => catalogue.list(call, all(call)),
    [`POST ${parent}/${path}`]: (call) => {
      if (repeats(call, render(call, call.body))) return catalogue.repeated ?? taken();
      const now = timestamp(call.state.now());
      const dated = "created_at" in catalogue.defaults(call) && { created_at: now };
      return made(render(call, documents(call).add(path, { ...call.body, ...dated })));
    },
    [`GET ${member}`]: (call) => ok(render(call, found(call))),
    ...(catalogue.update && {
      [`${catalogue.update} ${member}`]: (call: Call) => {
        if (repeats(call, render(call, { ...found(call), ...call.body }))) taken();
        return ok(render(call, documents(call).patch(`${path}/${found(call).id}`, call.body)));
      },
    }),
    [`DELETE ${member}`]: (call) => {
      if (found(call).default) refuse(422, "The default runner group cannot be deleted.");
      documents(call).delete(`${path}/${found(call).id}`);
      return NO_CONTENT;
    },
  };
}

const paged = (key: string) => (call: Call, members: Json[]) =>
  call.page(members, (it) => it, { key });

function byCursor(call: Call, members: Json[]): Reply {
  const rest = members.filter(({ id }) => id > Number(atob(call.query.get("after") ?? "")));
  const body = rest.slice(0, Number(call.query.get("per_page") ?? 30));
  if (body.length === rest.length) return ok(body);
  const query = new URLSearchParams(call.query);
  query.set("after", btoa(`${body.at(-1)?.id}`));
  return {
    ...ok(body),
    headers: { link: `<${call.base}${call.incoming.path}?${query}>; rel="next"` },
  };
}

const LONG_AGO = { created_at: timestamp(0), updated_at: timestamp(0) };
const GROUPS = "actions/runner-groups";
const CONFIGURATIONS = "code-security/configurations";
const RECOMMENDED = { id: 17, name: "GitHub recommended", target_type: "global" };

function existing(call: Call, path: string): string {
  return documentsOf(call).has(path) ? path : notFound();
}

export const catalogueRoutes: Routes = {
  ...routesOf({
    parent: O,
    path: GROUPS,
    id: "runner_group_id",
    unique: ["name"],
    update: "PATCH",
    list: paged("runner_groups"),
    defaults: ({ base }) => ({
      visibility: "all",
      default: false,
      inherited: false,
      allows_public_repositories: false,
      restricted_to_workflows: false,
      selected_workflows: [],
      runners_url: `${base}/runners`,
    }),
  }),
  ...selectionRoutes(`${O}/${GROUPS}/{runner_group_id}/repositories`, (call) =>
    existing(call, `${GROUPS}/${call.params.runner_group_id}`),
  ),
  ...routesOf({
    parent: R,
    path: "autolinks",
    id: "autolink_id",
    unique: ["key_prefix"],
    list: (_, members) => ok(members),
    defaults: () => ({ is_alphanumeric: true }),
  }),
  ...routesOf({
    parent: ENVIRONMENT,
    path: "deployment-branch-policies",
    id: "branch_policy_id",
    unique: ["name", "type"],
    update: "PUT",
    documents: (call) =>
      environmentOf(call).branchPolicy?.custom_branch_policies
        ? environmentOf(call).documents
        : notFound(),
    list: paged("branch_policies"),
    defaults: () => ({ type: "branch" }),
    made: ok,
    repeated: failure(303, "See Other"),
  }),
  ...routesOf({
    parent: O,
    path: "custom-repository-roles",
    id: "role_id",
    unique: ["name"],
    update: "PATCH",
    list: (_, roles) => ok({ total_count: roles.length, custom_roles: roles }),
    defaults: (call) => ({
      description: null,
      organization: simpleUser(call.base, call.org()),
      ...LONG_AGO,
    }),
  }),
  ...routesOf({
    parent: O,
    path: CONFIGURATIONS,
    id: "configuration_id",
    unique: ["name"],
    update: "PATCH",
    list: (call, own) => byCursor(call, [RECOMMENDED, ...own]),
    defaults: () => ({
      target_type: "organization",
      enforcement: "enforced",
      advanced_security: "disabled",
      dependency_graph: "enabled",
      dependabot_alerts: "disabled",
      secret_scanning: "disabled",
      secret_scanning_push_protection: "disabled",
      ...LONG_AGO,
    }),
  }),
  [`GET ${O}/${CONFIGURATIONS}/defaults`]: (call) =>
    ok(
      documentsOf(call)
        .list(CONFIGURATIONS)
        .filter(({ default_for_new_repos = "none" }) => default_for_new_repos !== "none")
        .map(({ default_for_new_repos, ...configuration }) => ({
          default_for_new_repos,
          configuration,
        })),
    ),
  [`PUT ${O}/${CONFIGURATIONS}/{configuration_id}/defaults`]: (call) => {
    const path = existing(call, `${CONFIGURATIONS}/${call.params.configuration_id}`);
    const { default_for_new_repos, ...configuration } = documentsOf(call).patch(path, call.body);
    return ok({ default_for_new_repos, configuration });
  },
};
