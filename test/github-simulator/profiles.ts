/** What sets one GitHub apart from another. A route that its description lacks answers 404. */
export const PROFILES = {
  /** An organisation on Enterprise Cloud. */
  "github.com": { description: "ghec", invites: true, paid: true, managedUsers: false },
  free: { description: "api.github.com", invites: true, paid: false, managedUsers: false },
  "enterprise-server": { description: "ghes-3.19", invites: false, paid: true, managedUsers: true },
  "managed-users": { description: "ghec", invites: false, paid: true, managedUsers: true },
};

export type ProfileName = keyof typeof PROFILES;
export type Profile = (typeof PROFILES)[ProfileName];
