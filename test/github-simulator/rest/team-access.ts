// A team's repositories and members.

import { invalid, NO_CONTENT, notFound, ok, type Reply, refuse } from "../server/reply.ts";
import type { User } from "../state/account.ts";
import { type Json, oldestFirst } from "../state/entity.ts";
import type { Repository } from "../state/repository.ts";
import { isPermission, permissionFlags, permissionOf } from "../state/roles.ts";
import type { Team } from "../state/team.ts";
import { ensureInvited } from "./accounts.ts";
import { type Call, R, type Routes, refuseIfArchived, T } from "./call.ts";
import { listedTeam, organizationInvitation, simpleUser } from "./render-accounts.ts";
import { listedRepository } from "./render-repository.ts";

const GRANT = `${T}/repos/{owner}/{repo}`;
const MEMBERSHIP = `${T}/memberships/{username}`;

function grantedRepository({ state, params, access }: Call): Repository {
  const repository = state.accounts.get(params.owner)?.repository(params.repo);
  return repository && access.sees(repository) ? repository : notFound();
}

function renderGrant(call: Call, team: Team, repository: Repository): Json {
  const role = team.roleOn(repository) ?? notFound();
  const entry = listedRepository(call, repository);
  entry.permissions = permissionFlags(role, team.org.customRoles);
  entry.role_name = role;
  return entry;
}

function membership(call: Call, team: Team, user: User): Reply {
  const url = `${call.base}/organizations/${team.org.id}/team/${team.id}/memberships/${user.login}`;
  if (team.includes(user)) return ok({ url, state: "active", role: team.reportedRole(user) });
  const role = team.org.invitationOf(user)?.teams.get(team) ?? notFound();
  return ok({ url, state: "pending", role });
}

function teamsOf(call: Call, repository: Repository): Json[] {
  const { accessSource, listsInheritingTeams } = call.quirks;
  return oldestFirst(repository.owner.organization?.teams.values() ?? []).flatMap((team) => {
    const inherited = listsInheritingTeams ? team.roleOn(repository) : undefined;
    const granted = team.grants.get(repository) ?? inherited;
    const role = granted ?? team.organizationRole;
    if (!role) return [];
    return {
      ...listedTeam(call.base, team),
      permission: permissionOf(role),
      permissions: permissionFlags(role, team.org.customRoles),
      ...(accessSource && { access_source: granted ? "direct" : "organization" }),
    };
  });
}

export const teamAccessRoutes: Routes = {
  [`GET ${R}/teams`]: (call) => call.page(teamsOf(call, call.repository()), (team) => team),

  [`GET ${T}/repos`]: (call) => {
    const team = call.team();
    const visible = team.repositories().filter((repository) => call.access.sees(repository));
    return call.page(visible, (repository) => renderGrant(call, team, repository));
  },

  [`GET ${GRANT}`]: (call) => {
    const grant = renderGrant(call, call.team(), grantedRepository(call));
    return call.incoming.headers.accept?.includes(".repository+json") ? ok(grant) : NO_CONTENT;
  },

  [`PUT ${GRANT}`]: (call) => {
    const team = call.team();
    const repository = grantedRepository(call);
    const { permission = "pull" } = call.body;
    refuseIfArchived(repository);
    if (repository.owner !== team.org) {
      invalid("TeamMember", "repository", "The organization does not own it", "not_owned");
    }
    if (!isPermission(permission, team.org.customRoles)) {
      invalid("Team", "permission", `Role ${permission} is not available`, "invalid");
    }
    team.grant(repository, permission);
    return NO_CONTENT;
  },

  [`DELETE ${GRANT}`]: (call) => {
    const team = call.team();
    const repository = grantedRepository(call);
    refuseIfArchived(repository);
    team.revoke(repository);
    return NO_CONTENT;
  },

  [`GET ${T}/members`]: (call) => {
    const team = call.team();
    const role = call.query.get("role") ?? "all";
    const members = team
      .allMembers()
      .filter((user) => [team.reportedRole(user), "all"].includes(role));
    return call.page(members, (user) => ({
      ...simpleUser(call.base, user),
      ...(call.quirks.teamMemberRoles && {
        role: team.reportedRole(user),
        inherited: !team.members.has(user),
      }),
    }));
  },

  [`GET ${T}/invitations`]: (call) =>
    call.page(call.team().invitations(), (item) => organizationInvitation(call.base, item)),

  [`GET ${MEMBERSHIP}`]: (call) => membership(call, call.team(), call.user()),

  [`PUT ${MEMBERSHIP}`]: (call) => {
    const team = call.team();
    if (call.state.organization(call.params.username)) {
      refuse(422, "Cannot add an organization as a member.");
    }
    const user = call.user();
    const { role = "member" } = call.body;
    if (!call.profile.invites) team.org.addMember(user.login, team.org.members.get(user));
    if (team.org.members.has(user)) {
      const maintained = () =>
        team.members.entries().some(([other, its]) => other !== user && its === "maintainer");
      team.addMember(user, call.quirks.promotesFirstMember && !maintained() ? "maintainer" : role);
    } else {
      ensureInvited(call, team.org, user).teams.set(team, role);
    }
    return membership(call, team, user);
  },

  [`DELETE ${MEMBERSHIP}`]: (call) => {
    const team = call.team();
    const user = call.user();
    team.removeMember(user);
    team.org.invitationOf(user)?.teams.delete(team);
    return NO_CONTENT;
  },
};
