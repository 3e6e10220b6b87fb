// What IAM's API reference describes and moto does not do.
import type { Params, Reply } from "./account.ts";
import { texts } from "./xml.ts";

type Send = (params: Params) => Promise<Reply>;

const done = ({ Action }: Params): Reply => ({ status: 200, body: `<${Action}Response/>` });

/** The lists that must be empty before a deletion. */
const CONFLICTS: Record<string, string[]> = {
  DeleteUser: ["ListGroupsForUser", "ListAccessKeys"],
  DeleteGroup: ["GetGroup", "ListAttachedGroupPolicies"],
};

export class Gaps {
  readonly #arns = new Map<string, string>();
  readonly #boundaries = new Map<string, string>();
  readonly #audiences = new Map<string, Set<string>>();

  /** Answers through `send`, which reaches moto. */
  async handle(given: Params, send: Send): Promise<Reply> {
    const params = { ...given };
    // IAM finds a policy by its ARN in any letter case.
    if (params.PolicyArn)
      params.PolicyArn = this.#arns.get(params.PolicyArn.toLowerCase()) ?? params.PolicyArn;
    const { Action, UserName, GroupName, OpenIDConnectProviderArn: issuer } = params;
    const read = async (Action: string, names: Params) =>
      (await send({ Action, Version: params.Version, ...names })).body;

    if (Action.endsWith("UserPermissionsBoundary") || Action === "CreateUser") {
      if (params.PermissionsBoundary) this.#boundaries.set(UserName, params.PermissionsBoundary);
      else this.#boundaries.delete(UserName);
      if (Action !== "CreateUser") return done(params);
    }
    if (/^(Add|Remove)ClientID/.test(Action)) {
      this.#audiences.get(issuer)?.[Action.startsWith("Add") ? "add" : "delete"](params.ClientID);
      return done(params);
    }
    if (Action === "UpdateGroup") {
      // moto changes a group's path only together with its name.
      await send({ ...params, NewGroupName: `${GroupName}-` });
      return send({ ...params, GroupName: `${GroupName}-`, NewGroupName: GroupName });
    }
    let holdings = "";
    for (const list of CONFLICTS[Action] ?? [])
      holdings += await read(list, UserName ? { UserName } : { GroupName });
    if (holdings.includes("<member>")) {
      const error =
        "<Code>DeleteConflict</Code><Message>Cannot delete entity, must empty it first.</Message>";
      return { status: 409, body: `<ErrorResponse><Error>${error}</Error></ErrorResponse>` };
    }

    const reply = await send(params);
    return reply.status === 200 ? { ...reply, body: this.#complete(params, reply.body) } : reply;
  }

  #complete(params: Params, body: string): string {
    const list = (name: string) => new RegExp(`<${name}>.*</${name}>|<${name} ?/>`, "s");
    switch (params.Action) {
      case "CreatePolicy":
        this.#arns.set(texts(body, "Arn")[0].toLowerCase(), texts(body, "Arn")[0]);
        return body;
      case "CreateOpenIDConnectProvider": {
        const ids = Object.keys(params).filter((name) => name.startsWith("ClientIDList."));
        this.#audiences.set(
          texts(body, "OpenIDConnectProviderArn")[0],
          new Set(ids.map((name) => params[name])),
        );
        return body;
      }
      case "GetOpenIDConnectProvider": {
        const ids = [...(this.#audiences.get(params.OpenIDConnectProviderArn) ?? [])];
        return body.replace(
          list("ClientIDList"),
          `<ClientIDList>${ids.map((id) => `<member>${id}</member>`).join("")}</ClientIDList>`,
        );
      }
      case "ListInstanceProfiles":
        return body.replaceAll(/<Tags>.*?<\/Tags>/gs, "");
      default:
        return body.replaceAll(/<UserName>(.*?)<\/UserName>/g, (element, name) => {
          const arn = this.#boundaries.get(name);
          return arn
            ? `${element}<PermissionsBoundary><PermissionsBoundaryArn>${arn}</PermissionsBoundaryArn></PermissionsBoundary>`
            : element;
        });
    }
  }
}

/** One token bucket for each action. */
export class Buckets {
  readonly #levels = new Map<string, { tokens: number; at: number }>();
  readonly #perSecond: number;
  readonly #burst: number;

  constructor(perSecond: number, burst: number) {
    this.#perSecond = perSecond;
    this.#burst = burst;
  }

  take(action: string, at: number): boolean {
    const level = this.#levels.get(action) ?? { tokens: this.#burst, at };
    const tokens = Math.min(this.#burst, level.tokens + ((at - level.at) / 1000) * this.#perSecond);
    this.#levels.set(action, { tokens: tokens >= 1 ? tokens - 1 : tokens, at });
    return tokens >= 1;
  }
}
