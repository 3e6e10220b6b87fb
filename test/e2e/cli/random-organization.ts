// A seeded organisation with every way to reach a repository, and those ways by brute force.
import type { GitHubSimulator } from "../../github-simulator/index.ts";
import type { Team } from "../../github-simulator/state/team.ts";

const ROLES = ["read", "triage", "write", "maintain", "admin"];

export function seedAtRandom({ org, state, admin }: GitHubSimulator, seed: number): void {
  let last = seed;
  const below = (limit: number): number => {
    last = (Math.imul(last, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((last / 2 ** 32) * limit);
  };
  const pick = <T>(list: T[]): T => list[below(list.length)];
  const some = <T>(list: T[], oneIn = 3): T[] => list.filter(() => below(oneIn) === 0);
  const make = <T>(length: number, one: (n: number) => T): T[] =>
    Array.from({ length }, (_, n) => one(n));

  org.baseRole = pick(["none", "read", "write"]);
  const members = make(8, (n) => org.addMember(`member-${n}`, below(6) ? "member" : "admin"));
  const outsiders = make(3, (n) => state.addUser(`outsider-${n}`));
  const teams: Team[] = [];
  for (let n = 0; n < 6; n++)
    teams.push(org.addTeam(`team-${n}`, { parent: pick([null, ...teams]) }));
  for (const team of teams) for (const member of some(members)) team.addMember(member);
  make(5, (n) => {
    const repository = org.addRepository(`repo-${n}`, { visibility: pick(["private", "public"]) });
    for (const team of some(teams)) team.grant(repository, pick(ROLES));
    for (const user of some([...members, ...outsiders], 5))
      repository.collaborators.add(user, pick(ROLES));
    if (below(2)) repository.collaborators.invite(admin, state.addUser(`guest-${n}`), "push");
    if (below(2)) repository.addDeployKey(`key-${n}`, `ssh-ed25519 AAAA${n}`, below(2) === 0);
    repository.addEnvironment("prod").reviewers = some([...teams, ...members], 6).slice(0, 6);
    const bypass_actors = some(teams).map(({ id }) => ({
      actor_id: id,
      actor_type: "Team",
      bypass_mode: "always",
    }));
    const conditions = { ref_name: { include: ["~ALL"], exclude: [] } };
    repository.rulesets.add({
      name: "main",
      enforcement: "active",
      rules: [],
      conditions,
      bypass_actors,
    });
  });
}

/** Each as "repository who way level". */
export function bruteForce({ org, state }: GitHubSimulator): Set<string> {
  const answer = new Set<string>();
  for (const repository of org.repositories.values()) {
    const add = (who: string, what: string) => answer.add(`${repository.name} ${who} ${what}`);
    if (repository.settings.visibility === "public") add("(anyone)", "public read");
    for (const key of repository.deployKeys.values())
      add(key.title, `key ${key.readOnly ? "read" : "write"}`);
    for (const { login } of repository.collaborators.invitations.keys())
      add(login, "invitation write");
    for (const [{ login }, role] of repository.collaborators.direct) add(login, `direct ${role}`);
    for (const [user, standing] of org.members) {
      if (standing === "admin") add(user.login, "owner admin");
      else if (org.baseRole !== "none") add(user.login, `base permission ${org.baseRole}`);
      for (const [team, role] of [...org.teams.values()].map(
        (each) => [each, each.grants.get(repository)] as const,
      )) {
        if (role && team.members.has(user)) add(user.login, `team ${role}`);
        if (role && team.inheritedMembers().includes(user)) add(user.login, `parent team ${role}`);
      }
      const actors = repository.rulesets.named("main")?.settings.bypass_actors ?? [];
      if (actors.some(({ actor_id }) => state.teams.get(actor_id ?? 0)?.includes(user)))
        add(user.login, "bypass always");
      const reviewers = repository.environments.get("prod")?.reviewers ?? [];
      if (reviewers.some((each) => each === user || ("includes" in each && each.includes(user))))
        add(user.login, "reviewer approve");
    }
  }
  return answer;
}
