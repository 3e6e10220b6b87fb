import { type Entity, timestamp } from "../state/entity.ts";
import { Repository } from "../state/repository.ts";
import {
  type Fields,
  fail,
  forbidden,
  isRestrictedApp,
  type QueryContext,
  type Resolvers,
} from "./resolver.ts";

function isVisible(node: Entity, { caller: { access } }: QueryContext): boolean {
  const repository = node instanceof Repository ? node : Reflect.get(node, "repository");
  if (repository instanceof Repository) return access.sees(repository);
  if (node.typename === "Organization") return !access.lostAccess;
  return node.typename === "User" || node.typename === "App" || access.seesPrivateData;
}

/** Takes a node id of either format. With `typenames`, a node of another type is not found. */
export function findNode<T extends Entity>(
  context: QueryContext,
  id: string,
  ...typenames: string[]
) {
  const node = context.state.node(id);
  const fits = node && (typenames.length === 0 || typenames.includes(node.typename));
  if (fits && isVisible(node, context)) return node as T;
  fail("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'`);
}

export function findRepository(
  context: QueryContext,
  owner: string,
  name: string,
  follow: boolean,
) {
  const { state, caller } = context;
  const found = follow
    ? state.followRenames(owner, name)
    : state.accounts.get(owner)?.repository(name);
  if (found && caller.access.sees(found)) return found;
  fail("NOT_FOUND", `Could not resolve to a Repository with the name '${owner}/${name}'.`);
}

const Query: Fields<undefined> = {
  node: (_, { id }, context) => {
    const node = findNode(context, id);
    return node.typename === "App" && isRestrictedApp(context) ? forbidden() : node;
  },

  // An error in a list's place nulls that item alone.
  nodes: (_, { ids }, context) =>
    ids.map((id: string) => {
      try {
        return findNode(context, id);
      } catch (error) {
        return error;
      }
    }),

  repository: (_, { owner, name, followRenames }, context) =>
    findRepository(context, owner, name, followRenames),

  organization: (_, { login }, { state, caller }) =>
    (caller.access.lostAccess ? undefined : state.organization(login)) ??
    fail("NOT_FOUND", `Could not resolve to an Organization with the login of '${login}'.`),

  user: (_, { login }, { state }) =>
    state.user(login) ??
    fail("NOT_FOUND", `Could not resolve to a User with the login of '${login}'.`),

  repositoryOwner: (_, { login }, { state }) => state.accounts.get(login),
  viewer: (_, __, { caller }) => caller.user,

  rateLimit: (_, __, { options, quota, price }) => {
    if (!options.primaryLimit) return null;
    const { reset, ...amounts } = quota("graphql");
    return {
      ...amounts,
      cost: price.cost,
      nodeCount: price.nodes,
      resetAt: timestamp(reset * 1000),
    };
  },
};

export const rootResolvers: Resolvers = { Query };
