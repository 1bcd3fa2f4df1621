resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_team" "example" {
  organization = gitea_organization.example.username
  name         = "example-team"
  permission   = "read"
  units        = ["repo.code"]
}

resource "gitea_user" "example" {
  username   = "example-user"
  email      = "user@example.com"
  login_name = "example-login"
  password   = "Correct-Horse-7-Battery!"
}

resource "gitea_team_member" "example" {
  team_id  = gitea_team.example.id
  username = gitea_user.example.username
}
