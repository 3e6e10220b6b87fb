import type { ProfileName } from "./profiles.ts";

export interface PrimaryLimit {
  rest: number;
  graphql: number;
  windowMs: number;
}

export const GITHUB_SECONDARY_LIMITS = {
  concurrent: 100,
  /** For each route. A read is 1 point and a write 5. */
  restPointsPerMinute: 900,
  graphqlPointsPerMinute: 2000,
  /** CPU time, counted as the sum of `latencyMs`. */
  busyMsPerMinute: 90_000,
  graphqlBusyMsPerMinute: 60_000,
  /** Every request that answers 201, and every mutation that creates. */
  createsPerMinute: 80,
  createsPerHour: 500,
  /** Shorten it to shrink every window. */
  minuteMs: 60_000,
  /** 403 or 429. GraphQL answers 200 in place of 429. */
  status: 403,
  sendsRetryAfter: true,
};

export type SecondaryLimits = typeof GITHUB_SECONDARY_LIMITS;

/** Behaviour that GitHub does not document, or that differs between servers. */
export const DEFAULT_QUIRKS = {
  /** A 304 is still served when the quota is spent. */
  notModifiedAtZeroQuota: false,
  /** A 304 carries the `Link` header. */
  linkOnNotModified: false,
  /** A repository's ETag stays the same when only its merge settings change. */
  etagIgnoresMergeSettings: true,
  /** An update that names the visibility that a repository already has is refused. */
  unchangedVisibilityFails: true,
  /** A repository's teams have `access_source`. Enterprise Server 3.19 lacks it. */
  accessSource: true,
  /** A repository's teams include the child teams that inherit a grant. */
  listsInheritingTeams: false,
  /** A team's REST member list has `role` and `inherited`. */
  teamMemberRoles: false,
  /** A member who joins a team that has no maintainer is made one. */
  promotesFirstMember: false,
  /** A team that an App creates loses its parent. */
  appCreateDropsParent: true,
  /** Listed environments have `can_admins_bypass`. */
  listsAdminBypass: true,
  /** What a PUT of an environment leaves out is reset, and not kept. */
  environmentPutResets: false,
  /** A repository that is made from a template stays empty until the test calls `finishCopy`. */
  copiesTemplatesSlowly: false,
  /** An App's token may not look at an App through `node(id:)`, nor at `permissionSources`. */
  restrictsApps: false,
};

export interface Options {
  port: number;
  profile: ProfileName;
  now: () => number;
  validate: boolean;
  latencyMs: number;
  readLagMs: number;
  primaryLimit: PrimaryLimit | false;
  secondaryLimits: SecondaryLimits | false;
  quirks: typeof DEFAULT_QUIRKS;
}

export type StartOptions = Partial<Omit<Options, "quirks" | "primaryLimit">> & {
  primaryLimit?: Partial<PrimaryLimit> | false;
  quirks?: Partial<Options["quirks"]>;
};

export function withDefaults({ primaryLimit, quirks, ...options }: StartOptions): Options {
  return {
    port: 0,
    profile: "github.com",
    now: Date.now,
    validate: true,
    latencyMs: 0,
    readLagMs: 0,
    secondaryLimits: false,
    ...options,
    primaryLimit:
      primaryLimit === false
        ? false
        : { rest: 5000, graphql: 5000, windowMs: 3_600_000, ...primaryLimit },
    quirks: { ...DEFAULT_QUIRKS, ...quirks },
  };
}
