resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner = gitea_organization.example.username
  name  = "example-repository"
}

resource "gitea_user" "example" {
  username   = "example-user"
  email      = "user@example.com"
  login_name = "example-login"
  password   = "Correct-Horse-7-Battery!"
}

resource "gitea_collaborator" "example" {
  owner      = gitea_repository.example.owner
  repository = gitea_repository.example.name
  username   = gitea_user.example.username
}
