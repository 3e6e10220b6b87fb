import type { Options } from "../options.ts";
import { PROFILES, type Profile } from "../profiles.ts";
import type { Context, Incoming } from "../server/operation.ts";
import { failure, notFound, Refusal, type Reply, refuse } from "../server/reply.ts";
import type { User } from "../state/account.ts";
import type { Access, Caller } from "../state/credential.ts";
import type { Json } from "../state/entity.ts";
import { Organization } from "../state/organization.ts";
import type { Repository } from "../state/repository.ts";
import type { GitHubState } from "../state/state.ts";
import type { Team } from "../state/team.ts";

/** Handlers by route, as the OpenAPI description spells it. The first that matches serves. */
export type Routes = Record<string, (call: Call) => Reply>;

export const R = "/repos/{owner}/{repo}";
export const O = "/orgs/{org}";
export const T = "/orgs/{org}/teams/{team_slug}";

export interface Target {
  params: Record<string, string>;
  /** Set where the path names a thing by id and not by name. */
  ids: { repository?: string; org?: string; team?: string };
}

interface Paging {
  /** Wraps the items in an object under this key, beside `total_count`. */
  key?: string;
  defaultSize?: number;
  maxSize?: number;
}

export function refuseIfArchived(repository: Repository): void {
  if (repository.settings.archived) refuse(403, "Repository was archived so is read-only.");
}

/** The fields of `source` that `template` has too. */
export function pick<T extends object>(template: T, source: Json): Partial<T> {
  return Object.fromEntries(
    Object.entries(source).filter(([key]) => key in template),
  ) as Partial<T>;
}

/** One REST request, as a handler sees it. Look-ups throw the refusal that GitHub would send. */
export class Call {
  readonly context: Context;
  readonly incoming: Incoming;
  readonly state: GitHubState;
  readonly caller: Caller;
  readonly access: Access;
  readonly quirks: Options["quirks"];
  readonly profile: Profile;
  readonly base: string;
  readonly params: Target["params"];
  readonly query: URLSearchParams;
  readonly body: Json;
  readonly #ids: Target["ids"];

  constructor(context: Context, incoming: Incoming, target: Target) {
    this.context = context;
    this.incoming = incoming;
    this.state = context.state;
    this.caller = context.caller;
    this.access = context.caller.access;
    this.quirks = context.options.quirks;
    this.profile = PROFILES[context.options.profile];
    this.base = incoming.base;
    this.params = target.params;
    this.query = incoming.query;
    this.body = incoming.body ?? {};
    this.#ids = target.ids;
  }

  /** The organisation, for what anyone may read of it. */
  publicOrg(): Organization {
    const { org: id } = this.#ids;
    const org = id ? this.state.nodes.get(Number(id)) : this.state.organization(this.params.org);
    return org instanceof Organization && !this.access.lostAccess ? org : notFound();
  }

  org(): Organization {
    return this.access.seesPrivateData ? this.publicOrg() : notFound();
  }

  team(): Team {
    const org = this.org();
    const { team: id } = this.#ids;
    const team = id ? this.state.teams.get(Number(id)) : org.team(this.params.team_slug);
    return team?.org === org ? team : notFound();
  }

  user(): User {
    return this.state.user(this.params.username) ?? notFound();
  }

  /** The repository, archived or not. A former name redirects. */
  anyRepository(owner = this.params.owner, name = this.params.repo): Repository {
    const { repository: id } = this.#ids;
    const repository = id
      ? this.state.repositories.get(Number(id))
      : this.state.followRenames(owner, name);
    if (!repository || !this.access.sees(repository)) notFound();
    if (id || repository.fullName.toLowerCase() === `${owner}/${name}`.toLowerCase()) {
      return repository;
    }
    const { method, path } = this.incoming;
    const moved = path.replace(/^\/repos\/[^/]+\/[^/]+/, `/repositories/${repository.id}`);
    const url = this.base + moved + (this.query.size > 0 ? `?${this.query}` : "");
    const reply = failure(method === "GET" ? 301 : 307, "Moved Permanently", { url });
    throw new Refusal({ ...reply, headers: { location: url } });
  }

  /** The repository. A write is refused if it is archived. */
  repository(): Repository {
    const repository = this.anyRepository();
    if (this.incoming.method !== "GET") refuseIfArchived(repository);
    return repository;
  }

  /** The repository, for what only its administrators can see. */
  administeredRepository(): Repository {
    return this.access.weak || !this.access.seesPrivateData ? notFound() : this.repository();
  }

  /** For a feature that a free plan has only in public repositories. */
  requirePlan(repository?: Repository): void {
    if (this.profile.paid || repository?.settings.visibility === "public") return;
    refuse(
      403,
      repository
        ? "Upgrade to GitHub Pro or make this repository public to enable this feature."
        : "Upgrade to GitHub Team to enable this feature.",
    );
  }

  /** The page of `items` that the request asks for. Pages are offsets, as GitHub's are. */
  page<T>(items: T[], render: (item: T) => unknown, paging: Paging = {}): Reply {
    const { key, defaultSize = 30, maxSize = 100 } = paging;
    const size = Math.min(Number(this.query.get("per_page")) || defaultSize, maxSize);
    const page = Number(this.query.get("page")) || 1;
    const last = Math.max(1, Math.ceil(items.length / size));
    const rendered = items.slice((page - 1) * size, page * size).map(render);
    const relations = {
      ...(page > 1 && { prev: page - 1 }),
      ...(page < last && { next: page + 1 }),
      ...(page !== last && { last }),
      ...(page > 1 && { first: 1 }),
    };
    const links = Object.entries(relations).map(([relation, number]) => {
      const query = new URLSearchParams(this.query);
      query.set("page", String(number));
      return `<${this.base}${this.incoming.path}?${query}>; rel="${relation}"`;
    });
    return {
      status: 200,
      headers: links.length > 0 ? { link: links.join(", ") } : {},
      body: key ? { total_count: items.length, [key]: rendered } : rendered,
    };
  }
}
