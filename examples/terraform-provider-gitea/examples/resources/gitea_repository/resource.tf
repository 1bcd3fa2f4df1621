resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner          = gitea_organization.example.username
  name           = "example-repository"
  default_branch = "example-default-branch"
  description    = "example-description"
}
