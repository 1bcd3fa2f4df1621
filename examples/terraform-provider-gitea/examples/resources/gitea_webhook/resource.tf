resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner = gitea_organization.example.username
  name  = "example-repository"
}

resource "gitea_webhook" "example" {
  owner      = gitea_repository.example.owner
  repository = gitea_repository.example.name
  config = {
    content_type = "json"
    url          = "https://example.com/webhook"
  }
  type                 = "gitea"
  authorization_header = "example-authorization-header"
  branch_filter        = "example-branch-filter"
}
