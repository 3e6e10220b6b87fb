// Users, organisations and teams as REST shows them.

import type { Account } from "../state/account.ts";
import { type Json, timestamp } from "../state/entity.ts";
import type { OrganizationInvitation } from "../state/invitation.ts";
import type { Organization } from "../state/organization.ts";
import type { Team } from "../state/team.ts";

/** Where links for browsers point. The name is reserved, so nothing can reach it. */
export const WEB = "https://github.invalid";

export function simpleUser(base: string, account: Account): Json {
  const url = `${base}/users/${account.login}`;
  return {
    login: account.login,
    id: account.id,
    node_id: account.nodeId,
    avatar_url: `${WEB}/avatars/u/${account.id}?v=4`,
    gravatar_id: "",
    url,
    html_url: `${WEB}/${account.login}`,
    followers_url: `${url}/followers`,
    following_url: `${url}/following{/other_user}`,
    gists_url: `${url}/gists{/gist_id}`,
    starred_url: `${url}/starred{/owner}{/repo}`,
    subscriptions_url: `${url}/subscriptions`,
    organizations_url: `${url}/orgs`,
    repos_url: `${url}/repos`,
    events_url: `${url}/events{/privacy}`,
    received_events_url: `${url}/received_events`,
    type: account.typename,
    user_view_type: "public",
    site_admin: false,
  };
}

function profile(account: Account): Json {
  return {
    name: account.login,
    company: null,
    blog: "",
    location: null,
    email: null,
    public_repos: 0,
    public_gists: 0,
    followers: 0,
    following: 0,
    ...account.timestamps,
  };
}

export function fullUser(base: string, account: Account): Json {
  return { ...simpleUser(base, account), ...profile(account), hireable: null, bio: null };
}

export function simpleOrganization(base: string, org: Organization): Json {
  const url = `${base}/orgs/${org.login}`;
  return {
    login: org.login,
    id: org.id,
    node_id: org.nodeId,
    url,
    repos_url: `${url}/repos`,
    events_url: `${url}/events`,
    hooks_url: `${url}/hooks`,
    issues_url: `${url}/issues`,
    members_url: `${url}/members{/member}`,
    public_members_url: `${url}/public_members{/member}`,
    avatar_url: `${WEB}/avatars/u/${org.id}?v=4`,
    description: null,
  };
}

export function publicOrganization(base: string, org: Organization): Json {
  return {
    ...simpleOrganization(base, org),
    ...profile(org),
    has_organization_projects: true,
    has_repository_projects: true,
    html_url: `${WEB}/${org.login}`,
    type: "Organization",
    archived_at: null,
    ...org.documents.get("profile"),
  };
}

function simpleTeam(base: string, team: Team): Json {
  const url = `${base}/organizations/${team.org.id}/team/${team.id}`;
  return {
    name: team.name,
    id: team.id,
    node_id: team.nodeId,
    slug: team.slug,
    description: team.description,
    privacy: team.privacy,
    notification_setting: team.notificationSetting,
    url,
    html_url: `${WEB}/orgs/${team.org.login}/teams/${team.slug}`,
    members_url: `${url}/members{/member}`,
    repositories_url: `${url}/repos`,
    type: team.enterprise ? "enterprise" : "organization",
    organization_id: team.org.id,
    permission: "pull",
  };
}

export function listedTeam(base: string, team: Team): Json {
  return { ...simpleTeam(base, team), parent: team.parent ? simpleTeam(base, team.parent) : null };
}

export function fullTeam(base: string, team: Team): Json {
  return {
    ...listedTeam(base, team),
    ...team.timestamps,
    members_count: team.allMembers().length,
    repos_count: team.grants.size,
    organization: publicOrganization(base, team.org),
    ...(team.ldapDn && { ldap_dn: team.ldapDn }),
  };
}

export function organizationInvitation(base: string, invitation: OrganizationInvitation): Json {
  return {
    id: invitation.id,
    node_id: invitation.nodeId,
    login: invitation.invitee?.login ?? null,
    email: invitation.email,
    role: invitation.role === "member" ? "direct_member" : "admin",
    created_at: timestamp(invitation.createdAt),
    failed_at: invitation.expired ? timestamp(invitation.expiresAt) : null,
    failed_reason: invitation.expired ? "Invitation expired" : null,
    inviter: simpleUser(base, invitation.inviter),
    team_count: invitation.teams.size,
    invitation_teams_url: `${base}/invitations/${invitation.id}/teams`,
    invitation_source: "member",
  };
}
