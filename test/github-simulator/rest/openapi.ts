// Checks REST traffic against GitHub's OpenAPI description. The description is read, and each
// schema compiled, on first use.

import { createRequire } from "node:module";
import { Ajv, type ValidateFunction } from "ajv";
import type { Reply } from "../server/reply.ts";
import type { Json } from "../state/entity.ts";

const require = createRequire(import.meta.url);

/** Request fields that GitHub takes although its description omits them. */
const UNDESCRIBED_FIELDS: Record<string, string[]> = {
  "POST /orgs/{org}/repos": ["has_discussions", "allow_update_branch"],
  "POST /user/repos": ["allow_update_branch"],
  "PATCH /repos/{owner}/{repo}": ["has_discussions", "has_downloads", "allow_auto_merge"],
  "POST /orgs/{org}/teams": ["ldap_dn"],
  "PUT /repos/{owner}/{repo}/environments/{environment_name}": ["can_admins_bypass"],
};

const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
const contracts = new Map<string, Contract | undefined>();

/** One operation of the description. */
export class Contract {
  readonly #route: string;
  readonly #description: Json;
  readonly #operation: Json;
  readonly #validators = new Map<string, ValidateFunction>();

  private constructor(route: string, description: Json, operation: Json) {
    this.#route = route;
    this.#description = description;
    this.#operation = operation;
  }

  /** Undefined if that server has no such route. */
  static of(route: string, name: string): Contract | undefined {
    return contracts.getOrInsertComputed(`${name} ${route}`, () => {
      const [method, path] = route.split(" ");
      const description = require(`@octokit/openapi/generated/${name}.json`);
      const operation = description.paths[path]?.[method.toLowerCase()];
      return operation && new Contract(route, description, operation);
    });
  }

  /** The least that a 200 must hold, for replies with many fields that mean nothing here. */
  blankReply(): Json {
    const blank = (node: Json): unknown => {
      const schema = this.#follow(node);
      if (schema.nullable) return null;
      if (schema.enum) return schema.enum[0];
      if (schema.type !== "object")
        return { string: "", boolean: false, array: [] }[schema.type as string] ?? 0;
      return Object.fromEntries(
        (schema.required ?? []).map((name: string) => [name, blank(schema.properties[name])]),
      );
    };
    const { schema } = this.#operation.responses[200].content["application/json"];
    return blank(schema.items ?? schema) as Json;
  }

  /** Names that GitHub would ignore, which is how a misspelt one would go unnoticed. */
  unknownNames(query: URLSearchParams, body: Json = {}): string[] {
    const parameters = this.#queryParameters().map(({ name }) => name);
    const fields = [
      ...Object.keys(this.#requestSchema()?.properties ?? {}),
      ...(UNDESCRIBED_FIELDS[this.#route] ?? []),
    ];
    return [
      ...query.keys().filter((name) => !parameters.includes(name)),
      ...Object.keys(body).filter((name) => !fields.includes(name)),
    ];
  }

  requestProblem(query: URLSearchParams, body: Json | undefined): string | undefined {
    for (const { name, schema } of this.#queryParameters()) {
      const value = query.get(name);
      if (value === null) continue;
      const { type, enum: choices } = this.#follow(schema);
      const fits = type === "integer" ? /^\d+$/.test(value) : (choices?.includes(value) ?? true);
      if (!fits) return `${name} cannot be "${value}"`;
    }
    const schema = this.#requestSchema();
    if (!schema || (body === undefined && !this.#operation.requestBody.required)) return undefined;
    const undescribed = UNDESCRIBED_FIELDS[this.#route] ?? [];
    const described = Object.entries(body ?? {}).filter(([name]) => !undescribed.includes(name));
    return this.#check("request", schema, Object.fromEntries(described));
  }

  /** Only successes are checked: the description lists few of the errors that GitHub sends. */
  replyProblem({ status, body }: Reply): string | undefined {
    if (status >= 300) return undefined;
    const response = this.#follow(this.#operation.responses[status]);
    if (!response) return `status ${status} is not described`;
    const schema = response.content?.["application/json"]?.schema;
    return schema && body !== undefined ? this.#check(`${status}`, schema, body) : undefined;
  }

  #queryParameters(): Json[] {
    const parameters: Json[] = this.#operation.parameters ?? [];
    return parameters.map((item) => this.#follow(item)).filter((item) => item.in === "query");
  }

  #requestSchema(): Json | undefined {
    return this.#follow(this.#operation.requestBody?.content["application/json"]?.schema);
  }

  #check(name: string, schema: Json, value: unknown): string | undefined {
    const validate = this.#validators.getOrInsertComputed(name, () =>
      ajv.compile(this.#toJsonSchema(schema)),
    );
    return validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: "body" });
  }

  #follow(node: Json): Json {
    if (!node?.$ref) return node;
    const keys: string[] = node.$ref.split("/").slice(1);
    return this.#follow(keys.reduce((parent, key) => parent[key], this.#description));
  }

  #toJsonSchema(node: Json): Json {
    const { nullable, discriminator: _, example: __, ...schema } = this.#follow(node);
    const convert = (child: Json) => this.#toJsonSchema(child);
    for (const key of ["oneOf", "anyOf", "allOf"]) schema[key] &&= schema[key].map(convert);
    for (const key of ["items", "additionalProperties"]) {
      if (typeof schema[key] === "object") schema[key] = convert(schema[key]);
    }
    schema.properties &&= Object.fromEntries(
      Object.entries<Json>(schema.properties).map(([name, child]) => [name, convert(child)]),
    );
    return nullable ? { if: { type: "null" }, else: schema } : schema;
  }
}
