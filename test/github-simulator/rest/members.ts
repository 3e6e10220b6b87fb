// An organisation's members and invitations.

import { created, invalid, NO_CONTENT, notFound, ok, type Reply, refuse } from "../server/reply.ts";
import { User } from "../state/account.ts";
import { oldestFirst } from "../state/entity.ts";
import type { OrganizationInvitation } from "../state/invitation.ts";
import { assign } from "../state/journal.ts";
import type { Organization } from "../state/organization.ts";
import { checkDailyInvitations, ensureInvited } from "./accounts.ts";
import { type Call, O, type Routes } from "./call.ts";
import { organizationInvitation, simpleOrganization, simpleUser } from "./render-accounts.ts";

function membership({ base }: Call, org: Organization, user: User): Reply {
  return ok({
    url: `${base}/orgs/${org.login}/memberships/${user.login}`,
    state: org.members.has(user) ? "active" : "pending",
    role: org.members.get(user) ?? org.invitationOf(user)?.role ?? notFound(),
    organization_url: `${base}/orgs/${org.login}`,
    organization: simpleOrganization(base, org),
    user: simpleUser(base, user),
  });
}

function keepAnOwner(org: Organization, leaving: User): void {
  const isOtherOwner = ([user, role]: [User, string]) => user !== leaving && role === "admin";
  if (org.members.get(leaving) === "admin" && !org.members.entries().some(isOtherOwner)) {
    refuse(403, "You can't remove the last owner of this organization.");
  }
}

function remove(call: Call): Reply {
  const [org, user] = [call.org(), call.user()];
  if (!org.members.has(user) && !org.invitationOf(user)) notFound();
  keepAnOwner(org, user);
  org.removeMember(user);
  return NO_CONTENT;
}

function listInvitations(call: Call, invitations: OrganizationInvitation[]): Reply {
  if (!call.profile.invites) notFound();
  const role = call.query.get("role") ?? "all";
  const rendered = invitations.map((invitation) => organizationInvitation(call.base, invitation));
  const wanted = rendered.filter((invitation) => role === "all" || invitation.role === role);
  return call.page(wanted, (invitation) => invitation);
}

export const memberRoutes: Routes = {
  [`GET ${O}/members`]: (call) => {
    const org = call.publicOrg();
    const role = call.query.get("role") ?? "all";
    // No membership is public.
    const members = call.access.seesPrivateData ? oldestFirst(org.members.keys()) : [];
    const wanted = members.filter((user) => role === "all" || org.members.get(user) === role);
    return call.page(wanted, (user) => simpleUser(call.base, user));
  },

  [`GET ${O}/members/{username}`]: (call) =>
    call.org().members.has(call.user()) ? NO_CONTENT : notFound(),
  [`DELETE ${O}/members/{username}`]: remove,

  [`GET ${O}/memberships/{username}`]: (call) => membership(call, call.org(), call.user()),
  [`DELETE ${O}/memberships/{username}`]: remove,

  [`PUT ${O}/memberships/{username}`]: (call) => {
    const [org, user] = [call.org(), call.user()];
    const { role = "member" } = call.body;
    if (org.members.has(user)) {
      if (role !== "admin") keepAnOwner(org, user);
      org.members.set(user, role);
    } else if (!call.profile.invites) {
      org.addMember(user.login, role);
    } else {
      // Asking again mails the invitee again.
      if (org.invitationOf(user)) org.invitationsSent.push(call.state.now());
      assign(ensureInvited(call, org, user), { role });
    }
    return membership(call, org, user);
  },

  [`GET ${O}/invitations`]: (call) => listInvitations(call, call.org().pendingInvitations()),

  [`GET ${O}/failed_invitations`]: (call) =>
    listInvitations(
      call,
      oldestFirst(
        call
          .org()
          .invitations.values()
          .filter((it) => it.expired),
      ),
    ),

  [`POST ${O}/invitations`]: (call) => {
    const org = call.org();
    const { invitee_id: id, email, role } = call.body;
    const user = call.state.nodes.get(id);
    const invitee = user instanceof User ? user : email;
    if (!invitee || org.members.has(invitee) || org.invitationOf(invitee)) {
      invalid("OrganizationInvitation", "invitee_id", "Invitee is unknown, invited or a member");
    }
    checkDailyInvitations(call, org.invitationsSent, org.dailyInvitationLimit);
    const invitation = org.invite(call.caller.user, invitee, role === "admin" ? role : "member");
    return created(organizationInvitation(call.base, invitation));
  },

  [`DELETE ${O}/invitations/{invitation_id}`]: (call) =>
    call.org().invitations.delete(Number(call.params.invitation_id)) ? NO_CONTENT : notFound(),
};
