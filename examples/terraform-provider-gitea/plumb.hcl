# Which operations of Gitea's API form which resource. After an edit, run plumb generate and plumb learn.

provider "gitea" {
  address      = "example.com/plumb/gitea"
  document     = "swagger.v1.json"
  descriptions = false
}

resource "gitea_user" {
  description = "A user's account. Managing one takes an administrator's token."
  create "POST /admin/users" {}
  read "GET /users/{username}" {}
  update "PATCH /admin/users/{username}" {}
  delete "DELETE /admin/users/{username}" {}

  omit = ["created_at", "send_notify"]
  # Gitea refuses an update without it, although it means nothing for a local account.
  attribute "login_name" {
    required = true
    example  = "example-login"
  }
}

resource "gitea_organization" {
  description = "An organization."
  create "POST /orgs" {}
  read "GET /orgs/{username}" {}
  update "PATCH /orgs/{username}" {}
  delete "DELETE /orgs/{username}" {}
}

resource "gitea_team" {
  description = "A team of an organization."
  create "POST /orgs/{organization}/teams" {}
  read "GET /teams/{id}" {}
  update "PATCH /teams/{id}" {}
  delete "DELETE /teams/{id}" {}

  omit = ["organization_details", "units_map"]
  attribute "organization" { read_as = "organization.username" }

  # Gitea works out each of these two from the other, and answers with neither as it was sent. So drift in them is not seen.
  attribute "permission" {
    example  = "read"
    required = true
    returned = false
  }
  attribute "units" {
    example  = ["repo.code"]
    required = true
    returned = false
  }
}

resource "gitea_team_member" {
  description = "A user's membership of a team."
  create "PUT /teams/{team_id}/members/{username}" {}
  read "GET /teams/{team_id}/members/{username}" {}
  delete "DELETE /teams/{team_id}/members/{username}" {}
}

resource "gitea_repository" {
  description = "A repository of an organization."
  create "POST /orgs/{owner}/repos" {}
  read "GET /repos/{owner}/{name}" {}
  update "PATCH /repos/{owner}/{name}" {}
  delete "DELETE /repos/{owner}/{name}" {}

  omit = ["owner_details", "parent", "permissions", "repo_transfer"]
}

resource "gitea_branch_protection" {
  description = "A rule that protects the branches whose names match it."
  create "POST /repos/{owner}/{repository}/branch_protections" {}
  read "GET /repos/{owner}/{repository}/branch_protections/{rule_name}" {}
  update "PATCH /repos/{owner}/{repository}/branch_protections/{rule_name}" {}
  delete "DELETE /repos/{owner}/{repository}/branch_protections/{rule_name}" {}

  omit = ["branch_name"] # the deprecated name of rule_name
}

resource "gitea_webhook" {
  description = "A webhook of a repository."
  create "POST /repos/{owner}/{repository}/hooks" {}
  read "GET /repos/{owner}/{repository}/hooks/{id}" {}
  update "PATCH /repos/{owner}/{repository}/hooks/{id}" {}
  delete "DELETE /repos/{owner}/{repository}/hooks/{id}" {}

  attribute "type" { example = "gitea" }
}

resource "gitea_organization_webhook" {
  description = "A webhook for all repositories of an organization."
  create "POST /orgs/{organization}/hooks" {}
  read "GET /orgs/{organization}/hooks/{id}" {}
  update "PATCH /orgs/{organization}/hooks/{id}" {}
  delete "DELETE /orgs/{organization}/hooks/{id}" {}

  attribute "type" { example = "gitea" }
}

resource "gitea_system_webhook" {
  description = "A webhook that an administrator sets for the server."
  create "POST /admin/hooks" {}
  read "GET /admin/hooks/{id}" {}
  update "PATCH /admin/hooks/{id}" {}
  delete "DELETE /admin/hooks/{id}" {}

  attribute "type" { example = "gitea" }
}

resource "gitea_label" {
  description = "A label for a repository's issues."
  create "POST /repos/{owner}/{repository}/labels" {}
  read "GET /repos/{owner}/{repository}/labels/{id}" {}
  update "PATCH /repos/{owner}/{repository}/labels/{id}" {}
  delete "DELETE /repos/{owner}/{repository}/labels/{id}" {}
}

resource "gitea_organization_label" {
  description = "A label for the issues of all repositories of an organization."
  create "POST /orgs/{organization}/labels" {}
  read "GET /orgs/{organization}/labels/{id}" {}
  update "PATCH /orgs/{organization}/labels/{id}" {}
  delete "DELETE /orgs/{organization}/labels/{id}" {}
}

resource "gitea_milestone" {
  description = "A milestone of a repository."
  create "POST /repos/{owner}/{repository}/milestones" {}
  read "GET /repos/{owner}/{repository}/milestones/{id}" {}
  update "PATCH /repos/{owner}/{repository}/milestones/{id}" {}
  delete "DELETE /repos/{owner}/{repository}/milestones/{id}" {}
}

