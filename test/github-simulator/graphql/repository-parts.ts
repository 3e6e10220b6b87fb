// A repository's collaborators, labels, deploy keys, environments, refs, pull requests and files.

import { WEB } from "../rest/render-accounts.ts";
import { oldestFirst } from "../state/entity.ts";
import { blobSha, entriesOf } from "../state/git.ts";
import type { Repository } from "../state/repository.ts";
import type { DeployKey, Environment, Label } from "../state/repository-parts.ts";
import { baseRole, coarseRole } from "../state/roles.ts";
import { search } from "./accounts.ts";
import {
  connection,
  dataConnection,
  entityFields,
  type Fields,
  forbidden,
  isRestrictedApp,
  properties,
  type Resolvers,
  requireAdmin,
} from "./resolver.ts";

/** Takes "REF" or "REF:PATH". */
function gitObject({ git }: Repository, expression: string) {
  const [, ref, path] = /^([^:]*)(?::(.*))?$/s.exec(expression) ?? [];
  const commit = git.resolve(ref);
  if (!commit) return null;
  if (path === undefined) return { typename: "Commit", oid: commit.sha, message: commit.message };
  const content = commit.files.get(path);
  if (!content)
    return entriesOf(commit, path).length > 0 ? { typename: "Tree", oid: commit.sha } : null;
  const isBinary = content.includes(0);
  const text = isBinary ? null : content.toString();
  const oid = blobSha(content);
  return { typename: "Blob", oid, byteSize: content.length, isBinary, isTruncated: false, text };
}

function branchRef(repository: Repository, qualifiedName: string) {
  const name = qualifiedName.replace(/^refs\/heads\//, "");
  if (!repository.git.branches.has(name)) return null;
  const branchProtectionRule = repository.protectionOf(name);
  return { name, prefix: "refs/heads/", target: gitObject(repository, name), branchProtectionRule };
}

const repositoryFields: Fields<Repository> = {
  object: (repository, { expression, oid }) => gitObject(repository, expression ?? oid),
  ref: (repository, { qualifiedName }) => branchRef(repository, qualifiedName),
  defaultBranchRef: (repository) => branchRef(repository, repository.settings.default_branch),
  refs: ({ git }, args) => {
    const tags = args.refPrefix === "refs/tags/";
    const refs = [...(tags ? git.tags : git.branches).keys()].sort().map((name) => {
      const commit = { typename: "Commit", oid: (tags ? git.tags : git.branches).get(name)?.sha };
      const target = tags
        ? { typename: "Tag", oid: blobSha(Buffer.from(name)), target: commit }
        : commit;
      return { name, prefix: args.refPrefix, target };
    });
    return dataConnection(refs, args);
  },
  pullRequests: (repository, args) => {
    const pulls = repository.documents
      .list("pulls")
      .filter(({ state }) => args.states?.includes(state.toUpperCase()) ?? true);
    const rendered = pulls.map((pull) => ({
      id: pull.id,
      number: pull.id,
      title: pull.title,
      url: `${WEB}/${repository.fullName}/pull/${pull.id}`,
      createdAt: pull.created_at,
      isDraft: pull.draft ?? false,
      isCrossRepository: pull.head.includes(":"),
      headRefName: pull.head.replace(/.*:/, ""),
      headRefOid: repository.git.branches.get(pull.head)?.sha ?? "0".repeat(40),
      baseRefName: pull.base,
      labels: (page: object) => dataConnection(pull.labels ?? [], page),
    }));
    return connection(rendered, args);
  },
  label: ({ labels }, { name }) => labels.get(name),
  labels: ({ labels }, args) =>
    connection(
      search(oldestFirst(labels.values()), args.query, (label) => label.name),
      args,
    ),
  environment: ({ environments }, { name }) => environments.get(name),
  environments: ({ environments }, args) => connection(oldestFirst(environments.values()), args),

  deployKeys: ({ deployKeys }, args, context) => {
    requireAdmin(context);
    return connection(oldestFirst(deployKeys.values()), args);
  },

  collaborators: ({ collaborators, customRoles, owner }, args, context) => {
    requireAdmin(context);
    const listed = collaborators.list(args.affiliation?.toLowerCase() ?? "all");
    const named = listed.filter((user) => !args.login || context.state.user(args.login) === user);
    return connection(
      search(named, args.query, (user) => user.login),
      args,
      (user) => ({
        permission: () => baseRole(collaborators.roleOf(user) ?? "", customRoles),
        // Each source must name an organisation, so a personal repository has none.
        permissionSources: () =>
          isRestrictedApp(context)
            ? forbidden()
            : owner.organization &&
              collaborators.sources(user).map(({ source, role }) => ({
                source,
                organization: owner,
                permission: coarseRole(role, customRoles),
                roleName: source === owner ? null : role,
              })),
      }),
    );
  },
};

const environmentFields: Fields<Environment> = {
  ...entityFields,
  name: (environment) => environment.name,
  protectionRules: ({ waitTimer, reviewers, preventSelfReview }, args) => {
    const rule = (type: string, timeout: number, who: Environment["reviewers"]) => ({
      ...{ type, timeout, preventSelfReview },
      reviewers: (page: object) => connection(oldestFirst(who), page),
    });
    const rules = [
      ...(waitTimer > 0 ? [rule("WAIT_TIMER", waitTimer, [])] : []),
      ...(reviewers.length > 0 ? [rule("REQUIRED_REVIEWERS", 0, reviewers)] : []),
    ];
    return dataConnection(rules, args);
  },
};

export const repositoryPartResolvers: Resolvers = {
  Repository: repositoryFields,
  Environment: environmentFields,
  Label: { ...entityFields, ...properties<Label>("name", "color", "description", "isDefault") },
  DeployKey: {
    ...entityFields,
    ...properties<DeployKey>("key", "title", "readOnly"),
    verified: () => true,
    enabled: () => true,
  },
};
