import { created, invalid, NO_CONTENT, notFound, ok } from "../server/reply.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import { assign } from "../state/journal.ts";
import type { Organization } from "../state/organization.ts";
import type { Repository } from "../state/repository.ts";
import type { Hook } from "../state/repository-parts.ts";
import { type Call, O, R, type Routes } from "./call.ts";
import { repositoryUrl } from "./render-repository.ts";

function maskedConfig({ config: { secret, ...config } }: Hook): Json {
  return {
    content_type: "form",
    insecure_ssl: "0",
    ...config,
    ...(secret && { secret: "********" }),
  };
}

interface Holder {
  path: string;
  of(call: Call): Organization | Repository;
}

function routesUnder({ path, of }: Holder): Routes {
  function render(call: Call, hook: Hook): Json {
    const holder = of(call);
    const home =
      holder.typename === "Repository"
        ? repositoryUrl(call.base, holder)
        : `${call.base}/orgs/${holder.login}`;
    const url = `${home}/hooks/${hook.id}`;
    return {
      type: holder.typename,
      id: hook.id,
      name: "web",
      active: hook.active,
      events: [...new Set(hook.events)].sort(),
      config: maskedConfig(hook),
      ...hook.timestamps,
      url,
      test_url: `${url}/test`,
      ping_url: `${url}/pings`,
      // Alternates, so that every push changes the listing.
      last_response:
        hook.deliveries === 0
          ? { code: null, status: "unused", message: null }
          : { code: hook.deliveries % 2 ? 200 : 202, status: "active", message: "OK" },
    };
  }

  function hookOf(call: Call): Hook {
    return of(call).hooks.get(Number(call.params.hook_id)) ?? notFound();
  }

  return {
    [`GET ${path}/hooks`]: (call) =>
      call.page(oldestFirst(of(call).hooks.values()), (it) => render(call, it)),

    [`POST ${path}/hooks`]: (call) => {
      const holder = of(call);
      const { active, events = ["push"], config = {} } = call.body;
      if (!URL.canParse(config.url)) invalid("Hook", "url", "Config must contain a valid URL");
      const overlaps = (hook: Hook) =>
        hook.config.url === config.url && hook.events.some((event) => events.includes(event));
      if (holder.hooks.values().some(overlaps)) {
        invalid("Hook", "url", "Hook already exists here");
      }
      return created(render(call, holder.addHook({ active, events, config })));
    },

    [`GET ${path}/hooks/{hook_id}`]: (call) => ok(render(call, hookOf(call))),

    // The secret is erased unless it is sent again.
    [`PATCH ${path}/hooks/{hook_id}`]: (call) => {
      const hook = hookOf(call);
      const { active, events = hook.events, add_events = [], remove_events = [] } = call.body;
      const config = call.body.config ?? { ...hook.config, secret: undefined };
      if (!URL.canParse(config.url)) invalid("Hook", "url", "Config must contain a valid URL");
      const kept = [...events, ...add_events].filter((event) => !remove_events.includes(event));
      assign(hook, { active, events: kept, config });
      hook.touch();
      return ok(render(call, hook));
    },

    [`DELETE ${path}/hooks/{hook_id}`]: (call) => {
      of(call).hooks.delete(hookOf(call).id);
      return NO_CONTENT;
    },

    [`GET ${path}/hooks/{hook_id}/config`]: (call) => ok(maskedConfig(hookOf(call))),

    [`PATCH ${path}/hooks/{hook_id}/config`]: (call) => {
      const hook = hookOf(call);
      assign(hook, { config: { ...hook.config, ...call.body } });
      hook.touch();
      return ok(maskedConfig(hook));
    },
  };
}

export const hookRoutes: Routes = {
  ...routesUnder({ path: R, of: (call) => call.administeredRepository() }),
  ...routesUnder({ path: O, of: (call) => call.org() }),
};
