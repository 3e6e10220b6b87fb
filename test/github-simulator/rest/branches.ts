// Branches, refs and commits.

import { created, invalid, NO_CONTENT, notFound, ok, refuse } from "../server/reply.ts";
import { type Json, timestamp } from "../state/entity.ts";
import type { Commit } from "../state/git.ts";
import type { Repository } from "../state/repository.ts";
import { type Call, R, type Routes } from "./call.ts";
import { WEB } from "./render-accounts.ts";
import { repositoryUrl } from "./render-repository.ts";

const urlOf = (call: Call) => repositoryUrl(call.base, call.anyRepository());

export function gitCommit(call: Call, commit: Commit): Json {
  const date = timestamp(commit.at);
  const { sha, parent } = commit;
  return {
    sha,
    node_id: `C_${sha}`,
    url: `${urlOf(call)}/commits/${sha}`,
    html_url: `${WEB}/${call.anyRepository().fullName}/commit/${sha}`,
    author: { ...commit.author, date },
    committer: { ...commit.committer, date },
    message: commit.message,
    tree: { sha, url: `${urlOf(call)}/git/trees/${sha}` },
    parents: parent ? [{ sha: parent.sha, url: `${urlOf(call)}/commits/${parent.sha}` }] : [],
  };
}

function renderCommit(call: Call, commit: Commit): Json {
  const { sha, node_id, html_url, parents, ...details } = gitCommit(call, commit);
  const { url } = details;
  const counts = { additions: 1, deletions: 0, changes: 1 };
  const links = { blob_url: html_url, raw_url: html_url, contents_url: url };
  return {
    ...{ sha, node_id, url, html_url, parents, author: {}, committer: {} },
    comments_url: `${url}/comments`,
    commit: { ...details, comment_count: 0 },
    files: [{ sha, filename: commit.path, status: commit.effect, ...counts, ...links }],
  };
}

function renderBranch(call: Call, repository: Repository, name: string): Json {
  const head = repository.git.branches.get(name) ?? refuse(404, "Branch not found");
  const self = `${urlOf(call)}/branches/${name}`;
  const isProtected = repository.protectionOf(name) !== undefined;
  return {
    name,
    commit: renderCommit(call, head),
    _links: { self, html: `${WEB}/${repository.fullName}/tree/${name}` },
    protected: isProtected,
    protection: { enabled: isProtected },
    protection_url: `${self}/protection`,
  };
}

function renderRef(call: Call, branch: string): Json {
  const { sha } = call.anyRepository().git.branches.get(branch) ?? notFound();
  return {
    ref: `refs/heads/${branch}`,
    node_id: `REF_${sha}`,
    url: `${urlOf(call)}/git/refs/heads/${branch}`,
    object: { type: "commit", sha, url: `${urlOf(call)}/git/commits/${sha}` },
  };
}

function nonEmptyGit(call: Call) {
  const { git } = call.repository();
  return git.branches.size > 0 ? git : refuse(409, "Git Repository is empty.");
}

const branchOfRef = (ref: string) => /^(?:refs\/)?heads\/(.+)$/.exec(ref)?.[1] ?? notFound();

export const branchRoutes: Routes = {
  [`GET ${R}/branches`]: (call) => {
    const repository = call.repository();
    return call.page([...repository.git.branches.keys()].sort(), (name) => {
      const { commit, protected: isProtected } = renderBranch(call, repository, name);
      return { name, commit: { sha: commit.sha, url: commit.url }, protected: isProtected };
    });
  },

  [`GET ${R}/branches/{branch}`]: (call) =>
    ok(renderBranch(call, call.repository(), call.params.branch)),

  [`POST ${R}/branches/{branch}/rename`]: (call) => {
    const repository = call.repository();
    const { branches } = repository.git;
    const { new_name: name } = call.body;
    if (!branches.has(call.params.branch)) refuse(404, "Branch not found");
    if (branches.has(name)) invalid("Branch", "new_name", "New branch already exists");
    repository.git.renameBranch(call.params.branch, name);
    return created(renderBranch(call, repository, name));
  },

  [`GET ${R}/git/ref/{ref}`]: (call) => {
    nonEmptyGit(call);
    return ok(renderRef(call, branchOfRef(call.params.ref)));
  },

  [`POST ${R}/git/refs`]: (call) => {
    const git = nonEmptyGit(call);
    const branch = branchOfRef(call.body.ref);
    if (git.branches.has(branch)) refuse(422, "Reference already exists");
    if (git.resolve(call.body.sha)?.sha !== call.body.sha) refuse(422, "Object does not exist");
    git.addBranch(branch, call.body.sha);
    return created(renderRef(call, branch));
  },

  [`DELETE ${R}/git/refs/{ref}`]: (call) => {
    const { git, settings } = call.repository();
    const branch = branchOfRef(call.params.ref);
    if (branch === settings.default_branch) refuse(422, "Cannot delete the default branch");
    return git.deleteBranch(branch) ? NO_CONTENT : refuse(422, "Reference does not exist");
  },

  [`GET ${R}/commits`]: (call) => {
    const path = call.query.get("path");
    const history: Commit[] = [];
    const head = nonEmptyGit(call).resolve(call.query.get("sha") ?? undefined) ?? notFound();
    for (let commit: Commit | undefined = head; commit; commit = commit.parent) {
      if (!path || commit.path === path) history.push(commit);
    }
    return call.page(history, (commit) => renderCommit(call, commit));
  },

  [`GET ${R}/commits/{ref}`]: (call) => {
    const { ref } = call.params;
    const commit = nonEmptyGit(call).resolve(ref) ?? refuse(422, `No commit found for SHA: ${ref}`);
    return ok(renderCommit(call, commit));
  },
};
