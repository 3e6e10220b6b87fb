# What Gitea's OpenAPI document leaves out or gets wrong. docs/typed-kinds.md has the command.
parents: {owner: Org}
resources:
  /orgs/{org}:
    named: username
  # These three are listed and created under one path, and changed under another.
  /repos/{owner}/{repo}:
    kind: Repository
    list: /orgs/{org}/repos
    create: /orgs/{org}/repos
    get: /repositories/{id}
    named: name
    collection: {id: /id, idsNeverReused: true}
  /teams/{id}:
    kind: Team
    list: /orgs/{org}/teams
    create: /orgs/{org}/teams
    collection: {idsNeverReused: true, exact: [/units_map], sets: [/units]}
  /admin/users/{username}:
    get: /users/{username}
    fields: {login_name: false}
    collection:
      create: {rename: {/login: /username}}
      update: {body: '{"login_name": "{id}"}'}
  /teams/{id}/members/{username}: {kind: TeamMember}
  /repos/{owner}/{repo}/teams/{team}: {kind: RepoTeam}
  /repos/{owner}/{repo}/branch_protections/{name}:
    named: rule_name
  /repos/{owner}/{repo}/milestones/{id}:
    collection: {key: /title, list: {query: {state: all}}}
  /repos/{owner}/{repo}/issues/{index}:
    collection: {list: {query: {state: all, type: issues}}}
  /repos/{owner}/{repo}/hooks/{id}:
    collection: &hook {key: /config/url, sets: [/events], update: {send: Declared}}
  /orgs/{org}/hooks/{id}:
    collection: *hook
  /repos/{owner}/{repo}/actions/secrets/{secretname}:
    fields: &secret {data: {format: password}}
  /orgs/{org}/actions/secrets/{secretname}:
    fields: *secret
