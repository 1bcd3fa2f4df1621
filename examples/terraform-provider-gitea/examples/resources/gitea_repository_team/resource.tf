resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner = gitea_organization.example.username
  name  = "example-repository"
}

resource "gitea_team" "example" {
  organization = gitea_organization.example.username
  name         = "example-team"
  permission   = "read"
  units        = ["repo.code"]
}

resource "gitea_repository_team" "example" {
  owner      = gitea_repository.example.owner
  repository = gitea_repository.example.name
  team       = gitea_team.example.name
}
