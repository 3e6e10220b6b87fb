import { created, invalid, NO_CONTENT, notFound, ok, type Reply, refuse } from "../server/reply.ts";
import type { Account } from "../state/account.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import { assign } from "../state/journal.ts";
import {
  LISTED_DEFAULTS,
  MERGE_DEFAULTS,
  type Repository,
  type RepositorySettings,
} from "../state/repository.ts";
import { callingUser } from "./accounts.ts";
import { type Call, O, pick, R, type Routes, refuseIfArchived } from "./call.ts";
import {
  fullRepository,
  listedRepository,
  repositoryWithoutMergeSettings,
} from "./render-repository.ts";

const DEFAULTS = { ...LISTED_DEFAULTS, ...MERGE_DEFAULTS };

const ORDERS: Record<string, (a: Repository, b: Repository) => number> = {
  created: (a, b) => a.id - b.id,
  updated: (a, b) => a.updatedAt - b.updatedAt,
  pushed: (a, b) => a.pushedAt - b.pushedAt,
  full_name: (a, b) => (a.fullName.toLowerCase() < b.fullName.toLowerCase() ? -1 : 1),
};

/** The titles that each commit message setting can go with. */
const COMMIT_TITLES: Record<string, Record<string, string[]>> = {
  squash_merge_commit: {
    PR_BODY: ["PR_TITLE"],
    BLANK: ["PR_TITLE"],
    COMMIT_MESSAGES: ["PR_TITLE", "COMMIT_OR_PR_TITLE"],
  },
  merge_commit: { PR_BODY: ["PR_TITLE"], BLANK: ["PR_TITLE"], PR_TITLE: ["MERGE_MESSAGE"] },
};

function list(call: Call, repositories: Iterable<Repository>, defaultSort: string): Reply {
  const sort = call.query.get("sort") ?? defaultSort;
  const direction = call.query.get("direction") ?? (sort === "full_name" ? "asc" : "desc");
  const wanted = call.query.get("visibility") ?? call.query.get("type") ?? "all";
  const filters = ["public", "private", "internal"].includes(wanted);
  const visible = oldestFirst(repositories)
    .filter((item) => call.access.sees(item) && (!filters || item.settings.visibility === wanted))
    .sort(ORDERS[sort]);
  if (direction === "desc") visible.reverse();
  return call.page(visible, (repository) => listedRepository(call, repository));
}

/** GitHub replaces the characters that a name cannot hold, and does not say so. */
function availableName(owner: Account, wanted: string, self?: Repository): string {
  const name = wanted.replace(/[^\w.-]+/g, "-");
  if (name.length > 100 || /^\.{0,2}$/.test(name)) invalid("Repository", "name", "name is invalid");
  if ((owner.repository(name) ?? self) !== self) {
    const message = "name already exists on this account";
    refuse(422, "Repository creation failed.", {
      errors: [{ resource: "Repository", code: "custom", field: "name", message }],
    });
  }
  return name;
}

function settingsFrom(body: Json, current: RepositorySettings): Partial<RepositorySettings> {
  const settings = pick(DEFAULTS, body);
  if (body.private !== undefined) settings.visibility ??= body.private ? "private" : "public";
  if (settings.description === "") settings.description = null;
  for (const [setting, titles] of Object.entries(COMMIT_TITLES)) {
    const [title, message] = [body[`${setting}_title`], body[`${setting}_message`]];
    if (message !== undefined && title === undefined) {
      invalid("Repository", `${setting}_title`, `is required when using ${setting}_message`);
    }
    const effectiveMessage = message ?? Reflect.get(current, `${setting}_message`);
    if (title !== undefined && !titles[effectiveMessage].includes(title)) {
      invalid("Repository", `${setting}_title`, "invalid setting combination of title and message");
    }
  }
  const next = { ...current, ...settings };
  for (const [prefix, allowed] of [
    ["merge_commit", next.allow_merge_commit],
    ["squash_merge_commit", next.allow_squash_merge],
  ]) {
    if (!allowed && `${prefix}_title` in body)
      invalid("Repository", `${prefix}_title`, "needs its merge strategy to be allowed");
  }
  if (!next.allow_merge_commit && !next.allow_squash_merge && !next.allow_rebase_merge) {
    invalid("Repository", "merge_commit_allowed", "at least one merge strategy must be allowed");
  }
  return settings;
}

function create(call: Call, owner: Account): Reply {
  const { body } = call;
  const empty = !(body.auto_init || body.gitignore_template || body.license_template);
  const settings = { ...settingsFrom(body, DEFAULTS), default_branch: "main", archived: false };
  const repository = owner.addRepository(availableName(owner, body.name), { ...settings, empty });
  return created(fullRepository(call, repository));
}

