import { WEB } from "../rest/render-accounts.ts";
import { timestamp } from "../state/entity.ts";
import type { Repository, RepositorySettings } from "../state/repository.ts";
import {
  dataConnection,
  entityFields,
  type Fields,
  properties,
  type Resolvers,
} from "./resolver.ts";

const SETTINGS: Record<string, keyof RepositorySettings> = {
  description: "description",
  homepageUrl: "homepage",
  hasIssuesEnabled: "has_issues",
  hasProjectsEnabled: "has_projects",
  hasWikiEnabled: "has_wiki",
  hasDiscussionsEnabled: "has_discussions",
  isTemplate: "is_template",
  isArchived: "archived",
  forkingAllowed: "allow_forking",
  squashMergeAllowed: "allow_squash_merge",
  mergeCommitAllowed: "allow_merge_commit",
  rebaseMergeAllowed: "allow_rebase_merge",
  autoMergeAllowed: "allow_auto_merge",
  allowUpdateBranch: "allow_update_branch",
  deleteBranchOnMerge: "delete_branch_on_merge",
  squashMergeCommitTitle: "squash_merge_commit_title",
  squashMergeCommitMessage: "squash_merge_commit_message",
  mergeCommitTitle: "merge_commit_title",
  mergeCommitMessage: "merge_commit_message",
};

const repositoryFields: Fields<Repository> = {
  ...entityFields,
  ...properties<Repository>("name", "owner"),
  ...Object.fromEntries(
    Object.entries(SETTINGS).map(([field, key]) => [field, (it: Repository) => it.settings[key]]),
  ),
  nameWithOwner: (repository) => repository.fullName,
  url: (repository) => `${WEB}/${repository.fullName}`,
  visibility: ({ settings }) => settings.visibility.toUpperCase(),
  isPrivate: ({ settings }) => settings.visibility !== "public",
  isEmpty: ({ git }) => git.branches.size === 0,
  isFork: (repository) => repository.isFork,
  pushedAt: (repository) => timestamp(repository.pushedAt),
  viewerPermission: (_, __, { caller }) =>
    caller.app ? null : caller.access.weak ? "READ" : "ADMIN",
  viewerCanAdminister: (_, __, { caller }) => !caller.access.weak,
  hasVulnerabilityAlertsEnabled: (repository) => repository.vulnerabilityAlerts,
  webCommitSignoffRequired: ({ settings, owner }) =>
    owner.organization?.requiresCommitSignoff || settings.web_commit_signoff_required,
  templateRepository: ({ template }, _, { caller }) =>
    template && caller.access.sees(template) ? template : null,
  repositoryTopics: ({ topics }, args) =>
    dataConnection(
      topics.map((name) => ({ topic: { name } })),
      args,
    ),
};

export const repositoryResolvers: Resolvers = { Repository: repositoryFields };
