// Runs GraphQL against GitHub's published schema, which is built on first use.

import { createRequire } from "node:module";
import {
  buildClientSchema,
  type DocumentNode,
  defaultFieldResolver,
  executeSync,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  getNamedType,
  getOperationAST,
  getVariableValues,
  isEnumType,
  Kind,
  parse,
  validate,
} from "graphql";
import type { Context, Incoming, Operation } from "../server/operation.ts";
import { ok, refuse } from "../server/reply.ts";
import type { Json } from "../state/entity.ts";
import { accountResolvers } from "./accounts.ts";
import { administrationResolvers } from "./administration.ts";
import { priceOf } from "./price.ts";
import { protectionResolvers } from "./protections.ts";
import { repositoryResolvers } from "./repositories.ts";
import { repositoryPartResolvers } from "./repository-parts.ts";
import { fail, forbidden, type QueryContext, type Resolvers } from "./resolver.ts";
import { rootResolvers } from "./root.ts";
import { rulesetResolvers } from "./rulesets.ts";

const RESOLVERS: Resolvers = {};
for (const resolvers of [
  rootResolvers,
  accountResolvers,
  repositoryResolvers,
  repositoryPartResolvers,
  protectionResolvers,
  rulesetResolvers,
  administrationResolvers,
]) {
  for (const [type, fields] of Object.entries(resolvers)) {
    RESOLVERS[type] = { ...RESOLVERS[type], ...fields };
  }
}

const MAX_CACHED_DOCUMENTS = 500;
const documents = new Map<string, DocumentNode>();
let builtSchema: GraphQLSchema | undefined;

function githubSchema(): GraphQLSchema {
  if (builtSchema) return builtSchema;
  // The package exports only its entry point, which would also parse the schema's text.
  const require = createRequire(import.meta.resolve("@octokit/graphql-schema"));
  builtSchema = buildClientSchema(require("./schema.json"), { assumeValid: true });
  return builtSchema;
}

function validDocument(query: string): DocumentNode {
  if (documents.size > MAX_CACHED_DOCUMENTS) documents.clear();
  return documents.getOrInsertComputed(query, () => {
    const document = parse(query);
    // GitHub lets fragments on different types give one name to fields of different types.
    const error = validate(githubSchema(), document).find(
      ({ message }) => !message.includes("they return conflicting types"),
    );
    if (error) throw error;
    return document;
  });
}

/** Plain data may spell enum values in lower case, as REST does. */
const resolvePlainData: GraphQLFieldResolver<Json, QueryContext> = (
  source,
  args,
  context,
  info,
) => {
  const value = defaultFieldResolver(source, args, context, info) as string | string[] | undefined;
  if (!value || !isEnumType(getNamedType(info.returnType))) return value;
  return Array.isArray(value) ? value.map((item) => item.toUpperCase()) : value.toUpperCase();
};

const resolveField: GraphQLFieldResolver<Json, QueryContext> = (source, args, context, info) => {
  const { fieldName, parentType } = info;
  if (fieldName === context.forbidField) forbidden();
  if (fieldName === context.failField) {
    fail("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.");
  }
  const fields = RESOLVERS[parentType.name];
  if (!fields) return resolvePlainData(source, args, context, info);
  if (fields[fieldName]) return fields[fieldName](source as never, args, context);
  const message = `${parentType.name}.${fieldName}`;
  context.report("unsimulated", message);
  fail("UNSIMULATED", `The simulator lacks ${message}`);
};

function formatError({ extensions, path, locations, message }: GraphQLError): Json {
  return { type: extensions.type, path, locations, message };
}

function prepare({ query, variables, operationName }: Json) {
  if (typeof query !== "string") throw new GraphQLError("A query attribute must be a string.");
  const schema = githubSchema();
  const document = validDocument(query);
  const definition = getOperationAST(document, operationName);
  if (!definition) throw new GraphQLError("An operation name is required.");
  const values = getVariableValues(schema, definition.variableDefinitions ?? [], variables ?? {});
  if (values.errors) throw values.errors[0];
  const price = priceOf(schema, document, definition, values.coerced);

  function run(context: Context) {
    if (context.caller.isJwt) refuse(401, "Bad credentials");
    const { data, errors } = executeSync({
      schema,
      document,
      operationName,
      variableValues: variables,
      contextValue: { ...context, price },
      fieldResolver: resolveField,
      typeResolver: (value) => value.typename,
    });
    // An error that no resolver meant is a reply that breaks the schema.
    for (const error of errors ?? []) {
      if (!error.extensions.type) context.report("reply", error.message);
    }
    return ok({ data, errors: errors?.map(formatError) });
  }

  const write = definition.operation === "mutation";
  const mayCreate = definition.selectionSet.selections.some(
    (field) => write && field.kind === Kind.FIELD && field.name.value.startsWith("create"),
  );
  return { ...price, write, mayCreate, run };
}

export function graphqlOperation({ body = {} }: Incoming): Operation {
  const common = { route: "POST /graphql", resource: "graphql" } as const;
  try {
    return { ...common, ...prepare(body) };
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    const run = (context: Context) => {
      context.report("request", error.message);
      return ok({ errors: [formatError(error)] });
    };
    return { ...common, write: false, mayCreate: false, cost: 1, nodes: 0, run };
  }
}
