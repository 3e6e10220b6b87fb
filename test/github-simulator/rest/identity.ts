// Organisation roles, and the groups of an identity provider.
import { NO_CONTENT, notFound, ok, refuse } from "../server/reply.ts";
import type { User } from "../state/account.ts";
import { oldestFirst, timestamp } from "../state/entity.ts";
import type { Team } from "../state/team.ts";
import { type Call, O, type Routes, T } from "./call.ts";
import { listedTeam, simpleUser } from "./render-accounts.ts";

export const ORGANIZATION_ROLES = { security_manager: 138, all_repo_read: 8132 };

const ROLES = `${O}/organization-roles`;

function roleOf({ params }: Call): string {
  return Object.values(ORGANIZATION_ROLES).includes(Number(params.role_id))
    ? `organization-roles/${params.role_id}`
    : notFound();
}

const holds = (call: Call, holder: Team | User) =>
  call.org().documents.has(`${roleOf(call)}/${holder.id}`);
const teamsWithRole = (call: Call) =>
  oldestFirst(call.org().teams.values()).filter((team) => holds(call, team));

function assignmentRoutes(route: string, holderOf: (call: Call) => Team | User): Routes {
  const path = (call: Call) => `${roleOf(call)}/${holderOf(call).id}`;
  return {
    [`PUT ${route}/{role_id}`]: (call) => {
      call.org().documents.set(path(call), {});
      return NO_CONTENT;
    },
    [`DELETE ${route}/{role_id}`]: (call) => {
      call.org().documents.delete(path(call));
      return NO_CONTENT;
    },
  };
}

/** A team has external groups with managed users, and team synchronisation without. */
function documentsIf(call: Call, managedUsers: boolean) {
  return call.profile.managedUsers === managedUsers
    ? call.team().documents
    : refuse(403, "This team is not managed in that way.");
}

const externalGroup = (group_id: number) => ({
  group_id,
  group_name: `Group ${group_id}`,
  updated_at: timestamp(0),
});
const SYNC = "team-sync/group-mappings";

export const identityRoutes: Routes = {
  [`GET ${ROLES}`]: () => {
    const roles = Object.entries(ORGANIZATION_ROLES).map(([name, id]) => ({
      id,
      name,
      source: "Predefined",
      permissions: [],
      organization: null,
      created_at: timestamp(0),
      updated_at: timestamp(0),
    }));
    return ok({ total_count: roles.length, roles });
  },
  [`GET ${ROLES}/{role_id}/teams`]: (call) =>
    call.page(teamsWithRole(call), (team) => ({
      ...listedTeam(call.base, team),
      assignment: "direct",
    })),
  [`GET ${ROLES}/{role_id}/users`]: (call) => {
    const inherits = (user: User) => teamsWithRole(call).some((team) => team.includes(user));
    const users = oldestFirst(call.org().members.keys()).filter(
      (user) => holds(call, user) || inherits(user),
    );
    return call.page(users, (user) => ({
      ...simpleUser(call.base, user),
      assignment: holds(call, user) ? (inherits(user) ? "mixed" : "direct") : "indirect",
    }));
  },
  ...assignmentRoutes(`${ROLES}/teams/{team_slug}`, (call) => call.team()),
  ...assignmentRoutes(`${ROLES}/users/{username}`, (call) =>
    call.org().members.has(call.user())
      ? call.user()
      : refuse(422, "The user is not a member of the organization."),
  ),

  [`GET ${T}/external-groups`]: (call) => {
    const link = documentsIf(call, true).get("external-groups");
    return ok({ groups: link ? [externalGroup(link.group_id)] : [] });
  },
  [`PATCH ${T}/external-groups`]: (call) => {
    documentsIf(call, true).set("external-groups", call.body);
    return ok({ ...externalGroup(call.body.group_id), teams: [], members: [] });
  },
  [`DELETE ${T}/external-groups`]: (call) => {
    documentsIf(call, true).delete("external-groups");
    return NO_CONTENT;
  },
  [`GET ${O}/external-group/{group_id}`]: (call) => {
    const id = Number(call.params.group_id);
    const teams = oldestFirst(call.org().teams.values()).filter(
      (team) => team.documents.get("external-groups")?.group_id === id,
    );
    return ok({
      ...externalGroup(id),
      teams: teams.map((team) => ({ team_id: team.id, team_name: team.name })),
      members: [],
    });
  },
  [`GET ${T}/${SYNC}`]: (call) => ok(documentsIf(call, false).get(SYNC) ?? { groups: [] }),
  [`PATCH ${T}/${SYNC}`]: (call) => ok(documentsIf(call, false).patch(SYNC, call.body)),
};
