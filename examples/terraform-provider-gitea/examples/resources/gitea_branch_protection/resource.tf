resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner = gitea_organization.example.username
  name  = "example-repository"
}

resource "gitea_branch_protection" "example" {
  owner                     = gitea_repository.example.owner
  repository                = gitea_repository.example.name
  rule_name                 = "example-protection"
  protected_file_patterns   = "example-protected-file-patterns"
  unprotected_file_patterns = "example-unprotected-file-patterns"
}
