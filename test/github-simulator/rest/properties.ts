// Custom properties: the organisation's definitions, and its repositories' values.
import { invalid, NO_CONTENT, notFound, ok } from "../server/reply.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import type { Organization } from "../state/organization.ts";
import type { Repository } from "../state/repository.ts";
import { type Call, O, R, type Routes } from "./call.ts";

const SCHEMA = "properties/schema";
const DEFINITION = `${O}/${SCHEMA}/{custom_property_name}`;
const pathOf = (name: string) => `${SCHEMA}/${name.toLowerCase()}`;
const found = (call: Call) =>
  call.org().documents.get(pathOf(call.params.custom_property_name)) ?? notFound();
const render = (definition: Json) => ({
  source_type: "organization",
  required: false,
  description: null,
  values_editable_by: "org_actors",
  ...definition,
});

function valuesOf(org: Organization, repository: Repository): Json[] {
  return org.documents.list(SCHEMA).flatMap(({ property_name, default_value }) => {
    const value = repository.documents.get("properties")?.[property_name] ?? default_value;
    return value ? { property_name, value } : [];
  });
}

export const propertyRoutes: Routes = {
  [`GET ${O}/${SCHEMA}`]: (call) => ok(call.org().documents.list(SCHEMA).map(render)),
  [`GET ${DEFINITION}`]: (call) => ok(render(found(call))),
  [`PUT ${DEFINITION}`]: (call) => {
    const { custom_property_name: property_name } = call.params;
    if (call.body.required && !call.body.default_value)
      invalid("CustomProperty", "default_value", "must be present");
    call.org().documents.set(pathOf(property_name), render({ property_name, ...call.body }));
    call.state.emit({ name: "custom_property", action: "updated", owner: call.org() });
    return ok(found(call));
  },
  [`DELETE ${DEFINITION}`]: (call) => {
    call.org().documents.delete(pathOf(found(call).property_name));
    return NO_CONTENT;
  },
  [`GET ${O}/properties/values`]: (call) =>
    call.page(
      oldestFirst(call.org().repositories.values()).filter((it) => call.access.sees(it)),
      (repository) => ({
        repository_id: repository.id,
        repository_name: repository.name,
        repository_full_name: repository.fullName,
        properties: valuesOf(call.org(), repository),
      }),
    ),
  [`GET ${R}/properties/values`]: (call) =>
    ok(valuesOf(call.repository().owner.organization ?? notFound(), call.repository())),
  [`PATCH ${R}/properties/values`]: (call) => {
    const repository = call.repository();
    for (const { property_name: name, value } of call.body.properties) {
      const definition =
        repository.owner.organization?.documents.get(pathOf(name)) ??
        invalid("CustomProperty", name, "is not defined");
      if (value !== null && Array.isArray(value) !== (definition.value_type === "multi_select"))
        invalid("CustomProperty", name, "has the wrong type");
      repository.setProperty(definition.property_name, value);
    }
    return NO_CONTENT;
  },
};