resource "gitea_issue" {
  description = "An issue."
  create "POST /repos/{owner}/{repository}/issues" {}
  read "GET /repos/{owner}/{repository}/issues/{number}" {}
  update "PATCH /repos/{owner}/{repository}/issues/{number}" {}
  delete "DELETE /repos/{owner}/{repository}/issues/{number}" {}

  omit = ["assignee"] # deprecated for assignees
}

resource "gitea_deploy_key" {
  description = "An SSH key that gives access to one repository."
  create "POST /repos/{owner}/{repository}/keys" {}
  read "GET /repos/{owner}/{repository}/keys/{id}" {}
  delete "DELETE /repos/{owner}/{repository}/keys/{id}" {}

  omit = ["repository_details"]
}

resource "gitea_user_key" {
  description = "An SSH key of the provider's own user."
  create "POST /user/keys" {}
  read "GET /user/keys/{id}" {}
  delete "DELETE /user/keys/{id}" {}
}

resource "gitea_oauth2_application" {
  description = "An OAuth2 application of the provider's own user."
  create "POST /user/applications/oauth2" {}
  read "GET /user/applications/oauth2/{id}" {}
  update "PATCH /user/applications/oauth2/{id}" {}
  delete "DELETE /user/applications/oauth2/{id}" {}
}

resource "gitea_repository_variable" {
  description = "A variable for the Actions of a repository."
  create "POST /repos/{owner}/{repository}/actions/variables/{name}" {}
  read "GET /repos/{owner}/{repository}/actions/variables/{name}" {}
  update "PUT /repos/{owner}/{repository}/actions/variables/{name}" {}
  delete "DELETE /repos/{owner}/{repository}/actions/variables/{name}" {}
}

resource "gitea_organization_variable" {
  description = "A variable for the Actions of an organization."
  create "POST /orgs/{organization}/actions/variables/{name}" {}
  read "GET /orgs/{organization}/actions/variables/{name}" {}
  update "PUT /orgs/{organization}/actions/variables/{name}" {}
  delete "DELETE /orgs/{organization}/actions/variables/{name}" {}
}

resource "gitea_user_variable" {
  description = "A variable for the Actions of the provider's own user."
  create "POST /user/actions/variables/{name}" {}
  read "GET /user/actions/variables/{name}" {}
  update "PUT /user/actions/variables/{name}" {}
  delete "DELETE /user/actions/variables/{name}" {}
}

resource "gitea_repository_secret" {
  description = "A secret for the Actions of a repository."
  create "PUT /repos/{owner}/{repository}/actions/secrets/{name}" {}
  read "GET /repos/{owner}/{repository}/actions/secrets" {
    match = ["name"]
    paging { page = "page" }
  }
  update "PUT /repos/{owner}/{repository}/actions/secrets/{name}" {}
  delete "DELETE /repos/{owner}/{repository}/actions/secrets/{name}" {}
}

resource "gitea_organization_secret" {
  description = "A secret for the Actions of an organization."
  create "PUT /orgs/{organization}/actions/secrets/{name}" {}
  read "GET /orgs/{organization}/actions/secrets" {
    match = ["name"]
    paging { page = "page" }
  }
  update "PUT /orgs/{organization}/actions/secrets/{name}" {}
  delete "DELETE /orgs/{organization}/actions/secrets/{name}" {}
}

resource "gitea_topic" {
  description = "A topic of a repository."
  data_source = false
  create "PUT /repos/{owner}/{repository}/topics/{topic}" {}
  read "GET /repos/{owner}/{repository}/topics" {
    match = ["topic"]
    paging { page = "page" }
  }
  delete "DELETE /repos/{owner}/{repository}/topics/{topic}" {}
}

resource "gitea_repository_team" {
  description = "A team's access to a repository."
  create "PUT /repos/{owner}/{repository}/teams/{team}" {}
  read "GET /repos/{owner}/{repository}/teams/{team}" {}
  delete "DELETE /repos/{owner}/{repository}/teams/{team}" {}

  attribute "team" { parent = "gitea_team.name" }
}

resource "gitea_collaborator" {
  description = "A user's access to a repository."
  create "PUT /repos/{owner}/{repository}/collaborators/{username}" {}
  read "GET /repos/{owner}/{repository}/collaborators/{username}" {}
  update "PUT /repos/{owner}/{repository}/collaborators/{username}" {}
  delete "DELETE /repos/{owner}/{repository}/collaborators/{username}" {}
}

data "gitea_repositories" {
  list "GET /orgs/{organization}/repos" {
    paging { page = "page" }
  }
}

data "gitea_teams" {
  list "GET /orgs/{organization}/teams" {
    paging { page = "page" }
  }
}
