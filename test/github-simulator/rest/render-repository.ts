import type { Access } from "../state/credential.ts";
import { type Json, timestamp } from "../state/entity.ts";
import { LISTED_DEFAULTS, MERGE_DEFAULTS, type Repository } from "../state/repository.ts";
import { permissionFlags } from "../state/roles.ts";
import { pick } from "./call.ts";
import { simpleUser, WEB } from "./render-accounts.ts";

export interface View {
  base: string;
  access: Pick<Access, "weak">;
}

/** Most of an entry's size is these links. */
const LINKS = Object.entries({
  archive_url: "{archive_format}{/ref}",
  assignees_url: "assignees{/user}",
  blobs_url: "git/blobs{/sha}",
  branches_url: "branches{/branch}",
  collaborators_url: "collaborators{/collaborator}",
  comments_url: "comments{/number}",
  commits_url: "commits{/sha}",
  compare_url: "compare/{base}...{head}",
  contents_url: "contents/{+path}",
  contributors_url: "contributors",
  deployments_url: "deployments",
  downloads_url: "downloads",
  events_url: "events",
  forks_url: "forks",
  git_commits_url: "git/commits{/sha}",
  git_refs_url: "git/refs{/sha}",
  git_tags_url: "git/tags{/sha}",
  hooks_url: "hooks",
  issue_comment_url: "issues/comments{/number}",
  issue_events_url: "issues/events{/number}",
  issues_url: "issues{/number}",
  keys_url: "keys{/key_id}",
  labels_url: "labels{/name}",
  languages_url: "languages",
  merges_url: "merges",
  milestones_url: "milestones{/number}",
  notifications_url: "notifications{?since,all,participating}",
  pulls_url: "pulls{/number}",
  releases_url: "releases{/id}",
  stargazers_url: "stargazers",
  statuses_url: "statuses/{sha}",
  subscribers_url: "subscribers",
  subscription_url: "subscription",
  tags_url: "tags",
  teams_url: "teams",
  trees_url: "git/trees{/sha}",
});

export function repositoryUrl(base: string, repository: Repository): string {
  return `${base}/repos/${repository.fullName}`;
}

/** An entry of a listing, which has no merge settings and no template. */
export function listedRepository({ base, access }: View, repository: Repository): Json {
  const { fullName, settings, owner } = repository;
  const url = repositoryUrl(base, repository);
  const entry: Json = {
    id: repository.id,
    node_id: repository.nodeId,
    name: repository.name,
    full_name: fullName,
    private: settings.visibility !== "public",
    owner: simpleUser(base, owner),
    html_url: `${WEB}/${fullName}`,
    fork: false,
    url,
    git_url: `git://github.invalid/${fullName}.git`,
    ssh_url: `git@github.invalid:${fullName}.git`,
    clone_url: `${WEB}/${fullName}.git`,
    svn_url: `${WEB}/${fullName}`,
    mirror_url: null,
    pushed_at: timestamp(repository.pushedAt),
    size: repository.size,
    stargazers_count: 0,
    watchers_count: 0,
    forks_count: 0,
    open_issues_count: 0,
    forks: 0,
    open_issues: 0,
    watchers: 0,
    language: null,
    license: null,
    disabled: false,
    has_pages: repository.pages !== null,
    topics: repository.topics.toSorted(),
    permissions: permissionFlags(access.weak ? "read" : "admin"),
  };
  Object.assign(entry, repository.timestamps, pick(LISTED_DEFAULTS, settings));
  entry.fork = repository.isFork;
  for (const [name, path] of LINKS) entry[name] = `${url}/${path}`;
  if (owner.organization?.requiresCommitSignoff) entry.web_commit_signoff_required = true;
  if (!access.weak) {
    const features = Object.entries(repository.security).filter(([, status]) => status);
    entry.security_and_analysis = Object.fromEntries(
      features.map(([feature, status]) => [feature, { status }]),
    );
  }
  return entry;
}

export function repositoryWithoutMergeSettings(view: View, repository: Repository): Json {
  const { template, owner } = repository;
  return {
    ...listedRepository(view, repository),
    ...(template && { template_repository: listedRepository(view, template) }),
    ...(owner.organization && { organization: simpleUser(view.base, owner) }),
    network_count: 0,
    subscribers_count: 0,
  };
}

export function fullRepository(view: View, repository: Repository): Json {
  const hidden = view.access.weak || repository.settings.archived;
  return {
    ...repositoryWithoutMergeSettings(view, repository),
    ...(!hidden && pick(MERGE_DEFAULTS, repository.settings)),
  };
}
