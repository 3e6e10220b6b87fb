// An organisation that is already as its manifests declare, and what a poll of it costs.
import type { Organization } from "../../github-simulator/index.ts";
import { isReady } from "../../harness/objects.ts";
import { measureRest, untilQuiet } from "../../harness/rest.ts";
import { PATIENCE_MS } from "../../harness/wait.ts";
import type { World } from "../github/world.ts";

export const PLURALS = [
  "repositories",
  "teams",
  "teamrepositories",
  "teammemberships",
  "branchprotections",
];

export interface PollCost {
  objects: number;
  polls: number;
  /** These are per poll. */
  requests: number;
  graphqlRequests: number;
  /** These are totals. */
  externalWrites: number;
  kubeWrites: number;
  reconciles: number;
}

const times = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));

/** With the team itself and a protection for each repository, this is 100 resources. */
const EACH_TEAM = { repositories: 10, grants: 50, members: 29 };

type Declaration = [kind: string, name: string, forProvider: object, externalName?: string];

/** Fills the organisation, and returns what would adopt each resource. */
export function seedTeams(org: Organization, teams: number, each = EACH_TEAM): Declaration[] {
  const declared: Declaration[] = [];
  const adopt = (...declaration: Declaration): void => void declared.push(declaration);
  const users = times(5 * teams, (index) => org.addMember(`user-${index}`));
  const repositories = times(each.repositories * teams, (index) => {
    const name = `repo-${index}`;
    const repository = org.addRepository(name);
    adopt("Repository", name, { name, allowAutoMerge: false }, name);
    // Reviews and push restrictions, so that all four lists of actors are read.
    const settings = { requiresApprovingReviews: true, restrictsPushes: true };
    const { nodeId } = repository.addProtection("main", settings);
    const rule = { requiredPullRequestReviews: [{}], restrictPushes: [{}] };
    adopt("BranchProtection", name, { repositoryId: name, pattern: "main", ...rule }, nodeId);
    return repository;
  });
  times(teams, (number) => {
    const name = `team-${number}`;
    const team = org.addTeam(name);
    const teamId = `${team.id}`;
    adopt("Team", name, { name }, teamId);
    times(each.grants, (index) => {
      const repository = repositories[(each.repositories * number + index) % repositories.length];
      team.grant(repository, "push");
      const grant = { teamId, repository: repository.name, permission: "push" };
      adopt("TeamRepository", `${name}-${index}`, grant);
    });
    times(each.members, (index) => {
      const user = users[(5 * number + index) % users.length];
      team.members.set(user, "member");
      adopt("TeamMembership", `${name}-${index}`, { teamId, username: user.login, role: "member" });
    });
  });
  return declared;
}

/** Adopts 100 objects for each of `teams`, and watches `polls` polls at `interval` afterwards. */
export async function pollCost(
  world: World,
  { teams, polls, interval }: { teams: number; polls: number; interval: string },
): Promise<PollCost> {
  const { kube, github, stage } = world;
  const policies = ["Observe", "Create", "Update", "Delete"];
  const objects = await kube.createAll(
    seedTeams(github.org, teams).map(([kind, name, forProvider, externalName]) =>
      world.manifest(kind, name, forProvider, { externalName, policies }),
    ),
  );
  for (const same of Map.groupBy(objects, ({ kind }) => kind).values()) {
    await kube.untilAll(same, isReady, teams * PATIENCE_MS);
  }
  await kube.patch(world.config, { spec: { pollInterval: interval } });
  await untilQuiet(stage.cluster);

  return { objects: objects.length, ...(await costAtRest(world, teams, polls)) };
}

export async function costAtRest(
  world: World,
  teams: number,
  polls: number,
): Promise<Omit<PollCost, "objects">> {
  const {
    github,
    stage: { cluster, provider },
  } = world;
  const collections = { "team-repositories": teams };
  const probe = { cluster, provider, collections, requests: () => github.requests };
  await measureRest(probe, 3); // Batches fill up during the first polls.
  world.mark();
  const { seconds: _, requests, ...totals } = await measureRest(probe, polls);
  const graphql = github.requests.filter(({ path }) => path.endsWith("/graphql")).length;
  return { ...totals, requests: requests / totals.polls, graphqlRequests: graphql / totals.polls };
}
