// Secrets and variables, which repositories, environments and organisations hold alike.

import { created, NO_CONTENT, notFound, ok, type Reply, refuse } from "../server/reply.ts";
import type { ActionsStore, ActionsValue, Sharing } from "../state/actions.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import type { Repository } from "../state/repository.ts";
import { type Call, O, R, type Routes } from "./call.ts";
import { ENVIRONMENT, environmentOf } from "./environments.ts";
import { listedRepository } from "./render-repository.ts";

type Kind = "secrets" | "variables";

interface Scope {
  path: string;
  store(call: Call): ActionsStore;
  /** Whether its values are shared with repositories. */
  shared?: boolean;
}

const MAX_BYTES = 48 * 1024;
const ORGANIZATION: Scope = {
  path: `${O}/actions`,
  store: (call) => call.org().actions,
  shared: true,
};
const SCOPES: Scope[] = [
  ORGANIZATION,
  { path: `${R}/actions`, store: (call) => call.administeredRepository().actions },
  { path: ENVIRONMENT, store: (call) => environmentOf(call).actions },
];

function check(name: string, value: string): void {
  if (!/^(?!GITHUB_)[A-Z_]\w*$/i.test(name)) {
    refuse(
      422,
      "Names hold only letters, numbers and underscores, and start with no number or GITHUB_",
    );
  }
  if (Buffer.byteLength(value) > MAX_BYTES) refuse(422, "Value is too large");
}

function checkVariable(name: string, value: string): void {
  check(name, value);
  if (value === "") refuse(422, "Variable value cannot be empty");
}

export function repositoriesFrom(call: Call, ids: (number | string)[]): Repository[] {
  return ids.map((id) => {
    const repository = call.state.repositories.get(Number(id));
    return repository?.owner === call.org()
      ? repository
      : refuse(422, `No repository has the id ${id}`);
  });
}

function sharingFrom(call: Call, scope: Scope): Partial<Sharing> {
  const { visibility, selected_repository_ids: ids } = call.body;
  return scope.shared ? { visibility, selected: ids && repositoriesFrom(call, ids) } : {};
}

function find(call: Call, scope: Scope, kind: Kind): ActionsValue {
  return scope.store(call)[kind].get(call.params.secret_name ?? call.params.name) ?? notFound();
}

function itemPath(scope: Scope, kind: Kind): string {
  return `${scope.path}/${kind}/${kind === "secrets" ? "{secret_name}" : "{name}"}`;
}

function readAndDeleteRoutes(scope: Scope, kind: Kind): Routes {
  const render = (call: Call, item: ActionsValue): Json => ({
    name: item.name,
    ...(kind === "variables" && { value: item.value }),
    ...item.timestamps,
    ...(scope.shared && { visibility: item.visibility }),
    ...(item.visibility === "selected" && {
      selected_repositories_url: `${call.base}/orgs/${call.org().login}/actions/${kind}/${item.name}/repositories`,
    }),
  });
  const paging = { key: kind, ...(kind === "variables" && { defaultSize: 10, maxSize: 30 }) };
  return {
    [`GET ${scope.path}/${kind}`]: (call) => {
      const items = [...scope.store(call)[kind].values()].sort((a, b) =>
        a.name < b.name ? -1 : 1,
      );
      return call.page(items, (item) => render(call, item), paging);
    },
    [`GET ${itemPath(scope, kind)}`]: (call) => ok(render(call, find(call, scope, kind))),
    [`DELETE ${itemPath(scope, kind)}`]: (call) => {
      scope.store(call)[kind].delete(find(call, scope, kind).name);
      return NO_CONTENT;
    },
  };
}

function secretRoutes(scope: Scope): Routes {
  return {
    [`GET ${scope.path}/secrets/public-key`]: (call) => ok(scope.store(call).publicKey),
    ...readAndDeleteRoutes(scope, "secrets"),
    [`PUT ${itemPath(scope, "secrets")}`]: (call) => {
      const store = scope.store(call);
      const { secret_name: name } = call.params;
      if (call.body.key_id !== store.publicKey.key_id) refuse(422, "Bad request: invalid key_id");
      const value =
        store.unseal(call.body.encrypted_value) ??
        refuse(422, "Bad request: improperly encrypted secret");
      check(name, value);
      const existed = store.secrets.has(name);
      store.secrets.put(name, value, sharingFrom(call, scope));
      return existed ? NO_CONTENT : created({});
    },
  };
}

function variableRoutes(scope: Scope): Routes {
  return {
    ...readAndDeleteRoutes(scope, "variables"),
    [`POST ${scope.path}/variables`]: (call) => {
      const { variables } = scope.store(call);
      const { name, value } = call.body;
      checkVariable(name, value);
      if (variables.has(name)) refuse(409, "Already exists - Variable already exists");
      variables.put(name, value, sharingFrom(call, scope));
      return created({});
    },
    [`PATCH ${itemPath(scope, "variables")}`]: (call) => {
      const { variables } = scope.store(call);
      const old = find(call, scope, "variables");
      const { name = old.name, value = old.value } = call.body;
      const { visibility = old.visibility, selected = old.selected } = sharingFrom(call, scope);
      checkVariable(name, value);
      if ((variables.get(name) ?? old) !== old)
        refuse(409, "Already exists - Variable already exists");
      if (!variables.has(name)) variables.delete(old.name);
      variables.put(name, value, { visibility, selected });
      return NO_CONTENT;
    },
  };
}

function selectionRoutes(scope: Scope, kind: Kind): Routes {
  const path = `${itemPath(scope, kind)}/repositories`;
  const selective = (call: Call) => {
    const item = find(call, scope, kind);
    return item.visibility === "selected" ? item : refuse(409, "The visibility is not 'selected'");
  };
  const select = (call: Call, choose: (current: Repository[]) => Repository[]): Reply => {
    const { name, selected } = selective(call);
    scope.store(call)[kind].put(name, undefined, { selected: choose(selected) });
    return NO_CONTENT;
  };
  const named = (call: Call) => repositoriesFrom(call, [call.params.repository_id]);
  return {
    [`GET ${path}`]: (call) => {
      const { selected } = kind === "secrets" ? find(call, scope, kind) : selective(call);
      const visible = oldestFirst(new Set(selected)).filter((it) => call.access.sees(it));
      return call.page(visible, (it) => listedRepository(call, it), { key: "repositories" });
    },
    [`PUT ${path}`]: (call) =>
      select(call, () => repositoriesFrom(call, call.body.selected_repository_ids)),
    [`PUT ${path}/{repository_id}`]: (call) =>
      select(call, (current) => [...current, ...named(call)]),
    [`DELETE ${path}/{repository_id}`]: (call) =>
      select(call, (current) => current.filter((it) => !named(call).includes(it))),
  };
}

const DEPENDABOT: Scope[] = [
  { path: `${O}/dependabot`, store: (call) => call.org().dependabot, shared: true },
  { path: `${R}/dependabot`, store: (call) => call.administeredRepository().dependabot },
];

export const actionsRoutes: Routes = Object.assign(
  {},
  ...DEPENDABOT.map(secretRoutes),
  selectionRoutes(DEPENDABOT[0], "secrets"),
  ...SCOPES.flatMap((scope) => [secretRoutes(scope), variableRoutes(scope)]),
  selectionRoutes(ORGANIZATION, "secrets"),
  selectionRoutes(ORGANIZATION, "variables"),
);