function checkUpdate(call: Call, repository: Repository): void {
  const { body } = call;
  const { settings, owner, git } = repository;
  if (body.archived !== false) refuseIfArchived(repository);
  if ("web_commit_signoff_required" in body && owner.organization?.requiresCommitSignoff) {
    const message = "Commit signoff is enforced by the organization and cannot be disabled";
    invalid("Repository", "web_commit_signoff_required", message);
  }
  if (body.visibility === settings.visibility && call.quirks.unchangedVisibilityFails) {
    invalid("Repository", "visibility", `Visibility is already ${body.visibility}.`);
  }
  if (
    body.security_and_analysis?.advanced_security &&
    (settings.visibility === "public" || repository.security.code_security)
  ) {
    refuse(
      422,
      "Advanced security cannot be set for a public repository, or beside Code Security.",
    );
  }
  const branch = body.default_branch ?? settings.default_branch;
  if (branch !== settings.default_branch && !git.branches.has(branch)) {
    invalid("Repository", "default_branch", `The branch ${branch} was not found.`, "invalid");
  }
}

function update(call: Call): Reply {
  const { body } = call;
  const repository = call.anyRepository();
  checkUpdate(call, repository);
  const name = availableName(repository.owner, body.name ?? repository.name, repository);
  repository.edit(settingsFrom(body, repository.settings));
  if (name !== repository.name) repository.rename(name);
  const features = Object.entries<Json>(body.security_and_analysis ?? {});
  for (const [feature, { status }] of features) assign(repository.security, { [feature]: status });
  if (features.length > 0) repository.emit("security_and_analysis");
  return ok(fullRepository(call, repository));
}

function generate(call: Call): Reply {
  const { body, params, state } = call;
  const template = call.anyRepository(params.template_owner, params.template_repo);
  if (!template.settings.is_template) refuse(422, `${template.name} is not a template repository`);
  const owner = body.owner ? (state.accounts.get(body.owner) ?? notFound()) : callingUser(call);
  const { default_branch } = template.settings;
  const repository = owner.addRepository(availableName(owner, body.name), {
    ...settingsFrom(body, DEFAULTS),
    default_branch,
    empty: true,
  });
  repository.template = template;
  repository.finishCopy = () => {
    repository.git.branches.clear();
    for (const [branch, { files }] of template.git.branches) {
      if (branch !== default_branch && !body.include_all_branches) continue;
      for (const [path, content] of files) repository.git.writeFile(path, content, { branch });
    }
  };
  if (!call.quirks.copiesTemplatesSlowly) repository.finishCopy();
  return created(fullRepository(call, repository));
}

export const repositoryRoutes: Routes = {
  [`GET ${O}/repos`]: (call) => list(call, call.publicOrg().repositories.values(), "created"),

  "GET /user/repos": (call) => {
    const user = callingUser(call);
    const ownedOnly = (call.query.get("affiliation") ?? call.query.get("type")) === "owner";
    const reachable = call.state.repositories
      .values()
      .filter((item) => (ownedOnly ? item.owner === user : item.collaborators.roleOf(user)));
    return list(call, reachable, "full_name");
  },

  // Even its owner sees only public repositories here.
  "GET /users/{username}/repos": (call) => {
    const { repositories } = call.state.accounts.get(call.params.username) ?? notFound();
    const open = repositories.values().filter(({ settings }) => settings.visibility === "public");
    return list(call, open, "full_name");
  },

  [`POST ${O}/repos`]: (call) => create(call, call.org()),
  "POST /user/repos": (call) => create(call, callingUser(call)),
  "POST /repos/{template_owner}/{template_repo}/generate": generate,

  [`GET ${R}`]: (call) => {
    const repository = call.repository();
    const reply = ok(fullRepository(call, repository));
    if (!call.quirks.etagIgnoresMergeSettings) return reply;
    return { ...reply, tagged: repositoryWithoutMergeSettings(call, repository) };
  },

  [`PATCH ${R}`]: update,

  [`DELETE ${R}`]: (call) => {
    call.anyRepository().delete();
    return NO_CONTENT;
  },

  [`POST ${R}/transfer`]: (call) => {
    const repository = call.anyRepository();
    const owner =
      call.state.accounts.get(call.body.new_owner) ??
      invalid("Repository", "new_owner", "Invalid new_owner");
    repository.transfer(owner, availableName(owner, call.body.new_name ?? repository.name));
    return { status: 202, body: listedRepository(call, repository) };
  },
};
