resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner = gitea_organization.example.username
  name  = "example-repository"
}

resource "gitea_milestone" "example" {
  owner       = gitea_repository.example.owner
  repository  = gitea_repository.example.name
  description = "example-description"
  title       = "example-milestone"
}
