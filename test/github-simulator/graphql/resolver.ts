// What resolvers are made of.

import { GraphQLError } from "graphql";
import type { Context } from "../server/operation.ts";
import { type Entity, type Json, timestamp } from "../state/entity.ts";

export interface QueryContext extends Context {
  price: { cost: number; nodes: number };
}

/** The resolvers of one GraphQL type, whose values are `T`. */
export type Fields<T> = Record<string, (source: T, args: Json, context: QueryContext) => unknown>;

/** By type name. A type with no entry is plain data. */
export type Resolvers = Record<string, Fields<never>>;

/** An error with the `type` that GitHub gives its own. */
export function fail(type: string, message: string): never {
  throw new GraphQLError(message, { extensions: { type } });
}

export function forbidden(): never {
  fail("FORBIDDEN", "Resource not accessible by personal access token");
}

export function isRestrictedApp({ caller, options }: QueryContext): boolean {
  return Boolean(caller.app) && options.quirks.restrictsApps;
}

export function requireAdmin({ caller: { access } }: QueryContext): void {
  if (access.weak || !access.seesPrivateData) forbidden();
}

export const entityFields: Fields<Entity> = {
  id: (entity) => entity.nodeId,
  databaseId: (entity) => entity.id,
  createdAt: (entity) => timestamp(entity.createdAt),
  updatedAt: (entity) => timestamp(entity.updatedAt),
};

/** Resolvers for fields that are properties of the same name. */
export function properties<T>(...names: (keyof T & string)[]): Fields<T> {
  return Object.fromEntries(names.map((name) => [name, (source: T) => source[name]]));
}

const cursorOf = (id: number) => btoa(`cursor:${id}`);

function positionOf(cursor: string): number {
  const id = /^cursor:(\d+)$/.exec(Buffer.from(cursor, "base64").toString())?.[1];
  return id ? Number(id) : fail("INVALID_CURSOR_ARGUMENTS", `\`${cursor}\` is not a valid cursor.`);
}

/**
 * A page of `items`. A cursor names an item, so in a list that is ordered by id a deletion does
 * not shift the pages.
 */
export function connection<T extends { id: number }>(
  items: T[],
  { first, last, after, before }: Json,
  edge: (item: T) => Json = () => ({}),
): Json {
  const indexOf = (cursor: string, offset: number) => {
    const id = positionOf(cursor);
    const exact = items.findIndex((item) => item.id === id);
    return exact >= 0 ? exact + offset : items.filter((item) => item.id < id).length;
  };
  let start = after ? indexOf(after, 1) : 0;
  let end = before ? indexOf(before, 0) : items.length;
  if (last) start = Math.max(start, end - last);
  else end = Math.min(end, start + (first ?? 100));
  const nodes = items.slice(start, end);
  const cursors = nodes.map(({ id }) => cursorOf(id));
  return {
    totalCount: items.length,
    nodes,
    edges: () => nodes.map((node, index) => ({ node, cursor: cursors[index], ...edge(node) })),
    pageInfo: {
      hasNextPage: end < items.length,
      hasPreviousPage: start > 0,
      startCursor: cursors.at(0) ?? null,
      endCursor: cursors.at(-1) ?? null,
    },
  };
}

/** A page of plain data, which has no ids of its own. */
export function dataConnection(items: Json[], args: Json): Json {
  return connection(
    items.map((item, id) => ({ ...item, id })),
    args,
  );
}
